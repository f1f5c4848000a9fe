package trigger

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
)

// This file says whether a turn still owes the check that a finish rule asks for.

// Check is how a finish rule stands in one checkout, in a turn.
type Check struct {
	Due    bool `json:"due,omitempty"`    // the turn changed its files
	Passed bool `json:"passed,omitempty"` // and its command has passed since
	// FailedOn is set while its last run is a failed one, to how many files, tests or packages that named.
	FailedOn *int `json:"failedOn,omitempty"`
}

func checkPrefix(rule Rule) string { return text.Hash(12, rule.Name, rule.Text) + "/" }

func checkKey(rule Rule, in Project) string { return checkPrefix(rule) + text.Hash(12, in.checkout()) }

// standing sums a rule up over the checkouts.
func (s *State) standing(rule Rule) (due, owed bool) {
	if len(s.Checks) == 0 || rule.Kind != Finish {
		return false, false
	}
	prefix := checkPrefix(rule)
	for key, check := range s.Checks {
		if check.Due && strings.HasPrefix(key, prefix) {
			due, owed = true, owed || !check.Passed
		}
	}
	return due, owed
}

// Owes reports whether a finish rule's command has yet to pass in a checkout that this turn changed.
func (s *State) Owes(rule Rule) bool {
	_, owed := s.standing(rule)
	return owed
}

// Obeyed reports whether the turn needed a finish rule's command, and that has passed wherever it did.
func (s *State) Obeyed(rule Rule) bool {
	due, owed := s.standing(rule)
	return due && !owed
}

func (s *State) updateCheck(rule Rule, in Project, update func(*Check)) {
	key := checkKey(rule, in)
	check := s.Checks[key]
	if update(&check); check == (Check{}) {
		delete(s.Checks, key)
		return
	} else if s.Checks == nil {
		s.Checks = map[string]Check{}
	}
	s.Checks[key] = check
}

func makeDue(check *Check) { check.Due, check.Passed = true, false }

func (s *State) track(rule Rule, c *Call, result Result) {
	c.prepare()
	wanted, _ := rule.Check()
	respelled := otherSpelling(wanted)
	if !result.Failed() {
		s.noteChanges(rule, c, c.edits)
	}
	printsCheck := false // what such a command writes is the check's own output
	for _, cmd := range c.commands {
		isCheck := cmd.matches(wanted) || respelled != "" && cmd.matches(respelled)
		if printsCheck = isCheck || printsCheck && cmd.Piped; !printsCheck {
			s.noteChanges(rule, c, cmd.edits) // a line that failed may have written first
		}
		if !isCheck && !cmd.editsUnseen {
			continue
		}
		switch in, holds := c.projectFor(rule, cmd); {
		case !holds:
		case !isCheck:
			s.updateCheck(rule, in, makeDue)
		case !cmd.onlyPretends(wanted):
			s.updateCheck(rule, in, func(check *Check) { c.judge(check, cmd, result) })
		}
	}
}

// otherSpelling adds or drops the "run" that a package manager lets one leave out before a script. It returns "" if there is none.
func otherSpelling(check string) string {
	const ownChecks = "audit check ci dedupe install outdated pack publish" // these are no scripts without it
	manager, rest, _ := strings.Cut(check, " ")
	rest, hasRun := strings.CutPrefix(rest, "run ")
	script, _, _ := strings.Cut(rest, " ")
	isOptional := manager == "npm" && script == "test" ||
		pattern.OneOf(manager, "pnpm yarn") && !pattern.OneOf(script, ownChecks) ||
		manager == "bun" && !pattern.OneOf(script, "test build "+ownChecks)
	switch {
	case !isOptional || script == "":
		return ""
	case hasRun:
		return manager + " " + rest
	}
	return manager + " run " + rest
}

// noteChanges makes the check due for each file in the innermost checkout where the rule covers it.
func (s *State) noteChanges(rule Rule, c *Call, files []projectFile) {
	_, glob := rule.Check()
	settled := ""
	for i, f := range files {
		if f.full == settled || !matchesFile(rule, cmp.Or(glob, "*"), files[i:i+1]) {
			continue
		}
		if settled = f.full; namesFile(glob, f) || !c.isByProduct(f) {
			s.updateCheck(rule, f.in, makeDue)
		}
	}
}

// isByProduct reports whether a file is a log, git's own, or one that git ignores.
func (c *Call) isByProduct(f projectFile) bool {
	return path.Ext(f.full) == ".log" || f.names[0] == ".git" || c.IsIgnored != nil && c.IsIgnored(f.in.Top, path.Join(f.names...))
}

// namesFile reports whether a glob asks for a file by its name or kind, and not just by its folder.
func namesFile(glob string, f projectFile) bool {
	last := path.Base(unquoted(glob))
	return strings.Trim(last, "*") != "" && covers(last, []string{path.Base(f.full)})
}

// judge notes how a run of a check's command ended.
func (c *Call) judge(check *Check, cmd *command, result Result) {
	switch named := cmd.selections(); {
	case result.Failed() && c.doesOnly(cmd):
		check.Passed, check.FailedOn = false, &named
	case check.FailedOn != nil && named > *check.FailedOn: // a part does not make up for the whole
	case c.passed(cmd, result):
		check.Passed, check.FailedOn = check.Due, nil
	}
}

// passed reports whether one command of the call is known to have worked.
func (c *Call) passed(cmd *command, r Result) bool {
	exitedZero := r.Outcome == event.Succeeded && cmd.Checked
	mayHavePrintedIt := func(other *command) bool { return !other.SharesStatement(cmd.Nesting) && !other.isGlue() }
	return exitedZero || !slices.ContainsFunc(c.commands, mayHavePrintedIt) && r.isShownToWork()
}

// doesOnly reports whether a failure of the call can be no other command's.
func (c *Call) doesOnly(cmd *command) bool {
	started := slices.Index(c.commands, cmd) // "yarn lint" fails with the "lint" that it starts
	for c.commands[started].Wraps && started+1 < len(c.commands) {
		started++
	}
	return !slices.ContainsFunc(c.commands, func(other *command) bool {
		isFilter := other.Piped && !other.Checked || pattern.OneOf(other.program, "tail head tee cat")
		return other != c.commands[started] && !other.isGlue() && !other.Wraps && !isFilter
	})
}

func (c *command) isGlue() bool {
	return c.Moves || pattern.OneOf(c.program, "echo printf pwd set exit source . : true")
}

// idleFlags have a check describe its work and not do it, or never fail.
const idleFlags = "--help --version --dry-run --dryrun --collect-only --collectonly --co --list -list --list-tests --listtests --no-run --fixtures --print-config --showconfig --exit-zero"

// onlyPretends reports whether the command has such a flag, and the rule did not ask for it.
func (c *command) onlyPretends(wanted string) bool {
	return slices.ContainsFunc(c.Args[1:], func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		isIdle := pattern.OneOf(pattern.Lower(flag), idleFlags) || c.program == "make" && flag == "-n"
		return isIdle && !pattern.OneOf(arg, wanted)
	})
}

// selections counts the operands, but for those that mean everything. Of two runs of a check, the one with more does less.
func (c *command) selections() (count int) {
	for i := 1; i < len(c.Args) && !pattern.OneOf(c.program, taskPrograms); i++ {
		if c.roleOf(i) != noOperand && !pattern.OneOf(c.Args[i], ". ./...") {
			count++
		}
	}
	return count
}
