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
	switch {
	case r.isError:
		c.Outcome = event.Failed
	case showsCommand && c.Outcome != event.Unfinished:
		c.Outcome = r.outcome(c.Output)
		c.Overdue = c.Outcome == event.Unfinished && c.Command != "" && strings.Contains(c.Output, "[still running after ")
	}
	if c.Outcome == event.NotRun {
		c.Output = "tool call aborted"
	}
	return c
}

// outcome is what became of a command. One that failed is no error to DSH: only its value, or else the markers in its text, tell.
func (r result) outcome(output string) event.Outcome {
	switch kind := r.value.Get("kind").Str; {
	case kind == "":
		return markedOutcome(output)
	case kind != "foreground": // it goes on as a job
		return event.Unfinished
	case r.value.Get("aborted").Bool() || r.value.Get("stopped").Exists():
		return event.NotRun
	case r.value.Get("timedOut").Bool() || r.value.Get("exitCode").Raw != "0": // it may exit with 0 when it is told to end
		return event.Failed
	}
	return event.Succeeded
}

// markers are the ways in which a command's text can end. The first that matches decides.
var markers = []struct {
	outcome event.Outcome
	ending  string
}{
	{event.Unfinished, `\[still running after .*\](?:\n.*)?|\[status: (?:running|stopping).*\]`},
	{event.NotRun, `\[stopped: .*\](?:\n\[.*\])?|\[status: .*cancelled by the user.*\]`},
	{event.Failed, `\[(?:(?:status: \w+, )?exit code: -?[1-9]|timed out after|killed by signal|sandbox: ).*`},
	{event.Failed, `\[shell (?:killed by signal|exited: code -?[1-9]).*\]\n.*`}, // the lasting shell, and that it was reset
	{event.Untold, `\[shell exited\]\n.*`},
}

func markedOutcome(output string) event.Outcome {
	const longestEnding = 1000
	if strings.HasPrefix(output, "Your command timed out after ") { // in the lasting shell
		return event.Failed
	}
	// A notice about omitted output may follow the marker.
	if at := strings.LastIndex(output, "(Omitted "); at >= 0 && len(output)-at < longestEnding {
		output = output[:at]
	}
	ending := "\n" + strings.TrimSpace(output)
	ending = ending[max(len(ending)-longestEnding, 0):]
	if !strings.Contains(ending, "\n[") {
		return event.Succeeded
	}
	for _, marker := range markers {
		if pattern.Get(`\n(?:` + marker.ending + `)$`).MatchString(ending) {
			return marker.outcome
		}
	}
	return event.Succeeded
}
