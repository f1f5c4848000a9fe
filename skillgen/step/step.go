// Package step splits a shell call into its commands, each with its name, purpose, folder and result.
package step

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
)

// Step is one command of a call, with what the learner needs to compare it.
type Step struct {
	shell.Command
	Head    []string // the program with its runner and subcommands
	Name    string   // Head as one string
	Purpose action.Purpose
	Dir     string // from the project's top; "" is the top itself
	Worked  bool
}

// Split returns the steps of a line that started in dir, in the checkout at top. A cd is no step.
func Split(line *shell.Line, top, dir string, proof event.Proof) []Step {
	steps := make([]Step, 0, len(line.Commands))
	walk := shell.NewWalk(dir, func(from, target string) string { return ChangeDir(from, target, top) })
	for _, c := range line.Commands {
		dir, moves := walk.Step(c.Args, c.Nesting)
		if moves {
			continue
		}
		s := Of(c, dir)
		exitedZero := proof == event.ExitCode && c.Checked
		proved := exitedZero || proof == event.Shown
		s.Worked = proved && !c.Rescue
		if c.Rescue && s.Purpose != action.Glue { // after "a || b", output that shows success may be b's
			for i := range steps {
				steps[i].Worked = steps[i].Worked && steps[i].Checked
			}
		}
		steps = append(steps, s)
	}
	return steps
}

// Of returns a command as a step in dir, with no result.
func Of(c shell.Command, dir string) Step {
	head := action.Head(c)
	return Step{Command: c, Head: head, Name: strings.Join(head, " "), Purpose: action.PurposeOf(c), Dir: dir}
}

// ChangeDir follows a cd. Folders inside the project are named from its top.
func ChangeDir(from, target, top string) string {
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

// InProject reports whether dir lies inside the project and has a plain name.
func InProject(dir string) bool {
	if dir == "" {
		return true
	}
	return action.Local(dir) && pattern.Get(`^[\p{L}\p{N}_@.][\p{L}\p{N}_@./ -]*$`).MatchString(dir)
}

// Folder is Dir as a cd would name it.
func (s Step) Folder() string {
	if s.Dir == "" {
		return "."
	}
	return s.Dir
}

// Acts reports whether the step does more than look or move about.
func (s Step) Acts() bool { return s.Purpose.Acts() }

// Edits reports whether the step changes the project's code. After that, a check that passes proves no fix.
func (s Step) Edits() bool {
	onlyAdds := s.Program() == "mkdir" || s.Program() == "cp"
	changesFiles := s.Purpose == action.Modify && !onlyAdds
	return changesFiles || s.Purpose == action.Format
}

// NamesOutside reports whether an argument is a path that only this checkout or this turn has.
func (s Step) NamesOutside() bool {
	return slices.ContainsFunc(s.Args[1:], IsOutside)
}

// IsOutside reports whether an argument is an absolute path.
func IsOutside(arg string) bool { return strings.HasPrefix(arg, "/") || strings.HasPrefix(arg, "~") }

// IsRelativePath reports whether a program is named by a path that depends on the current folder.
func IsRelativePath(program string) bool {
	return strings.ContainsAny(program, `/\`) && (action.Local(program) || strings.HasPrefix(program, ".."))
}

const narrowingFlags = "-run -k -t --testNamePattern --testPathPattern --grep -g --only --lf --last-failed --onlyChanged --changed --tests --bail -Dtest --lib"

// Narrowed reports whether a check was told to run only some of its tests.
func (s Step) Narrowed() bool {
	return slices.ContainsFunc(s.Args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return pattern.OneOf(flag, narrowingFlags) || strings.Contains(arg, "::")
	})
}

// Selectors returns the arguments that may choose a part of the project, so that no lesson can leave them out.
// Only the project knows what its task runner makes of an argument, so there they are all up to "--".
func (s Step) Selectors() (selectors []string) {
	runsTasks := action.IsTask(shell.Command{Args: []string{s.Program()}})
	selects := func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return pattern.OneOf(flag, action.FolderFlags+" --package") || flag == "-p" && s.Purpose.Routine()
	}
	for i, arg := range s.Args[1:] {
		if arg == "--" {
			break
		}
		isValue := selects(s.Args[i]) && !strings.Contains(s.Args[i], "=")
		if runsTasks && !pattern.OneOf(arg, VerbosityFlags) || selects(arg) || isValue {
			selectors = append(selectors, arg)
		}
	}
	return Without(selectors, s.Head)
}

// Typed is the command with its variables.
func (s Step) Typed() string { return strings.Join(slices.Concat(s.Env, s.Words), " ") }

// Identity is equal for two runs of the very same command.
func (s Step) Identity() string { return s.Dir + ": " + s.Typed() }

// SameArgs reports whether two steps run one program with the same arguments, however quoted.
func (s Step) SameArgs(other Step) bool { return slices.Equal(s.Args, other.Args) }

// VerbosityFlags change what a command prints and nothing else.
const VerbosityFlags = "-v -vv -q -s --verbose --quiet --silent -count=1 --no-color --tb=short"

// General is the command with <file> and <path> for what varies between turns.
func (s Step) General() string {
	words := slices.Clone(s.Env)
	for i, word := range s.Words {
		switch arg := s.Args[i]; {
		case i < len(s.Head) || pattern.OneOf(arg, ". ./... .."):
		case pattern.OneOf(arg, VerbosityFlags):
			continue
		case IsFlag(arg):
		case !action.Local(arg) && strings.ContainsAny(arg, `/\`):
			word = "<path>"
		case isFile(arg, s.Args[i-1]):
			word = "<file>"
		case strings.Contains(strings.Trim(strings.TrimSuffix(arg, "..."), "./"), "/"):
			word = "<path>"
		}
		words = append(words, word)
	}
	return strings.Join(slices.Compact(words), " ")
}

func isFile(arg, before string) bool {
	hasExtension := path.Ext(arg) != "" && !strings.HasSuffix(arg, "...")
	if hasExtension && !IsFlag(before) {
		return true
	}
	// After a flag it may be any value, so only a source file's extension counts.
	return pattern.Get(`\.(?:go|py|[jt]sx?|rs|rb)$`).MatchString(arg)
}

// Plain reports whether words can be repeated to an agent as they stand.
func Plain(words ...string) bool {
	joined := strings.Join(words, " ")
	isWhole := !strings.Contains(joined, redact.Mark) && !strings.Contains(joined, shell.Gap)
	return isWhole && len(joined) <= 160 && !strings.ContainsAny(joined, "`\n")
}

// IsFlag reports whether an argument is a flag.
func IsFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// IsOperand reports whether an argument is no flag.
func IsOperand(arg string) bool { return !IsFlag(arg) }

// Without returns the words of a that are not in b.
func Without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return slices.Contains(b, word) })
}

// Similar reports whether one name looks like a correction of the other.
func Similar(a, b string) bool {
	a, b = strings.Trim(pattern.Lower(a), "-"), strings.Trim(pattern.Lower(b), "-")
	short := min(len(a), len(b))
	switch {
	case short >= 2 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a)):
		return true
	case short >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)):
		return true
	}
	return short >= 4 && (SwapsLetters(a, b) || text.Distance(a, b) <= 1+short/5)
}

// SwapsLetters reports whether two names have the same letters.
func SwapsLetters(a, b string) bool {
	return len(a) == len(b) && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// Resembles reports whether word is similar to any of the others.
func Resembles(word string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool { return Similar(word, other) })
}
