package step

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// SetsUpShell reports whether the step changes the shell for the commands that follow it.
func (s Step) SetsUpShell() bool {
	if len(s.Args) < 2 {
		return s.Args[0] == "deactivate"
	}
	switchesVersion := pattern.OneOf(s.Args[1], "use activate deactivate shell load unload") &&
		pattern.OneOf(s.Args[0], "nvm fnm rvm sdk asdf pyenv rbenv conda mamba micromamba module")
	return pattern.OneOf(s.Args[0], "source . eval") || switchesVersion || s.SetsState()
}

// SetsState reports whether the step is one of the shell's own that change it, and do not fail.
func (s Step) SetsState() bool {
	if s.Args[0] == "set" { // to stop at an error, or to trace, changes nothing for a command that works
		return slices.ContainsFunc(s.Args[1:], func(arg string) bool { return !pattern.Get(`^(?:[-+][euxvo]+|pipefail)$`).MatchString(arg) })
	}
	onlyAsks := len(s.Args) < 2 || pattern.OneOf(s.Args[0], "alias ulimit") && len(s.Args) == 2 && !strings.Contains(s.Args[1], "=")
	return !onlyAsks && pattern.OneOf(s.Args[0], "export unset alias unalias umask ulimit shopt setopt unsetopt")
}

// Exports reports whether the step is one of those that Exported returns.
func (s Step) Exports() bool { return s.Args[0] == "export" }

// Exported returns, as steps, the variables that a line leaves in its shell. One in lower case is a script's own, which no program reads.
func Exported(line *shell.Line, dir string) (steps []Step) {
	if line == nil {
		return nil
	}
	for _, assignment := range line.Assignments() {
		name, value, _ := strings.Cut(assignment, "=")
		if IsFlag(name) || name == pattern.Lower(name) && !line.Exports(assignment) {
			continue
		}
		words := []string{"export", assignment}
		c := shell.Command{Args: words, Words: words, Dynamic: strings.ContainsAny(value, "$`")}
		steps = append(steps, Step{Command: c, Head: words[:1], Name: "export " + name, Purpose: action.Glue, Dir: dir})
	}
	return steps
}

// SetUp is the commands with which a shell has been changed, in order.
type SetUp []Step

// With adds one, in the place of an earlier one that it repeats or overrides.
func (u SetUp) With(s Step) SetUp {
	if !s.SetsState() {
		if at := slices.IndexFunc(u, func(old Step) bool { return old.Name == s.Name }); at >= 0 {
			return slices.Replace(slices.Clone(u), at, at+1, s)
		}
	}
	isOverridden := func(old Step) bool { return old.SameArgs(s) || s.Exports() && old.Name == s.Name }
	return append(slices.DeleteFunc(slices.Clone(u), isOverridden), s)
}

// For leaves out the variables that a step is already told with.
func (u SetUp) For(s Step) SetUp {
	return slices.DeleteFunc(slices.Clone(u), func(set Step) bool { return set.Exports() && slices.Contains(s.Env, set.Words[1]) })
}
