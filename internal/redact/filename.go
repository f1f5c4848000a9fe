package redact

import (
	"path"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

const inFileOfSecret = "value in a file for a secret"

// labelledByFile finds what has no name but its file's: a token saved by itself, or the values in a jar of cookies.
func labelledByFile(file, s string) (spans []span) {
	if file == "" {
		return nil
	}
	value, isNamed := strings.TrimSpace(s), isFileOfSecret(file)
	const longestLoneValue = 4096
	if isLone := len(value) <= longestLoneValue && !strings.ContainsAny(value, " \t\n\"'"); isLone && (isNamed || isBareKey(value)) {
		start := strings.Index(s, value)
		return []span{{start, start + len(value), inFileOfSecret, likely}}
	}
	if !isNamed {
		return nil
	}
	for _, at := range pattern.Get(`[A-Za-z0-9]{24,}`).FindAllStringIndex(s, -1) {
		if word := s[at[0]:at[1]]; isGenerated(word, "=") { // as after a label, so that hex counts
			spans = append(spans, span{at[0], at[1], inFileOfSecret, likely})
		}
	}
	return spans
}

// isBareKey leaves out hex, which by itself is as often a checksum, and encoded data, which is longer.
func isBareKey(word string) bool {
	const longestKey = 128
	return len(word) <= longestKey && !strings.ContainsAny(word, ":/.") && isGenerated(word, "")
}

// isFileOfSecret goes by the name of a data file. A page or a program of that name is about secrets.
func isFileOfSecret(file string) bool {
	name := strings.TrimPrefix(path.Base(file), ".")
	stem, kind, _ := strings.Cut(name, ".")
	if isPublic := strings.Contains(pattern.Lower(stem), "pub"); isPublic {
		return false
	}
	switch pattern.Lower(kind) {
	case "key", "token", "secret":
		return true
	case "", "txt", "json":
		return namesSecret(stem) || namesSecret(strings.TrimSuffix(stem, "s"))
	}
	return false
}
