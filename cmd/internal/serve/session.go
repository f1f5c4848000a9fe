package serve

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/dsh"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
)

// reply is what the plugin should do. It is empty after any fault of retro's.
type reply struct {
	Digest   string   `json:"digest,omitempty"`
	Catalog  string   `json:"catalog,omitempty"`
	Messages []string `json:"messages,omitempty"`
	Guarded  bool     `json:"guarded,omitempty"` // ask before each call of this step
	Deny     string   `json:"deny,omitempty"`
}

func (s *server) sessionEvent(r request) (any, error) {
	session := r["session"]
	place := event.Place{Host: dsh.Name, Session: session.Get("id").Str, Turn: session.Get("turn").String()}
	var answer reply
	learn, err := hooks.Handle(s.Root, place, session.Get("cwd").Str, func(h *hooks.Session) (err error) {
		answer, err = handle(h, r, session)
		return err
	})
	if learn {
		s.working.Go(s.LearnInBackground)
	}
	if err != nil { // Handle has logged it
		answer = reply{}
	}
	if r["op"].Str == "assemble" {
		answer.Catalog = catalogVersion(s.Root)
	}
	return answer, nil
}

func handle(h *hooks.Session, r request, session gjson.Result) (answer reply, err error) {
	// A subagent is a session of its own, whose task is no prompt of the user's.
	isSubagent := session.Get("origin").Str == "subagent"
	if parent := session.Get("parent").Str; parent != "" && !isSubagent {
		if err := h.Fork(parent); err != nil {
			return answer, err
		}
	}
	call := func() event.Call { return dsh.Begin(h.Place, r["name"].Str, r["arguments"], session.Get("cwd").Str) }
	switch r["op"].Str {
	case "assemble":
		answer.Digest, err = h.FrozenDigest()
	case "step":
		if isSubagent {
			break
		}
		var prompts []string
		for _, message := range r["messages"].Array() {
			if message.Get("source.kind").Str == "user" {
				prompts = append(prompts, jsonl.Text(message.Get("content")))
			}
		}
		if prompts != nil {
			h.BeginTurn(strings.Join(prompts, "\n"))
		}
		if prompts != nil || h.Noticed < h.Compactions {
			answer.Messages, err = h.Ring()
		}
		answer.Guarded = h.Guarded()
	case "gate":
		answer.Deny = h.Gate(call())
	case "result":
		if r["name"].Str != dsh.Wrapper {
			answer.Messages, err = h.Record(dsh.Finish(call(), r["callId"].Str, dsh.Result{IsError: r["isError"].Bool(), Content: r["content"], Value: r["value"]}))
		}
	case "event":
		switch kind := r["type"].Str; {
		case kind == "turn/end":
			err = h.EndTurn()
		case kind == "compaction/summary":
			h.Compacted()
		case r["source"].Get("kind").Str == "skill-invocation":
			err = h.UsedSkill(r["source"].Get("name").Str)
		}
	}
	return answer, err
}
