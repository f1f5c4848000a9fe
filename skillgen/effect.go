package skillgen

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/fix"
	"github.com/retro/retro/skillgen/step"
)

// triggerOf returns how to know the failed command again. Only a lesson that a passing run can repeal has a trigger.
func triggerOf(failed fix.Call) (t evidence.Trigger, watched bool) {
	label := failed.Filed
	problem := classify.ProblemByID(label.Problem)
	s, blamed := failed.Culprit()
	if !blamed || problem.Class != classify.Lesson || problem.Is(classify.Standing) {
		return t, false
	}
	namesSubject := label.Subject != "" && classify.Names(s.Command, label.Subject)
	switch {
	case problem.ID == classify.MissingCommand && s.Args[0] == label.Subject, failed.LacksWrapperOf(s):
		t = evidence.Trigger{Head: label.Subject}
	case problem.ID == classify.UnknownFlag && len(s.Head) > 1 && classify.IsArg(s.Args[1], label.Subject): // with any subcommand
		t = evidence.Trigger{Head: s.Args[0], Arg: label.Subject, Dir: s.Folder()}
	case problem.Category == classify.CategoryUsage && namesSubject:
		t = evidence.Trigger{Head: s.Name, Arg: label.Subject, Dir: s.Folder()}
	case step.Plain(s.Words...):
		t = evidence.Trigger{Head: s.Name, Exact: s.Identity()}
	}
	return t, true
}

func programOf(t evidence.Trigger) string {
	program, _, _ := strings.Cut(t.Head, " ")
	return shell.Program(program)
}

func matches(t evidence.Trigger, s step.Step) bool {
	switch {
	case t.Exact != "":
		return t.Exact == s.Identity()
	case t == evidence.Trigger{Head: t.Head} && s.IsWrappedIn(t.Head):
		return true
	case t.Head == "" || !strings.HasPrefix(s.Name+" ", t.Head+" "):
		return false
	case t.Arg != "" && !classify.Names(s.Command, t.Arg):
		return false
	case t.Env != "" && !slices.Contains(s.Env, t.Env):
		return false
	}
	return t.Dir == "" || t.Dir == s.Folder()
}

// command recognises what failed. A pitfall with no trigger is known by its head, once it has a fix to measure.
func (p *Pitfall) command() evidence.Trigger {
	if p.Trigger.Head == "" && p.Fix() != nil && !p.Kind().Is(classify.OfParameters) {
		return evidence.Trigger{Head: p.Head}
	}
	return p.Trigger
}

// watching lists the pitfalls whose command or fix starts with the step's program, or with one of its wrappers.
func (p *Project) watching(s step.Step) []*Pitfall {
	if p.watched == nil {
		p.watched = map[string][]*Pitfall{}
		for _, pitfall := range p.Pitfalls {
			failing := programOf(pitfall.command())
			if pitfall.command().Head != "" {
				p.watched[failing] = append(p.watched[failing], pitfall)
			}
			if f := pitfall.Fix(); f != nil && programOf(f.Use) != failing {
				p.watched[programOf(f.Use)] = append(p.watched[programOf(f.Use)], pitfall)
			}
		}
	}
	found := p.watched[s.Program()]
	for _, wrapper := range s.Wrappers {
		found = slices.Concat(found, p.watched[wrapper])
	}
	return found
}

// successes notes the turns that used a fix, and those in which a failing command worked without one.
func (t *turn) successes() {
	t.runs()
	fixed := map[*Pitfall]bool{}
	for _, c := range t.calls {
		for _, s := range c.Steps {
			if !s.Worked {
				t.noteIfFound(c, s)
				continue
			}
			t.project.noteFlags(s)
			for _, p := range t.project.watching(s) {
				if !t.failed[p.Signature] {
					fixed[p] = t.success(p, c, s, fixed) || fixed[p]
				}
			}
		}
	}
}

// success counts one step that worked for a pitfall, and reports whether it was the fix.
func (t *turn) success(p *Pitfall, c call, s step.Step, fixed map[*Pitfall]bool) (usesFix bool) {
	f, usedToFail := p.Fix(), matches(p.Trigger, s)
	looksLikeFix := f != nil && matches(f.Use, s)
	// The failing command is also the fix only when the fix adds a variable to it.
	if looksLikeFix && (!usedToFail || f.Use.Env != "") {
		if t.mayCount(c, p) && t.oncePer(p, markUsed, t.key) {
			p.Used, p.LastHit = p.Used+1, max(p.LastHit, c.event.Time)
			t.touch(p)
		}
		return true
	}
	wasPrepared := fixed[p] && f.Kind == fix.First
	isNews := c.event.Time >= p.Last && len(p.Worked) < healingTurns
	workedByItself := usedToFail && !wasPrepared
	if workedByItself && isNews && t.mayCount(c, p) && t.oncePer(p, markWorked, t.key) {
		p.Worked = p.Worked.With(c.event.Time)
		t.touch(p)
	}
	return false
}

// mayCount also accepts a success that arrived before its pitfall was known, though it happened later.
func (t *turn) mayCount(c call, p *Pitfall) bool {
	if c.fresh {
		return true
	}
	knowsWhatItCounted := t.session.Stored != 0 // a session of format 1 does not
	foundOnRereading := t.Again && knowsWhatItCounted
	arrivedEarly := t.met[p] || foundOnRereading
	return arrivedEarly && c.event.Time > p.First
}

// runs notes the session for each pitfall whose command or fix it ran, however that ended.
// It asks nothing of a call's freshness, so that reading a transcript again fills in hits and misses alike.
func (t *turn) runs() {
	for _, c := range t.calls {
		for _, s := range c.Steps {
			for _, p := range t.project.watching(s) {
				f := p.Fix()
				ranFix := f != nil && matches(f.Use, s)
				if ranIt := ranFix || matches(p.command(), s); ranIt && c.event.Time >= p.First {
					t.ran(p)
				}
			}
		}
	}
	for signature := range t.failed {
		p := t.project.Pitfalls[signature]
		// Where only its failures can be seen, every session would count as a hit.
		isWatched := p != nil && p.command().Head != ""
		if isWatched && slices.Contains(p.Hits, t.session.Start) {
			t.ran(p)
		}
	}
}

const markRan mark = "ran"

func (t *turn) ran(p *Pitfall) {
	if t.oncePer(p, markRan, "") {
		p.Runs = p.Runs.With(t.session.Start)
		t.touch(p)
	}
}

// Share is how many of the sessions that ran a command, or its fix, hit its failure.
type Share struct {
	Hit      int `json:"hit"`
	Sessions int `json:"sessions"`
}

// with adds some sessions, given those of them that did not hit the failure.
func (s Share) with(runs, spared int) Share { return Share{s.Hit + runs - spared, s.Sessions + runs} }

// Effect compares the sessions before and after a skill went live.
type Effect struct {
	Before Share `json:"before"`
	After  Share `json:"after"`
	// Enough is false while either side has too few sessions to mean anything.
	Enough bool `json:"enough"`
}

// A lesson usually goes live after two sessions, so two must do for the time before.
const minBefore, minAfter = 2, 3

// Effect measures a lesson in the projects of scope that have met it, and returns how many turns used the fix.
// The effect is nil if no session is known to have run it. A hit that was counted with no runs beside it is left out.
func (k *Knowledge) Effect(lesson, scope string, promoted int64) (effect *Effect, used int) {
	var before, after Share
	for _, project := range k.Within(scope) {
		p := project.Pitfalls[lesson]
		if p == nil {
			continue
		}
		spared := p.Runs.Except(p.Hits)
		before = before.with(p.Runs.Before(promoted), spared.Before(promoted))
		after = after.with(len(p.Runs)-p.Runs.Before(promoted), len(spared)-spared.Before(promoted))
		used += p.Used
	}
	if before.Sessions+after.Sessions == 0 {
		return nil, used
	}
	return &Effect{Before: before, After: after, Enough: before.Sessions >= minBefore && after.Sessions >= minAfter}, used
}

// Within returns the projects that a scope covers.
func (k *Knowledge) Within(scope string) map[string]*Project {
	if scope == Global {
		return k.Projects
	}
	if p := k.Projects[scope]; p != nil {
		return map[string]*Project{scope: p}
	}
	return nil
}
