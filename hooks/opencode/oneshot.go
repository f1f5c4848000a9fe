package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
)

var oneShot = host.OneShot{
	Adds:    "your own AGENTS.md and the instructions that your config names, and a few lines on the model, the date, your system and an empty folder",
	Prepare: prepareOneShot,
	Answer:  answerIn,
}

// prepareOneShot lays an agent with no tools over the user's config, which names their provider.
func prepareOneShot(ctx context.Context, w host.Workspace) (host.Invocation, error) {
	const agent, overlay = "retro-one-shot", "OPENCODE_CONFIG_CONTENT"
	type object = map[string]any
	var resolved struct{ MCP object }
	listing, err := run(ctx, "debug", "config")
	if err == nil {
		err = json.Unmarshal(listing, &resolved)
	}
	if err != nil {
		return host.Invocation{}, fmt.Errorf("cannot list its MCP servers, to switch them off: %w", err)
	}
	for server := range resolved.MCP {
		resolved.MCP[server] = object{"enabled": false}
	}
	config := object{}
	if err := json.Unmarshal([]byte(cmp.Or(os.Getenv(overlay), "{}")), &config); err != nil || config == nil {
		return host.Invocation{}, fmt.Errorf("%s is not a plain JSON object, so nothing can be added to it", overlay)
	}
	maps.Copy(config, object{
		"agent": object{agent: object{"mode": "primary", "prompt": w.System, "permission": object{"*": "deny"}}},
		"share": "disabled", "snapshot": false, "compaction": object{"auto": false},
	})
	if len(resolved.MCP) > 0 {
		config["mcp"] = resolved.MCP
	}
	content, _ := json.Marshal(config) // plain data
	return host.Invocation{
		Args: []string{"run", "--pure", "--format", "json", "--agent", agent, "--title", agent}, // with no title it would ask for one
		Env:  []string{overlay + "=" + string(content), "OPENCODE_DB=:memory:", "OPENCODE_DISABLE_CLAUDE_CODE=1", "OPENCODE_DISABLE_PROJECT_CONFIG=1"},
	}, nil
}

func answerIn(output []byte) (answer []byte, err error) {
	for line := range strings.Lines(string(output)) {
		switch row := gjson.Parse(line); row.Get("type").Str {
		case "text":
			answer = append(answer, row.Get("part.text").Str...)
		case "error":
			return nil, errors.New(cmp.Or(row.Get("error.data.message").Str, row.Get("error.name").Str))
		}
	}
	return answer, nil
}
