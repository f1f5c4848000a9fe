package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// isExport knows the start of what "opencode export" prints.
func isExport(head []byte) bool {
	return pattern.Get(`^\s*\{\s*"info":\s*\{`).MatchString(string(head))
}

func recognises(export gjson.Result) bool {
	return strings.HasPrefix(export.Get("info.id").Str, "ses") && export.Get("messages").IsArray()
}

type reader struct {
	emit     func(host.Call)
	sentBack func(event.Place)  // may be nil
	record   func(host.Record)  // may be nil
	talk     *host.Conversation // nil if no prompt is wanted, or no person is in the session
	place    event.Place
	start    string
	cwd      string
	headless bool

	answeredAt int64 // when the model's latest answer was complete
	byUser     bool  // the next answer only holds a command that the user ran
}

func newReader(sink host.Sink) host.Reader {
	return &reader{emit: sink.Call, sentBack: sink.SentBack, record: sink.Record, talk: host.ConversationFor(sink)}
}

func (*reader) End() {}

// Line reads a whole session.
func (r *reader) Line(line string) bool {
	info := gjson.Get(line, "info")
	r.place, r.start = placeOf(jsonl.String(info, "id"), jsonl.String(info, "parentID")), jsonl.String(info, "directory")
	r.place.Host, r.headless = name, info.Get(`permission.#(permission=="plan_enter").action`).Str == "deny" // as "opencode run" sets it
	if r.place.Agent != "" {
		r.talk = nil
	}
	began := info.Get("time.created").Int()
	gjson.Get(line, "messages").ForEach(func(_, message gjson.Result) bool {
		about, parts := message.Get("info"), message.Get("parts")
		if r.place.Time = about.Get("time.created").Int(); r.record != nil {
			r.record(r.recordOf(message))
		}
		switch {
		case r.place.Time < began: // a fork opens with copies, which keep their times
		case about.Get("role").Str == "user":
			r.prompt(about, parts)
		case !r.byUser && about.Get("summary").Raw != "true":
			r.answer(about, parts)
		}
		return true
	})
	return jsonl.Valid(line)
}

func (r *reader) recordOf(message gjson.Result) host.Record {
	cwd := cmp.Or(jsonl.String(message, "info.path.cwd"), r.cwd, r.start)
	record := host.Record{Session: r.place.Session, Agent: r.place.Agent, Time: r.place.Time, Cwd: cwd, JSON: message.Raw}
	if r.byUser {
		record.Command = jsonl.String(message, `parts.#(type=="tool").state.input.command`)
		record.InPersonsShell = record.Command != ""
	}
	return record
}

func (r *reader) prompt(about, parts gjson.Result) {
	var typed []string
	var attached host.Attachments
	opensNothing := true
	parts.ForEach(func(_, part gjson.Result) bool {
		kind, said := part.Get("type").Str, part.Get("text").Str
		r.byUser = said == "The following tool was executed by the user"
		isSynthetic := part.Get("synthetic").Bool()
		if isSynthetic && r.sentBack != nil && host.IsSendBack(said) {
			r.sentBack(r.place)
		}
		if kind == "file" {
			attached.Paths = append(attached.Paths, cmp.Or(jsonl.String(part, "source.path"), jsonl.String(part, "filename")))
		} else if note, _, _ := strings.Cut(said, "\n"); isSynthetic { // it says which file was read or selected
			attached.Texts = append(attached.Texts, strings.Clone(note))
		}
		if isSynthetic || kind == "compaction" {
			return true
		}
		opensNothing = false
		if isSkill := strings.Contains(said, "\nBase directory for this skill: "); kind == "text" && !isSkill {
			typed = append(typed, unquoted(said))
		}
		return true
	})
	if opensNothing {
		return
	}
	id, kind := jsonl.String(about, "id"), host.MidTurn
	if r.place.Time >= r.answeredAt {
		r.place.Turn, kind = id, host.OpensTurn
	}
	r.userSaid(id, kind, strings.Join(typed, "\n"), attached)
}

func (r *reader) userSaid(id string, kind host.PromptKind, said string, attached host.Attachments) {
	if r.talk != nil {
		p := host.Prompt{Place: r.place, ID: id, Start: r.start, Cwd: r.cwd, Kind: kind, Headless: r.headless, Attached: attached}
		r.talk.UserSaid(p, gjson.Result{Type: gjson.String, Str: said})
	}
}

func (r *reader) answer(about, parts gjson.Result) {
	id := about.Get("id").Str
	r.cwd, r.answeredAt = cmp.Or(jsonl.String(about, "path.cwd"), r.start), about.Get("time.completed").Int()
	parts.ForEach(func(_, part gjson.Result) bool {
		switch kind := part.Get("type").Str; {
		case kind == "text" && r.talk != nil:
			r.talk.AgentSaid(part.Get("text"))
		case kind == "tool":
			r.call(callIn(part, id, r.cwd), part.Get("state.time.start").Int())
		}
		return true
	})
}

func (r *reader) call(c host.Call, started int64) {
	if c.Outcome == event.Unfinished { // a later reading finds how it ended, and a call counts only once
		return
	}
	r.place.Time = cmp.Or(started, r.place.Time)
	c.Place, c.Start = r.place, r.start
	r.emit(c)
	if reason, hasReason := strings.CutPrefix(c.Output, withReason); hasReason && c.Outcome == event.NotRun {
		r.userSaid(c.ID+"/reason", host.WithRefusal, reason, host.Attachments{})
	}
}
