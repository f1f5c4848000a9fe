// Package codex owns Codex's hook payloads, transcripts and installation.
package codex

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
)

const (
	name, title           = "codex", "Codex"
	dirVariable, usualDir = "CODEX_HOME", ".codex"
)

// Host is Codex.
var Host = host.Host{
	Name: name, Title: title, ShortTitle: title, Dir: dir,
	Channel: host.Command, Decode: decode, Encode: host.EncodeHook, ShowsNews: true,
	Marks:      []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"},
	Unattended: `(?:.*\s)?e(?:xec)?\b`,
	Loader:     exported.Loader{SkillsDir: exported.SkillsDir, Pages: pages, MaxPageBytes: maxPageBytes, OmitsDescriptions: true},
	Sessions: host.Sessions{
		Dirs: func() []string {
			return []string{filepath.Join(dir(), "sessions"), filepath.Join(dir(), "archived_sessions")}
		},
		Format: host.Format{Recognises: recognises, Reader: func(sink host.Sink) host.Reader { return newReader(sink) }},
	},
	OneShot: oneShot, Plan: plan,
	Outdated: func(home.Root) bool { return setup.MissesTriggers(hooksFile(setup.Home{Dir: dir()}), name) },
	Skills: host.Skills{
		Dirs: func() []string { return []string{skillsDir(), host.SharedSkillsDir()} },
		Deep: true, OffersManual: offersManual, ManualFiles: userInvokedOnly,
	},
	// Not ~/.agents/skills, which DSH reads too.
	SkillsDir: skillsDir,
}

func dir() string { return home.Host(dirVariable, usualDir) }

func skillsDir() string { return filepath.Join(dir(), "skills") }

const (
	scriptTool = "exec" // the one tool of code mode; the calls inside it are what count
	patchTool  = "apply_patch"
	pollTool   = "write_stdin" // waits for a command that outlived its own call
)

var tools = host.Tools{
	Command:    []string{"command", "cmd"},
	Workdir:    []string{"workdir", "working_directory"},
	File:       []string{"file_path"},
	Patch:      []string{"command", "input"},
	Escalation: []string{"with_escalated_permissions", "sandbox_permissions"},
}

// toolOf names a hook's tool. Hooks call every shell Bash, and on Windows it is PowerShell.
func toolOf(m host.Message) string {
	if tool := m["tool_name"].Str; tool != "Bash" || runtime.GOOS != "windows" {
		return tool
	}
	return "powershell"
}

// decode turns to the transcript, because no payload has an exit code and some failures have no event at all.
func decode(m host.Message) (host.Event, error) {
	e := host.DecodeHook(m, &tools)
	e.Turn = m["turn_id"].Str
	log := liveLog{path: cmp.Or(m["agent_transcript_path"].Str, m["transcript_path"].Str), place: e.Place, cwd: e.Cwd}
	for _, mention := range pattern.Get(`\$([\w-]+)`).FindAllStringSubmatch(e.Prompt, -1) {
		e.Invoked = append(e.Invoked, mention[1])
	}
	switch m.HookName() {
	case "PreToolUse":
		e.Starting = tools.Call(toolOf(m), m["tool_input"], e.Cwd)
		if event.Neutral(e.Starting.Tool) == event.Shell && e.Starting.Cwd == e.Cwd {
			e.Starting.Cwd = log.folderOf(m["tool_use_id"].Str, e.Starting.Command)
		}
		// Its namespace comes first. A subagent's own events do not hold its task.
		if strings.HasSuffix(m["tool_name"].Str, "spawn_agent") {
			e.Messages = []string{m["tool_input"].Get("message").Str}
		}
	case "PostToolUse":
		c := tools.Call(toolOf(m), m["tool_input"], e.Cwd)
		c.ID, c.Output = m["tool_use_id"].Str, m["tool_response"].Str
		e.Logged = func(host.Bookmarks) []host.Call { return []host.Call{log.complete(c)} }
	case "SessionStart", "SubagentStart", "UserPromptSubmit":
		e.Logged = log.sweepIfBookmarked
	case "Stop", "Interrupt", "SubagentStop", "SessionEnd":
		e.Logged = log.sweep
	}
	return e, nil
}
