package skillgen

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/fix"
)

// Tally counts what was new.
type Tally struct {
	Sessions int `json:"sessions"`
	Calls    int `json:"calls"`
	Failures int `json:"failures"`
	Known    int `json:"known"` // calls that had been counted before
}

// Changes lists what must be stored. The knowledge itself is already up to date.
type Changes struct {
	Projects map[*Project]bool
	Records  []*evidence.Record
	Flows    map[*Flow]bool // one with no turns left is to be removed
	Uses     map[*Use]bool
	Sessions map[string]*Session // by key
	// Gone lists the pitfalls whose records are to be removed.
	Gone []*Pitfall
	// Buried lists the pitfalls that turned out to be purged ones under a new signature.
	Buried []*Pitfall
}

func newChanges() Changes {
	return Changes{Projects: map[*Project]bool{}, Flows: map[*Flow]bool{}, Uses: map[*Use]bool{}, Sessions: map[string]*Session{}}
}

// Archive is what was stored earlier and is not held in Knowledge.
type Archive interface {
	// Session and Record return nil for one that is not stored.
	Session(key string) *Session
	Record(project, signature string) *evidence.Record
	// PurgedAt returns when a purge last left a tombstone for a signature, print or marker in the project.
	PurgedAt(project, what string) (at int64, found bool)
}

// NoArchive is the archive of a learner that stores nothing.
type NoArchive struct{}

// Session finds none.
func (NoArchive) Session(string) *Session { return nil }

// Record finds none.
func (NoArchive) Record(_, _ string) *evidence.Record { return nil }

// PurgedAt finds none.
func (NoArchive) PurgedAt(_, _ string) (int64, bool) { return 0, false }

// Learner adds turns to knowledge. Giving it a turn again, whole or grown, adds only what is new.
type Learner struct {
	Tally
	// Again makes it fill in the episodes of turns that were counted before.
	Again bool
	// OnFailure, if set, is told of each new failure.
	OnFailure func(*event.Event)

	knowledge *Knowledge
	archive   Archive
	now       int64
	active    map[string]bool   // sessions that had something new
	met       map[*Pitfall]bool // pitfalls that had a new failure

	// Since the last Flush.
	changed   Changes
	dossiers  map[*Pitfall]*dossier
	sessions  map[string]*Session
	consumed  map[ID]bool
	unflushed int
	judged    map[string]bool // by a step's identity
}

// NewLearner returns a learner whose evidence counts as stored at that time.
func NewLearner(k *Knowledge, archive Archive, now time.Time) *Learner {
	l := &Learner{knowledge: k, archive: archive, now: now.UnixMilli(), active: map[string]bool{}, met: map[*Pitfall]bool{}}
	l.Flush()
	return l
}

// Flush returns the changes so far, which the caller must store, and starts afresh.
func (l *Learner) Flush() Changes {
	done := l.changed
	for p, d := range l.dossiers {
		d.record.Counts = p.Counts
		done.Records = append(done.Records, d.close())
	}
	if len(l.consumed) > 0 {
		l.knowledge.Calls = l.knowledge.Calls.Union(slices.Collect(maps.Keys(l.consumed)))
	}
	l.changed, l.dossiers = newChanges(), map[*Pitfall]*dossier{}
	l.sessions, l.consumed, l.unflushed = map[string]*Session{}, map[ID]bool{}, 0
	return done
}

// Unflushed is the number of calls learned from since the last Flush.
func (l *Learner) Unflushed() int { return l.unflushed }

// touch returns the pitfall's dossier, which the next Flush stores.
func (l *Learner) touch(p *Pitfall) *dossier {
	if l.dossiers[p] == nil {
		var stored *evidence.Record
		if p.Count > 0 {
			stored = l.archive.Record(p.Project, p.Signature)
		}
		l.dossiers[p] = openDossier(cmp.Or(stored, &evidence.Record{Signature: p.Signature, Project: p.Project}))
	}
	return l.dossiers[p]
}

// SessionKey names a session without revealing its id.
func SessionKey(p event.Place) string { return text.Hash(16, p.Host, p.Session) }

func (l *Learner) session(key string, start int64) *Session {
	if l.sessions[key] == nil {
		l.sessions[key] = cmp.Or(l.archive.Session(key), &Session{Start: start, Stored: l.now})
	}
	return l.sessions[key]
}

// turn is the state of learning from one Turn.
type turn struct {
	*Learner
	project    *Project
	session    *Session
	sessionKey string
	key        string // tells this turn from the session's others
	calls      []call
	failed     map[string]bool    // signatures met
	cured      map[[2]string]bool // each signature with each of its cures
}

// call is an event within its turn.
type call struct {
	fix.Call
	event *event.Event
	id    ID
	fresh bool // not consumed before
}

// Learn takes in one turn. Only a closed turn counts towards flows.
func (l *Learner) Learn(in Turn) {
	if len(in.Events) == 0 {
		return
	}
	first := in.Events[0]
	t := turn{Learner: l, sessionKey: SessionKey(first.Place), key: first.Agent + "/" + first.Turn}
	t.session = l.session(t.sessionKey, first.Time)
	if t.admit(in.Events); len(t.calls) == 0 {
		return
	}
	work := t.plan(in)
	if work == (plan{}) {
		return
	}
	t.enter(first)
	l.unflushed += len(t.calls)
	if work.calls && !l.active[t.sessionKey] {
		l.active[t.sessionKey] = true
		l.Sessions++
	}
	for i, c := range t.calls {
		if c.event.Failure != nil {
			refileEvent(c.event)
		}
		t.calls[i].Call = fix.Parse(evidence.CallOf(c.event), c.event.Line, c.event.ProjectDir)
	}
	for i, c := range t.calls {
		t.countSkill(c)
		t.countCall(c)
		t.project.Landmarks.add(c.event.Landmark)
		if c.Failed() && work.episodes {
			t.failures(i)
		} else if c.Failed() {
			t.failed[c.Filed.Signature] = true
		}
	}
	if work.successes {
		t.successes()
	}
	if work.flow {
		t.flow()
	}
	if work.habits {
		t.procedure()
		t.tasks()
		t.lookups()
		t.paths()
	}
}

// plan is what a turn has to give.
type plan struct{ calls, episodes, successes, flow, habits bool }

func (t *turn) plan(in Turn) plan {
	if grown := slices.ContainsFunc(t.calls, func(c call) bool { return c.fresh }); grown {
		return plan{calls: true, episodes: true, successes: true, flow: in.Closed, habits: in.Closed}
	}
	first := in.Events[0]
	if t.knowledge.Projects[first.Project] == nil || t.purgedSince(first.Project, WholeProject, first.Time) {
		return plan{}
	}
	_, flowRecorded := t.anchor()
	// Older failures may just have arrived, which this turn went on to avoid.
	work := plan{episodes: t.Again, successes: t.Again || len(t.met) > 0, flow: in.Closed && !flowRecorded}
	mayRepeatPurged := t.purgedSince(first.Project, AnyEvidence, first.Time)
	work.habits = in.Closed && (work.flow || t.Again) && !mayRepeatPurged
	return work
}

// admit keeps each call once, and none that a fork copied from another session.
func (t *turn) admit(events []event.Event) {
	seen := make(map[ID]bool, len(events))
	t.calls = make([]call, 0, len(events))
	for i := range events {
		id := evidence.IDOf(events[i].Host, events[i].ID)
		if seen[id] {
			continue
		}
		seen[id] = true
		fresh := !t.consumed[id] && !t.knowledge.Calls.Has(id)
		if fresh {
			t.consumed[id] = true
			t.session.Calls.Add(id)
		} else {
			t.Known++
		}
		if fresh || t.session.Calls.Has(id) {
			t.calls = append(t.calls, call{event: &events[i], id: id, fresh: fresh})
		}
	}
}

// enter counts the session for the turn's project.
func (t *turn) enter(first event.Event) {
	t.project, t.failed, t.cured = t.knowledge.Project(first.Project), map[string]bool{}, map[[2]string]bool{}
	t.changed.Sessions[t.sessionKey], t.changed.Projects[t.project] = t.session, true
	countedEarlier := slices.ContainsFunc(t.project.Formerly, func(id string) bool { return t.session.Marks.Has(markProject.of(id)) })
	if !countedEarlier && t.once(markProject, first.Project) {
		t.project.Sessions++
		t.project.Starts = t.project.Starts.With(t.session.Start)
	}
	t.project.noteFolder(first)
	t.project.seenIn(first.ProjectDir, t.session.Start)
}

// mark is a kind of thing that a session counts only once.
type mark string

const (
	markProject mark = "project"
	markSkill   mark = "use"
	markTurn    mark = "turn"
	markSession mark = "session"
	markFlow    mark = "flow"
	markUsed    mark = "used"
	markWorked  mark = "worked"
)

func (m mark) of(words ...string) ID { return evidence.IDOf(append([]string{string(m)}, words...)...) }

// once reports whether this is the first time that the session has seen these words.
func (t *turn) once(m mark, words ...string) bool { return t.session.Marks.Add(m.of(words...)) }

// oncePer is once for a pitfall, under whatever signature it was counted.
func (t *turn) oncePer(p *Pitfall, m mark, within string) bool {
	countedEarlier := slices.ContainsFunc(p.Formerly, func(old string) bool { return t.session.Marks.Has(m.of(within, old)) })
	return !countedEarlier && t.once(m, within, p.Signature)
}

func (t *turn) countSkill(c call) {
	name := c.event.Skill
	if name == "" || !t.once(markSkill, t.key, name) || !c.fresh {
		return
	}
	if t.knowledge.Uses == nil {
		t.knowledge.Uses = map[string]*Use{}
	}
	use := cmp.Or(t.knowledge.Uses[name], &Use{Skill: name})
	use.Count, use.Last = use.Count+1, max(use.Last, c.event.Time)
	t.knowledge.Uses[name], t.changed.Uses[use] = use, true
}

func (t *turn) countCall(c call) {
	if !c.fresh || c.Tool == "" {
		return
	}
	p := t.project
	t.Calls, p.Calls = t.Calls+1, p.Calls+1
	if !c.Failed() {
		return
	}
	t.Failures, p.Failures = t.Failures+1, p.Failures+1
	if t.OnFailure != nil {
		t.OnFailure(c.event)
	}
	p.countDay(time.UnixMilli(c.event.Time).UTC().Format(time.DateOnly), 1)
}

const maxDays = 120

func (p *Project) countDay(day string, failures int) {
	if p.Days == nil {
		p.Days = map[string]int{}
	}
	if p.Days[day] += failures; len(p.Days) > maxDays {
		delete(p.Days, slices.Min(slices.Collect(maps.Keys(p.Days))))
	}
}

// AddSkeleton counts turns that another tool recorded with no commands.
// Given the same key again, it adds only what the count has grown by.
func (l *Learner) AddSkeleton(key, projectID, skeleton string, turns int, last int64) {
	key = SessionKey(event.Place{Session: key})
	session := l.session(key, last)
	if turns <= session.Turns || skeleton == "" {
		return
	}
	project := l.knowledge.Project(projectID)
	l.changed.Flows[project.AddFlow(&Flow{Skeleton: skeleton, Count: turns - session.Turns, Last: last, Stored: l.now})] = true
	session.Turns, l.changed.Sessions[key], l.changed.Projects[project] = turns, session, true
}
