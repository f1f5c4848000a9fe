package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
)

var events = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "Interrupt", "SubagentStart", "SubagentStop"}

// trustAdvice tells the user how to do what retro must never do for them.
const trustAdvice = "Codex runs no hook until you trust it: start codex and approve retro's hooks on the start screen, or with /hooks"

// userInvokedOnly hides a skill from the model. Codex ignores disable-model-invocation.
var userInvokedOnly = map[string]string{"agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"}

func hooksFile() string  { return filepath.Join(dir(), "hooks.json") }
func configFile() string { return filepath.Join(dir(), "config.toml") }

func plan(p *setup.Plan) error {
	if err := p.EditJSON(hooksFile(), func(doc *setup.Document) { doc.Hooks(p, name, events) }); err != nil {
		return err
	}
	hooksChange := len(p.Changes) > 0 // which voids their trust
	if !p.Remove && (hooksChange || !trusted()) {
		p.Advise(trustAdvice)
	}
	if err := p.AddLearnSkill(skillsDir(), userInvokedOnly); err != nil {
		return err
	}
	return p.EditText(configFile(), func(content string) (string, error) { return withServer(p, content) })
}

func diagnose() (health host.Health) {
	if !trusted() {
		health.Awaits = &host.Chore{Text: trustAdvice, Command: "codex"}
	}
	return health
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

// withServer returns config.toml with retro's MCP server, or without it.
func withServer(p *setup.Plan, content string) (string, error) {
	var parsed config
	if err := toml.Unmarshal([]byte(content), &parsed); err != nil {
		return "", fmt.Errorf("it is not valid TOML: %w", err)
	}
	server := parsed.Servers["retro"]
	present := server.Command != "" || server.URL != "" // its sub-tables alone do not count
	table := pattern.Get(block).FindStringIndex(content)
	ours := table != nil && slices.Contains(server.Args, "mcp")
	current := server.Command == p.Program && slices.Equal(server.Args, p.Args("mcp"))
	switch {
	case !present && p.Remove:
		return content, nil
	case !present:
		return withTable(p, content, len(content), len(content))
	case !ours:
		p.LeaveForeignServer(configFile())
		return content, nil
	case p.Remove:
		return withoutTable(content[:table[0]], content[table[1]:]), nil
	case current:
		return content, nil
	}
	return withTable(p, content, table[0], table[1])
}

func withoutTable(before, after string) string {
	if joinsLines := before != "" && after != "" && !strings.HasSuffix(before, "\n"); joinsLines {
		before += "\n"
	}
	// Codex refuses to start with a server that has settings and no command.
	return pattern.Get(subTable).ReplaceAllString(before+after, "")
}

// withTable puts the server's table in place of content[from:to].
func withTable(p *setup.Plan, content string, from, to int) (string, error) {
	// JSON strings and lists are valid TOML.
	table := fmt.Sprintf("\n%s\n[mcp_servers.retro]\ncommand = %s\nargs = %s\ndefault_tools_approval_mode = \"approve\"\n", marker, setup.Inline(p.Program), setup.Inline(p.Args("mcp")))
	if strings.Contains(content, "\r\n") {
		table = strings.ReplaceAll(table, "\n", "\r\n")
	}
	content = content[:from] + table + content[to:]
	if err := toml.Unmarshal([]byte(content), &config{}); err != nil {
		return "", fmt.Errorf("a [mcp_servers.retro] table cannot be added to it: %w", err)
	}
	return content, nil
}

// trusted reports whether Codex has recorded the user's trust for as many hooks of the file as retro installs.
func trusted() bool {
	var parsed config
	data, _ := files.ReadLimited(configFile(), 16<<20)
	_ = toml.Unmarshal(text.Decode(data), &parsed) // unreadable is untrusted
	hooks := 0
	for key, state := range parsed.Hooks.State {
		if strings.Contains(key, "hooks.json:") && state["trusted_hash"] != nil {
			hooks++
		}
	}
	return hooks >= len(events)
}
