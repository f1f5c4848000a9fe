package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// Regexp gives the answers of the expression that it wraps. Go's matcher is slow to fail,
// so one that is used often first rules out the texts that lack its literal words, and then tries only where a match can start.
type Regexp struct {
	*regexp.Regexp
	uses     atomic.Int32
	searched atomic.Int64 // bytes
	needs    func() need
	starts   func() *starts
}

var compiled sync.Map

// Get returns the compiled form of source, which must be valid.
func Get(source string) *Regexp {
	if re, ok := compiled.Load(source); ok {
		return re.(*Regexp)
	}
	re := compile(source)
	compiled.Store(source, re)
	return re
}

func compile(source string) *Regexp {
	parsed := func() *syntax.Regexp {
		re, _ := syntax.Parse(source, syntax.Perl) // it compiled
		return re
	}
	return &Regexp{
		Regexp: regexp.MustCompile(source),
		needs:  sync.OnceValue(func() need { return needOf(parsed()) }),
		starts: sync.OnceValue(func() *starts { return startsOf(source, parsed()) }),
	}
}

// MatchString is regexp's.
func (re *Regexp) MatchString(s string) bool {
	if matches, isKnown := re.shortcut(s, 1); isKnown {
		return matches != nil
	}
	return re.Regexp.MatchString(s)
}

// FindStringSubmatch is regexp's.
func (re *Regexp) FindStringSubmatch(s string) []string {
	if matches, isKnown := re.shortcut(s, 1); isKnown && matches == nil {
		return nil
	}
	return re.Regexp.FindStringSubmatch(s)
}

// FindStringIndex is regexp's.
func (re *Regexp) FindStringIndex(s string) []int {
	if matches := re.FindAllStringIndex(s, 1); matches != nil {
		return matches[0]
	}
	return nil
}

// FindAllStringIndex is regexp's.
func (re *Regexp) FindAllStringIndex(s string, n int) [][]int {
	matches, isKnown := re.shortcut(s, n)
	if !isKnown {
		return re.Regexp.FindAllStringIndex(s, n)
	}
	for i, m := range matches {
		matches[i] = m[:2]
	}
	return matches
}

// FindAllStringSubmatchIndex is regexp's.
func (re *Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	if matches, isKnown := re.shortcut(s, n); isKnown {
		return matches
	}
	return re.Regexp.FindAllStringSubmatchIndex(s, n)
}

// shortcut gives up to n matches with their groups, if it can without the plain search.
func (re *Regexp) shortcut(s string, n int) (matches [][]int, isKnown bool) {
	if !re.mayMatch(s) {
		return nil, true
	}
	if re.searched.Load() < plainBytes {
		re.searched.Add(int64(len(s)))
		return nil, false
	}
	places, isSure := re.starts().placesIn(s)
	if !isSure {
		return nil, false
	}
	return re.starts().matchesAt(places, s, n), true
}

// plainBytes is about as much as the plain search reads in the time that preparing the starts takes.
const plainBytes = 16 << 10

// plainUses spares a hook, which runs an expression once or twice, the cost of finding its words.
const plainUses = 4

func (re *Regexp) mayMatch(s string) bool {
	if re.uses.Load() < plainUses {
		re.uses.Add(1)
		return true
	}
	isMet := re.needs()
	return isMet == nil || isMet(folded(s))
}

// need is a test that every matching text passes, once folded. With nil, any text may match.
type need func(foldedText string) bool

func needOf(re *syntax.Regexp) need {
	var parts []need
	for _, sub := range re.Sub {
		parts = append(parts, needOf(sub))
	}
	isNone := func(n need) bool { return n == nil }
	switch {
	case re.Op == syntax.OpLiteral:
		word := folded(string(re.Rune))
		return func(s string) bool { return strings.Contains(s, word) }
	case re.Op == syntax.OpCapture, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		return parts[0]
	case re.Op == syntax.OpAlternate && !slices.ContainsFunc(parts, isNone):
		return func(s string) bool { return slices.ContainsFunc(parts, func(n need) bool { return n(s) }) }
	case re.Op == syntax.OpConcat:
		if parts = slices.DeleteFunc(parts, isNone); len(parts) > 0 {
			return func(s string) bool { return !slices.ContainsFunc(parts, func(n need) bool { return !n(s) }) }
		}
	}
	return nil
}

// folded spells alike all texts that "(?i)" takes as equal.
func folded(s string) string {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return Lower(strings.Map(leastEqual, s))
		}
	}
	return Lower(s)
}

// leastEqual returns the first of the letters that differ from r only in case.
func leastEqual(r rune) rune {
	if r < utf8.RuneSelf {
		return unicode.ToUpper(r)
	}
	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}
