package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// Finding is a secret in text that a person wrote.
type Finding struct {
	Line int
	Kind string
	// Certain is set for a private key or a vendor's token. Any other finding may as well be an example.
	Certain bool
	// Text is the whole line, without the space around it.
	Text string
}

// Find lists the secrets in s, the surest of each line. Unlike Text it lets placeholders and examples pass.
func Find(s string) []Finding { return FindInFile("", pattern.NewText(s)) }

// FindInFile is Find for a file's text, which other searches share. The file's name may say what it holds.
func FindInFile(file string, t *pattern.Text) []Finding {
	return findings(t.Raw, slices.Concat(scan(t, likely, mayHoldValue), namedKeys(t.Raw), behindMarkup(t), keysInUse(t), labelledByFile(file, t.Raw), inColumnOfSecrets(file, t.Raw)))
}

// FindInBinary is Find for data that is no text, where only a key's own shape tells anything.
func FindInBinary(data []byte) []Finding {
	s := string(data)
	return findings(s, scan(pattern.NewText(s), certain, anyLine))
}

func findings(s string, spans []span) (found []Finding) {
	slices.SortStableFunc(spans, func(a, b span) int { return a.start - b.start })
	line, counted := 1, 0
	for _, sp := range spans {
		line, counted = line+strings.Count(s[counted:sp.start], "\n"), sp.start
		v, last := verdictOn(s, sp), len(found)-1
		switch {
		case v == noSecret:
		case last < 0 || found[last].Line != line:
			found = append(found, Finding{line, sp.name, v == certainSecret, linesAround(s, sp)})
		case v == certainSecret && !found[last].Certain:
			found[last].Kind, found[last].Certain = sp.name, true
		}
	}
	return found
}

func linesAround(s string, sp span) string {
	rest, _, _ := strings.Cut(s[sp.end:], "\n")
	return strings.TrimSpace(s[strings.LastIndexByte(s[:sp.start], '\n')+1 : sp.end+len(rest)])
}

// minValue is the length of the shortest value that its place alone makes a finding.
const minValue = 7

// looksReal is the first sieve: it takes out only what nobody would use as a secret.
func looksReal(value string, t trust) bool {
	if t == certain {
		const gap = `(?i)xxxxxx|example|\.\.\.|(?:[-_.\s]|^AIza(?:Sy)?|^A[KS]IA)your`
		return !pattern.Get(gap).MatchString(value) && strings.ContainsAny(value, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	}
	value = strings.TrimRight(value, "`.")
	isLongWord := len(value) >= minValue && !strings.Contains(value, " ")
	mixesDigitsIn := hasDigit(value) && strings.Trim(value, "0123456789._-") != ""
	const placeOfSecret = `^-?[~.]?/[a-z0-9_./-]+$`
	return isLongWord && mixesDigitsIn && !pattern.Get(placeOfSecret).MatchString(value) && !pattern.Get(placeholder).MatchString(value)
}

// mayHoldValue spares the rules the many lines in which no word could look real.
func mayHoldValue(line string) bool {
	for i := 0; i < len(line); i++ {
		if classOf(line[i]) != digit {
			continue
		}
		start := strings.LastIndexByte(line[:i], ' ') + 1
		for i < len(line) && line[i] != ' ' {
			i++
		}
		if i-start >= minValue {
			return true
		}
	}
	return false
}

func hasDigit(s string) bool {
	for i := range len(s) {
		if classOf(s[i]) == digit {
			return true
		}
	}
	return false
}
