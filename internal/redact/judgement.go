package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// This file holds the one judgement of prose: of a prompt that is sent, a lesson that is stored and one that a model wrote.
// Text masks whatever stands in a secret's place, which suits a log and mangles a sentence.

// A judgement is all that a text must not show.
type judgement struct {
	// secrets are neither stored nor sent.
	secrets []span
	// private is what a lesson may need, and a model does not: addresses, ids and numbered names.
	private []span
}

// Lesson returns what was written to be kept, without the values of secrets and with "~" for home folders.
func Lesson(s string) string { return Home(masked(s, judge(s).secrets)) }

// HoldsSecret reports whether Lesson would mask anything.
func HoldsSecret(s string) bool { return len(judge(s).secrets) > 0 }

// Outgoing is Lesson for text that leaves the machine, so it also masks what is only private.
func Outgoing(s string) string { return new(Secrets).Talk(s) }

// Talk is Outgoing for one text of several. What it finds joins the secrets, which it masks wherever they stand.
func (s *Secrets) Talk(text string) string {
	j := judge(text)
	return s.maskAndKeep(text, slices.Concat(j.secrets, j.private))
}

func judge(s string) judgement {
	j := judgement{secrets: append(secretsInLines(s), pastGaps(s)...)}
	for _, sp := range opaqueInProse(s) {
		j.add(sp, isName(s, sp))
	}
	for _, sp := range scan(pattern.NewText(s), captured, anyLine) {
		if sp.trust >= personal && !statesLength(s[sp.start:]) {
			j.add(sp, sp.trust == personal || !mayBePassword(s[sp.start:sp.end]))
		}
	}
	var found Secrets
	for _, sp := range j.secrets {
		found.add(s[sp.start:sp.end])
	}
	j.secrets = append(j.secrets, slices.DeleteFunc(found, func(secret string) bool { return !hasDigit(secret) }).spans(s)...)
	return j
}

func (j *judgement) add(sp span, isOnlyPrivate bool) {
	if isOnlyPrivate {
		j.private = append(j.private, sp)
	} else {
		j.secrets = append(j.secrets, sp)
	}
}

// mayBePassword judges what a log would call a secret. In a sentence, that is as often a word or code.
func mayBePassword(value string) bool {
	return pattern.Get(`^[\w!#$%^*&@+-]+$`).MatchString(value) && !isHarmless(value) && !isWordsOrCount(value, "") && !isNumberedName(value)
}

// isName reports whether an opaque word, which nothing calls a secret, has the form or the place of a name. Any other is one.
func isName(s string, sp span) bool {
	const (
		id        = `^(?:0x)?[0-9a-fA-F-]+$`
		inParts   = `^#?[\w@+&%]*[-_.][\w.@+&%-]*$`
		numbered  = `^[A-Z][A-Za-z]+@?\d{1,2}$|^(?:[a-z]*\d+){1,2}[a-z]*$|^[A-Z\d]+$|^(?:[A-Z]+[a-z]*|[a-z]+)(?:\d*[A-Z]+[a-z]*)+\d*$`
		reference = `^[\w.-]+(?:#\d+|![A-Z]+\d+|\.\w+[#!]\w+)$`
		called    = `(?i)(?:\b(?:profile|bucket|branch|tag|version|model|table|class|file|folder|image|host|server|cluster|project|named?|called|id)\W{1,4}|\w\.)$`
	)
	word := s[sp.start:sp.end]
	switch {
	case strings.HasSuffix(s[:sp.start], "/") && isInURL(s, sp):
		return true
	case looksGenerated(word):
		return false
	case pattern.Get(id + `|` + reference).MatchString(word), pattern.Get(called).MatchString(leadUpTo(s, sp.start)):
		return true
	}
	return pattern.Get(inParts+`|`+numbered).MatchString(word) && !endsInCounting(word)
}

func looksGenerated(word string) bool {
	return isScrambled(word) || hasBothCases(word) && isRandom(word)
}

// endsInCounting reports whether a word ends in the digits that people add for a password's sake.
func endsInCounting(word string) bool {
	return pattern.Get(`^[A-Za-z]+[@.]?(?:123\d*|\d*321|666+|888+|999+|520|1314)[A-Za-z]{0,3}$`).MatchString(word)
}
