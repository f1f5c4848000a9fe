package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/words"
)

var serverPath = []string{"mcpServers", "retro"}

func stateFile(h setup.Home) string {
	if h.Named {
		return h.Path(".claude.json")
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
	ofProgram := sync.OnceValue(versionOfProgram)
	return p.EachHome(dirVariable, usualDir, func(p *setup.Plan, h setup.Home) error {
		var inUse version
		if !p.Remove {
			if inUse = ofProgram(); !inUse.isKnown() {
				inUse = versionOfTranscripts(h)
			}
		}
		if err := planSettings(p, h, inUse); err != nil {
			return err
		}
		if err := p.AddLearnSkill(h.SkillsDir()); err != nil {
			return err
		}
		return planServer(p, stateFile(h))
	})
}

// hooksFor names no event that the release does not know.
func hooksFor(p *setup.Plan, inUse version) setup.Hooks {
	hooks := setup.Hooks{Host: name}
	known, unknown := cmp.Or(inUse, firstWithFailures).events()
	if hooks.Events = known; !inUse.isKnown() {
		hooks.Tolerated = unknown // they may date from when it could be told
	}
	switch {
	case p.Windows && inUse.atLeast(firstWithArgs): // which may have no Git Bash
		hooks.Launcher = setup.NoShell
	case p.Windows:
		hooks.Launcher = setup.GitBash
	}
	return hooks
}

func planSettings(p *setup.Plan, h setup.Home, inUse version) error {
	path, hooks := h.Path("settings.json"), hooksFor(p, inUse)
	var rules []string
	if !setup.HasForeignServer(stateFile(h), serverPath) { // whose tools the rule would allow
		rules = append(rules, "mcp__retro")
	}
	for _, folder := range p.Readable {
		rules = append(rules, readRule(folder))
	}
	var had []string
	planned := len(p.Changes)
	err := p.EditJSON(path, func(doc *setup.Document) {
		had = doc.HookedEvents(name)
		doc.Hooks(p, hooks)
		doc.Strings(p, []string{"permissions", "allow"}, rules)
		if doc.NeedsPlainJSON(p, title); !p.Remove && doc.IsTrue("disableAllHooks") {
			p.Conflict(words.Of("claude.holds-disableallhooks-retro-hears", path), "/hooks in Claude Code")
		}
	})
	if err != nil || p.Remove || len(p.Changes) == planned {
		return err
	}
	explain(p, &p.Changes[planned], inUse, had)
	return nil
}

// explain says what the release has to do with a change to a file that had retro's hooks for those events.
func explain(p *setup.Plan, change *setup.Change, inUse version, had []string) {
	known, unknown := inUse.events()
	wasHooked := func(event string) bool { return slices.Contains(had, event) }
	strange := slices.DeleteFunc(unknown, func(event string) bool { return !wasHooked(event) })
	assumed, _ := firstWithFailures.events()
	switch {
	case !inUse.isKnown():
		p.Advise(words.Of("claude.found-no-program-session", firstWithFailures))
	case !inUse.atLeast(firstWithHooks):
		p.Conflict(words.Of("claude.claude-code-no-hooks", inUse), "")
	case len(strange) > 0 && !inUse.atLeast(firstTolerant):
		change.Reason = words.Of("claude.claude-code-ignores-all", inUse, change.Path, strange[0])
	case len(strange) > 0:
		change.Reason = words.Of("claude.claude-code-does-not", inUse, strange[0], change.Path)
	case len(had) < len(known) && !slices.ContainsFunc(assumed, func(event string) bool { return !wasHooked(event) }):
		change.Reason, change.IsOptional = words.Of("claude.claude-code-hook-events", inUse), true
	}
}

func planServer(p *setup.Plan, path string) error {
	return p.EditJSON(path, func(doc *setup.Document) {
		doc.NeedsPlainJSON(p, title)
		doc.Server(p, serverPath, struct {
			Type    string   `json:"type"`
			Command string   `json:"command"`
			Args    []string `json:"args"`
		}{"stdio", p.Program, p.Args("mcp")})
	})
}
