package classify

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// isProvoked reports whether the agent asked for the error, to see how a program handles a wrong argument.
func (in Input) isProvoked(v Verdict, c shell.Command) bool {
	const (
		saysItIsNone = `bogus|nonsense|garbage|gibberish|nonexist|nosuch|doesnotexist|doesntexist|not(?:an?)?(?:real|valid)|madeup|frobnicate`
		// Real names hold these too, as "--ignore-unknown" does, so they count only with nothing else.
		standIn = `^(?:this|is|an?|some|totally|definitely)*(?:invalid|unknown|wrong|bad|fake|nope|nota|notan|foo|foobar|baz|blah|asdf|xyz|zzz)+` +
			`(?:flag|opt|option|arg|argument|param|cmd|command|subcommand|task|target|script)?\d*$`
		expectsFailure = `\$\?|(?i:\$lastexitcode)|(?:^|[;&] *|\bif )! `
	)
	name := strings.Join(action.WordsIn(v.Subject), "")
	switch v.Problem.ID {
	case MissingCommand, MissingModule:
		return pattern.Get(saysItIsNone).MatchString(name)
	case UnknownFlag, UnknownSubcommand, MissingTask:
		return pattern.Get(saysItIsNone+"|"+standIn).MatchString(name) || action.RunsOwnProgram(c) && pattern.Get(expectsFailure).MatchString(in.typed())
	}
	return false
}
