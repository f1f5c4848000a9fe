// Package pattern makes tables of rules cheap. A regular expression is compiled
// on first use and run only on the lines that hold one of its rule's needles.
package pattern

import (
	"strings"
	"sync"
	"unsafe"
)

// Lower folds ASCII letters only, so offsets in the result hold for s.
func Lower(s string) string {
	first := 0
	for first < len(s) && s[first]-'A' >= 26 {
		first++
	}
	if first == len(s) {
		return s
	}
	b := []byte(s)
	for i := first; i < len(b); i++ {
		c := uint(b[i])
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		b[i] = byte(c) // unconditional, so that it compiles without a branch
	}
	return unsafe.String(&b[0], len(b)) // b is never written again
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

// Set is OneOf for a long list that is asked often. It is indexed on first use.
func Set(list string) (has func(word string) bool) {
	words := sync.OnceValue(func() map[string]bool {
		words := make(map[string]bool, strings.Count(list, " ")+1)
		for word := range strings.FieldsSeq(list) {
			words[word] = true
		}
		return words
	})
	return func(word string) bool { return words()[word] }
}
