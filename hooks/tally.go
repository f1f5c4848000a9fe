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
	Changed  int `json:"changed,omitempty"`  // after a denial, the turn ended without that call
	Repeated int `json:"repeated,omitempty"` // or the agent made the very same call again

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
	Denials    map[string][]string `json:"denials,omitempty"` // by a hash of the call
	SentBackBy []string            `json:"sentBackBy,omitempty"`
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

// followDenials counts a denied call that comes again, and notes one that is denied now.
// Any other call says nothing: the agent may have made it before it saw the denial, and not every host shows that.
func (s *session) followDenials(e host.Event, firings []trigger.Firing) {
	agent, denials := s.agent(s.place.Agent), withEffect(firings, trigger.Denied)
	if len(agent.Denials)+len(denials) == 0 {
		return
	}
	// A command's other arguments only describe it.
	call := text.Hash(12, e.Starting.Cwd, cmp.Or(e.Starting.Command, e.Arguments))
	for _, name := range agent.Denials[call] {
		s.tally(name, Tally{Repeated: 1})
	}
	delete(agent.Denials, call)
	for _, f := range denials {
		if agent.Denials == nil {
			agent.Denials = map[string][]string{}
		}
		agent.Denials[call] = append(agent.Denials[call], f.Name)
	}
}

// settleDenials counts the denied calls that did not come again in the turn.
func (s *session) settleDenials() {
	agent := s.Agents[s.place.Agent]
	if agent == nil {
		return
	}
	for _, names := range agent.Denials {
		for _, name := range names {
			s.tally(name, Tally{Changed: 1})
		}
	}
	agent.Denials = nil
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
