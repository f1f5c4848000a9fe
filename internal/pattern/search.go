package pattern

import (
	"strings"
	"sync"
)

// Text is a text prepared for many searches. It keeps a set of its three-byte
// runs, which rules out most needles without reading the text again.
type Text struct {
	Raw   string
	Lower string // only ASCII is folded, so offsets hold for both

	runs []uint64
}

// runHash hashes the three low bytes.
func runHash(run uint32) uint32 { return run << 8 * 0x9e3779b1 >> 16 }

// NewText prepares s.
func NewText(s string) *Text {
	words := 16
	for words < 1024 && words*8 < len(s) {
		words *= 2
	}
	t := &Text{Raw: s, Lower: Lower(s), runs: make([]uint64, words)}
	lower, runs, mask := t.Lower, t.runs, uint32(words-1)
	var run uint32
	for i := range len(lower) {
		run = run<<8 | uint32(lower[i])
		h := runHash(run)
		runs[h>>6&mask] |= 1 << (h & 63)
	}
	return t
}

// Prefix returns the first n bytes as a text.
func (t *Text) Prefix(n int) *Text { return &Text{t.Raw[:n], t.Lower[:n], t.runs} }

func (t *Text) mayHold(needle string) bool {
	mask := uint32(len(t.runs) - 1)
	for i := 2; i < len(needle); i++ {
		if h := runHash(uint32(needle[i-2])<<16 | uint32(needle[i-1])<<8 | uint32(needle[i])); t.runs[h>>6&mask]&(1<<(h&63)) == 0 {
			return false
		}
	}
	return true
}

// Needles is a list of lower-case strings to look for.
type Needles []string

// Split makes needles of a "|"-separated list.
func Split(list string) Needles { return strings.Split(list, "|") }

// Table splits the needles of every row of a table, on first use.
func Table[Row any](rows []Row, list func(Row) string) func() []Needles {
	return sync.OnceValue(func() []Needles {
		table := make([]Needles, len(rows))
		for i, row := range rows {
			table[i] = Split(list(row))
		}
		return table
	})
}

// Lines calls visit with the start and end of each line that holds a needle,
// first to last, and reports whether visit always returned true.
func (t *Text) Lines(needles Needles, visit func(start, end int) bool) bool {
	type cursor struct {
		needle string
		at     int
	}
	found := make([]cursor, 0, 8) // on the stack
	for _, needle := range needles {
		if t.mayHold(needle) {
			found = append(found, cursor{needle, -1})
		}
	}
	for from := 0; len(found) > 0 && from < len(t.Lower); {
		next := len(t.Lower)
		for i := range found {
			if found[i].at < from {
				found[i].at = indexFrom(t.Lower, found[i].needle, from)
			}
			next = min(next, found[i].at)
		}
		if next == len(t.Lower) {
			break
		}
		end := indexFrom(t.Lower, "\n", next)
		if !visit(strings.LastIndexByte(t.Lower[:next], '\n')+1, end) {
			return false
		}
		from = end + 1
	}
	return true
}

func indexFrom(s, needle string, from int) int {
	if at := strings.Index(s[from:], needle); at >= 0 {
		return from + at
	}
	return len(s)
}

// Holds reports whether a lower-case needle is in the text.
func (t *Text) Holds(needle string) bool {
	return t.mayHold(needle) && strings.Contains(t.Lower, needle)
}

// HoldsAny is Holds for a "|"-separated list.
func (t *Text) HoldsAny(needles string) bool {
	for needle := range strings.SplitSeq(needles, "|") {
		if t.Holds(needle) {
			return true
		}
	}
	return false
}
