package backtest

import (
	"strings"
	"time"

	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
)

// Outcome is what became of the moment at which a trigger would have fired.
type Outcome string

// The outcomes.
const (
	Failed   Outcome = "failed"
	Worked   Outcome = "worked"
	NotRun   Outcome = "not run" // it was refused, or had not ended
	Unknown  Outcome = "unknown" // its exit code was hidden, and its output did not say
	Prompted Outcome = "prompt"
	SentBack Outcome = "sent back"
	Started  Outcome = "start"

	// checked is no firing, but a turn that would have been sent back had its check not passed.
	checked Outcome = "checked"
)

func (o Outcome) isOfCall() bool { return o == Failed || o == Worked || o == NotRun || o == Unknown }

// Warning is a reason to look at the triggers again.
type Warning string

// The warnings.
const (
	NeverFires    Warning = "never-fires"
	FiresTooOften Warning = "fires-too-often"
	BlocksWork    Warning = "blocks-work"
)

// Sample is one moment at which a trigger would have fired. Its text is redacted.
type Sample struct {
	Time    time.Time `json:"time"`
	Host    string    `json:"host"`
	Project string    `json:"project"`
	Trigger string    `json:"trigger"`
	Text    string    `json:"text"` // the command, the file, or the start of the prompt
	Error   string    `json:"error,omitempty"`
	Outcome Outcome   `json:"outcome"`
}

// Result is what a test's triggers would have done. Like the hooks, it counts a match also when the agent had the lesson already.
type Result struct {
	Sessions      int       `json:"sessions"`
	FiredSessions int       `json:"firedSessions"`
	Fired         int       `json:"fired"`
	Failed        int       `json:"failed"`
	NotRun        int       `json:"notRun"`         // the calls that were refused, or had not ended
	Unknown       int       `json:"unknown"`        // those of which nothing says how they ended
	Calls         int       `json:"calls"`          // all of those sessions' calls
	FiredCalls    int       `json:"firedCalls"`     // the firings that were on a call
	BlockedWork   int       `json:"blockedWorking"` // the calls that worked, and would have been blocked
	Checked       int       `json:"checked"`        // the turns that a finish trigger let end, because its check had passed
	HasPrompts    bool      `json:"hasPrompts"`     // the history holds a prompt, whatever the triggers are
	Warnings      []Warning `json:"warnings"`
	Samples       []Sample  `json:"samples"`

	test Test
	hits []located
}

func (r *Result) count(one located) {
	r.Fired, r.hits = r.Fired+1, append(r.hits, one)
	if one.Outcome.isOfCall() {
		r.FiredCalls++
	}
	switch {
	case one.Outcome == Failed:
		r.Failed++
	case one.Outcome == NotRun:
		r.NotRun++
	case one.Outcome == Unknown:
		r.Unknown++
	case one.Outcome == Worked && one.Blocks:
		r.BlockedWork++
	}
}

// A share of the calls is large from a quarter on, once there are enough to speak of one.
const (
	largeShare  = 4
	enoughCalls = 20
)

func (r *Result) conclude() {
	r.Warnings = []Warning{}
	if r.Sessions > 0 && r.Fired+r.Checked == 0 {
		r.Warnings = append(r.Warnings, NeverFires)
	}
	onlyReminds := r.test.has(trigger.Start) && !r.test.denies() // of a line in the digest, once
	if !onlyReminds && r.Calls >= enoughCalls && largeShare*r.FiredCalls >= r.Calls {
		r.Warnings = append(r.Warnings, FiresTooOften)
	}
	if r.BlockedWork > 0 {
		r.Warnings = append(r.Warnings, BlocksWork)
	}
}

// Summary is the result in one line, without its warnings.
func (r *Result) Summary(words words.Speaker) string {
	switch {
	case r.Sessions == 0 && r.Calls > 0:
		return words.Say("backtest.no-prompts")
	case r.Sessions == 0 && r.HasPrompts:
		return words.Say("backtest.no-calls")
	case r.Sessions == 0:
		return words.Say("backtest.no-history")
	}
	parts := []string{words.Say("backtest.fired", words.Count("backtest.times", r.Fired), r.FiredSessions, words.Count("backtest.sessions", r.Sessions))}
	if r.FiredCalls > 0 {
		parts = append(parts, words.Say("backtest.failed", r.Failed))
	}
	if r.Unknown > 0 {
		parts = append(parts, words.Say("backtest.unknown", r.Unknown))
	}
	if r.NotRun > 0 {
		parts = append(parts, words.Say("backtest.not-run", r.NotRun))
	}
	if r.Checked > 0 {
		parts = append(parts, words.Count("backtest.checked", r.Checked))
	}
	return strings.Join(parts, words.Say("backtest.semicolon"))
}

// Explain words one of the result's warnings.
func (r *Result) Explain(w Warning, words words.Speaker) string {
	switch w {
	case NeverFires:
		return words.Say("backtest.never-fires")
	case FiresTooOften:
		return words.Say("backtest.fires-too-often", 100*r.FiredCalls/r.Calls)
	}
	return words.Count("backtest.blocks-work", r.BlockedWork)
}

// Verdict is the summary with the warnings.
func (r *Result) Verdict(words words.Speaker) string {
	parts := []string{r.Summary(words)}
	for _, w := range r.Warnings {
		parts = append(parts, r.Explain(w, words))
	}
	return strings.Join(parts, words.Say("backtest.semicolon"))
}

// String is the verdict in English.
func (r *Result) String() string { return r.Verdict("en") }
