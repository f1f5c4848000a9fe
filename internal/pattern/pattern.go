// Package pattern compiles regular expressions on first use, so that a hook
// pays only for the rules that its input could match.
package pattern

import (
	"regexp"
	"strings"
	"sync"
)

var compiled sync.Map

// Get returns the compiled form of source, which must be valid.
func Get(source string) *regexp.Regexp {
	if re, ok := compiled.Load(source); ok {
		return re.(*regexp.Regexp)
	}
	re := regexp.MustCompile(source)
	compiled.Store(source, re)
	return re
}

// Lower folds ASCII letters only, so offsets in the result hold for s.
func Lower(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c + 'a' - 'A'
		}
	}
	return string(b)
}

// ContainsAny reports whether s holds one of the "|"-separated needles.
func ContainsAny(s, needles string) bool {
	for needle := range strings.SplitSeq(needles, "|") {
		if strings.Contains(s, needle) {
			return true
		}
	}
	return false
}

// OneOf reports whether word is in the space-separated list.
func OneOf(word, list string) bool {
	for from := 0; word != ""; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}

// Lines yields the start and end of each line of lower that holds one of the
// "|"-separated needles, first to last.
func Lines(lower, needles string) func(yield func(start, end int) bool) {
	return func(yield func(start, end int) bool) {
		type cursor struct {
			needle string
			at     int
		}
		var room [8]cursor
		found := room[:0]
		for needle := range strings.SplitSeq(needles, "|") {
			if at := strings.Index(lower, needle); at >= 0 {
				found = append(found, cursor{needle, at})
			}
		}
		for from := 0; ; {
			next := len(lower)
			for i := range found {
				c := &found[i]
				if c.at < from {
					c.at = indexFrom(lower, c.needle, from)
				}
				next = min(next, c.at)
			}
			if next == len(lower) {
				return
			}
			end := indexFrom(lower, "\n", next)
			if !yield(strings.LastIndexByte(lower[:next], '\n')+1, end) || end == len(lower) {
				return
			}
			from = end + 1
		}
	}
}

func indexFrom(s, needle string, from int) int {
	if at := strings.Index(s[from:], needle); at >= 0 {
		return from + at
	}
	return len(s)
}
