package codex

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// recognises knows the host's rollout files from version 0.20 on.
func recognises(line gjson.Result) bool {
	return line.Get("type").Str == "session_meta" || isBareHeader(line)
}

// isBareHeader recognises the first line of the oldest files, which have no envelope.
func isBareHeader(line gjson.Result) bool {
	return !line.Get("type").Exists() && len(line.Get("id").Str) >= 32 && line.Get("timestamp").Type == gjson.String
}

type reader struct {
	emit          func(host.Call)
	sentBack      func(event.Place)  // may be nil
	record        func(host.Record)  // may be nil
	talk          *host.Conversation // nil if no prompt is wanted
	place         event.Place
	start, origin string
	cwd           string
	headless      bool
	ownHistoryAt  int64 // a subagent's file opens with a copy of its parent's history

	hasTurnIDs bool
	prompts    int // numbers the turns of a file that has no ids for them
	aborted    bool

	hasItems bool                 // the file says what became of each call, which older ones do not
	pending  map[string]rawCall   // by id, waiting for their output
	running  map[string]host.Call // by process, in files with no items
	inScript scriptItems
}

// rawCall is a call as the model made it.
type rawCall struct {
	host.Call
	process string // the one that it polls

	commands       []scripted // of a script
	patches        bool       // the script also holds a patch
	startsTogether bool       // the script does not wait for one command before it starts the next
}

// scriptItems counts the items since the last script began.
type scriptItems struct {
	all, failed int
	commands    []string
}

func newReader(sink host.Sink) *reader {
	return &reader{emit: sink.Call, sentBack: sink.SentBack, record: sink.Record, talk: host.ConversationFor(sink), place: event.Place{Host: name}, pending: map[string]rawCall{}, running: map[string]host.Call{}}
}

func (*reader) End() {}

func (r *reader) Line(line string) bool {
	var kind string
	var when, ordinal gjson.Result
	payload, hasEnvelope := gjson.Parse(line), false
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			kind = value.Str
		case "timestamp":
			when = value
		case "ordinal":
			ordinal = value
		case "payload":
			payload, hasEnvelope = value, true
		}
		return kind != "compacted" && kind != "world_state" // large, and of no use
	})
	r.place.Time = cmp.Or(jsonl.Millis(when), r.place.Time)
	isHeader := r.place.Session == "" && (kind == "session_meta" || kind == "")
	if isHeader {
		r.header(payload)
	}
	if r.record != nil {
		r.record(r.recordOf(line, payload))
	}
	switch {
	case isHeader:
	case ordinal.Exists() && ordinal.Int() < r.ownHistoryAt:
	case kind == "turn_context":
		r.cwd = cmp.Or(jsonl.String(payload, "cwd"), r.cwd)
	case kind == "event_msg":
		r.event(payload)
	case kind == "response_item" || !hasEnvelope:
		r.response(payload)
	}
	return true
}

func (r *reader) recordOf(line string, payload gjson.Result) host.Record {
	record := host.Record{Session: r.place.Session, Agent: r.place.Agent, Time: r.place.Time, Cwd: cmp.Or(r.cwd, r.start), JSON: line}
	if strings.Contains(line, "user_shell_command") {
		record.Command = host.Element(payload.Get("content"), "command")
		record.InPersonsShell = record.Command != ""
	}
	return record
}

func (r *reader) header(meta gjson.Result) {
	thread := jsonl.String(meta, "id")
	r.place.Session = cmp.Or(jsonl.String(meta, "session_id"), jsonl.String(meta, "parent_thread_id"), thread)
	if r.place.Session != thread {
		r.place.Agent = thread
	}
	r.start, r.origin = jsonl.String(meta, "cwd"), jsonl.String(meta, "git.repository_url")
	r.headless = meta.Get("source").Str == "exec"
	r.ownHistoryAt, r.hasItems = meta.Get("subagent_history_start_ordinal").Int(), meta.Get("history_mode").Str == "paginated"
}

func (r *reader) send(c host.Call) {
	c.Place, c.Start, c.Origin, c.Cwd = r.place, r.start, r.origin, cmp.Or(c.Cwd, r.cwd)
	r.emit(c)
}

func (r *reader) event(payload gjson.Result) {
	switch payload.Get("type").Str {
	case "task_started":
		if id := jsonl.String(payload, "turn_id"); id != "" {
			r.place.Turn, r.hasTurnIDs = id, true
		}
		r.aborted = false
		clear(r.pending)
	case "turn_aborted", "task_complete": // what still runs is then killed with the session
		r.aborted = true
	case "item_completed":
		if c, isCall := itemCall(payload.Get("item")); isCall {
			r.completed(c)
		}
	}
}

func (r *reader) completed(c host.Call) {
	if r.aborted && c.Outcome == event.Failed {
		c.Outcome, c.Output = event.NotRun, "aborted by user"
	}
	if r.inScript.all++; c.Outcome != event.Succeeded && c.Outcome != event.Unfinished {
		r.inScript.failed++
	}
	if c.Command != "" {
		r.inScript.commands = append(r.inScript.commands, c.Command)
	}
	c.Shape = cmp.Or(r.pending[c.ID].Shape, c.Shape)
	c.Escalated, r.hasItems = r.pending[c.ID].Escalated, true
	delete(r.pending, c.ID)
	r.send(c)
}

// itemCall reads an item that says what became of a call.
func itemCall(item gjson.Result) (c host.Call, isCall bool) {
	switch item.Get("type").Str {
	case "CommandExecution":
		c.Call = event.Call{Tool: event.Shell, Command: host.CommandOf(item.Get("command")), Output: jsonl.Text(item.Get("aggregated_output")), Cwd: jsonl.String(item, "cwd")}
		c.Exit, c.Outcome = item.Get("exit_code").Int(), outcomeOfZero(c.Output)
		if u, err := url.Parse(c.Cwd); err == nil && u.Scheme == "file" {
			c.Cwd = pattern.Get(`^/([A-Za-z]:)`).ReplaceAllString(u.Path, "$1")
		}
	case "FileChange":
		c.Call = event.Call{Tool: patchTool, Output: jsonl.Text(item.Get("stderr"))}
		for _, path := range item.Get("changes.@keys").Array() {
			c.Paths = append(c.Paths, strings.Clone(path.Str))
		}
	case "McpToolCall":
		c = tools.Call("mcp__"+item.Get("server").Str+"__"+item.Get("tool").Str, item.Get("arguments"), "")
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

// response reads what the model said and saw. It is all that older files have, and the only trace of some failures in newer ones.
func (r *reader) response(item gjson.Result) {
	switch item.Get("type").Str {
	case "message":
		if item.Get("role").Str == "user" {
			r.userMessage(item.Get("content.0.text").Str)
		}
		if r.talk != nil && r.place.Agent == "" { // a subagent's task comes from no person
			r.listen(item)
		}
	case "function_call", "custom_tool_call", "local_shell_call":
		c := readRawCall(item, cmp.Or(r.cwd, r.start))
		if r.pending[c.ID] = c; c.Tool == scriptTool {
			r.inScript = scriptItems{}
		}
	case "function_call_output", "custom_tool_call_output":
		if c, known := r.pending[item.Get("call_id").Str]; known {
			delete(r.pending, c.ID)
			r.output(c, outputText(item.Get("output")))
		}
	}
}

func (r *reader) userMessage(said string) {
	if r.start == "" {
		r.start = folderNamedIn(said)
	}
	if r.sentBack != nil && strings.HasPrefix(said, "<hook_prompt ") { // which only a hook at a turn's end can give
		r.sentBack(r.place)
	}
	isInjected := strings.HasPrefix(said, "<")
	if !r.hasTurnIDs && !isInjected {
		r.prompts++
		r.place.Turn = strconv.Itoa(r.prompts)
		clear(r.pending)
	}
}

// folderNamedIn finds the session's folder in the message with which older versions tell it to the model.
func folderNamedIn(message string) (folder string) {
	if _, rest, found := strings.Cut(message, "<cwd>"); found {
		folder, _, _ = strings.Cut(rest, "</cwd>")
	} else if _, rest, found := strings.Cut(message, "Current working directory: "); found {
		folder, _, _ = strings.Cut(rest, "\n")
	}
	return strings.Clone(folder)
}

func readRawCall(item gjson.Result, cwd string) rawCall {
	tool := cmp.Or(item.Get("name").Str, "local_shell")
	if space := item.Get("namespace").Str; strings.HasPrefix(space, "mcp__") {
		tool = strings.TrimSuffix(space, "__") + "__" + tool
	}
	arguments := item.Get("arguments")
	if !arguments.Exists() {
		arguments = item.Get("action")
	}
	c := rawCall{Call: tools.Call(tool, arguments, cwd)}
	switch c.ID = jsonl.String(item, "call_id"); tool {
	case scriptTool:
		source := item.Get("input").Str
		c.Command, c.Paths = readScript(source)
		c.commands, c.patches = commandsIn(source, cwd), strings.Contains(source, patchTool)
		c.startsTogether = strings.Contains(source, "Promise.")
	case patchTool:
		c.Paths = append(c.Paths, host.PatchedFiles(item.Get("input").Str)...)
	case pollTool:
		c.process = strings.Clone(gjson.Get(arguments.Str, "session_id").String())
	}
	return c
}

func (r *reader) output(c rawCall, said string) {
	if c.Tool == scriptTool {
		denied := deniedCommands(c, said, r.inScript.commands)
		for _, call := range denied {
			r.send(call)
		}
		if failure, found := scriptFailure(c, said, r.inScript); found && len(denied) == 0 {
			r.send(failure)
		}
		return
	}
	result := judge(said)
	c.Outcome, c.Output, c.Exit = result.outcome, result.output, result.exit
	stillRuns := result.process != ""
	if started, isPoll := r.running[c.process]; isPoll && !stillRuns {
		delete(r.running, c.process)
		c.Tool, c.Command, c.Cwd = started.Tool, started.Command, started.Cwd
	}
	if r.hasItems && (stillRuns || c.Tool == pollTool) {
		return // its item will tell
	}
	if stillRuns && c.Command != "" {
		r.running[result.process] = c.Call
	}
	r.send(c.Call)
}
