package codex

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/retro/retro/hooks/host"
)

var oneShot = host.OneShot{
	Adds:    "your own AGENTS.md from its folder, and about 12 KB that describe the tools that it cannot switch off; they run in a read-only sandbox",
	Prepare: prepareOneShot,
}

const (
	unwantedFeatures = "hooks shell_tool multi_agent apps plugins goals view_image image_generation sleep_tool tool_suggest memories"
	bareConfig       = `web_search="disabled" agents.enabled=false tools.experimental_request_user_input.enabled=false project_doc_max_bytes=0 ` +
		`skills.include_instructions=false include_environment_context=false include_permissions_instructions=false notify=[]`
)

// prepareOneShot overrides the user's config key by key, since ignoring it would drop their provider too.
func prepareOneShot(ctx context.Context, w host.Workspace) (host.Invocation, error) {
	var disabled []string
	for feature := range strings.FieldsSeq(unwantedFeatures) {
		disabled = append(disabled, "--disable", feature)
	}
	listing, err := w.Query(ctx, append([]string{"mcp", "list", "--json"}, disabled...)...)
	var servers []struct{ Name string }
	if err == nil {
		err = json.Unmarshal(listing, &servers)
	}
	if err != nil {
		return host.Invocation{}, fmt.Errorf("cannot list its MCP servers, to switch them off: %w", err)
	}
	instructions, err := w.Write("system.md", []byte(w.System))
	config := append(strings.Fields(bareConfig), "model_instructions_file="+strconv.Quote(instructions))
	var off []string
	for _, server := range servers {
		off = append(off, strconv.Quote(server.Name)+"={enabled=false}")
	}
	// The table is merged with the user's, so each server must be named.
	config = append(config, "mcp_servers={"+strings.Join(off, ",")+"}")
	args := append([]string{"exec", "--ephemeral", "--skip-git-repo-check", "-s", "read-only"}, disabled...)
	for _, setting := range config {
		args = append(args, "-c", setting)
	}
	return host.Invocation{Args: append(args, "-")}, err
}
