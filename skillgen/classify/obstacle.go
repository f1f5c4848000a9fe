package classify

import (
	"net/url"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// obstacle says more exactly what stood in a command's way: why it took too long, or what was closed to it.
func (in Input) obstacle(v Verdict, c shell.Command) Verdict {
	switch v.Problem.ID {
	case Timeout:
		return in.whySlow(v, c)
	case Sandbox:
		return in.whatIsBlocked(v, c)
	case Offline:
		if v.Subject = hostAsked(c); v.Subject != "" { // one name that does not resolve says little of the rest
			v.Problem = ProblemByID(Unreachable)
		}
	case Ignored: // git lists the paths below its complaint
		_, listed, _ := strings.Cut(in.Output.Raw, v.Line+"\n")
		v.Subject, _, _ = strings.Cut(listed, "\n")
		v.Cause = strings.TrimSpace(v.Line + "\n" + v.Subject)
	case RefusedConnection:
		if downloads := pattern.Get(`(?i)\bdownload`).MatchString(v.Line); downloads { // it is no service that could be started here
			v.Problem, v.Subject = ProblemByID(Offline), ""
		} else if needsScreen := pattern.Get(`(?i)connect to (?:\w+ ){0,2}(?:display|X server)\b`).MatchString(v.Line); needsScreen {
			v.Problem, v.Subject = ProblemByID(Unknown), ""
		}
	case HTTPRefused:
		if blamesRequest := pattern.Get(httpStatus(`(?:400|405|409|410|422)`)).MatchString(v.Line); !blamesRequest {
			v.Subject = hostAsked(c)
		}
	case UnknownFlag: // outside a repository, git diff is another command with fewer flags
		if usage := in.Output.find("usage: git diff --no-index", ``); usage != "" && !hasArg(c, "--no-index") {
			v.Subject = ""
			return v.because(WrongFolder, usage)
		}
	}
	return v
}

// hostAsked returns the server that a command such as curl was given, or "".
func hostAsked(c shell.Command) string {
	if !isFetcher(c) {
		return ""
	}
	for _, arg := range c.Args[1:] {
		if address, err := url.Parse(arg); err == nil && address.Host != "" {
			return address.Hostname()
		}
	}
	return ""
}

// because returns v as another problem, which line shows.
func (v Verdict) because(id ID, line string) Verdict {
	if v.Problem = ProblemByID(id); !strings.Contains(v.Cause, line) {
		v.Cause = strings.TrimSpace(line + "\n" + v.Cause)
	}
	return v
}

func (in Input) whySlow(v Verdict, c shell.Command) Verdict {
	printed := in.Output.printed()
	last := printed.lastLine()
	waiting := printed.find("watch|listening|serving|waiting for|press ", `\b(?:watching for|watch mode|listening (?:on|at)|serving http|waiting for (?:file )?changes|press (?:q|h|ctrl))\b`)
	showsLog := c.Program() == "tail" || printsLogOrPage(c)
	follows := showsLog && !isFetcher(c) && hasArg(c, "-f -F --follow")
	watches := hasArg(c, "--watch --watchAll --watch=true")
	prompt, finished := printed.openPrompt(), printed.endOfTests()
	switch {
	case pattern.Get(`(?i)(?:[(\[]y(?:es)?(?:/no?[^ ]*)?[)\]]\W*|pass(?:word|phrase)[^:]*:)$`).MatchString(last):
		return v.because(AwaitsAnswer, last)
	case waiting != "" || follows || watches || action.PurposeOf(c) == action.Serve:
		return v.because(NeverEnds, waiting)
	case prompt != "":
		return v.because(AwaitsAnswer, prompt)
	case finished != "":
		return v.because(NeverEnds, finished)
	case c.Program() == "find" || pattern.OneOf(c.Program(), "grep egrep") && pattern.Get(` (?:-[a-zA-Z]*[rR]|--recursive)`).MatchString(c.String()):
		return v.because(SlowSearch, "")
	}
	return v
}

// ShowsProgress reports whether a command was still getting on with its work when its output ended.
// One that was not may have been waiting, and then more time is no remedy.
func ShowsProgress(output string) bool {
	const (
		measure = `\d ?%|\b\d+ ?(?:/| of )\d+\b|\d ?[kKMG]i?B\b|^[.sFE]{4,}$`
		atWork  = `(?i)^\W*(?:(?:compil|build|download|fetch|install|collect|check|link|bundl|resolv|extract|unpack|process|transform)(?:ing|ed)\b|(?:ok|pass(?:ed)?|task|step)\b)|^\s*[✓✔]|\b(?:ok|passed)$`
	)
	last := Clean(output).printed().lastLine()
	return pattern.Get(measure+"|"+atWork).MatchString(last) && !pattern.Get(`(?i)wait|retry|attempt|connect|lock\b`).MatchString(last)
}

// printed leaves out what the host added.
func (o *Output) printed() *Output {
	return o.only(func(line string) bool {
		return !isHostNote(line) && !strings.HasPrefix(line, "[killed by") && !strings.Contains(line, "timed out after")
	})
}

// openPrompt returns the line at which a program waits for a person: a question, a menu, an editor or a pager.
func (o *Output) openPrompt() string {
	const (
		asks     = `\w ?\?(?: [(\[].*[)\]])?:?$|[›❯»]$|^(?i:(?:please )?(?:enter|choose|select|username)\b.*[:>])$|^[\w ]+: \(\S+\)$`
		pauses   = `(?i:\b(?:press|hit) (?:enter|return|any key))|^\(END\)$|^--More--`
		hasMenu  = `^(?:\? |◆ +)\p{Lu}`
		inEditor = `(?i)waiting for your editor|output is not to a terminal`
	)
	if last := strings.TrimSpace(o.lastLine()); pattern.Get(asks + "|" + pauses).MatchString(last) {
		return last
	}
	// A menu's choices and an editor's screen follow the line that tells.
	return o.only(pattern.Get(hasMenu + "|" + inEditor).MatchString).lastLine()
}

// endOfTests returns the line in which a runner says that it has run all its tests. One that goes on after it is watching.
func (o *Output) endOfTests() string {
	return o.only(func(line string) bool {
		m := pattern.Get(`\bExecuted ([1-9]\d*) of (\d+)\b`).FindStringSubmatch(line)
		return m != nil && m[1] == m[2]
	}).lastLine()
}

// whatIsBlocked blames the sandbox only if the host does, or for a refusal that an ordinary machine does not give.
func (in Input) whatIsBlocked(v Verdict, c shell.Command) Verdict {
	denial := in.Output.find("read-only file system|operation not permitted|permission denied", ``)
	note := in.Output.find("[sandbox: |sandbox_unavailable", ``)
	hostSaysSo, isReadOnly := note != "", strings.Contains(pattern.Lower(denial), "read-only")
	if hostSaysSo {
		v = v.because(Sandbox, note)
	}
	needsPrivilege := pattern.OneOf(c.Program(), "kill pkill chown chmod chattr mount")
	onWindows := pattern.Get(`\b[A-Z]:\\`).MatchString(denial) // where it means that the file is in use
	if isOrdinary := needsPrivilege || onWindows; isOrdinary && !hostSaysSo {
		return v.because(Permission, "")
	}
	if m := pattern.Get(`(?i)/s?bin/([\w.-]+)(?:: operation not permitted|$)`).FindStringSubmatch(denial); m != nil && m[1] == c.Program() {
		v.Subject = m[1]
		return v.because(SandboxProgram, denial)
	}
	own, system := closedFolder(denial)
	v.Subject = own + system
	switch {
	case hostSaysSo && v.Subject == "":
		return v
	case hostSaysSo, own != "" && !isReadOnly:
		return v.because(SandboxPath, denial)
	case !isReadOnly:
		v.Subject = ""
		return v.because(Permission, denial)
	}
	if m := pattern.Get(`[\s'"‘](/[\w.-]+(?:/[\w.-]+)?)/`).FindStringSubmatch(denial); m != nil && v.Subject == "" {
		v.Subject = m[1]
	}
	return v.because(ReadOnly, denial)
}

// closedFolder returns the folder that a denial names: one of the user's own, or one of the system's.
func closedFolder(denial string) (own, system string) {
	m := pattern.Get(`(?:~|/root|/(?:home|Users)/[^/\s]+)/(\.\w+|Library|go)/|(\.git)/|[\s'"](/(?:usr|etc|opt|var))/\S+[^:\s]['"]?(?:: \pL+[ -]\pL+ \pL+|$)`).FindStringSubmatch(denial)
	if m == nil {
		return "", ""
	}
	return m[1] + m[2], m[3]
}
