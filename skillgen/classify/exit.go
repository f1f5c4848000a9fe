package classify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// exitCodes mean the same in every language. A row with a program holds only for that program.
var exitCodes = []struct {
	program string
	code    int64
	problem ID
}{
	{"", 64, BadUsage}, // sysexits.h
	{"", 124, Timeout},
	{"", 126, NotExecutable},
	{"", 127, MissingCommand},
	{"", 130, Interrupted},
	{"", 9009, MissingCommand},    // cmd
	{"", 0xC0000142, ShellBroken}, // Windows could not start the process
	{"git", 129, BadUsage},
	{"curl", 6, Offline},
	{"curl", 7, RefusedConnection},
	{"curl", 28, GaveUp},
	{"curl", 35, TLS},
	{"curl", 52, ConnectionLost},
	{"curl", 56, ConnectionLost},
	{"curl", 60, TLS},
	{"wget", 4, ConnectionLost},
	{"wget", 5, TLS},
	{"wget", 6, Auth},
}

// exitCodeIn reads the code that a host wrote at the start or the end of a command's output, or returns 0.
func exitCodeIn(output string) int64 {
	const margin = 200
	var m []string
	if start := output[:min(len(output), margin)]; strings.Contains(start, "xit code") {
		m = pattern.Get(`^(?:Error: )?Exit code (-?\d+)|^failed in sandbox .*?exit code: (-?\d+)`).FindStringSubmatch(start)
	}
	if end := output[max(len(output)-margin, 0):]; m == nil && strings.Contains(end, "exit code: ") {
		m = pattern.Get(`(?m)^\[(?:status: \w+, )?exit code: (-?\d+)\]()\s*\z`).FindStringSubmatch(end)
	}
	if m == nil {
		return 0
	}
	code, _ := strconv.ParseInt(m[1]+m[2], 10, 64) // too large a number gives a code that means nothing
	return code
}

// ExitCode returns the code that the host wrote into the output, or 0.
func (o *Output) ExitCode() int64 { return o.exit }

// byExitCode returns what the exit code alone says.
func (in Input) byExitCode(said *Output) (Verdict, bool) {
	if in.Exit == 0 || in.Line == nil || len(in.Line.Commands) == 0 {
		return Verdict{}, false
	}
	code, last := in.Exit, in.Line.Commands[len(in.Line.Commands)-1]
	if code < 0 { // Windows's codes come signed or not
		code += 1 << 32
	}
	if m := pattern.Get(`^g?make.*\*\*\* \[.*\] \S+ (12[67])$`).FindStringSubmatch(said.lastLine()); m != nil { // make exits 2, and reports its recipe's code
		code, _ = strconv.ParseInt(m[1], 10, 64)
	}
	for _, row := range exitCodes {
		holdsHere := row.program == "" || row.program == last.Program()
		if row.code != code || !holdsHere {
			continue
		}
		v := Verdict{Problem: ProblemByID(row.problem)}
		switch row.problem {
		case MissingCommand, NotExecutable:
			v.Subject, v.Line = in.notStarted(said)
			return v, v.Subject != ""
		case BadUsage:
			v.Line = cmp.Or(said.errorLine(), said.firstLine())
		}
		return v, true
	}
	return Verdict{}, false
}

// codeDecides reports whether an exit code says more than the rule that matched, if one did.
func codeDecides(byCode, byText Verdict) bool {
	if byText.Problem == nil || byCode.Problem.ID == Timeout { // what was printed until then did not stop it
		return true
	}
	neverStarted := byCode.Problem.ID == MissingCommand || byCode.Problem.ID == NotExecutable
	switch byText.Problem.ID {
	case PathMissing, CannotOpen:
		return neverStarted && !strings.ContainsAny(byCode.Subject, "./") // else it is a file that is missing
	case Permission:
		return neverStarted
	}
	return false
}

// shellComplaint matches "bash: line 1: NAME: …" in any language, and the like from a program that starts others.
const shellComplaint = `^(?:\S*sh|xargs|nohup|sudo) ?[:：] ?(?:[^:：]{0,12}\d[^:：]{0,8}[:：] ?)?([^\s:：]+)[ \x{a0}]?[:：]`

// notStarted finds the program that a shell could not start, and the line that names it.
func (in Input) notStarted(said *Output) (program, line string) {
	said.Lines(pattern.Split("sh:|sh：|sh :|xargs:|nohup:|sudo:"), func(start, end int) bool {
		candidate := said.Raw[start:min(end, start+maxRuleLine)]
		if m := pattern.Get(shellComplaint).FindStringSubmatch(candidate); m != nil && strings.Trim(m[1], "0123456789") != "" {
			program, line = m[1], candidate // the last one gave the code
		}
		return true
	})
	if program != "" {
		return program, line
	}
	line = said.firstLine()
	commands := slices.DeleteFunc(slices.Clone(in.Line.Commands), func(c shell.Command) bool { return action.PurposeOf(c) == action.Glue })
	for _, c := range commands {
		isQuoted := slices.ContainsFunc(pattern.Get(quotedName).FindAllStringSubmatch(line, -1), func(m []string) bool { return m[1] == c.Args[0] })
		startsOthers := action.IsTask(c) || shell.Runner(c.Args) > 0 || shell.IsShell(c.Args[0]) || pattern.OneOf(c.Program(), "ssh docker podman kubectl sudo xargs wsl")
		isOnlySuspect := len(commands) == 1 && !startsOthers && saysNothingOfItsOwn(line, c)
		if isQuoted || isOnlySuspect {
			return c.Args[0], line
		}
	}
	return "", ""
}

// saysNothingOfItsOwn reports whether the output is empty, or only talks about the program.
func saysNothingOfItsOwn(firstLine string, c shell.Command) bool {
	talksAboutIt := strings.Contains(pattern.Lower(firstLine), pattern.Lower(c.Program())) && speakerOf(firstLine) != c.Program()
	return firstLine == "" || talksAboutIt
}
