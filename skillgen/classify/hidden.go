package classify

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// Hidden looks for a failure in a line that exited 0 only because of a pipe,
// a ";" or an "||", or whose exit code is not known at all.
func Hidden(in Input) (Verdict, bool) {
	find := in.complaintAmongData
	if in.OutputTellsOutcome() {
		find = in.failureInOutput
	}
	if v, failed := find(); failed {
		return in.sign(v), true
	}
	return Verdict{}, false
}

// OutputTellsOutcome reports whether a command that does something has no exit code to show for it, and the output is no file, log or page.
func (in Input) OutputTellsOutcome() bool {
	actsUnchecked := func(c shell.Command) bool { return in.unchecked(c) && action.PurposeOf(c).Acts() }
	showsData := func(c shell.Command) bool { return action.ShowsData(c) || printsLogOrPage(c) }
	return slices.ContainsFunc(in.Line.Commands, actsUnchecked) && !slices.ContainsFunc(in.Line.Commands, showsData)
}

// unchecked reports whether the command could have failed with no exit code to show it.
func (in Input) unchecked(c shell.Command) bool { return in.Outcome == event.Untold || !c.Checked }

// complaintAmongData believes only a complaint, at the very top, about one of the line's own words.
func (in Input) complaintAmongData() (Verdict, bool) {
	start := in.Output.start()
	v, found := Verdict{}, false
	if mayComplain := strings.ContainsAny(start.Raw, ":：") || strings.Contains(start.Raw, "unknown "); mayComplain { // most data is ruled out here
		v, found = start.first(shellRules)
	}
	if fetches := slices.ContainsFunc(in.Line.Commands, isFetcher); !found && fetches {
		v, found = in.Output.only(in.spokenByProgram).first(systemRules)
	}
	if !found && in.Outcome == event.Untold {
		v, found = start.first(systemRules)
	}
	if !found && strings.Contains(in.Output.Raw, "command not found") { // the shell's own voice, wherever it comes
		v, found = in.Output.first(shellRules)
		found = found && v.Problem.ID == MissingCommand
	}
	return v, found && slices.ContainsFunc(in.Line.Commands, func(c shell.Command) bool {
		return in.unchecked(c) && complainsOf(v, c)
	})
}

func (in Input) failureInOutput() (Verdict, bool) {
	v, found := in.diagnose()
	if !found {
		return in.errorBesideHelp()
	}
	mentionsConflict := v.Problem.ID == Conflict && !strings.HasPrefix(v.Line, "CONFLICT")
	aboutOwnCode := v.Problem.Class == Own && v.Problem.ID != Exception
	switch {
	case mentionsConflict:
		return v, false
	case aboutOwnCode || v.Problem.Is(Standing):
		onlyWarns := strings.Contains(pattern.Lower(v.Line), "warning") && !in.Output.showsFailure()
		return v, !onlyWarns
	}
	if in.mayBeQuoted(v) {
		return v, false
	}
	comesWithHelp := v.Problem.ID == BadUsage && pattern.Get(usageHeading).MatchString(strings.TrimPrefix(v.Cause, v.Line+"\n"))
	isDiagnostic := comesWithHelp || pattern.Get(diagnostic).MatchString(v.Line)
	return v, (isDiagnostic || in.Output.has("error|fatal", givesUp)) && !in.Output.ShowsSuccess()
}

// givesUp is a line in which a program says so itself, whichever other line names the cause.
const givesUp = `^(?:error: |fatal: |npm error )`

// mayBeQuoted reports whether an error is about something that the line does not name, and comes from programs whose job is unknown.
// Those may print a log.
func (in Input) mayBeQuoted(v Verdict) bool {
	explainsIt := func(c shell.Command) bool {
		purpose := action.PurposeOf(c)
		return purpose.Acts() && purpose != action.Other || Names(c, v.Subject) || speakerOf(v.Line) == c.Program()
	}
	return v.Subject != "" && !slices.ContainsFunc(in.Line.Commands, explainsIt)
}

// errorBesideHelp finds an error that no rule knows. A program that adds its usage to it has failed.
func (in Input) errorBesideHelp() (Verdict, bool) {
	said, help := in.Output.withoutHelp()
	if help == "" || said.isLong() {
		return Verdict{}, false
	}
	line := said.find("error", `^error\b`)
	return Verdict{Problem: ProblemByID(Unknown), Line: line}, line != ""
}

const diagnostic = `(?i)^\s*(?:\[\S+\] )?(?:\S+ ?[:：]|npm (?:error|err!)|\S+ error|error|err_|fatal|unknown|pattern |E  |'\S+' )|command not found`

func complainsOf(v Verdict, c shell.Command) bool {
	speaker, _, _ := strings.Cut(v.Line, ":")
	if v.Problem.ID == MissingCommand {
		shellSpeaks := shell.IsShell(speaker) || pattern.OneOf(strings.TrimSpace(speaker), "(eval) "+v.Subject)
		return shellSpeaks && v.Subject == c.Program()
	}
	programSpeaks := shell.Program(speaker) == c.Program()
	soundsLikeError := pattern.OneOf(pattern.Lower(speaker), "fatal error") || strings.HasPrefix(v.Line, "unknown ")
	namesItsWord := v.Subject != "" && Names(c, v.Subject)
	faultsItsWord := soundsLikeError && namesItsWord
	return programSpeaks || faultsItsWord
}
