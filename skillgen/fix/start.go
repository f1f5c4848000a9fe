package fix

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// swap is two commands that end alike: from and to are their starts.
type swap struct {
	from, to []string
	shared   int // how many arguments follow both
}

func swapOf(old, now []string) swap {
	fromEnd := func(args []string, n int) string { return strings.TrimPrefix(args[len(args)-1-n], "./") }
	shared := 0
	for shared < min(len(old), len(now)) && fromEnd(old, shared) == fromEnd(now, shared) {
		shared++
	}
	return swap{old[:len(old)-shared], now[:len(now)-shared], shared}
}

// maxStartWords is the length past which new words in front are another command and no wrapper.
const maxStartWords = 3

// otherStart returns the fix in which another program or wrapper starts the command.
func (a *search) otherStart(s step.Step) *candidate {
	if a.problem.Is(classify.Syntax) {
		return nil
	}
	old, now := a.failed.Args, s.Args
	w, oldRunner, newRunner := swapOf(old, now), shell.Runner(old), shell.Runner(now)
	var (
		ownCopy      = len(w.from)+len(w.to) == 0 // "./tool" for "tool"
		dropsWrapper = len(w.to) == 0 && len(w.from) <= max(oldRunner, 1)
		gainsRunner  = len(w.from) <= 1 && len(w.to) == newRunner && w.shared > 0
		gainsWrapper = len(w.from) == 0 && len(w.to) <= maxStartWords && s.Acts() && !installsIt(w.to)
		equivalent   = action.Equivalent(old[oldRunner], now[newRunner])
		onlyStart    = onlyStarts(w.from, oldRunner) && onlyStarts(w.to, newRunner)
		missing      = a.problem.ID == classify.MissingCommand && classify.Names(a.failed.Command, a.subject)
		standsIn     = missing && s.Purpose == a.failed.Purpose // for a program that is not there
		oneForOne    = len(w.from) == 1 && len(w.to) == 1 && w.shared > 0
		suggested    = len(a.between) == 0 && s.Acts() && a.errorNames(now[0])
		notThere     = missing || a.problem.ID == classify.MissingTask
	)
	switch {
	case ownCopy:
		return a.swapped(s, swap{old[:1], now[:1], w.shared - 1})
	case dropsWrapper, gainsRunner, gainsWrapper, equivalent && onlyStart, (standsIn || suggested) && oneForOne:
		return a.swapped(s, w)
	case equivalent && standsIn && sharesOperand(a.failed, s):
		return a.swapped(s, swap{old[:oldRunner+1], now[:newRunner+1], w.shared})
	case notThere && s.Purpose == a.failed.Purpose && len(a.between) == 0:
		return a.otherMeans(s)
	}
	return nil
}

// asModule returns the fix in which the script that failed is started by its module's name.
func (a *search) asModule(s step.Step) *candidate {
	w := swapOf(a.failed.Args, s.Args)
	if len(w.from) == 0 || len(w.to) < 2 || w.to[len(w.to)-2] != "-m" {
		return nil
	}
	script, module := strings.ReplaceAll(w.from[len(w.from)-1], `\`, "/"), w.to[len(w.to)-1]
	if !strings.HasSuffix("/"+script, "/"+strings.ReplaceAll(module, ".", "/")+".py") {
		return nil
	}
	return a.swapped(s, w)
}

// otherWrapper returns the fix in which the failed command ran without its missing wrapper, or behind another.
// It holds whatever they run, so it names no command.
func (a *search) otherWrapper(s step.Step) *candidate {
	w := swapOf(a.failed.Args, s.Args)
	if !s.Worked || len(w.from) > 0 {
		return nil
	}
	operands := " COMMAND"
	if a.subject == "timeout" {
		operands = " N COMMAND"
	}
	if isBare := len(w.to) <= shell.Runner(s.Args); isBare {
		return inOwnWords(a.subject+operands, "COMMAND", a.subject)
	}
	start := spaced(differ(s, s).words(s)[:len(w.to)])
	right := pattern.Get(`<id>|\b\d+[smh]?\b`).ReplaceAllString(start, "N") + " COMMAND"
	f := instead(a.subject+operands, right, right)
	f.Use.Head, f.anywhere = w.to[0], true
	f.change.InOwnWords = action.Equivalent(w.to[0], a.subject) && !hasSlash(w.to[0]) && right == w.to[0]+operands
	return f
}

// installsIt reports whether the words before a program's name fetch that program, and do not run it.
func installsIt(start []string) bool {
	return slices.ContainsFunc(start, func(word string) bool { return pattern.OneOf(word, "install i add get require -S") })
}

// errorNames reports whether the error speaks of a program, as one does that says which to use.
func (a *search) errorNames(program string) bool {
	return slices.ContainsFunc(strings.Fields(a.call.Output()), func(word string) bool { return strings.EqualFold(strings.Trim(word, "`'\".,:;()"), program) })
}

// onlyStarts reports whether words name a program and say nothing of its work.
func onlyStarts(words []string, runner int) bool {
	return len(words) <= runner+1 || len(step.Without(words[runner+1:], []string{"run", "compose", "pip", "-3"})) == 0
}

func sharesOperand(a, b step.Step) bool {
	return slices.ContainsFunc(a.Args[1:], func(arg string) bool { return step.IsOperand(arg) && slices.Contains(b.Args[1:], arg) })
}

// swapped names only the start of each command where the rest is one example among many, and otherwise both in full.
func (a *search) swapped(s step.Step, w swap) *candidate {
	wrong, right := named(a.failed, len(w.from)), named(s, len(w.to))
	rest, swapsLauncher := a.describe(safety.Change{}, s).AfterLaunchers()
	if swapsLauncher { // it holds whatever they run
		wrong, right = a.failed.Args[:len(a.failed.Args)-len(rest)], s.Args[:len(s.Args)-len(rest)]
	} else if wrapsIt := len(w.from) == 0 && w.shared > 0; wrapsIt {
		right = s.Args[:len(w.to)+len(wrong)]
	}
	f := instead(shown(a.failed, a.failed.Words[:len(wrong)]), shown(s, s.Words[:len(right)]), spaced(w.to)+"<"+spaced(w.from))
	f.Use.Head, f.anywhere = spaced(s.Args[:max(len(w.to), 1)]), swapsLauncher && !step.IsRelativePath(s.Args[0])
	if d := differ(a.failed, s); !swapsLauncher && !d.carriesOver(len(wrong), len(right)) {
		f.Wrong, f.Right, f.Particular = d.whole(a.failed), d.whole(s), true
	}
	return f
}

// carriesOver reports whether whatever follows the starts, which have these lengths, may be kept as it is:
// it did not change, it chooses no part of the project, and it goes to the same program, perhaps under another name.
func (d difference) carriesOver(wrong, right int) bool {
	name := func(s step.Step) string { return shell.Program(s.Args[shell.Runner(s.Args)]) }
	isWrapped := slices.Contains(d.now.Args[:right], d.was.Args[0]) || slices.Contains(d.was.Args[:wrong], d.now.Args[0])
	isSameProgram := isWrapped || step.Similar(name(d.was), name(d.now))
	return isSameProgram && slices.Equal(d.was.Args[wrong:], d.now.Args[right:]) && len(d.was.Selectors()) == 0
}

func hasSlash(word string) bool { return strings.ContainsAny(word, `/\`) }

// named is the start of a command up to its subcommands, without any file.
func named(s step.Step, atLeast int) []string {
	isSubcommand := func(n int) bool {
		return s.Head[n] == s.Args[n] && path.Ext(s.Args[n]) == "" && !hasSlash(s.Args[n])
	}
	n := min(atLeast, len(s.Args))
	for n < min(len(s.Head), len(s.Args)) && isSubcommand(n) {
		n++
	}
	return s.Args[:max(n, 1)]
}

// otherMeans is the same job done by another command, such as the project's own task.
func (a *search) otherMeans(s step.Step) *candidate {
	fitsAnyTurn := s.General() == s.Typed() && !s.NamesOutside()
	if !s.Purpose.Routine() || !fitsAnyTurn {
		return nil
	}
	f := instead(differ(a.failed, s).whole(a.failed), s.String(), s.Name)
	f.Particular = f.Wrong != a.failed.Name
	f.Use.Head, f.values = s.Name, spaced(step.Without(s.Args, s.Head))
	return f
}
