package fix

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// changedCommand returns the fix that s is, if it is the failed command put right.
func (a *search) changedCommand(s step.Step) *candidate {
	if !a.mayStandIn(s) {
		return nil
	}
	if f := a.asModule(s); f != nil || a.problem.Class == classify.Own { // where any other change may only miss the fault
		return f
	}
	if s.Args[0] != a.failed.Args[0] || shell.Runner(s.Args) != shell.Runner(a.failed.Args) {
		return a.otherStart(s)
	}
	d, blamed := differ(a.failed, s), a.blamedWord()
	if !a.isAnsweredBy(d, blamed) {
		return nil
	}
	return d.fix(blamed)
}

// mayStandIn reports whether s could have done the failed command's job at all.
func (a *search) mayStandIn(s step.Step) bool {
	neverStarted := a.problem.ID == classify.MissingCommand
	purposeIsGuessed := neverStarted || a.problem.ID == classify.UnknownSubcommand
	editCannotHelp := neverStarted || a.problem.Category == classify.CategoryUsage
	switch {
	case s.Purpose == action.Glue || a.problem.Is(classify.Standing) || asksForHelp(s):
		return false
	case a.failed.Acts() && !s.Acts() && !purposeIsGuessed: // it only looks
		return false
	case s.Program() == "chmod" && a.failed.Program() != "chmod": // it ends in the script's name, as a wrapper does, but does not run it
		return false
	case s.Purpose.Routine() && s.Narrowed() && !a.failed.Narrowed():
		return false
	}
	return !a.edited || editCannotHelp
}

func asksForHelp(s step.Step) bool {
	last := s.Args[len(s.Args)-1]
	endsItsName := len(s.Args) <= len(s.Head)+1
	isTrivial := pattern.OneOf(last, "-h help version run tasks --list") && endsItsName && len(s.Args) > 1
	if isTrivial && s.Purpose.Routine() { // as in "golangci-lint run"
		return false
	}
	return isTrivial || slices.ContainsFunc(s.Args, func(arg string) bool { return pattern.OneOf(arg, "--help -help --version") })
}

// blamedWord returns the argument that the error names, or "".
func (a *search) blamedWord() string {
	for _, arg := range a.failed.Args[1:] {
		if a.subject != "" && classify.IsArg(arg, a.subject) {
			return arg
		}
	}
	return ""
}

// maxNewWords is the size past which a difference no longer shows what helped.
const maxNewWords = 6

// isAnsweredBy reports whether the difference is a likely reason why the second command worked, and not just other work.
// It asks the same of every error, whether or not a rule knows it.
func (a *search) isAnsweredBy(d difference, blamed string) bool {
	triedNext := len(a.between) == 0
	blamedIsGone := blamed != "" && slices.Contains(d.removed, blamed)
	onlyVerbosity := len(step.Without(slices.Concat(d.added, d.removed), strings.Fields(step.VerbosityFlags))) == 0
	aboutArguments := a.problem.Category == classify.CategoryUsage || a.problem.ID == classify.NeedsTerminal
	switch {
	case len(d.added) > maxNewWords:
		return false
	case a.problem.ID == classify.MissingBranch:
		return d.swapsBranch(a.subject)
	case d.onlyMoves():
		return step.IsFlag(blamed)
	case blamedIsGone && step.IsOperand(blamed) && aboutArguments:
		return a.isOtherTask(d, blamed)
	case triedNext && d.now.Acts() && d.respellsWord(a.call.Cause):
		return true
	case !d.keepsTask():
		return false
	case blamedIsGone && step.IsFlag(blamed):
		return d.keepsTargets() || !d.now.Acts() // a look may have moved on to another file as well
	case step.IsFlag(blamed) || onlyVerbosity || !d.keepsTargets():
		return false
	case aboutArguments:
		return true
	}
	// Nothing says what was wrong, so the second try must follow at once, and lose no more than it gains.
	return triedNext && len(d.removed) <= len(d.added)
}

// isOtherTask reports whether a subcommand or task was run in the place of one that does not exist.
func (a *search) isOtherTask(d difference, blamed string) bool {
	if !slices.ContainsFunc(d.added, step.IsOperand) && slices.Contains(d.was.Head, blamed) {
		return false
	}
	bothKnown := d.was.Purpose != action.Other && d.now.Purpose != action.Other
	glancesAtGit := d.now.Args[0] == "git" && !d.now.Acts() && len(d.now.Args) == len(d.now.Head)
	switch {
	case step.Resembles(blamed, d.added):
		return true
	case bothKnown:
		return d.was.Purpose.Like(d.now.Purpose)
	case d.now.Purpose.Routine(): // an agent runs its checks anyway
		return false
	}
	return len(a.between) == 0 && !glancesAtGit
}

// describe completes a change with what every one has.
func (a *search) describe(c safety.Change, worked step.Step) safety.Change {
	c.Problem, c.Error, c.Failed, c.Worked = a.problem, a.call.Cause, a.failed, worked
	c.SetUp = a.setUp.For(worked)
	return c
}
