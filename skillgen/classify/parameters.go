package classify

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
)

// parameterRules match the ways in which a schema names the argument that it refuses.
var parameterRules = tableOf([]rule{
	{UnknownParameter, "unexpected|unknown|unrecogni|declared",
		`(?i)(?:unexpected|unknown|unrecogni[sz]ed) (?:parameter|field|key|property|keyword argument|argument)(?:s|\(s\))?(?: in object)?:? ` + quotedName + `|` + quotedName + ` (?:is not a declared|was unexpected)`},
	{MissingParameter, "required|missing", `(?i)(?:required (?:parameter|property|argument)|missing field):? ` + quotedName + `|` + quotedName + ` is a required`},
	{MissingParameter, "missing key", `Missing key at \[` + quotedName + `\]`},
})

// refusedByTool recognises a tool's own check of an argument, in whatever words: it calls one of them invalid before anything has run.
func (in Input) refusedByTool() (Verdict, bool) {
	line := in.Output.firstLine()
	said := strings.TrimPrefix(pattern.Lower(line), "error: ")
	ranCommand := in.Exit != 0 || in.Outcome == event.Untold
	if ranCommand || !strings.HasPrefix(said, "invalid ") || in.parameterNamedIn(line) == "" {
		return Verdict{}, false
	}
	return Verdict{Problem: ProblemByID(ToolArguments), Line: line}, true
}

// parameterNamedIn returns the first of the call's own arguments that the text mentions.
func (in Input) parameterNamedIn(said string) string {
	given := in.Shape.Parameters()
	said = pattern.Get(`"\w+":`).ReplaceAllString(said, "") // the keys of an error in JSON are its own
	for word := range strings.FieldsFuncSeq(said, func(r rune) bool { return !event.IsNameLetter(r) }) {
		if slices.ContainsFunc(given, func(p event.Parameter) bool { return p.Name == word }) {
			return word
		}
	}
	return ""
}

// blameParameter says which tool refused which argument.
func (in Input) blameParameter(v Verdict) Verdict {
	if named, found := in.Output.first(parameterRules); found {
		v = named
	} else {
		v.Subject = in.parameterNamedIn(in.Output.Raw)
	}
	v.Head = in.Shape.Tool()
	return v
}
