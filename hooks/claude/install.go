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

func stateFile() string {
	if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
		return filepath.Join(dir(), ".claude.json")
	}
	return home.Expand("~/.claude.json")
}

// readRule lets the agent read the checklists without a prompt. In a rule, "//" starts an absolute path.
func readRule(folder string) string {
	folder = filepath.ToSlash(folder)
	if hasDrive := len(folder) > 1 && folder[1] == ':'; hasDrive {
		folder = "/" + strings.ToLower(folder[:1]) + folder[2:]
	}
	return "Read(/" + folder + "/**)"
}

func plan(p *setup.Plan) error {
	err := p.EditJSON(filepath.Join(dir(), "settings.json"), func(doc *setup.Document) {
		doc.Hooks(p, name, events)
		if !p.Remove && doc.IsTrue("disableAllHooks") {
			p.Conflict("Claude Code's settings hold disableAllHooks, so retro hears nothing", "/hooks in Claude Code")
		}
		rules := []string{"mcp__retro"}
		for _, folder := range p.Readable {
			rules = append(rules, readRule(folder))
		}
		doc.Strings(p, []string{"permissions", "allow"}, rules)
	})
	if err != nil {
		return err
	}
	if err := p.AddLearnSkill(skillsDir(), nil); err != nil {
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
