package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
)

var events = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "Interrupt", "SubagentStart", "SubagentStop"}

// TrustAdvice tells the user how to do what retro must never do for them.
const TrustAdvice = "Codex runs no hook until you trust it: start codex and approve retro's hooks on the start screen, or with /hooks"

// Installer connects the host. Skills go in its own folder, because DSH reads ~/.agents/skills too.
var Installer = setup.Host{
	Name: Name, Title: "Codex", Dir: Dir, SkillsDir: func() string { return filepath.Join(Dir(), "skills") },
	Plan: plan,
}

func hooksFile() string  { return filepath.Join(Dir(), "hooks.json") }
func configFile() string { return filepath.Join(Dir(), "config.toml") }

func plan(p *setup.Plan) error {
	if err := p.EditJSON(hooksFile(), func(doc *setup.Document) { doc.Hooks(p, Name, events) }); err != nil {
		return err
	}
	if !p.Remove && (len(p.Changes) > 0 || !Trusted()) {
		p.Advice = append(p.Advice, TrustAdvice)
	}
	return p.EditText(configFile(), func(content string) (string, error) { return withServer(p, content) })
}

type config struct {
	Servers map[string]struct {
		Command, URL string
		Args         []string
	} `toml:"mcp_servers"`
	Hooks struct{ State map[string]map[string]any }
}

const (
	marker = `# Added by "retro install"; "retro uninstall" removes it.`
	// block has no end marker, because Codex appends its own tables in front of a trailing comment.
	block    = `(?m)(?:\r?\n)?^(?:# Added by "retro install".*\n)?\[mcp_servers\.retro\][ \t]*\r?\n(?:[\w"].*\n?)*`
	subTable = `(?m)^\[mcp_servers\.retro\..*\n(?:[\w"].*\n?)*`
)

func withServer(p *setup.Plan, content string) (string, error) {
	var parsed config
	if err := toml.Unmarshal([]byte(content), &parsed); err != nil {
		return "", fmt.Errorf("it is not valid TOML: %w", err)
	}
	server, present := parsed.Servers["retro"]
	present = present && (server.Command != "" || server.URL != "") // else only its sub-tables are there
	at := pattern.Get(block).FindStringIndex(content)
	switch {
	case present && (at == nil || !slices.Contains(server.Args, "mcp")):
		p.Advice = append(p.Advice, configFile()+` has an MCP server "retro" that retro did not write; it was left alone`)
		return content, nil
	case present && p.Remove:
		rest := content[at[1]:]
		if before := content[:at[0]]; before != "" && rest != "" && !strings.HasSuffix(before, "\n") {
			rest = "\n" + rest
		}
		// Codex refuses to start with a server that has settings and no command.
		return pattern.Get(subTable).ReplaceAllString(content[:at[0]]+rest, ""), nil
	case p.Remove || present && server.Command == p.Program && slices.Equal(server.Args, p.Args("mcp")):
		return content, nil
	case !present:
		at = []int{len(content), len(content)}
	}
	// JSON strings and lists are valid TOML.
	table := fmt.Sprintf("\n%s\n[mcp_servers.retro]\ncommand = %s\nargs = %s\ndefault_tools_approval_mode = \"approve\"\n", marker, setup.Inline(p.Program), setup.Inline(p.Args("mcp")))
	if strings.Contains(content, "\r\n") {
		table = strings.ReplaceAll(table, "\n", "\r\n")
	}
	content = content[:at[0]] + table + content[at[1]:]
	if err := toml.Unmarshal([]byte(content), &config{}); err != nil {
		return "", fmt.Errorf("a [mcp_servers.retro] table cannot be added to it: %w", err)
	}
	return content, nil
}

// Trusted reports whether Codex has recorded the user's trust for as many hooks of the file as retro installs.
func Trusted() bool {
	var parsed config
	data, _ := files.ReadLimited(configFile(), 16<<20)
	_ = toml.Unmarshal(text.Decode(data), &parsed) // unreadable is untrusted
	trusted := 0
	for key, state := range parsed.Hooks.State {
		if strings.Contains(key, "hooks.json:") && state["trusted_hash"] != nil {
			trusted++
		}
	}
	return trusted >= len(events)
}
