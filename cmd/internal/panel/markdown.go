package panel

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	table "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	mdtext "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/retro/retro/internal/pattern"
)

// piece is a part of laid-out Markdown: text, or an element with its parts. The page builds its elements from these.
type piece struct {
	Text  string  `json:"text,omitempty"`
	Tag   string  `json:"tag,omitempty"`
	Start int     `json:"start,omitempty"` // of a numbered list
	Parts []piece `json:"parts,omitempty"`
}

const (
	maxLaidOut = 128 << 10
	maxDepth   = 20 // any deeper, and the indents leave no room for the text
)

// layOut lays Markdown out so that a person reads all that an agent does. It returns nil if the text must be shown as it is.
func layOut(markdown string) []piece {
	if len(markdown) > maxLaidOut {
		return nil
	}
	source := []byte(markdown)
	pieces := partsOf(plainParser().Parse(source), source)
	if depthOf(pieces) > maxDepth || !showsAll(pieces, markdown) {
		return nil
	}
	return pieces
}

// plainParser knows only the syntax that hides nothing. HTML, links, images and their definitions stay text,
// and so does a line of equals signs, which may part the sides of a conflict.
func plainParser() parser.Parser {
	webLinks := extension.NewLinkifyParser(extension.WithAllowedProtocols([]string{"http:", "https:"}))
	return parser.New(parser.WithDefaultParsers(false), parser.WithExtensions(extension.NewTableParser(), webLinks),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized[parser.BlockParser](singleQuote{parser.NewBlockquoteParser()}, 800),
			util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized[parser.InlineParser](proseEmphasis{parser.NewEmphasisParser()}, 500)))
}

// singleQuote takes no run of > for a quote, since that is a conflict's marker or a shell's or Python's sign.
type singleQuote struct{ parser.BlockParser }

func startsWithRun(reader mdtext.Reader) bool {
	line, _ := reader.PeekLine()
	return pattern.Get(`^\s*>>`).Match(line)
}

func (q singleQuote) Open(parent ast.Node, reader mdtext.Reader, c parser.Context) (ast.Node, parser.State) {
	if startsWithRun(reader) {
		return nil, parser.NoChildren
	}
	return q.BlockParser.Open(parent, reader, c)
}

func (q singleQuote) Continue(node ast.Node, reader mdtext.Reader, c parser.Context) parser.State {
	if startsWithRun(reader) {
		return parser.Close
	}
	return q.BlockParser.Continue(node, reader, c)
}

// proseEmphasis leaves alone the marks in names, patterns and sums, as in __init__.py, src/**/*.go and 2**3**4.
type proseEmphasis struct{ parser.InlineParser }

func (proseEmphasis) Trigger() []byte { return []byte{'*'} }

func (e proseEmphasis) Parse(parent ast.Node, block mdtext.Reader, c parser.Context) ast.Node {
	line, _ := block.PeekLine()
	before := block.PrecedingCharacter()
	isInPath := before == '/' || before == '*' || pattern.Get(`^\*+(?:/|\.\w)`).Match(line)
	isInWord := pattern.Get(`[\w)\]]`).MatchString(string(before)) && pattern.Get(`^\*+[\w(\[$]`).Match(line)
	if isInPath || isInWord {
		return nil
	}
	// Given its own context, the parser would take the closing marks at once, without asking here.
	return e.InlineParser.Parse(parent, block, struct{ parser.Context }{c})
}

// partsOf joins neighbouring texts, which the parser cuts at every mark.
func partsOf(parent ast.Node, source []byte) (parts []piece) {
	var run strings.Builder
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if n.Kind() == table.KindTableBody { // the page puts all rows straight in the table
			parts = append(parts, partsOf(n, source)...)
			continue
		}
		next := pieceOf(n, source)
		if next.Tag != "" {
			parts = append(parts, next)
			run.Reset()
			continue
		}
		if run.Len() > 0 {
			parts = parts[:len(parts)-1]
		}
		if run.WriteString(next.Text); run.Len() > 0 {
			parts = append(parts, piece{Text: run.String()})
		}
	}
	return parts
}

func depthOf(pieces []piece) (depth int) {
	for _, p := range pieces {
		depth = max(depth, 1+depthOf(p.Parts))
	}
	return depth
}

func pieceOf(node ast.Node, source []byte) piece {
	element := func(tag string) piece { return piece{Tag: tag, Parts: partsOf(node, source)} }
	holding := func(tag, content string) piece { return piece{Tag: tag, Parts: []piece{{Text: content}}} }
	switch n := node.(type) {
	case *ast.Text:
		if n.SoftLineBreak() || n.HardLineBreak() {
			return piece{Text: n.Value.Str(source) + "\n"}
		}
		return piece{Text: n.Value.Str(source)}
	case *ast.AutoLink:
		if label := n.Label.Str(source); !pattern.Get(`^https?://`).MatchString(label) {
			return piece{Text: label}
		}
		return holding("a", n.Label.Str(source))
	case *ast.CodeBlock:
		block := holding("pre", n.Value.Str(source))
		if !n.Info.IsEmpty() {
			block.Parts = append([]piece{holding("small", n.Info.Str(source))}, block.Parts...)
		}
		return block
	case *ast.Heading:
		return element(fmt.Sprint("h", n.Level))
	case *ast.Emphasis:
		return element("em")
	case *ast.Strong:
		return element("strong")
	case *ast.List:
		if n.IsOrdered() {
			return piece{Tag: "ol", Start: n.Start, Parts: partsOf(n, source)}
		}
		return element("ul")
	case *table.TableCell:
		if n.Parent().Kind() == table.KindTableHeader {
			return element("th")
		}
		return element("td")
	case *table.TableHeader, *table.TableRow:
		return element("tr")
	case *table.Table:
		return element("table")
	case *ast.CodeSpan:
		return holding("code", n.Value.Value(source))
	case *ast.ListItem:
		return element("li")
	case *ast.Blockquote:
		return element("blockquote")
	case *ast.ThematicBreak:
		return element("hr")
	}
	return element("p")
}

// showsAll reports whether the pieces hold, in order, each character of the source that cannot be syntax.
// They do not if a table's row has more cells than its head.
func showsAll(pieces []piece, source string) bool {
	var all strings.Builder
	writeText(&all, pieces)
	shown := all.String()
	for _, r := range pattern.Get(`(?m)^(?:[ \t>*+-]|\d+[.)](?:[ \t]|\r?$))+`).ReplaceAllString(source, "") {
		if maybeSyntax := r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r); maybeSyntax {
			continue
		}
		at := strings.IndexRune(shown, r)
		if at < 0 {
			return false
		}
		_, size := utf8.DecodeRuneInString(shown[at:])
		shown = shown[at+size:]
	}
	return true
}

func writeText(to *strings.Builder, pieces []piece) {
	for _, p := range pieces {
		to.WriteString(p.Text)
		writeText(to, p.Parts)
	}
}
