package shell

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// Nesting is a command's place in its line.
type Nesting struct {
	statement      int // which of the line's statements holds it
	enters, leaves int // how many subshells start before it, and end after it
}

// SharesStatement reports whether two commands are of one pipeline or one chain of && and ||.
func (n Nesting) SharesStatement(other Nesting) bool { return n.statement == other.statement }

// Unknown stands for a folder that a line does not show, as a variable does.
const Unknown = "$OLDPWD"

// Walk follows a shell from folder to folder through the commands of a line.
type Walk struct {
	resolve func(dir, target string) string
	position
	outside []position // what each open subshell returns to
	ending  int        // how many of those end with the last command
}

type position struct {
	dir, previous string
	pushed        []string
}

// NewWalk starts in dir. resolve spells the folder that a cd leads to.
func NewWalk(dir string, resolve func(dir, target string) string) *Walk {
	return &Walk{resolve: resolve, position: position{dir: dir, previous: Unknown}}
}

// Step takes the next command. It returns the folder in which that starts, and whether it is there to change folders.
func (w *Walk) Step(args []string, at Nesting) (dir string, moves bool) {
	dir = w.Dir()
	for range at.enters {
		w.outside = append(w.outside, w.position)
	}
	w.ending = at.leaves
	target, moves := CdTarget(args)
	if !moves {
		return dir, false
	}
	switch program := pattern.Lower(args[0]); {
	case pattern.OneOf(program, poppers) && len(w.pushed) > 0:
		last := len(w.pushed) - 1
		w.dir, w.pushed = w.pushed[last], w.pushed[:last]
	case pattern.OneOf(program, poppers) || len(dir)+len(target) >= maxDir:
		w.dir = Unknown
	case target == "-":
		w.dir = w.previous
	default:
		if w.dir = w.resolve(dir, target); pattern.OneOf(program, pushers) {
			w.pushed = append(slices.Clip(w.pushed), dir)
		}
	}
	w.previous = dir
	return dir, true
}

// Dir returns where the commands so far have left the shell. A cd in a subshell that has ended is undone.
func (w *Walk) Dir() string {
	if open := len(w.outside) - w.ending; w.ending > 0 && open >= 0 {
		w.position, w.outside = w.outside[open], w.outside[:open]
	}
	w.ending = 0
	return w.dir
}

const (
	pushers = "pushd push-location"
	poppers = "popd pop-location"
)

// CdTarget returns the folder that a command changes to, if it changes folders. "-" is one where the shell was before.
func CdTarget(args []string) (target string, moves bool) {
	switch program := pattern.Lower(args[0]); {
	case pattern.OneOf(program, poppers):
		return "-", true
	case !pattern.OneOf(program, "cd chdir set-location sl "+pushers):
		return "", false
	}
	if hasParameter := slices.ContainsFunc(args[1:], func(arg string) bool { return len(arg) > len("-P") && arg[0] == '-' }); hasParameter {
		if folder := (Run{Args: args, Words: args}).boundAs("set-location")["path"]; len(folder) > 0 {
			return folder[0], true
		}
	}
	for _, arg := range slices.Backward(args[1:]) {
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			return arg, true
		}
	}
	return "~", true
}
