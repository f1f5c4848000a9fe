package skillgen

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// step is one command of a call, with what the learner needs to compare it.
type step struct {
	shell.Command
	head    []string
	name    string // head as one string
	purpose action.Purpose
	dir     string // from the project's top; "" is the top itself
	worked  bool
}

// call is an event within its turn.
type call struct {
	*event.Event
	fresh bool // not consumed before
	steps []step
}

func stepsOf(e *event.Event) []step {
	if e.Command == "" {
		return nil
	}
	if e.Line == nil {
		e.Line = shell.Parse(e.Command)
	}
	dir := e.Dir
	steps := make([]step, 0, len(e.Line.Commands))
	for _, c := range e.Line.Commands {
		if target, ok := cdTarget(c); ok {
			dir = changeDir(dir, target, e.ProjectDir)
			continue
		}
		s := step{Command: c, head: action.Head(c), purpose: action.PurposeOf(c), dir: dir}
		s.name = strings.Join(s.head, " ")
		s.worked = !c.Rescue && (e.Proof == event.Shown || e.Proof == event.ExitCode && c.Checked)
		// After "a || b", output that shows success may be b's.
		for i := len(steps) - 1; c.Rescue && s.purpose != action.Glue && i >= 0; i-- {
			steps[i].worked = steps[i].worked && steps[i].Checked
		}
		steps = append(steps, s)
	}
	return steps
}

func cdTarget(c shell.Command) (string, bool) {
	if len(c.Args) < 2 || !pattern.OneOf(pattern.Lower(c.Args[0]), "cd pushd set-location") {
		return "", false
	}
	return strings.ReplaceAll(c.Args[len(c.Args)-1], `\`, "/"), true
}

// changeDir follows a cd. Folders inside the project are named from its top.
func changeDir(from, target, top string) string {
	target = strings.ReplaceAll(target, `\`, "/")
	if strings.HasPrefix(target, "..") || action.Local(target) {
		if action.Local(from) || from == "" {
			from = path.Join(top, from)
		}
		target = path.Join(from, target)
	}
	if target = path.Clean(target); target == top || target == "." {
		return ""
	}
	if top == "" {
		return target
	}
	return strings.TrimPrefix(target, top+"/")
}

func (s step) inProject() bool {
	return s.dir == "" || action.Local(s.dir) && pattern.Get(`^[\p{L}\p{N}_@.][\p{L}\p{N}_@./ -]*$`).MatchString(s.dir)
}

func (s step) acts() bool { return s.purpose != action.Inspect && s.purpose != action.Glue }

// edits reports whether the step changes the project's code. After that, a check that passes proves no fix.
func (s step) edits() bool {
	return s.purpose == action.Format || s.purpose == action.Modify && s.Program() != "mkdir" && s.Program() != "cp"
}

// namesOutside reports whether an argument is a path that only this checkout or this turn has.
func (s step) namesOutside() bool {
	return slices.ContainsFunc(s.Args[1:], func(arg string) bool { return strings.HasPrefix(arg, "/") || strings.HasPrefix(arg, "~") })
}

// typed is the command with its variables.
func (s step) typed() string { return strings.Join(slices.Concat(s.Env, s.Words), " ") }

// identity is equal for two runs of the very same command.
func (s step) identity() string { return s.dir + ": " + s.typed() }

// plain reports whether words can be repeated to an agent as they stand.
func plain(words ...string) bool {
	joined := strings.Join(words, " ")
	return len(joined) <= 160 && !strings.Contains(joined, redact.Mark) && !strings.Contains(joined, shell.Gap) && !strings.ContainsAny(joined, "`\n")
}

const narrowingFlags = "-run --run -k -t --testNamePattern --testPathPattern --grep -g --only --lf --last-failed --onlyChanged --changed --tests --bail"

// narrowed reports whether a check was told to run only some of its tests.
func narrowed(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return pattern.OneOf(flag, narrowingFlags) && flag != "--run" || flag == "-Dtest" || strings.Contains(arg, "::")
	})
}

// harmless reports whether every one of the variables can be taught without review.
func harmless(env []string) bool {
	return !slices.ContainsFunc(env, func(e string) bool { return !action.Harmless(e) })
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// without returns the words of a that are not in b.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return slices.Contains(b, word) })
}
