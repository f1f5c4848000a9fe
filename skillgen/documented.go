package skillgen

import (
	"cmp"

	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/fix"
	"github.com/retro/retro/skillgen/safety"
)

// documents reports whether the project's own instructions already give a lesson's fix.
// Such a fix gets no skill and no line in the digest. Its hint stays, for the agent that failed all the same.
func (p *Project) documents(l *Lesson, policy Policy) bool {
	switch f := l.Fix; {
	case f == nil || l.Count < policy.RepeatThreshold: // nothing would repeat it yet
		return false
	case f.Kind == fix.Again: // to name a command does not say that it needs a second try
		return false
	case f.Kind == fix.Folder && f.Right == ".": // to name a command does not say where it must run
		return false
	case f.Kind == fix.Folder:
		return policy.Documented(p, []string{f.String()})
	}
	return policy.Documented(p, []string{l.Fix.Right}) || l.Fix.Example != "" && policy.Documented(p, []string{l.Fix.Example})
}

// objection returns what the project's own instructions or files have against a fix that nothing else holds.
func (p *Project) objection(l *Lesson, policy Policy) safety.Hold {
	switch {
	case l.Held():
		return safety.None
	case policy.Forbidden(p, cmp.Or(l.Fix.Example, l.Fix.Right)):
		return safety.Forbidden
	case l.Fix.Kind == fix.Folder:
		return judgeReplacement(l.Fix.Wrong, "cd "+shell.Quote(l.Fix.Right)+" && "+l.Fix.Wrong, "", policy.Checkout(p))
	case l.Fix.Kind == fix.Instead:
		return judgeReplacement(l.Fix.Wrong, l.Fix.Right, l.Fix.Dir, policy.Checkout(p))
	}
	return safety.JudgeInCheckout(l.Fix.Right, l.Fix.Dir, policy.Checkout(p))
}

func judgeReplacement(wrong, right, dir string, checkout safety.Checkout) safety.Hold {
	return cmp.Or(safety.JudgeInCheckout(right, dir, checkout), safety.JudgeMove(wrong, right, checkout))
}

// judgeSteps returns what the project's files have against the steps of a routine.
func (p *Project) judgeSteps(steps []Step, policy Policy) (hold safety.Hold) {
	for _, s := range steps {
		hold = cmp.Or(hold, safety.JudgeInCheckout(s.inItsFolder(), s.Dir, policy.Checkout(p)))
	}
	return hold
}

// Objectors lists the projects whose instructions or files speak against a machine-wide lesson.
func (k *Knowledge) Objectors(l *Lesson, policy Policy) (projects []string) {
	for id, p := range k.Projects {
		if p.objection(l, policy) != safety.None {
			projects = append(projects, id)
		}
	}
	return projects
}

// documentsFact reports whether the project's own instructions already say that what a pitfall lacks is not to be used.
func (p *Project) documentsFact(pitfall *Pitfall, policy Policy) bool {
	switch {
	case pitfall.lacksOwnProgram():
		return policy.Disowned(p, pitfall.Subject)
	case pitfall.Problem == classify.MissingTask:
		return policy.Disowned(p, pitfall.Failing.Command)
	case pitfall.Problem == classify.UnknownFlag || pitfall.Problem == classify.UnknownSubcommand:
		return policy.Disowned(p, pitfall.Failing.Command+" "+pitfall.Subject)
	}
	return false
}
