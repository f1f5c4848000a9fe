// Package sheet lays a proposal out as lines for a terminal. "review show" prints them, and the full-screen view scrolls them.
//
// All text enters through Text, so nothing that an agent would read is hidden, and nothing can steer the terminal.
package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"

	"github.com/retro/retro/internal/text"
)

// Style is an ANSI attribute.
type Style string

// The styles. They use the terminal's own palette, so they suit a light background and a dark one.
const (
	Plain   Style = ""
	Bold    Style = "1"
	Dim     Style = "2"
	Inverse Style = "7"
	Red     Style = "31"
	Green   Style = "32"
	Yellow  Style = "33"
	Cyan    Style = "36"
	marked  Style = "7;33"
)

// When returns the style if it applies, and else none.
func (s Style) When(applies bool) Style {
	if applies {
		return s
	}
	return Plain
}

// Apply wraps printable text in the style's codes.
func (s Style) Apply(text string) string {
	if s == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

type span struct {
	style Style
	text  string
}

// Line is styled text with no line break.
type Line struct {
	spans []span
	// indent is how far its continuations stand in, when it is wrapped.
	indent int
}

// Text returns a line of anyone's text, with a mark such as <U+200B> for each character that would not show.
func Text(style Style, s string) (l Line) {
	l.indent = len(s) - len(strings.TrimLeft(s, " "))
	start := 0
	for at, r := range s {
		_, size := utf8.DecodeRuneInString(s[at:])
		isNoUTF8 := r == utf8.RuneError && size == 1
		if !isNoUTF8 && !isInvisible(r) {
			continue
		}
		mark := fmt.Sprintf("<U+%04X>", r)
		if isNoUTF8 {
			mark = text.ByteMark(s[at])
		}
		l.spans, start = append(l.spans, span{style, s[start:at]}, span{marked, mark}), at+size
	}
	l.spans = append(l.spans, span{style, s[start:]})
	return l
}

const (
	ideographicSpace = '\u3000' // as plain to see as a space
	blankBraille     = '\u2800'
)

func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r != '\t' && unicode.IsControl(r)
	}
	return !unicode.IsPrint(r) && r != ideographicSpace || r == blankBraille ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// Then returns the line with another after it.
func (l Line) Then(next Line) Line {
	l.spans = slices.Concat(l.spans, next.spans)
	return l
}

// Hanging returns the line with a lead, under whose end its continuations stand.
func (l Line) Hanging(lead Line) Line {
	lead.indent = lead.Width() + l.indent
	return lead.Then(l)
}

func (l Line) marks() (n int) {
	for _, s := range l.spans {
		if s.style == marked {
			n++
		}
	}
	return n
}

// Styled returns the line for a terminal.
func (l Line) Styled() string {
	var out strings.Builder
	for _, s := range l.spans {
		out.WriteString(s.style.Apply(s.text))
	}
	return out.String()
}

// String returns the line without its styles.
func (l Line) String() string {
	var out strings.Builder
	for _, s := range l.spans {
		out.WriteString(s.text)
	}
	return out.String()
}

// cell is one character as a terminal draws it.
type cell struct {
	span
	width int
}

const tabWidth = 4

func (l Line) cells() (cells []cell) {
	for _, s := range l.spans {
		for rest := strings.ReplaceAll(s.text, "\t", strings.Repeat(" ", tabWidth)); rest != ""; {
			c := cell{span{s.style, rest[:1]}, 1}
			if isPlain := rest[0] < utf8.RuneSelf && (len(rest) == 1 || rest[1] < utf8.RuneSelf); !isPlain {
				c.text, _, c.width, _ = uniseg.FirstGraphemeClusterInString(rest, -1)
				c.width = max(c.width, ansi.StringWidthWc(c.text)) // terminals disagree, and too narrow would cut text off
			}
			cells, rest = append(cells, c), rest[len(c.text):]
		}
	}
	return cells
}

func lineOf(cells []cell) (l Line) {
	var run strings.Builder
	for i, c := range cells {
		if run.WriteString(c.text); i == len(cells)-1 || cells[i+1].style != c.style {
			l.spans = append(l.spans, span{c.style, run.String()})
			run.Reset()
		}
	}
	return l
}

// Width is how many columns the line takes.
func (l Line) Width() (width int) {
	for _, c := range l.cells() {
		width += c.width
	}
	return width
}

// fitting returns how many of the cells fit into a width.
func fitting(cells []cell, width int) int {
	for i, c := range cells {
		if width -= c.width; width < 0 {
			return i
		}
	}
	return len(cells)
}

// Wrap breaks the line into rows no wider than width, between words where it can. It drops nothing.
func (l Line) Wrap(width int) (rows []Line) {
	lead := Line{}
	for cells := l.cells(); ; lead = Text(Plain, strings.Repeat(" ", min(l.indent, width/2))) {
		n := max(fitting(cells, width-lead.Width()), 1)
		if n >= len(cells) {
			return append(rows, lead.Then(lineOf(cells)))
		}
		for at := n; at > n/2; at-- {
			if endsWord := cells[at-1].text == " " || cells[at-1].width > 1 && !startsWithPunctuation(cells[at].text); endsWord {
				n = at
				break
			}
		}
		rows, cells = append(rows, lead.Then(lineOf(cells[:n]))), cells[n:]
	}
}

func startsWithPunctuation(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.In(r, unicode.Po, unicode.Pe)
}

// Fit returns the line at exactly a width: padded in a style, or cut short with an ellipsis.
func (l Line) Fit(width int, padding Style) Line {
	cells := l.cells()
	if width < 1 {
		return Line{}
	} else if fitting(cells, width) < len(cells) {
		n := fitting(cells, width-1)
		cells = append(cells[:n], cell{span{cells[n].style, "…"}, 1})
	}
	l = lineOf(cells)
	return l.Then(Text(padding, strings.Repeat(" ", width-l.Width())))
}
