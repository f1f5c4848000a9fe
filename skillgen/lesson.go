package skillgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/fix"
	"github.com/retro/retro/skillgen/safety"
)

// Global is the scope of a machine-wide lesson.
const Global = snapshot.Global

// Policy is what settings and people's decisions say about lessons.
type Policy struct {
	RepeatThreshold, FlowThreshold int
	Lang                           text.Lang
	OS                             string
	// Refused reports whether a person rejected or forgot the lesson there.
	Refused func(lesson, scope string) bool
	// Approved reports whether a person approved a skill for the lesson there.
	Approved func(lesson, scope string) bool
	// Pinned reports whether a person chose the lesson's scope.
	Pinned func(lesson string) bool
	// Documented reports whether the project already tells its agents to run all these commands.
	Documented func(p *Project, commands []string) bool
	// Mentioned reports whether its instructions speak of a command in any way, and Disowned whether they say that it is not to be run.
	Mentioned, Disowned func(p *Project, command string) bool
	// Forbidden reports whether they say so of any command of a line, or of its start.
	Forbidden func(p *Project, line string) bool
	// Checkout answers for the project's files as they are now.
	Checkout func(p *Project) safety.Checkout
	// CloneOf maps each project that waits to be joined to another to that one.
	CloneOf map[string]string
}

// Lesson is a pitfall with its fix, or a routine: what one skill teaches.
type Lesson struct {
	ID      string // a signature, or a routine's lesson
	Scope   string
	Count   int // turns
	LastHit int64
	Stale   bool
	// Documented is set when the project's own instructions give the fix.
	Documented bool
	// Mentioned is set when they speak of one of the routine's steps.
	Mentioned bool
	// heldHere is why the project's files do not bear out one of the routine's steps.
	heldHere     safety.Hold
	testsOnePart bool

	Pitfall  *Pitfall
	Fix      *Fix
	Projects []string // where a machine-wide fix held

	Routine *Routine
	Met     []*Lesson // pitfalls on the routine's way
}

// Hold says why the lesson must wait for review, if it must.
func (l *Lesson) Hold() safety.Hold {
	if l.Fix != nil {
		return l.Fix.Hold
	}
	if l.Routine.Kind == LintRules {
		return safety.ChosenName
	}
	return cmp.Or(safety.JudgeRoutine(safety.Routine{
		ChecksEdits:  l.Routine.Kind == Checking,
		HasHeldStep:  slices.ContainsFunc(l.Routine.Steps, func(s Step) bool { return s.Waits }),
		HasLeadIn:    slices.ContainsFunc(l.Routine.Steps, Step.isLeadIn),
		TestsOnePart: l.testsOnePart,
		IsMentioned:  l.Mentioned,
	}), l.heldHere)
}

// Held reports whether the lesson must wait for review.
func (l *Lesson) Held() bool { return l.Hold() != safety.None }

// Recurs asks more of a fix that a person must read: it must have cured as often as the failure must recur.
func (l *Lesson) Recurs(threshold int) bool {
	switch {
	case l.Routine != nil: // it was mined by its own threshold
		return true
	case l.Fix.Kind == fix.Again: // to retry must be what mostly helps
		return l.Fix.Count >= threshold && 2*l.Fix.Count >= l.Count
	case l.Held():
		return l.Fix.Count >= threshold
	}
	return l.Count >= threshold
}

// OS is the only system on which the lesson holds, or "".
func (l *Lesson) OS() string {
	if l.Fix == nil || l.Fix.SetUp {
		return ""
	}
	return l.Pitfall.OS
}

// Basis changes exactly when the lesson does, in whatever language it is written.
func (l *Lesson) Basis() string {
	if l.Routine == nil {
		return l.Fix.Key + l.Scope + l.OS() + l.Fix.Dir
	}
	parts := Commands(l.Routine.Steps)
	if l.Routine.namesFolders() {
		parts = append(parts, "by folder")
	}
	for _, met := range l.Met {
		parts = append(parts, met.Basis())
	}
	return text.Hash(8, parts...) + l.Scope
}

// RestsOn reports whether a Basis is that of a lesson with this fix, in whatever scope.
func RestsOn(basis string, f *Fix) bool { return f != nil && strings.HasPrefix(basis, f.Key) }

// Lessons is what could be taught.
type Lessons struct {
	ByProject map[string][]*Lesson
	Global    []*Lesson
}

// Lessons returns every lesson that is neither refused nor healed, however few its turns.
func (k *Knowledge) Lessons(policy Policy) Lessons {
	all := Lessons{ByProject: map[string][]*Lesson{}}
	type lessonFix struct{ lesson, fix, example string }
	sameFix := map[lessonFix][]*Lesson{}
	for _, id := range slices.Sorted(maps.Keys(k.Projects)) {
		if id == project.Unknown {
			continue
		}
		all.ByProject[id] = k.Projects[id].lessons(policy)
		for _, l := range all.ByProject[id] {
			if len(k.Projects) > 1 && l.mayWiden(policy) {
				key := lessonFix{l.ID, l.Fix.Key, l.Fix.Dir}
				if l.Fix.Particular { // one project's arguments stay out of the others
					key.example += l.Fix.Wrong
				}
				sameFix[key] = append(sameFix[key], l)
			}
		}
	}
	for _, group := range sameFix {
		if spanRepositories(group, policy) && !policy.Pinned(group[0].ID) {
			all.Global = append(all.Global, widened(group))
		}
	}
	slices.SortFunc(all.Global, func(a, b *Lesson) int {
		return cmp.Or(strings.Compare(a.ID, b.ID), b.Count-a.Count, strings.Compare(a.Fix.Key, b.Fix.Key), strings.Compare(a.Fix.Dir+a.Fix.Wrong, b.Fix.Dir+b.Fix.Wrong))
	})
	all.Global = slices.CompactFunc(all.Global, func(a, b *Lesson) bool { return a.ID == b.ID })
	return all
}

// mayWiden reports whether the lesson counts towards a machine-wide one.
// One project's layout says little about another's, so it takes more to carry that over.
func (l *Lesson) mayWiden(policy Policy) bool {
	if l.Fix == nil || safety.RestsOnCheckout(l.Fix.Wrong, l.Fix.Right) {
		return false
	}
	aboutProgram := l.Pitfall.Kind().Is(classify.Portable) && l.Fix.Kind != fix.First
	return aboutProgram || l.Count >= policy.RepeatThreshold
}

// widened joins the lessons of several projects that have one fix.
func widened(group []*Lesson) *Lesson {
	shared, pitfall := *group[0].Fix, *group[0].Pitfall
	wide := &Lesson{ID: group[0].ID, Scope: Global, Pitfall: &pitfall, Fix: &shared, Stale: true}
	var holds []safety.Hold
	shared.Count = 0
	for _, l := range group {
		shared.Count += l.Fix.Count
		pitfall.MetOn(l.Pitfall.OS)
		wide.Count, wide.LastHit, wide.Stale = wide.Count+l.Count, max(wide.LastHit, l.LastHit), wide.Stale && l.Stale
		wide.Projects, holds = append(wide.Projects, l.Scope), append(holds, l.Fix.Hold)
	}
	wide.Documented = !slices.ContainsFunc(group, func(l *Lesson) bool { return !l.Documented })
	shared.Hold = safety.Weigh(safety.Evidence{Seen: holds})
	return wide
}

// LessonOf returns what the pitfall teaches, or nil if it has no fix that can be told.
func (p *Project) LessonOf(pitfall *Pitfall) *Lesson {
	best := pitfall.Fix()
	if best == nil || strings.Contains(best.Right, redact.Mark) {
		return nil
	}
	return &Lesson{ID: pitfall.Signature, Scope: p.ID, Count: pitfall.Count, LastHit: pitfall.LastHit, Stale: p.Stale(pitfall.LastHit), Pitfall: pitfall, Fix: best}
}

func (p *Project) lessons(policy Policy) []*Lesson {
	var lessons []*Lesson
	for _, pitfall := range p.Pitfalls {
		if l := p.LessonOf(pitfall); l != nil && !pitfall.Healed() && !policy.Refused(l.ID, p.ID) {
			l.Documented = p.documents(l, policy)
			if hold := p.objection(l, policy); hold != safety.None {
				held := *l.Fix
				held.Hold, l.Fix = hold, &held
			}
			lessons = append(lessons, l)
		}
	}
	byID := func(l *Lesson, id string) int { return strings.Compare(l.ID, id) }
	slices.SortFunc(lessons, func(a, b *Lesson) int { return byID(a, b.ID) })
	fixes := lessons
	barred := p.barredFixes(policy)
	routines := slices.Concat(p.Routines(policy.FlowThreshold), p.Habits(policy.FlowThreshold))
	isToldElsewhere := func(s Step) bool {
		inRoutine := slices.ContainsFunc(routines, func(r Routine) bool { return slices.ContainsFunc(r.Steps, s.sameCommand) })
		isFix := slices.ContainsFunc(fixes, func(l *Lesson) bool { return s.runs(l.Fix) })
		return inRoutine || isFix || slices.ContainsFunc(barred, s.runs) || policy.Documented(p, []string{s.Command()})
	}
	for _, mined := range slices.Concat(routines, p.usualTasks(isToldElsewhere), p.proposedLintRules(policy)) {
		r := mined.without(barred)
		isPastHabit := r.Kind == Procedure && p.Stale(r.Last)
		if !r.teaches() || isPastHabit {
			continue
		}
		if policy.Refused(r.Lesson, p.ID) || policy.Documented(p, Commands(r.Steps)) {
			continue
		}
		l := &Lesson{ID: r.Lesson, Scope: p.ID, Count: r.Count, LastHit: r.Last, Stale: p.Stale(r.Last), Routine: &r}
		l.Mentioned = r.Kind == Checking && slices.ContainsFunc(r.Steps, func(s Step) bool { return policy.Mentioned(p, cmp.Or(s.Head, s.General)) })
		if r.Kind == Checking {
			l.heldHere, l.testsOnePart = p.judgeSteps(r.Steps, policy), slices.ContainsFunc(Commands(r.Steps), safety.NamesSomeTests)
		}
		for _, signature := range r.Met {
			if at, found := slices.BinarySearchFunc(fixes, signature, byID); found && fixes[at].onWayOf(r, policy) {
				l.Met = append(l.Met, fixes[at])
			}
		}
		lessons = append(lessons, l)
	}
	return lessons
}

func (l *Lesson) onWayOf(r Routine, policy Policy) bool {
	isLiveEverywhere := !l.Held() && l.Count >= policy.RepeatThreshold && l.OS() == ""
	return isLiveEverywhere && !l.Documented && slices.ContainsFunc(r.Steps, func(s Step) bool {
		return s.Head == l.Pitfall.Head || s.Head == l.Fix.Use.Head
	})
}
