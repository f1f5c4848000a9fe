package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// starts finds an expression's matches by trying only the places where one of its opening words stands.
// Go's matcher does that for a single word in a single case, and otherwise tries every place.
type starts struct {
	words []string // as Lower spells them
	// anchored matches one character, which "\b" and "^" need to see, and then the expression as its first group.
	anchored *regexp.Regexp
}

const (
	longEnoughWord = 4
	maxWords       = 64
	maxClass       = 8
	// maxPlaces keeps the time linear, since each try may read the rest of the text.
	maxPlaces = 100
)

// startsOf returns nil if a match may begin with too many things.
func startsOf(source string, re *syntax.Regexp) *starts {
	words := slices.Compact(slices.Sorted(slices.Values(openings("", []*syntax.Regexp{re}))))
	if len(words) == 0 || words[0] == "" || len(words) > maxWords {
		return nil
	}
	anchored, err := regexp.Compile(`\A(?s:.)(` + source + `)`)
	if err != nil { // as after an open "\Q"
		return nil
	}
	return &starts{words, anchored}
}

// openings returns the ways in which a sequence of expressions may go on from a word's beginning.
func openings(begun string, sequence []*syntax.Regexp) (words []string) {
	if len(sequence) == 0 || len(begun) >= longEnoughWord {
		return []string{begun}
	}
	re, rest := sequence[0], sequence[1:]
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			if !hasOneSpelling(r) {
				return []string{begun}
			}
			begun += Lower(string(r))
		}
		return openings(begun, rest)
	case syntax.OpCharClass:
		members := membersOf(re.Rune)
		if members == nil {
			return []string{begun}
		}
		for _, member := range members {
			words = append(words, openings(begun+member, rest)...)
		}
		return words
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpBeginLine, syntax.OpBeginText:
		return openings(begun, rest)
	case syntax.OpCapture, syntax.OpConcat:
		return openings(begun, slices.Concat(re.Sub, rest))
	case syntax.OpPlus:
		return openings(begun, re.Sub)
	case syntax.OpQuest:
		return append(openings(begun, slices.Concat(re.Sub, rest)), openings(begun, rest)...)
	case syntax.OpAlternate:
		for _, choice := range re.Sub {
			words = append(words, openings(begun, append([]*syntax.Regexp{choice}, rest...))...)
		}
		return words
	}
	return []string{begun}
}

// hasOneSpelling reports whether Lower gives the same for all that r can match, apart from oddLetters.
func hasOneSpelling(r rune) bool {
	return r < utf8.RuneSelf || r != utf8.RuneError && unicode.SimpleFold(r) == r
}

// oddLetters are the long s and the Kelvin sign, which "(?i)" takes for s and k.
const oddLetters = "\u017f|\u212a"

// membersOf lists a small character class, given as ranges, and returns nil for any other.
func membersOf(ranges []rune) (members []string) {
	for bounds := range slices.Chunk(ranges, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			if members = append(members, Lower(string(r))); len(members) > maxClass || r == utf8.RuneError {
				return nil
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(members)))
}

// placesIn returns, in order, where a match may begin. If it is not sure, the plain search must decide.
func (st *starts) placesIn(s string) (places []int, isSure bool) {
	if st == nil || ContainsAny(s, oddLetters) {
		return nil, false
	}
	lower := Lower(s)
	for _, word := range st.words {
		if strings.HasPrefix(lower, word) { // no character stands before it
			return nil, false
		}
		for at := indexFrom(lower, word, 0); at < len(lower); at = indexFrom(lower, word, at+1) {
			if places = append(places, at); len(places) > maxPlaces {
				return nil, false
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places), true
}

// matchesAt is FindAllStringSubmatchIndex, given those places.
func (st *starts) matchesAt(places []int, s string, n int) (matches [][]int) {
	done := 0
	for _, at := range places {
		if at < done || len(matches) == n {
			continue
		}
		_, width := utf8.DecodeLastRuneInString(s[:at])
		m := st.anchored.FindStringSubmatchIndex(s[at-width:])
		if m == nil {
			continue
		}
		for i := range m {
			if m[i] >= 0 {
				m[i] += at - width
			}
		}
		matches, done = append(matches, m[2:]), m[3]
	}
	return matches
}
