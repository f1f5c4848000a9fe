package opencode

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
)

var tools = host.Tools{
	Command: []string{"command"},
	Workdir: []string{"workdir"},
	File:    []string{"filePath"},
	Patch:   []string{"patchText"},
}

const (
	// standIn is the tool that OpenCode calls in place of one that is unknown, or whose arguments are not JSON.
	standIn = "invalid"
	// addition starts what the plugin adds to a result.
	addition = "\n\n<retro-context>\n"

	rejected   = "The user rejected permission to use this specific tool call"
	withReason = rejected + " with the following feedback: "
)

// callIn reads a tool's part, from the plugin or from a stored session.
func callIn(part gjson.Result, messageID, cwd string) host.Call {
	tool, state := part.Get("tool").Str, part.Get("state")
	c := tools.Call(tool, state.Get("input"), cwd)
	switch status := state.Get("status").Str; {
	case status == "error":
		c.Output = strings.ReplaceAll(ownText(state.Get("error")), "\n  at [", " at [") // which puts an argument on the line of its fault
		c.Outcome = outcomeOfError(c.Output)
	case status != "completed":
		c.Outcome = event.Unfinished
	case tool == standIn:
		c = tools.Call(state.Get("input.tool").Str, gjson.Result{}, cwd)
		c.Outcome, c.Output = event.Failed, ownText(state.Get("input.error"))
	case c.Command != "":
		c.Output, c.Exit = ownText(state.Get("output")), state.Get("metadata.exit").Int()
		c.Outcome = outcomeOfCommand(state.Get("metadata.exit"), c.Output)
	}
	// Some models number the calls of each answer anew.
	c.ID = messageID + "/" + part.Get("callID").Str
	return c
}

func ownText(result gjson.Result) string {
	if at := strings.LastIndex(result.Str, addition); at >= 0 {
		result.Str = result.Str[:at]
	}
	return jsonl.Text(result)
}

func outcomeOfError(said string) event.Outcome {
	for _, opening := range []string{rejected, "The user has specified a rule", "The user dismissed", "Tool execution aborted"} {
		if strings.HasPrefix(said, opening) {
			return event.NotRun
		}
	}
	return event.Failed
}

// outcomeOfCommand reads the exit code, which is null for a command that was cut short. A note at the output's end says why.
func outcomeOfCommand(exit gjson.Result, output string) event.Outcome {
	switch {
	case !exit.Exists():
		return event.Untold
	case exit.Raw == "0":
		return event.Succeeded
	case strings.HasSuffix(output, "User aborted the command\n</shell_metadata>"):
		return event.NotRun
	}
	return event.Failed
}
