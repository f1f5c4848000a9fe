package trigger

import (
	"slices"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
)

// Effect is what a rule's match comes to.
type Effect string

// The effects.
const (
	Silent   Effect = "silent" // the agent has the lesson already
	Told     Effect = "told"
	Denied   Effect = "denied"
	SentBack Effect = "sent-back"
)

// Firing is a rule that matched. One moment has at most one for each skill, but for its finish triggers.
type Firing struct {
	Rule
	Effect Effect
}

// State is what one agent has been told and still owes. A subagent has its own. It holds nothing of the session's text.
type State struct {
	Told     []string         `json:"told,omitempty"`     // the skills that its context holds
	Paused   []string         `json:"paused,omitempty"`   // the skills that have denied their one call
	Checks   map[string]Check `json:"checks,omitempty"`   // of this turn, by hashes of the rule and the checkout
	SentBack bool             `json:"sentBack,omitempty"` // in this turn
}

// BeginTurn starts a turn, whether a person typed its prompt or not.
func (s *State) BeginTurn() { s.Checks, s.SentBack = nil, false }

// Compact notes that the agent's context was summarised.
func (s *State) Compact() { s.Told = nil }

// Untell notes that a lesson did not reach the agent after all.
func (s *State) Untell(name string) { s.Told = without(s.Told, name) }

// Prompt returns what fires on a prompt that a person typed. The rules are those of the session's project.
func (s *State) Prompt(rules []Rule, prompt string) []Firing {
	return s.fire(rules, onText(Prompt, prompt, matchesPrompt))
}

// BeforeCall returns what fires on a call that is about to run. It must not run if a firing is Denied.
func (s *State) BeforeCall(rules []Rule, c *Call) []Firing { return s.fire(rules, c.Matches) }

// AfterCall returns what fires on a call's failure, and notes the files that it changed and the checks that it passed.
func (s *State) AfterCall(rules []Rule, c *Call, result Result) []Firing {
	s.Track(rules, c, result)
	if !result.Failed() && !result.ExitHidden {
		return nil
	}
	isInOutput := onText(Error, result.Output, matchesOutput)
	return s.fire(rules, func(rule Rule) bool { return isInOutput(rule) && c.ActsWhere(rule) && result.MayHaveFailed() })
}

// Track is the noting that AfterCall does, for a call that another agent made on this one's behalf.
func (s *State) Track(rules []Rule, c *Call, result Result) {
	for _, rule := range rules {
		if rule.Kind == Finish && result.Outcome != event.NotRun {
			s.track(rule, c, result)
		}
	}
}

// BeforeFinish returns the checks that a turn still owes. It does so once in a turn, so that it cannot loop.
func (s *State) BeforeFinish(rules []Rule) (firings []Firing) {
	if s.SentBack {
		return nil
	}
	for _, rule := range rules {
		if s.Owes(rule) {
			firings, s.SentBack = append(firings, Firing{rule, SentBack}), true
		}
	}
	return firings
}

// onText returns the test of whether a rule of that kind matches what was said.
func onText(kind Kind, said string, matches func(string, *pattern.Text) bool) func(Rule) bool {
	var prepared *pattern.Text
	return func(rule Rule) bool {
		if rule.Kind == kind && prepared == nil {
			prepared = pattern.NewText(folded(said))
		}
		return rule.Kind == kind && matches(rule.Text, prepared)
	}
}

func (s *State) fire(rules []Rule, matches func(Rule) bool) (firings []Firing) {
	for _, rule := range rules {
		if !matches(rule) {
			continue
		}
		if at := slices.IndexFunc(firings, func(f Firing) bool { return f.Name == rule.Name }); at < 0 {
			firings = append(firings, Firing{Rule: rule})
		} else if rule.Then.Denies() {
			firings[at].Rule = rule
		}
	}
	for i := range firings {
		firings[i].Effect = s.effectOf(firings[i].Rule)
	}
	return firings
}

func (s *State) effectOf(rule Rule) Effect {
	isNews := !slices.Contains(s.Told, rule.Name)
	if isNews {
		s.Told = append(s.Told, rule.Name)
	}
	switch {
	case rule.Then == Block:
		return Denied
	case rule.Then == Pause && !slices.Contains(s.Paused, rule.Name):
		s.Paused = append(s.Paused, rule.Name)
		return Denied
	case isNews:
		return Told
	}
	return Silent
}

func without(list []string, item string) []string {
	return slices.DeleteFunc(list, func(other string) bool { return other == item })
}
