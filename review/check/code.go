package check

import (
	"path"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// commandLine is a line of shell as it would run, with its continuations joined.
type commandLine struct {
	text    string
	line    int
	dialect shell.Dialect
	isSpan  bool // it stands in a sentence
	extra   int  // how many lines continue it
}

const (
	posixLanguages   = "sh bash zsh ksh fish shell shellscript console terminal shell-session sh-session text txt plaintext make makefile mk dockerfile"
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

// commandLines returns those of a shell script, or of a page's code blocks and code spans.
func commandLines(file, content string) []commandLine {
	if isMarkdown(file) {
		return inMarkdown(content)
	}
	extension := strings.TrimPrefix(path.Ext(file), ".")
	dialect, isShell := dialectOf(extension)
	if first, _, _ := strings.Cut(content, "\n"); strings.HasPrefix(first, "#!") {
		isShell = pattern.Get(`\b(?:\w*sh|make)\b`).MatchString(first)
	} else if extension == "" {
		isShell = pattern.OneOf(pattern.Lower(path.Base(file)), "makefile justfile dockerfile")
	}
	if !isShell {
		return nil
	}
	return inScript(content, 1, dialect)
}

// codeParser knows Markdown's blocks and code spans. Emphasis and links would only take time.
var codeParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 0)),
	)
})

func inMarkdown(content string) (found []commandLine) {
	source, line, counted := []byte(content), 1, 0
	lineAt := func(offset int) int {
		line, counted = line+strings.Count(content[counted:max(counted, offset)], "\n"), max(counted, offset)
		return line
	}
	_ = ast.Walk(codeParser().Parse(mdtext.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n.Kind() {
		case ast.KindFencedCodeBlock, ast.KindCodeBlock:
			language := ""
			if fenced, isFenced := n.(*ast.FencedCodeBlock); isFenced {
				language = strings.Trim(string(fenced.Language(source)), "{}.!")
			}
			if dialect, isShell := dialectOf(language); isShell && n.Lines().Len() > 0 {
				found = append(found, inScript(string(n.Lines().Value(source)), lineAt(n.Lines().At(0).Start), dialect)...)
			}
		case ast.KindCodeSpan:
			first, hasText := n.FirstChild().(*ast.Text)
			if last, _ := n.LastChild().(*ast.Text); hasText && last != nil {
				span := strings.ReplaceAll(content[first.Segment.Start:last.Segment.Stop], "\n", " ")
				for _, c := range inScript(span, lineAt(first.Segment.Start), shell.POSIX) {
					c.isSpan = true
					found = append(found, c)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	return found
}

// inScript reads line by line, since a manual's block is seldom one valid script.
func inScript(script string, line int, dialect shell.Dialect) (found []commandLine) {
	escape := `\`
	if dialect == shell.PowerShell {
		escape = "`"
	}
	continues := false
	for text := range strings.Lines(script) {
		text = strings.TrimSpace(text)
		command, isEscaped := strings.CutSuffix(text, escape)
		if last := len(found) - 1; continues {
			found[last].text, found[last].extra = found[last].text+" "+command, found[last].extra+1
		} else {
			found = append(found, commandLine{text: withoutPrompt(command), line: line, dialect: dialect})
		}
		isComment, isTableRow := strings.HasPrefix(text, "#"), strings.HasPrefix(text, "|") && !continues
		continues = !isComment && !isTableRow && (isEscaped || strings.HasSuffix(text, "|") || strings.HasSuffix(text, "&&"))
		line++
	}
	return found
}

func withoutPrompt(line string) string {
	for _, prompt := range []string{"$ ", "% ", "> ", "PS> ", "RUN ", "@"} {
		line = strings.TrimPrefix(line, prompt)
	}
	return line
}

// runs reads a placeholder such as <name> as a word, and not as two redirections.
func (c commandLine) runs() []shell.Run {
	if isLabelledProse := pattern.Get(`^\w+(?:\(\w+\))?!?: `).MatchString(c.text); isLabelledProse {
		return nil
	}
	return shell.Runs(pattern.Get(`<([\w][\w .:/-]*)>`).ReplaceAllString(c.text, "PLACEHOLDER"), c.dialect)
}
