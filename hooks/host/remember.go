package host

import (
	"strings"
	"unicode"
)

var rememberOpenings = []string{"remember:", "remember：", "记住：", "记住:"}

// LessonIn returns what follows "remember:", if the message begins with that.
func LessonIn(message string) (lesson string, found bool) {
	message = strings.TrimLeftFunc(message, unicode.IsSpace)
	for _, opening := range rememberOpenings {
		if len(message) >= len(opening) && strings.EqualFold(message[:len(opening)], opening) {
			return strings.TrimSpace(message[len(opening):]), true
		}
	}
	return "", false
}
