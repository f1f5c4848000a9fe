package skillgen

import (
	"slices"

	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/step"
)

const (
	tasksJob = "tasks"
	maxTasks = 8
)

// tasks counts the project's own commands that ran in the turn, by name and, if its flags are all known, in each form.
func (t *turn) tasks() {
	for _, c := range t.calls {
		for _, s := range c.Steps {
			if s.Worked = s.Worked || c.foundFaultIn(s); !isProjectsCommand(s) {
				continue
			}
			task := Step{General: anyFormOf(s.Name), Head: s.Name, Dir: s.Dir, Job: tasksJob}
			harmless := t.isHarmless(s)
			if nameSaysEnough := isOwn(s.Command) || s.Purpose.Checks(); nameSaysEnough || harmless {
				t.oncePerSession(Task, c.event.Time, task)
			}
			if isBare := s.Typed() == s.Name; harmless || isBare && isOwn(s.Command) {
				task.General = s.General()
				t.oncePerSession(Task, c.event.Time, task)
			}
		}
	}
}

func anyFormOf(name string) string { return name + " " + shell.Gap }

// foundFaultIn reports whether the step is a check that did its job, and failed on the project's code.
func (c call) foundFaultIn(s step.Step) bool {
	if !c.Failed() || !s.Purpose.Checks() || s.Name != c.Filed.Head {
		return false
	}
	problem := classify.ProblemByID(c.Filed.Problem)
	return problem.Class == classify.Own || problem.Is(classify.Standing)
}

func isProjectsCommand(s step.Step) bool {
	if !s.Worked || !s.Acts() || s.Purpose == action.Release || s.Purpose == action.Install {
		return false
	}
	return (s.Purpose.Routine() || isOwn(s.Command)) && isProcedureStep(s) && !isGoal(s)
}

// usualTasks lists the commands that several sessions ran, each in its usual form. told picks those that need no listing.
func (p *Project) usualTasks(told func(Step) bool) []Routine {
	flows := p.FlowsOf(Task)
	var usual []*Flow
	for _, named := range flows {
		if s := named.Steps[0]; s.General != anyFormOf(s.Head) || named.Count < habitSessions {
			continue
		}
		isUsualForm := func(f *Flow) bool {
			isBare := f.Steps[0].General == f.Steps[0].Head
			return f != named && f.Steps[0].sameCommand(named.Steps[0]) && (isBare || 2*f.Count > named.Count)
		}
		if at := slices.IndexFunc(flows, isUsualForm); at >= 0 {
			named = flows[at]
		}
		usual = append(usual, named)
	}
	if slices.ContainsFunc(usual, isOwnTask) { // then to run a tool directly is the way round it
		usual = slices.DeleteFunc(usual, func(f *Flow) bool { return !isOwnTask(f) })
	}
	list := listOf(usual, maxTasks, func(f *Flow) bool { return !p.Stale(f.Last) && !told(f.Steps[0]) })
	return slices.DeleteFunc(list, func(r Routine) bool { return len(r.Steps) == 1 }) // which is not worth a review
}

func isOwnTask(f *Flow) bool {
	return slices.ContainsFunc(shell.Parse(f.Steps[0].Head).Commands, isOwn)
}

func isOwn(c shell.Command) bool { return action.IsTask(c) || action.RunsScript(c) }

// runs reports whether the step is the fix's command, with whatever arguments.
func (s Step) runs(f *Fix) bool { return s.does(f) || s.Head == f.Use.Head }

func (s Step) sameCommand(other Step) bool { return s.Head == other.Head && s.Dir == other.Dir }
