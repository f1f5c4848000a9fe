package host

import (
	"strings"
	"unicode"

	"github.com/retro/retro/internal/pattern"
)

var rememberOpenings = []string{"remember:", "remember：", "记住：", "记住:"}

// LessonIn returns what follows "remember:", if the message begins with that.
func LessonIn(message string) (lesson string, found bool) {
	message = strings.TrimLeftFunc(message, unicode.IsSpace)
	for _, opening := range rememberOpenings {
		if len(message) >= len(opening) && strings.EqualFold(message[:len(opening)], opening) {
			if rest := message[len(opening):]; !continuesAsCode(rest) {
				return strings.TrimSpace(rest), true
			}
		}
	}
	return "", false
}

// continuesAsCode reports whether what follows the colon shows "remember" to be a name in pasted code or settings.
func continuesAsCode(rest string) bool {
	const (
		operator   = `[:=]`
		literal    = `[ \t]*(?:(?i:true|false|null|nil|none|yes|no|on|off|bool(?:ean)?|string)|-?[\d.]+|\[\]|\{\}|[{\[])[,;]?[ \t]*(?:(?:#|//).*)?(?:\r?\n|$)`
		key        = `[a-z_][\w.-]*:(?:\s|$)`
		nestedKey  = `[ \t]*\r?\n[ \t]+` + key
		siblingKey = `[ \t]*(?:[!-~]+|"[^"\n]*",?)[ \t]*\r?\n[ \t]*` + key
	)
	return pattern.Get(`^(?:` + operator + `|` + literal + `|` + nestedKey + `|` + siblingKey + `)`).MatchString(rest)
}
