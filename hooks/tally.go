package hooks

import (
	"slices"

	"github.com/retro/retro/internal/trigger"
)

// Tally counts what one skill's triggers did, and what the agent did next.
type Tally struct {
	Fired int `json:"fired"`         // also when the agent had the lesson already
	Cut   int `json:"cut,omitempty"` // the lesson did not fit in its event

	Denied   int `json:"denied,omitempty"`
	Changed  int `json:"changed,omitempty"`  // after a denial, the agent made another call instead
	Repeated int `json:"repeated,omitempty"` // or it made such a call again

	SentBack int `json:"sentBack,omitempty"`
	Checked  int `json:"checked,omitempty"` // and the check then passed
}

// Add counts another tally in.
func (t *Tally) Add(other Tally) {
	t.Fired, t.Cut = t.Fired+other.Fired, t.Cut+other.Cut
	t.Denied, t.Changed, t.Repeated = t.Denied+other.Denied, t.Changed+other.Changed, t.Repeated+other.Repeated
	t.SentBack, t.Checked = t.SentBack+other.SentBack, t.Checked+other.Checked
}

// Sequel names the rules that wait to see what an agent does next in its turn.
type Sequel struct {
	DeniedBy   map[string]trigger.Kind `json:"deniedBy,omitempty"`
	SentBackBy []string                `json:"sentBackBy,omitempty"`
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
		if agent.DeniedBy == nil {
			agent.DeniedBy = map[string]trigger.Kind{}
		}
		agent.DeniedBy[f.Name] = f.Kind
	case trigger.SentBack:
		s.tally(f.Name, Tally{SentBack: 1})
		agent.SentBackBy = append(agent.SentBackBy, f.Name)
	}
}

var anyEdit = trigger.Rule{Trigger: trigger.Trigger{Kind: trigger.Edit, Text: "*"}}

// followDenials counts the first command after a denied command, or the first edit after a denied edit.
func (s *session) followDenials(next *trigger.Call, firings []trigger.Firing) {
	agent := s.agent(s.place.Agent)
	for name, kind := range agent.DeniedBy {
		switch {
		case slices.ContainsFunc(firings, func(f trigger.Firing) bool { return f.Name == name && f.Then.Denies() }):
			s.tally(name, Tally{Repeated: 1})
		case kind == trigger.Run && next.Command != "", kind == trigger.Edit && next.Matches(anyEdit):
			s.tally(name, Tally{Changed: 1})
		default:
			continue
		}
		delete(agent.DeniedBy, name)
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
