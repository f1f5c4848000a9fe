// Package trigger says when a lesson applies and what happens then. Parse reads a skill's triggers,
// and a State is fed the moments of a session and answers with what fired. It does no I/O.
package trigger

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// Kind is the moment that a trigger waits for.
type Kind string

// The kinds of trigger.
const (
	Start  Kind = "start"
	Prompt Kind = "prompt"
	Run    Kind = "run"
	Read   Kind = "read"
	Edit   Kind = "edit"
	Error  Kind = "error"
	Finish Kind = "finish"
)

// Deniable reports whether the moment is a call that may be paused or blocked.
func (k Kind) Deniable() bool { return k == Run || k == Edit }

// Action is what happens when a run or edit trigger fires.
type Action string

// The actions.
const (
	Tell  Action = "tell"
	Pause Action = "pause"
	Block Action = "block"
)

// Denies reports whether the action can keep a call from running.
func (a Action) Denies() bool { return a == Pause || a == Block }

// Trigger is one line of a skill's triggers. It is matched as it stands, so holding many costs nothing.
type Trigger struct {
	Kind Kind
	Text string // what follows the kind
}

func (t Trigger) String() string { return strings.TrimSpace(string(t.Kind) + " " + t.Text) }

// Check returns the command that a finish trigger asks for, and the glob of the files that make it due, if it has one.
func (t Trigger) Check() (command, glob string) {
	command, glob, _ = strings.Cut(t.Text, " if ")
	return command, glob
}

// Glob returns the pattern of the files that the trigger is about, without quotes, or "".
func (t Trigger) Glob() (glob string) {
	switch t.Kind {
	case Read, Edit:
		glob = t.Text
	case Finish:
		_, glob = t.Check()
	case Start, Prompt, Run, Error:
	}
	return unquoted(glob)
}

// Spec is when a skill applies, and what happens then. The zero Spec has no trigger.
type Spec struct {
	When []Trigger
	Then Action // empty only if When is
}

// Lines returns the triggers as they are written.
func (s Spec) Lines() []string {
	lines := make([]string, len(s.When))
	for i, t := range s.When {
		lines[i] = t.String()
	}
	return lines
}

// Has reports whether one of the triggers is of that kind.
func (s Spec) Has(kind Kind) bool {
	return slices.ContainsFunc(s.When, func(t Trigger) bool { return t.Kind == kind })
}

// LeavesDigest reports whether the skill arrives by its triggers alone.
func (s Spec) LeavesDigest() bool { return len(s.When) > 0 && !s.Has(Start) }

// Rules returns the triggers of the skill called name that wait for an event. Start is left to the digest.
func (s Spec) Rules(name string) (rules []Rule) {
	for _, t := range s.When {
		rule := Rule{Name: name, Trigger: t, Then: Tell}
		if t.Kind.Deniable() {
			rule.Then = s.Then
		}
		if t.Kind != Start {
			rules = append(rules, rule)
		}
	}
	return rules
}

// Rule is one trigger of one skill.
type Rule struct {
	Name string
	Trigger
	Then Action
	// Scope names the project in which it holds. If it is empty, it holds in all but those in Except, which spaces divide.
	Scope, Except string
}

// HoldsIn reports whether the rule is one of that project's.
func (r Rule) HoldsIn(p Project) bool {
	if r.Scope != "" {
		return slices.Contains(p.Scopes, r.Scope)
	}
	return !slices.ContainsFunc(p.Scopes, func(scope string) bool { return pattern.OneOf(scope, r.Except) })
}

// Binds reports whether the rule can deny a call or send the agent back.
func (r Rule) Binds() bool { return r.Then.Denies() || r.Kind == Finish }

// Advisory returns what is left of rules that no person has reviewed: they tell, and send nobody back.
func Advisory(rules []Rule) (advisory []Rule) {
	for _, rule := range rules {
		if rule.Then = Tell; !rule.Binds() {
			advisory = append(advisory, rule)
		}
	}
	return advisory
}
