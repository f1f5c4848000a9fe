package shell

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/retro/retro/internal/pattern"
)

// Dialect is the language of a command line.
type Dialect int

// The dialects.
const (
	POSIX Dialect = iota
	PowerShell
)

// Run is one program that a line starts.
type Run struct {
	Args    []string // without quotes
	Words   []string // as typed
	Dialect Dialect
	Dir     string // where the line's cd commands have led, from where it started
	Checked bool   // the line cannot exit 0 unless this does
	Moves   bool   // it is there to change folders
	Piped   bool   // it reads the output of the run before it
	Wraps   bool   // the runs that it starts follow it
	// InRunner is set if it is started through "uv run", "npx" or the like.
	InRunner bool

	Inputs, Outputs []string // the files that it is redirected from and to
	heredoc         string
	loop            *loop
	Nesting
}

// Program is the run's name in lower case, without folder or Windows extension.
func (r Run) Program() string { return ProgramName(r.Args[0]) }

// ProgramName is Program in the form in which names are compared on every system.
func ProgramName(word string) string { return strings.TrimSuffix(pattern.Lower(Program(word)), ".ps1") }

// IsQuoted reports whether argument i was typed with quotes.
func (r Run) IsQuoted(i int) bool { return strings.ContainsAny(r.Words[i], `"'`) }

// Heredoc returns the text that the line gives the run as its input.
func (r Run) Heredoc() string { return r.heredoc }

// from returns the run that starts at argument i.
func (r Run) from(i int) Run {
	r.Args, r.Words = r.Args[i:], r.Words[i:]
	return r
}

// Bounds on the work for one line.
const (
	maxDepth    = 8 // wrappers and nested shells
	maxCommands = 1000
	maxDir      = 4096 // bytes in the path that its cd commands spell
)

// Runs lists, in order, everything that a line would start on this machine. "sudo uv run pytest" gives three runs.
func Runs(source string, dialect Dialect) []Run {
	return runsOf(source, Run{Dialect: dialect, Checked: true}, 0)
}

// EndsIn returns where a line leaves its shell, from where it started.
func EndsIn(source string, dialect Dialect) string {
	walk := NewWalk("", Resolve)
	for _, r := range simpleRuns(source, dialect) {
		walk.Step(r.Args, r.Nesting)
	}
	return walk.Dir()
}

// runsOf reads a line that outer hands to a shell.
func runsOf(source string, outer Run, depth int) (runs []Run) {
	walk := NewWalk(outer.Dir, Resolve)
	for _, r := range simpleRuns(source, outer.Dialect) {
		r.Dir, r.Moves = walk.Step(r.Args, r.Nesting)
		r.Checked, r.InRunner = r.Checked && outer.Checked, outer.InRunner
		runs = append(runs, withInner(r, depth)...)
	}
	return runs
}

// Resolve returns the path that a word names in dir, with "/" between names.
// One that starts at the home folder or a variable is left as it is.
func Resolve(dir, word string) string {
	word = strings.ReplaceAll(strings.ReplaceAll(word, `\ `, " "), `\`, "/")
	if IsRooted(word) {
		return path.Clean(word)
	}
	return path.Join(strings.ReplaceAll(dir, `\`, "/"), word)
}

// IsRooted reports whether a path means the same in every folder.
func IsRooted(word string) bool { return HasDrive(word) || strings.IndexAny(word, `/\~$`) == 0 }

// HasDrive reports whether a path starts as those of Windows do.
func HasDrive(word string) bool { return len(word) > 1 && word[1] == ':' }

// simpleRuns splits a line and looks inside no command. What is no POSIX shell is read as PowerShell, which never fails.
func simpleRuns(source string, dialect Dialect) (runs []Run) {
	if dialect == PowerShell {
		return powerShellRuns(source)
	}
	line := parse(&Line{source: strings.ReplaceAll(source, "\r\n", "\n"), inFull: true})
	if line.broken {
		return powerShellRuns(source)
	}
	values := plainValues(line.Assignments())
	for _, c := range line.Commands {
		r := Run{Args: c.Args, Words: c.Words, Checked: c.Checked, Piped: c.Piped, loop: c.loop, Nesting: c.Nesting}
		if c.streams != nil {
			r.Inputs, r.Outputs, r.heredoc = values.fillEach(c.streams.inputs), values.fillEach(c.streams.outputs), c.streams.heredoc
		}
		if c.Dynamic {
			r = r.expanded(values)
		}
		if len(r.Args) > 0 {
			runs = append(runs, r)
		}
	}
	return runs
}

// variables holds values by name.
type variables map[string]string

// fill leaves the variables that it does not know.
func (v variables) fill(word string) string {
	return os.Expand(word, func(name string) string { return cmp.Or(v[name], "$"+name) })
}

func (v variables) fillEach(words []string) (filled []string) {
	for _, word := range words {
		filled = append(filled, v.fill(word))
	}
	return filled
}

// plainValues returns the variables that are set to short, fixed text.
func plainValues(assignments []string) variables {
	values := variables{}
	for _, assignment := range assignments {
		if name, value, _ := strings.Cut(assignment, "="); len(value) <= longWord && !strings.ContainsAny(value, "$`") {
			values[name] = strings.Trim(value, `"'`)
		}
	}
	return values
}

// expanded fills in the variables that the line itself sets.
func (r Run) expanded(values variables) Run {
	var args, words []string
	for i, arg := range r.Args {
		if !strings.HasPrefix(r.Words[i], "'") {
			arg = values.fill(arg)
		}
		if splits := arg != r.Args[i] && !r.IsQuoted(i); splits {
			args, words = append(args, strings.Fields(arg)...), append(words, strings.Fields(arg)...)
		} else {
			args, words = append(args, arg), append(words, r.Words[i])
		}
	}
	r.Args, r.Words = args, words
	return r
}

// streams is a command's redirections.
type streams struct {
	inputs, outputs []string
	heredoc         string
}

func (l *Line) streamsOf(redirects []*syntax.Redirect) *streams {
	s := &streams{}
	for _, r := range redirects {
		word := l.unquoted(r.Word.Parts, &Command{})
		switch {
		case r.Hdoc != nil:
			s.heredoc = l.typed(r.Hdoc)
		case r.Op == syntax.WordHdoc:
			s.heredoc = word
		case r.Op == syntax.RdrIn:
			s.inputs = append(s.inputs, word)
		case slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll}, r.Op):
			s.outputs = append(s.outputs, word)
		}
	}
	return s
}

// listSubstitutions adds the commands inside $(…), `…` and <(…).
func (l *Line) listSubstitutions(file *syntax.File) {
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst:
			l.subshell(n.Stmts, Command{})
		case *syntax.ProcSubst:
			l.subshell(n.Stmts, Command{})
		}
		return true
	})
}
