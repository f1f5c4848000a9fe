// Package claude owns Claude Code's hook payloads, transcripts and installation.
package claude

import (
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// Name is how commands and records refer to this host.
const Name = "claude"

// Dir is the host's own folder.
func Dir() string { return home.Host("CLAUDE_CONFIG_DIR", ".claude") }

// Hook handles the host's events. The payload's cwd follows the agent's cd, so the project comes from the environment.
var Hook = hooks.CommandHost{Name: Name, TurnField: "prompt_id", Start: func() string { return os.Getenv("CLAUDE_PROJECT_DIR") }, Calls: calls}

func calls(_ *hooks.Session, p hooks.Payload) (found []event.Call) {
	callOf := func(fields map[string]gjson.Result) event.Call {
		c := hooks.CallOf(fields["tool_name"].Str, fields["tool_input"], p["cwd"].Str)
		c.ID = fields["tool_use_id"].Str
		return c
	}
	switch p["hook_event_name"].Str {
	case "PostToolUse":
		c, response := callOf(p), p["tool_response"]
		if c.Command != "" {
			c.Output = response.Get("stdout").Str + "\n" + response.Get("stderr").Str
			if response.Get("backgroundTaskId").Exists() || response.Get("interrupted").Bool() {
				c.Outcome = event.Unfinished
			}
		}
		return []event.Call{c}
	case "PostToolUseFailure":
		c := callOf(p)
		if c.Outcome, c.Output = event.Failed, p["error"].Str; p["is_interrupt"].Bool() {
			c.Outcome, c.Output = event.NotRun, "[Request interrupted]"
		}
		return []event.Call{c}
	case "PostToolBatch":
		// Failed edits, bad arguments and denials have no event of their own, and no error flag here.
		for _, item := range p["tool_calls"].Array() {
			fields := item.Map()
			c, said := callOf(fields), fields["tool_response"].Str
			switch c.Output = jsonl.Ends(said); {
			case strings.HasPrefix(said, "<tool_use_error>"):
				c.Outcome = event.Failed
			case strings.HasPrefix(said, "PreToolUse:"+c.Tool+" hook error") || strings.HasPrefix(said, "Permission to use "+c.Tool) && pattern.ContainsAny(said, "denied"):
				c.Outcome = event.NotRun
			default:
				continue
			}
			found = append(found, c)
		}
	}
	return found
}
