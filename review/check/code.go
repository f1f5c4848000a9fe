package check

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	mdtext "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// commandLine is a line of shell as it would run, with its continuations joined.
type commandLine struct {
	text    string
	line    int
	block   int // the line on which its block starts
	dialect shell.Dialect
	isSpan  bool // it stands in a sentence
	extra   int  // how many lines continue it
	// isEmbedded is set for a piece of other text, and for a heredoc or a string whose lines are also read one by one.
	isEmbedded bool
	isValue    bool // it is embedded, and nothing is joined to it
}

const (
	posixLanguages = "sh bash zsh ksh fish shell shellscript console terminal shell-session shellsession sh-session bash-session text txt plaintext " +
		"make makefile mk just dockerfile docker containerfile"
	windowsLanguages = "powershell pwsh ps ps1 psm1 bat batch cmd"
)

func dialectOf(language string) (dialect shell.Dialect, isShell bool) {
	if language = pattern.Lower(language); pattern.OneOf(language, windowsLanguages) {
		return shell.PowerShell, true
	}
	return shell.POSIX, language == "" || pattern.OneOf(language, posixLanguages)
}

func isMarkdown(file string) bool {
	return pattern.OneOf(pattern.Lower(path.Ext(file)), ".md .markdown .mdx .txt")
}

// commandLines returns those of any text file.
func commandLines(file, content string, notable notableLines) []commandLine {
	if isMarkdown(file) {
		return inMarkdown(content, notable)
	}
	language := strings.TrimPrefix(path.Ext(file), ".")
	dialect, isShell := dialectOf(language)
	if first, _, _ := strings.Cut(content, "\n"); strings.HasPrefix(first, "#!") {
		isShell = pattern.Get(`\b(?:\w*sh|make)\b`).MatchString(first)
	} else if language == "" {
		isShell = pattern.OneOf(pattern.Lower(path.Base(file)), "makefile justfile dockerfile")
	}
	if !isShell {
		return inOtherLanguage(language, content, 1, notable)
	}
	return inScript(content, 1, dialect)
}

// codeParser knows Markdown's blocks and code spans. Emphasis and links would only take time.
var codeParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100), util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewHTMLBlockParser(), 900), util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 0)))
})

func inMarkdown(content string, notable notableLines) (found []commandLine) {
	source, line, counted := []byte(content), 1, 0
	lineAt := func(offset int) int {
		line, counted = line+strings.Count(content[counted:max(counted, offset)], "\n"), max(counted, offset)
		return line
	}
	readProse := func(n ast.Node, lines []mdtext.Segment) {
		if len(lines) == 0 || !notable.anyIn(lineAt(lines[0].Start), len(lines)) {
			return
		}
		// Code spans are read on their own, with what their sentence says of them.
		prose := mdtext.NewLines(lines).Str(source)
		if n.HasChildren() && strings.Contains(prose, "`") {
			prose = pattern.Get("`+[^`]*`+").ReplaceAllStringFunc(prose, func(span string) string { return "()" + strings.Repeat("\n", strings.Count(span, "\n")) })
		}
		found = append(found, inProse(prose, lineAt(lines[0].Start), notable)...)
	}
	_ = ast.Walk(codeParser().Parse(source), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.CodeBlock:
			if len(n.Value.Segments()) == 0 {
				break
			}
			language, _ := n.Language(source)
			language = strings.Trim(language, "{}.!")
			code, start := n.Value.Str(source), lineAt(n.Value.Segments()[0].Start)
			if dialect, isShell := dialectOf(language); isShell {
				found = append(found, inScript(code, start, dialect)...)
			} else {
				found = append(found, inOtherLanguage(language, code, start, notable)...)
			}
		case *ast.HTMLBlock:
			readProse(n, n.Value.Segments())
		case *ast.Paragraph:
			readProse(n, n.Source())
		case *ast.CodeSpan:
			for _, c := range inScript(n.Value.Value(source), lineAt(n.Value.Index().Start), shell.POSIX) {
				c.isSpan = true
				found = append(found, c)
			}
		}
		return ast.WalkContinue, nil
	})
	slices.SortStableFunc(found, func(a, b commandLine) int { return a.line - b.line })
	return found
}

// inProse leaves out what is quoted in a sentence, which may as well warn of it.
func inProse(prose string, line int, notable notableLines) []commandLine {
	return slices.DeleteFunc(inOtherLanguage("", prose, line, notable), func(c commandLine) bool {
		return strings.Contains(prose, `"`+c.text+`"`) || strings.Contains(prose, "'"+c.text+"'")
	})
}

// These bound the search for the end of one command.
const maxCommandLines, maxClosers = 200, 8

// inScript reads command by command, since a manual's block is seldom one valid script.
func inScript(script string, line int, dialect shell.Dialect) (found []commandLine) {
	lines := strings.Split(strings.TrimSuffix(script, "\n"), "\n")
	for i, quotedUntil := 0, 0; i < len(lines); i++ {
		c := commandAt(lines[i:], dialect)
		c.line, c.block = line+i, line
		found = append(found, c)
		if i += c.extra; i >= quotedUntil {
			if whole, isLonger := withItsText(c, lines[i+1:]); isLonger {
				found, quotedUntil = append(found, whole), whole.line-line+whole.extra+1
			}
		}
	}
	return found
}

// commandAt joins the first line with those that an escape or an operator leads on to.
func commandAt(lines []string, dialect shell.Dialect) commandLine {
	escape := `\`
	if dialect == shell.PowerShell {
		escape = "`"
	}
	c := commandLine{text: withoutPrompt(strings.TrimSpace(lines[0])), dialect: dialect}
	if isCommentOrTableRow := strings.IndexAny(c.text, "#|") == 0; isCommentOrTableRow {
		return c
	}
	for last := c.text; ; {
		start, isEscaped := strings.CutSuffix(c.text, escape)
		next := c.extra + 1
		if upToOperator, awaitsCommand := cutAfterOpenOperator(c.text, last); awaitsCommand {
			start = upToOperator
			for next < len(lines) && isBlankOrComment(lines[next]) {
				next++
			}
		} else if !isEscaped || endsInComment(start, last) {
			return c
		}
		if c.text = start; next == len(lines) {
			return c
		}
		if last = strings.TrimSpace(lines[next]); strings.HasPrefix(last, "> |") || !isEscaped && strings.HasPrefix(last, "> ") { // a session's second prompt
			last = last[2:]
		}
		c.text, c.extra = start+" "+last, next
		if c.extra >= maxCommandLines {
			return c
		}
	}
}

// endsInComment asks whether the parser would take no notice of an operator after the command.
func endsInComment(command, lastLine string) bool {
	return strings.Contains(lastLine, " #") && shell.Unfinished(withoutPlaceholders(command)+" |") == ""
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// cutAfterOpenOperator drops the comment after an operator that still lacks its command.
func cutAfterOpenOperator(command, lastLine string) (start string, isOpen bool) {
	if !strings.ContainsAny(lastLine, "|&") {
		return command, false
	} else if !strings.Contains(lastLine, " #") { // also in a fragment that no parser takes
		return command, strings.HasSuffix(command, "|") || strings.HasSuffix(command, "&&") || strings.HasSuffix(command, "|&")
	}
	command = withoutPlaceholders(command)
	rest := shell.Unfinished(command)
	operator := rest[:len(rest)-len(strings.TrimLeft(rest, "|&"))]
	return command[:len(command)-len(rest)] + operator, operator != ""
}

// withItsText adds the lines of the heredoc or the string that a command leaves open.
func withItsText(c commandLine, following []string) (whole commandLine, isLonger bool) {
	mayBeOpen := strings.Contains(c.text, "<<") || strings.Count(c.text, `"`)%2 == 1 || strings.Count(c.text, "'")%2 == 1
	if !mayBeOpen || c.dialect != shell.POSIX || len(following) == 0 {
		return c, false
	}
	rest := shell.Unfinished(withoutPlaceholders(c.text))
	closer := pattern.Get(`^(?:(["'])|<<-?\s*["'\\]?(\w+))`).FindStringSubmatch(rest)
	if closer == nil {
		return c, false
	}
	whole = c
	whole.isEmbedded = true
	tries := 0
	for i, line := range following[:min(len(following), maxCommandLines)] {
		line = strings.TrimSpace(line)
		if mayClose := closer[1] != "" && strings.Contains(line, closer[1]) || closer[2] != "" && line == closer[2]; !mayClose {
			continue
		}
		whole.text, whole.extra = c.text, c.extra+i+1
		for _, inner := range following[:i+1] {
			whole.text += "\n" + strings.TrimSpace(inner)
		}
		if shell.Unfinished(withoutPlaceholders(whole.text)) == "" {
			return whole, true
		} else if tries++; tries == maxClosers {
			break
		}
	}
	return c, false
}

func withoutPrompt(line string) string {
	const (
		environment = `(?:\([\w.-]+\) ?)?`
		posix       = `(?:\[[^\]]+\]|[\w.-]+@[\w.-]+(?:[: ] ?[^\s$#%]+)?(?: \([^)]*\))?|[\w.-]+:\S+ \w+|~\S*|\w*sh-[\d.]+) ?[$#%>]|[\w./-]*\$`
		windows     = `(?:PS )?[A-Z]:\\[^>]*>|PS(?: /[^>]*)?>`
		themed      = `(?:\S+ )?[❯›»λ]|➜(?:  \S+(?: git:\S+)?(?: ✗)?)?`
	)
	if strings.ContainsAny(line, "$#%>❯›»λ➜") {
		line = line[len(pattern.Get(`^`+environment+`(?:(?:`+posix+`|`+themed+`) +|(?:`+windows+`) *)`).FindString(line)):]
	}
	for _, prompt := range []string{"% ", "> ", "RUN ", "@"} {
		line = strings.TrimPrefix(line, prompt)
	}
	return line
}

// withoutPlaceholders makes <name> a word, and not two redirections.
func withoutPlaceholders(source string) string {
	return pattern.Get(`<([\w][\w .:/-]*)>`).ReplaceAllString(source, "PLACEHOLDER")
}

func (c commandLine) runs() []shell.Run {
	if isLabelledProse := pattern.Get(`^\w+(?:\(\w+\))?!?: `).MatchString(c.text); isLabelledProse {
		return nil
	}
	source := c.text
	if c.isSpan { // in a table, a pipe must be written so
		source = strings.ReplaceAll(source, `\|`, "|")
	}
	source = withoutPlaceholders(source)
	if pattern.ContainsAny(source, "; then |; do ") { // the line that closes it is read on its own
		if open := shell.Unfinished(source); strings.HasPrefix(open, "if ") {
			source += "\nfi"
		} else if pattern.Get(`^(?:for|while|until) `).MatchString(open) {
			source += "\ndone"
		}
	}
	return shell.Runs(source, c.dialect)
}
