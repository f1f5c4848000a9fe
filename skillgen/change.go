package skillgen

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
)

// changedCommand returns the fix that s is, if it is the failed command put right.
func (a *attempt) changedCommand(s step) *Fix {
	if s.purpose == action.Glue || a.failed.acts() && !s.acts() && a.problem.ID != "unknown-subcommand" && a.problem.ID != "missing-command" || narrowed(s.Args) && !narrowed(a.failed.Args) && s.purpose.Routine() || a.edited && a.problem.Category != "usage" && a.problem.ID != "missing-command" {
		return nil
	}
	var f *Fix
	switch {
	case s.Args[0] != a.failed.Args[0] || action.Runner(s.Args) != action.Runner(a.failed.Args):
		f = a.otherProgram(s)
	case s.name == a.failed.name && s.dir == a.failed.dir && (a.problem.ID != "unknown-subcommand" || classify.Names(s.Command, a.failure.Subject)):
		f = a.otherFlags(s)
	case a.problem.ID == "missing-task" || a.problem.ID == "unknown-subcommand":
		f = a.otherSubcommand(s)
	}
	if f == nil {
		return nil
	}
	return f.holdIf(!harmless(without(s.Env, a.failed.Env)), "it also sets a variable").
		holdIf(s.purpose == action.Release && a.failed.purpose != action.Release, "it pushes, publishes or deletes")
}

// named is the start of a command up to its subcommands, without any file.
func named(s step, atLeast int) []string {
	n := min(atLeast, len(s.Args))
	for n < len(s.head) && n < len(s.Args) && s.head[n] == s.Args[n] && path.Ext(s.Args[n]) == "" && !strings.ContainsAny(s.Args[n], `/\`) {
		n++
	}
	return s.Args[:max(n, 1)]
}

func (a *attempt) otherProgram(s step) *Fix {
	old, now := a.failed.Args, s.Args
	shared := 0
	for shared < min(len(old), len(now)) && strings.TrimPrefix(old[len(old)-1-shared], "./") == strings.TrimPrefix(now[len(now)-1-shared], "./") {
		shared++
	}
	from, to := old[:len(old)-shared], now[:len(now)-shared]
	oldRunner, newRunner := action.Runner(old), action.Runner(now)
	equivalent := action.Equivalent(old[oldRunner], now[newRunner])
	onlyStarts := func(words []string, runner int) bool {
		return len(words) <= runner+1 || len(without(words[runner+1:], []string{"run", "compose", "pip", "-3"})) == 0
	}
	f := &Fix{Kind: Instead, Key: strings.Join(to, " ") + "<" + strings.Join(from, " ")}
	missing := a.problem.ID == "missing-command" && classify.Names(a.failed.Command, a.failure.Subject)
	switch {
	case a.problem.Is(classify.Standing) || a.problem.ID == "shell-syntax" || a.problem.ID == "glob-no-match":
		return nil
	case len(to)+len(from) == 0: // the project's own copy of the program
		from, to, shared = old[:1], now[:1], shared-1
		f.Key = to[0] + "<" + from[0]
	case len(to) == 0 && len(from) <= max(oldRunner, 1):
		f.holdIf(oldRunner == 0 && !pattern.OneOf(from[0], "time watch winpty stdbuf unbuffer xvfb-run caffeinate"), "it drops a wrapper that may confine the command")
	case len(from) == 0 || len(from) == 1 && len(to) == newRunner && shared > 0: // a wrapper is added
		known := len(to) == newRunner || len(to) == 1 && pattern.OneOf(to[0], "uv xvfb-run sh bash node python python3 py pwsh")
		if !known && (len(to) > 3 || !s.acts()) {
			return nil
		}
		f.holdIf(!known, "it adds a wrapper that is not a known project runner")
	case equivalent && onlyStarts(from, oldRunner) && onlyStarts(to, newRunner):
	case equivalent && missing && sharesOperand(a.failed, s) && (s.purpose == a.failed.purpose):
		from, to = old[:oldRunner+1], now[:newRunner+1]
		f.Key = strings.Join(to, " ") + "<" + strings.Join(from, " ")
	case missing && len(from) == 1 && len(to) == 1 && shared > 0 && s.purpose == a.failed.purpose:
		f.holdIf(!similar(from[0], to[0]), "the two programs are not known to be equivalent")
	case (missing || a.problem.ID == "missing-task") && len(a.between) == 0 && s.purpose.Routine() && s.purpose == a.failed.purpose:
		// The same job by other means, such as the project's own task.
		general := routineStep(s)
		if general.General != general.Exact || len(s.Env) > 0 {
			return nil
		}
		f.Wrong, f.Right, f.Key, f.Use = a.failed.name, s.String(), s.name, Trigger{Head: s.name}
		return f.holdIf(slices.ContainsFunc(s.Args[len(s.head):], func(arg string) bool { return !isFlag(arg) && !pattern.OneOf(arg, ". ./...") }), "it may run only part of the check").
			holdIf(!action.SameJob(a.failed.Command, s.Command) || !action.IsTask(a.failed.Command) && !action.IsTask(s.Command), "it may be another check")
	default:
		return nil
	}
	f.Wrong, f.Right = shown(a.failed, named(a.failed, len(from))), shown(s, named(s, len(to)))
	f.Use = Trigger{Head: strings.Join(now[:max(len(to), 1)], " ")}
	// The rest of the command is one example among many, so only the start may be named.
	if script := s.Args[len(s.Args)-shared:]; len(from) == 0 && len(script) > 0 && strings.ContainsAny(old[0], `/\`) {
		f.Right = shown(s, s.Args[:len(to)+1])
	}
	return f.holdIf(pattern.OneOf(s.Program(), "npx bunx") && a.failed.Program() != s.Program() && !s.purpose.Routine(), "it may download a package")
}

func sharesOperand(a, b step) bool {
	return slices.ContainsFunc(a.Args[1:], func(arg string) bool { return !isFlag(arg) && slices.Contains(b.Args[1:], arg) })
}

// similar reports whether one name looks like a correction of the other.
func similar(a, b string) bool {
	a, b = strings.Trim(pattern.Lower(a), "-"), strings.Trim(pattern.Lower(b), "-")
	short := min(len(a), len(b))
	return short >= 2 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a)) || short >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)) ||
		short >= 4 && text.Distance(a, b) <= 1+short/5
}

func (a *attempt) otherSubcommand(s step) *Fix {
	old, subject := a.failed, a.failure.Subject
	wrong := old.head
	if !slices.Contains(wrong, subject) {
		at := slices.Index(old.Args, subject)
		if at < 0 {
			return nil
		}
		wrong = old.Args[:at+1]
	}
	// A subcommand may sit deeper than the head reaches, so take the words in the same place.
	right := s.head
	if rest := len(old.Args) - len(wrong); len(s.Args)-rest > len(right) && !slices.ContainsFunc(s.Args[1:len(s.Args)-rest], func(w string) bool { return isFlag(w) || strings.ContainsAny(w, `/\.`) }) {
		right = s.Args[:len(s.Args)-rest]
	}
	added := without(right, wrong)
	if len(added) == 0 || slices.ContainsFunc(without(s.Args[len(right):], old.Args), func(arg string) bool { return !isFlag(arg) }) {
		return nil
	}
	verb := right[len(right)-1]
	alike := sameTask(subject, verb, s.purpose) || (old.purpose.Routine() || old.purpose == action.Serve) && action.SameJob(old.Command, s.Command)
	known := func(p action.Purpose) bool { return p != action.Other }
	if !alike && !similar(subject, verb) && (len(a.between) > 0 || known(old.purpose) && known(s.purpose) && !old.purpose.Like(s.purpose) ||
		pattern.OneOf(verb, "help version run tasks --list") || s.purpose == action.Inspect && len(s.Args) == len(right) && s.Args[0] == "git") {
		return nil
	}
	f := &Fix{Kind: Instead, Wrong: strings.Join(wrong, " "), Right: strings.Join(right, " "), Use: Trigger{Head: s.name}}
	f.Key = f.Right
	safe := s.purpose.Routine() || a.problem.ID == "unknown-subcommand" && (s.purpose == action.Inspect || s.purpose == action.Install)
	return f.holdIf(!alike && (known(old.purpose) || !safe), "the two tasks may not do the same job").
		holdIf(s.dir != old.dir, "the folder changed too")
}

// sameTask accepts a typo put right or a namespace put in front. A word added behind, as in "migrate-down", may change the job.
func sameTask(wrong, right string, purpose action.Purpose) bool {
	namespace, isSuffix := strings.CutSuffix(right, wrong)
	if isSuffix && strings.TrimRight(namespace, ":-_") != namespace {
		return action.PurposeOfName(namespace) != action.Release
	}
	return text.Distance(wrong, right) <= min(1+len(wrong)/5, 2) && !isSuffix && len(wrong) >= 4 || wrong == right || similar(wrong, right) && purpose == action.Inspect
}

// guardFlags make a command do less or check more, and sweepingFlags the opposite.
// A flag that was refused is often misspelt, so guardWords count anywhere in its name.
const (
	guardFlags    = "-n --ff-only --no-clobber -i"
	guardWords    = "dry|check|frozen|locked|immutable|strict|verify|fail|race|sandbox|noop|no-op|no-act|whatif|what-if|simulate|preview|pretend|read-only|readonly|threshold|deny|werror|warning"
	sweepingFlags = "-y --yes --fix --write -w --delete -D --all -g --global --hard --rebase --upgrade -U --update -u --clear --confirm --auto-approve -auto-approve --trust --exec " +
		"--amend --prod --production --accept-data-loss --reset --purge"
)

// movedFlag returns the fix in which the refused flag only changes its place, perhaps to behind "--".
func (a *attempt) movedFlag(s step) *Fix {
	outline := func(s step) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(s.Args), func(arg string) bool {
			return !slices.Contains(s.head, arg) && arg != "--" && arg != a.failure.Subject
		}), " ")
	}
	if outline(s) == outline(a.failed) || !slices.Contains(s.Args, a.failure.Subject) {
		return nil
	}
	return &Fix{Kind: Instead, Wrong: outline(a.failed), Right: outline(s), Key: outline(s)}
}

func (a *attempt) otherFlags(s step) *Fix {
	old := a.failed
	removed, gone := flagsIn(old, s)
	added, came := flagsIn(s, old)
	subject := a.failure.Subject
	countFlags := func(words []string) int {
		return len(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !isFlag(w) }))
	}
	aboutFlags := a.problem.Category == "usage" || a.problem.ID == "needs-terminal"
	switch {
	case a.problem.ID == "unknown-flag" && len(removed)+gone+came == 0 && len(without(added, []string{"--"})) == 0:
		return a.movedFlag(s)
	case slices.ContainsFunc(added, func(flag string) bool {
		return pattern.OneOf(flag, "--help -help --version") || flag == "-h" && len(s.Args) == len(s.head)+1
	}):
		return nil
	case len(removed)+len(added) == 0 || countFlags(added) > countFlags(removed)+1 || a.problem.Is(classify.Standing):
		return nil
	case gone+came > 0 && (gone != came || s.acts() || a.problem.ID != "unknown-flag"): // only a look may move on to another file
		return nil
	case a.problem.ID == "unknown-flag" && countFlags(added) > countFlags(removed) && !slices.ContainsFunc(added, func(flag string) bool { return similar(flag, subject) }):
		return nil
	case a.problem.ID == "unknown-flag" && !slices.ContainsFunc(removed, func(arg string) bool { return classify.IsArg(arg, subject) }):
		return nil
	case !aboutFlags && (len(removed) > 0 || !plain(s.Words...) || len(a.between) > 0 || len(without(added, strings.Fields(verbosityFlags))) == 0):
		return nil
	}
	f := &Fix{Kind: Instead, Wrong: strings.Join(slices.Concat(old.head, removed), " "), Right: strings.Join(slices.Concat(s.head, added), " "), Use: Trigger{Head: s.name}}
	if len(s.Args) == len(s.head)+len(added) && !strings.Contains(f.Right, "<") { // where a flag stands can matter
		f.Right = s.String()
	}
	corrects := func(flag string, others []string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return similar(flag, other) })
	}
	for _, word := range added {
		if flag, _, _ := strings.Cut(word, "="); isFlag(flag) {
			f.Key, f.Use.Arg = f.Key+flag+" ", flag
			f.holdIf(pattern.OneOf(flag, sweepingFlags) && s.acts() && !corrects(flag, removed), "the new flag makes the command do more").
				holdIf((s.purpose == action.Release || s.purpose == action.Modify) && !corrects(flag, removed), "the new flag may change what is committed, deployed or deleted")
		}
	}
	for _, flag := range removed {
		guards := pattern.OneOf(flag, guardFlags) || isFlag(flag) && pattern.ContainsAny(pattern.Lower(flag), guardWords)
		f.holdIf(s.purpose == action.Release && len(added) == 0, "it drops a flag from a command that commits, publishes or deletes").
			holdIf(guards && s.acts() && !corrects(flag, added), "it drops a flag that guards the command")
	}
	return f.holdIf(!aboutFlags, "the error is not about its flags")
}

// flagsIn returns the flags of a, with their values, that b lacks, and how many other arguments b lacks.
func flagsIn(a, b step) (flags []string, operands int) {
	for i, arg := range a.Args {
		isValue := i > 0 && isFlag(a.Args[i-1]) && a.Args[i-1] != "--" && len(arg) <= 20 && a.Words[i] == arg && !strings.ContainsAny(arg, `/\.`+shell.Gap)
		isValue = isValue || i > 0 && pattern.OneOf(a.Args[i-1], action.FolderFlags) && action.Local(arg) && a.Words[i] == arg
		switch {
		case slices.Contains(b.Args, arg):
		case isFlag(arg) && len(arg) <= 60 && a.Words[i] == arg && !strings.Contains(arg, "/"):
			flags = append(flags, arg)
		case isFlag(arg):
			flag, _, _ := strings.Cut(arg, "=")
			flags = append(flags, flag+"=<value>")
		case isValue && slices.Contains(b.Args, a.Args[i-1]):
			flags = append(flags, a.Args[i-1], arg)
		case isValue:
			flags = append(flags, arg)
		default:
			operands++
		}
	}
	return flags, operands
}
