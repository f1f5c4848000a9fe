package claude

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/home"
)

var events = []string{
	"SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch",
	"Stop", "StopFailure", "Interrupt", "SubagentStart", "SubagentStop", "SessionEnd",
}

// Installer connects the host through its user-level settings.
var Installer = setup.Host{
	Name: Name, Title: "Claude Code", Dir: Dir, SkillsDir: func() string { return filepath.Join(Dir(), "skills") },
	Plan: plan,
}

func stateFile() string {
	if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
		return filepath.Join(Dir(), ".claude.json")
	}
	return home.Expand("~/.claude.json")
}

// readRule lets the agent read the checklists without a prompt. In a rule, "//" starts an absolute path.
func readRule(dir string) string {
	dir = filepath.ToSlash(dir)
	if len(dir) > 1 && dir[1] == ':' {
		dir = "/" + strings.ToLower(dir[:1]) + dir[2:]
	}
	return "Read(/" + dir + "/**)"
}

func plan(p *setup.Plan) error {
	err := p.EditJSON(filepath.Join(Dir(), "settings.json"), func(doc *setup.Document) {
		if doc.Hooks(p, Name, events); !p.Remove && doc.IsTrue("disableAllHooks") {
			p.Advice = append(p.Advice, "Claude Code's settings hold disableAllHooks, so retro hears nothing; remove it with: /hooks in Claude Code")
		}
		rules := []string{"mcp__retro"}
		for _, dir := range p.Readable {
			rules = append(rules, readRule(dir))
		}
		doc.Strings(p, []string{"permissions", "allow"}, rules)
	})
	if err != nil {
		return err
	}
	return p.EditJSON(stateFile(), func(doc *setup.Document) {
		doc.Server(p, []string{"mcpServers", "retro"}, struct {
			Type    string   `json:"type"`
			Command string   `json:"command"`
			Args    []string `json:"args"`
		}{"stdio", p.Program, p.Args("mcp")})
	})
}
