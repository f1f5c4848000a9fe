package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// This file finds the secrets in prose by their shapes and by the words around them.

func secretsInLines(s string) []span {
	t := pattern.NewText(s)
	spans := slices.Concat(placedByRules(t), randomWords(s), pairedWithAccount(s), cardNumbers(s))
	if pattern.ContainsAny(t.Lower, nounHints) {
		spans = slices.Concat(spans, givenValues(t), configuredValues(t), namedInSentences(t))
	}
	return spans
}

// placedByRules finds the keys of known shapes, and the secrets in the commands and settings that a text quotes.
func placedByRules(t *pattern.Text) (spans []span) {
	s := t.Raw
	for _, sp := range slices.Concat(scan(t, likely, anyLine), namedKeys(s), behindMarkup(t)) {
		if sp.trust == certain {
			spans = append(spans, sp)
			continue
		}
		isLogin := sp.name == passwordInURL || strings.HasPrefix(sp.name, "password in a")
		looksReal := verdictOn(s, sp) != noSecret
		if sp = withoutPunctuation(s, sp); (isLogin || looksReal) && sp.start < sp.end && !isHarmless(s[sp.start:sp.end]) {
			spans = append(spans, sp)
		}
	}
	return spans
}

// nameReach is how far before a value its name is looked for, in bytes.
const nameReach = 120

func leadUpTo(s string, at int) string { return s[max(at-nameReach, 0):at] }

// namedInSentences finds the opaque words in each sentence that speaks of a secret, however it is worded.
func namedInSentences(t *pattern.Text) (spans []span) {
	const wholeWord, pieceOfWord = `[!-~]{8,}`, `[\w!#$%^*&@+./~\\-]{8,}`
	s, start := t.Raw, 0
	for _, end := range pattern.Get(`[.?]\s|[。？]|[^:：]\n|$`).FindAllStringIndex(s, -1) {
		sentence := t.Lower[start:end[1]]
		speaksOfPassword := pattern.Get(passwordNoun).MatchString(sentence)
		if speaksOfPassword {
			spans = append(spans, opaqueWords(s[:end[1]], start, wholeWord)...)
		}
		if speaksOfPassword || pattern.Get(keyNoun).MatchString(sentence) { // a key has no brackets, and code that speaks of one has many
			spans = append(spans, opaqueWords(s[:end[1]], start, pieceOfWord)...)
		}
		spans, start = append(spans, handedOver(s[:end[1]], start)...), end[1]
	}
	return spans
}

// opaqueWords judges the words of the sentence that begins at start and ends s.
func opaqueWords(s string, start int, word string) (spans []span) {
	const namesNoKey = `(?i)\b(?:commit|sha|rev|revision|version|tag|branch|issue|ticket)\W{1,3}$`
	for _, m := range pattern.Get(word).FindAllStringIndex(s[start:], -1) {
		sp := withoutPunctuation(s, span{start: start + m[0], end: start + m[1]})
		if value := s[sp.start:sp.end]; isNoOpaqueWord(value, "") || isHarmless(value) {
			continue
		}
		if !isSettingBesideSecret(s, sp) && !pattern.Get(namesNoKey).MatchString(leadUpTo(s[start:], sp.start-start)) {
			spans = append(spans, sp)
		}
	}
	return spans
}

// isNumberedName reports whether a word's digits belong to its parts, as in S3Bucket, 1Password, base64url, utf8mb4_bin and bcrypt2a.
func isNumberedName(word string) bool {
	const (
		digitsEndPart = `^[A-Za-z_.-]*(?:\d{1,2}[A-Z][a-z]{2,}[A-Za-z_.-]*){1,2}$`
		variant       = `^[a-z]{4,}\d{1,2}[a-z]$`
		afterTerm     = `^(?:[a-z]*|[a-z]{2}\d(?:(?:_\d{1,4})?(?:_[a-z]+)+)?)$`
		ticket        = `^[A-Z]{2,10}-\d{1,6}$`
		datedRelease  = `^[a-z]+(?:-(?:[a-z]+|\d{1,2}))+-20\d{6}$`
	)
	if isRandom(word) {
		return false
	}
	if pattern.Get(digitsEndPart + `|` + variant + `|` + ticket + `|` + datedRelease).MatchString(word) {
		return true
	}
	for term := range strings.FieldsSeq(numberedTerms) {
		if rest, found := strings.CutPrefix(pattern.Lower(word), term); found && len(term) > 3 && pattern.Get(afterTerm).MatchString(rest) {
			return true
		}
	}
	return false
}
