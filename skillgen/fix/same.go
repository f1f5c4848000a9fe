package fix

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// sameCommand explains why the very command that failed now works, as the step s of the call worked.
func (a *search) sameCommand(s step.Step, worked Call) *candidate {
	wrong, env := brief(a.failed), step.Without(s.Env, a.failed.Env)
	requoted := !slices.Equal(s.Words, a.failed.Words)
	dropsAnd := strings.Contains(a.call.Command, "&&") && !strings.Contains(worked.Command, "&&")
	codeChanged := a.edited || slices.ContainsFunc(a.between, step.Step.Edits)
	before := slices.Concat(slices.DeleteFunc(a.setUp.For(s), step.Step.Acts), a.between)
	switch {
	case requoted && a.problem.Category == classify.CategoryUsage:
		return a.requoted(s)
	case dropsAnd && a.problem.ID == classify.PowerShellAnd:
		return inOwnWords("a && b", "a; if ($?) { b }", "and")
	case codeChanged || a.problem.Is(classify.Standing) || !step.Plain(s.Words...):
		return nil
	case len(before) > 0:
		return a.missingStep(wrong, before)
	case a.problem.Class == classify.Own: // to pass with other settings, elsewhere or by luck does not clear the code
		return nil
	case len(env) > 0:
		return a.newVariables(s, env, wrong)
	case s.Dir != a.failed.Dir && step.InProject(s.Dir):
		return &candidate{Fix: Fix{Kind: Folder, Wrong: wrong, Right: s.Folder(), Use: evidence.Trigger{Head: s.Name, Dir: s.Folder()}}, values: s.Dir}
	case worked.Command == a.call.Command && worked.Dir == a.call.Dir && a.mayPass():
		return &candidate{Fix: Fix{Kind: Again, Wrong: wrong, Right: wrong}}
	}
	return nil
}

// mayPass reports whether the error is one that can come and go by itself. One about the command or the project cannot.
func (a *search) mayPass() bool {
	mayHaveHadLonger := a.problem.ID == classify.Timeout || a.problem.ID == classify.SlowSearch // a call's time limit is not kept
	return !a.problem.Is(classify.Answerable) && !a.lookedAround && !mayHaveHadLonger
}

// newVariables leaves it to whole to put them in front.
func (a *search) newVariables(s step.Step, env []string, wrong string) *candidate {
	if a.problem.ID == classify.MissingVariable && !strings.Contains(spaced(env), a.subject) {
		return nil
	}
	f := instead(wrong, wrong, "")
	f.Use = evidence.Trigger{Head: s.Name, Env: env[0]}
	return f
}

// takeNoPatterns leave wildcards to the shell, so to quote one only hides the error.
const takeNoPatterns = "rm ls cat cp mv touch mkdir chmod"

func (a *search) requoted(s step.Step) *candidate {
	at := 0
	for s.Words[at] == a.failed.Words[at] {
		at++
	}
	if at < len(s.Head) {
		return nil
	}
	wrong, right := a.failed.Words[at], s.Words[at]
	if len(right) > maxValueLength || !step.Plain(wrong, right) { // no example could be shown
		return nil
	}
	if namesNoFile := pattern.OneOf(s.Program(), takeNoPatterns) && strings.Contains(right, "*"); namesNoFile {
		return nil
	}
	before := differ(a.failed, s).words(s)[:at:at]
	return instead(shown(a.failed, append(before, wrong)), shown(s, append(before, right)), "quote"+pattern.Get(`["'\\]`).FindString(right))
}

const (
	maxFirstSteps    = 2
	systemInstallers = "brew apt apt-get dnf yum pacman apk winget choco scoop"
)

// didSameJob reports whether s is another try at the failed command. A name alone does not say so where flags choose the job, as with cmake.
func (a *search) didSameJob(s step.Step) bool {
	isRespelt := action.Equivalent(s.Args[0], a.failed.Args[0]) && slices.Equal(s.Args[1:], a.failed.Args[1:])
	return isRespelt || s.Name == a.failed.Name && s.Purpose == a.failed.Purpose
}

func (a *search) missingStep(wrong string, before []step.Step) *candidate {
	steps := slices.DeleteFunc(before, func(s step.Step) bool {
		return safety.OnlyChecks(s) || a.didSameJob(s) // another check says nothing about this one
	})
	if len(steps) == 0 || len(steps) > maxFirstSteps {
		return nil
	}
	f := Fix{Kind: First, Wrong: wrong, SetUp: true, Use: evidence.Trigger{Head: steps[0].Name}}
	var commands []string
	for _, s := range steps {
		checksOtherCode := a.problem.Class == classify.Own && safety.IsVersionControl(s)
		if s.Dynamic || !step.Plain(s.Words...) || s.NamesOutside() || checksOtherCode {
			return nil
		}
		if s.Name == a.failed.Name { // the name alone would not tell the two apart
			f.Wrong = differ(a.failed, s).whole(a.failed)
		}
		command := s.Typed()
		if s.Dir != a.failed.Dir {
			command = "(cd " + shell.Quote(s.Folder()) + " && " + command + ")"
		}
		commands = append(commands, command)
		if s.Purpose == action.Install { // with whatever flags, it is one fix
			f.Kin += s.Name
		} else {
			f.Kin += command
		}
		outlastsCheckout := pattern.OneOf(s.Program(), systemInstallers) || slices.Contains(s.Args, "-g")
		f.SetUp = f.SetUp && !outlastsCheckout
	}
	f.Right = strings.Join(commands, " && ")
	return &candidate{Fix: f, change: safety.Change{First: steps}}
}
