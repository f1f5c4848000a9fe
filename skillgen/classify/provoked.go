package classify

import (
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/skillgen/action"
)

// WasProvoked reports whether the agent asked for the error that a line gave, to see how a program handles a wrong argument.
func WasProvoked(filed event.Label, line string) bool {
	const (
		saysItIsNone = `bogus|nonsense|garbage|gibberish|nonexist|nosuch|doesnotexist|doesntexist|not(?:an?)?(?:real|valid)|madeup|frobnicate`
		// Real names hold these too, as "--ignore-unknown" does, so they count only with nothing else.
		standIn = `^(?:this|is|an?|some|totally|definitely)*(?:invalid|unknown|wrong|bad|fake|nope|nota|notan|foo|foobar|baz|blah|asdf|xyz|zzz)+` +
			`(?:flag|opt|option|arg|argument|param|cmd|command|subcommand|task|target|script)?\d*$`
		expectsFailure = `\$\?|(?i:\$lastexitcode)|(?:^|[;&] *|\bif )! `
	)
	name := strings.Join(action.WordsIn(filed.Subject), "")
	switch filed.Problem {
	case MissingCommand, MissingModule:
		return pattern.Get(saysItIsNone).MatchString(name)
	case UnknownFlag, UnknownSubcommand, MissingTask:
		return pattern.Get(saysItIsNone+"|"+standIn).MatchString(name) || pattern.Get(expectsFailure).MatchString(line) && action.RunsOwnProgram(filed.Head)
	}
	return false
}
