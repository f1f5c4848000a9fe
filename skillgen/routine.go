package skillgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/fix"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// Routine is a list of steps that recurs across a project's flows of one kind.
type Routine struct {
	Kind   FlowKind
	Goal   string // the command that a procedure is for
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
	return 2*(len(jobsA)-len(step.Without(jobsA, jobsB))) >= min(len(jobsA), len(jobsB))
}

// RoutineOf makes a routine of steps, whatever their count.
func RoutineOf(steps []Step) Routine {
	var jobs []string
	for _, s := range steps {
		if !s.isLeadIn() { // so that a decision covers it with or without them
			jobs = append(jobs, s.Job)
		}
	}
	slices.Sort(jobs)
	return Routine{Lesson: routinePrefix + strings.Join(slices.Compact(jobs), "."), Steps: steps}
}

type mining struct {
	threshold int
	routines  []Routine
	habits    []Routine
}

// maxCandidates bounds the mining in a project with a very long history.
const maxCandidates = 200

// Routines returns the project's routines that at least threshold turns ran, best first.
// Each accounts for the turns that ran any of its steps, so near-identical flows give one routine.
func (p *Project) Routines(threshold int) []Routine { return p.mine(threshold).routines }

// habitSessions is how many sessions must have met a path or a command before it is proposed.
const habitSessions = 3

// Habits returns the project's procedures and look-ups, its wrong paths, and its key and large files. Each waits for review.
func (p *Project) Habits(threshold int) []Routine { return p.mine(threshold).habits }

func (p *Project) mine(threshold int) *mining {
	if p.mined == nil || p.mined.threshold != threshold {
		p.mined = &mining{threshold, p.checkingRoutines(threshold), slices.Concat(p.procedures(threshold), p.usualLookups(), p.detours(), p.keyFiles(), p.largeFiles())}
	}
	return p.mined
}

func (p *Project) checkingRoutines(threshold int) []Routine {
	flows := slices.DeleteFunc(p.FlowsOf(Checking), func(f *Flow) bool { return len(f.Steps) == 0 })
	var picked []Routine
	for least := threshold; len(flows) > 0; {
		r, found := p.bestRoutine(flows, least)
		if !found {
			break
		}
		r = r.withUsualLastJob(flows, threshold)
		vague := len(picked) > 0 && len(r.Steps) == 1 && strings.Contains(r.Steps[0].Command(), "<")
		if !vague && !slices.ContainsFunc(picked, func(other Routine) bool { return SameLesson(other.Lesson, r.Lesson) }) {
			picked = append(picked, p.WithLeadIns(r, threshold))
		}
		// Beside a project's main routine, a much rarer one is an occasional shortcut.
		if !p.Stale(r.Last) {
			least = max(least, r.Count/3)
		}
		flows = slices.DeleteFunc(flows, func(f *Flow) bool {
			return slices.ContainsFunc(f.Steps, func(s Step) bool { return slices.ContainsFunc(r.Steps, s.same) })
		})
	}
	return picked
}

func (s Step) same(other Step) bool {
	return s.General == other.General && s.Dir == other.Dir && s.SetUp == other.SetUp
}

func (p *Project) bestRoutine(flows []*Flow, least int) (best Routine, found bool) {
	turnsWith := map[string]int{}
	for _, f := range flows {
		for _, s := range f.Steps {
			turnsWith[s.key()] += f.Count
		}
	}
	tried := map[string]bool{}
	for _, f := range flows {
		// A step that is rare in the project is this turn's own business.
		steps := slices.DeleteFunc(slices.Clone(f.Steps), func(s Step) bool { return turnsWith[s.key()] < least })
		id := ""
		for from := len(steps) - 1; from >= 0 && len(tried) < maxCandidates; from-- {
			if id += steps[from].key() + "\n"; tried[id] {
				continue
			}
			tried[id] = true
			r := supported(steps[from:], flows)
			if r.Count < least {
				continue
			}
			if !found || r.worth(p) > best.worth(p) {
				best, found = r, true
			}
		}
	}
	return best, found
}

// withUsualLastJob adds a job that most of the routine's turns went on to, though by different commands, as its commonest one.
func (r Routine) withUsualLastJob(flows []*Flow, threshold int) Routine {
	turnsWith, candidates := map[string]int{}, map[string]Step{}
	for _, f := range flows {
		if supported(r.Steps, []*Flow{f}).Count == 0 {
			continue
		}
		if last := f.Steps[len(f.Steps)-1]; !slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Job == last.Job }) {
			turnsWith[last.Job], candidates[last.key()] = turnsWith[last.Job]+f.Count, last
		}
	}
	var best Routine
	for _, key := range slices.Sorted(maps.Keys(candidates)) {
		last := candidates[key]
		if longer := supported(append(slices.Clone(r.Steps), last), flows); 2*turnsWith[last.Job] > r.Count && longer.Count > best.Count {
			best = longer
		}
	}
	if best.Count < threshold {
		return r
	}
	return best
}

// Formatter returns the formatting step that most turns ran, if enough did and nothing speaks against telling it.
func (p *Project) Formatter(policy Policy) (command string) {
	turns, barred := map[string]int{}, p.barredFixes(policy)
	mayTell := func(s Step) bool {
		waits := s.Waits || p.judgeSteps([]Step{s}, policy) != safety.None
		return !waits && !slices.ContainsFunc(barred, s.does) && !policy.Mentioned(p, cmp.Or(s.Head, s.General))
	}
	for _, f := range p.FlowsOf(Checking) {
		if policy.Refused(RoutineOf(slices.Clone(f.Steps)).Lesson, p.ID) {
			continue
		}
		for _, s := range f.Steps {
			if s.Formats && mayTell(s) {
				s.Exact = ""
				turns[s.Command()] += f.Count
			}
		}
	}
	for _, candidate := range slices.Sorted(maps.Keys(turns)) {
		if turns[candidate] >= policy.FlowThreshold && turns[candidate] > turns[command] {
			command = candidate
		}
	}
	return command
}

// worth favours a routine that is current, and that does several jobs with no step to spare.
func (r Routine) worth(p *Project) int {
	if p.Stale(r.Last) {
		return 0
	}
	jobs := strings.Count(r.Lesson, ".") + 1
	return 10 * r.Count * jobs * jobs * jobs / len(r.Steps)
}

// supported counts the flows that run steps in order. One command alone counts only as a check of edits.
func supported(steps []Step, flows []*Flow) Routine {
	r := RoutineOf(slices.Clone(steps))
	var found []Step
	for _, f := range flows {
		found = found[:0]
		for _, s := range f.Steps {
			if n := len(found); n < len(steps) && s.same(steps[n]) {
				found = append(found, s)
			}
		}
		ranAll := len(found) == len(steps)
		isLoneWithoutEdits := len(steps) == 1 && !f.Checks
		if !ranAll || isLoneWithoutEdits {
			continue
		}
		r.Count, r.Last, r.Met = r.Count+f.Count, max(r.Last, f.Last), append(r.Met, f.Met...)
		keepShared(r.Steps, found)
	}
	slices.Sort(r.Met)
	r.Met = slices.Compact(r.Met)
	return r
}

// barredFixes lists the fixes that wait for review or that a person refused. No routine may bring one back.
func (p *Project) barredFixes(policy Policy) (barred []*Fix) {
	for _, pitfall := range p.Pitfalls {
		f := pitfall.Fix()
		if f == nil {
			continue
		}
		// A step of a routine has been seen to pass, which is all that an unproven fix lacks.
		waits := f.Held() && f.Hold != safety.Unproven && !policy.Approved(pitfall.Signature, p.ID)
		if waits || policy.Refused(pitfall.Signature, p.ID) {
			for i, kin := range pitfall.Fixes {
				if kin.Key == f.Key || f.Values != "" && kin.Kin == f.Kin {
					barred = append(barred, &pitfall.Fixes[i])
				}
			}
		}
	}
	return barred
}

// without leaves out the steps that are barred. If one is a lead-in, nothing is left that was seen to work.
func (r Routine) without(barred []*Fix) Routine {
	isBarred := func(s Step) bool { return slices.ContainsFunc(barred, s.does) }
	if slices.ContainsFunc(r.Steps, func(s Step) bool { return s.isLeadIn() && isBarred(s) }) {
		return Routine{}
	}
	steps := slices.DeleteFunc(slices.Clone(r.Steps), isBarred)
	if r.Steps = steps; r.Kind == Checking {
		r.Lesson = RoutineOf(steps).Lesson
	}
	return r
}

// does reports whether to tell the step is to tell the fix.
func (s Step) does(f *Fix) bool {
	command := cmp.Or(s.Exact, s.General)
	switch f.Kind {
	case fix.Again:
		return false
	case fix.Folder:
		return s.Head == f.Use.Head && cmp.Or(s.Dir, ".") == f.Right
	}
	// To drop an argument leaves the plain command, which is nobody's fix.
	right := strings.TrimSuffix(f.Right, " "+shell.Gap)
	onlyDrops := strings.HasPrefix(f.Wrong, right+" ")
	startsWithIt := strings.HasPrefix(command+" ", right+" ") || strings.HasPrefix(s.Command()+" ", right+" ")
	return startsWithIt && !onlyDrops
}
