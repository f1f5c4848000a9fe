// Package evidence is what the store keeps about failures: what happened, and how often.
//
// It holds no fix and no hold, and knows no rule. A failure's label is only
// where the rules last filed it, and is given afresh when they change.
package evidence

import (
	"cmp"
	"strings"

	"github.com/retro/retro/internal/event"
)

// Episode is a failed call and the calls that followed it in its turn. Times are Unix milliseconds.
type Episode struct {
	Time   int64  `json:"time"`
	Stored int64  `json:"stored"` // when retro first stored it
	Host   string `json:"host"`
	OS     string `json:"os,omitempty"`       // the session's system, if that is known
	Top    string `json:"checkout,omitempty"` // the project's folder
	Retry  bool   `json:"retry,omitempty"`    // the turn had met this failure before
	Failed Call   `json:"failed"`
	Then   []Call `json:"then,omitempty"`

	ID           ID    `json:"call"`
	Turn         ID    `json:"turn"`
	Session      ID    `json:"session"`
	SessionStart int64 `json:"sessionStart"`
	// Alike is the failed calls that were cured as this one was. Most have no episode of their own.
	Alike IDs `json:"alike,omitempty"`
}

// Compare orders episodes by when they happened.
func Compare(a, b Episode) int {
	return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Turn, b.Turn), a.retryRank()-b.retryRank(), cmp.Compare(a.ID, b.ID))
}

func (e Episode) retryRank() int {
	if e.Retry {
		return 1
	}
	return 0
}

// WithoutShapes drops the names of the calls' arguments, which say nothing about most failures.
func (e Episode) WithoutShapes() Episode {
	e.Failed.Shape = ""
	for i := range e.Then {
		e.Then[i].Shape = ""
	}
	return e
}

// Call is one redacted tool call.
type Call struct {
	Tool    string      `json:"tool"`
	Shape   event.Shape `json:"shape,omitempty"` // kept only where a tool refused its arguments
	Command string      `json:"command,omitempty"`
	Dir     string      `json:"dir,omitempty"`     // from the project's top
	Site    string      `json:"site,omitempty"`    // the server that a web tool asked
	GitBash bool        `json:"gitBash,omitempty"` // of a failure: that shell ran it
	Outcome Outcome     `json:"outcome"`
	Exit    int64       `json:"exit,omitempty"` // of a failure, if the host said

	Cause string      `json:"cause,omitempty"`  // the lines that decided the label
	Error []string    `json:"output,omitempty"` // by line, for readable diffs; absent if it is just the cause
	Filed event.Label `json:"filed,omitzero"`
}

// Outcome is what is known of how a call ended.
type Outcome string

// The outcomes.
const (
	Unproved     Outcome = "no error"
	ExitedZero   Outcome = "exit 0"
	ShownToWork  Outcome = "shown to work"
	Failed       Outcome = "failed"
	FailedMasked Outcome = "failed behind exit 0"
	FailedUntold Outcome = "failed with no exit code"
)

// Proof is how much of the call's command line is known to have worked.
func (o Outcome) Proof() event.Proof {
	switch o {
	case ExitedZero:
		return event.ExitCode
	case ShownToWork:
		return event.Shown
	}
	return event.NoProof
}

// CallOf returns the facts of an event.
func CallOf(e *event.Event) Call {
	c := Call{Tool: e.Tool, Shape: e.Shape, Command: e.Command, Dir: e.Dir, Outcome: Unproved}
	switch {
	case e.Failure != nil:
		return c.FailingWith(e.Failure)
	case e.Proof == event.ExitCode:
		c.Outcome = ExitedZero
	case e.Proof == event.Shown:
		c.Outcome = ShownToWork
	}
	return c
}

// FailingWith returns the call with f as its failure.
func (c Call) FailingWith(f *event.Failure) Call {
	c.Outcome, c.Site, c.Cause, c.Error, c.Filed = Failed, f.Site, f.Cause, nil, f.Label
	c.Exit, c.GitBash = f.Exit, f.GitBash
	if f.Error != "" && f.Error != f.Cause {
		c.Error = strings.Split(f.Error, "\n")
	}
	switch f.Hidden {
	case event.ByLine:
		c.Outcome = FailedMasked
	case event.ByHost:
		c.Outcome = FailedUntold
	}
	return c
}

// Failed reports whether the call failed, openly or not.
func (c Call) Failed() bool {
	return c.Outcome == Failed || c.Outcome == FailedMasked || c.Outcome == FailedUntold
}

// Output is all that was kept of a failed call's output. A cause that was cut out of its middle comes first.
func (c Call) Output() string {
	kept := strings.Join(c.Error, "\n")
	if strings.Contains(kept, c.Cause) {
		return kept
	}
	return strings.TrimSuffix(c.Cause+"\n"+kept, "\n")
}

// Brief returns the call as another call's episode keeps it: of a failure, only the cause and the signature.
func (c Call) Brief() Call {
	c.Error, c.Filed = nil, event.Label{Signature: c.Filed.Signature}
	return c
}
