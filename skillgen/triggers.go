package skillgen

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/skillgen/fix"
)

// Triggers returns the lesson's natural moment. They only ever tell, and "start" keeps it in the digest.
// A lesson that has no such moment has no trigger.
func (l *Lesson) Triggers() trigger.Spec {
	var moments []string
	var prevents bool
	if l.Routine != nil {
		moments, prevents = l.Routine.moments()
	} else {
		moments, prevents = l.fixMoments(), l.Fix.Kind != fix.Again
	}
	if len(moments) > 0 && prevents {
		moments = append([]string{string(trigger.Start)}, moments...)
	}
	spec, _ := trigger.Parse(strings.Join(moments, "\n"), "") // none, if a command or a path makes no pattern
	return spec
}

// moments also reports whether the routine must be known before its moment comes.
func (r *Routine) moments() (moments []string, prevents bool) {
	read := func(files []Step) (moments []string) {
		for _, s := range files {
			moments = append(moments, "read /"+strings.ReplaceAll(s.General, " ", `\ `))
		}
		return moments
	}
	switch r.Kind {
	case Checking:
		return []string{"edit *"}, true
	case Procedure:
		return []string{"run " + r.Goal}, true
	case Detour:
		return read(r.Steps[:len(r.Steps)-1]), false
	case Oversize:
		return read(r.Steps), true
	case Task, Lookup, Opening, LintRules:
	}
	return nil, false
}

// fixMoments is the wrong command where a pattern can tell it from the right one, and otherwise its error.
func (l *Lesson) fixMoments() []string {
	wrong := patternOf(l.Fix.Wrong)
	if l.Pitfall.lacksOwnProgram() && strings.HasPrefix(wrong, l.Pitfall.Head+" ") { // the arguments are only an example
		wrong = l.Pitfall.Head
	}
	runs := func(command string) bool {
		call := trigger.Call{Command: strings.ReplaceAll(patternOf(command), "*", "x")}
		return call.Matches(trigger.Rule{Trigger: trigger.Trigger{Kind: trigger.Run, Text: wrong}})
	}
	namesCommand := strings.Contains(l.Fix.Wrong, l.Pitfall.Program())
	switch {
	case l.Fix.Kind == fix.Instead && l.Fix.Dir == "" && namesCommand && runs(l.Fix.Wrong) && !runs(l.Fix.Right):
		return []string{"run " + wrong}
	case l.Pitfall.Complaint != "":
		return []string{"error " + l.Pitfall.Complaint}
	}
	return nil
}

// Program is that of the command that fails.
func (p *Pitfall) Program() string {
	program, _, _ := strings.Cut(p.Head, " ")
	return program
}

// patternOf turns a fix's outline of a command into a pattern for run.
func patternOf(outline string) string {
	words := slices.DeleteFunc(strings.Fields(outline), func(word string) bool { return word == shell.Gap })
	return pattern.Get(`<(?:id|path|file|value)>`).ReplaceAllString(strings.Join(words, " "), "*")
}
