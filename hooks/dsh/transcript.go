package dsh

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// newestLog is the latest log format that is known.
const newestLog = 4

func recognises(line gjson.Result) bool {
	return line.Get("type").Str == "session" && line.Get("createdAt").Exists()
}

// generationOf returns the format's number in a log's name, which the first format leaves out.
func generationOf(path string) (generation int, isLog bool) {
	m := pattern.Get(`^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$`).FindStringSubmatch(filepath.Base(path))
	if m == nil {
		return 0, false
	}
	generation, _ = strconv.Atoi(m[1])
	return generation, true
}

// newestGenerations drops each session's older logs, which DSH leaves beside the one it migrated to.
func newestGenerations(paths []string) []string {
	newest := map[string]int{} // by folder
	for _, path := range paths {
		if strings.Contains(path, "session.v") {
			generation, _ := generationOf(path)
			newest[filepath.Dir(path)] = max(newest[filepath.Dir(path)], generation)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		latest, migrated := newest[filepath.Dir(path)]
		if !migrated {
			return false
		}
		generation, isLog := generationOf(path)
		return isLog && generation < latest
	})
}

type reader struct {
	sink       host.Sink
	talk       *host.Conversation // nil if no prompt is wanted, or no person is in the session
	place      event.Place
	start, cwd string
	parent     string // of a subagent
	seedLength int64  // how many events a fork inherited, in the first format
	// Later logs mark the end of what a fork inherited only once it is past, and a fork of a fork has several marks.
	seeded    bool
	sinceMark []func()
	records   []host.Record // those since the mark, which count even if they prove inherited
	pending   map[string]host.Call
}

func newReader(sink host.Sink) host.Reader {
	r := &reader{sink: sink, pending: map[string]host.Call{}}
	if sink.Prompt != nil {
		r.talk = host.ConversationFor(host.Sink{Prompt: func(p host.Prompt) { r.unlessInherited(func() { sink.Prompt(p) }) }})
	}
	return r
}

func (r *reader) End() {
	for _, send := range r.sinceMark {
		send()
	}
}

func (r *reader) Line(line string) bool {
	row := gjson.Parse(line)
	kind := row.Get("type").Str
	if kind == "session" {
		r.header(row)
	}
	if r.sink.Record != nil {
		r.record(row, kind == "session")
	}
	switch {
	case r.talk != nil && pattern.OneOf(kind, "user/message assistant/message"), r.sink.SentBack != nil && kind == "user/message",
		pattern.OneOf(kind, "turn/start tool/call tool/result tool/code-dispatch tool/ptc-dispatch session/end-seed working-directory/change"):
		seq := row.Get("seq")
		if inherited := seq.Exists() && seq.Int() < r.seedLength; !inherited {
			r.event(kind, row)
		}
	}
	return kind != ""
}

func (r *reader) header(row gjson.Result) {
	r.place = event.Place{Host: name, Session: jsonl.String(row, "id")}
	r.start, r.seedLength, r.seeded = jsonl.String(row, "cwd"), row.Get("seedLength").Int(), row.Get("isSeeded").Bool()
	if row.Get("origin").Str == "subagent" {
		r.talk, r.parent = nil, jsonl.String(row, "parentSession")
	}
	if version := row.Get("version").Int(); version > newestLog {
		r.sink.Warn(fmt.Sprintf("log format %d is newer than retro knows, and may be misread", version))
	}
}

func (r *reader) record(row gjson.Result, isHeader bool) {
	time := cmp.Or(jsonl.Millis(row.Get("time")), jsonl.Millis(row.Get("createdAt")))
	record := host.Record{Session: r.place.Session, Time: time, Cwd: cmp.Or(r.cwd, r.start), JSON: row.Raw}
	if r.parent != "" {
		record.Session, record.Agent = r.parent, r.place.Session
	}
	if !r.seeded || isHeader {
		r.sink.Record(record)
		return
	}
	record.JSON = strings.Clone(record.JSON)
	r.records = append(r.records, record)
	r.unlessInherited(func() { r.sink.Record(record) })
}

func (r *reader) dropInherited() {
	for _, record := range r.records {
		r.sink.Record(record)
	}
	r.sinceMark, r.records = nil, nil
}

func (r *reader) event(kind string, row gjson.Result) {
	data := row.Get("data")
	r.place.Time = jsonl.Millis(row.Get("time"))
	if turn := data.Get("turn"); turn.Type == gjson.Number {
		r.place.Turn = strings.Clone(turn.Raw)
	}
	switch kind {
	case "working-directory/change":
		r.cwd = jsonl.String(data, "cwd")
	case "session/end-seed":
		if data.Get("inherited").Bool() {
			r.dropInherited()
		}
	case "assistant/message":
		r.talk.AgentSaid(data.Get(`message.content.#(type=="text")#`))
	case "user/message":
		if isPrunedCopy := row.Get("surfaceOp").IsObject(); !isPrunedCopy {
			r.userMessage(data, row.Get("seq").Raw)
		}
	case "tool/call":
		r.pending[jsonl.String(data, "callId")] = r.begin(data)
	case "tool/code-dispatch", "tool/ptc-dispatch":
		r.send(finish(r.begin(data), data.Get("subCallId").Str, result{isError: data.Get("isError").Bool(), content: data.Get("content")}))
	case "tool/result":
		if isPrunedCopy := row.Get("surfaceOp").IsObject(); !isPrunedCopy {
			r.result(data.Get("message"))
		}
	}
}

func (r *reader) userMessage(data gjson.Result, seq string) {
	switch at, isTyped := r.place, data.Get("source.kind").Str == "user"; {
	case isTyped && r.talk != nil:
		r.talk.UserSaid(host.Prompt{Place: at, ID: at.Session + "/" + seq, Start: r.start, Cwd: r.cwd}, data.Get("content"))
	case !isTyped && r.sink.SentBack != nil && host.IsSendBack(data.Get("content.0.text").Str):
		r.unlessInherited(func() { r.sink.SentBack(at) })
	}
}

func (r *reader) result(message gjson.Result) {
	id := cmp.Or(message.Get("source.callId").Str, message.Get("toolCallId").Str)
	c, known := r.pending[id]
	delete(r.pending, id)
	if !known || c.Tool == scriptTool {
		return
	}
	if block := message.Get("content.0"); block.Get("type").Str == "tool-result" {
		message = block
	}
	r.send(finish(c, id, result{isError: message.Get("isError").Bool(), content: message.Get("content")}))
}

func (r *reader) begin(data gjson.Result) host.Call {
	c := begin(data.Get("name").Str, data.Get("arguments"), cmp.Or(r.cwd, r.start))
	c.Place, c.Start, c.Parent = r.place, r.start, r.parent
	return c
}

func (r *reader) send(c host.Call) { r.unlessInherited(func() { r.sink.Call(c) }) }

func (r *reader) unlessInherited(send func()) {
	if r.seeded {
		r.sinceMark = append(r.sinceMark, send)
	} else {
		send()
	}
}
