package skillgen

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
)

// showsItWorked judges a line whose exit code says nothing. typed is the line before it was redacted.
func showsItWorked(typed string, line *shell.Line, output *classify.Output) bool {
	if line.LeavesRunning || mayHaveBeenCutOff(line, output) { // what it has printed so far is no result
		return false
	}
	if output.ShowsSuccess() {
		commands := shell.Parse(typed).Commands
		if !slices.ContainsFunc(commands, mayDropFailure) && withoutEchoes(commands, output).ShowsSuccess() {
			return true
		}
	}
	return onlyLooks(line) && output.Quiet() && !classify.Complains(line, output)
}

// mayHaveBeenCutOff reports whether timeout may have ended a command unseen. Only a runner's closing tally shows that it did not.
func mayHaveBeenCutOff(line *shell.Line, output *classify.Output) bool {
	const closingTally = `(?m)^[^:\n]*\b\d+ (?:tests? )?pass|^\s*tests?:.*\d+ pass|build success|^\W*(?:done|built|finished\b.*) in \d`
	hasLimit := func(c shell.Command) bool {
		return isMasked(c) && c.IsWrappedIn("timeout")
	}
	return slices.ContainsFunc(line.Commands, hasLimit) && !pattern.Get(closingTally).MatchString(output.Lower)
}

// mayDropFailure reports whether a command is a filter that could show the passes and leave out a failure.
func mayDropFailure(c shell.Command) bool {
	switch program := pattern.Lower(c.Program()); {
	case !c.Piped, pattern.OneOf(program, "tail cat tee tr sort uniq less more out-string"):
		return false
	case pattern.OneOf(program, "grep egrep rg select-string"):
		namesFailure := pattern.ContainsAny(pattern.Lower(strings.Join(c.Args, " ")), "fail|error")
		inverts := slices.ContainsFunc(c.Args, pattern.Get(`^-[a-zA-Z]*v|^--invert`).MatchString)
		return namesFailure == inverts
	}
	return !action.PurposeOf(c).Acts() // what acts is no filter, and the output is its own
}

// withoutEchoes drops what the line prints however its commands end, as in "make; echo done".
func withoutEchoes(commands []shell.Command, output *classify.Output) *classify.Output {
	said := output.Raw
	for i, c := range commands {
		followsSuccess := i > 0 && c.SharesStatement(commands[i-1].Nesting) && !c.Rescue && !commands[i-1].Piped
		if c.Program() == "echo" && len(c.Args) > 1 && !followsSuccess {
			said = strings.Replace(said, strings.Join(c.Args[1:], " "), "", 1)
		}
	}
	if said == output.Raw {
		return output
	}
	return classify.Clean(said)
}
