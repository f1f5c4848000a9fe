package skillgen

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/fix"
	"github.com/retro/retro/skillgen/step"
)

// A count shows only that something failed. This file asks whether the evidence still bears out a bare fact.

func (p *Pitfall) isContradicted() bool {
	return p.OnlyInSubfolders || p.Misblamed || p.mayBeATest() || p.mayBeOneOff() || (p.WorkedSince() && !p.Kind().OutlastsAPass())
}

// mayBeOneOff reports whether only one session met a kind of failure that often belongs to its task or its model:
// a job that took long, or a call that left out what the tool's own schema asks for.
func (p *Pitfall) mayBeOneOff() bool {
	return p.Sessions == 1 && (p.Problem == classify.Timeout || p.Problem == classify.MissingParameter)
}

// mayBeATest reports whether the agent asked for the error, or the project's own program refused an argument and the agent
// never looked for one that works. That is how one tests a program, or sees that a feature is still to be written.
func (p *Pitfall) mayBeATest() bool {
	if len(p.Fixes) > 0 {
		return false
	}
	return p.Kind().RefusesArgument() && action.RunsOwnProgram(p.Head) || classify.WasProvoked(event.Label{Problem: p.Problem, Subject: p.Subject, Head: p.Head}, p.Command)
}

// isOnlySlow reports whether a command that ran out of time is known to get there: it was making progress, has ended as it stands,
// or builds or downloads, which nothing does for ever.
func (p *Pitfall) isOnlySlow() bool {
	hasEnded := p.Overcome > 0 || len(p.Worked) > 0
	if p.Problem != classify.Timeout || len(p.Fixes) > 0 {
		return false
	}
	isFinite := func(c shell.Command) bool {
		return action.PurposeOf(c) == action.Build || slices.Contains(c.Args, "download")
	}
	return p.Progressed || hasEnded || slices.ContainsFunc(shell.Parse(p.Head).Commands, isFinite)
}

func madeProgress(p *Pitfall, episodes []evidence.Episode) bool {
	return p.Problem == classify.Timeout && slices.ContainsFunc(episodes, func(e evidence.Episode) bool { return classify.ShowsProgress(e.Failed.Output()) })
}

// noteIfOvercome reads the whole rest of the turn, since the latest failure's episode is seldom among those that are kept.
func (t *turn) noteIfOvercome(failed call, rest []call) {
	p := t.project.Pitfalls[failed.Filed.Signature]
	if p == nil || failed.event.Time <= p.Overcome {
		return
	}
	later := make([]fix.Call, len(rest))
	for i, c := range rest {
		later[i] = c.Call
	}
	if isOvercomeBy(failed.Call, later) {
		p.Overcome = failed.event.Time
		t.touch(p)
	}
}

// absences say that a command, or a part of it, does not exist. To disprove one, it need not pass.
var absences = []classify.ID{classify.MissingCommand, classify.MissingTask, classify.MissingScript, classify.UnknownSubcommand, classify.UnknownFlag}

// noteIfFound withholds such a fact once a step has started without that error, as when it passes silently behind a pipe.
func (t *turn) noteIfFound(c call, s step.Step) {
	for _, p := range t.project.watching(s) {
		isDisproved := slices.Contains(absences, p.Problem) && matches(p.Trigger, s) && c.surelyStarted(s)
		isNews := c.event.Time > p.Last && p.Overcome < p.Last
		if isDisproved && isNews && !t.failed[p.Signature] {
			p.Overcome = p.Last
			t.touch(p)
		}
	}
}

// surelyStarted reports whether a step found fault with the code, or would have shown an error if it had been missing.
func (c call) surelyStarted(s step.Step) bool {
	if c.Failed() {
		return c.foundFaultIn(s)
	}
	isOtherWork := func(other step.Step) bool {
		return !other.SameArgs(s) && !pattern.OneOf(other.Program(), "cd tail head tee cat")
	}
	return !slices.ContainsFunc(c.Steps, isOtherWork) && !strings.Contains(c.Command, "/dev/null")
}

// wasOvercome asks the same of a stored episode.
func wasOvercome(e evidence.Episode) bool {
	later := make([]fix.Call, len(e.Then))
	for i, c := range e.Then {
		later[i] = fix.Parse(c, nil, e.Top)
	}
	return isOvercomeBy(fix.Parse(e.Failed, nil, e.Top), later)
}

// isOvercomeBy reports whether the failed command later worked. After an edit, which may have supplied
// what the project lacked, it is enough that the same check passes on some of the code.
func isOvercomeBy(failed fix.Call, later []fix.Call) bool {
	trigger, watched := triggerOf(failed)
	if !watched {
		return false
	}
	lackedCode, edited := failed.Filed.Problem == classify.MissingModule, false
	for _, c := range later {
		edited = edited || c.ChangesCode()
		for _, s := range c.Steps {
			checksEdit := lackedCode && edited && s.Name == failed.Filed.Head
			if s.Worked && (matches(trigger, s) || runsWholeSuite(trigger, s) || checksEdit) {
				return true
			}
		}
	}
	return false
}

// runsWholeSuite reports whether a step runs all the tests, of which the trigger's command named some.
func runsWholeSuite(trigger evidence.Trigger, s step.Step) bool {
	named, isPart := strings.CutPrefix(trigger.Exact, s.Identity()+" ")
	return isPart && s.Purpose == action.Test && s.Name == trigger.Head && !slices.ContainsFunc(strings.Fields(named), step.IsFlag)
}

// missedOnlyInSubfolders reports whether a program was sought by a relative path, and never from the project's top.
func missedOnlyInSubfolders(p *Pitfall, episodes []evidence.Episode) bool {
	if p.Problem != classify.MissingCommand || !step.IsRelativePath(p.Subject) || len(episodes) == 0 {
		return false
	}
	return !slices.ContainsFunc(episodes, func(e evidence.Episode) bool {
		culprit, blamed := fix.Parse(e.Failed, nil, e.Top).Culprit()
		return blamed && culprit.Dir == ""
	})
}

func (d *dossier) isMisblamed(p *Pitfall, episodes []evidence.Episode) bool {
	lacksInnerProgram := p.Problem == classify.MissingCommand && !p.lacksOwnProgram()
	if !lacksInnerProgram && !p.Kind().RefusesArgument() {
		return false
	}
	return slices.ContainsFunc(episodes, func(e evidence.Episode) bool {
		return slices.ContainsFunc(d.culprits([]evidence.Episode{e}), func(s step.Step) bool {
			if lacksInnerProgram {
				return onlyPrintedIt(s, e.Failed)
			}
			return classify.RefusedByAnother(s.Command, p.Subject, e.Failed.Cause)
		})
	})
}

// onlyPrintedIt reports whether a script passed on "command not found" from elsewhere: the line does not name it, and it did not end of that.
func onlyPrintedIt(s step.Step, failed evidence.Call) bool {
	const notFound = 127
	script := s.Head[len(s.Head)-1]
	isScript := path.Ext(script) == ".sh"
	return isScript && failed.Exit != notFound && !strings.Contains(failed.Cause, path.Base(script))
}

// maxFlags keeps the smallest hashes, which are the same in any order.
const maxFlags = 2048

func boundedFlags(flags evidence.IDs) evidence.IDs { return flags[:min(len(flags), maxFlags)] }

// noteFlags records the flags of a step that worked, under the name by which triggerOf would know their refusal.
func (p *Project) noteFlags(s step.Step) {
	for i, arg := range s.Args {
		if arg == "--" {
			break
		} else if !step.IsFlag(arg) {
			continue
		}
		name := s.Name
		if i == 1 && len(s.Head) > 1 {
			name = s.Args[0]
		}
		flag, _, _ := strings.Cut(arg, "=")
		p.Flags.Add(flagID(name, flag))
		if mayBeCluster := len(flag) > len("-a") && len(flag) <= len("-abcd") && flag[1] != '-'; mayBeCluster {
			for _, letter := range flag[1:] {
				p.Flags.Add(flagID(name, string(letter)))
			}
		}
	}
	p.Flags = boundedFlags(p.Flags)
}

func flagID(name, flag string) ID { return evidence.IDOf(name, strings.TrimLeft(flag, "-")) }

// disproves reports whether the command has ever accepted the flag that the pitfall says it lacks.
func (p *Project) disproves(pitfall *Pitfall) bool {
	return pitfall.Problem == classify.UnknownFlag && p.Flags.Has(flagID(pitfall.Trigger.Head, pitfall.Subject))
}
