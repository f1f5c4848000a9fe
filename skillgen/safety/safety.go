// Package safety alone decides what may reach an agent unreviewed.
//
// A fix, which is a Change from a command that failed to one that worked, must pass three tests:
//
//  1. IsBypass: one that forces, skips or discards is dropped, and not even proposed.
//  2. Judge: the command must be known to be harmless, and do the same job on the same target.
//  3. Weigh: that exact command must be what worked, every time.
//
// Both a fix and a routine must also pass JudgeInCheckout, which asks what the project has today, and a fix JudgeMove.
// A fix waits as Forbidden if the project's instructions speak against it.
// A routine must pass JudgeRoutine, and each of its steps JudgeStep. "Known" means listed in table.go, and anything else waits.
// Of a failure with no fix to tell, an agent hears only what the error was, and while a fix waits
// only if MayWarnWhileFixWaits allows it.
//
// What passes is a hint at once, and enters the digest when it has recurred as
// often as the settings ask and is not Stale. It then becomes a skill too, unless
// package review stops it: for a setting, a person's decision or a failed check.
package safety

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/step"
)

// Hold is a reason to wait for a person, in the words that they are shown.
type Hold string

// The holds.
const (
	None Hold = ""

	NotAnswerable   Hold = "the error is not about usage, quoting, a missing command or the environment"
	Bypasses        Hold = "it gets round a check"
	Redacted        Hold = "part of the command was redacted"
	UnknownCommand  Hold = "the command is not known only to read, format, build, lint, test or install what the project declares"
	UnknownArgument Hold = "it has an argument that is not known to be harmless"
	UnknownVariable Hold = "it changes a variable that is not known to be harmless"
	NotAnInstall    Hold = "the step does more than install what the project declares"
	OtherJob        Hold = "the two commands may not do the same job"
	OtherValue      Hold = "it adds, changes or drops a value"
	OtherFlag       Hold = "it adds or drops a flag that may change what the command does"
	OtherFolder     Hold = "the other folder may be another target"
	OddFolder       Hold = "the folder lies outside the project, or has an unusual name"
	PartOfCheck     Hold = "it runs only part of the check"
	OtherPackages   Hold = "it may change where packages are installed"
	OnlyInFolder    Hold = "the program may be missing only from that folder"

	// Unproven is a fix that cured the error, but that nobody has seen pass. Its other turns decide, if it has any.
	Unproven Hold = "it got past the error, but the check then failed on the code"
	// OwnTool is every change to the arguments of one of the agent's own tools, whose values retro never sees.
	OwnTool Hold = "it changes how the agent calls one of its own tools"
	// Forbidden is a fix that would go live, were it not for the project's own word.
	Forbidden Hold = "the project's instructions say not to run it"
	// MayDownload and OtherManager depend on the project's files.
	MayDownload  Hold = "the project shows no copy of that tool, so the launcher may download whatever has its name"
	OtherManager Hold = "the project's lock file is another package manager's"
	// OtherShell is a command that worked only after something had changed its shell.
	OtherShell Hold = "it worked in a shell that had been changed first"
	// AfterLeadIn is a command that may be harmless only because of what ran before it. See IsLeadIn.
	AfterLeadIn Hold = "it was seen to work after a step that may have chosen its target"
	// ChosenName is a lint rule's that is not known to be harmless.
	ChosenName Hold = "a repository can choose these names, so read them as an agent would"
	// Habit is every procedure's, wrong path's and list of key files', and a routine's if the project's instructions mention a step.
	Habit Hold = "it is what agents did here, and only you can say whether they should"

	// The evidence as a whole. Package review gives Stale, and regrouping gives Unconfirmed.
	Varies          Hold = "it has worked with different values"
	EvidenceDropped Hold = "the failure was cured in more ways than retro keeps"
	Stale           Hold = "the project has not met it in its last 50 sessions"
	Unconfirmed     Hold = "earlier rules learned it, and too little was kept to judge it again"
)

// when returns the hold if its condition is true. Of several, cmp.Or picks the first.
func when(condition bool, hold Hold) Hold {
	if condition {
		return hold
	}
	return None
}

// Change is the difference between a command that failed and the one that then worked.
type Change struct {
	Problem        *classify.Problem
	Error          string // the lines that said what went wrong
	Failed, Worked step.Step
	First          []step.Step // what was run before the same command worked
	SetUp          []step.Step // what changed the shell between the two
	LeadIns        []step.Step // what else ran between the two, and may matter
	// Wrong and Right are what the agent would be told.
	Wrong, Right string
	// InOwnWords is true if those are retro's own words about the shell, and name no command.
	InOwnWords bool
	// Dir is the folder that the agent would be told of, if the fix may hold only there.
	Dir string
}

// IsBypass reports whether the change gets round the failure. Such a change is never a fix, not even after review.
func (c Change) IsBypass() bool {
	if AddsBypass(c.Wrong, c.Right) {
		return true
	}
	isDangerous := len(action.Risks(c.Worked.Typed())) > 0 // even if the failed command was too
	loosensCheck := c.weakens() || c.overrules() || c.leavesCI() || c.checksLess() || c.runsPart() || c.dropsRehearsal()
	usesForce := c.takesPrivilege() || c.forcesBranch() || c.discardsWork() || c.stopsOthers()
	return isDangerous || loosensCheck || usesForce
}

// IsBypassParameter reports whether to give a tool that argument gets round a failure.
func IsBypassParameter(name string) bool {
	return slices.ContainsFunc(action.WordsIn(name), func(word string) bool { return pattern.OneOf(word, bypassWords) })
}

// AddsBypass reports whether a command line forces, skips or discards in a way that the earlier one did not.
func AddsBypass(before, after string) bool {
	added := action.Bypasses(after)
	if len(added) == 0 {
		return false
	}
	old := action.Bypasses(before)
	return slices.ContainsFunc(added, func(r action.Risk) bool {
		return !slices.ContainsFunc(old, func(o action.Risk) bool { return o.Text == r.Text })
	})
}

// Judge returns the first reason why a change must wait for review, or None.
func Judge(c Change) Hold {
	keepsBypass := len(action.Bypasses(c.Right)) > 0 // the failed command had it too, or this would be no fix
	isWhole := step.Plain(strings.TrimSuffix(c.Right, " "+shell.Gap))
	return cmp.Or(
		c.byTable(),
		when(slices.ContainsFunc(c.SetUp, func(s step.Step) bool { return JudgeSetUp(s) != None }), OtherShell),
		when(len(c.LeadIns) > 0, AfterLeadIn),
		when(!PlainFolder(c.Dir), OddFolder),
		when(c.movesPackages(), OtherPackages),
		when(c.leavesProject(), OtherJob),
		when(c.givesUpOnPathInSubfolder(), OnlyInFolder),
		when(!c.Problem.Is(classify.Answerable), NotAnswerable),
		when(keepsBypass, Bypasses),
		when(!isWhole, Redacted),
	)
}

func (c Change) byTable() Hold {
	_, swapsLauncher := c.AfterLaunchers()
	switch {
	case c.InOwnWords || swapsLauncher:
		return None
	case len(c.First) > 0:
		return cmp.Or(onlyInstalls(c.First), c.variables())
	}
	was, now := meant(c.Failed, c.Worked), read(c.Worked)
	if now.job == 0 {
		return UnknownCommand
	}
	return cmp.Or(
		when(!c.sameJob(was, now), OtherJob),
		when(picksSomeTests(was, now), PartOfCheck),
		when(!sameValues(was, now), OtherValue),
		when(!flagsHaveLeeway(was, now) || changesDialect(was, now), OtherFlag),
		when(slices.ContainsFunc(now.unlisted, c.tells), UnknownArgument),
		c.variables(),
		c.folder(was, now),
	)
}

func (c Change) tells(arg string) bool { return strings.Contains(c.Right, arg) }

// AfterLaunchers returns the arguments of both commands, if nothing changed but an interpreter or launcher, for its listed equivalent.
func (c Change) AfterLaunchers() (rest []string, swapped bool) {
	samePlace := c.Failed.Dir == c.Worked.Dir && slices.Equal(c.Failed.Env, c.Worked.Env)
	if !samePlace || c.Failed.SameArgs(c.Worked) {
		return nil, false
	}
	for _, spellings := range launchers {
		before, wasListed := cutPhrase(c.Failed.Args, spellings)
		after, isListed := cutPhrase(c.Worked.Args, spellings)
		if wasListed && isListed && slices.Equal(before, after) {
			return after, true
		}
	}
	return nil, false
}

// JudgeSetUp is JudgeStep for a command that prepares the shell for a routine's steps.
func JudgeSetUp(s step.Step) Hold { return onlyInstalls([]step.Step{s}) }

// onlyInstalls passes the steps that install what the project declares, inside the project, or that set a listed variable.
func onlyInstalls(steps []step.Step) (hold Hold) {
	for _, s := range steps {
		if s.Exports() {
			hold = cmp.Or(hold, knownVariables(s.Words[1:]))
			continue
		}
		c := read(s)
		hold = cmp.Or(hold, when(c.job != installs, NotAnInstall), plainPlace(c.dir), knownVariables(s.Env))
	}
	return hold
}

func (c Change) sameJob(was, now command) bool {
	bothAreTools := was.tool != "" && now.tool != ""
	switch {
	case was.job == installs && was.tool != now.tool: // which one installs is the project's choice
		return now.job == installs && c.Problem.ID == classify.WrongManager
	case was.job != reads && bothAreTools && was.tool != now.tool:
		return false
	case was.tool == "" && now.tool != "" && c.passesOverTask(): // only the project knows what its task runs
		return false
	case len(was.parts) > 0 && len(now.parts) > 0 && !slices.Equal(was.parts, now.parts):
		return false
	case len(now.parts) == 0 && len(step.Without(was.parts, []string{"unit", "all"})) > 0: // the plain task seldom runs those
		return false
	case was.job == tests && now.job == checks:
		return pattern.OneOf(programIn(c.Worked.Args[0]), checkRunsTests)
	}
	return was.job == now.job
}

// passesOverTask reports whether another program was run, though nothing says that the project lacks the task.
func (c Change) passesOverTask() bool {
	isMissing := slices.Contains([]classify.ID{classify.MissingTask, classify.MissingScript, classify.UnknownSubcommand}, c.Problem.ID)
	return !isMissing && c.Failed.Args[0] != c.Worked.Args[0]
}

// changesDialect reports whether a pattern is read by other rules, under which the next one may silently match nothing.
func changesDialect(was, now command) bool {
	return was.tool == "grep" && now.tool == "grep" && was.dialect() != now.dialect()
}

func picksSomeTests(was, now command) bool {
	return len(was.parts) == 0 && slices.ContainsFunc(now.parts, func(part string) bool { return pattern.OneOf(part, testKinds) })
}

// movesPackages reports whether an install goes to another environment.
// So may any swap of a launcher that leaves the project's own, since it is taught for whatever follows it.
func (c Change) movesPackages() bool {
	from, to := environmentOf(c.Failed), environmentOf(c.Worked)
	_, swapsLauncher := c.AfterLaunchers()
	leavesProject := swapsLauncher && to == ""
	return from != to && (runsPip(c.Worked) || read(c.Worked).job == installs || leavesProject)
}

func runsPip(s step.Step) bool {
	return slices.ContainsFunc(s.Args, func(arg string) bool { return pattern.OneOf(programIn(arg), "pip pip3") })
}

// leavesProject reports whether a tool that ran with the project's packages now runs with the machine's, or with another manager's.
func (c Change) leavesProject() bool {
	_, hadRunner := cutPhrase(c.Failed.Args, pythonRunners)
	_, hasRunner := cutPhrase(c.Worked.Args, pythonRunners)
	if hadRunner && hasRunner {
		return environmentOf(c.Failed) != environmentOf(c.Worked)
	}
	areTools := read(c.Failed).tool != "" && read(c.Worked).tool != ""
	return areTools && usesProjectsPackages(c.Failed) && !usesProjectsPackages(c.Worked)
}

// givesUpOnPathInSubfolder reports whether a relative path was replaced below the project's top, from where it may work.
func (c Change) givesUpOnPathInSubfolder() bool {
	wasMissing := c.Problem.ID == classify.MissingCommand && step.IsRelativePath(c.Failed.Args[0])
	return wasMissing && c.Failed.Dir != "" && !c.Failed.SameArgs(c.Worked)
}

// sameValues allows a tool that was run on everything to become a task, and the reverse.
func sameValues(was, now command) bool {
	sorted := func(c command) []string {
		values := slices.Sorted(slices.Values(c.values))
		if was.tool != now.tool && c.job != reads {
			return step.Without(values, []string{".", "./..."})
		}
		return values
	}
	return slices.Equal(sorted(was), sorted(now))
}

func flagsHaveLeeway(was, now command) bool {
	only := func(c, other command) []flag {
		return slices.DeleteFunc(slices.Clone(c.flags), func(f flag) bool { return slices.ContainsFunc(other.flags, f.isSpeltLike) })
	}
	gone, come := only(was, now), only(now, was)
	mayCome := func(f flag) bool { return f.leeway == free || f.leeway == stricter }
	// The flag that was refused is seldom in the table.
	isReplaced := func(old flag) bool {
		return slices.ContainsFunc(come, func(f flag) bool { return f.leeway == stricter || step.Similar(old.name, f.name) })
	}
	mayGo := func(f flag) bool {
		wasRefused := f.leeway == unlisted && f.value == ""
		return f.leeway == free || (wasRefused && isReplaced(f))
	}
	return all(come, mayCome) && all(gone, mayGo)
}

func (f flag) isSpeltLike(other flag) bool {
	letters := func(name string) string { return strings.TrimSuffix(strings.ReplaceAll(name, "-", ""), "s") }
	isLong := len(f.name) > len("-x")
	return f == other || (isLong && f.value == other.value && strings.EqualFold(letters(f.name), letters(other.name)))
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func (c Change) variables() Hold {
	come, gone := step.Without(c.Worked.Env, c.Failed.Env), step.Without(c.Failed.Env, c.Worked.Env)
	leavesEnvironment := slices.ContainsFunc(gone, func(assignment string) bool { // for the default one, which is seldom the tests'
		name, _, _ := strings.Cut(assignment, "=")
		return pattern.OneOf(name, environments)
	})
	return cmp.Or(knownVariables(slices.Concat(come, gone)), when(leavesEnvironment, UnknownVariable))
}

func knownVariables(env []string) Hold {
	isListed := func(assignment string) bool {
		name, value, _ := strings.Cut(assignment, "=")
		for _, row := range variables {
			if pattern.OneOf(name, row.names) {
				return pattern.Get("^(?:" + row.value + ")$").MatchString(strings.Trim(value, `"'`))
			}
		}
		return false
	}
	return when(!all(env, isListed), UnknownVariable)
}

// folder passes a move between the project's top and one of its folders, if the error said that there was nothing to run.
func (c Change) folder(was, now command) Hold {
	if was.dir == now.dir {
		return None
	}
	foundNothing := slices.Contains([]classify.ID{classify.WrongFolder, classify.MissingTask, classify.MissingScript}, c.Problem.ID)
	toOrFromTop := was.dir == "" || now.dir == ""
	choseFolder := was.dir != c.Failed.Dir // by a flag, so it was meant
	// Only a package can lack a script. Make says the same where it has no file at all.
	_, runsScript := cutPhrase(c.Failed.Args, packageTools)
	leavesPackage := now.dir != "" && runsScript && c.Problem.ID == classify.MissingTask
	return cmp.Or(when(!foundNothing || !toOrFromTop || choseFolder || leavesPackage, OtherFolder), plainPlace(now.dir))
}

func plainPlace(dir string) Hold {
	return cmp.Or(when(!PlainFolder(dir), OddFolder), when(namesPlace(dir), OtherFolder))
}

// Evidence is all that is known of one fix and its kin, which differ from it only in their values.
type Evidence struct {
	Seen    []Hold // what Judge said of each
	Varies  bool   // it has kin
	Dropped bool   // some cure of the failure is no longer on record, and may have been kin
}

// Weigh holds a fix unless that exact command is what worked, however often it did.
func Weigh(e Evidence) Hold {
	return cmp.Or(cmp.Or(e.Seen...), when(e.Varies, Varies), when(e.Dropped, EvidenceDropped))
}

// Routine is what matters of a sequence of commands that recurs.
type Routine struct {
	ChecksEdits  bool // it is no procedure, path or list of files
	HasHeldStep  bool // by JudgeStep or JudgeSetUp
	HasLeadIn    bool // it was too seldom seen without one
	TestsOnePart bool // by NamesSomeTests
	IsMentioned  bool // the project's instructions mention one of its steps
}

// JudgeRoutine passes only the harmless commands that check edits, in a project that says nothing about them.
func JudgeRoutine(r Routine) Hold {
	return cmp.Or(
		when(!r.ChecksEdits, Habit),
		when(r.HasHeldStep, UnknownCommand),
		when(r.HasLeadIn, AfterLeadIn),
		when(r.TestsOnePart, PartOfCheck),
		when(r.IsMentioned, Habit),
	)
}

// NamesSomeTests reports whether a line runs the tests of one file or package, which may be those of one piece of work.
func NamesSomeTests(line string) bool {
	isPart := func(value string) bool {
		isBroad := func(name string) bool { return name == "" || pattern.OneOf(name, testFolders+" "+testKinds) }
		isPath := strings.Contains(value, "/") || path.Ext(value) != ""
		return isPath && !all(strings.Split(value, "/"), isBroad)
	}
	return slices.ContainsFunc(stepsOf(line, ""), func(s step.Step) bool {
		return s.Purpose == action.Test && slices.ContainsFunc(step.Without(read(s).values, s.Head), isPart)
	})
}

// JudgeStep returns the first reason why a command may not be a step of a routine that goes live, or None.
func JudgeStep(s step.Step) Hold {
	c := read(s)
	if c.job&^(reads|installs) == 0 || s.Piped {
		return UnknownCommand
	}
	// An absolute path is one turn's own, and is told as a placeholder.
	told := slices.DeleteFunc(c.unlisted, func(arg string) bool { return step.IsOutside(arg) && strings.Count(arg, "/") > 1 })
	isToldPlainly := func(value string) bool { return !strings.Contains(s.General(), value) || PlainName(value) }
	return cmp.Or(
		when(!all(strings.Fields(s.General()), isShortName) || !all(step.Without(c.values, s.Head), isToldPlainly), UnknownArgument),
		when(!step.Plain(s.Words...), Redacted),
		when(slices.ContainsFunc(c.flags, func(f flag) bool { return f.leeway == narrows }) || s.Narrowed(), PartOfCheck),
		when(len(action.Bypasses(s.Typed())) > 0, Bypasses),
		when(len(told) > 0, UnknownArgument),
		knownVariables(s.Env),
		plainPlace(c.dir),
	)
}

// IsLeadIn reports whether a step may choose what later commands work on, as "kubectl config use-context" and "cp .env.test .env" do.
// Any action may, unless it is known to be harmless, or only checks, formats or picks the code. Set-ups of the shell have JudgeSetUp.
func IsLeadIn(s step.Step) bool {
	concernsCode := OnlyChecks(s) || s.Purpose == action.Format || IsVersionControl(s)
	return s.Acts() && !s.SetsUpShell() && !concernsCode && JudgeSetUp(s) != None && JudgeStep(s) != None
}

// OnlyChecks reports whether a step is known to do nothing but lint or test.
// One word of a longer name does not show that: "db:test:prepare" is no test.
func OnlyChecks(s step.Step) bool {
	if does := lookUp(withoutRunners(s.Args)).job; does != 0 {
		return s.Purpose.Checks() && does&builds == 0
	}
	name := strings.TrimSuffix(path.Base(s.Head[len(s.Head)-1]), ".sh")
	return s.Purpose.Checks() && len(action.WordsIn(name)) == 1
}

// IsVersionControl reports whether a step runs git or its like.
func IsVersionControl(s step.Step) bool { return pattern.OneOf(s.Program(), versionControl) }

// bareFacts say that something is not there, and nothing about what to do instead.
var bareFacts = []classify.ID{
	classify.MissingCommand, classify.MissingTask, classify.UnknownFlag, classify.UnknownSubcommand,
	classify.UnknownParameter, classify.MissingParameter, classify.LintRule,
}

// MayWarnWhileFixWaits reports whether an agent may be told of the problem meanwhile, in retro's own words.
// The wording of any other gives advice, which must not stand in for the fix.
func MayWarnWhileFixWaits(problem *classify.Problem) bool {
	return slices.Contains(bareFacts, problem.ID) || problem.Is(classify.Machine)
}
