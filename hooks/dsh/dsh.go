// Package dsh owns DeepSeek Harness's plugin messages, session logs and installation.
package dsh

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
)

const name = "dsh"

// Host is DeepSeek Harness.
var Host = host.Host{
	Name: name, Title: "DeepSeek Harness", ShortTitle: "DSH", Dir: dir,
	Channel: host.Plugin, Decode: decode, Encode: host.EncodePlugin, Deploys: true, ServesProjectSkills: true,
	Marks:  []string{"DSH_SHELL", "DSH_SESSION_ID", "DSH_SESSION_JSONL"},
	Loader: exported.Loader{SkillsDir: exported.SkillsDir, Pages: pages},
	Sessions: host.Sessions{
		Dirs:    func() []string { return []string{filepath.Join(dir(), "sessions")} },
		Current: newestGenerations,
		Format:  host.Format{Recognises: recognises, Reader: newReader},
	},
	Skills:  host.Skills{Dirs: func() []string { return []string{filepath.Join(dir(), "skills"), host.SharedSkillsDir()} }, ListsOnce: true},
	OneShot: oneShot, Plan: plan, HasProfiles: true, Diagnose: diagnose, Outdated: plugin.Outdated,
}

func pages(exported.Place) []string { return []string{exported.AgentsPage, exported.ClaudePage} }

func dir() string { return home.Host("DSH_HOME", ".dsh") }

// decode reads a request of the plugin in templates/dsh.
func decode(m host.Message) (host.Event, error) {
	session := m["session"]
	e := host.Event{Place: event.Place{Session: session.Get("id").Str, Turn: session.Get("turn").String()}, Start: session.Get("cwd").Str}
	e.Cwd = cmp.Or(session.Get("workdir").Str, e.Start)
	// A subagent is a session of its own. It inherits no context, and its task is no prompt of the user's.
	isSubagent := session.Get("origin").Str == "subagent"
	if parent := session.Get("parent").Str; parent != "" && !isSubagent {
		e.Fork = &host.Fork{Parent: parent}
	}
	switch op := m["op"].Str; op {
	case "assemble":
		e.Kind = host.SystemPrompt
	case "step":
		switch e.Messages = usersMessages(m["messages"].Array()); {
		case isSubagent:
			e.Kind = host.SubagentContinued
		case len(e.Messages) == 0:
			e.Kind = host.Continued
		default:
			e.Kind, e.Prompt = host.Prompted, strings.Join(e.Messages, "\n")
		}
	case "gate":
		e.Kind, e.Starting = host.CallStarting, begin(m["name"].Str, m["arguments"], e.Cwd)
		e.Arguments = m["arguments"].Raw
	case "result":
		if m["name"].Str != scriptTool {
			c := begin(m["name"].Str, m["arguments"], e.Cwd)
			c.Place = e.Place
			c = finish(c, m["callId"].Str, result{isError: m["isError"].Bool(), content: m["content"], value: m["value"]})
			e.Kind, e.Finished = host.CallsFinished, []host.Call{c}
		}
	case "stopping":
		e.Kind = host.TurnEnding
	case "event":
		switch kind := m["type"].Str; {
		case kind == "turn/end":
			e.Kind = host.TurnEnded
		case kind == "compaction/summary":
			e.Kind = host.Compacted
		case m["source"].Get("kind").Str == "skill-invocation":
			e.Kind, e.Skill = host.SkillInvoked, m["source"].Get("name").Str
		}
	default:
		return e, fmt.Errorf("unknown request %q", op)
	}
	return e, nil
}

// usersMessages picks from a step's new messages those that the user typed, or that are a subagent's task.
func usersMessages(messages []gjson.Result) (prompts []string) {
	for _, message := range messages {
		if message.Get("source.kind").Str == "user" {
			prompts = append(prompts, jsonl.Text(message.Get("content")))
		}
	}
	return prompts
}
