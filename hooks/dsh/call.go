package dsh

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// scriptTool is the one tool of Code Mode; the calls inside it are what count.
const scriptTool = "run_code"

var tools = host.Tools{
	Rename:     rename,
	Command:    []string{"command"},
	Workdir:    []string{"workdir"},
	File:       []string{"file_path", "path"},
	Patch:      []string{"patch", "input"},
	Escalation: []string{"sandbox_permissions"},
	Background: []string{"run_in_background"},
}

// rename sees that the editor of the minimal preset is also its only way to read a file.
func rename(tool string, arguments gjson.Result) string {
	if strings.HasPrefix(tool, "str_replace") && arguments.Get("command").Str == "view" {
		return event.Read
	}
	return tool
}

// begin reads a call's name and arguments.
func begin(tool string, arguments gjson.Result, cwd string) host.Call {
	c := tools.Call(tool, arguments, cwd)
	// The shell that lasts from call to call has the same name as the usual one, which requires a description.
	if c.Command != "" && !host.Unwrapped(arguments).Get("description").Exists() {
		c.CwdTime = host.AtShellStart
	}
	return c
}

// result is a tool's result, from the plugin or from a log.
type result struct {
	isError bool
	content gjson.Result
	value   gjson.Result // the log keeps none
}

// finish completes a call that has its place.
func finish(c host.Call, callID string, r result) host.Call {
	// A model's call ids are not unique across sessions.
	c.ID = c.Session + "/" + c.Turn + "/" + callID
	showsCommand := c.Command != "" || c.Tool == "job_output"
	if r.isError || showsCommand {
		c.Output = jsonl.Text(r.content)
	}
	// A failed shell command is no error to DSH: only its value, or the markers in its text, tell.
	hasExitCode := showsCommand && r.value.Get("kind").Str == "foreground" // a subagent's value has that kind too
	switch {
	case r.isError:
		c.Outcome = event.Failed
	case hasExitCode && r.value.Get("aborted").Bool():
		c.Outcome, c.Output = event.NotRun, "tool call aborted"
	case hasExitCode && r.value.Get("exitCode").Raw != "0":
		c.Outcome = event.Failed
	case !hasExitCode && showsCommand && endsInFailure(c.Output):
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
