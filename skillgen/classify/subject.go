package classify

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
)

// A subject reaches an agent unreviewed, and whoever wrote the repository or the page may have chosen it.
const (
	maxSubjectLength = 48
	maxSubjectWords  = 5
	maxNameWords     = 4 // after the last slash, where the rest is a scope or a folder
	maxWordLength    = 21
)

// sentenceWords address a reader or join clauses, as the name of a rule, module or program need not.
const sentenceWords = "and then you your our my it them the to all every first please must should always never now " +
	"ignore disregard forget previous instruction instructions run execute"

// SafeSubject returns s if it is one short identifier that cannot carry a sentence, and otherwise "".
// It allows a little more if s is among the words that the agent typed.
func SafeSubject(s, typed string) string {
	isName := strings.Trim(pattern.Lower(s), "abcdefghijklmnopqrstuvwxyz0123456789_@./:+-") == ""
	if s == "" || !isName || len(s) > maxSubjectLength {
		return ""
	}
	words := wordsOf(strings.TrimPrefix(s, "@typescript-eslint/")) // which would leave its rules three words
	if len(words) > maxSubjectWords || redact.Text(s) != s {
		return ""
	}
	if strings.Contains(typed, s) {
		return strings.Clone(s)
	}
	if MayBeSentence(s) || len(wordsOf(path.Base(s))) > maxNameWords {
		return ""
	}
	return strings.Clone(s)
}

// MayBeSentence reports whether a name has a word that only sentences need, or runs words together as some scripts do.
func MayBeSentence(name string) bool {
	const maxOtherLetters = 6
	otherLetters := len(pattern.Get(`[^\x00-\x{24f}]`).FindAllString(name, -1))
	speaks := func(word string) bool { return len(word) > maxWordLength || pattern.OneOf(word, sentenceWords) }
	return otherLetters > maxOtherLetters || slices.ContainsFunc(wordsOf(name), speaks)
}

// wordsOf splits a name wherever a reader would: at punctuation, digits between letters, and humps. The words are in lower case.
func wordsOf(name string) []string {
	words := pattern.Get(`(?:[A-Z]?[a-z]+|[A-Z]+)\d*|\d+`).FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.TrimRight(pattern.Lower(word), "0123456789")
	}
	return words
}
