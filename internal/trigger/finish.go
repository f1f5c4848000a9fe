package trigger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
)

// This file says whether a turn still owes the check that a finish rule asks for.

// Check is how a finish rule stands in a turn.
type Check struct {
	Due    bool `json:"due,omitempty"`    // the turn changed its files
	Passed bool `json:"passed,omitempty"` // and its command has passed since
	// FailedOn is set while its last run is a failed one, to how many files, tests or packages that named.
	FailedOn *int `json:"failedOn,omitempty"`
}

func checkKey(rule Rule) string { return text.Hash(12, rule.Name, rule.Text) }

// CheckOf returns how a finish rule stands.
func (s *State) CheckOf(rule Rule) Check {
	if len(s.Checks) == 0 || rule.Kind != Finish {
		return Check{}
	}
	return s.Checks[checkKey(rule)]
}

// Owes reports whether a finish rule's command has yet to pass in this turn.
func (s *State) Owes(rule Rule) bool {
	check := s.CheckOf(rule)
	return check.Due && !check.Passed
}

func (s *State) track(rule Rule, c *Call, result Result) {
	c.prepare()
	wanted, glob := rule.Check()
	check := s.CheckOf(rule)
	noteChanges := func(files []projectFile) {
		if matchesFile(rule, cmp.Or(glob, "*"), files) {
			check.Due, check.Passed = true, false
		}
	}
	if !result.Failed() {
		noteChanges(c.edits)
	}
	for _, cmd := range c.commands {
		noteChanges(cmd.edits) // a line that failed may have written first
		if !cmd.matches(wanted) || cmd.onlyPretends(wanted) || !c.holdsAt(rule, cmd.worksIn) {
			continue
		}
		switch named := cmd.selections(); {
		case result.Failed() && c.doesOnly(cmd):
			check.Passed, check.FailedOn = false, &named
		case check.FailedOn != nil && named > *check.FailedOn: // a part does not make up for the whole
		case c.passed(cmd, result):
			check.Passed, check.FailedOn = check.Due, nil
		}
	}
	if check == (Check{}) && len(s.Checks) == 0 {
		return
	} else if s.Checks == nil {
		s.Checks = map[string]Check{}
	}
	s.Checks[checkKey(rule)] = check
}

// passed reports whether one command of the call is known to have worked.
func (c *Call) passed(cmd *command, r Result) bool {
	exitedZero := r.Outcome == event.Succeeded && cmd.Checked
	mayHavePrintedIt := func(other *command) bool { return !other.SharesStatement(cmd.Nesting) && !other.isGlue() }
	return exitedZero || r.ShownToWork && !slices.ContainsFunc(c.commands, mayHavePrintedIt)
}

// doesOnly reports whether a failure of the call can be no other command's.
func (c *Call) doesOnly(cmd *command) bool {
	return !slices.ContainsFunc(c.commands, func(other *command) bool {
		isFilter := other.Piped && !other.Checked || pattern.OneOf(other.program, "tail head tee cat")
		return other != cmd && !other.isGlue() && !other.Wraps && !isFilter
	})
}

func (c *command) isGlue() bool {
	return c.Moves || pattern.OneOf(c.program, "echo printf pwd set source . : true")
}

// idleFlags have a check describe its work, and not do it.
const idleFlags = "--help --version --dry-run --dryrun --collect-only --collectonly --co --list -list --list-tests --listtests --no-run --fixtures --print-config --showconfig"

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
