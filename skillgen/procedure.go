package skillgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

const (
	maxProcedureSteps = 12
	maxProcedures     = 5
)

// procedure counts the turn's commands, if they lead to a goal.
func (t *turn) procedure() {
	if !slices.ContainsFunc(t.calls, func(c call) bool { return slices.ContainsFunc(c.Steps, isGoal) }) {
		return
	}
	var steps []Step
	for _, c := range t.calls {
		for _, s := range c.Steps {
			if !isProcedureStep(s) {
				if isGoal(s) { // the rest would be a way with a hole in it
					return
				}
				continue
			}
			// Its arguments are one turn's own, and may be anything.
			named := Step{General: s.Name, Head: s.Name, Dir: s.Dir, Job: onTheWay}
			switch {
			case isGoal(s):
				named.Job = goalJob(s.Name)
			case t.isHarmless(s):
				named.General, named.Job = s.General(), onTheWay+routineStep(s).Job
			case s.Purpose.Checks() && len(s.Args) > len(s.Head): // some variant of a check
				continue
			case len(s.Args) > len(s.Head) && s.Program() != "git": // the name alone may be another command
				named.General = anyFormOf(s.Name)
			}
			steps = append(slices.DeleteFunc(steps, named.same), named)
		}
	}
	if len(steps) > 1 {
		t.countOnce(t.key, Procedure, t.calls[len(t.calls)-1].event.Time, steps[max(len(steps)-maxProcedureSteps, 0):])
	}
}

// onTheWay starts the job of each of a procedure's steps that is no goal.
const onTheWay = "way"

func (s Step) isGoal() bool { return !strings.HasPrefix(s.Job, onTheWay) }

// part is equal for steps that play one part on the way to a goal, such as two test tasks.
func (s Step) part() string {
	if s.Job == onTheWay {
		return s.key()
	}
	return s.Job
}

// isGoal reports whether a command hands work on: it commits, opens a request, publishes or deploys.
func isGoal(s step.Step) bool {
	handsOn := func(word string) bool {
		return pattern.OneOf(word, "commit push tag create merge publish release deploy ship upload")
	}
	return s.Worked && s.Acts() && !s.Purpose.Routine() && slices.ContainsFunc(action.WordsIn(s.Name), handsOn)
}

func goalJob(command string) string { return text.Hash(6, string(Procedure), command) }

func isProcedureStep(s step.Step) bool {
	isWork := s.Worked && s.Acts() && s.Purpose != action.Modify && !s.Piped
	namesAJob := len(s.Head) > 1 || s.Purpose.Routine() || action.IsTask(s.Command)
	if !isWork || !namesAJob {
		return false
	}
	return action.Local(s.Args[0]) && step.Plain(s.Head...) && safety.PlainFolder(s.Dir) && len(action.Bypasses(s.Typed())) == 0
}

// procedures returns, for each goal that recurs, the steps that most sessions take on the way to it.
func (p *Project) procedures(threshold int) (found []Routine) {
	flows := p.FlowsOf(Procedure)
	goals := map[string]Step{}
	for _, f := range flows {
		for _, s := range f.Steps {
			if s.isGoal() {
				goals[s.key()] = s
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(goals)) {
		if r := wayTo(goals[key], flows, threshold); r.teaches() {
			found = append(found, r)
		}
	}
	all := slices.Clone(found)
	found = slices.DeleteFunc(found, func(r Routine) bool { return slices.ContainsFunc(all, r.onlyAddsGitTo) })
	all = slices.Clone(found)
	found = slices.DeleteFunc(found, func(r Routine) bool { return slices.ContainsFunc(all, r.isPartOf) })
	slices.SortStableFunc(found, func(a, b Routine) int { return b.Count - a.Count })
	return found[:min(len(found), maxProcedures)]
}

// wayTo finds the steps that came before the goal in at least half of the flows that reached it, in their commonest order.
func wayTo(goal Step, flows []*Flow, threshold int) Routine {
	ways, reached, cameBefore := waysTo(goal, flows), 0, map[string]int{}
	for _, way := range ways {
		reached += way.Count
		for _, part := range partsOf(way.Steps) {
			cameBefore[part] += way.Count
		}
	}
	best, tried := Routine{}, map[string]bool{}
	for _, way := range ways {
		usual := slices.DeleteFunc(slices.Clone(way.Steps), func(s Step) bool { return 2*cameBefore[s.part()] < reached })
		id := strings.Join(Commands(usual), "\n")
		if tried[id] || len(tried) == maxCandidates {
			continue
		}
		tried[id] = true
		r := supported(usual, ways)
		if isBetter := cmp.Or(len(partsOf(r.Steps))-len(partsOf(best.Steps)), r.Count-best.Count) > 0; isBetter && r.Count >= threshold {
			best = r
		}
	}
	best.Kind, best.Goal, best.Lesson = Procedure, goal.Head, routinePrefix+goal.Job
	return best
}

func partsOf(steps []Step) (parts []string) {
	for _, s := range steps {
		parts = append(parts, s.part())
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

// waysTo cuts the flows that reached the goal short at it. People often ask for the goal in a turn of its own, after
// the checks, so the turns that ran only git are left out, unless they are more than three in four.
func waysTo(goal Step, flows []*Flow) (ways []*Flow) {
	reached, prepared := 0, 0
	for _, f := range flows {
		at := slices.IndexFunc(f.Steps, goal.same)
		if at < 0 {
			continue
		}
		way := *f
		if way.Steps, reached = f.Steps[:at+1], reached+f.Count; isProjectsOwn(way.Steps) {
			ways, prepared = append(ways, &way), prepared+f.Count
		}
	}
	if 4*prepared < reached {
		return nil
	}
	return ways
}

func goesBeyondGit(steps []Step) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return !slices.Contains(strings.Fields(s.Head), "git") })
}

// isProjectsOwn reports whether steps are more than git and the opening of a pull request, which are the same everywhere.
func isProjectsOwn(steps []Step) bool {
	opensRequest := func(s Step) bool {
		return strings.HasSuffix(s.Head, " pr create") || strings.HasSuffix(s.Head, " mr create")
	}
	return goesBeyondGit(slices.DeleteFunc(slices.Clone(steps), opensRequest))
}

// teaches reports whether a routine has steps to tell. A procedure must say more than how git is used everywhere.
func (r Routine) teaches() bool {
	if r.Kind != Procedure || len(r.Steps) == 0 {
		return len(r.Steps) > 0
	}
	reachesGoal := len(r.Steps) > 1 && r.Steps[len(r.Steps)-1].Head == r.Goal
	return reachesGoal && isProjectsOwn(r.Steps)
}

// onlyAddsGitTo reports whether the procedure passes the other's goal, and from there on runs only git, as a push after a commit does.
func (r Routine) onlyAddsGitTo(other Routine) bool {
	at := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Head == other.Goal })
	return r.Goal != other.Goal && at >= 0 && !goesBeyondGit(r.Steps[at+1:])
}

// isPartOf reports whether the procedure only leads part of the way to the other's goal.
func (r Routine) isPartOf(other Routine) bool {
	lacks := func(s Step) bool { return !slices.ContainsFunc(other.Steps, s.same) }
	return len(other.Steps) > len(r.Steps) && !slices.ContainsFunc(r.Steps, lacks)
}
