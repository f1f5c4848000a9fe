package classify

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// A line that prints a file, a log or a page shows other people's errors. This file tells them from the line's own.

// These programs put their name before each complaint, so the rest of their output is data.
const (
	fileViewers = "cat bat zcat less more head tail sed awk nl grep egrep zgrep rg jq yq diff type get-content select-string journalctl dmesg"
	fetchers    = "curl http https xh invoke-webrequest invoke-restmethod iwr irm"
)

func isViewer(c shell.Command) bool { return pattern.OneOf(pattern.Lower(c.Program()), fileViewers) }
func isFetcher(c shell.Command) bool {
	return pattern.OneOf(pattern.Lower(c.Program()), fetchers+" wget")
}

func hasArg(c shell.Command, list string) bool {
	return slices.ContainsFunc(c.Args[1:], func(arg string) bool { return pattern.OneOf(arg, list) })
}

// printsLogOrPage reports whether a command prints text that is likely to hold errors from another time or place.
func printsLogOrPage(c shell.Command) bool {
	switch program := pattern.Lower(c.Program()); {
	case c.Writes || program == "git":
		return false
	case program == "wget":
		return slices.ContainsFunc(c.Args, func(arg string) bool { return arg == "-" || strings.HasSuffix(arg, "O-") })
	case isFetcher(c):
		return !hasArg(c, "-o -O --output -OutFile")
	case isViewer(c):
		return pattern.OneOf(program, "journalctl dmesg") || slices.ContainsFunc(c.Args[1:], isLogFile)
	case pattern.OneOf(program, "ssh docker podman kubectl") && viewsLogThere(c):
		return true
	}
	const logVerbs = "log logs logcat trace"
	asksForLog := hasArg(c, logVerbs) && slices.ContainsFunc(action.Head(c)[1:], func(word string) bool { return pattern.OneOf(word, logVerbs) })
	viewsRun := hasArg(c, "view") && hasArg(c, "--log --log-failed")
	followsRun := hasArg(c, "watch") && !action.IsTask(c) && hasArg(c, "run pipeline workflow job")
	return asksForLog || viewsRun || followsRun
}

func isLogFile(word string) bool {
	return pattern.ContainsAny(word, ".log|.out|.err|log/|logs/|log.txt")
}

// viewsLogThere reports whether a command that runs another, on a server or in a container, has it print a log.
func viewsLogThere(c shell.Command) bool {
	words := strings.Fields(strings.Join(c.Args[1:], " "))
	views := slices.ContainsFunc(words, func(word string) bool { return pattern.OneOf(word, fileViewers) })
	viewsLogFile := views && slices.ContainsFunc(words, isLogFile)
	return viewsLogFile || slices.ContainsFunc(words, func(word string) bool { return pattern.OneOf(word, "logs journalctl logread dmesg") })
}

// failsForWhatItShows reports whether a command's exit code is about the data that it prints.
func failsForWhatItShows(c shell.Command) bool {
	return hasArg(c, "--exit-status") || hasArg(c, "--exit-code") && action.ShowsData(c)
}

// onlyPrints reports whether all that a command prints, beside complaints under its own name, is data.
func onlyPrints(c shell.Command) bool {
	fetchesPage := c.Program() == "curl" && printsLogOrPage(c)
	return isViewer(c) || fetchesPage || failsForWhatItShows(c)
}

func mayPrintData(c shell.Command) bool { return onlyPrints(c) || printsLogOrPage(c) }

func works(c shell.Command) bool { return action.PurposeOf(c).Acts() && !printsLogOrPage(c) }

// mixesInData reports whether the output of a line that failed may hold data that was printed without fault.
func mixesInData(commands []shell.Command) bool {
	if !slices.ContainsFunc(commands, func(c shell.Command) bool { return !c.Piped && mayPrintData(c) }) {
		return false
	}
	anyWorks := slices.ContainsFunc(commands, works)
	for i, c := range commands {
		rest := commands[i+1:]
		if c.Writes && works(c) { // a log that is printed later is its own
			return false
		}
		goesOn := slices.ContainsFunc(rest, func(next shell.Command) bool { return !next.Piped })
		switch {
		case c.Piped:
		case printsLogOrPage(c) && goesOn:
			return true
		case anyWorks: // its errors far outnumber those in a source file
		case onlyPrints(c), printsLogOrPage(c) && len(rest) > 0:
			return true
		}
	}
	return false
}

// ownOutput returns the output without what the line only printed.
func (in Input) ownOutput() *Output {
	if in.Line == nil || !mixesInData(in.Line.Commands) {
		return in.Output
	}
	if neverRan := strings.HasPrefix(in.Output.firstLine(), "ParserError") || strings.Contains(in.Output.Raw, ": ParserError: "); neverRan {
		return in.Output
	}
	commands := slices.DeleteFunc(slices.Clone(in.Line.Commands), func(c shell.Command) bool { return action.PurposeOf(c) == action.Glue })
	if len(commands) == 0 {
		return in.Output
	}
	speaks := func(c shell.Command) bool { return !mayPrintData(c) && !c.Piped }
	opensWithOwn, endsWithOwn := speaks(commands[0]), speaks(commands[len(commands)-1])
	first, last := in.Output.firstLine(), in.Output.lastLine()
	return in.Output.only(func(line string) bool {
		isOwnOpening := opensWithOwn && line == first
		isOwnEnding := endsWithOwn && line == last
		refusesToStart := line == first && in.faultsAnArgument(line)
		return isOwnOpening || isOwnEnding || refusesToStart || in.isOwnHelp(line) || isHostNote(line) || in.spokenByProgram(line) || in.spokenByShell(line)
	})
}

// isHostNote reports whether the host, or PowerShell about its own error, wrote the line.
func isHostNote(line string) bool {
	for _, start := range []string{"[sandbox: ", "[timed out after", "Command timed out", "command timed out", "execution error: ", "+ CategoryInfo", "+ FullyQualifiedErrorId"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return false
}

func speakerOf(line string) string {
	end := strings.IndexAny(line, ":：")
	if end < 0 {
		return ""
	}
	return shell.Program(strings.TrimSpace(line[:end]))
}

func isCmdlet(name string) bool {
	return strings.Contains(name, "-") && pattern.Get(`^[A-Z][A-Za-z]+-[A-Z]\w+$`).MatchString(name)
}

// spokenByProgram reports whether one of the line's programs put its name to a line of output.
func (in Input) spokenByProgram(line string) bool {
	speaker := speakerOf(line)
	// A cmdlet may have been called by an alias.
	return isCmdlet(speaker) || slices.ContainsFunc(in.Line.Commands, func(c shell.Command) bool {
		isGit := speaker == "fatal" && c.Program() == "git"
		return isGit || strings.EqualFold(speaker, c.Program())
	})
}

// spokenByShell reports whether the shell complains of this very line, and not of a script in some log.
func (in Input) spokenByShell(line string) bool {
	speaker := speakerOf(line)
	quotesProgram := slices.ContainsFunc(in.Line.Commands, func(c shell.Command) bool { return strings.HasPrefix(line, "'"+c.Args[0]+"' ") })
	switch {
	case speaker == "(eval)" || quotesProgram: // zsh under a host, and cmd
		return true
	case !shell.IsShell(speaker):
		return false
	case pattern.ContainsAny(line, ": -c: |: eval: "):
		return true
	}
	return slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return r == ':' || r == '：' })[1:], func(field string) bool {
		field = strings.TrimSpace(field)
		isLineNumber := strings.Trim(field, "0123456789") == ""
		return !isLineNumber && strings.Contains(in.typed(), field)
	})
}

func (in Input) isOwnHelp(line string) bool {
	mayBeHelp := strings.Contains(line, " --help") || strings.Contains(line, "sage: ")
	return mayBeHelp && slices.ContainsFunc(in.Line.Commands, func(c shell.Command) bool {
		return strings.Contains(line, c.Program()+" --help") || strings.HasPrefix(pattern.Lower(line), "usage: "+c.Program())
	})
}

// faultsAnArgument recognises "unknown flag: --x" and its like, which name no speaker.
func (in Input) faultsAnArgument(line string) bool {
	v, found := Clean(line).first(shellRules)
	isRefusal := found && v.Problem.Category == CategoryUsage && v.Subject != ""
	return isRefusal && strings.Contains(in.typed(), v.Subject)
}

// gaveReason reports whether the line's one program failed with a few words, and no table or diff. Its subcommand may suggest
// that it only looks, but only the search for a fix can show whether it answered a question or refused to.
func (in Input) gaveReason() bool {
	own := slices.DeleteFunc(slices.Clone(in.Line.Commands), func(c shell.Command) bool { return c.Piped || action.PurposeOf(c) == action.Glue })
	if len(own) != 1 || in.Output.isLong() {
		return false
	}
	program := shell.Command{Args: own[0].Args[:1]}
	signsItsErrors := !action.PurposeOf(program).Acts() || program.Program() == "git"
	failsForData := failsForWhatItShows(own[0]) || hasArg(own[0], "diff")
	last := in.Output.lastLine()
	isProse := last != "" && !pattern.ContainsAny(last, "\t|  ") && !strings.ContainsAny(last[:1], "=-{}[]")
	return isProse && !signsItsErrors && !failsForData
}

// Complains reports whether one of a line's programs put its name to an error, which may come after the data that a filter made of it.
func Complains(line *shell.Line, output *Output) bool {
	return output.only(Input{Line: line}.spokenByProgram).errorLine() != ""
}
