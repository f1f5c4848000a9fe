package skillgen

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// Failing is the command that a bare fact names, and its folder. A signature groups many commands, and a
// command's name covers many that work, so it is taken from the failures themselves and says no more than they show.
type Failing struct {
	Command, Dir string
	// Untold is set if no fact about it would be true of this project, or could be worded safely.
	Untold bool
}

func (p *Pitfall) lacksOwnProgram() bool {
	return p.Problem == classify.MissingCommand && strings.HasPrefix(p.Head+" ", p.Subject+" ")
}

// isAboutShell reports whether the command was only the first to meet the failure.
func (p *Pitfall) isAboutShell() bool {
	kind := p.Kind()
	return kind.Is(classify.Syntax) || kind.Is(classify.Machine) && p.Subject == "" && !kind.ByCommand()
}

// isAboutPlace reports whether the same command may well work on another part of the project.
func (p *Pitfall) isAboutPlace() bool {
	return slices.Contains([]classify.ID{classify.MissingTask, classify.MissingScript, classify.WrongFolder}, p.Problem)
}

func (d *dossier) failingOf(p *Pitfall, episodes []evidence.Episode) Failing {
	if !p.Kind().CanTell(p.Subject) || p.lacksOwnProgram() || p.isAboutShell() || p.Problem == classify.LintRule {
		return Failing{}
	}
	failed := d.culprits(episodes)
	if len(failed) == 0 { // one of the agent's own tools, or a count from format 1
		return p.failingByName()
	}
	failed = slices.DeleteFunc(failed, func(s step.Step) bool { return !step.InProject(s.Dir) })
	if len(failed) == 0 {
		return Failing{Untold: true}
	}
	latest := failed[len(failed)-1]
	isAboutProgram := p.Kind().ByCommand() && p.Kind().Category != classify.CategoryUsage // whichever subcommand met it
	failed = slices.DeleteFunc(failed, func(s step.Step) bool {
		return s.Args[0] != latest.Args[0] || s.Name != latest.Name && !isAboutProgram
	})
	f := Failing{Dir: latest.Dir}
	switch {
	case p.isAboutPlace():
		words := tellable(latest)
		f.Command, f.Untold = strings.Join(words, " "), len(words) < len(latest.Words)
	case p.Problem == classify.UnknownSubcommand || p.Problem == classify.UnknownFlag:
		f.Command = p.refuser(failed)
	default:
		f.Command = withGap(sharedStart(failed), failed)
	}
	onlyLooks := !latest.Acts() && !p.isAboutPlace()
	if onlyLooks || !p.isAboutPlace() && slices.ContainsFunc(failed, func(s step.Step) bool { return s.Dir != f.Dir }) {
		f.Dir = ""
	}
	f.Untold = f.Untold || f.Command == "" || !safety.PlainFolder(f.Dir)
	return f
}

func (p *Pitfall) failingByName() Failing {
	name := p.Head
	if p.Problem == classify.UnknownSubcommand {
		name, _, _ = strings.Cut(name+" ", " "+p.Subject+" ")
	}
	return Failing{Command: strings.TrimSpace(name), Untold: p.isAboutPlace() && p.Command != p.Head}
}

// refuser returns what lacks a flag or subcommand: all that came before it, any of which may have chosen who reads it.
func (p *Pitfall) refuser(failed []step.Step) string {
	latest, start := failed[len(failed)-1], sharedStart(failed)
	at := 1 + slices.IndexFunc(latest.Args[1:], func(arg string) bool { return classify.IsArg(arg, p.Subject) })
	takesOnlyData := !latest.Acts() && !action.IsTask(latest.Command)
	switch {
	case at == 0:
		return p.failingByName().Command
	case takesOnlyData && at >= len(latest.Head):
		return latest.Name
	case at <= len(start):
		packages := testedAfter(at, failed)
		for at > 1 && choosesNothing(start[at-1]) {
			at--
		}
		return strings.Join(slices.Concat(start[:at], packages), " ")
	case latest.Purpose.Routine() && !slices.ContainsFunc(failed, func(s step.Step) bool { return !s.SameArgs(latest) }):
		return "" // what cannot be told may be the one package that lacks it
	}
	return withGap(start, failed)
}

// testedAfter returns the paths that each of the test runs names behind argument at. Tests may define flags of their own.
func testedAfter(at int, failed []step.Step) []string {
	if failed[0].Purpose != action.Test {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(failed[0].Words[at:]), func(word string) bool {
		isPath := strings.HasPrefix(word, "./") && safety.PlainName(word)
		return !isPath || slices.ContainsFunc(failed, func(s step.Step) bool { return !slices.Contains(s.Words, word) })
	})
}

// choosesNothing reports whether a command's last word is a switch, or names the whole project.
func choosesNothing(word string) bool {
	return step.IsFlag(word) && !strings.Contains(word, "=") || word == "."
}

// tellable returns a command's words up to the first that belongs to one turn, or could carry a sentence. It also stops short of what forces or destroys.
func tellable(s step.Step) []string {
	isRisky := func(words []string) bool {
		command := strings.Join(words, " ")
		return len(action.Risks(command))+len(action.Bypasses(command)) > 0
	}
	endsRisky := isRisky(s.Words)
	for i, word := range s.Words {
		isName := slices.Contains(s.Head, s.Args[i])
		isBareFlag := step.IsFlag(word) && !strings.Contains(word, "=")
		isPlain := isBareFlag || !step.IsOutside(s.Args[i]) && safety.PlainName(word)
		isFit := isName || isPlain && (!endsRisky || !isRisky(s.Words[:i+1]))
		if !isFit || !step.Plain(word) {
			return s.Words[:i]
		}
	}
	return s.Words
}

// sharedStart returns the words that all the commands start with. What differs between them did not matter.
func sharedStart(failed []step.Step) []string {
	start := tellable(failed[0])
	for _, s := range failed[1:] {
		n := 0
		for n < min(len(start), len(s.Words)) && start[n] == s.Words[n] {
			n++
		}
		start = start[:n]
	}
	return start
}

// withGap marks that each of the commands went on. It holds their name, if they share one.
func withGap(start []string, failed []step.Step) string {
	if slices.ContainsFunc(failed, func(s step.Step) bool { return len(s.Words) == len(start) }) {
		return strings.Join(start, " ")
	}
	shareName := !slices.ContainsFunc(failed, func(s step.Step) bool { return s.Name != failed[0].Name })
	if head := failed[0].Head; len(start) == 0 || shareName && len(step.Without(head, start)) > 0 {
		start = head
	}
	return strings.Join(start, " ") + " " + shell.Gap
}
