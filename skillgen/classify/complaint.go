package classify

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
)

// vocabulary is every word that a rule looks for.
var vocabulary = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for _, t := range []table{hostRules, parameterRules, shellRules, projectRules, systemRules, argumentRules} {
		for _, r := range t.rules {
			for _, word := range lettersOf(r.needles + " " + r.pattern) {
				known[word] = true
			}
		}
	}
	return known
})

func lettersOf(s string) []string {
	return strings.FieldsFunc(pattern.Lower(s), func(r rune) bool { return !unicode.IsLetter(r) })
}

const (
	leastComplaint = 12 // characters
	mostComplaint  = 8  // words
)

// Complaint returns the longest stretch of an error's line that will be the same next time, or "" if none is long enough to know it by.
// Beside the subject it has only words that the rules know, since a repository may have chosen the others.
// A problem that no rule knows is the exception: a person reads its lesson first.
func Complaint(problem ID, subject, cause string) string {
	line, _, _ := strings.Cut(cause, "\n")
	namesSubject := func(word string) bool {
		return subject != "" && strings.Trim(word, "\"'`‘’“”:,.;()[]") == subject
	}
	isSteady := func(word string) bool {
		varies := strings.ContainsAny(word, `0123456789/\`) || strings.Contains(word, redact.Mark) || strings.Contains(word, shell.Gap)
		isShellsName := shell.IsShell(strings.TrimSuffix(word, ":"))
		isKnown := problem == Unknown || !slices.ContainsFunc(lettersOf(word), func(part string) bool { return !vocabulary()[part] })
		return namesSubject(word) || !varies && !isShellsName && isKnown
	}
	mustNameSubject := slices.ContainsFunc(strings.Fields(line), namesSubject)
	var best, stretch []string
	for word := range strings.FieldsSeq(line) {
		if stretch = append(stretch, word); !isSteady(word) {
			stretch = nil
		}
		stretch = stretch[max(len(stretch)-mostComplaint, 0):]
		if isAboutIt := !mustNameSubject || slices.ContainsFunc(stretch, namesSubject); isAboutIt && len(stretch) > len(best) {
			best = slices.Clone(stretch)
		}
	}
	if complaint := strings.Join(best, " "); len(best) > 1 && len(complaint) >= leastComplaint {
		return complaint
	}
	return ""
}
