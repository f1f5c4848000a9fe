package skillgen

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/skillgen/step"
)

var templateOf = map[FlowKind]string{Checking: "flow", Procedure: "procedure", Task: "tasks", Lookup: "lookups", Opening: "paths", Oversize: "paths", Detour: "paths", LintRules: "lint"}

// namesFolders reports whether the steps are told with their folders and no cd, which a shell may or may not carry into the next.
func (r *Routine) namesFolders() bool {
	isSequence := (r.Kind == Checking || r.Kind == Procedure) && len(r.Steps) > 1
	return isSequence && slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Dir != "" })
}

func (r *Routine) codes(lang text.Lang) (codes []string) {
	byFolder, leftTop := r.namesFolders(), false
	for _, s := range r.Steps {
		switch {
		case !byFolder:
			codes = append(codes, text.Code(s.Command()))
		case s.Dir == "" && leftTop:
			codes = append(codes, words.Say(lang, "lesson.in-top", text.Code(s.inItsFolder())))
		default:
			codes = append(codes, inFolder(lang, s.inItsFolder(), s.Dir))
		}
		leftTop = s.Dir != ""
	}
	return codes
}

func (r *Routine) description(lang text.Lang) string {
	codes, then, comma := r.codes(lang), words.Say(lang, "lesson.then"), words.Say(lang, "lesson.comma")
	switch last := len(codes) - 1; r.Kind {
	case Procedure:
		return words.Say(lang, "lesson.procedure", text.Code(r.Goal), strings.Join(codes[:last], then))
	case Task:
		return words.Say(lang, "lesson.tasks", strings.Join(codes, comma))
	case Lookup:
		return words.Say(lang, "lesson.lookups", strings.Join(codes, comma))
	case LintRules:
		return words.Say(lang, "lesson.lint-rules", strings.Join(codes, comma))
	case Opening:
		return words.Say(lang, "lesson.key-files", strings.Join(codes, comma))
	case Oversize:
		return words.Say(lang, "lesson.large-files", strings.Join(codes, comma))
	case Detour:
		if isFolder(r.Steps[0].General) {
			return words.Say(lang, "lesson.detour-folder", codes[0], codes[last])
		}
		if last == 1 {
			return words.Say(lang, "lesson.detour", codes[0], codes[last])
		}
		return words.Say(lang, "lesson.guesses", text.Code(folderOf(r.Steps[last].General)), strings.Join(namesOf(r.Steps[:last]), words.Say(lang, "lesson.or")), codes[last])
	}
	return words.Say(lang, "lesson.routine", strings.Join(codes, then))
}

func namesOf(files []Step) (names []string) {
	for _, s := range files {
		names = append(names, text.Code(path.Base(s.General)))
	}
	return names
}

func (r *Routine) title() string {
	switch r.Kind {
	case Procedure:
		return "Steps before " + r.Goal
	case Opening:
		return "Where the key files are"
	case Task:
		return "Commands that work here"
	case Lookup:
		return "Look-ups that work here"
	case LintRules:
		return "Lint rules that often fail"
	case Oversize:
		return "Read large files in parts"
	case Detour:
		missing, meant := r.Steps[0].General, r.Steps[len(r.Steps)-1].General
		return "Read " + lastParts(meant, missing) + " not " + lastParts(missing, meant)
	}
	var parts []string
	checks := slices.DeleteFunc(slices.Clone(r.Steps), Step.isLeadIn)
	for _, s := range checks {
		parts = append(parts, step.Without(strings.Split(skill.Slug(s.Head), "-"), append(parts, "run"))...)
	}
	if dir := checks[0].Dir; dir != "" {
		parts = append(parts, "in", dir)
	}
	return "After edits run " + strings.Join(parts, " ")
}

// lastParts is a file's name, with its folder if the other file has that name too.
func lastParts(file, other string) string {
	if path.Base(file) == path.Base(other) {
		return path.Join(path.Base(path.Dir(file)), path.Base(file))
	}
	return path.Base(file)
}

func (l *Lesson) routineFields(lang text.Lang) map[string]any {
	var steps, pitfalls []string
	for i, code := range l.Routine.codes(lang) {
		steps = append(steps, fmt.Sprintf("%d. %s", i+1, code))
	}
	for _, met := range l.Met {
		pitfalls = append(pitfalls, met.Description(lang))
	}
	return map[string]any{
		"Title": words.Say(lang, "lesson.routine-title"), "Steps": steps, "Pitfalls": slices.Compact(pitfalls),
		"Goal": text.Code(l.Routine.Goal), "Advice": l.Description(lang),
	}
}
