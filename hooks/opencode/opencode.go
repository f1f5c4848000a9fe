// Package opencode owns OpenCode's plugin messages, sessions and installation.
package opencode

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
)

const name, configVariable = "opencode", "XDG_CONFIG_HOME"

// Host is OpenCode.
var Host = host.Host{
	Name: name, Title: "OpenCode", ShortTitle: "OpenCode", Dir: dir,
	Channel: host.Plugin, Decode: decode, Encode: host.EncodePlugin, ServesProjectSkills: true,
	Marks: []string{ownMark, "RETRO_AGENT_SHELL"}, StartingEnv: startingEnv, Unattended: `(?:.*\s)?run\b`,
	Loader: exported.Loader{SkillsDir: exported.SkillsDir, Pages: pages},
	Sessions: host.Sessions{
		Dirs:    func() []string { return []string{database()} },
		Archive: &host.Archive{List: listSessions, Export: exportSessions},
		Format:  host.Format{IsDocument: isExport, Recognises: recognises, Reader: newReader},
	},
	ProgramDirs: []string{".opencode/bin"},
	Skills: host.Skills{
		Dirs:    func() []string { return []string{skillsDir()} },
		Borrows: func() []string { return []string{home.Expand("~/.claude/skills"), host.SharedSkillsDir()} },
		Deep:    true, ListsOnce: true,
		OffersManual: func(string) bool { return true }, PluginHidesManual: true,
	},
	OneShot: oneShot, Plan: plan, Outdated: plugin.Outdated,
}

// dir is read whatever OPENCODE_CONFIG_DIR adds, and is the same on every system.
func dir() string { return filepath.Join(home.Host(configVariable, ".config"), name) }

func skillsDir() string { return filepath.Join(dir(), "skills") }

// ownMark is set in OpenCode's own process, whoever started it. The plugin gives the agent's shell another.
const ownMark = "OPENCODE"

func startingEnv(variable string) string {
	if variable == ownMark {
		return ""
	}
	return os.Getenv(variable)
}

// pages follows OpenCode, which reads CLAUDE.md only if there is no AGENTS.md on the way up to the top.
func pages(at exported.Place) []string {
	for folder := filepath.Clean(at.Start); ; folder = filepath.Dir(folder) {
		if files.Exists(filepath.Join(folder, exported.AgentsPage)) {
			return []string{exported.AgentsPage}
		} else if folder == filepath.Dir(folder) || files.Same(folder, at.Top) {
			break
		}
	}
	if os.Getenv("OPENCODE_DISABLE_CLAUDE_CODE")+os.Getenv("OPENCODE_DISABLE_CLAUDE_CODE_PROMPT") != "" {
		return nil
	}
	return []string{exported.ClaudePage}
}

// placeOf puts a subagent, which has a session of its own, inside its parent's.
func placeOf(session, parent string) event.Place {
	if parent == "" {
		return event.Place{Session: session}
	}
	return event.Place{Session: parent, Agent: session}
}

// decode reads a request of the plugin in templates/opencode.
func decode(m host.Message) (host.Event, error) {
	session := m["session"]
	e := host.Event{Place: placeOf(session.Get("id").Str, session.Get("parent").Str), Cwd: session.Get("cwd").Str}
	e.Turn, e.Start = session.Get("turn").Str, cmp.Or(session.Get("start").Str, e.Cwd)
	switch op := m["op"].Str; op {
	case "system":
		e.Kind = host.SystemPrompt
	case "prompt":
		for _, said := range m["texts"].Array() {
			e.Messages = append(e.Messages, unquoted(said.Str))
		}
		if e.Kind = host.SubagentContinued; e.Agent == "" {
			e.Kind, e.Prompt = host.Prompted, strings.Join(e.Messages, "\n")
		}
	case "step":
		if e.Kind = host.SubagentContinued; e.Agent == "" {
			e.Kind = host.Continued
		}
	case "invoked":
		e.Kind, e.Skill = host.SkillInvoked, m["name"].Str
	case "gate":
		e.Kind, e.Starting = host.CallStarting, tools.Call(m["tool"].Str, m["arguments"], e.Cwd)
		e.Arguments = m["arguments"].Raw
	case "result":
		part := m["part"]
		e.Kind, e.Finished = host.CallsFinished, []host.Call{callIn(part, part.Get("messageID").Str, e.Cwd)}
	case "compacted":
		e.Kind = host.Compacted
	case "stopping":
		e.Kind = host.TurnEnding
	case "idle":
		e.Kind = host.TurnEnded
	default:
		return e, fmt.Errorf("unknown request %q", op)
	}
	return e, nil
}

// unquoted undoes what "opencode run" does to a prompt that is one argument with spaces.
func unquoted(said string) string {
	if !strings.HasPrefix(said, `"`) || !strings.Contains(said, " ") || !pattern.Get(`^"(?:[^"]|\\")*"$`).MatchString(said) {
		return said
	}
	return strings.ReplaceAll(said[1:len(said)-1], `\"`, `"`)
}
