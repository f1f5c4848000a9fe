package classify

// Class says what a kind of failure can teach.
type Class int

// The classes of failure.
const (
	Lesson Class = iota // a pitfall of this project or machine
	Own                 // the project's own code or tests, in the middle of a change
	Slip                // a generic mistake
	Noise               // a refusal, an interrupt or a probe
)

// MarshalText gives the class's name in JSON.
func (c Class) MarshalText() ([]byte, error) {
	return []byte([...]string{Lesson: "lesson", Own: "own", Slip: "slip", Noise: "noise"}[c]), nil
}

// Category is the first part of a signature.
type Category string

// The categories that the learner treats specially.
const (
	CategoryUsage   Category = "usage"
	CategoryTest    Category = "test"
	CategoryBuild   Category = "build"
	CategoryNetwork Category = "network"
	CategoryVCS     Category = "vcs"
	CategoryEdit    Category = "edit-conflict"
)

// grouping says what, besides the problem, makes two failures the same.
type grouping int

const (
	bySubject grouping = 1 << iota
	byHead
	byProgram
	byLine // the line that says what went wrong, flattened
)

// Trait is something that the learner must know about a problem.
type Trait int

// The traits of a problem.
const (
	// Answerable marks a usage, quoting, missing-command or environment error: its fix may go live unreviewed.
	Answerable Trait = 1 << iota
	// Machine marks a lesson about this machine's programs or shell.
	Machine
	// Portable marks a lesson about a program and not about one project's layout.
	Portable
	// Standing marks a rule that is still enforced after the command passes.
	Standing
	// Syntax marks an error in how the shell read the line, which no other program would cure.
	Syntax
	// OfParameters marks a call that one of the agent's own tools refused for its arguments. Its head is the host's name for that tool.
	OfParameters
	// Tellable marks a problem whose wording names a cause or a remedy that an agent can act on. Ask CanTell, which also checks the subject.
	Tellable
	// needsSubject marks wording that says nothing without its subject.
	needsSubject
	// vague marks wording that says no more than that something failed.
	vague
)

// Problem is one kind of failure. Its wording lies in the catalogue "problem".
type Problem struct {
	ID       ID
	Category Category
	Class    Class
	group    grouping
	Traits   Trait
}

// Is reports whether the problem has a trait.
func (p *Problem) Is(t Trait) bool { return p.Traits&t != 0 }

// CanTell reports whether the problem's wording, with that subject, is worth an agent's attention even with no fix.
func (p *Problem) CanTell(subject string) bool { return p.Is(Tellable) && p.NamesCause(subject) }

// NamesCause reports whether the problem's wording, with that subject, tells this failure from others.
func (p *Problem) NamesCause(subject string) bool {
	lacksSubject := p.Is(needsSubject) && subject == ""
	return p.Class == Lesson && !p.Is(vague) && !lacksSubject
}

// OutlastsAPass reports whether the problem is still there after the same command has worked:
// it is a rule, lies in the rest of the line or in the call's limits, or comes and goes.
func (p *Problem) OutlastsAPass() bool {
	switch p.Category {
	case "timeout", "sandbox", "resource", CategoryNetwork:
		return true
	}
	return p.Is(Standing | Syntax)
}

// ByCommand reports whether the same error from another command is another failure.
func (p *Problem) ByCommand() bool { return p.group&(byHead|byProgram) != 0 }

// Problems returns the table, which must not be changed.
func Problems() []Problem { return problems }

// ProblemByID returns the problem with that id, or the catch-all one.
func ProblemByID(id ID) *Problem {
	for i := range problems {
		if problems[i].ID == id {
			return &problems[i]
		}
	}
	return &problems[0]
}

const (
	ofMachine = Answerable | Machine | Portable
	ofProgram = Answerable | Portable
	ofShell   = ofMachine | Syntax | Tellable
	named     = Tellable | needsSubject
)

var problems = []Problem{
	{Unknown, "other", Lesson, byProgram | byLine, vague},

	{Refused, "interrupted", Noise, 0, 0},
	{Interrupted, "interrupted", Noise, 0, 0},
	{Cancelled, "interrupted", Noise, 0, 0},
	{NeedsApproval, "permission", Noise, 0, 0},
	{Denied, "permission", Noise, 0, 0},
	{NoMatch, "other", Noise, 0, 0},
	{Probe, "other", Noise, byHead, 0},
	{ToolFault, "other", Noise, byLine, 0},
	{ServerError, "network", Noise, byProgram | bySubject, 0},

	{PathMissing, "not-found", Slip, 0, 0},
	{CannotOpen, "not-found", Slip, 0, 0},
	{CdMissing, "not-found", Slip, 0, 0},
	{IsDirectory, "usage", Slip, 0, 0},
	{TooLarge, "resource", Slip, 0, 0},
	{EditMismatch, "edit-conflict", Slip, 0, 0},
	{EditAmbiguous, "edit-conflict", Slip, 0, 0},
	{EditUnread, "edit-conflict", Slip, 0, 0},
	{EditStale, "edit-conflict", Slip, 0, 0},
	{EditNoChange, "edit-conflict", Slip, 0, 0},
	{Unbalanced, "usage", Slip, 0, Answerable},
	{BadExpression, "usage", Slip, byProgram, Answerable},
	{AlreadyExists, "usage", Slip, byHead, 0},
	{NothingStaged, "vcs", Slip, 0, 0},
	{DirtyTree, "vcs", Slip, 0, 0},
	{BadRevision, "vcs", Slip, 0, 0},
	{GuessedAddress, "not-found", Slip, bySubject, 0},

	{Compile, "build", Own, byLine, 0},
	{FailedTest, "test", Own, bySubject, 0},
	{FailedTests, "test", Own, byHead | byLine, 0},
	{Exception, "other", Own, byLine, 0},
	{Conflict, "vcs", Own, 0, 0},

	{ToolArguments, "usage", Lesson, byHead | bySubject, OfParameters | vague},
	{UnknownParameter, "usage", Lesson, byHead | bySubject, OfParameters | Portable | named},
	{MissingParameter, "usage", Lesson, byHead | bySubject, OfParameters | Portable | named},
	{UnknownTool, "usage", Lesson, bySubject, named},
	{PatchMalformed, "usage", Lesson, 0, Tellable},

	{MissingCommand, "missing-command", Lesson, bySubject, ofMachine | named},
	{MissingInterpreter, "missing-command", Lesson, byHead, Answerable | Tellable},
	{MissingHelper, "missing-command", Lesson, bySubject, needsSubject},
	{MissingTask, "usage", Lesson, byProgram | bySubject, Answerable | named},
	{MissingModule, "missing-dependency", Lesson, bySubject, Answerable | named},
	{StaleDependencies, "missing-dependency", Lesson, byProgram, Answerable | Tellable},
	{WrongManager, "usage", Lesson, byProgram, Answerable | Tellable},
	{WrongVersion, "missing-dependency", Lesson, byProgram, Answerable},
	{Unresolved, "missing-dependency", Lesson, byProgram | byLine, 0},
	{ManagedPython, "permission", Lesson, 0, Answerable | Tellable},
	{WrongFolder, "usage", Lesson, byProgram, Answerable | Tellable},
	{MissingScript, "not-found", Lesson, byHead, Answerable | Tellable},
	{MissingVariable, "other", Lesson, bySubject, Answerable | named},
	{UnknownFlag, "usage", Lesson, byHead | bySubject, ofProgram | named},
	{UnknownSubcommand, "usage", Lesson, byProgram | bySubject, ofProgram | named},
	{UnknownSkill, "not-found", Lesson, bySubject, named},
	{BadUsage, "usage", Lesson, byHead | byLine, ofProgram | vague},
	{ExtraOperand, "usage", Lesson, byHead, ofProgram},
	{GlobNoMatch, "usage", Lesson, 0, ofShell},
	{ZshPattern, "usage", Lesson, 0, ofShell},
	{ZshEquals, "usage", Lesson, 0, ofShell},
	{ZshPath, "usage", Lesson, 0, ofShell},
	{ZshSplit, "usage", Lesson, 0, ofShell},
	{ZshLacks, "usage", Lesson, 0, ofShell},
	{ReservedVariable, "usage", Lesson, bySubject, ofShell | needsSubject},
	{ShellSyntax, "usage", Lesson, bySubject, ofMachine | Syntax},
	{GNUSed, "usage", Lesson, 0, ofMachine | Tellable},
	{BSDSed, "usage", Lesson, 0, ofMachine | Tellable},
	{CmdSwitch, "usage", Lesson, 0, ofMachine | Tellable},
	{GitBashSlash, "usage", Lesson, 0, ofShell},
	{PowerShellAnd, "usage", Lesson, 0, ofShell},
	{PowerShellDollar, "usage", Lesson, 0, ofShell},
	{PowerShellInput, "usage", Lesson, 0, ofShell},
	{PowerShellVariable, "usage", Lesson, 0, ofShell},
	{PowerShellAlias, "usage", Lesson, 0, ofShell},
	{PowerShellCurl, "usage", Lesson, 0, ofShell},
	{PowerShellWeb, "usage", Lesson, 0, ofShell},
	{PowerShellNull, "usage", Lesson, 0, ofShell},
	{PowerShellStderr, "usage", Lesson, 0, ofShell},
	{PowerShellColon, "usage", Lesson, 0, ofShell},
	{PowerShellCall, "usage", Lesson, 0, ofShell},
	{PowerShellPipe, "usage", Lesson, 0, ofShell},
	{PowerShellBraces, "usage", Lesson, 0, ofShell},
	{PowerShellBlocks, "usage", Lesson, 0, ofShell},
	{ScriptPolicy, "permission", Lesson, 0, ofMachine | Tellable},
	{NotExecutable, "permission", Lesson, byHead, Answerable | Tellable},
	{NeedsTerminal, "permission", Lesson, byProgram, ofMachine | Tellable},
	{SudoPassword, "permission", Lesson, 0, Machine | Tellable},
	{Untrusted, "permission", Lesson, byProgram, Tellable},
	{Permission, "permission", Lesson, byProgram | byLine, 0},
	{ReadOnly, "permission", Lesson, byProgram | bySubject, Answerable | named},
	{Sandbox, "sandbox", Lesson, byProgram, Answerable | Tellable},
	{SandboxPath, "sandbox", Lesson, byProgram | bySubject, Answerable | named},
	{SandboxProgram, "sandbox", Lesson, bySubject, named},
	{SandboxNetwork, "sandbox", Lesson, byProgram, Answerable | Tellable},
	{Offline, "network", Lesson, byProgram, Tellable},
	{Unreachable, "network", Lesson, bySubject, named},
	{RefusedConnection, "network", Lesson, byProgram | bySubject, Tellable},
	{ConnectionLost, "network", Lesson, byProgram, 0},
	{TLS, "network", Lesson, byProgram, 0},
	{HTTPRefused, "network", Lesson, byHead | bySubject, named},
	{HTTPNotFound, "not-found", Lesson, byHead | bySubject, named},
	{Auth, "auth", Lesson, byProgram, Tellable},
	{Timeout, "timeout", Lesson, byHead, Tellable},
	{NeverEnds, "timeout", Lesson, byHead, Tellable},
	{AwaitsAnswer, "timeout", Lesson, byHead, Tellable},
	{SlowSearch, "timeout", Lesson, byProgram, 0},
	{GaveUp, "timeout", Lesson, byHead, 0},
	{PortInUse, "resource", Lesson, byHead, Tellable},
	{Exhausted, "resource", Lesson, bySubject, Answerable},
	{Locked, "resource", Lesson, byProgram, Tellable},
	{ShellBroken, "resource", Lesson, 0, Machine | Tellable},
	{Encoding, "encoding", Lesson, byProgram, ofMachine | Tellable},
	{LineEnds, "encoding", Lesson, 0, Tellable},
	{NoTests, "test", Lesson, byProgram, 0},
	{Unformatted, "build", Lesson, 0, Standing | Tellable},
	{LintRule, "build", Lesson, bySubject, Standing | named},
	{CommitHook, "vcs", Lesson, 0, Standing},
	{HookRewrites, "vcs", Lesson, 0, Standing | Tellable},
	{CommitMessage, "vcs", Lesson, 0, Standing | Tellable},
	{MissingBranch, "vcs", Lesson, bySubject, needsSubject},
	{Ignored, "vcs", Lesson, bySubject, named},
	{PushRejected, "vcs", Lesson, 0, 0},
	{NoUpstream, "vcs", Lesson, 0, 0},
	{GitRefuses, "vcs", Lesson, byHead | byLine, vague},
	{FailedBuild, "build", Lesson, byHead | byLine, vague},
}
