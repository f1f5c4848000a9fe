package classify

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// RefusesArgument reports whether the problem is a flag or a subcommand that a program does not know.
func (p *Problem) RefusesArgument() bool { return p.ID == UnknownFlag || p.ID == UnknownSubcommand }

func isUsageLine(line string) bool { return pattern.Get(usageHeading).MatchString(line) }

// RefusedByAnother reports whether an error's usage or speaker shows that it was not the command that refused its argument:
// a wrapper did, or a program that it runs, or the program before it got as far as the subcommand.
func RefusedByAnother(c shell.Command, subject, cause string) bool {
	const (
		usage  = `(?i)^usage: +([\w./\\-]+)(.*)`
		signed = `^([\w./\\-]+): (?:error: )?(?:invalid|illegal|unknown|unrecogni[sz]ed|unexpected) `
	)
	head := action.Head(c)
	for line := range strings.Lines(cause) {
		if m := pattern.Get(usage).FindStringSubmatch(line); m != nil {
			at := placeIn(head, m[1])
			if at < 0 || !knowsSubcommands(m[2], head[at+1:], c, subject) {
				return true
			}
		} else if m := pattern.Get(signed).FindStringSubmatch(line); m != nil {
			isSeverity := pattern.OneOf(pattern.Lower(m[1]), "error fatal err warning")
			if !isSeverity && placeIn(head, m[1]) < 0 {
				return true
			}
		}
	}
	return false
}

// placeIn returns which word of a command's name a program calls itself by, or -1.
func placeIn(head []string, speaker string) int {
	if shell.Program(speaker) == "__main__.py" { // any module that Python runs
		return shell.Runner(head)
	}
	return slices.IndexFunc(head, func(word string) bool { return action.Equivalent(word, speaker) })
}

// knowsSubcommands reports whether a usage names each subcommand that stands before the refused argument.
func knowsSubcommands(usage string, subcommands []string, c shell.Command, subject string) bool {
	named := pattern.Get(`[\w:.-]+`).FindAllString(usage, -1)
	for _, arg := range c.Args[1:] {
		if IsArg(arg, subject) {
			break
		}
		if slices.Contains(subcommands, arg) && !slices.Contains(named, arg) {
			return false
		}
	}
	return true
}
