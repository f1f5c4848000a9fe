// Package claude owns Claude Code's hook payloads, transcripts and installation.
package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

const (
	name, title           = "claude", "Claude Code"
	dirVariable, usualDir = "CLAUDE_CONFIG_DIR", ".claude"
)

// Host is Claude Code.
var Host = host.Host{
	Name: name, Title: title, ShortTitle: title, Dir: dir, ProgramDirs: programDirs,
	Channel: host.Command, Decode: decode, Encode: host.EncodeReloadingHook, ShowsNews: true, StartingEnv: startingEnv,
	Marks: []string{"CLAUDECODE", "CLAUDE_CODE_SESSION_ID"}, Unattended: `(?:.*\s)?(?:-p|--print)\b`,
	Loader: exported.Loader{SkillsDir: exported.LinksDir, Pages: pages},
	Sessions: host.Sessions{
		Dirs:   func() []string { return []string{filepath.Join(dir(), "projects")} },
		Format: host.Format{Recognises: recognises, Reader: func(sink host.Sink) host.Reader { return newReader(sink) }},
	},
	Plan:      plan,
	Outdated:  func(home.Root) bool { return setup.MissesTriggers(settingsFile(setup.Home{Dir: dir()}), name) },
	OneShot:   oneShot,
	Skills:    host.Skills{Dirs: func() []string { return []string{skillsDir()} }},
	SkillsDir: skillsDir,
}

func dir() string { return home.Host(dirVariable, usualDir) }

func skillsDir() string { return filepath.Join(dir(), "skills") }

var tools = host.Tools{
	Command:    []string{"command"},
	File:       []string{"file_path", "notebook_path"},
	Escalation: []string{"dangerouslyDisableSandbox"},
	Background: []string{"run_in_background"},
	Watchers:   []string{"Monitor"},
}

func decode(m host.Message) (host.Event, error) {
	if m["cursor_version"].Exists() { // Cursor can run Claude Code's hooks. Without a session, an event counts for nothing
		return host.Event{}, nil
	}
	e := host.DecodeHook(m, &tools)
	e.Turn = m["prompt_id"].Str
	e.Start = cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), e.Cwd) // the payload's cwd follows the agent's cd
	e.Automatic = strings.HasPrefix(e.Prompt, "<task-notification>")
	e.Logged = fromTranscript(m, e)
	switch m.HookName() {
	case "UserPromptSubmit":
		if command := pattern.Get(`^\s*/(\S+)`).FindStringSubmatch(e.Prompt); command != nil {
			e.Invoked = command[1:]
		}
	case "PreToolUse":
		switch m["tool_name"].Str {
		case "Agent", "Task": // a subagent's own events do not hold its task
			e.Messages = []string{m["tool_input"].Get("prompt").Str}
		case "CronCreate", "ScheduleWakeup":
			e.Scheduled = m["tool_input"].Get("prompt").Str
		}
	case "PostToolUse":
		e.Finished = []host.Call{succeeded(m, e.Cwd)}
	case "PostToolUseFailure":
		e.Finished = []host.Call{failed(m, e.Cwd)}
	case "PostToolBatch":
		e.Finished = unreported(m["tool_calls"].Array(), e.Cwd)
		e.Reasons = reasonsIn(m["tool_calls"].Array())
	}
	return e, nil
}

func finished(m host.Message, cwd string) host.Call {
	c := tools.Call(m["tool_name"].Str, m["tool_input"], cwd)
	c.ID, c.CwdTime = m["tool_use_id"].Str, host.AfterCommand
	return c
}

func succeeded(m host.Message, cwd string) host.Call {
	c, response := finished(m, cwd), m["tool_response"]
	if c.Command == "" {
		return c
	}
	c.Output = response.Get("stdout").Str + "\n" + response.Get("stderr").Str
	if response.Get("backgroundTaskId").Exists() || response.Get("interrupted").Bool() {
		c.Outcome, c.Overdue = event.Unfinished, response.Get("timedOutAfterMs").Exists()
	}
	return c
}

func failed(m host.Message, cwd string) host.Call {
	c := finished(m, cwd)
	c.Outcome, c.Output = event.Failed, m["error"].Str
	if m["is_interrupt"].Bool() {
		c.Outcome, c.Output = event.NotRun, "[Request interrupted]"
	}
	return c
}

// unreported picks from a batch the failed edits, bad arguments and denials.
// They have no event of their own, and no error flag here.
func unreported(batch []gjson.Result, cwd string) (calls []host.Call) {
	for _, item := range batch {
		fields := host.Message(item.Map())
		c, said := finished(fields, cwd), fields["tool_response"].Str
		deniedByHook := strings.HasPrefix(said, "PreToolUse:"+c.Tool+" hook error")
		deniedByRule := strings.HasPrefix(said, "Permission to use "+c.Tool) && strings.Contains(said, "denied")
		switch {
		case strings.HasPrefix(said, "<tool_use_error>"):
			c.Outcome = event.Failed
		case deniedByHook || deniedByRule:
			c.Outcome = event.NotRun
		default:
			continue
		}
		c.Output = jsonl.Ends(said)
		calls = append(calls, c)
	}
	return calls
}
