// Package classify finds what went wrong in a tool's output and gives it a signature.
package classify

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// Input is a call to be judged.
type Input struct {
	Tool    string      // host-neutral
	Line    *shell.Line // nil unless the tool is the shell
	Shape   event.Shape
	Target  string
	Output  *Output
	Outcome event.Outcome
	Exit    int64 // the exit code, if the host gave it apart from the output
	GitBash bool  // that shell ran it
}

// typed returns the command line, or "" for another tool.
func (in Input) typed() string {
	if in.Line == nil {
		return ""
	}
	return in.Line.String()
}

// Verdict is what went wrong.
type Verdict struct {
	Problem   *Problem
	Subject   string // safe to show to a model, or empty
	Head      string
	Site      string // the server that a web tool asked
	Line      string // the line that says it, not redacted
	Cause     string // Line, with the other lines that the rule needed
	Signature string
	// Also holds the other lint rules that the same run broke.
	Also []Verdict
}

// Failure judges a call that is known to have failed.
func Failure(in Input) Verdict {
	in.Exit = cmp.Or(in.Exit, in.Output.exit)
	own := in.ownOutput()
	if in.Exit != 0 { // the command ran, so what is at the top is no refusal by the host
		in.Output = own
	}
	v, found := in.Output.top().first(hostRules)
	if isProgramsComplaint := found && v.Problem.ID == ToolArguments && in.Exit != 0; isProgramsComplaint {
		found = false
	} else if !found {
		v, found = in.refusedByTool()
	}
	switch {
	case found || in.Outcome == event.NotRun:
	case in.Tool == event.Edit || in.Tool == event.Write: // the rest would match the file's own text
		v, found = in.Output.top().first(systemRules)
	default:
		in.Output = own
		v, found = in.diagnose()
	}
	if !found {
		v = unmatched(in)
	}
	return in.sign(v)
}

// diagnose tries the surest signs first: a known error, an exit code with a fixed meaning, the shape of a complaint.
func (in Input) diagnose() (Verdict, bool) {
	said, help := in.Output.withoutHelp()
	v, found := said.first(shellRules, projectRules, systemRules)
	if byCode, told := in.byExitCode(said); told && codeDecides(byCode, v) {
		return byCode, true
	}
	mayBeUsersWords := in.Outcome == event.Unexplained
	if found && v.Problem.RefusesArgument() {
		v = v.withHelp(in.Output.only(isUsageLine).firstLine()) // it says who refused
	}
	if found || in.Line == nil || mayBeUsersWords {
		return v, found
	}
	if v, found = in.badArguments(said, help); found {
		return v, true
	}
	return said.first(lastRules)
}

func unmatched(in Input) Verdict {
	in.Output, _ = in.Output.withoutHelp()
	line := in.Output.errorLine()
	switch {
	case in.Outcome == event.NotRun || in.Outcome == event.Unexplained:
		return Verdict{Problem: ProblemByID(Refused)}
	case in.Line == nil:
		return Verdict{Problem: ProblemByID(ToolFault), Line: cmp.Or(line, in.Output.lastLine())}
	}
	searches, looks := false, true
	for _, c := range in.Line.Commands {
		searches = searches || pattern.Get(`\b(?:[ef]?grep|rg|ag)\b`).MatchString(c.String())
		looks = looks && !action.PurposeOf(c).Acts()
	}
	last, complaint := in.Output.lastLine(), in.Output.only(in.spokenByProgram).firstLine()
	endsInBanner := strings.HasPrefix(last, "==") || strings.HasPrefix(last, "--")
	wrapsStderr := strings.Contains(in.Output.Raw, "NativeCommandError") && strings.Contains(in.typed(), "2>&1")
	onlyTrailerSaysError := strings.HasPrefix(strings.TrimSpace(line), "+ ")
	lineIsData := line != "" && looks && !pattern.Get(diagnostic).MatchString(line)
	switch {
	case wrapsStderr && onlyTrailerSaysError:
		return Verdict{Problem: ProblemByID(PowerShellStderr), Line: "+ FullyQualifiedErrorId : NativeCommandError"}
	case line != "" && !lineIsData:
		return Verdict{Problem: ProblemByID(Unknown), Line: line}
	case complaint != "" && speakerOf(complaint) != "which": // whose complaint is its answer
		return Verdict{Problem: ProblemByID(Unknown), Line: complaint}
	case (searches || looks) && in.gaveReason():
		return Verdict{Problem: ProblemByID(Unknown), Line: cmp.Or(line, last)}
	case searches:
		return Verdict{Problem: ProblemByID(NoMatch)}
	case looks || last == "" || endsInBanner:
		return Verdict{Problem: ProblemByID(Probe)}
	}
	return Verdict{Problem: ProblemByID(Unknown), Line: last}
}

// Tables returns every table that a verdict depends on, so that a change to one can be noticed.
func Tables() []string {
	var cells []string
	for _, t := range []table{hostRules, parameterRules, shellRules, projectRules, systemRules, argumentRules, lastRules} {
		for _, r := range t.rules {
			cells = append(cells, string(r.problem), r.needles, r.pattern)
		}
		cells = append(cells, "end of table")
	}
	for _, p := range problems {
		cells = append(cells, string(p.ID), string(p.Category), string([]rune{rune(p.Class), rune(p.group), rune(p.Traits)}))
	}
	for _, e := range envelopes {
		cells = append(cells, e.needles, e.pattern, e.with)
	}
	for _, e := range exitCodes {
		cells = append(cells, e.program, strconv.FormatInt(e.code, 10), string(e.problem))
	}
	return append(cells, diagnostic, fileViewers, fetchers, windowsPrograms, sentenceWords)
}
