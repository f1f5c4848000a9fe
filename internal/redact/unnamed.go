package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// This file finds the secrets in prose that nothing calls a secret.

// opaqueInProse finds the words that are no names, whatever stands before them.
func opaqueInProse(s string) []span {
	s = strings.ReplaceAll(s, "**", "  ") // emphasis, which in a command would be a pattern
	spans := slices.DeleteFunc(opaqueSpans(s), func(sp span) bool { return isNumberedName(s[sp.start:sp.end]) })
	if !strings.ContainsAny(s, symbols) {
		return spans
	}
	for _, at := range pattern.Get(`[!-~]{8,}`).FindAllStringIndex(s, -1) { // brackets and signs would cut a random word into short pieces
		if sp := withoutPunctuation(s, span{start: at[0], end: at[1]}); isRandomWord(s[sp.start:sp.end]) {
			spans = append(spans, sp)
		}
	}
	for _, at := range pattern.Get(`[\w!#$%^*&@+./-]*[\w!#$%^*&]`).FindAllStringIndex(s, -1) {
		if isSplitBySymbol(s[at[0]:at[1]]) {
			spans = append(spans, span{start: at[0], end: at[1]})
		}
	}
	return spans
}

func isRandomWord(word string) bool {
	return isRandomThroughout(word) && !hasParts(word) && !strings.ContainsAny(word, "/|") && !isHarmless(word)
}

// isSplitBySymbol reports whether a word of both cases has a symbol inside, as password rules ask for.
// "User#save" names a method, and a word with a dot or a slash a place.
func isSplitBySymbol(word string) bool {
	const inside, method = `^[A-Za-z0-9][\w!#$%^*&@-]*[!#$%^&][A-Za-z0-9][\w!#$%^*&@-]*$`, `^[A-Z]\w*#[a-z_]\w*!?$`
	return len(word) >= minOpaque && hasBothCases(word) && pattern.Get(inside).MatchString(word) && !pattern.Get(method).MatchString(word)
}

func hasBothCases(word string) bool {
	return word != pattern.Lower(word) && word != strings.ToUpper(word)
}

// isScrambled reports whether one run of both cases has digits in several places, as a generated password does.
func isScrambled(word string) bool {
	const severalNumbers = `\d[!#$%^*&@]*(?:[a-z]|[A-Z][A-Za-z])[A-Za-z!#$%^*&@]*\d` // not as in 2024Q1 and Sheet1!A1
	isTime := pattern.Get(`^\d{4}-?\d\d-?\d\dT`).MatchString(word)
	return hasBothCases(word) && !isTime && pattern.Get(severalNumbers).MatchString(withoutTerms(word))
}

func isInURL(s string, sp span) bool {
	before := leadUpTo(s, sp.start)
	return strings.Contains(before[strings.LastIndexAny(before, " \t\n")+1:], "://")
}

// cardNumbers finds payment cards, however their digits are grouped.
func cardNumbers(s string) (spans []span) {
	const card = `\b(?:(?:4\d|5[1-5]|2[2-7]|6[0245]|35)\d\d(?:[ -]?\d{4}){3}(?:\d{3})?|3\d{3}[ -]?\d{6}[ -]?\d{4,5})\b`
	if !hasDigit(s) {
		return nil
	}
	for _, at := range pattern.Get(card).FindAllStringIndex(s, -1) {
		if passesLuhn(s[at[0]:at[1]]) {
			spans = append(spans, span{start: at[0], end: at[1]})
		}
	}
	return spans
}

func passesLuhn(number string) bool {
	sum, weight := 0, 1
	for _, c := range slices.Backward([]byte(number)) {
		if classOf(c) == digit {
			product := int(c-'0') * weight
			sum, weight = sum+product/10+product%10, 3-weight
		}
	}
	return sum%10 == 0
}
