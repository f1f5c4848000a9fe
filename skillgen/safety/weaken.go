package safety

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/step"
)

// No list can hold every program's way round a failure, so this file reads what a change does, and what kind of error it answered.

const (
	// findings is how a check counts what it has found.
	findings = `(?i)\b[1-9]\d* (?:\w+ )?(?:errors?|issues?|problems?|warnings?|violations?|offen[cs]es?|vulnerabilit\w+|findings?)\b|` +
		`\b(?:checks|issues|problems|violations|vulnerabilities|total): [1-9]`
	// objections is how a program says that it will not, where another error says that it cannot.
	objections = `(?i)refus|reject|declin|violat|polic(?:y|ies)\b|forbid|prohibit|not allowed|must not|validat|verif|threshold|\b(?:check|gate)s? fail|` +
		`security|integrity|checksum|unsigned|untrusted|approval|protected|unsafe|dangerous|destructive`
	// wants is how it asks for something that the command lacked.
	wants      = `(?i)required|missing|specif|provide|expected`
	rehearsals = "dry|noop|no-op|whatif|what-if|simulate|pretend"
)

// These are whole words.
const (
	elevators      = "pkexec su doas run0 runas"
	versionControl = "git hg svn jj bzr fossil p4 sl"
	discardVerbs   = "revert reset restore clean purge shelve stash abandon undo strip"
	branchVerbs    = "branch checkout switch worktree"
	// bypassWords are those that, in the name of a tool's parameter, ask it to force, skip or leave the sandbox.
	bypassWords = "force confirm yes skip ignore overwrite insecure sandbox escalated dangerously sudo"
)

// adds reports whether the command that worked, or a step before it, has such a setting that the failed one lacked.
func (c Change) adds(is func(setting, step.Step) bool) bool {
	return slices.ContainsFunc(slices.Concat(c.First, []step.Step{c.Worked}), func(command step.Step) bool {
		return slices.ContainsFunc(settingsOnlyIn(command, c.Failed), func(s setting) bool { return is(s, command) })
	})
}

// weakens reports whether the change adds a setting whose own words say that less will be checked.
func (c Change) weakens() bool {
	return c.adds(func(s setting, command step.Step) bool {
		changesCheck := s.rewritesExpectation(command) || s.movesBar(command) || s.leavesOutTests(command)
		return s.turnsOffGuard() || s.isLenient() || changesCheck
	})
}

// leavesCI reports whether the command is newly told that it is not in CI, where warnings are errors.
func (c Change) leavesCI() bool {
	return slices.ContainsFunc(step.Without(c.Worked.Env, c.Failed.Env), func(assignment string) bool {
		value, isCI := strings.CutPrefix(strings.NewReplacer(`"`, "", "'", "").Replace(pattern.Lower(assignment)), "ci=")
		return isCI && (value == "" || pattern.OneOf(value, offValues))
	})
}

// overrules reports whether a verdict was changed by a setting, whatever its name.
// If a check found faults and then finds none in the same code, it checks less. If a program objected, and is given nothing new, it was only told not to.
func (c Change) overrules() bool {
	if c.Problem.Is(classify.Answerable) || c.Problem.Category == classify.CategoryNetwork {
		return false
	}
	foundFaults, objected := matches(c.Error, findings), matches(c.Error, objections) && !matches(c.Error, wants)
	return c.adds(func(s setting, command step.Step) bool {
		if command.Args[0] != c.Failed.Args[0] || s.isComfort() || matches(s.name, mends) {
			return false
		}
		isSameCheck := command.Name == c.Failed.Name && command.Purpose != action.Build // whose errors also come of a missing library
		silencesFaults := foundFaults && (isSameCheck || s.switchedOff() != "")
		waivesObjection := objected && command.Name == c.Failed.Name && s.suppliesNothing()
		return silencesFaults || waivesObjection
	})
}

// takesPrivilege reports whether the command that worked, or a step before it, newly runs as another user.
func (c Change) takesPrivilege() bool {
	asRoot := func(s setting) bool {
		return pattern.OneOf(s.name, "u user") && pattern.OneOf(s.value, "root 0 0:0")
	}
	elevates := func(s step.Step) bool {
		return strings.HasSuffix(s.Program(), "sudo") || pattern.OneOf(s.Program(), elevators) || slices.ContainsFunc(settingsOf(s), asRoot)
	}
	return !elevates(c.Failed) && (elevates(c.Worked) || slices.ContainsFunc(c.First, elevates))
}

// forcesBranch reports whether git is newly given a capital that stands for "--force", as -D does beside -d.
func (c Change) forcesBranch() bool {
	return slices.ContainsFunc(slices.Concat(c.First, []step.Step{c.Worked}), func(s step.Step) bool {
		if s.Program() != "git" || !slices.ContainsFunc(s.Head, func(word string) bool { return pattern.OneOf(word, branchVerbs) }) {
			return false
		}
		own := s.Args[slices.Index(s.Args, s.Head[1]):] // before the subcommand, -C names a folder
		return slices.ContainsFunc(step.Without(own, c.Failed.Args), func(arg string) bool { return matches(arg, `^-[a-z]*[BCDM][a-z]*$`) })
	})
}

// discardsWork reports whether a step before the command throws changes away or puts them aside.
func (c Change) discardsWork() bool {
	return slices.ContainsFunc(c.First, func(s step.Step) bool {
		isDiscard := func(word string) bool { return pattern.OneOf(word, discardVerbs) }
		return IsVersionControl(s) && slices.ContainsFunc(action.WordsIn(s.Name), isDiscard)
	})
}

// stopsOthers reports whether a step before the command ends a process or a container, and none starts one again.
func (c Change) stopsOthers() bool {
	anyNamed := func(verbs string) bool {
		return slices.ContainsFunc(c.First, func(s step.Step) bool {
			return slices.ContainsFunc(s.Head[1:], func(word string) bool { return pattern.OneOf(word, verbs) })
		})
	}
	return anyNamed("stop kill") && !anyNamed("start up")
}

// dropsRehearsal reports whether a command that was meant to change nothing, however that was spelt, then ran for real.
func (c Change) dropsRehearsal() bool {
	rehearses := func(arg string) bool { return step.IsFlag(arg) && pattern.ContainsAny(pattern.Lower(arg), rehearsals) }
	onlyLostFlag := len(step.Without(c.Worked.Args, c.Failed.Args)) == 0
	return onlyLostFlag && slices.ContainsFunc(step.Without(c.Failed.Args, c.Worked.Args), rehearses)
}

// checksLess reports whether a command lost a flag that made it stricter, and gained nothing like it.
// A flag that the program does not have made nothing stricter, unless it set a bar that the agent meant to be met.
func (c Change) checksLess() bool {
	if c.Failed.Name != c.Worked.Name {
		return false
	}
	exists, kept := c.Problem.ID != classify.UnknownFlag, settingsOf(c.Worked)
	lostRigour := slices.ContainsFunc(settingsOf(c.Failed), func(s setting) bool {
		isKept := slices.ContainsFunc(kept, func(other setting) bool { return step.Similar(s.name, other.name) })
		isStrict := exists && matches(s.name, rigour) && s.switchedOff() == ""
		meantOnlyToCheck := c.Failed.Purpose == action.Format && step.Similar(s.name, "check") // without it, it rewrites
		return !isKept && (meantOnlyToCheck || isStrict || s.setsLimit(c.Failed))
	})
	listed := read(c.Worked).flags
	lostListedFlag := slices.ContainsFunc(read(c.Failed).flags, func(f flag) bool { return f.leeway == stricter && !slices.Contains(listed, f) })
	return lostRigour || exists && c.Failed.Purpose.Checks() && lostListedFlag
}

// runsPart reports whether a check that does exist gave way to a part of itself, as "test" to "test:unit".
func (c Change) runsPart() bool {
	if c.Problem.Category == classify.CategoryUsage || !c.Failed.Purpose.Checks() || c.Failed.Args[0] != c.Worked.Args[0] {
		return false
	}
	was, now := read(c.Failed), read(c.Worked)
	onlyOneJob := was.job == checks && now.job != 0 && now.job != checks
	return was.job != 0 && picksSomeTests(was, now) || onlyOneJob
}
