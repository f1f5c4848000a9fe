package trigger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
)

// Call is a tool call, as far as triggers look at it. Its command is parsed once, when a rule first needs that.
type Call struct {
	Command      string
	Dialect      shell.Dialect
	Reads, Edits []string // the files that the tool itself was given
	Top          string   // the top of the session's own checkout
	// ProjectsAt returns the projects that hold a folder, innermost first. If it is nil, there is only the one at Top.
	ProjectsAt func(dir string, made ...NewCheckout) []Project
	// IsIgnored, if set, reports whether git ignores a file of the checkout at top.
	IsIgnored  func(top, file string) bool
	Cwd        string // where relative paths start; Top if it is empty
	CwdIsAfter bool   // Cwd is where the command left the shell

	prepared     bool
	start        string
	commands     []*command
	made         []NewCheckout
	reads, edits []projectFile // of the tool itself
}

func (c *Call) prepare() {
	if c.prepared {
		return
	}
	c.prepared, c.start = true, resolve("", cmp.Or(c.Cwd, c.Top))
	c.reads, c.edits = c.projectFiles(c.start, c.Reads), c.projectFiles(c.start, c.Edits)
	if c.Command == "" {
		return
	}
	runs, start := shell.Runs(c.Command, c.Dialect), c.start
	if c.CwdIsAfter && slices.ContainsFunc(runs, func(r shell.Run) bool { return r.Moves }) {
		start = c.startOf(start)
	}
	for _, r := range runs {
		r.Dir = resolve(start, r.Dir)
		cmd := &command{
			Run: r, program: r.Program(), cmdlet: r.Cmdlet(), top: c.Top,
			reads: c.filesOf(r, filesRead(r)), edits: c.filesOf(r, filesWritten(r)),
		}
		cmd.worksIn = resolve(r.Dir, cmd.givenFolder())
		c.noteCheckout(cmd)
		if patched, applies := cmd.patchedFiles(); applies {
			cmd.edits, cmd.editsUnseen = append(cmd.edits, c.projectFiles(cmd.worksIn, patched)...), len(patched) == 0
		}
		if editsUnnamed(r) {
			cmd.edits, cmd.editsUnseen = append(cmd.edits, c.projectFiles(r.Dir, filesListedBefore(c.commands))...), true
		}
		c.commands = append(c.commands, cmd)
	}
}

// Matches reports whether a run, read or edit rule is about the call.
func (c *Call) Matches(rule Rule) bool {
	if rule.Kind != Run && rule.Kind != Read && rule.Kind != Edit {
		return false
	}
	c.prepare()
	isOwnFile := rule.Kind == Read && matchesFile(rule, rule.Text, c.reads) || rule.Kind == Edit && matchesFile(rule, rule.Text, c.edits)
	return isOwnFile || c.commandFor(rule) != nil
}

// Culprit returns the command of the line that a matching rule is about, as its words, or "" if the call is no command.
func (c *Call) Culprit(rule Rule) string {
	switch cmd := c.commandFor(rule); {
	case cmd == nil:
		return ""
	case rule.Kind == Run:
		return strings.Join(cmd.Args, " ")
	default:
		return strings.Join(slices.Concat(cmd.Args, cmd.Outputs), " ")
	}
}

// Edited returns the file that a matching edit rule is about, or "" for any other rule.
func (c *Call) Edited(rule Rule) string {
	if rule.Kind != Edit {
		return ""
	}
	edits := c.edits
	if cmd := c.commandFor(rule); cmd != nil {
		edits = cmd.edits
	}
	for i, f := range edits {
		if matchesFile(rule, rule.Text, edits[i:i+1]) {
			return f.full
		}
	}
	return ""
}

func (c *Call) commandFor(rule Rule) *command {
	for _, cmd := range c.commands {
		switch {
		case rule.Kind == Read && matchesFile(rule, rule.Text, cmd.reads):
		case rule.Kind == Edit && matchesFile(rule, rule.Text, cmd.edits):
		case rule.Kind == Run && cmd.matches(rule.Text) && c.holdsAt(rule, cmd.worksIn):
		default:
			continue
		}
		return cmd
	}
	return nil
}

// Result is what became of a call.
type Result struct {
	Outcome event.Outcome
	Output  string
	// ExitHidden is true if only the output says how a command ended, as behind a pipe.
	ExitHidden bool
	// HiddenFailure and ShownToWork are what it then says. It may say neither.
	HiddenFailure bool
	ShownToWork   func() bool // may be nil
}

// Failed reports whether the call ran and went wrong.
func (r Result) Failed() bool {
	return r.Outcome == event.Failed || r.Outcome == event.Unexplained || r.HiddenFailure
}

// MayHaveFailed is Failed, or that nothing says otherwise.
func (r Result) MayHaveFailed() bool { return r.Failed() || r.ExitHidden && !r.isShownToWork() }

func (r Result) isShownToWork() bool { return r.ShownToWork != nil && r.ShownToWork() }
