package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// This file judges a prompt by the reply that it answers, which may hold its only label.

const askedNoun = `(?i)` + passwordNoun + `|` + keyNoun + `|\bpin\b|` + oneTimeCode

// SpeaksOfSecret reports whether a reply names a kind of secret.
func SpeaksOfSecret(reply string) bool { return pattern.Get(askedNoun).MatchString(reply) }

// Answer adds what a prompt gives in answer to a reply about a secret, and reports whether the prompt says nothing else.
func (s *Secrets) Answer(reply, prompt string) (isBare bool) {
	const fewWords, fewLetters = 3, 4
	words := slices.DeleteFunc(strings.FieldsFunc(prompt, func(r rune) bool { return r <= ' ' || r > '~' }), func(word string) bool {
		return strings.HasPrefix(word, "```") && consistsOf(strings.Trim(word, "`")+"a", lowerCase)
	})
	if len(words) == 0 || !SpeaksOfSecret(reply) {
		return false
	}
	for i, word := range words {
		words[i] = strings.Trim(word, "`*\"'.,;()")
	}
	isAsked, last := wantsSecret(reply), words[len(words)-1]
	isUnspacedSentence := len(pattern.Get(`\p{Han}`).FindAllStringIndex(prompt, fewLetters+1)) > fewLetters
	isBare = !isUnspacedSentence && (len(words) == 1 || isAsked && len(words) <= fewWords && !saysWhereOrHow(last))
	if isBare && len(words) == 1 {
		s.add(last)
	}
	for _, word := range words {
		if isAsked && !isHarmless(word) && !isWordsOrCount(word, "") && (hasDigit(word) || looksOpaque(word)) {
			s.add(word)
		}
	}
	return isBare
}

// Unusual returns the secrets that are no plain words, which a command could hold for other reasons.
func (s Secrets) Unusual() Secrets {
	return slices.DeleteFunc(slices.Clone(s), func(secret string) bool { return consistsOf(secret, lowerCase) })
}
