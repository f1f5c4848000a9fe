// Package dsh owns DeepSeek Harness's tool results, session logs and installation.
package dsh

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// Name is how commands and records refer to this host.
const Name = "dsh"

// Dir is the host's own folder.
func Dir() string { return home.Host("DSH_HOME", ".dsh") }

// Wrapper is the one tool of Code Mode; the calls inside it are what count.
const Wrapper = "run_code"

// Result is a tool's result, from the plugin or from a log.
type Result struct {
	IsError bool
	Content gjson.Result
	Value   gjson.Result // the log keeps none
}

// Finish completes a call. A failed shell command is no error to DSH: only its value, or the markers in its text, tell.
func Finish(c event.Call, callID string, r Result) event.Call {
	// A model's call ids are not unique across sessions.
	c.ID = c.Session + "/" + c.Turn + "/" + callID
	isJob := c.Tool == "job_output"
	if r.IsError || c.Command != "" || isJob {
		c.Output = jsonl.Text(r.Content)
	}
	switch {
	case r.IsError:
		c.Outcome = event.Failed
	case r.Value.Get("kind").Str == "foreground":
		if r.Value.Get("aborted").Bool() {
			c.Outcome, c.Output = event.NotRun, "tool call aborted"
		} else if r.Value.Get("exitCode").Raw != "0" {
			c.Outcome = event.Failed
		}
	case (c.Command != "" || isJob) && endsInFailure(c.Output):
		c.Outcome = event.Failed
	}
	return c
}

func endsInFailure(output string) bool {
	// A notice about omitted output may follow the marker.
	if at := strings.LastIndex(output, "(Omitted "); at >= 0 && len(output)-at < 1000 {
		output = output[:at]
	}
	output = strings.TrimSpace(output)
	last := output[strings.LastIndexByte(output, '\n')+1:]
	return strings.HasPrefix(last, "[") && pattern.Get(`^\[(?:(?:status: \w+, )?exit code: -?[1-9]|timed out after|killed by signal|sandbox: )`).MatchString(last)
}

// Begin reads a call's name and arguments.
func Begin(place event.Place, tool string, arguments gjson.Result, cwd string) event.Call {
	c := hooks.CallOf(tool, arguments, cwd)
	c.Place, c.Start = place, cwd
	return c
}
