// Package shell turns a command line into the simple commands that it runs,
// and drops the file contents and prose that it carries.
package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/retro/retro/internal/pattern"
)

// Command is one program with its arguments.
type Command struct {
	Env   []string // NAME=value, set for it or exported before it
	Args  []string // without quotes
	Words []string // as typed
	// Wrappers are the programs, such as timeout, that stood in front of it and are left out of its words.
	Wrappers []string
	// Checked is true when the line cannot exit 0 unless this command does.
	Checked bool
	Piped   bool // reads the output of the command before it
	Writes  bool // its output goes to a file
	Dynamic bool // its words depend on a variable or another command
	Rescue  bool // runs only if the command before it failed

	spans   []span   // of Words in the line
	streams *streams // only in a line that was read for Runs
	loop    *loop    // likewise
	Nesting
}

// Line is a parsed command line.
type Line struct {
	Commands []Command
	// Opaque is true when the line has loops or conditions, or is not POSIX
	// shell at all, so that Commands is only a guess.
	Opaque bool
	// LeavesRunning is true when the line puts a command in the background, and does not wait for it.
	LeavesRunning bool

	source  string
	exports []string
	locals  []string // assignments that stand alone
	bulk    []span   // heredoc bodies and comments
	broken  bool
	// inFull keeps wrappers, redirections and the commands inside substitutions, which learning has no use for.
	inFull bool
}

type span struct{ start, end int }

// maxLine bounds the parser's work; what lies past it is file contents in practice.
const maxLine, maxLineBrackets = 64 << 10, 4000

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.KeepComments(true)) }}

// Parse never fails: what it cannot parse it splits at spaces and marks opaque.
func Parse(source string) *Line { return parse(&Line{source: source}) }

func parse(l *Line) *Line {
	source, longest, brackets := l.source, maxLine, maxLineBrackets
	if l.inFull { // a command may follow a long heredoc
		longest, brackets = 16*longest, 8*brackets
	}
	if len(source) <= longest && strings.Count(source, "(")+strings.Count(source, "{") < brackets {
		parser := parsers.Get().(*syntax.Parser)
		defer parsers.Put(parser)
		if file, err := parser.Parse(strings.NewReader(source), ""); err == nil {
			for i, stmt := range file.Stmts {
				l.statement(stmt, Command{Checked: i == len(file.Stmts)-1, Nesting: Nesting{statement: i}})
			}
			if l.inFull {
				l.listSubstitutions(file)
			}
			l.findBulk(file)
			return l
		}
	}
	l.Opaque, l.broken = true, true
	for part := range strings.SplitSeq(firstWords(source), ";") {
		if words := strings.Fields(part); len(words) > 0 {
			l.Commands = append(l.Commands, Command{Args: words, Words: words, Dynamic: true})
		}
	}
	return l
}

func (l *Line) list(stmts []*syntax.Stmt, context Command) {
	for i, stmt := range stmts {
		c := context
		c.Checked = c.Checked && i == len(stmts)-1
		l.statement(stmt, c)
	}
}

func (l *Line) subshell(stmts []*syntax.Stmt, context Command) {
	first := len(l.Commands)
	if l.list(stmts, context); len(l.Commands) > first {
		l.Commands[first].enters++
		l.Commands[len(l.Commands)-1].leaves++
	}
}

func (l *Line) statement(stmt *syntax.Stmt, context Command) {
	if l.inFull && len(l.Commands)+len(l.exports)+len(l.locals) >= maxCommands {
		return
	}
	context.Checked = context.Checked && !stmt.Background && !stmt.Negated
	if stmt.Background {
		defer func() { l.LeavesRunning = true }() // a "wait" inside it is not for it
	} else if call, isCall := stmt.Cmd.(*syntax.CallExpr); isCall && len(call.Args) == 1 && call.Args[0].Lit() == "wait" {
		l.LeavesRunning = false
	}
	for _, r := range stmt.Redirs {
		isOutput := r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll
		ofStdout := r.N == nil || r.N.Value == "1"
		if isOutput && ofStdout {
			context.Writes = context.Writes || !pattern.OneOf(l.typed(r.Word), "/dev/null $null NUL nul")
		}
	}
	if l.inFull && len(stmt.Redirs) > 0 {
		context.streams = l.streamsOf(stmt.Redirs)
		if _, isSimple := stmt.Cmd.(*syntax.CallExpr); !isSimple { // a group's files are opened before any cd in it
			l.Commands = append(l.Commands, Command{Args: []string{":"}, Words: []string{":"}, streams: context.streams, Nesting: context.Nesting})
			context.streams = &streams{heredoc: context.streams.heredoc}
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		l.call(cmd, context)
	case *syntax.BinaryCmd:
		left, right := context, context
		right.Piped = cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
		left.Checked = context.Checked && (cmd.Op == syntax.AndStmt || right.Piped && l.inFull && l.setsPipefail())
		if cmd.Op == syntax.OrStmt {
			right.Rescue, right.Checked = true, false
		}
		l.statement(cmd.X, left)
		l.statement(cmd.Y, right)
	case *syntax.Subshell:
		l.subshell(cmd.Stmts, context)
	case *syntax.Block:
		l.list(cmd.Stmts, context)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			l.statement(cmd.Stmt, context)
		}
	case *syntax.DeclClause:
		for _, a := range cmd.Args {
			l.exports = append(l.exports, l.typed(a))
		}
	default:
		l.Opaque = true
		around := cmp.Or(l.loopOf(cmd), context.loop)
		syntax.Walk(cmd, func(n syntax.Node) bool {
			inner, ok := n.(*syntax.Stmt)
			if ok {
				l.statement(inner, Command{Dynamic: true, loop: around})
			}
			return !ok
		})
	}
}

func (l *Line) setsPipefail() bool {
	first := l.Commands[:min(len(l.Commands), 3)] // where people put it
	return slices.ContainsFunc(first, func(c Command) bool {
		return len(c.Args) > 2 && c.Args[0] == "set" && strings.HasPrefix(c.Args[1], "-") && slices.Contains(c.Args, "pipefail")
	})
}

func (l *Line) call(call *syntax.CallExpr, c Command) {
	c.Env = append(c.Env, l.exports...)
	for _, a := range call.Assigns {
		c.Env = append(c.Env, l.typed(a))
	}
	n := len(call.Args)
	c.Words, c.Args, c.spans = make([]string, 0, n), make([]string, 0, n), make([]span, 0, n)
	for _, word := range call.Args {
		c.Words = append(c.Words, l.typed(word))
		c.Args = append(c.Args, l.unquoted(word.Parts, &c))
		c.spans = append(c.spans, l.spanOf(word))
	}
	if len(c.Args) == 0 {
		l.locals = append(l.locals, c.Env[len(l.exports):]...)
		return
	}
	// PowerShell sets a variable with a statement of its own.
	if name, ok := strings.CutPrefix(c.Args[0], "$env:"); ok {
		l.exports = append(l.exports, name+strings.Join(c.Args[1:], ""))
		return
	}
	if !l.inFull {
		c = c.unwrapped()
	}
	l.Commands = append(l.Commands, c)
}

// IsWrappedIn reports whether the program is one of the command's Wrappers.
func (c Command) IsWrappedIn(program string) bool { return slices.Contains(c.Wrappers, program) }

// unwrapped sees through the wrappers that change nothing about what runs.
func (c Command) unwrapped() Command {
	for {
		skip := 0
		switch {
		case len(c.Args) > 1 && pattern.OneOf(c.Args[0], "env nice nohup command exec") && !strings.HasPrefix(c.Args[1], "-"):
			c.Wrappers, skip = append(c.Wrappers, c.Args[0]), 1
		case len(c.Args) > 2 && c.Args[0] == "timeout" && !strings.HasPrefix(c.Args[1], "-"):
			c.Wrappers, skip = append(c.Wrappers, c.Args[0]), 2
		case len(c.Args) > 1 && strings.Index(c.Args[0], "=") > 0:
			c.Env, skip = append(c.Env, c.Words[0]), 1
		default:
			return c
		}
		c.Args, c.Words, c.spans = c.Args[skip:], c.Words[skip:], c.spans[skip:]
	}
}

func (l *Line) spanOf(n syntax.Node) span {
	end := min(int(n.End().Offset()), len(l.source))
	return span{min(int(n.Pos().Offset()), end), end}
}

func (l *Line) typed(n syntax.Node) string {
	s := l.spanOf(n)
	return l.source[s.start:s.end]
}

func (l *Line) unquoted(parts []syntax.WordPart, c *Command) (out string) {
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			out += p.Value
		case *syntax.SglQuoted:
			out += p.Value
		case *syntax.DblQuoted:
			out += l.unquoted(p.Parts, c)
		default:
			c.Dynamic = true
			out += l.typed(part)
		}
	}
	return out
}

// Unparsed reports whether the line is no POSIX shell at all.
func (l *Line) Unparsed() bool { return l.broken }

// String is the line as typed.
func (l *Line) String() string { return l.source }

// Assignments returns the NAME=value words that belong to no one command.
func (l *Line) Assignments() []string { return slices.Concat(l.exports, l.locals) }

// Exports reports whether the line passes one of its Assignments on to programs.
func (l *Line) Exports(assignment string) bool { return slices.Contains(l.exports, assignment) }

// Program is the command's name without folder or Windows extension.
func (c Command) Program() string { return Program(c.Args[0]) }

// Program reduces a word to the name of the program that it runs.
func Program(word string) string {
	if isBare := word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r == '/' || r == '\\' || r == '.' }); isBare {
		return word
	}
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	if ext := path.Ext(name); pattern.OneOf(strings.ToLower(ext), ".exe .cmd .bat") {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// String is the command as typed, without its variables.
func (c Command) String() string { return strings.Join(c.Words, " ") }

// Join returns the command line that an argument vector stands for.
func Join(argv []string) string {
	if n := len(argv); n >= 3 && IsShell(argv[0]) && pattern.OneOf(strings.ToLower(argv[n-2]), "-c -lc -ic -command /c") {
		return argv[n-1]
	}
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = Quote(arg)
	}
	return strings.Join(words, " ")
}

// IsShell reports whether word names a shell.
func IsShell(word string) bool {
	return pattern.OneOf(strings.ToLower(Program(word)), "sh bash zsh dash fish ksh pwsh powershell cmd")
}

// Quote makes s one word for a POSIX shell.
func Quote(s string) string {
	if s != "" && !strings.ContainsAny(s, " \t\r\n\"'`$&|;<>()[]{}*?!#~\\") {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Split returns the arguments of a line such as "/retro" is given, expanding nothing.
func Split(source string) ([]string, error) {
	l := &Line{source: source}
	var args []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(source)) {
		if err != nil {
			return nil, err
		}
		args = append(args, l.unquoted(word.Parts, &Command{}))
	}
	return args, nil
}
