package shell

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// powerShell splits a line into commands. It knows quotes, comments and brackets, and no more of the grammar.
type powerShell struct {
	rest  string
	depth int
	runs  []Run

	current  Run
	invoked  bool      // the current command began with "&", so its first word is a program even in quotes
	redirect *[]string // takes the next word
	deciding int       // the index of the first run whose failure the line's exit code would show
	ended    bool      // a statement has ended, so the next command starts a new one
	rescue   bool      // the current command follows "||"
}

func powerShellRuns(source string) []Run {
	p := &powerShell{rest: source, current: Run{Dialect: PowerShell}}
	p.read(0)
	for i := range p.runs {
		p.runs[i].Checked = p.runs[i].Checked && i >= p.deciding
	}
	return p.runs
}

// read takes commands until the closing bracket, or the end.
func (p *powerShell) read(closing byte) {
	defer p.endCommand()
	for p.rest != "" && len(p.runs) < maxCommands {
		switch c := p.rest[0]; {
		case closing != 0 && c == closing:
			p.rest = p.rest[1:]
			return
		case p.take("`\r\n"), p.take("`\n"), p.take(" "), p.take("\t"), p.take("\r"), p.take(")"), p.take("}"):
		case p.take(","):
			if last := len(p.current.Words) - 1; last > 0 && !strings.HasSuffix(p.current.Words[last], ",") {
				p.current.Words[last] += ","
			}
		case p.take("<#"):
			_, p.rest, _ = strings.Cut(p.rest, "#>")
		case c == '#':
			_, p.rest, _ = strings.Cut(p.rest, "\n")
			p.endCommand()
			p.ended = true
		case p.take("<<"): // a POSIX heredoc, whose end cannot be told
			p.rest = ""
		case p.take("&&"):
			p.endCommand()
		case p.take("||"):
			p.endCommand()
			p.ended, p.rescue = true, true
		case p.take("|"), p.take(";"), p.take("\n"):
			p.endCommand()
			p.ended = true
		case p.take("&"):
			p.endCommand()
			p.invoked = true
		case p.take("("), p.take("$("), p.take("@("):
			p.nested(')')
			p.holdPlace()
		case p.take("{"), p.take("@{"):
			p.nested('}')
		case p.takeRedirection():
		default:
			p.word()
		}
	}
}

func (p *powerShell) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *powerShell) takeRedirection() bool {
	if p.take("<") {
		p.redirect = &p.current.Inputs
		return true
	}
	if strings.IndexByte("123456*", p.rest[0]) >= 0 && strings.HasPrefix(p.rest[1:], ">") {
		p.rest = p.rest[1:]
	}
	switch {
	case p.take(">&1"), p.take(">&2"):
	case p.take(">>"), p.take(">"):
		p.redirect = &p.current.Outputs
	default:
		return false
	}
	return true
}

// maxBrackets bounds the recursion.
const maxBrackets = 50

// nested reads the commands inside brackets, whose failure the line's exit code need not show.
func (p *powerShell) nested(closing byte) {
	if p.depth >= maxBrackets {
		p.rest = ""
		return
	}
	inner := &powerShell{rest: p.rest, depth: p.depth + 1, current: Run{Dialect: PowerShell}}
	inner.read(closing)
	for _, r := range inner.runs {
		r.Checked = false
		p.runs = append(p.runs, r)
	}
	p.rest = inner.rest
	if startsExpression := len(p.current.Args) == 0; startsExpression {
		p.current.Args, p.current.Words = []string{"$_"}, []string{"$_"}
	}
}

// holdPlace gives a cmdlet an argument for the brackets just read, unless a word such as .Name follows and serves as that.
func (p *powerShell) holdPlace() {
	if len(p.current.Args) > 0 && p.current.Cmdlet() != "" && strings.IndexAny(p.rest, `.[\/`) != 0 {
		p.add("$_", "$_")
	}
}

func (p *powerShell) word() {
	start := p.rest
	var arg strings.Builder
	for p.rest != "" && strings.IndexByte(" \t\r\n;|&(){},<>", p.rest[0]) < 0 {
		switch c := p.rest[0]; {
		case p.take("@'"), p.take(`@"`):
			quote := start[len(start)-len(p.rest)-1:][:1]
			var body string
			body, p.rest, _ = strings.Cut(p.rest, "\n"+quote+"@")
			arg.WriteString(body)
		case c == '\'' || c == '"':
			p.quoted(c, &arg)
		case c == '`' && len(p.rest) > 1:
			arg.WriteByte(p.rest[1])
			p.rest = p.rest[2:]
		default:
			arg.WriteByte(c)
			p.rest = p.rest[1:]
		}
	}
	p.add(arg.String(), start[:len(start)-len(p.rest)])
}

func (p *powerShell) quoted(quote byte, arg *strings.Builder) {
	expands := quote == '"'
	for p.rest = p.rest[1:]; p.rest != ""; {
		c, width := p.rest[0], 1
		isDoubled := c == quote && len(p.rest) > 1 && p.rest[1] == quote
		isEscape := expands && c == '`' && len(p.rest) > 1
		switch {
		case isDoubled || isEscape:
			c, width = p.rest[1], 2
		case c == quote:
			p.rest = p.rest[1:]
			return
		case expands && p.take("$("):
			p.nested(')')
			continue
		}
		arg.WriteByte(c)
		p.rest = p.rest[width:]
	}
}

func (p *powerShell) add(arg, typed string) {
	r := &p.current
	isFirst := len(r.Args) == 0
	variable, value, assigns := strings.Cut(typed, "=")
	switch {
	case p.redirect != nil:
		*p.redirect, p.redirect = append(*p.redirect, arg), nil
	case isFirst && typed == ".":
		p.invoked = true
	case isFirst && typed == "return":
	case len(r.Args) == 1 && pattern.OneOf(typed, "= +="): // what is assigned may be a command
		r.Args, r.Words = nil, nil
	case isFirst && assigns && strings.HasPrefix(variable, "$"):
		if value != "" {
			r.Args, r.Words = []string{strings.Trim(value, `"'`)}, []string{value}
		}
	default:
		r.Args, r.Words = append(r.Args, arg), append(r.Words, typed)
	}
}

func (p *powerShell) endCommand() {
	r, invoked := p.current, p.invoked
	p.current, p.invoked, p.redirect = Run{Dialect: PowerShell}, false, nil
	if len(r.Args) == 0 {
		return
	}
	if isValue := !invoked && strings.IndexAny(r.Words[0], `$"'@[`) == 0; isValue {
		r.Args, r.Words = []string{"write-output"}, []string{"write-output"} // which is what a bare value does
	}
	handsOnCode := len(r.Args) == 2 && strings.EqualFold(r.Args[0]+" "+r.Args[1], "exit $LASTEXITCODE")
	if p.ended && !handsOnCode {
		p.deciding = len(p.runs)
	}
	r.Checked = !p.rescue
	p.runs, p.ended, p.rescue = append(p.runs, r), false, false
}

// cmdletAliases holds each cmdlet that has built-in short names, followed by them.
var cmdletAliases = []string{
	"remove-item rm del erase ri rd rmdir", "copy-item cp copy cpi", "move-item mv move mi", "rename-item ren rni", "new-item ni",
	"get-content cat type gc", "add-content ac", "get-childitem ls dir gci", "select-string sls", "tee-object tee", "set-location cd chdir sl",
	"stop-process kill spps", "get-process ps gps", "start-process start saps", "start-sleep sleep",
	"invoke-webrequest iwr", "invoke-restmethod irm", "invoke-expression iex",
}

// Cmdlet returns the full name of the cmdlet that r runs, in lower case, or "" for a program.
func (r Run) Cmdlet() string {
	name := r.Program()
	if verb, _, hasNoun := strings.Cut(name, "-"); hasNoun && pattern.OneOf(verb, cmdletVerbs) {
		return name
	}
	for _, names := range cmdletAliases {
		if r.Dialect == PowerShell && pattern.OneOf(name, names) {
			cmdlet, _, _ := strings.Cut(names, " ")
			return cmdlet
		}
	}
	return ""
}

const cmdletVerbs = "add clear compress copy disable enable expand export format get import install invoke move new out publish register " +
	"remove rename restart select set start stop tee test uninstall unregister update write"
