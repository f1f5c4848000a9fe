package trigger

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/retro/retro/internal/pattern"
)

// folded drops the differences that no trigger tells apart: case, colours, the shape of quotes, and how words are spaced.
func folded(s string) string {
	if strings.Contains(s, "\x1b[") {
		s = pattern.Get(`\x1b\[[0-9;]*[A-Za-z]`).ReplaceAllString(s, "")
	}
	return plainLower(strings.Join(strings.Fields(s), " "))
}

// plainLower returns s in lower case, with straight quotes.
func plainLower(s string) string {
	const startOfCurlyQuotes = "\xe2\x80"
	if strings.Contains(s, startOfCurlyQuotes) {
		s = straightQuotes.Replace(s)
	}
	return strings.ToLower(s)
}

var straightQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`)

func promptWords(list string) (words []string) {
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == '，' || r == '、' }) {
		if word = strings.TrimSpace(unquoted(strings.TrimSpace(word))); word != "" {
			words = append(words, plainLower(word))
		}
	}
	return words
}

func matchesPrompt(list string, prompt *pattern.Text) bool {
	return slices.ContainsFunc(promptWords(list), func(word string) bool {
		stem, openStart, openEnd := stemOf(word)
		return stem != "" && prompt.Holds(stem) && holdsWhole(prompt.Lower, stem, openStart, openEnd)
	})
}

// stemOf drops a * at either end of a word, which lets it go on there. One that stands apart, as in "select *", is itself.
func stemOf(word string) (stem string, openStart, openEnd bool) {
	if !strings.HasPrefix(word, "* ") {
		word, openStart = strings.CutPrefix(word, "*")
	}
	if !strings.HasSuffix(word, " *") {
		word, openEnd = strings.CutSuffix(word, "*")
	}
	return word, openStart, openEnd
}

func matchesOutput(wanted string, output *pattern.Text) bool {
	return output.Holds(plainLower(unquoted(wanted)))
}

// holdsWhole reports whether word stands in s and is no part of a longer word, but at an end that is open.
func holdsWhole(s, word string, openStart, openEnd bool) bool {
	first, width := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	for from := 0; ; {
		at := strings.Index(s[from:], word)
		if at < 0 {
			return false
		}
		at += from
		before, _ := utf8.DecodeLastRuneInString(s[:at])
		after, _ := utf8.DecodeRuneInString(s[at+len(word):])
		if (openStart || !joins(before, first)) && (openEnd || !joins(last, after)) {
			return true
		}
		from = at + width
	}
}

// joins reports whether two neighbours belong to one word. Chinese and Japanese do not mark where words end.
func joins(a, b rune) bool { return isSpacedLetter(a) && isSpacedLetter(b) }

func isSpacedLetter(r rune) bool {
	isUnspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r == 'ー'
	return !isUnspaced && (r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark))
}
