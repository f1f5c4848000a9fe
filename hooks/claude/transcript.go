package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// Transcript reads the host's session files, from version 1.0 on.
var Transcript = hooks.Transcript{
	Host: Name,
	Dirs: func() []string { return []string{filepath.Join(Dir(), "projects")} },
	Recognises: func(line gjson.Result) bool {
		kind := line.Get("type").Str
		return pattern.OneOf(kind, "file-history-snapshot queue-operation") || kind == "summary" && line.Get("leafUuid").Exists() ||
			kind != "" && line.Get("sessionId").Exists()
	},
	Reader: func(emit func(event.Call), _ func(string)) hooks.Reader {
		return &reader{emit: emit, pending: map[string]event.Call{}, turns: map[string]string{}}
	},
}

type reader struct {
	emit    func(event.Call)
	start   string
	pending map[string]event.Call
	turns   map[string]string // by agent
	cursor  jsonl.Cursor
	blocks  []block // reused from line to line
}

// row is the fields of a line that matter, still as JSON: most are never needed as text.
type row struct {
	kind, session, agent, cwd, prompt, uuid, version, time jsonl.Raw
	said                                                   jsonl.Raw
	blocks                                                 []block
	hasContent, sidechain, notPrompt, denied               bool
}

type block struct {
	kind, id, name, input, content jsonl.Raw
	failed                         bool
}

// parse reads a line in one pass, and no further than it must.
func (r *reader) parse(line string) (row row, ok bool) {
	row.blocks = r.blocks[:0]
	c := r.cursor.Reset(line)
	c.Object(func(key string) bool {
		switch key {
		case "type":
			row.kind = c.Raw()
			return row.kind == `"user"` || row.kind == `"assistant"`
		case "message":
			c.Object(func(key string) bool {
				if key == "content" {
					row.readContent(c)
				}
				return true
			})
		case "toolUseResult": // a second copy of the result; only a failure needs what follows it
			return len(row.blocks) == 0 || row.kind == "" || slices.ContainsFunc(row.blocks, func(b block) bool { return b.failed })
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
			row.notPrompt = c.Raw() == "true" || row.notPrompt
		case "toolDenialKind":
			row.denied = c.Raw() != "null"
		}
		return true
	})
	if r.blocks = row.blocks; row.sidechain {
		row.agent = cmp.Or(row.agent, `"sidechain"`)
	}
	return row, c.Err() == nil && row.kind != ""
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
	row, ok := r.parse(line)
	if !ok || !row.hasContent {
		return ok
	}
	if r.start == "" {
		r.start = row.cwd.Text()
	}
	for _, b := range row.blocks {
		if b.kind == `"tool_use"` {
			r.call(&row, b)
		} else {
			r.result(&row, b)
		}
	}
	if row.kind == `"user"` && len(row.blocks) == 0 && !row.notPrompt && !strings.HasPrefix(string(row.said), `"[Request interrupted`) && !strings.HasPrefix(string(row.said), `"<local-command-`) {
		r.turns[row.agent.Text()] = cmp.Or(row.prompt, row.uuid, row.time).Text()
	}
	return true
}

// maxPending bounds the calls kept waiting for a result that may never come.
const maxPending = 10000

func (r *reader) call(row *row, b block) {
	if len(r.pending) >= maxPending {
		clear(r.pending)
	}
	c, agent := hooks.CallOf(b.name.Value().Str, b.input.Value(), row.cwd.Text()), row.agent.Text()
	c.ID, c.Start = b.id.Text(), r.start
	c.Place = event.Place{Host: Name, Session: row.session.Text(), Agent: agent, Turn: r.turns[agent], Time: jsonl.Millis(row.time.Value())}
	r.pending[c.ID] = c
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
	case b.failed && c.Command != "" && row.version.Value().Str >= "2" && !strings.HasPrefix(c.Output, "Exit code"):
		c.Outcome = event.Unexplained
	case b.failed:
		c.Outcome = event.Failed
	case strings.HasPrefix(c.Output, "Command ") && strings.Contains(c.Output[:min(len(c.Output), 200)], "background"):
		c.Outcome = event.Unfinished
	}
	r.emit(c)
}
