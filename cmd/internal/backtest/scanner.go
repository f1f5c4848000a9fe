package backtest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/skillgen/evidence"
)

// id is a hash that stands for a session, or for a moment in one.
type id = evidence.ID

// hit is a moment at which a test would have fired.
type hit struct {
	Moment, Session id
	Time            int64
	Outcome         Outcome
	Blocks          bool
}

// scanner plays one transcript to the matcher, as the hooks would have.
type scanner struct {
	tests []Test
	// onHit, if set, is told of each hit, and can have it described.
	onHit func(moment id, describe func() Sample)
	found *findings

	session   history.Session
	checkout  host.Checkout
	rules     []trigger.Rule // each named by its test's key
	startOnly []string       // the keys of the tests that have no other trigger
	agents    map[agentKey]*agent
	// readsResults is true if a call's outcome matters though no trigger is about the call itself.
	readsResults bool
}

type agentKey struct{ session, agent string }

type agent struct {
	trigger.State
	host.LastingShell
	last        event.Place
	interrupted bool // a turn that the user ends has no finish
}

func newScanner(tests []Test, onHit func(id, func() Sample)) *scanner {
	return &scanner{tests: tests, onHit: onHit, found: &findings{Hits: map[string][]hit{}}, agents: map[agentKey]*agent{}}
}

func (s *scanner) visitor(done func()) history.Visitor {
	return history.Visitor{Begin: s.begin, Call: s.call, Prompt: s.prompt, End: func() {
		for _, a := range s.agents {
			s.finish(a)
		}
		done()
	}}
}

func (s *scanner) begin(session history.Session) (readOn bool) {
	s.session, s.checkout.Project, s.found.Place = session, session.Observer.Project, placeOf(session)
	for _, t := range s.tests {
		key := t.key()
		if _, isTwin := s.found.Hits[key]; isTwin || !s.found.Place.isIn(t.Scope) {
			continue
		}
		s.found.Hits[key] = nil
		before := len(s.rules)
		for _, spec := range t.Specs {
			s.rules = append(s.rules, spec.Rules(key)...)
		}
		if len(s.rules) == before {
			s.startOnly = append(s.startOnly, key)
		}
		s.readsResults = s.readsResults || t.has(trigger.Error) || t.has(trigger.Finish)
	}
	return len(s.found.Hits) > 0
}

func sessionOf(at event.Place) id { return evidence.IDOf(at.Host, at.Session) }

// agentAt returns the agent that acts at that place, after ending its turn if this is another.
func (s *scanner) agentAt(at event.Place) *agent {
	key := agentKey{at.Session, at.Agent}
	a := s.agents[key]
	if a == nil {
		a = &agent{last: at}
		s.agents[key] = a
	}
	if a.last.Turn != at.Turn {
		s.finish(a)
	}
	a.last = at
	return a
}

// enter counts a session from its first call, as an import does.
func (s *scanner) enter(at event.Place) {
	if slices.Contains(s.found.Sessions, sessionOf(at)) {
		return
	}
	s.found.Sessions = append(s.found.Sessions, sessionOf(at))
	for _, key := range s.startOnly {
		start := trigger.Rule{Name: key, Trigger: trigger.Trigger{Kind: trigger.Start}}
		s.record([]trigger.Firing{{Rule: start}}, at, sessionOf(at), Started, nil)
	}
}

func (s *scanner) prompt(p host.Prompt) {
	a := s.agentAt(p.Place)
	if session := sessionOf(p.Place); !slices.Contains(s.found.Prompted, session) {
		s.found.Prompted = append(s.found.Prompted, session)
	}
	if p.Kind == host.WithRefusal { // no hook sees it as a prompt
		return
	}
	s.record(a.Prompt(s.rules, p.Text), p.Place, evidence.IDOf(p.Host, p.ID), Prompted, func() (string, string) { return redact.Text(p.Text), "" })
}

func (s *scanner) call(c host.Call) {
	a := s.agentAt(c.Place)
	c = a.Placed(c)
	seen := c.ForTriggers(&s.checkout)
	s.enter(c.Place)
	s.found.Calls++
	if c.DeniedByRetro() {
		c.Outcome = event.NotRun
	}
	a.Follow(c)
	firings := a.BeforeCall(s.rules, seen)
	if len(firings) == 0 && !s.readsResults {
		return
	}
	observed := s.session.Observer.Observe(c.Call)
	result := trigger.ResultOf(c.Call, observed)
	a.interrupted = result.Outcome == event.NotRun
	for _, after := range a.AfterCall(s.rules, seen, result) {
		if !slices.ContainsFunc(firings, func(f trigger.Firing) bool { return f.Name == after.Name }) {
			firings = append(firings, after)
		}
	}
	s.record(firings, c.Place, evidence.IDOf(c.Host, c.ID), outcomeOf(result), func() (what, cause string) {
		if observed.Failure != nil {
			cause = observed.Failure.Cause
		}
		return cmp.Or(observed.Command, s.toolAndFiles(c)), cause
	})
}

func outcomeOf(r trigger.Result) Outcome {
	switch {
	case r.Failed():
		return Failed
	case r.Outcome == event.NotRun || r.Outcome == event.Unfinished:
		return NotRun
	}
	return Worked
}

func (s *scanner) toolAndFiles(c host.Call) string {
	words := []string{event.Neutral(c.Tool)}
	for _, file := range c.Paths {
		words = append(words, strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), s.checkout.Dir+"/"))
	}
	return redact.Text(strings.Join(words, " "))
}

func (s *scanner) finish(a *agent) {
	if at := a.last; !a.interrupted {
		s.record(a.BeforeFinish(s.rules), at, evidence.IDOf(at.Host, at.Session, at.Agent, at.Turn), SentBack, nil)
	}
	a.BeginTurn()
}

const maxShown = 200

// record notes one hit for each test among the firings. say may be nil.
func (s *scanner) record(firings []trigger.Firing, at event.Place, moment id, outcome Outcome, say func() (what, cause string)) {
	for _, f := range firings {
		s.found.Hits[f.Name] = append(s.found.Hits[f.Name], hit{moment, sessionOf(at), at.Time, outcome, f.Then == trigger.Block})
		if s.onHit == nil {
			continue
		}
		s.onHit(moment, func() Sample {
			sample := Sample{Time: time.UnixMilli(at.Time), Host: at.Host, Project: s.session.Project, Trigger: f.String(), Outcome: outcome}
			if say != nil {
				what, cause := say()
				sample.Text, sample.Error = text.Cut(text.OneLine(what), maxShown), text.Cut(text.OneLine(cause), maxShown)
			}
			return sample
		})
	}
}
