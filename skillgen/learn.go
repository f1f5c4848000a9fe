package skillgen

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/classify"
)

// Tally counts what was new.
type Tally struct {
	Sessions int `json:"sessions"`
	Calls    int `json:"calls"`
	Failures int `json:"failures"`
	Known    int `json:"known"` // calls that had been counted before
}

// Changes lists what a learner has touched.
type Changes struct {
	Projects map[*Project]bool
	Pitfalls map[*Pitfall]bool
	Flows    map[*Flow]bool
	Uses     map[*Use]bool
	Sessions map[string]*Session // by key
}

// Learner adds turns to knowledge. Giving it a turn again, whole or grown, adds only what is new.
type Learner struct {
	Tally
	Changed Changes
	// OnFailure, if set, is told of each new failure.
	OnFailure func(*event.Event)

	knowledge *Knowledge
	load      func(key string) (*Session, error)
	sessions  map[string]*Session
	active    map[string]bool
	consumed  map[ID]bool
}

// NewLearner returns a learner that gets earlier sessions from load, which returns nil for a new one.
func NewLearner(k *Knowledge, load func(key string) (*Session, error)) *Learner {
	l := &Learner{knowledge: k, load: load, active: map[string]bool{}}
	l.Flush()
	return l
}

// Flush returns the changes so far, which the caller must store, and starts afresh.
func (l *Learner) Flush() Changes {
	done := l.Changed
	if len(l.consumed) > 0 {
		l.knowledge.Calls = l.knowledge.Calls.Union(slices.Collect(maps.Keys(l.consumed)))
	}
	l.Changed = newChanges()
	l.sessions, l.consumed = map[string]*Session{}, map[ID]bool{}
	return done
}

// Unflushed is the number of calls consumed since the last Flush.
func (l *Learner) Unflushed() int { return len(l.consumed) }

// SessionKey names a session without revealing its id.
func SessionKey(p event.Place) string { return text.Hash(16, p.Host, p.Session) }

// turn is the state of learning from one Turn.
type turn struct {
	*Learner
	project *Project
	session *Session
	key     string // tells this turn from the session's others
	calls   []call
	failed  map[string]bool // signatures met
}

// Learn takes in one turn. Only a closed turn counts towards flows.
func (l *Learner) Learn(in Turn) error {
	if len(in.Events) == 0 {
		return nil
	}
	first := in.Events[0]
	key := SessionKey(first.Place)
	session, err := l.session(key, first.Time)
	if err != nil {
		return err
	}
	t := turn{Learner: l, session: session, key: first.Agent + "/" + first.Turn, failed: map[string]bool{}}
	anyFresh := t.admit(in.Events)
	if len(t.calls) == 0 || !anyFresh && (!in.Closed || t.counted()) {
		return nil
	}
	t.project = l.knowledge.Project(first.Project)
	l.Changed.Sessions[key], l.Changed.Projects[t.project] = session, true
	if anyFresh && !l.active[key] {
		l.active[key] = true
		l.Sessions++
	}
	if t.once("project", first.Project) {
		t.project.Sessions++
		t.project.Starts = t.project.Starts.with(session.Start)
	}
	t.project.Dir = cmp.Or(first.ProjectDir, t.project.Dir)
	for i := range t.calls {
		t.calls[i].steps = stepsOf(t.calls[i].Event)
	}
	for i, c := range t.calls {
		t.count(c)
		if c.Failure != nil {
			for _, f := range append([]*event.Failure{c.Failure}, c.Failure.Also...) {
				t.failure(i, f)
			}
		}
	}
	t.successes()
	if in.Closed {
		t.flow()
	}
	return nil
}

func (l *Learner) session(key string, start int64) (*Session, error) {
	if s := l.sessions[key]; s != nil {
		return s, nil
	}
	s, err := l.load(key)
	if s == nil {
		s = &Session{Start: start}
	}
	l.sessions[key] = s
	return s, err
}

func callID(e *event.Event) ID { return idOf(e.Host, e.ID) }

// admit keeps each call once, and none that a fork copied from another session.
func (t *turn) admit(events []event.Event) (anyFresh bool) {
	seen := make(map[ID]bool, len(events))
	for i := range events {
		id := callID(&events[i])
		if seen[id] {
			continue
		}
		seen[id] = true
		fresh := !t.consumed[id] && !t.knowledge.Calls.has(id)
		if fresh {
			t.consumed[id], anyFresh = true, true
			t.session.Calls.add(id)
		} else {
			t.Known++
		}
		if fresh || t.session.Calls.has(id) {
			t.calls = append(t.calls, call{Event: &events[i], fresh: fresh})
		}
	}
	return anyFresh
}

// once reports whether this is the first time that the session has seen these words.
func (t *turn) once(words ...string) bool { return t.session.Marks.add(idOf(words...)) }

const maxDays = 120

func (t *turn) count(c call) {
	if c.Skill != "" && t.once("use", t.key, c.Skill) && c.fresh {
		if t.knowledge.Uses == nil {
			t.knowledge.Uses = map[string]*Use{}
		}
		use := cmp.Or(t.knowledge.Uses[c.Skill], &Use{Skill: c.Skill})
		use.Count, use.Last = use.Count+1, max(use.Last, c.Time)
		t.knowledge.Uses[c.Skill], t.Changed.Uses[use] = use, true
	}
	if !c.fresh || c.Tool == "" {
		return
	}
	p := t.project
	t.Calls, p.Calls = t.Calls+1, p.Calls+1
	if c.Failure == nil {
		return
	}
	t.Failures, p.Failures = t.Failures+1, p.Failures+1
	if t.OnFailure != nil {
		t.OnFailure(c.Event)
	}
	p.countDay(time.UnixMilli(c.Time).UTC().Format(time.DateOnly), 1)
}

func (p *Project) countDay(day string, failures int) {
	if p.Days == nil {
		p.Days = map[string]int{}
	}
	if p.Days[day] += failures; len(p.Days) > maxDays {
		delete(p.Days, slices.Min(slices.Collect(maps.Keys(p.Days))))
	}
}

func (t *turn) failure(i int, f *event.Failure) {
	c := t.calls[i]
	t.failed[f.Signature] = true
	firstInTurn := t.once("turn", t.key, f.Signature)
	p := t.project.Pitfalls[f.Signature]
	if p == nil && !c.fresh { // purged since
		return
	}
	if p == nil {
		p = &Pitfall{Signature: f.Signature, Project: t.project.ID, Problem: f.Problem, Subject: f.Subject, Head: f.Head, Command: text.Cut(c.Command, 300)}
		t.project.Pitfalls[f.Signature] = p
	}
	kind := p.Kind()
	culprit, blamed := c.culprit()
	if c.fresh {
		t.Changed.Pitfalls[p] = true
		if kind.Is(classify.Machine) {
			p.OS = runtime.GOOS
		}
		if c.Time >= p.Last && blamed && kind.Class == classify.Lesson && !kind.Is(classify.Standing) {
			p.Trigger, t.project.watched = triggerOf(culprit, f), nil
		}
		p.Last, p.LastHit = max(p.Last, c.Time), max(p.LastHit, c.Time)
		p.Worked = p.Worked[p.Worked.before(p.Last):]
		if firstInTurn {
			p.Count++
		}
		if t.once("session", t.project.ID, f.Signature) {
			if p.Sessions++; kind.Class == classify.Lesson {
				p.Hits = p.Hits.with(t.session.Start)
			}
		}
		if firstInTurn && p.Count <= MaxSamples && f.Error != "" {
			p.Samples = append(p.Samples, c.sample(""))
		}
	}
	if blamed && f == c.Failure && (kind.Class == classify.Lesson || kind.Is(classify.Answerable)) {
		if fix, by := findFix(c, culprit, t.calls[i+1:]); fix != nil && t.once("fix", t.key, f.Signature, fix.Key) && (by.fresh || c.fresh) {
			t.addFix(p, *fix, c.sample(by.Command))
		}
	}
}

func (c call) sample(then string) Sample {
	return Sample{Time: c.Time, Host: c.Host, Command: c.Command, Error: strings.Split(c.Failure.Error, "\n"), Then: then}
}

const maxFixes = 12

func (t *turn) addFix(p *Pitfall, fix Fix, evidence Sample) {
	at := slices.IndexFunc(p.Fixes, func(f Fix) bool { return f.Key == fix.Key })
	if at < 0 && len(p.Fixes) == maxFixes {
		return
	}
	if at < 0 {
		at, p.Fixes = len(p.Fixes), append(p.Fixes, fix)
		if fix.Kind == First {
			evidence.First = fix.Right
		}
		p.Samples = append(p.Samples, evidence)
	}
	p.Fixes[at].Count++
	t.Changed.Pitfalls[p], t.project.watched = true, nil
}

// MergeSamples returns the samples to store: the first few, with those that show a fix taking the place of those that do not.
func MergeSamples(stored, added []Sample) []Sample {
	for _, s := range added {
		at := slices.IndexFunc(stored, func(old Sample) bool { return old.Time == s.Time && old.Command == s.Command })
		if at < 0 && len(stored) >= MaxSamples && s.Then != "" {
			at = slices.IndexFunc(stored, func(old Sample) bool { return old.Then == "" })
		}
		if at >= 0 {
			stored[at] = s
		} else if len(stored) < MaxSamples {
			stored = append(stored, s)
		}
	}
	return stored
}
