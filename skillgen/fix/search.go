package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// How far after a failure a fix may come.
const (
	MaxAttempts = 4  // calls that act
	MaxLooks    = 12 // calls of any kind that run a command
)

const maxFixLength = 200

// Call is a call of an episode with its command parsed.
type Call struct {
	evidence.Call
	Line  *shell.Line // nil unless it ran a command
	Steps []step.Step
}

// Parse prepares a call that ran in the checkout at top. line may be nil if the command is not parsed yet.
func Parse(c evidence.Call, line *shell.Line, top string) Call {
	if c.Command == "" {
		return Call{Call: c}
	}
	if line == nil {
		line = shell.Parse(c.Command)
	}
	return Call{c, line, step.Split(line, top, c.Dir, c.Outcome.Proof())}
}

// Acts reports whether the call does more than look or move about.
func (c Call) Acts() bool { return slices.ContainsFunc(c.Steps, step.Step.Acts) }

// Edits reports whether the call changed a file through the host's own tools.
func (c Call) Edits() bool { return !c.Failed() && (c.Tool == event.Edit || c.Tool == event.Write) }

// ChangesCode reports whether the call edits or formats, by any means.
func (c Call) ChangesCode() bool { return c.Edits() || slices.ContainsFunc(c.Steps, step.Step.Edits) }

// runsDroppedText reports whether all that s does lay in a heredoc or an inline program, which is not kept. Most are edits.
func (c Call) runsDroppedText(s step.Step) bool {
	rest := step.Without(s.Args[shell.Runner(s.Args)+1:], []string{"-"})
	readsHeredoc := len(rest) == 0 && strings.Contains(c.Command, "<<")
	hasSubcommand := len(s.Head) > shell.Runner(s.Args)+1
	return s.Acts() && !hasSubcommand && (readsHeredoc || strings.Contains(spaced(rest), shell.Gap))
}

// LeadsIn reports whether s may have chosen what later commands work on. One that failed did not, and an edit is the turn's own work.
func (c Call) LeadsIn(s step.Step) bool {
	if !s.Acts() {
		return false
	}
	// An episode does not keep which step of a later call failed, so only the last is taken to have.
	jobs := slices.DeleteFunc(slices.Clone(c.Steps), func(s step.Step) bool { return s.Purpose == action.Glue || s.Piped && !s.Acts() })
	failed := c.Failed() && s.SameArgs(jobs[len(jobs)-1])
	return !failed && !c.runsDroppedText(s) && safety.IsLeadIn(s)
}

// FailsOnCode reports whether the call's one job was a check, which ran and found fault with the project's code.
func (c Call) FailsOnCode() bool {
	category := classify.Category(c.Filed.Category())
	jobs := slices.DeleteFunc(slices.Clone(c.Steps), func(s step.Step) bool { return !s.Acts() })
	isLoneCheck := len(jobs) == 1 && jobs[0].Purpose.Checks()
	return c.Failed() && isLoneCheck && (category == classify.CategoryTest || category == classify.CategoryBuild)
}

// Runs reports whether one of the call's steps has the arguments of s.
func (c Call) Runs(s step.Step) bool { return slices.ContainsFunc(c.Steps, s.SameArgs) }

// Settles reports whether the call runs s again, with a known result.
func (c Call) Settles(s step.Step) bool {
	at := slices.IndexFunc(c.Steps, s.SameArgs)
	return at >= 0 && (c.Failed() || c.Steps[at].Worked)
}

// Culprit returns the step that a failed call's error was blamed on.
func (c Call) Culprit() (culprit step.Step, found bool) {
	for _, s := range c.Steps {
		if c.LacksWrapperOf(s) {
			return s, true
		}
		if s.Name != c.Filed.Head {
			continue
		}
		if classify.Names(s.Command, c.Filed.Subject) {
			return s, true
		}
		if !found {
			culprit, found = s, true
		}
	}
	return culprit, found
}

// LacksWrapperOf reports whether the call failed for want of a program that only stood in front of s.
func (c Call) LacksWrapperOf(s step.Step) bool {
	return c.Filed.Problem == classify.MissingCommand && s.IsWrappedIn(c.Filed.Head)
}

// Result is how a search ended.
type Result struct {
	Fix *Fix // nil if none was found
	// Read is how many of the later calls the search took in, and At is the index of the one that ran the fix.
	Read, At int
	// Open is true if the calls ran out first, so that one more may still bring a fix.
	Open bool
}

// search is the state of looking for one failure's fix.
type search struct {
	call    Call
	problem *classify.Problem
	subject string
	failed  step.Step
	between []step.Step // what has been run since, apart from looking
	setUp   step.SetUp  // what has changed the shell since
	leadIns []step.Step // also from calls that failed further on
	// worksLater is true if the very command goes on to work, so that nothing was needed in its place.
	worksLater bool
	edited     bool
	// lookedAround is true once another command has run, which leaves time for someone else to mend things.
	lookedAround bool
	movedTo      string // where a cd of its own has led
	// gotFurther is a change after which the check ran, and failed on the project's code. It counts once the agent turns to that code.
	gotFurther Result
}

// Find looks through the calls after a failure, in the checkout at top, for the one that cured it.
func Find(failed Call, later []Call, top string) Result {
	problem := classify.ProblemByID(failed.Filed.Problem)
	if problem.Is(classify.OfParameters) {
		return findArguments(failed, later)
	}
	culprit, blamed := failed.Culprit()
	// What looks like a fault in the project's code was none, if it goes away with no edit.
	mayNotBeTheCode := problem.Class == classify.Own && problem.Category != classify.CategoryVCS
	teaches := problem.Class == classify.Lesson || problem.Is(classify.Answerable) || mayNotBeTheCode
	if !blamed || !teaches || classify.WasProvoked(failed.Filed, failed.Command) {
		return Result{}
	}
	a := search{call: failed, problem: problem, subject: failed.Filed.Subject, failed: culprit, movedTo: culprit.Dir}
	a.worksLater = worksAsItIs(culprit, later)
	attempts, looks := 0, 0
	for i, c := range later {
		if a.gotFurther.Fix != nil && c.ChangesCode() {
			a.gotFurther.Read = i + 1
			return a.gotFurther
		}
		if mayNotBeTheCode && (c.ChangesCode() || slices.ContainsFunc(c.Steps, c.runsDroppedText)) {
			return Result{Read: i + 1}
		}
		a.edited = a.edited || c.Edits()
		for _, s := range step.Exported(c.Line, culprit.Dir) {
			a.noteSetUp(s)
		}
		if len(c.Steps) == 0 {
			a.followCd(c, top)
			continue
		}
		if looks++; c.Acts() {
			attempts++
		}
		if attempts > MaxAttempts || looks > MaxLooks {
			return Result{Read: i + 1}
		}
		if f := a.pastError(c); f != nil {
			a.gotFurther = Result{Fix: f, At: i}
		}
		if isProgress := a.gotFurther.Fix != nil && a.gotFurther.At == i; !isProgress && a.endedBy(c) {
			return Result{Read: i + 1}
		}
		if f, settled := a.try(c); settled {
			return Result{Fix: f, Read: i + 1, At: i}
		}
		a.lookedAround = a.lookedAround || slices.ContainsFunc(c.Steps, func(s step.Step) bool { return s.Purpose != action.Glue })
	}
	return Result{Read: len(later), Open: true}
}

// worksAsItIs reports whether the next run of the failed command is no different, and works.
func worksAsItIs(failed step.Step, later []Call) bool {
	for _, c := range later {
		if at := slices.IndexFunc(c.Steps, failed.SameArgs); at >= 0 {
			return c.Steps[at].Worked && c.Steps[at].Identity() == failed.Identity()
		}
	}
	return false
}

// noteSetUp leaves out what the failed line did too, which is no part of the difference.
func (a *search) noteSetUp(s step.Step) {
	wasExported := s.Exports() && slices.Contains(a.call.Line.Assignments(), s.Words[1])
	if s.SetsUpShell() && !wasExported && !a.call.Runs(s) {
		a.setUp = a.setUp.With(s)
	}
}

// noteLeadIn likewise leaves out what the failed line did too, and other tries at its job.
func (a *search) noteLeadIn(c Call, s step.Step) {
	if c.LeadsIn(s) && !a.call.Runs(s) && !a.didSameJob(s) && !slices.ContainsFunc(a.leadIns, s.SameArgs) {
		a.leadIns = append(slices.Clip(a.leadIns), s)
	}
}

// leadInsOf returns those that a fix must not lose. How a program is spelt or a line is quoted, and what only looks, depend on none.
func (a *search) leadInsOf(f *candidate, worked step.Step) []step.Step {
	if f.anywhere || f.change.InOwnWords || a.problem.Is(classify.Syntax) || !worked.Acts() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.leadIns), func(s step.Step) bool {
		return s.SameArgs(worked) || slices.ContainsFunc(f.change.First, s.SameArgs)
	})
}

func (a *search) followCd(c Call, top string) {
	if c.Line != nil && len(c.Line.Commands) == 1 && !c.Failed() {
		target, _ := shell.CdTarget(c.Line.Commands[0].Args)
		a.movedTo = step.ChangeDir(a.failed.Dir, target, top)
	}
}

// endedBy reports whether nothing after c can count as this failure's fix.
func (a *search) endedBy(c Call) bool {
	failsAlike := c.Failed() && c.Filed.Signature == a.call.Filed.Signature
	failsOtherwise := c.Failed() && c.Runs(a.failed) // what follows answers the new error
	if failsAlike || failsOtherwise {
		return true
	}
	return c.Acts() && safety.AddsBypass(a.call.Command, c.Command)
}

// pastError returns the fix that c would be, had the project's code passed its check.
func (a *search) pastError(c Call) *Fix {
	if !a.problem.Is(classify.Answerable) || !c.FailsOnCode() {
		return nil
	}
	c.Outcome, c.Steps = evidence.ShownToWork, slices.Clone(c.Steps)
	for i := range c.Steps {
		c.Steps[i].Worked = c.Steps[i].Acts()
	}
	trial := *a
	trial.between = slices.Clip(a.between)
	f, _ := trial.try(c)
	if f != nil {
		f.Unproven, f.Hold = true, cmp.Or(f.Hold, safety.Unproven)
	}
	return f
}

// try looks at each step of a later call. settled is true once the job has been done, with or without a fix.
func (a *search) try(c Call) (f *Fix, settled bool) {
	if c.Failed() {
		for _, s := range c.Steps {
			if a.noteLeadIn(c, s); s.SetsState() {
				a.noteSetUp(s)
			}
		}
		return nil, false
	}
	for _, s := range c.Steps {
		if s.Dir == a.failed.Dir {
			s.Dir = a.movedTo
		}
		switch {
		case s.SameArgs(a.failed) && !s.Worked:
			return nil, false
		case a.call.LacksWrapperOf(a.failed) && !s.IsWrappedIn(a.subject):
			if found := a.otherWrapper(s); found != nil {
				return a.judge(found, s, c), true
			}
		case s.SameArgs(a.failed):
			return a.judge(a.sameCommand(s, c), s, c), true
		case s.Worked && !a.worksLater:
			if found := a.changedCommand(s); found != nil {
				return a.judge(found, s, c), true
			}
		}
		a.noteLeadIn(c, s)
		if a.noteSetUp(s); s.Acts() && !s.Piped && !a.call.Runs(s) {
			a.between = append(a.between, s)
		}
	}
	return nil, false
}

func (a *search) judge(found *candidate, worked step.Step, call Call) *Fix {
	if found == nil {
		return nil
	}
	found.change.LeadIns = a.leadInsOf(found, worked)
	a.makeWhole(found, worked, call)
	f, change := found.Fix, a.describe(found.change, worked)
	f.Particular = f.Particular || a.tellsOwnArgument(f, worked)
	if a.dependsOnFolder(found, worked) {
		f.Dir = a.failed.Dir
	}
	change.Wrong, change.Right, change.Dir = f.Wrong, f.Right, f.Dir
	fitsOneLine := !strings.ContainsAny(f.Right+f.Wrong, "\n`") && len(f.Right) <= maxFixLength
	if !fitsOneLine || change.IsBypass() {
		return nil
	}
	f.Key, f.Kin = text.Hash(8, string(f.Kind), f.Kin+found.values), text.Hash(8, string(f.Kind), f.Kin)
	if f.Kind == Instead && len(change.LeadIns) > 0 {
		f.Key, f.BareKey = text.Hash(8, f.Key, f.Right), f.Key
	}
	f.Hold = safety.Judge(change)
	if f.Kind == Instead && strings.HasSuffix(f.Right, shell.Gap) {
		f.Example = worked.Typed()
	}
	return &f
}

// tellsOwnArgument reports whether the fix is told with an operand that chooses a part of the project, or that only stands before the change.
func (a *search) tellsOwnArgument(f Fix, worked step.Step) bool {
	isSelector := func(arg string) bool { return step.IsOperand(arg) && strings.Contains(f.Wrong, arg) }
	isCarriedAlong := func(word string) bool {
		isName := slices.Contains(a.failed.Head, word) || slices.Contains(worked.Head, word) || word == "." || word == "./..."
		return step.IsOperand(word) && !isName && slices.Contains(worked.Words, word) && strings.Contains(f.Wrong+" ", " "+word+" ")
	}
	return slices.ContainsFunc(a.failed.Selectors(), isSelector) || f.Kind == Instead && slices.ContainsFunc(a.failed.Words, isCarriedAlong)
}

// dependsOnFolder reports whether the fix may be wrong in another folder: it is about the project, and not about a program or the shell.
func (a *search) dependsOnFolder(f *candidate, worked step.Step) bool {
	if f.Kind != Instead || f.anywhere || f.change.InOwnWords || a.problem.Is(classify.Syntax) {
		return false
	}
	return !a.problem.Is(classify.Portable) || action.IsTask(a.failed.Command) || action.IsTask(worked.Command)
}

// makeWhole adds the variables, the lead-ins, the set-up and the folder that the command also needed.
func (a *search) makeWhole(f *candidate, worked step.Step, call Call) {
	if f.Kind != Instead || f.change.InOwnWords { // which name no command to put them in front of
		return
	}
	plain := f.Right
	if env := step.Without(worked.Env, a.failed.Env); len(env) > 0 {
		prefix := spaced(env) + " "
		if strings.Contains(call.Command, "$env:") {
			prefix = ""
			for _, assignment := range env {
				name, value, _ := strings.Cut(assignment, "=")
				prefix += "$env:" + name + "='" + strings.ReplaceAll(strings.Trim(value, `"'`), "'", "''") + "'; "
			}
		}
		f.Right, f.values = prefix+f.Right, f.values+spaced(env)
	}
	for _, s := range slices.Backward(f.change.LeadIns) {
		f.Right = toldSetUp(s) + " && " + f.Right
	}
	for _, s := range slices.Backward(a.setUp.For(worked)) {
		f.Right, f.values = toldSetUp(s)+" && "+f.Right, f.values+s.String()
	}
	if worked.Dir != a.failed.Dir && worked.Dir != "" && worked.Acts() && step.InProject(worked.Dir) {
		f.Right, f.values = "cd "+shell.Quote(worked.Dir)+" && "+f.Right, f.values+worked.Dir
	}
	if f.Right != plain {
		f.LeftOut = ""
	}
}

// toldSetUp is a change to the shell or a lead-in, without what belongs to one turn or could hold a sentence.
func toldSetUp(s step.Step) string {
	switch {
	case !s.Exports():
		return differ(s, s).whole(s)
	case step.Plain(s.Words...) && safety.PlainPaths(s):
		return s.String()
	}
	return s.Name + "=<value>"
}
