// Package fix finds the change that cured a failure. Whether it may go live is for package safety to say.
package fix

import (
	"strings"

	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// Kind is what a fix asks the agent to do.
type Kind string

// The kinds of fix.
const (
	Instead Kind = "instead" // run another command
	First   Kind = "first"   // run a missing step, then the same command
	Folder  Kind = "folder"  // run it somewhere else
	Again   Kind = "again"   // run it once more, as it is
	Recall  Kind = "call"    // call the same tool with other arguments
)

// Fix is the smallest difference after which a failed command worked.
type Fix struct {
	Kind         Kind
	Wrong, Right string
	Dir          string      // where it failed, if that is not the project's top and the fix may hold only there
	Particular   bool        // it is told with arguments that are this project's own
	Example      string      // the whole command that worked, if Right is only its start
	LeftOut      string      // the arguments that Right lacks, if that is the whole difference
	Count        int         // turns
	Hold         safety.Hold // why it waits for review, if it does
	Unproven     bool        // its check went on to fail on the code
	SetUp        bool        // a step that every fresh checkout needs again
	Key          string      // its identity, with its values
	BareKey      string      // that of the same fix with no lead-in, if it is told with one
	Kin          string      // equal for fixes that differ only in their values
	Values       string      // some of those that its placeholders stand for, if it pools its kin
	Use          evidence.Trigger
}

// String is the fix as a command.
func (f *Fix) String() string {
	switch {
	case f == nil:
		return ""
	case f.Kind == First:
		return "first: " + f.Right
	case f.Kind == Again:
		return "again: " + f.Right
	case f.Kind == Folder && f.Right == ".":
		return "from the project's top folder: " + f.Wrong
	case f.Kind == Folder:
		return "cd " + shell.Quote(f.Right) + " && " + f.Wrong
	}
	return f.Right
}

// Held reports whether the fix waits for review.
func (f *Fix) Held() bool { return f.Hold != safety.None }

// candidate is a fix that has not been judged, with the facts to judge it by.
type candidate struct {
	Fix
	values string // what its identity has beyond its kin's
	change safety.Change
	// anywhere is true if it holds in any folder, whatever the error was.
	anywhere bool
}

func instead(wrong, right, kin string) *candidate {
	return &candidate{Fix: Fix{Kind: Instead, Wrong: wrong, Right: right, Kin: kin}}
}

// inOwnWords is a fix about the shell itself, which names no command.
func inOwnWords(wrong, right, kin string) *candidate {
	f := instead(wrong, right, kin)
	f.change.InOwnWords = true
	return f
}

func spaced(words []string) string { return strings.Join(words, " ") }

// shown is the start of a command, with a gap for the rest.
func shown(s step.Step, start []string) string {
	if len(s.Args) > len(start) {
		return spaced(start) + " " + shell.Gap
	}
	return spaced(start)
}
