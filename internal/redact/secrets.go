package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// Secrets are the values that one call showed to be secret, in lower case. They are masked wherever else it shows them.
type Secrets []string

// A value shorter than minSecret would match all over a text. It is masked only where a rule finds it.
const (
	minSecret  = 4
	maxSecrets = 200
)

func (s *Secrets) add(value string) {
	value = pattern.Lower(strings.TrimPrefix(value, Mark+" "))
	isNew := len(*s) < maxSecrets && !slices.Contains(*s, value)
	if isNew && len(value) >= minSecret && !isMasked(value) {
		*s = append(*s, value)
		s.add(strings.ReplaceAll(value, `\`, "")) // as the program got it from the shell
		s.add(strings.TrimRight(value, symbols))  // as a message or a label may cut it
	}
}

func isMasked(value string) bool {
	return strings.Contains(value, Mark) || strings.Contains(value, "…")
}

// Mask returns text without the secrets, in any letter case.
func (s Secrets) Mask(text string) string { return masked(text, s.spans(text)) }

// Redact returns what may be stored of a command or its output: no secrets, nothing opaque and nothing that Text
// removes. What it finds joins the secrets.
func (s *Secrets) Redact(text string) string {
	s.readEchoed(text)
	return s.maskAndKeep(text, slices.Concat(scan(pattern.NewText(text), captured, anyLine), randomWords(text), opaqueSpans(text)))
}

// maskAndKeep adds what the spans cover to the secrets, and masks those wherever they stand.
func (s *Secrets) maskAndKeep(text string, spans []span) string {
	for _, sp := range spans {
		s.add(text[sp.start:sp.end])
	}
	return Home(masked(text, append(spans, s.spans(text)...)))
}

func (s Secrets) spans(text string) (spans []span) {
	if len(s) == 0 {
		return nil
	}
	lower := pattern.Lower(text)
	for _, secret := range s {
		mayBePartOfWord := len(secret) < minOpaque
		for from := 0; ; {
			at := strings.Index(lower[from:], secret)
			if at < 0 {
				break
			}
			start, end := from+at, from+at+len(secret)
			if (!mayBePartOfWord || standsAlone(lower[:start], lower[end:])) && !isInVariableName(text, start, end) {
				spans = append(spans, span{start: start, end: end})
			}
			from = end
		}
	}
	return spans
}

func standsAlone(before, after string) bool {
	isMark := strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]")
	followsFlag := len(before) > 2 && strings.HasSuffix(before[:len(before)-1], " -")
	startsWord := followsFlag || !endsInWord(before)
	return startsWord && !startsInWord(after) && !isMark
}

// isInVariableName reports whether a plain word is part of a name in capitals, as in POSTGRES_PASSWORD=postgres.
// A mask there would give the word away.
func isInVariableName(text string, start, end int) bool {
	isJoined := strings.HasSuffix(text[:start], "_") || strings.HasPrefix(text[end:], "_")
	return isJoined && consistsOf(text[start:end], upperCase) && !isRandom(text[start:end])
}
