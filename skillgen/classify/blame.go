package classify

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// blame picks the command of a line that the error is about.
func (in Input) blame(v Verdict) (shell.Command, bool) {
	if in.Line == nil || len(in.Line.Commands) == 0 {
		return shell.Command{}, false
	}
	speaker, _, _ := strings.Cut(v.Line, ":")
	speaker = shell.Program(strings.TrimSpace(speaker))
	best, most := 0, 0 // with no clue, the first is blamed
	for i, c := range in.Line.Commands {
		purpose, score := action.PurposeOf(c), 0
		lints := v.Problem.Is(Standing) && (purpose == action.Lint || purpose == action.Check)
		tests := v.Problem.Category == CategoryTest && purpose == action.Test
		isGitsError := v.Problem.Category == CategoryVCS && c.Program() == "git"
		hookOfOtherCommand := v.Problem.Is(Standing) && !Names(c, "commit")
		stages := c.Program() == "git" && Names(c, "add")
		prepares := purpose == action.Install || purpose == action.Modify || stages
		mayTakeLong := purpose.Routine() || purpose == action.Install || purpose == action.Serve
		goesOnline := isFetcher(c) || isRemoteGit(c) || purpose == action.Install
		for _, clue := range []struct {
			weight int
			holds  bool
		}{
			{16, v.Subject != "" && Names(c, v.Subject) && purpose != action.Glue},
			{16, lacksWrapper(v, c)},
			{8, speaker == c.Program()},
			{4, lints || tests},
			{4, isGitsError && !hookOfOtherCommand},
			{4, (v.Problem.ID == PushRejected || v.Problem.ID == NoUpstream) && isRemoteGit(c)},
			{4, v.Problem.ID == Ignored && stages},
			{4, v.Problem.ID == Timeout && mayTakeLong},
			{4, v.Problem.ID == Timeout && goesOnline},
			{4, v.Problem.Category == CategoryNetwork && goesOnline},
			{2, purpose.Acts() && !prepares},
			{1, purpose != action.Glue && !c.Piped},
		} {
			if clue.holds {
				score += clue.weight
			}
		}
		if score > most {
			best, most = i, score
		}
	}
	return in.Line.Commands[best], true
}

// lacksWrapper reports whether the command never started, because what the agent put in front of it is missing.
func lacksWrapper(v Verdict, c shell.Command) bool {
	return v.Problem.ID == MissingCommand && c.IsWrappedIn(v.Subject)
}

func isRemoteGit(c shell.Command) bool {
	return c.Program() == "git" && slices.ContainsFunc(action.Head(c), func(word string) bool { return pattern.OneOf(word, "push pull fetch clone") })
}

// refine completes a verdict with what only the command can tell.
func (in Input) refine(v Verdict, c shell.Command, head []string) Verdict {
	switch id := v.Problem.ID; {
	case id == MissingCommand && v.Subject == "" && pattern.OneOf(c.Program(), "sed ls cat grep find git"): // then it is the folder that is missing
		v.Problem = ProblemByID(CdMissing)
	case id == MissingCommand && in.replacesPath(): // so it says nothing of the machine
		v.Problem, v.Subject = ProblemByID(Unknown), ""
	case id == MissingCommand && strings.Contains(v.Subject, "/"): // another copy of that program may well be there
	case id == MissingCommand:
		v.Subject = shell.Program(cmp.Or(v.Subject, c.Args[0]))
	case id == UnknownFlag && !strings.HasPrefix(v.Subject, "-") && namesSubcommand(v.Subject, head):
		v.Problem = ProblemByID(UnknownSubcommand)
	case id == UnknownFlag && !strings.HasPrefix(v.Subject, "-"):
		v.Subject = "-" + v.Subject
		if len(v.Subject) > 2 && !slices.Contains(c.Args, v.Subject) {
			v.Subject = "-" + v.Subject
		}
	case id == HTTPNotFound && slices.ContainsFunc(c.Args[len(head):], isRoute):
		// The shape of the route is the lesson; its owner and numbers vary.
		route, _, _ := strings.Cut(c.Args[len(head)+slices.IndexFunc(c.Args[len(head):], isRoute)], "?")
		parts := strings.Split(pattern.Get(`\d+`).ReplaceAllString(route, "N"), "/")
		v.Subject = strings.Join(parts[max(len(parts)-4, 0):], "/")
	case (id == PathMissing || id == CannotOpen) && namesProgramPath(v.Line, c):
		v.Problem, v.Subject = ProblemByID(MissingCommand), c.Args[0]
	case id == PathMissing && namesScript(v.Line, head):
		v.Problem = ProblemByID(MissingScript)
	case (id == PathMissing || id == CannotOpen) && tookScriptForFile(v.Line, c):
		v.Problem, v.Subject = ProblemByID(GNUSed), ""
	case id == PathMissing && missesOwnFile(v.Line, c), (id == PathMissing || id == CannotOpen) && in.missesFolderForOutput(v.Line):
		v.Problem = ProblemByID(Unknown)
	case id == BadExpression && tookFileForScript(v.Line, c):
		v.Problem = ProblemByID(BSDSed)
	case id == UnknownSubcommand && namesOnlyGroup(v.Line, head):
		v.Subject = head[2]
	case id == MissingModule && c.Program() == "git" && Names(c, "commit"): // git loads no modules
		v.Problem, v.Subject = ProblemByID(CommitHook), ""
	case id == GitRefuses && c.Program() != "git":
		v.Problem = ProblemByID(Unknown)
	case id == FailedTest:
		v.Subject = strings.Map(func(r rune) rune { return max(r, '!') }, v.Subject)
	}
	return v
}

// replacesPath reports whether the line looks for programs in other places than the shell would.
func (in Input) replacesPath() bool {
	changes := pattern.Get(`(?:^|[\s;&(])(?:PATH=|unset PATH\b|env +(?:-i?|--ignore-environment|-u PATH) )`).MatchString(in.typed())
	return changes && !pattern.ContainsAny(in.typed(), "$PATH|${PATH")
}

// missesOwnFile reports whether a program lacks a file that the agent never named, so that nobody guessed a path.
func missesOwnFile(line string, c shell.Command) bool {
	namesPath := pattern.Get(`[\w~.][/\\][\w.]`).MatchString(line)
	wasTyped := func(arg string) bool {
		name := path.Base(strings.ReplaceAll(arg[strings.LastIndex(arg, "=")+1:], `\`, "/"))
		return strings.ContainsAny(arg, `/\.$*`) || !strings.HasPrefix(arg, "-") && strings.Contains(line, "/"+name)
	}
	return namesPath && action.PurposeOf(shell.Command{Args: c.Args[:1]}).Acts() && !slices.ContainsFunc(c.Args[len(action.Head(c)):], wasTyped)
}

// missesFolderForOutput reports whether the shell could not create the file that output was sent to. Nobody guessed that path.
func (in Input) missesFolderForOutput(line string) bool {
	return slices.ContainsFunc(pattern.Get(`> *([\w.-]+/[\w./-]+)`).FindAllStringSubmatch(in.typed(), -1), func(m []string) bool {
		return in.spokenByShell(line) && strings.Contains(line, m[1])
	})
}

func isRoute(arg string) bool { return strings.Contains(arg, "/") }

// namesSubcommand recognises a parser that calls every word an argument. It may name only the start of "kv:key".
func namesSubcommand(subject string, head []string) bool {
	return slices.ContainsFunc(head[1:], func(word string) bool { return strings.HasPrefix(word+":", subject+":") })
}

func namesProgramPath(line string, c shell.Command) bool {
	return strings.ContainsAny(c.Args[0], `/\`) && saysIsMissing(line, c.Args[0])
}

func namesScript(line string, head []string) bool {
	return len(head) > 1 && path.Ext(head[1]) != "" && saysIsMissing(line, head[1])
}

// saysIsMissing reports whether a line is about the file, and is not that file's own complaint about another.
func saysIsMissing(line, file string) bool {
	said, speaks := strings.CutPrefix(line, file+":")
	return strings.Contains(line, file) && (!speaks || strings.HasPrefix(pattern.Lower(said), " no such file"))
}

func tookFileForScript(line string, sed shell.Command) bool {
	file := sed.Args[len(sed.Args)-1]
	return slices.Contains(sed.Args, "-i") && strings.HasPrefix(line, fmt.Sprintf(`sed: 1: "%.4s`, file))
}

// namesOnlyGroup recognises "go mod: unknown command", where it is the next word that is unknown.
func namesOnlyGroup(line string, head []string) bool {
	return len(head) > 2 && strings.HasPrefix(line, head[0]+" "+head[1]+": ")
}

// Names reports whether subject is the command's program or one of its arguments.
func Names(c shell.Command, subject string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return IsArg(arg, subject) })
}

// IsArg reports whether an error that names subject means this argument.
func IsArg(arg, subject string) bool {
	if arg == subject || shell.Program(arg) == subject {
		return true
	}
	flag, _, _ := strings.Cut(arg, "=")
	bare := strings.TrimLeft(subject, "-")
	if !strings.HasPrefix(arg, "-") || bare == "" {
		return false
	}
	inCluster := len(bare) == 1 && !strings.HasPrefix(arg, "--") && strings.Contains(flag, bare)
	return inCluster || strings.TrimLeft(flag, "-") == bare
}

// tookScriptForFile reports whether sed read the empty suffix that BSD's needs as its script.
func tookScriptForFile(line string, sed shell.Command) bool {
	at := slices.Index(sed.Args, "")
	return at > 0 && sed.Args[at-1] == "-i" && strings.HasPrefix(line, "sed: can't read ")
}
