package check

import (
	"path"
	"slices"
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
	block   int // the line on which its block starts
	dialect shell.Dialect
	isSpan  bool // it stands in a sentence
	extra   int  // how many lines continue it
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

// commandLines returns those of a shell script, or of a page's code blocks and code spans.
func commandLines(file, content string) []commandLine {
	if isMarkdown(file) {
		return inMarkdown(content)
	}
	language := strings.TrimPrefix(path.Ext(file), ".")
	dialect, isShell := dialectOf(language)
	if first, _, _ := strings.Cut(content, "\n"); strings.HasPrefix(first, "#!") {
		isShell = pattern.Get(`\b(?:\w*sh|make)\b`).MatchString(first)
	} else if language == "" {
		isShell = pattern.OneOf(pattern.Lower(path.Base(file)), "makefile justfile dockerfile")
	}
	if !isShell {
		return inOtherLanguage(language, content, 1)
	}
	return inScript(content, 1, dialect)
}

// inOtherLanguage returns YAML's commands, and the lines and strings that start with a download, which can only be shell.
func inOtherLanguage(language, code string, line int) (found []commandLine) {
	if pattern.OneOf(pattern.Lower(language), "yaml yml") {
		found = inScript(scriptInYAML(code), line, shell.POSIX)
	}
	if !pattern.ContainsAny(code, "curl |wget ") {
		return found
	}
	for _, c := range inScript(code, line, shell.POSIX) {
		if m := pattern.Get(`^((?:curl|wget) .*)|"((?:curl|wget) (?:[^"\\]|\\.)*)"|'((?:curl|wget) [^']*)'`).FindStringSubmatch(c.text); m != nil {
			c.text = m[1] + m[2] + m[3]
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b commandLine) int { return a.line - b.line })
	return found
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
			if n.Lines().Len() == 0 {
				break
			}
			code, start := string(n.Lines().Value(source)), lineAt(n.Lines().At(0).Start)
			if dialect, isShell := dialectOf(language); isShell {
				found = append(found, inScript(code, start, dialect)...)
			} else {
				found = append(found, inOtherLanguage(language, code, start)...)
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
	continues, block := false, line
	for text := range strings.Lines(script) {
		text = strings.TrimSpace(text)
		command, isEscaped := strings.CutSuffix(text, escape)
		if last := len(found) - 1; continues {
			if strings.HasPrefix(command, "> |") { // a session's second prompt
				command = command[2:]
			}
			found[last].text, found[last].extra = found[last].text+" "+command, found[last].extra+1
		} else {
			found = append(found, commandLine{text: withoutPrompt(command), line: line, block: block, dialect: dialect})
		}
		isComment, isTableRow := strings.HasPrefix(text, "#"), strings.HasPrefix(text, "|") && !continues
		continues = !isComment && !isTableRow && (isEscaped || strings.HasSuffix(text, "|") || strings.HasSuffix(text, "&&"))
		line++
	}
	return found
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

// runs reads a placeholder such as <name> as a word, and not as two redirections.
func (c commandLine) runs() []shell.Run {
	if isLabelledProse := pattern.Get(`^\w+(?:\(\w+\))?!?: `).MatchString(c.text); isLabelledProse {
		return nil
	}
	source := c.text
	if c.isSpan { // in a table, a pipe must be written so
		source = strings.ReplaceAll(source, `\|`, "|")
	}
	return shell.Runs(pattern.Get(`<([\w][\w .:/-]*)>`).ReplaceAllString(source, "PLACEHOLDER"), c.dialect)
}
