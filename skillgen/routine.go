package skillgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Routine is a list of commands that recurs across a project's flows.
type Routine struct {
	Lesson string // names the jobs that it does; see SameLesson
	Steps  []Step
	Count  int // turns that ran all the steps in this order
	Last   int64
	Met    []string
}

const routinePrefix = "flow|"

// IsRoutine reports whether a lesson is a routine's and not a pitfall's signature.
func IsRoutine(lesson string) bool { return strings.HasPrefix(lesson, routinePrefix) }

// SameLesson reports whether two lesson ids are one lesson. Routines are when
// they share at least half of the shorter one's jobs, so that a decision
// about a routine outlasts a small change to it.
func SameLesson(a, b string) bool {
	if a == b || !IsRoutine(a) || !IsRoutine(b) {
		return a == b
	}
	jobsA, jobsB := strings.Split(a[len(routinePrefix):], "."), strings.Split(b[len(routinePrefix):], ".")
	return 2*(len(jobsA)-len(without(jobsA, jobsB))) >= min(len(jobsA), len(jobsB))
}

// RoutineOf makes a routine of steps, whatever their count.
func RoutineOf(steps []Step) Routine {
	var jobs []string
	for _, s := range steps {
		jobs = append(jobs, s.Job)
	}
	slices.Sort(jobs)
	return Routine{Lesson: routinePrefix + strings.Join(slices.Compact(jobs), "."), Steps: steps}
}

type mining struct {
	threshold int
	routines  []Routine
}

// maxCandidates bounds the mining in a project with a very long history.
const maxCandidates = 200

// Routines returns the project's routines that at least threshold turns ran, best first, none like another.
func (p *Project) Routines(threshold int) []Routine {
	if p.mined != nil && p.mined.threshold == threshold {
		return p.mined.routines
	}
	var flows []*Flow
	turnsWith := map[string]int{}
	for _, f := range p.Flows {
		if f.Count > 0 && len(f.Steps) > 0 {
			flows = append(flows, f)
			for _, s := range f.Steps {
				turnsWith[s.key()] += f.Count
			}
		}
	}
	slices.SortFunc(flows, func(a, b *Flow) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Key, b.Key)) })
	candidates := map[string]Routine{}
	consider := func(steps []Step) {
		id := strings.Join(Commands(generalised(steps)), "\n")
		if _, known := candidates[id]; !known && len(steps) > 0 && len(candidates) < maxCandidates {
			candidates[id] = supported(steps, flows)
		}
	}
	for _, f := range flows {
		// A step that is rare in the project is this turn's own business.
		steps := slices.DeleteFunc(slices.Clone(f.Steps), func(s Step) bool { return turnsWith[s.key()] < threshold })
		for from := range steps {
			consider(steps[from:])
		}
	}
	var picked []Routine
	for _, id := range slices.SortedFunc(maps.Keys(candidates), func(a, b string) int {
		return cmp.Or(candidates[b].worth(p)-candidates[a].worth(p), strings.Compare(a, b))
	}) {
		r := candidates[id]
		if r.Count >= threshold && !slices.ContainsFunc(picked, func(other Routine) bool { return SameLesson(other.Lesson, r.Lesson) }) {
			picked = append(picked, r)
		}
	}
	p.mined = &mining{threshold, picked}
	return picked
}

// worth favours a routine that is current, and that does several jobs with no step to spare.
func (r Routine) worth(p *Project) int {
	if p.Stale(r.Last) {
		return 0
	}
	jobs := strings.Count(r.Lesson, ".") + 1
	return 10 * r.Count * jobs * jobs * jobs / len(r.Steps)
}

func generalised(steps []Step) []Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Exact = ""
	}
	return steps
}

// supported counts the flows that run steps in order. One command alone counts only as a check of edits.
func supported(steps []Step, flows []*Flow) Routine {
	r := RoutineOf(slices.Clone(steps))
	var found []Step
	for _, f := range flows {
		found = found[:0]
		for _, s := range f.Steps {
			if n := len(found); n < len(steps) && s.General == steps[n].General && s.Dir == steps[n].Dir {
				found = append(found, s)
			}
		}
		if len(found) < len(steps) || len(steps) == 1 && !f.Checks {
			continue
		}
		r.Count, r.Last, r.Met = r.Count+f.Count, max(r.Last, f.Last), append(r.Met, f.Met...)
		for i, s := range found {
			if s.Exact != r.Steps[i].Exact {
				r.Steps[i].Exact = ""
			}
		}
	}
	slices.Sort(r.Met)
	r.Met = slices.Compact(r.Met)
	return r
}
