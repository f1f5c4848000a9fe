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
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/skillgen"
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

	session  history.Session
	projects host.Projects
	running  []running
	rules    []trigger.Rule // each named by its test's key
	agents   map[agentKey]*agent
}

// running is a test that could fire in the transcript.
type running struct {
	Test
	*trial
	key, scope string
	beganThere bool // the session began in its scope
	// These are asked at every call.
	seesCalls, readsResult bool
}

func (r running) countSession(session id) (isNew bool) {
	if isNew = !slices.Contains(r.Sessions, session); isNew {
		r.Sessions = append(r.Sessions, session)
	}
	return isNew
}

type agentKey struct{ session, agent string }

type agent struct {
	trigger.State
	last        event.Place
	interrupted bool // a turn that the user ends has no finish
}

func newScanner(tests []Test, aliases map[string]string, onHit func(id, func() Sample)) *scanner {
	s := &scanner{tests: tests, onHit: onHit, found: &findings{Parents: map[id]id{}, Trials: map[string]*trial{}}, agents: map[agentKey]*agent{}}
	s.projects.ScopesOf = snapshot.Overview{Aliases: aliases}.ScopeKeys
	return s
}

func (s *scanner) visitor(done func()) history.Visitor {
	return history.Visitor{Begin: s.begin, Call: s.call, Prompt: s.prompt, SentBack: s.sentBack, End: func() {
		for _, a := range s.agents {
			s.finish(a)
		}
		done()
	}}
}

// unrecordedFolder is where the relative paths of a session start, if its transcript names no folder.
const unrecordedFolder = "/unrecorded"

func (s *scanner) begin(session history.Session) (readOn bool) {
	s.session, s.projects.Own, s.found.Place = session, session.Observer.Project, placeOf(session)
	s.projects.Own.Dir = cmp.Or(s.projects.Own.Dir, unrecordedFolder)
	session.Observer.DropsOutput = s.onHit == nil // only a sample shows any
	for _, t := range s.tests {
		r := running{Test: t, trial: &trial{}, key: t.key(), beganThere: s.found.Place.isIn(t.Scope)}
		if isTwin := s.found.Trials[r.key] != nil; isTwin || !s.found.Place.concerns(t) {
			continue
		}
		r.seesCalls, r.readsResult = t.followsCalls(), t.has(trigger.Error) || t.has(trigger.Finish)
		if t.Scope != snapshot.Global {
			r.scope = snapshot.ScopeKey(t.Scope)
		}
		s.found.Trials[r.key], s.running = r.trial, append(s.running, r)
		for _, spec := range t.Specs {
			for _, rule := range spec.Rules(r.key) {
				if rule.Scope = r.scope; r.beganThere || rule.Kind != trigger.Prompt {
					s.rules = append(s.rules, rule)
				}
			}
		}
	}
	return len(s.running) > 0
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

// enter counts a call for the tests in whose scope it acts, or its session began. A session counts from its first call, as in an import.
func (s *scanner) enter(at event.Place, call *trigger.Call) (readsResult bool) {
	session := sessionOf(at)
	for _, r := range s.running {
		if !r.beganThere && !call.ActsWhere(trigger.Rule{Scope: r.scope}) {
			continue
		}
		r.Calls++
		switch {
		case r.seesCalls:
			r.countSession(session)
			readsResult = readsResult || r.readsResult
		case r.has(trigger.Prompt): // a transcript with no prompts says nothing of it
		case r.countSession(session):
			start := trigger.Rule{Name: r.key, Trigger: trigger.Trigger{Kind: trigger.Start}}
			s.record([]trigger.Firing{{Rule: start}}, at, session, Started, nil)
		}
	}
	return readsResult
}

func (s *scanner) prompt(p host.Prompt) {
	a := s.agentAt(p.Place)
	for _, r := range s.running {
		if r.Prompted = r.beganThere; r.Prompted && r.has(trigger.Prompt) {
			r.countSession(sessionOf(p.Place))
		}
	}
	if p.Kind == host.WithRefusal { // no hook sees it as a prompt
		return
	}
	s.record(a.Prompt(s.rules, p.Text), p.Place, evidence.IDOf(p.Host, p.ID), Prompted, func() (string, string) { return redact.Text(p.Text), "" })
}

func (s *scanner) call(c host.Call) {
	if c.Parent != "" {
		s.found.Parents[sessionOf(c.Place)] = sessionOf(event.Place{Host: c.Host, Session: c.Parent})
	}
	a := s.agentAt(c.Place)
	seen := c.ForTriggers(&s.projects)
	readsResult := s.enter(c.Place, seen) // though no trigger is about the call itself
	wasDenied := c.DeniedByRetro()
	if wasDenied {
		c.Outcome = event.NotRun
	}
	firings := a.BeforeCall(s.rules, seen)
	if len(firings) == 0 && !readsResult {
		return
	}
	observed := s.session.Observer.Observe(c.Call)
	result := skillgen.ResultOf(c.Call, observed)
	a.interrupted = result.Outcome == event.NotRun && !wasDenied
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
	case r.MayHaveFailed():
		return Unknown
	}
	return Worked
}

func (s *scanner) toolAndFiles(c host.Call) string {
	words := []string{event.Neutral(c.Tool)}
	for _, file := range c.Paths {
		words = append(words, strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), s.projects.Own.Dir+"/"))
	}
	return redact.Text(strings.Join(words, " "))
}

func turnOf(at event.Place) id { return evidence.IDOf(at.Host, at.Session, at.Agent, at.Turn) }

// sentBack judges a turn where its agent first meant to end it. As in the hooks, it is not sent back again.
func (s *scanner) sentBack(at event.Place) {
	a := s.agentAt(at)
	s.record(a.BeforeFinish(s.rules), at, turnOf(at), SentBack, nil)
	a.SentBack, a.interrupted = true, false
}

func (s *scanner) finish(a *agent) {
	if at := a.last; !a.interrupted {
		s.record(a.BeforeFinish(s.rules), at, turnOf(at), SentBack, nil)
		for _, rule := range s.rules { // a turn's first hit is the one that counts
			if trial := s.found.Trials[rule.Name]; a.Obeyed(rule) {
				trial.Hits = append(trial.Hits, hit{Moment: turnOf(at), Outcome: checked})
			}
		}
	}
	a.BeginTurn()
}

const maxShown = 200

// record notes one hit for each test among the firings. say may be nil.
func (s *scanner) record(firings []trigger.Firing, at event.Place, moment id, outcome Outcome, say func() (what, cause string)) {
	for _, f := range firings {
		trial := s.found.Trials[f.Name]
		trial.Hits = append(trial.Hits, hit{moment, sessionOf(at), at.Time, outcome, f.Then == trigger.Block})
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
