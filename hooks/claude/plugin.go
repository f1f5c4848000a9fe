package claude

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/words"
)

// The later events are named in a plugin, which Claude Code finds among the skills with no entry in its settings.
// An older release does not look there, and one that refuses an event there loses only the plugin.

const (
	pluginName = "retro-hooks"
	// pluginDescription shows that the manifest is retro's.
	pluginDescription = `Added by "retro install": the hook events that older releases must not find in settings.json`
)

// planPlugin gives the plugin the events that the settings do not serve.
func planPlugin(p *setup.Plan, h setup.Home, inUse releases, served []string) {
	folder := filepath.Join(h.SkillsDir(), pluginName)
	path := filepath.Join(folder, ".claude-plugin", "plugin.json")
	if !p.IsFirstVisit(path) {
		return
	}
	existing, _ := os.ReadFile(path) // one that cannot be read is not retro's
	isOurs := gjson.GetBytes(existing, "description").Str == pluginDescription
	isVacant := setup.IsVacant(folder) || !files.IsLink(folder) && files.Exists(filepath.Dir(path)) && setup.IsVacant(filepath.Dir(path))
	switch {
	case p.Remove:
		if isOurs {
			p.OwnFiles = append(p.OwnFiles, path)
			p.OwnIfEmpty = append(p.OwnIfEmpty, filepath.Dir(path), folder)
		}
		return
	case !isOurs && !isVacant:
		p.Advise(words.Of("claude.plugin-folder-taken", folder))
		return
	}
	oldest := inUse.oldestSince(firstWithSkillPlugins)
	hooks := setup.Hooks{Host: name, Launcher: launcher(p, oldest)}
	known, unknown := oldest.events()
	hooks.Events = slices.DeleteFunc(known, func(event string) bool { return slices.Contains(served, event) })
	p.WriteOwn(path, files.JSON(map[string]any{"name": pluginName, "description": pluginDescription, "hooks": hooks.Groups(p)}))

	if change := p.ChangeTo(path); change != nil && isOurs {
		had := gjson.GetBytes(existing, "hooks").Map()
		if at := slices.IndexFunc(unknown, func(event string) bool { return had[event].Exists() }); at >= 0 {
			change.Reason = words.Of("claude.claude-code-does-not", oldest, unknown[at], path)
		} else if len(had) != len(hooks.Events) {
			change.Reason, change.IsOptional = words.Of("claude.claude-code-hook-events", oldest), true
		}
	}
}
