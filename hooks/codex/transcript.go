package codex

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// Transcript reads the host's rollout files, from version 0.20 on.
var Transcript = hooks.Transcript{
	Host: Name,
	Dirs: func() []string {
		return []string{filepath.Join(Dir(), "sessions"), filepath.Join(Dir(), "archived_sessions")}
	},
	Recognises: func(line gjson.Result) bool {
		return line.Get("type").Str == "session_meta" || isBareHeader(line)
	},
	Reader: func(emit func(event.Call), _ func(string)) hooks.Reader { return newReader(emit) },
}

// isBareHeader recognises the first line of the oldest files, which have no envelope.
func isBareHeader(line gjson.Result) bool {
	return !line.Get("type").Exists() && len(line.Get("id").Str) >= 32 && line.Get("timestamp").Type == gjson.String
}

type reader struct {
	emit          func(event.Call)
	place         event.Place
	start, origin string
	cwd           string
	skipBelow     int64 // a subagent's file opens with a copy of its parent's history
	namedTurns    bool
	hasItems      bool
	aborted       bool
	prompts       int
	pending       map[string]event.Call // raw calls waiting for their output
	running       map[string]event.Call // by process, in files with no items
	items, failed int                   // since the last script began
}

func newReader(emit func(event.Call)) *reader {
	return &reader{emit: emit, place: event.Place{Host: Name}, pending: map[string]event.Call{}, running: map[string]event.Call{}}
}

func (*reader) End() {}

func (r *reader) Line(line string) bool {
	var kind string
	var when, ordinal gjson.Result
	whole := gjson.Parse(line)
	payload := whole
	whole.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			kind = value.Str
		case "timestamp":
			when = value
		case "ordinal":
			ordinal = value
		case "payload":
			payload = value
		}
		return kind != "compacted" && kind != "world_state"
	})
	r.place.Time = cmp.Or(jsonl.Millis(when), r.place.Time)
	switch {
	case r.place.Session == "" && (kind == "session_meta" || kind == ""):
		r.header(payload)
	case ordinal.Exists() && ordinal.Int() < r.skipBelow:
	case kind == "turn_context":
		r.cwd = cmp.Or(jsonl.String(payload, "cwd"), r.cwd)
	case kind == "event_msg":
		r.event(payload)
	case kind == "response_item" || payload.Raw == whole.Raw:
		r.item(payload)
	}
	return true
}

func (r *reader) header(meta gjson.Result) {
	thread := jsonl.String(meta, "id")
	r.place.Session = cmp.Or(jsonl.String(meta, "session_id"), jsonl.String(meta, "parent_thread_id"), thread)
	if r.place.Session != thread {
		r.place.Agent = thread
	}
	r.start, r.origin = jsonl.String(meta, "cwd"), jsonl.String(meta, "git.repository_url")
	r.skipBelow, r.hasItems = meta.Get("subagent_history_start_ordinal").Int(), meta.Get("history_mode").Str == "paginated"
}

func (r *reader) send(c event.Call) {
	c.Place, c.Start, c.Origin, c.Cwd = r.place, r.start, r.origin, cmp.Or(c.Cwd, r.cwd)
	r.emit(c)
}

func (r *reader) event(payload gjson.Result) {
	switch payload.Get("type").Str {
	case "task_started":
		if id := jsonl.String(payload, "turn_id"); id != "" {
			r.place.Turn, r.namedTurns = id, true
		}
		r.aborted = false
		clear(r.pending)
	case "turn_aborted":
		r.aborted = true
	case "item_completed":
		c, ok := itemCall(payload.Get("item"))
		if !ok {
			return
		}
		if r.aborted && c.Outcome == event.Failed {
			c.Outcome, c.Output = event.NotRun, "aborted by user"
		}
		if r.items++; c.Outcome != event.Succeeded {
			r.failed++
		}
		c.Escalated, r.hasItems = r.pending[c.ID].Escalated, true
		delete(r.pending, c.ID)
		r.send(c)
	}
}

// itemCall reads an item that says what became of a call.
func itemCall(item gjson.Result) (c event.Call, ok bool) {
	switch item.Get("type").Str {
	case "CommandExecution":
		c = event.Call{Tool: event.Shell, Command: hooks.CommandOf(item.Get("command")), Output: jsonl.Text(item.Get("aggregated_output")), Cwd: jsonl.String(item, "cwd")}
		if u, err := url.Parse(c.Cwd); err == nil && u.Scheme == "file" {
			c.Cwd = pattern.Get(`^/([A-Za-z]:)`).ReplaceAllString(u.Path, "$1")
		}
	case "FileChange":
		c = event.Call{Tool: "apply_patch", Output: jsonl.Text(item.Get("stderr"))}
	case "McpToolCall":
		c = hooks.CallOf("mcp__"+item.Get("server").Str+"__"+item.Get("tool").Str, item.Get("arguments"), "")
		c.Output = jsonl.Text(item.Get("result.content")) + jsonl.Text(item.Get("error.message"))
	default:
		return c, false
	}
	switch c.ID = jsonl.String(item, "id"); item.Get("status").Str {
	case "failed":
		c.Outcome = event.Failed
	case "declined":
		c.Outcome = event.NotRun
	}
	return c, true
}

// item reads what the model said and saw. It is all that older files have, and the only trace of some failures in newer ones.
func (r *reader) item(item gjson.Result) {
	switch item.Get("type").Str {
	case "message":
		if item.Get("role").Str != "user" {
			return
		}
		said := item.Get("content.0.text").Str
		if _, rest, found := strings.Cut(said, "<cwd>"); found && r.start == "" {
			r.start, _, _ = strings.Cut(strings.Clone(rest), "</cwd>")
		} else if _, rest, found := strings.Cut(said, "Current working directory: "); found && r.start == "" {
			r.start, _, _ = strings.Cut(strings.Clone(rest), "\n")
		}
		if !r.namedTurns && !strings.HasPrefix(said, "<") {
			r.prompts++
			r.place.Turn = strconv.Itoa(r.prompts)
			clear(r.pending)
		}
	case "function_call", "custom_tool_call", "local_shell_call":
		name := cmp.Or(item.Get("name").Str, "local_shell")
		if space := item.Get("namespace").Str; strings.HasPrefix(space, "mcp__") {
			name = strings.TrimSuffix(space, "__") + "__" + name
		}
		arguments := item.Get("arguments")
		if !arguments.Exists() {
			arguments = item.Get("action")
		}
		c := hooks.CallOf(name, arguments, cmp.Or(r.cwd, r.start))
		switch c.ID = jsonl.String(item, "call_id"); name {
		case script:
			r.items, r.failed = 0, 0
			c.Command = strings.Clone(gjson.Parse(pattern.Get(`\bcmd"?: ?("(?:[^"\\]|\\.)*")|$`).FindStringSubmatch(item.Get("input").Str)[1]).Str)
		case "write_stdin":
			c.Target = strings.Clone(gjson.Get(arguments.Str, "session_id").String())
		}
		r.pending[c.ID] = c
	case "function_call_output", "custom_tool_call_output":
		if c, known := r.pending[item.Get("call_id").Str]; known {
			delete(r.pending, c.ID)
			r.output(c, item.Get("output"))
		}
	}
}

// script is the one tool of code mode; the calls inside it are what count.
const script = "exec"

func (r *reader) output(c event.Call, raw gjson.Result) {
	if raw.IsObject() {
		raw = raw.Get("content")
	}
	said := raw.Str
	if raw.IsArray() {
		said = jsonl.Text(raw)
	}
	if c.Tool == script {
		r.scriptOutput(c, said)
		return
	}
	process := ""
	c.Outcome, c.Output, process = judge(said)
	if started, polled := r.running[c.Target]; polled && c.Tool == "write_stdin" && process == "" {
		delete(r.running, c.Target)
		c.Tool, c.Command, c.Cwd = started.Tool, started.Command, started.Cwd
	}
	switch {
	case r.hasItems && (process != "" || c.Tool == "write_stdin"): // its item will tell
		return
	case process != "" && c.Command != "":
		r.running[process] = c
	}
	r.send(c)
}

func (r *reader) scriptOutput(c event.Call, said string) {
	_, body, _ := strings.Cut(said, "Output:\n")
	_, thrown, threw := strings.Cut(body, "Script error:\n")
	result := gjson.Parse(body)
	switch c.Outcome = event.Failed; {
	case threw && r.failed == 0:
		if c.Output = thrown; pattern.ContainsAny(thrown, "apply_patch|PreToolUse") && c.Command == "" {
			c.Tool = "apply_patch"
		}
		c.Command = ""
	case r.items == 0 && result.Get("exit_code").Int() != 0: // a quick refusal by the sandbox has no item
		c.Tool, c.Output = event.Shell, result.Get("output").Str
	default:
		return
	}
	r.send(c)
}

// hostErrors start the outputs with which Codex itself reports a failure.
var hostErrors = []string{
	"error: ", "failed in sandbox", "failed to parse function arguments", "execution error", "unsupported call", "apply_patch verification failed",
	"exec command rejected", "patch rejected", "Command blocked by", "Tool call blocked by", "aborted by user", "exec_command failed", "tool call error", "err: ",
}

// judge finds the exit code in whichever wrapping the version used. process is set while the command still runs.
func judge(said string) (outcome event.Outcome, output, process string) {
	exit := ""
	if wrapped := gjson.Parse(said); strings.HasPrefix(said, `{"output":`) && wrapped.Get("metadata.exit_code").Exists() {
		exit, said = wrapped.Get("metadata.exit_code").Raw, wrapped.Get("output").Str
	} else if header, body, found := strings.Cut(said, "\nOutput:"); found && len(header) < 400 {
		for line := range strings.Lines(header) {
			line = strings.TrimSpace(line)
			last := line[strings.LastIndexByte(line, ' ')+1:]
			if strings.HasPrefix(line, "Exit code: ") || strings.HasPrefix(line, "Process exited with code ") {
				exit, said = last, body
			} else if strings.HasPrefix(line, "Process running with session ID ") {
				return event.Unfinished, "", strings.Clone(last)
			}
		}
	}
	for _, prefix := range hostErrors {
		if exit == "" && strings.HasPrefix(said, prefix) {
			exit = "1"
		}
	}
	if exit != "" && exit != "0" {
		outcome = event.Failed
	}
	return outcome, strings.Clone(jsonl.Ends(said)), ""
}
