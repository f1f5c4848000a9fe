package claude

import (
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
	inUse := sync.OnceValue(func() releases {
		if p.Remove {
			return nil
		}
		return releasesInUse(p.Homes)
	})
	return p.EachHome(dirVariable, usualDir, func(p *setup.Plan, h setup.Home) error {
		if err := planSettings(p, h, inUse()); err != nil {
			return err
		}
		planPlugin(p, h, inUse(), p.HookedEvents(settingsFile(h), name))
		if err := p.AddLearnSkill(h.SkillsDir()); err != nil {
			return err
		}
		return planServer(p, stateFile(h))
	})
}

func settingsFile(h setup.Home) string { return h.Path("settings.json") }

func launcher(p *setup.Plan, oldest version) setup.Launcher {
	switch {
	case p.Windows && oldest.atLeast(firstWithArgs): // which may have no Git Bash
		return setup.NoShell
	case p.Windows:
		return setup.GitBash
	}
	return setup.POSIX
}

func planSettings(p *setup.Plan, h setup.Home, inUse releases) error {
	oldest := lastInSettings
	if len(inUse) > 0 {
		oldest = inUse.oldestSince(firstWithHooks) // an earlier one reads no hooks
	}
	bound := lastInSettings
	if !oldest.atLeast(bound) {
		bound = oldest
	}
	path, hooks := settingsFile(h), setup.Hooks{Host: name, Launcher: launcher(p, oldest)}
	hooks.Events, _ = bound.events()
	if p.InUse.Dir == h.Dir {
		p.HooksFile = path
	}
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
	explain(&p.Changes[planned], oldest, had, hooks.Events)
	if len(inUse) == 0 {
		p.Advise(words.Of("claude.found-no-program-session", lastInSettings))
	} else if newest := inUse[len(inUse)-1]; !newest.atLeast(firstWithHooks) {
		p.Conflict(words.Of("claude.claude-code-no-hooks", newest), "")
	}
	return nil
}

// explain says what the oldest release has to do with a change from the events that the file had to those wanted.
func explain(change *setup.FileEdit, oldest version, had, wanted []string) {
	_, unknown := oldest.events()
	_, late := lastInSettings.events()
	wasHooked := func(event string) bool { return slices.Contains(had, event) }
	strange, risky := slices.IndexFunc(unknown, wasHooked), slices.IndexFunc(late, wasHooked)
	essential, _ := firstWithSessions.events()
	switch {
	case strange >= 0 && !oldest.atLeast(firstTolerant):
		change.Reason = words.Of("claude.claude-code-ignores-all", oldest, change.Path, unknown[strange])
	case risky >= 0:
		change.Reason = words.Of("claude.older-would-ignore-all", firstTolerant, change.Path, late[risky])
	case len(had) < len(wanted) && !slices.ContainsFunc(essential, func(event string) bool { return !wasHooked(event) }):
		change.Reason, change.IsOptional = words.Of("claude.claude-code-hook-events", oldest), true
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
