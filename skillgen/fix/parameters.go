package fix

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// findArguments looks at the next call of a tool that refused its arguments. Only their names and types are known.
func findArguments(failed Call, later []Call) Result {
	tool := failed.Shape.Tool()
	at := slices.IndexFunc(later, func(c Call) bool { return c.Shape.Tool() == tool })
	switch {
	case tool == "":
		return Result{}
	case at < 0:
		return Result{Read: len(later), Open: true}
	case later[at].Failed():
		return Result{Read: at + 1}
	}
	was, now := failed.Shape.Parameters(), later[at].Shape.Parameters()
	gone, come := answerTo(failed.Filed.Subject, lackedBy(now, was), lackedBy(was, now))
	if nothing := (event.Parameter{}); gone == nothing && come == nothing || safety.IsBypassParameter(come.Name) {
		return Result{Read: at + 1}
	}
	f := &Fix{Kind: Recall, Wrong: toolCall(tool, gone, come), Right: toolCall(tool, come, gone), Hold: safety.OwnTool}
	if come.Name == "" {
		f.LeftOut = gone.Name
	}
	f.Key = text.Hash(8, string(Recall), f.Right)
	f.Kin = f.Key
	return Result{Fix: f, Read: at + 1, At: at}
}

func lackedBy(other, parameters []event.Parameter) []event.Parameter {
	return slices.DeleteFunc(slices.Clone(parameters), func(p event.Parameter) bool { return slices.Contains(other, p) })
}

// answerTo picks the change that the error asked for. The second call's other changes are just its own work.
func answerTo(blamed string, allGone, allCome []event.Parameter) (gone, come event.Parameter) {
	isBlamed := func(p event.Parameter) bool { return p.Name == blamed }
	if at := slices.IndexFunc(allGone, isBlamed); at >= 0 {
		return allGone[at], standIn(allGone[at], allCome)
	}
	if at := slices.IndexFunc(allCome, isBlamed); at >= 0 {
		return standIn(allCome[at], allGone), allCome[at]
	}
	switch {
	case len(allCome) == 1 && len(allGone) == 0:
		return gone, allCome[0]
	case len(allCome) == 1 && len(allGone) == 1 && blamed == "":
		return allGone[0], allCome[0]
	}
	return gone, come
}

// standIn returns the parameter that took p's place: the same with another type, one of a like name, or the only one of its type.
func standIn(p event.Parameter, others []event.Parameter) event.Parameter {
	for _, fits := range []func(event.Parameter) bool{
		func(other event.Parameter) bool { return other.Name == p.Name },
		func(other event.Parameter) bool { return step.Similar(other.Name, p.Name) },
		func(other event.Parameter) bool { return other.Type == p.Type && len(others) == 1 },
	} {
		if at := slices.IndexFunc(others, fits); at >= 0 {
			return others[at]
		}
	}
	return event.Parameter{}
}

// toolCall writes a call by the one parameter that matters, with its type if only that differs from the other call's.
func toolCall(tool string, p, other event.Parameter) string {
	arguments := []string{shell.Gap}
	if p.Name != "" && p.Name == other.Name {
		arguments = []string{p.Name + ": " + p.Type, shell.Gap}
	} else if p.Name != "" {
		arguments = []string{p.Name, shell.Gap}
	}
	return tool + "(" + strings.Join(arguments, ", ") + ")"
}
