package store

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/retro/retro/review/guide"
	"github.com/retro/retro/skillgen"
	"github.com/retro/retro/skillgen/safety"
)

// LessonKey is equal for lessons that may be one. Routines share a key, since they match by likeness.
func LessonKey(lesson string) string {
	if skillgen.IsRoutine(lesson) {
		return "flow"
	}
	return lesson
}

// Scoped is a lesson within a scope.
type Scoped struct{ Lesson, Scope string }

// Refusals returns the lessons that a person rejected or forgot, by LessonKey.
func (v *View) Refusals() map[string][]Scoped {
	refusals := map[string][]Scoped{}
	add := func(lesson, scope string) {
		if key := LessonKey(lesson); lesson != "" {
			refusals[key] = append(refusals[key], Scoped{lesson, v.Resolve(scope)})
		}
	}
	for _, d := range v.index.Decisions {
		add(d.Lesson, d.Scope)
	}
	for _, sk := range v.index.Skills {
		if sk.Forgotten() {
			add(sk.Learned.Lesson, sk.LastScope)
			add(sk.Learned.Lesson, sk.Learned.Scope)
		}
	}
	return refusals
}

// Policy returns the settings and decisions that the learner must respect.
func (v *View) Policy() skillgen.Policy {
	refusals, tombstones, pinned := v.Refusals(), map[string]bool{}, map[string]bool{}
	for _, d := range v.index.Decisions {
		if d.Purged != "" {
			tombstones[d.Purged] = true
		}
	}
	approved := map[Scoped]bool{}
	for _, sk := range v.index.Skills {
		if sk.Pinned && sk.Live() {
			pinned[sk.Lesson] = true
		}
		if sk.Reviewed() && sk.Lesson != "" {
			approved[Scoped{sk.Lesson, v.Resolve(sk.Scope)}] = true
		}
	}
	purged := func(lesson, scope string) bool {
		return len(tombstones) > 0 && slices.ContainsFunc(append(v.Knowledge().IDsOf(scope), skillgen.Global), func(id string) bool {
			return tombstones[Tombstone(lesson, id)]
		})
	}
	// While their alias waits, clones share one skill, and so what is decided about it.
	cloneOf := v.cloneOf()
	reaches := func(decidedIn, scope string) bool {
		return decidedIn == skillgen.Global || cmp.Or(cloneOf[decidedIn], decidedIn) == cmp.Or(cloneOf[scope], scope)
	}
	return skillgen.Policy{
		RepeatThreshold: v.Settings.RepeatThreshold, FlowThreshold: v.Settings.FlowThreshold, Lang: v.Settings.Lang(), OS: runtime.GOOS,
		Pinned:     func(lesson string) bool { return pinned[lesson] },
		Documented: v.documented,
		Mentioned:  func(p *skillgen.Project, command string) bool { return v.guideOf(p).Mentions(command) },
		Disowned:   func(p *skillgen.Project, command string) bool { return v.guideOf(p).Disowns(command) },
		Forbidden:  func(p *skillgen.Project, line string) bool { return v.guideOf(p).ForbidsAny(line) },
		Checkout:   checkoutOf,
		Approved: func(lesson, scope string) bool {
			return approved[Scoped{lesson, scope}] || approved[Scoped{lesson, skillgen.Global}]
		},
		CloneOf: cloneOf,
		Refused: func(lesson, scope string) bool {
			return purged(lesson, scope) || slices.ContainsFunc(refusals[LessonKey(lesson)], func(r Scoped) bool {
				return reaches(r.Scope, scope) && skillgen.SameLesson(r.Lesson, lesson)
			})
		},
	}
}

// documented reports whether the project's own instructions say to run every one of the commands.
func (v *View) documented(p *skillgen.Project, commands []string) bool {
	return p.Dir != "" && !slices.ContainsFunc(commands, func(command string) bool { return !v.guideOf(p).Tells(command) })
}

func (v *View) guideOf(p *skillgen.Project) *guide.Guide {
	if p.Dir == "" {
		return &guide.Guide{}
	}
	if v.guides == nil {
		v.guides = map[string]*guide.Guide{}
	}
	if v.guides[p.Dir] == nil {
		v.guides[p.Dir] = guide.Read(guide.Checkout(p.Dir))
	}
	return v.guides[p.Dir]
}

func checkoutOf(p *skillgen.Project) safety.Checkout {
	if p.Dir == "" {
		return guide.Files{}
	}
	return guide.Files{Dir: guide.Checkout(p.Dir)}
}
