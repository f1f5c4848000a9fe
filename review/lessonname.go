package review

import (
	"fmt"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// nameFor returns the name under which the lesson waits already, or else a free one.
func (r *reconciler) nameFor(l *skillgen.Lesson) string {
	for _, p := range r.drafted[store.LessonKey(l.ID)] {
		isCurrent := p.Edited || p.Origin == store.Model || p.Origin == store.Machine && p.Basis == l.Basis()
		if isCurrent && r.Resolve(p.Scope) == l.Scope && skillgen.SameLesson(p.Lesson, l.ID) {
			return p.Name
		}
	}
	return r.freeName(l, func(name string) bool { return r.wanted[name] || r.stillWanted(name) })
}

// freeName returns the lesson's own name if it is free, else that name with a stable suffix.
func (v *View) freeName(l *skillgen.Lesson, taken func(string) bool) string {
	name := l.Name()
	for n := 0; taken(name) || !v.isFreeFor(name, l); n++ {
		name = skill.WithSuffix(l.Name(), l.ID, l.Scope, fmt.Sprint(n))
	}
	return name
}

// isFreeFor reports whether a name holds nothing but the machine's own work on that lesson.
func (v *View) isFreeFor(name string, l *skillgen.Lesson) bool {
	isThisLesson := func(lesson, scope string) bool {
		return skillgen.SameLesson(lesson, l.ID) && (v.Covers(scope, l.Scope) || l.Scope == skillgen.Global)
	}
	if p := v.Waiting(name); p != nil {
		if isItsProposal := p.Automatic() && isThisLesson(p.Lesson, p.Scope); !isItsProposal {
			return false
		}
	}
	sk := v.Skill(name)
	if !sk.Live() && sk.State == "" {
		return !v.Copies.Occupied(name)
	}
	mayReturn := !sk.Live() && !sk.Forgotten() && !sk.KnownToSource()
	isLearners := sk.Automatic() || mayReturn
	return isLearners && isThisLesson(sk.Learned.Lesson, sk.Learned.Scope) && !v.Copies.Occupied(name)
}
