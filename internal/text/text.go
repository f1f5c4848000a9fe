// Package text holds the small string helpers that every layer shares.
package text

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoder turns UTF-8 or UTF-16 with a byte order mark into plain UTF-8.
func Decoder() transform.Transformer { return utf.BOMOverride(transform.Nop) }

// Decode returns a saved file as UTF-8 with "\n" line ends. It may share data's bytes.
func Decode(data []byte) []byte {
	if mayHaveMark := len(data) > 0 && data[0] >= utf8.RuneSelf; mayHaveMark {
		data, _, _ = transform.Bytes(Decoder(), data) // the decoders substitute; they do not fail
	}
	if bytes.IndexByte(data, '\r') < 0 {
		return data[:len(data):len(data)]
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// Hash returns the first n hex digits of a hash of parts.
func Hash(n int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:(n+1)/2])[:n]
}

// Printable replaces control and direction characters, except line ends and tabs.
func Printable(s string) string {
	if isPlain(strings.TrimSuffix(s, "\n")) {
		return s
	}
	return strings.Map(func(r rune) rune {
		isControl := unicode.IsControl(r) && r != '\n' && r != '\t'
		turnsText := r > 0x600 && unicode.Is(unicode.Bidi_Control, r)
		if isControl || turnsText {
			return utf8.RuneError
		}
		return r
	}, s)
}

// OneLine folds s into a single printable line.
func OneLine(s string) string {
	if isPlain(s) && !strings.Contains(s, "  ") {
		return strings.TrimSpace(s)
	}
	return Printable(strings.Join(strings.Fields(s), " "))
}

// isPlain reports whether s is all printable ASCII, as most text is.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// Cut shortens s to at most n bytes, ending in an ellipsis if it was longer.
func Cut(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n-len("…")], "") + "…"
}

// CutAtSentence shortens s as Cut does, but to whole sentences where one fits: half an instruction can say its opposite.
func CutAtSentence(s string, n int) string {
	cut := Cut(s, n)
	if len(s) <= n {
		return s
	}
	for _, stop := range []string{". ", "。"} {
		if at := strings.LastIndex(cut, stop); at >= n/3 {
			return cut[:at+len(stop)] + "…"
		}
	}
	return cut
}

// HeadTail shortens s to at most n characters by dropping its middle.
func HeadTail(s string, n int) string {
	if len(s) <= n || utf8.RuneCountInString(s) <= n {
		return s
	}
	const gap = "\n…\n"
	keep := n - utf8.RuneCountInString(gap)
	headEnd, tailStart := 0, len(s)
	for range keep - keep/2 {
		_, size := utf8.DecodeRuneInString(s[headEnd:])
		headEnd += size
	}
	for range keep / 2 {
		_, size := utf8.DecodeLastRuneInString(s[:tailStart])
		tailStart -= size
	}
	return s[:headEnd] + gap + s[tailStart:]
}

// Code wraps s as a Markdown code span that s cannot break out of.
func Code(s string) string { return "`" + strings.ReplaceAll(OneLine(s), "`", "'") + "`" }

// Capital starts s with a capital letter.
func Capital(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return strings.ToUpper(s[:size]) + s[size:]
}

// Count returns "1 skill" or "3 skills".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Distance is the number of single-byte edits between a and b.
func Distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Nearest returns the candidate nearest to a mistyped word, or "" if none is near.
func Nearest(word string, candidates []string) string {
	word = strings.ToLower(Cut(word, 100))
	best, least := "", 2+len(word)/5
	for _, c := range candidates {
		d := Distance(word, strings.ToLower(c))
		if len(word) > 3 && strings.Contains(c, word) {
			d = min(d, 2)
		}
		winsTie := d == least && (best == "" || c < best)
		if d < least || winsTie {
			best, least = c, d
		}
	}
	return best
}

// Lang is the language of generated text: "en" or "zh".
type Lang string

// ByteMark stands for a byte that is no UTF-8, which a reader could not otherwise tell from another.
func ByteMark(b byte) string { return fmt.Sprintf("<0x%02X>", b) }

// WithByteMarks returns s with a ByteMark for each such byte.
func WithByteMarks(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var marked strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			marked.WriteString(ByteMark(s[0]))
		} else {
			marked.WriteString(s[:size])
		}
		s = s[size:]
	}
	return marked.String()
}
