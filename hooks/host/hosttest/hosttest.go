// Package hosttest drives a host.Host in the tests of its own package.
package hosttest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/event"
)

// Decode returns the event for a message.
func Decode(t *testing.T, h *host.Host, message string) host.Event {
	t.Helper()
	if !gjson.Valid(message) {
		t.Fatalf("not JSON: %s", message)
	}
	e, err := h.Decode(gjson.Parse(message).Map())
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// Read returns what a format finds in a log, whose first line it must recognise.
func Read(t *testing.T, format host.Format, log string) (calls []host.Call, warnings []string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(log), "\n")
	if !format.Recognises(gjson.Parse(lines[0])) {
		t.Fatalf("not recognised: %s", lines[0])
	}
	reader := format.Reader(host.Sink{
		Call: func(c host.Call) { calls = append(calls, c) },
		Warn: func(warning string) { warnings = append(warnings, warning) },
	})
	for _, line := range lines {
		if !gjson.Valid(line) || !reader.Line(line) {
			t.Fatalf("not understood: %s", line)
		}
	}
	reader.End()
	return calls, warnings
}

// Prompts returns each prompt that a format finds in a log, as "KIND TEXT < REPLY".
func Prompts(format host.Format, log string) (prompts []string) {
	reader := format.Reader(host.Sink{Call: func(host.Call) {}, Prompt: func(p host.Prompt) {
		kind := [...]string{host.OpensTurn: "opens", host.MidTurn: "mid-turn", host.WithRefusal: "refuses"}[p.Kind]
		prompts = append(prompts, strings.TrimSuffix(kind+" "+p.Text+" < "+p.Reply, " < "))
	}})
	for line := range strings.Lines(strings.TrimSpace(log)) {
		reader.Line(line)
	}
	reader.End()
	return prompts
}

var outcomes = map[event.Outcome]string{
	event.Succeeded: "succeeded", event.Failed: "failed", event.NotRun: "not-run",
	event.Unexplained: "unexplained", event.Untold: "untold", event.Unfinished: "unfinished",
}

// Expect compares calls with lines of the form "ID OUTCOME TOOL COMMAND PATHS: OUTPUT".
func Expect(t *testing.T, calls []host.Call, want ...string) {
	t.Helper()
	var got []string
	for _, c := range calls {
		line := fmt.Sprintf("%s %s %s %s %s", c.ID, outcomes[c.Outcome], event.Neutral(c.Tool), c.Command, strings.Join(c.Paths, " "))
		if line = strings.TrimSpace(line); strings.TrimSpace(c.Output) != "" {
			line += ": " + c.Output
		}
		got = append(got, strings.Join(strings.Fields(line), " "))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// Apply fills in a plan and writes its files. It runs none of its steps.
func Apply(t *testing.T, h *host.Host, p *setup.Plan) *setup.Plan {
	t.Helper()
	if err := h.Plan(p); err != nil {
		t.Fatal(err)
	}
	for _, change := range p.Changes {
		if err := change.Apply(); err != nil {
			t.Fatal(err)
		}
	}
	return p
}
