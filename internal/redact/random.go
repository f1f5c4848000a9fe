package redact

import (
	"math/bits"
	"strings"
)

// This file tells what a person named from what a machine drew, by how well the letters read as words.

// pairCosts says how surprising each letter is after another in a word: -log2 of its chance, in hex and at most 12.
// The columns are the word's end, then a to z. The pairs were counted in the words of Go's own comments (80%, each
// word weighted by the root of its count), a German word list (10%) and runs of pinyin syllables (10%).
var pairCosts = [27]string{
	"c45444555477545547434565776", // the start
	"5a545675859735255a343568869", // a
	"43778297a36939949c546499b59", // b
	"43b693a835c458a29957359ab7c", // c
	"15985289a38c6985ab65958997b", // d
	"357436667599553967335877589", // e
	"43988348b2ca48838c4654b9c69", // f
	"1576737655785754785565a8766", // g
	"429c92b9b3ca6773ac5643b8c8a", // h
	"546454558b88552468644759786", // i
	"559c74acc1ccc9c59cc5c2caccc", // j
	"2488728693c968557b6354a7c79", // k
	"33885278a3c839838c955579c3a", // l
	"325972aaa3c775843ca574aac9b", // m
	"357444628586676588843668877", // n
	"466557668686542659355455888", // o
	"43a7837864c83aa34c3545aac6c", // p
	"4cc8c99cc1cc8c9ccc88c1cccc9", // q
	"3376627683c675548c544578c69", // r
	"2595838944c778855a9434a8b6a", // s
	"2497928943cb68a58c4465b8968", // t
	"445564667478443558434cb8777", // u
	"43a99199a3cc99949b97ba999ab", // v
	"329982ba43ca6c539c4585c8ccc", // w
	"35c4848982ccb8a73cbc349c67c", // x
	"1487c6cbb4cb65554c6464c7cc7", // y
	"538c92aa24ca8985ac9863b6c87", // z
}

// All in bits.
const (
	drawnLetter  = 4.7 // one of 26
	drawnCase    = 1
	scrapCost    = 2 // a word of one or two letters between changes of case
	intruderCost = 3 // a number or a symbol before more letters
	joinerGain   = 3

	// margin is how much better chance must explain the letters than words do.
	margin = 12
	// Abbreviations that are run together, as in "pyqtgraph", are short and do not change case.
	// They get this much more for each letter that they lack of a long word.
	marginPerLetter, longWord = 2, 17
)

// isRandom reports whether a word, or a part that is joined into it, does not read as words.
func isRandom(word string) bool {
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' || r == '_' || r == '.' }) {
		if len(part) < len(word) && isRandomThroughout(part) {
			return true
		}
	}
	return isRandomThroughout(word)
}

func isRandomThroughout(s string) bool {
	if len(s) < minOpaque {
		return false
	}
	var cost, scraps, letters int
	var seen uint32
	mixesCase := false
	for start, end := 0, 0; start < len(s); start = end {
		if end = start + 1; !isLetter(s[start]) {
			cost += costOfGap(s[start:])
			continue
		}
		for end < len(s) && isLetter(s[end]) && !startsHump(s, end) {
			end++
		}
		mixesCase = mixesCase || end < len(s) && isLetter(s[end])
		if letters += end - start; end-start <= 2 {
			scraps++
		}
		previous := byte(0)
		for _, c := range []byte(s[start:end]) {
			letter := c & 0x1f // its place in the alphabet, in either case
			cost, seen, previous = cost+costOfPair(previous, letter), seen|1<<letter, letter
		}
		cost += costOfPair(previous, 0)
	}
	const fewLetters = 7
	isFormat := bits.OnesCount32(seen) <= min(letters/2, fewLetters) || 4*strings.Count(s, "%") > len(s) // yyyyMMdd, lrwxrwxrwx, %Y%m%d
	switch {
	case isFormat:
		return false
	case mixesCase:
		return float64(cost+scraps*scrapCost)-float64(letters)*(drawnLetter+drawnCase) > margin
	}
	return consistsOf(s, digit|lowerCase|upperCase) && float64(cost)-float64(letters)*drawnLetter > float64(margin+marginPerLetter*max(longWord-letters, 0))
}

func isLetter(c byte) bool { return classOf(c) > digit }

// startsHump reports whether a new word begins at i, as at the H and the second R of "getHTTPRequest".
func startsHump(s string, i int) bool {
	endsAcronym := i+1 < len(s) && classOf(s[i+1]) == lowerCase
	return classOf(s[i]) == upperCase && (classOf(s[i-1]) == lowerCase || endsAcronym)
}

func costOfPair(first, second byte) int {
	return strings.IndexByte("0123456789abc", pairCosts[first][second])
}

// costOfGap judges the character that begins s, which is no letter.
func costOfGap(s string) int {
	switch {
	case strings.IndexByte("-_./: ", s[0]) >= 0:
		return -joinerGain
	case len(s) > 1 && isLetter(s[1]):
		return intruderCost
	}
	return 0
}

// isEncodedKey reports whether a word is random base64, whose slashes part no folders.
func isEncodedKey(word string) bool {
	for i := range len(word) {
		if c := word[i]; classOf(c) == 0 && c != '/' && c != '+' {
			return false
		}
	}
	first, _, _ := strings.Cut(word, "/")
	startsWithWord := len(first) > 3 && consistsOf(first, lowerCase) // as a path or a login does
	return !startsWithWord && isRandomThroughout(word)
}
