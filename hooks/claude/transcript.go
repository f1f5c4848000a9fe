package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// recognises knows the host's session files from version 1.0 on.
func recognises(line gjson.Result) bool {
	switch kind := line.Get("type").Str; {
	case pattern.OneOf(kind, "file-history-snapshot queue-operation"):
		return true
	case kind == "summary" && line.Get("leafUuid").Exists():
		return true
	default:
		return kind != "" && line.Get("sessionId").Exists()
	}
}

func newReader(sink host.Sink) *reader {
	return &reader{emit: sink.Call, sentBack: sink.SentBack, record: sink.Record, talk: host.ConversationFor(sink), pending: map[string]host.Call{}, turns: map[string]string{}}
}

type reader struct {
	emit     func(host.Call)
	sentBack func(event.Place)  // may be nil
	record   func(host.Record)  // may be nil
	cwd      string             // of the latest record that named one
	talk     *host.Conversation // nil if no prompt is wanted
	start    string
	pending  map[string]host.Call
	turns    map[string]string // by agent
	blocks   []block           // reused from line to line
}

// row is the fields of a line that matter, still as JSON: most are never needed as text.
type row struct {
	kind, session, agent, cwd, prompt, uuid, version, time jsonl.Raw
	said                                                   jsonl.Raw
	blocks                                                 []block
	hasContent, sidechain, injected, denied                bool
}

type block struct {
	kind, id, name, input, content jsonl.Raw
	failed                         bool
}

// parse reads a line in one pass, and no further than it must.
func (r *reader) parse(line string) (row row, ok bool) {
	row.blocks = r.blocks[:0]
	c := jsonl.NewCursor(line)
	c.Object(func(key string) bool {
		switch key {
		case "type":
			row.kind = c.Raw()
			return row.kind == `"user"` || row.kind == `"assistant"`
		case "message":
			c.Object(func(key string) bool {
				if key == "content" {
					row.readContent(&c)
				}
				return true
			})
		case "toolUseResult": // a second copy of the result
			return !row.isComplete()
		case "sessionId":
			row.session = c.Raw()
		case "agentId":
			row.agent = c.Raw()
		case "cwd":
			row.cwd = c.Raw()
		case "promptId":
			row.prompt = c.Raw()
		case "uuid":
			row.uuid = c.Raw()
		case "version":
			row.version = c.Raw()
		case "timestamp":
			row.time = c.Raw()
		case "isSidechain":
			row.sidechain = c.Raw() == "true"
		case "isMeta", "isCompactSummary":
			row.injected = c.Raw() == "true" || row.injected
		case "toolDenialKind":
			row.denied = c.Raw() != "null"
		}
		return true
	})
	if r.blocks = row.blocks; row.sidechain {
		row.agent = cmp.Or(row.agent, `"sidechain"`)
	}
	return row, !c.Malformed() && row.kind != ""
}

// isComplete reports whether the row has all that it needs. Only a failure needs the fields at a line's end.
func (row *row) isComplete() bool {
	anyFailed := slices.ContainsFunc(row.blocks, func(b block) bool { return b.failed })
	return row.kind != "" && len(row.blocks) > 0 && !anyFailed
}

// startsTurn tells a prompt from the other lines that are written as the user's.
func (row *row) startsTurn() bool {
	switch {
	case row.kind != `"user"` || len(row.blocks) > 0:
		return false
	case row.injected:
		return false
	case strings.HasPrefix(string(row.said), `"[Request interrupted`):
		return false
	}
	return !strings.HasPrefix(string(row.said), `"<local-command-`)
}

// sendsBack knows the line with which a hook keeps an agent or a subagent from stopping.
func (row *row) sendsBack() bool {
	return row.injected && strings.HasPrefix(strings.TrimPrefix(strings.TrimPrefix(string(row.said), `"`), "Subagent"), "Stop hook feedback:")
}

func (row *row) readContent(c *jsonl.Cursor) {
	row.hasContent = true
	isList := c.Array(func() {
		var b block
		c.Object(func(key string) bool {
			switch key {
			case "type":
				b.kind = c.Raw()
			case "id", "tool_use_id":
				b.id = c.Raw()
			case "name":
				b.name = c.Raw()
			case "input":
				b.input = c.Raw()
			case "content":
				b.content = c.Raw()
			case "is_error":
				b.failed = c.Raw() == "true"
			case "text":
				row.said = cmp.Or(row.said, c.Raw())
			}
			return true
		})
		if b.kind == `"tool_use"` || b.kind == `"tool_result"` {
			row.blocks = append(row.blocks, b)
		}
	})
	if !isList {
		row.said = c.Raw()
	}
}

func (*reader) End() {}

func (r *reader) Line(line string) bool {
	if r.record != nil {
		r.record(r.recordOf(line))
	}
	row, ok := r.parse(line)
	if ok && row.hasContent {
		r.message(&row)
	}
	if ok && r.talk != nil {
		r.listen(&row, line)
	}
	return ok
}

// recordOf cannot use parse, which gives up on the kinds of line that hold no call.
func (r *reader) recordOf(line string) host.Record {
	record := host.Record{JSON: line}
	c := jsonl.NewCursor(line)
	c.Object(func(key string) bool {
		switch key {
		case "sessionId":
			record.Session = c.Raw().Text()
		case "agentId":
			record.Agent = c.Raw().Text()
		case "timestamp":
			record.Time = jsonl.Millis(c.Raw().Value())
		case "cwd":
			r.cwd = c.Raw().Text()
		}
		return true
	})
	if record.Cwd = r.cwd; pattern.ContainsAny(line, "bash-input|bash-stdout") {
		content := gjson.Get(line, "message.content")
		record.Command = host.Element(content, "bash-input")
		record.InPersonsShell = record.Command != "" || host.Element(content, "bash-stdout") != ""
	}
	return record
}

func (r *reader) message(row *row) {
	if r.start == "" {
		r.start = row.cwd.Text()
	}
	for _, b := range row.blocks {
		if b.kind == `"tool_use"` {
			r.call(row, b)
		} else {
			r.result(row, b)
		}
	}
	if r.sentBack != nil && row.sendsBack() {
		r.sentBack(r.placeOf(row))
	}
	if row.startsTurn() {
		r.turns[row.agent.Text()] = cmp.Or(row.prompt, row.uuid, row.time).Text()
	}
}

// maxPending bounds the calls kept waiting for a result that may never come.
const maxPending = 10000

func (r *reader) call(row *row, b block) {
	if len(r.pending) >= maxPending {
		clear(r.pending)
	}
	c := tools.Call(b.name.Value().Str, b.input.Value(), row.cwd.Text())
	// A line may be written once its command has run, so its cwd is not trusted to be where that began.
	c.ID, c.Start, c.CwdTime = b.id.Text(), r.start, host.AfterCommand
	c.Place = r.placeOf(row)
	r.pending[c.ID] = c
}

func (r *reader) placeOf(row *row) event.Place {
	agent := row.agent.Text()
	return event.Place{Host: name, Session: row.session.Text(), Agent: agent, Turn: r.turns[agent], Time: jsonl.Millis(row.time.Value())}
}

func (r *reader) result(row *row, b block) {
	c, known := r.pending[b.id.Value().Str]
	if !known {
		return
	}
	delete(r.pending, c.ID)
	if b.failed || c.Command != "" {
		c.Output = b.content.Text()
	}
	switch {
	case row.denied:
		c.Outcome = event.NotRun
	case b.failed && lacksExitCode(c, row.version.Value().Str):
		c.Outcome = event.Unexplained
	case b.failed:
		c.Outcome = event.Failed
	case wentToBackground(c.Output):
		c.Outcome, c.Overdue = event.Unfinished, strings.Contains(c.Output, "Command did not complete within its ")
	}
	r.emit(c)
}

// lacksExitCode reports whether a failed command never ran to its end. Before version 2 no failure had the code.
func lacksExitCode(c host.Call, version string) bool {
	return c.Command != "" && version >= "2" && !strings.HasPrefix(c.Output, "Exit code")
}

// wentToBackground looks for the host's notice, which follows whatever the command had printed by then.
func wentToBackground(output string) bool {
	const longestNotice = 2000
	ending := output[max(len(output)-longestNotice, 0):]
	return strings.Contains(ending, "ID: ") && pattern.Get(`(?m)^Command .*background.*\bID: `).MatchString(ending)
}
