package harness

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// Step is one answer of the scripted model: a tool call or, with no Tool, the end of the turn.
type Step struct {
	Tool      string
	Args      map[string]any
	Input     string // for a Codex tool that takes free text
	Namespace string
	Text      string // ends the turn, in place of "Done."
	Tokens    int    // reported as used, to force a compaction
	Overflow  bool   // refuse the request as too long
	Before    func() // runs while the host waits for this answer
}

// Model speaks the hosts' wire formats and records what it was sent.
type Model struct {
	URL string

	mutex          sync.Mutex
	main, subagent script
	oneShot        *Step
	bodies         []string
}

// script is what one agent is answered, and what it has asked.
type script struct {
	steps    []Step
	requests []string
}

// NewModel starts a model on loopback.
func NewModel(t testing.TB) *Model {
	m := &Model{}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// Script sets the next answers and forgets earlier requests. After the last one the model says "Done."
func (m *Model) Script(steps ...Step) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.main = script{steps: steps}
}

// Requests returns the text of each agent request since Script.
func (m *Model) Requests() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return append([]string(nil), m.main.requests...)
}

// AnswerEverything gives that text for any request, with tools or without, and returns a function that lists their bodies.
func (m *Model) AnswerEverything(text string) (bodies func() []string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.oneShot, m.bodies = &Step{Text: text}, nil
	return func() []string {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		return append([]string(nil), m.bodies...)
	}
}

// subtask is the task of the subagent that Host.Delegate starts.
const subtask = "A DELEGATED TASK"

// SubagentRequests is Requests for that subagent.
func (m *Model) SubagentRequests() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return append([]string(nil), m.subagent.requests...)
}

func (m *Model) scriptSubagent(steps []Step) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.subagent = script{steps: steps}
}

// isFromSubagent tells the subagent from its parent, whose requests hold the task only inside a call.
func isFromSubagent(r *http.Request, body gjson.Result) bool {
	return r.Header.Get("x-openai-subagent") != "" || strings.Contains(body.Get(`messages.#(role=="user")#.content`).Raw, subtask)
}

func flatten(v gjson.Result, into *strings.Builder) {
	if v.Type != gjson.JSON {
		into.WriteString(v.String() + "\n")
		return
	}
	v.ForEach(func(_, inner gjson.Result) bool { flatten(inner, into); return true })
}

func (m *Model) next(r *http.Request, body gjson.Result) Step {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.oneShot != nil {
		m.bodies = append(m.bodies, body.Raw)
		return *m.oneShot
	}
	var text strings.Builder
	flatten(body, &text)
	isSummary := r.Header.Get("x-deepseek-harness-compact") != "" || strings.Contains(r.Header.Get("x-codex-turn-metadata"), `"compaction"`)
	if isSummary || len(body.Get("tools").Array()) == 0 && !strings.HasSuffix(r.URL.Path, "/responses") {
		return Step{}
	}
	s := &m.main
	if isFromSubagent(r, body) {
		s = &m.subagent
	}
	if s.requests = append(s.requests, text.String()); len(s.steps) == 0 {
		return Step{}
	}
	step := s.steps[0]
	s.steps = s.steps[1:]
	return step
}

const done = "<summary>Done.</summary>"

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	if r.Method != http.MethodPost || strings.Contains(r.URL.Path, "count_tokens") {
		http.NotFound(w, r)
		return
	}
	body := gjson.ParseBytes(data)
	step := m.next(r, body)
	if step.Before != nil {
		step.Before()
	}
	if step.Overflow {
		http.Error(w, `{"error":{"message":"This model's maximum context length is 1000000 tokens. However, you requested 1200000 tokens."}}`, http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(v object) {
		if kind, typed := v["type"]; typed {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n", line(v))
	}
	step.Tokens = cmp.Or(step.Tokens, 100)
	switch {
	case strings.HasSuffix(r.URL.Path, "/messages"):
		step.asMessage(body.Get("model").Str, send)
	case strings.HasSuffix(r.URL.Path, "/responses"):
		step.asResponse(send)
	default:
		step.asCompletion(send)
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func (s Step) asCompletion(send func(object)) {
	delta, reason := object{"content": cmp.Or(s.Text, done)}, "stop"
	if s.Tool != "" {
		delta, reason = object{"tool_calls": []object{{"index": 0, "id": NewID(), "type": "function", "function": object{"name": s.Tool, "arguments": line(s.Args)}}}}, "tool_calls"
	}
	send(object{"choices": []object{{"index": 0, "delta": delta}}})
	send(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}}, "usage": object{"prompt_tokens": s.Tokens, "completion_tokens": 10}})
}

func (s Step) asMessage(model string, send func(object)) {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": cmp.Or(s.Text, done)}, "end_turn"
	if s.Tool != "" {
		block, delta, reason = object{"type": "tool_use", "id": "toolu_" + NewID(), "name": s.Tool, "input": object{}}, object{"type": "input_json_delta", "partial_json": line(s.Args)}, "tool_use"
	}
	send(object{"type": "message_start", "message": object{"id": "msg_" + NewID(), "type": "message", "role": "assistant", "model": model, "content": []object{}, "usage": object{"input_tokens": s.Tokens, "output_tokens": 1}}})
	send(object{"type": "content_block_start", "index": 0, "content_block": block})
	send(object{"type": "content_block_delta", "index": 0, "delta": delta})
	send(object{"type": "content_block_stop", "index": 0})
	send(object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"output_tokens": 10}})
	send(object{"type": "message_stop"})
}

func (s Step) asResponse(send func(object)) {
	item := object{"type": "message", "role": "assistant", "id": "msg_" + NewID(), "content": []object{{"type": "output_text", "text": cmp.Or(s.Text, done)}}}
	if s.Input != "" {
		item = object{"type": "custom_tool_call", "call_id": "call_" + NewID(), "name": s.Tool, "input": s.Input}
	} else if s.Tool != "" {
		item = object{"type": "function_call", "call_id": "call_" + NewID(), "name": s.Tool, "arguments": line(s.Args)}
	}
	if s.Namespace != "" {
		item["namespace"] = s.Namespace
	}
	id := "resp_" + NewID()
	send(object{"type": "response.created", "response": object{"id": id}})
	send(object{"type": "response.output_item.done", "item": item})
	send(object{"type": "response.completed", "response": object{"id": id, "usage": object{"input_tokens": s.Tokens, "output_tokens": 10, "total_tokens": s.Tokens + 10}}})
}
