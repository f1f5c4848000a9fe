package skillgen

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/step"
)

// A look-up asks a forge, a cluster or another service about the project. Agents guess its route and flags anew in each session.

const (
	lookupsJob = "lookups"
	maxLookups = 8
	idMark     = "<id>"
	// sendingFlags make a request of a program such as "gh api" change something.
	sendingFlags = "-X --method --request -f -F --field --raw-field --input -d --data"
)

// lookups counts the turn's look-ups that worked.
func (t *turn) lookups() {
	for _, c := range t.calls {
		for _, s := range c.Steps {
			if !s.Worked || !isLookup(s) || !s.Checked && strings.Contains(c.Command, "2>/dev/null") { // then nothing would show an error
				continue
			}
			if form := lookupForm(s); takesKnowing(form[len(s.Head):]) {
				t.oncePerSession(Lookup, c.event.Time, Step{General: strings.Join(form, " "), Head: s.Name, Job: lookupsJob})
			}
		}
	}
}

func isLookup(s step.Step) bool {
	if s.Purpose != action.Inspect || len(s.Head) < 2 || slices.Contains(s.Head, "git") || isOwn(s.Command) {
		return false
	}
	sends := func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return pattern.OneOf(flag, sendingFlags) || strings.HasPrefix(flag, "-X")
	}
	looksByName := !action.PurposeOf(shell.Command{Args: s.Head}).Acts() // and not for a --help or --dry-run
	isAsTyped := len(s.Env) == 0 && slices.Equal(s.Head, s.Args[:len(s.Head)])
	return looksByName && isAsTyped && action.Local(s.Args[0]) && !slices.ContainsFunc(s.Args, sends)
}

// lookupForm returns the command with a mark for each number, as far as its words are plain. A filter or a query belongs to one turn.
func lookupForm(s step.Step) (form []string) {
	for i, word := range s.Words {
		if i >= len(s.Head) && isID(word, s.Words[i-1]) {
			form = append(form, idMark)
			continue
		}
		if !pattern.Get(`^-*\w[\w./,=-]{0,80}$`).MatchString(word) {
			if lostValue := len(form) > len(s.Head) && step.IsFlag(form[len(form)-1]); lostValue {
				return form[:len(form)-1]
			}
			break
		}
		form = append(form, pattern.Get(`/\d+(/|$)`).ReplaceAllString(word, "/"+idMark+"$1"))
	}
	if len(form) < len(s.Head) {
		return s.Head
	}
	return form
}

// isID reports whether a word is a number that no flag takes, or one so long that it was masked.
func isID(word, before string) bool {
	return !step.IsFlag(before) && (word == redact.Mark || strings.Trim(word, "0123456789") == "")
}

// takesKnowing reports whether arguments are more than anyone would try first: a route with an id in it, or a flag and something else.
func takesKnowing(args []string) bool {
	isRoute := func(arg string) bool { return strings.Contains(arg, "/"+idMark) }
	return slices.ContainsFunc(args, isRoute) || len(args) > 1 && slices.ContainsFunc(args, step.IsFlag)
}

// usualLookups lists the look-ups that several sessions made, each thing that was asked for in one form.
func (p *Project) usualLookups() []Routine {
	usual := slices.DeleteFunc(p.FlowsOf(Lookup), func(f *Flow) bool { return f.Count < habitSessions || p.isLongPast(f.Last) })
	listed := map[string]bool{}
	lists := listOf(usual, maxLookups, func(f *Flow) bool {
		form := f.Steps[0].General
		asked, _, _ := strings.Cut(form, " -")
		saysMore := func(other *Flow) bool {
			return strings.HasPrefix(other.Steps[0].General, form+" -") && 2*other.Count > f.Count
		}
		if listed[asked] || slices.ContainsFunc(usual, saysMore) {
			return false
		}
		listed[asked] = true
		return true
	})
	return slices.DeleteFunc(lists, func(r Routine) bool { return len(r.Steps) == 1 }) // which is not worth a review
}
