package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/text"
)

// MaxPayload is the largest event that a host may send.
const MaxPayload = 32 << 20

// Payload is the top level of a hook's input.
type Payload map[string]gjson.Result

// CommandHost is a host that runs a command for each event. Claude Code and
// Codex share that protocol, and differ in how they report calls.
type CommandHost struct {
	Name      string
	TurnField string
	// Start returns the folder where the session started, if the host tells.
	Start func() string
	// Calls returns the finished calls that an event reveals.
	Calls func(s *Session, p Payload) []event.Call
}

// Run handles one event. On any fault of retro's it prints nothing and logs it.
func (h CommandHost) Run(root home.Root, in io.Reader, out io.Writer) {
	p, err := readPayload(in)
	if err != nil {
		root.Log(Fault, "%s: %v", h.Name, err)
		return
	}
	place := event.Place{Host: h.Name, Session: p["session_id"].Str, Agent: p["agent_id"].Str, Turn: p[h.TurnField].Str}
	var answer reply
	learn, err := Handle(root, place, cmp.Or(h.Start(), p["cwd"].Str), func(s *Session) error { return h.dispatch(s, p, &answer) })
	if err == nil {
		answer.write(out, p["hook_event_name"].Str)
	}
	if learn {
		if err := StartLearner(root); err != nil {
			root.Log(Fault, "cannot start the learner: %v", err)
		}
	}
}

func readPayload(in io.Reader) (Payload, error) {
	data, err := io.ReadAll(io.LimitReader(in, MaxPayload+1))
	if err != nil {
		return nil, err
	} else if len(data) > MaxPayload {
		return nil, fmt.Errorf("the event is larger than the limit of %d MB", MaxPayload>>20)
	}
	payload := string(text.Decode(data))
	if !jsonl.Valid(payload) {
		return nil, errors.New("the event is not a JSON object")
	}
	return gjson.Parse(payload).Map(), nil
}

func (h CommandHost) dispatch(s *Session, p Payload, answer *reply) error {
	hints, err := s.Record(h.Calls(s, p)...)
	if err != nil {
		return err
	}
	var digest string
	var newsErr error
	switch source := p["source"].Str; p["hook_event_name"].Str {
	case "SessionStart":
		switch source {
		case "resume": // what was injected is still there
		case "fork":
			err = s.Fork("")
		case "compact":
			s.Compacted()
			if answer.context, err = s.Ring(); err == nil {
				digest, err = s.Digest()
			}
		default:
			digest, err = s.Digest()
		}
		answer.news, newsErr = s.News()
	case "SubagentStart":
		digest, err = s.Digest()
	case "UserPromptSubmit":
		s.BeginTurn(p["prompt"].Str)
		answer.context, err = s.Ring()
		answer.news, newsErr = s.News()
	case "UserPromptExpansion":
		err = s.UsedSkill(p["command_name"].Str)
	case "PreToolUse":
		answer.denial = s.Gate(CallOf(p["tool_name"].Str, p["tool_input"], p["cwd"].Str))
	case "PostToolUse", "PostToolUseFailure", "PostToolBatch":
		answer.context = hints
	case "Stop", "StopFailure", "Interrupt", "SubagentStop", "SessionEnd":
		err = s.EndTurn()
	}
	if digest != "" {
		answer.context = append([]string{digest}, answer.context...)
	}
	return errors.Join(err, newsErr)
}

type reply struct {
	context      []string
	news, denial string
}

// maxContext is what both hosts pass on whole, counted in bytes as Codex does.
const maxContext = 10000

// write never says "allow": that would skip the user's own permission prompt.
func (r reply) write(out io.Writer, eventName string) {
	for len(r.context) > 0 && len(strings.Join(r.context, "\n\n")) > maxContext {
		r.context[0] = r.context[0][:max(strings.LastIndexByte(r.context[0], '\n'), 0)]
		if r.context[0] == "" {
			r.context = r.context[1:]
		}
	}
	top, specific := map[string]any{}, map[string]string{"hookEventName": eventName}
	if len(r.context) > 0 {
		top["hookSpecificOutput"], specific["additionalContext"] = specific, strings.Join(r.context, "\n\n")
	}
	if r.denial != "" {
		top["hookSpecificOutput"], specific["permissionDecision"], specific["permissionDecisionReason"] = specific, "deny", r.denial
	}
	if r.news != "" {
		top["systemMessage"] = r.news
	}
	if len(top) > 0 {
		enc := json.NewEncoder(out)
		enc.SetEscapeHTML(false)
		_ = enc.Encode(top) // the host has gone
	}
}
