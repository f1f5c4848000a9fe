package skillgen

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
)

// FixKind is the form of a fix.
type FixKind string

// The forms of a fix.
const (
	Instead FixKind = "instead" // run another command
	First   FixKind = "first"   // run a missing step, then the same command
	Folder  FixKind = "folder"  // run it somewhere else
)

// Fix is the smallest difference after which a failed command worked.
type Fix struct {
	Kind  FixKind `json:"kind"`
	Wrong string  `json:"wrong"`
	Right string  `json:"right"`
	Count int     `json:"turns"`
	// Hold says why the fix waits for review. It is empty for those that rule 4 allows.
	Hold string `json:"hold,omitempty"`
	// SetUp marks a step that every fresh checkout needs again.
	SetUp bool    `json:"setUp,omitempty"`
	Key   string  `json:"key"` // equal for variants of one fix
	Use   Trigger `json:"use"`
}

// String is the fix as a command.
func (f *Fix) String() string {
	switch {
	case f == nil:
		return ""
	case f.Kind == First:
		return "first: " + f.Right
	case f.Kind == Folder && f.Right == ".":
		return "from the project's top folder: " + f.Wrong
	case f.Kind == Folder:
		return "cd " + shell.Quote(f.Right) + " && " + f.Wrong
	}
	return f.Right
}

func (f *Fix) holdIf(condition bool, why string) *Fix {
	if condition && f.Hold == "" {
		f.Hold = why
	}
	return f
}

// culprit returns the step that the failure was blamed on.
func (c call) culprit() (step, bool) {
	at := -1
	for i, s := range c.steps {
		if s.name == c.Failure.Head && (at < 0 || !classify.Names(c.steps[at].Command, c.Failure.Subject) && classify.Names(s.Command, c.Failure.Subject)) {
			at = i
		}
	}
	if at < 0 {
		return step{}, false
	}
	return c.steps[at], true
}

// How far after a failure a fix may come.
const (
	maxAttempts = 4
	maxLooks    = 12
)

// attempt is the search for one failure's fix.
type attempt struct {
	failure *event.Failure
	problem *classify.Problem
	failed  step
	between []step // what has been run since, apart from looking
	edited  bool
}

// findFix returns the fix for a failed call and the later call that proved it.
func findFix(failed call, culprit step, later []call) (*Fix, call) {
	a := attempt{failure: failed.Failure, problem: classify.ProblemByID(failed.Failure.Problem), failed: culprit}
	attempts, looks, movedTo := 0, 0, culprit.dir
	for _, c := range later {
		a.edited = a.edited || c.Failure == nil && (c.Tool == event.Edit || c.Tool == event.Write)
		if len(c.steps) == 0 {
			if c.Line != nil && len(c.Line.Commands) == 1 && c.Failure == nil { // a cd of its own
				target, _ := cdTarget(c.Line.Commands[0])
				movedTo = changeDir(culprit.dir, target, c.ProjectDir)
			}
			continue
		}
		acts := slices.ContainsFunc(c.steps, step.acts)
		if looks++; acts {
			attempts++
		}
		if attempts > maxAttempts || looks > maxLooks || c.Failure != nil && c.Failure.Signature == failed.Failure.Signature || acts && addsBypass(failed.Command, c.Command) {
			break
		}
		if c.Failure != nil && slices.ContainsFunc(c.steps, func(s step) bool { return slices.Equal(s.Args, culprit.Args) }) {
			break // it fails in another way now, and what follows answers that
		} else if c.Failure != nil {
			continue
		}
		for _, s := range c.steps {
			if s.dir == culprit.dir {
				s.dir = movedTo
			}
			if slices.Equal(s.Args, culprit.Args) {
				if !s.worked {
					break
				}
				return a.vet(a.sameCommand(s, c, failed), s), c
			}
			if fix := a.changedCommand(s); s.worked && fix != nil {
				return a.vet(fix, s), c
			}
			if s.acts() && !s.Piped && !slices.ContainsFunc(failed.steps, func(old step) bool { return slices.Equal(old.Args, s.Args) }) {
				a.between = append(a.between, s)
			}
		}
	}
	return nil, call{}
}

func addsBypass(before, after string) bool {
	old := action.Bypasses(before)
	return slices.ContainsFunc(action.Bypasses(after), func(r action.Risk) bool {
		return !slices.ContainsFunc(old, func(o action.Risk) bool { return o.Text == r.Text })
	})
}

// vet applies the parts of rule 4 that hold for every kind of fix.
func (a *attempt) vet(f *Fix, worked step) *Fix {
	if f == nil || addsBypass(f.Wrong, f.Right) || len(action.Risks(worked.typed())) > 0 || strings.ContainsAny(f.Right+f.Wrong, "\n`") || len(f.Right) > 200 {
		return nil
	}
	f.Key = text.Hash(8, string(f.Kind), f.Key)
	return f.holdIf(!a.problem.Is(classify.Answerable), "the error is not about usage, quoting, a missing command or the environment").
		holdIf(len(action.Bypasses(f.Right)) > 0, "it pushes, publishes or deletes").
		holdIf(!plain(strings.TrimSuffix(f.Right, " "+shell.Gap)), "part of the command was redacted").
		holdIf(!action.Local(worked.Args[0]) && worked.Args[0] != a.failed.Args[0], "it runs a program from outside the project")
}

// shown is a command's first n arguments, with a gap for the rest.
func shown(s step, words []string) string {
	if len(s.Args) > len(words) {
		return strings.Join(words, " ") + " " + shell.Gap
	}
	return strings.Join(words, " ")
}

// sameCommand explains why the very command that failed now works.
func (a *attempt) sameCommand(s step, worked, failed call) *Fix {
	wrong, env := shown(a.failed, a.failed.head), without(s.Env, a.failed.Env)
	switch {
	case !slices.Equal(s.Words, a.failed.Words) && a.problem.Category == "usage":
		return a.requoted(s)
	case a.problem.ID == "powershell-and" && !pattern.ContainsAny(worked.Command, "&&") && strings.Contains(failed.Command, "&&"):
		return &Fix{Kind: Instead, Wrong: "a && b", Right: "a; if ($?) { b }", Key: "and"}
	case a.edited || a.problem.Is(classify.Standing) || !plain(s.Words...) || slices.ContainsFunc(a.between, step.edits):
		return nil
	case len(a.between) > 0:
		return a.missingStep(wrong)
	case a.problem.ID == "missing-command" && a.failure.Subject == "timeout" && strings.Contains(failed.Command, "timeout ") && len(env) == 0:
		// Commands are compared without this wrapper, which macOS lacks.
		right := pattern.Get(`\bg?timeout `).FindString(worked.Command)
		if right == "timeout " {
			return nil
		} else if right != "" {
			right += "N "
		}
		return &Fix{Kind: Instead, Wrong: "timeout N COMMAND", Right: right + "COMMAND", Key: "timeout" + right}
	case len(env) > 0 && a.problem.ID == "missing-variable" && !strings.Contains(strings.Join(env, " "), a.failure.Subject):
		return nil
	case len(env) > 0:
		f := &Fix{Kind: Instead, Wrong: wrong, Right: strings.Join(env, " ") + " " + wrong, Key: strings.Join(env, " "), Use: Trigger{Head: s.name, Env: env[0]}}
		if strings.Contains(worked.Command, "$env:") {
			f.Right = "$env:" + strings.Join(env, "; $env:") + "; " + wrong
		}
		return f.holdIf(!harmless(env), "it sets a variable that is not known to be harmless").
			holdIf(s.dir != a.failed.dir, "the folder changed too")
	case s.dir != a.failed.dir && s.inProject():
		f := &Fix{Kind: Folder, Wrong: wrong, Right: orTop(s.dir), Key: s.dir, Use: Trigger{Head: s.name, Dir: orTop(s.dir)}}
		return f.holdIf(s.purpose == action.Test && a.problem.ID != "wrong-folder" && pattern.Get(`(?:^|/)(?:tests?|specs?|__tests__)/`).MatchString(s.dir), "it may run only part of the check")
	}
	return nil
}

func (a *attempt) requoted(s step) *Fix {
	at := 0
	for s.Words[at] == a.failed.Words[at] {
		at++
	}
	if at < len(s.head) {
		return nil
	}
	// A long argument is this turn's own; the lesson is the way in which it is quoted.
	shape := func(word string) string {
		quote := pattern.Get(`["']|$`).FindString(word)
		return quote + "ARG" + quote
	}
	wrong, right := a.failed.Words[at], s.Words[at]
	if len(right) > 24 || strings.Contains(right, " ") || !plain(right) {
		wrong, right = shape(wrong), shape(right)
	}
	if wrong == right {
		return nil
	}
	before := s.name + " "
	if flag := s.Args[at-1]; isFlag(flag) && !strings.Contains(flag, "=") && flag == s.Words[at-1] && at > len(s.head) {
		before += flag + " "
	}
	return &Fix{Kind: Instead, Wrong: before + wrong, Right: before + right, Key: "quote" + pattern.Get(`["'\\]`).FindString(right)}
}

func (a *attempt) missingStep(wrong string) *Fix {
	steps := slices.DeleteFunc(slices.Clone(a.between), func(s step) bool {
		return s.purpose >= action.Lint || s.name == a.failed.name // another check says nothing about this one
	})
	if len(steps) == 0 || len(steps) > 2 {
		return nil
	}
	f := &Fix{Kind: First, Wrong: wrong, SetUp: true, Use: Trigger{Head: steps[0].name}}
	var commands []string
	for _, s := range steps {
		command := s.typed()
		if s.dir != a.failed.dir {
			command = "(cd " + shell.Quote(orTop(s.dir)) + " && " + command + ")"
		}
		if s.Dynamic || !plain(s.Words...) || s.namesOutside() {
			return nil
		}
		commands, f.Key = append(commands, command), f.Key+command
		if s.purpose == action.Install {
			f.Key = strings.TrimSuffix(f.Key, command) + s.name
		}
		f.SetUp = f.SetUp && !pattern.OneOf(s.Program(), "brew apt apt-get dnf yum pacman apk winget choco scoop") && !slices.Contains(s.Args, "-g")
		f.holdIf(s.purpose != action.Install || !s.inProject(), "the step does more than install what the project declares").
			holdIf(!harmless(s.Env), "it sets a variable that is not known to be harmless")
	}
	f.Right = strings.Join(commands, " && ")
	return f
}
