package redact

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// opensClause reports whether what looks like a value is the first word of a clause, as in "check for secrets: the hook does".
func opensClause(before, value, after string) bool {
	const openers = "a an the this that these those it they we you there never always do don't use ask keep put read see run if when no not only all any each every"
	return strings.HasSuffix(before, ": ") && strings.HasPrefix(after, " ") && pattern.OneOf(pattern.Lower(value), openers)
}
