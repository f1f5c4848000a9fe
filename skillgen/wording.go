package skillgen

import (
	"cmp"
	"strings"
	"sync"
	"text/template"

	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/fix"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/templates"
)

// Everything in this file may reach a model unreviewed, so it is built only
// from retro's own wording, the agent's commands and a pitfall's subject.

// Symptom says what goes wrong.
func (p *Pitfall) Symptom(lang text.Lang) string {
	if p.isOnlySlow() {
		return words.Say(lang, "lesson.slow")
	}
	subject := text.Code(p.Subject)
	if p.Subject == "" {
		subject = words.Say(lang, "lesson.something")
	}
	return strings.Replace(words.Say(lang, "problem."+string(p.Kind().ID)), "{subject}", subject, 1)
}

// CanBeTold reports whether the pitfall's Warning names a cause or a remedy, is still true, and is safe to tell.
func (p *Pitfall) CanBeTold() bool {
	switch {
	case p.Kind().RefusesArgument() && p.Trigger.Arg == "": // a task passed on the complaint of a program that it runs
		return false
	case action.RunsElsewhere(p.Head) || p.Failing.Untold:
		return false
	case !p.Kind().CanTell(p.Subject) || p.isContradicted():
		return false
	}
	return !p.Held() || safety.MayWarnWhileFixWaits(p.Kind())
}

// Warning is the digest's line for a pitfall with no fix to tell.
func (p *Pitfall) Warning(lang text.Lang) string {
	what := inFolder(lang, cmp.Or(p.Failing.Command, p.Head, p.Tool()), p.Failing.Dir)
	switch {
	case p.Kind().Class == classify.Slip:
		return p.Symptom(lang)
	case p.Kind().RefusesArgument() || p.Kind().Is(classify.OfParameters):
		return words.Say(lang, "lesson.lacks."+string(p.Problem), what, text.Code(p.Subject))
	case p.isAboutShell():
		return words.Say(lang, "lesson.fact", text.Capital(p.Symptom(lang)))
	case p.Problem == classify.PatchMalformed:
		return words.Say(lang, "lesson.fact", text.Capital(p.Symptom(lang)))
	case p.lacksOwnProgram() || p.Problem == classify.UnknownSkill || p.Problem == classify.UnknownTool:
		return words.Say(lang, "lesson.fact-here", text.Capital(p.Symptom(lang)))
	case p.Problem == classify.MissingCommand: // perhaps only in a container, or on a script's own PATH
		return words.Say(lang, "lesson.may-fail", what, words.Say(lang, "lesson.lacks.inner-command", text.Code(p.Subject)))
	case p.Kind().Category == classify.CategoryUsage: // which fails each time
		return words.Say(lang, "lesson.failed-because", what, p.Symptom(lang))
	}
	return words.Say(lang, "lesson.may-fail", what, p.Symptom(lang))
}

// inFolder writes a command with the folder that it runs in, unless that is the project's top.
func inFolder(lang text.Lang, command, dir string) string {
	if dir == "" {
		return text.Code(command)
	}
	return words.Say(lang, "lesson.in-folder", text.Code(command), text.Code(dir+"/"))
}

func (l *Lesson) remedy(lang text.Lang) string {
	switch f := l.Fix; {
	case f.Kind == fix.First:
		return words.Say(lang, "lesson.run-first", text.Code(f.Right))
	case f.Kind == fix.Recall && f.LeftOut != "":
		return words.Say(lang, "lesson.call-without", text.Code(f.LeftOut))
	case f.LeftOut != "":
		return words.Say(lang, "lesson.run-without", text.Code(f.Right), text.Code(f.LeftOut))
	case f.Kind == fix.Recall:
		return words.Say(lang, "lesson.call-instead", text.Code(f.Right))
	case f.Kind == fix.Again:
		return words.Say(lang, "lesson.run-again")
	case f.Kind == fix.Folder && f.Right == ".":
		return words.Say(lang, "lesson.run-from-top")
	case f.Kind == fix.Folder:
		return words.Say(lang, "lesson.run-after", text.Code("cd "+shell.Quote(f.Right)))
	}
	return words.Say(lang, "lesson.run-instead", text.Code(l.Fix.Right))
}

// Description is the lesson in one line, trigger first.
func (l *Lesson) Description(lang text.Lang) string {
	if l.Routine != nil {
		return l.Routine.description(lang)
	}
	wrong, cause, remedy := inFolder(lang, l.Fix.Wrong, l.Fix.Dir), l.cause(lang), l.remedy(lang)
	knownToFailHere := l.Scope != Global || l.OS() != ""
	if alwaysFails := l.Fix.Kind == fix.Instead || l.Fix.Kind == fix.Recall; alwaysFails && knownToFailHere {
		return words.Say(lang, "lesson.fails-here", wrong, cause, remedy)
	}
	return words.Say(lang, "lesson.when-it-fails", wrong, cause, remedy)
}

// cause is the symptom in brackets, or "" if it would say nothing.
func (l *Lesson) cause(lang text.Lang) string {
	p := l.Pitfall
	runsWhatIsMissing := p.Problem == classify.MissingCommand && strings.HasPrefix(l.Fix.Right+" ", p.Subject+" ") && l.Fix.Kind == fix.Instead
	if !p.Kind().NamesCause(p.Subject) || runsWhatIsMissing || p.Misblamed && p.Kind().RefusesArgument() {
		return ""
	}
	symptom := p.Symptom(lang)
	// A symptom's advice follows a semicolon. It is for when no fix is known, unless the fix is only an example of it.
	if advice := strings.IndexAny(symptom, ";；"); advice > 0 && l.Fix.Kind == fix.Instead && !p.Kind().Is(classify.Machine) {
		symptom = symptom[:advice]
	}
	return words.Say(lang, "lesson.cause", symptom)
}

// Commands lists those that the lesson names.
func (l *Lesson) Commands() []string {
	if l.Routine != nil {
		return Commands(l.Routine.Steps)
	}
	return []string{strings.TrimSuffix(l.Fix.Wrong, " "+shell.Gap), strings.TrimSuffix(l.Fix.Right, " "+shell.Gap)}
}

// Name states the lesson, because some hosts show the model nothing else.
func (l *Lesson) Name() string { return cmp.Or(skill.Slug(l.title()), "lesson") }

// title is English in every language, since a skill's name is made of it.
func (l *Lesson) title() string {
	if l.Routine != nil {
		return l.Routine.title()
	}
	trim := func(command string) string { return strings.TrimSuffix(command, " "+shell.Gap) }
	wrong, right := trim(l.Fix.Wrong), trim(l.Fix.Right)
	switch {
	case l.Fix.Kind == fix.First:
		return "Run " + right + " before " + wrong
	case l.Fix.Kind == fix.Recall && l.Fix.LeftOut != "":
		return "Call " + l.Pitfall.Head + " without " + l.Fix.LeftOut
	case l.Fix.Kind == fix.Recall:
		return "Call " + right
	case l.Fix.Kind == fix.Again:
		return "Retry " + wrong + " when it fails"
	case l.Fix.Kind == fix.Folder && right == ".":
		return "Run " + wrong + " from the top folder"
	case l.Fix.Kind == fix.Folder:
		return "Run " + wrong + " in " + right
	case l.Fix.Use.Env != "":
		return "Run " + wrong + " with " + l.Fix.Use.Env
	case l.Pitfall.Problem == classify.PowerShellAnd:
		return "Chain PowerShell commands without double ampersand"
	case right == wrong+" ''":
		return "Run " + wrong + " with an empty argument"
	case wrong == right+" ''":
		return "Run " + right + " without an empty argument"
	case skill.Slug(wrong) == skill.Slug(right) && strings.ContainsAny(right, `"'\`):
		return "Quote arguments of " + l.Pitfall.Head
	case skill.Slug(wrong) == skill.Slug(right):
		return "Spell " + right + " exactly"
	case strings.HasPrefix(wrong, right+" "):
		return "Run " + right + " without" + wrong[len(right):]
	}
	if l.Fix.Dir != "" {
		return "Run " + right + " not " + wrong + " in " + l.Fix.Dir
	}
	return "Run " + right + " not " + wrong
}

var skillTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(templates.Files, "skills/*.md"))
})

// Skill writes the lesson as a SKILL.md. Counts and dates stay out of it.
func (l *Lesson) Skill(name string, lang text.Lang) []byte {
	kind, fields := "fix", l.fixFields
	if l.Routine != nil {
		kind, fields = templateOf[l.Routine.Kind], l.routineFields
	}
	var body strings.Builder
	if err := skillTemplates().ExecuteTemplate(&body, words.Say(lang, "lesson.template", kind), fields(lang)); err != nil {
		panic(err) // the templates are built in
	}
	doc := document(name, l.Description(lang), body.String(), l.ID, l.Scope, l.OS())
	_ = doc.SetTriggers(l.Triggers()) // a new document has room for them
	return doc.Bytes()
}

func (l *Lesson) fixFields(lang text.Lang) map[string]any {
	remedy, wrong := text.Capital(l.remedy(lang)), inFolder(lang, l.Fix.Wrong, l.Fix.Dir)
	instruction, retry := words.Say(lang, "lesson.remedy-keep-rest", remedy), wrong
	switch l.Fix.Kind {
	case fix.Instead:
		if retry = text.Code(l.Fix.Right); l.Fix.Particular && !strings.HasSuffix(l.Fix.Right, shell.Gap) { // there is no rest
			instruction = words.Say(lang, "lesson.fact", remedy)
		}
	case fix.Recall:
		instruction, retry = words.Say(lang, "lesson.remedy-keep-arguments", remedy), text.Code(l.Fix.Right)
	case fix.First:
		instruction = words.Say(lang, "lesson.remedy-then-retry", remedy, wrong)
	}
	title := strings.NewReplacer("{name}", l.title(), "{remedy}", remedy).Replace(words.Say(lang, "lesson.fix-title"))
	return map[string]any{"Title": title, "Wrong": wrong, "Cause": l.cause(lang), "Retry": retry, "Remedy": instruction, "IsTool": l.Fix.Kind == fix.Recall}
}

// Write returns a SKILL.md with retro's metadata.
func Write(name, description, body, lesson, scope, system string) []byte {
	return document(name, description, body, lesson, scope, system).Bytes()
}

func document(name, description, body, lesson, scope, system string) *skill.Doc {
	doc := skill.New(name, description, body)
	for _, entry := range [][2]string{{skill.ScopeKey, scope}, {skill.LessonKey, lesson}, {skill.OSKey, system}} {
		_ = doc.SetMetadata(entry[0], entry[1]) // a new document has room for it
	}
	return doc
}

// SkeletonSkill writes a skill for a set of tools that ran no command worth keeping.
func SkeletonSkill(skeleton, scope string, lang text.Lang) (name string, content []byte) {
	name = skill.Slug("work with " + skeleton)
	tools := text.Code(strings.ReplaceAll(skeleton, ">", ", "))
	description := words.Say(lang, "lesson.skeleton", tools)
	body := "\n" + words.Say(lang, "lesson.skeleton-body", tools) + "\n"
	return name, Write(name, description, body, "", scope, "")
}
