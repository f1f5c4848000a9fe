package hooks

import (
	"cmp"
	"slices"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
)

// Tally counts what one skill's triggers did, and what the agent did next.
type Tally struct {
	Fired int `json:"fired"`         // also when the agent had the lesson already
	Cut   int `json:"cut,omitempty"` // the lesson did not fit in its event

	Denied   int `json:"denied,omitempty"`
	Changed  int `json:"changed,omitempty"`  // after a denial, the agent went on without that call
	Repeated int `json:"repeated,omitempty"` // or it tried the denied thing again

	SentBack int `json:"sentBack,omitempty"`
	Checked  int `json:"checked,omitempty"` // and the check then passed
}

// Add counts another tally in.
func (t *Tally) Add(other Tally) {
	t.Fired, t.Cut = t.Fired+other.Fired, t.Cut+other.Cut
	t.Denied, t.Changed, t.Repeated = t.Denied+other.Denied, t.Changed+other.Changed, t.Repeated+other.Repeated
	t.SentBack, t.Checked = t.SentBack+other.SentBack, t.Checked+other.Checked
}

// Sequel names the rules that wait to see what an agent does next.
type Sequel struct {
	Denials    map[string]Denial `json:"denials,omitempty"` // by a hash of the rule and what it denied
	SentBackBy []string          `json:"sentBackBy,omitempty"`
}

// Denial is one whose sequel is not counted yet.
type Denial struct {
	Rule     string `json:"rule"`
	Followed bool   `json:"followed,omitempty"` // by a call that the rule did not deny
}

func (s *session) tally(name string, more Tally) {
	if s.Tallies == nil {
		s.Tallies = map[string]Tally{}
	}
	more.Add(s.Tallies[name])
	s.Tallies[name] = more
}

func (s *session) count(f trigger.Firing) {
	agent := s.agent(s.place.Agent)
	s.tally(f.Name, Tally{Fired: 1})
	switch f.Effect {
	case trigger.Denied:
		s.tally(f.Name, Tally{Denied: 1})
	case trigger.SentBack:
		s.tally(f.Name, Tally{SentBack: 1})
		agent.SentBackBy = append(agent.SentBackBy, f.Name)
	}
}

// followDenials counts what was denied and comes again, in whatever line, and notes what is denied now.
func (s *session) followDenials(e host.Event, call *trigger.Call, firings []trigger.Firing) {
	agent := s.agent(s.place.Agent)
	for key, denial := range agent.Denials {
		deniesAgain := func(f trigger.Firing) bool { return f.Name == denial.Rule && f.Effect == trigger.Denied }
		agent.Denials[key] = Denial{Rule: denial.Rule, Followed: denial.Followed || !slices.ContainsFunc(firings, deniesAgain)}
	}
	for _, f := range firings {
		if !f.Then.Denies() {
			continue
		}
		key := text.Hash(12, f.Name, attempt(e, call, f.Rule))
		if _, wasDenied := agent.Denials[key]; wasDenied {
			s.tally(f.Name, Tally{Repeated: 1})
			delete(agent.Denials, key)
		}
		if f.Effect != trigger.Denied {
			continue
		} else if agent.Denials == nil {
			agent.Denials = map[string]Denial{}
		}
		agent.Denials[key] = Denial{Rule: f.Name}
	}
}

// attempt is equal for two calls that try the same thing. A pause asks for a second thought, so any difference is a change.
// Under a block only another file is: agents edit several at once, before they see a denial.
func attempt(e host.Event, call *trigger.Call, rule trigger.Rule) string {
	if rule.Then == trigger.Block {
		return call.Edited(rule)
	}
	return cmp.Or(call.Culprit(rule), e.Starting.Command, e.Arguments)
}

// settleDenials counts those after which the turn went on another way. If the agent stopped at one, its next turn tells.
func (s *session) settleDenials() {
	agent := s.Agents[s.place.Agent]
	if agent == nil {
		return
	}
	for key, denial := range agent.Denials {
		if denial.Followed {
			s.tally(denial.Rule, Tally{Changed: 1})
			delete(agent.Denials, key)
		}
	}
}

// noteObeyed remembers the finish rules that had no need to fire, which are therefore not idle.
func (s *session) noteObeyed(agent *Agent, rules []trigger.Rule) {
	for _, rule := range rules {
		if agent.Obeyed(rule) && !slices.Contains(s.Obeyed, rule.Name) {
			s.Obeyed = append(s.Obeyed, rule.Name)
		}
	}
}

// followChecks counts the checks that have passed since they sent the agent back.
func (s *session) followChecks(rules []trigger.Rule) {
	agent := s.agent(s.place.Agent)
	agent.SentBackBy = slices.DeleteFunc(agent.SentBackBy, func(name string) bool {
		isOwed := slices.ContainsFunc(rules, func(rule trigger.Rule) bool { return rule.Name == name && agent.Owes(rule) })
		if !isOwed {
			s.tally(name, Tally{Checked: 1})
		}
		return !isOwed
	})
}
