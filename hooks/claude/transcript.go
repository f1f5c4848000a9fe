package claude

import (
	"cmp"
	"path/filepath"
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
}

// row is the fields of a line that matter.
type row struct {
	kind, session, agent, cwd, prompt, uuid, version string
	time, content                                    gjson.Result
	sidechain, notPrompt, denied                     bool
}

func parse(line string) (r row) {
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			r.kind = value.Str
			return r.kind == "user" || r.kind == "assistant"
		case "message":
			r.content = value.Get("content")
		case "sessionId":
			r.session = value.Str
		case "agentId":
			r.agent = value.Str
		case "cwd":
			r.cwd = value.Str
		case "promptId":
			r.prompt = value.Str
		case "uuid":
			r.uuid = value.Str
		case "version":
			r.version = value.Str
		case "timestamp":
			r.time = value
		case "isSidechain":
			r.sidechain = value.Bool()
		case "isMeta", "isCompactSummary":
			r.notPrompt = r.notPrompt || value.Bool()
		case "toolDenialKind":
			r.denied = true
		}
		return true
	})
	if r.sidechain {
		r.agent = cmp.Or(r.agent, "sidechain")
	}
	return r
}

func (*reader) End() {}

func (r *reader) Line(line string) bool {
	row := parse(line)
	if row.kind != "user" && row.kind != "assistant" {
		return row.kind != ""
	}
	if r.start == "" {
		r.start = strings.Clone(row.cwd)
	}
	said, isResult := row.content.Str, false
	if row.content.IsArray() {
		row.content.ForEach(func(_, block gjson.Result) bool {
			switch block.Get("type").Str {
			case "tool_use":
				r.call(row, block)
			case "tool_result":
				isResult = true
				r.result(row, block)
			case "text":
				if row.kind == "user" && said == "" {
					said = block.Get("text").Str
				}
			}
			return true
		})
	}
	if row.kind == "user" && !isResult && !row.notPrompt && !strings.HasPrefix(said, "[Request interrupted") && !strings.HasPrefix(said, "<local-command-") {
		r.turns[strings.Clone(row.agent)] = strings.Clone(cmp.Or(row.prompt, row.uuid, row.time.Str))
	}
	return row.content.Exists()
}

// maxPending bounds the calls kept waiting for a result that may never come.
const maxPending = 10000

func (r *reader) call(row row, block gjson.Result) {
	if len(r.pending) >= maxPending {
		clear(r.pending)
	}
	c := hooks.CallOf(block.Get("name").Str, block.Get("input"), strings.Clone(row.cwd))
	c.ID, c.Start = jsonl.String(block, "id"), r.start
	c.Place = event.Place{Host: Name, Session: strings.Clone(row.session), Agent: strings.Clone(row.agent), Turn: r.turns[row.agent], Time: jsonl.Millis(row.time)}
	r.pending[c.ID] = c
}

func (r *reader) result(row row, block gjson.Result) {
	c, known := r.pending[block.Get("tool_use_id").Str]
	if !known {
		return
	}
	delete(r.pending, c.ID)
	failed := block.Get("is_error").Bool()
	if failed || c.Command != "" {
		c.Output = jsonl.Text(block.Get("content"))
	}
	switch {
	case row.denied:
		c.Outcome = event.NotRun
	case failed && c.Command != "" && row.version >= "2" && !strings.HasPrefix(c.Output, "Exit code"):
		c.Outcome = event.Unexplained
	case failed:
		c.Outcome = event.Failed
	case strings.HasPrefix(c.Output, "Command ") && strings.Contains(c.Output[:min(len(c.Output), 200)], "background"):
		c.Outcome = event.Unfinished
	}
	r.emit(c)
}
