package jsonl

import (
	"iter"
	"strings"
)

// Strings yields the text of each string value in a piece of JSON, whole and at any depth, in one pass. It copies nothing that it need not.
func Strings(json string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := json; ; {
			start := strings.IndexByte(rest, '"')
			if start < 0 {
				return
			}
			length, whole := stringLength(rest[start:])
			if !whole {
				return
			}
			literal := Raw(rest[start : start+length])
			rest = strings.TrimLeft(rest[start+length:], " \t\r\n")
			if isKey := strings.HasPrefix(rest, ":"); !isKey && !yield(literal.Value().Str) {
				return
			}
		}
	}
}
