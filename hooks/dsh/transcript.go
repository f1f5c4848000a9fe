package dsh

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// newestLog is the latest log format that is known.
const newestLog = 4

// Transcript reads the host's session logs.
var Transcript = hooks.Transcript{
	Host: Name,
	Dirs: func() []string { return []string{filepath.Join(Dir(), "sessions")} },
	Recognises: func(line gjson.Result) bool {
		return line.Get("type").Str == "session" && line.Get("createdAt").Exists()
	},
	Reader: func(emit func(event.Call), warn func(string)) hooks.Reader {
		return &reader{emit: emit, warn: warn, pending: map[string]event.Call{}}
	},
}

// NewestGenerations drops each session's older logs, which DSH leaves beside the one it migrated to.
func NewestGenerations(paths []string) []string {
	generation := func(path string) int {
		m := pattern.Get(`^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$`).FindStringSubmatch(filepath.Base(path))
		if m == nil {
			return -1
		}
		n, _ := strconv.Atoi(m[1])
		return n
	}
	newest := map[string]int{}
	for _, path := range paths {
		if strings.Contains(path, "session.v") {
			newest[filepath.Dir(path)] = max(newest[filepath.Dir(path)], generation(path))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		n := newest[filepath.Dir(path)]
		return n > 0 && generation(path) >= 0 && generation(path) < n
	})
}

type reader struct {
	emit       func(event.Call)
	warn       func(string)
	place      event.Place
	start, cwd string
	seedLength int64
	// Later logs mark the end of what a fork inherited only once it is past, and a fork of a fork has several marks.
	seeded    bool
	sinceMark []event.Call
	pending   map[string]event.Call
}

func (r *reader) End() {
	for _, c := range r.sinceMark {
		r.emit(c)
	}
}

func (r *reader) Line(line string) bool {
	row := gjson.Parse(line)
	kind := row.Get("type").Str
	switch {
	case kind == "session":
		r.place = event.Place{Host: Name, Session: jsonl.String(row, "id")}
		r.start, r.seedLength, r.seeded = jsonl.String(row, "cwd"), row.Get("seedLength").Int(), row.Get("isSeeded").Bool()
		if version := row.Get("version").Int(); version > newestLog {
			r.warn(fmt.Sprintf("log format %d is newer than retro knows, and may be misread", version))
		}
	case pattern.OneOf(kind, "turn/start tool/call tool/result tool/code-dispatch tool/ptc-dispatch session/end-seed working-directory/change"):
		if seq := row.Get("seq"); !seq.Exists() || seq.Int() >= r.seedLength {
			r.place.Time = jsonl.Millis(row.Get("time"))
			r.event(kind, row.Get("data"), row.Get("surfaceOp"))
		}
	}
	return kind != ""
}

func (r *reader) event(kind string, data, surfaceOp gjson.Result) {
	if turn := data.Get("turn"); turn.Type == gjson.Number {
		r.place.Turn = strings.Clone(turn.Raw)
	}
	switch kind {
	case "working-directory/change":
		r.cwd = jsonl.String(data, "cwd")
	case "session/end-seed":
		if data.Get("inherited").Bool() {
			r.sinceMark = nil
		}
	case "tool/call":
		r.pending[jsonl.String(data, "callId")] = r.begin(data)
	case "tool/code-dispatch", "tool/ptc-dispatch":
		r.send(Finish(r.begin(data), data.Get("subCallId").Str, Result{IsError: data.Get("isError").Bool(), Content: data.Get("content")}))
	case "tool/result":
		message := data.Get("message")
		id := cmp.Or(message.Get("source.callId").Str, message.Get("toolCallId").Str)
		c, known := r.pending[id]
		if delete(r.pending, id); !known || c.Tool == Wrapper || surfaceOp.IsObject() { // pruning writes a second result
			return
		}
		if block := message.Get("content.0"); block.Get("type").Str == "tool-result" {
			message = block
		}
		r.send(Finish(c, id, Result{IsError: message.Get("isError").Bool(), Content: message.Get("content")}))
	}
}

func (r *reader) begin(data gjson.Result) event.Call {
	c := Begin(r.place, data.Get("name").Str, data.Get("arguments"), cmp.Or(r.cwd, r.start))
	c.Start = r.start
	return c
}

func (r *reader) send(c event.Call) {
	if r.seeded {
		r.sinceMark = append(r.sinceMark, c)
	} else {
		r.emit(c)
	}
}
