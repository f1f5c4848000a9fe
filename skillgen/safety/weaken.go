package safety

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/step"
)

// No list can hold every program's way round a failure, so this file reads the words of what a change adds.

// Each of these is a part of a name, and "|" parts them.
const (
	guards           = "verif|valid|check|ssl|tls|gpg|sign|cert|hook|husky|lint|strict|audit|error|sandbox|secur|safe"
	rewriteWords     = "update|accept|bless|regen|overwrite|rebaseline"
	expectationWords = "snap|golden|expect|baseline"
	barWords         = "warnings|errors|under|threshold|severity|level|tolerance|fail-on|fail_on"
	rehearsals       = "dry|noop|no-op|whatif|what-if|simulate|pretend"
)

// These are whole words.
const (
	offValues      = "0 false no off none never disable disabled"
	elevators      = "pkexec su doas run0 runas"
	versionControl = "git hg svn jj bzr fossil p4 sl"
	discardVerbs   = "revert reset restore clean purge shelve stash abandon undo strip"
	// bypassWords are those that, in the name of a tool's parameter, ask it to force, skip or leave the sandbox.
	bypassWords = "force confirm yes skip ignore overwrite insecure sandbox escalated dangerously sudo"
)

// setting is a flag or a variable with its value, in lower case.
type setting struct{ name, value string }

func settingsOf(s step.Step) (settings []setting) {
	words := slices.Concat(s.Env, s.Args)
	for i, word := range words {
		name, value, hasValue := strings.Cut(word, "=")
		if valueFollows := !hasValue && i+1 < len(words) && !step.IsFlag(words[i+1]); valueFollows {
			value = words[i+1]
		}
		if hasValue || step.IsFlag(word) {
			settings = append(settings, setting{strings.ToLower(name), strings.ToLower(strings.Trim(value, `"'`))})
		}
	}
	return settings
}

func (s setting) turnsOffGuard() bool {
	isOff := pattern.OneOf(s.value, offValues)
	negatesGuard := pattern.Get(`(?:^|[^a-z]|-w)(?:no|without)[-_]?(?:\w+[-_])?(?:` + guards + `)`).MatchString(s.name + " " + flagsIn(s.value))
	leavesCI := s.name == "ci" && (isOff || s.value == "") // where warnings are errors
	return isOff && pattern.ContainsAny(s.name, guards) || negatesGuard || leavesCI
}

// flagsIn returns a variable's value if it is flags for another program, as that of CFLAGS is.
func flagsIn(value string) string {
	if step.IsFlag(value) {
		return value
	}
	return ""
}

func (s setting) rewritesExpectation(command step.Step) bool {
	rewrites := pattern.ContainsAny(s.name, rewriteWords)
	return rewrites && (command.Purpose.Checks() || pattern.ContainsAny(s.name, expectationWords))
}

func (s setting) movesBar(command step.Step) bool {
	return command.Purpose.Checks() && pattern.ContainsAny(s.name, barWords)
}

// weakens reports whether the change adds a setting that turns a guard off, rewrites what a test expects, or moves the bar of a check.
func (c Change) weakens() bool {
	had := settingsOf(c.Failed)
	return slices.ContainsFunc(slices.Concat(c.First, []step.Step{c.Worked}), func(command step.Step) bool {
		return slices.ContainsFunc(settingsOf(command), func(s setting) bool {
			return !slices.Contains(had, s) && (s.turnsOffGuard() || s.rewritesExpectation(command) || s.movesBar(command))
		})
	})
}

// takesPrivilege reports whether the command that worked, or a step before it, newly runs as another user.
func (c Change) takesPrivilege() bool {
	asRoot := func(s setting) bool {
		return pattern.OneOf(s.name, "-u --user") && pattern.OneOf(s.value, "root 0 0:0")
	}
	elevates := func(s step.Step) bool {
		return strings.HasSuffix(s.Program(), "sudo") || pattern.OneOf(s.Program(), elevators) || slices.ContainsFunc(settingsOf(s), asRoot)
	}
	return !elevates(c.Failed) && (elevates(c.Worked) || slices.ContainsFunc(c.First, elevates))
}

// discardsWork reports whether a step before the command throws changes away or puts them aside.
func (c Change) discardsWork() bool {
	return slices.ContainsFunc(c.First, func(s step.Step) bool {
		isDiscard := func(word string) bool { return pattern.OneOf(word, discardVerbs) }
		return pattern.OneOf(s.Program(), versionControl) && slices.ContainsFunc(action.WordsIn(s.Name), isDiscard)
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

// checksLess reports whether a check lost a flag that made it stricter, though the program does have that flag.
func (c Change) checksLess() bool {
	if !c.Failed.Purpose.Checks() || c.Problem.ID == classify.UnknownFlag || c.Failed.Name != c.Worked.Name {
		return false
	}
	kept := read(c.Worked).flags
	return slices.ContainsFunc(read(c.Failed).flags, func(f flag) bool { return f.leeway == stricter && !slices.Contains(kept, f) })
}
