package skillgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/templates"
)

// Everything in this file may reach a model unreviewed, so it is built only
// from retro's own wording, the agent's commands and a pitfall's subject.

// Symptom says what goes wrong.
func (p *Pitfall) Symptom(lang text.Lang) string {
	wording := lang.Pick(p.Kind().En, p.Kind().Zh)
	subject := text.Code(p.Subject)
	if p.Subject == "" {
		subject = lang.Pick("something", "某项")
	}
	return strings.Replace(wording, "%s", subject, 1)
}

// Warning is the digest's line for a pitfall with no fix.
func (p *Pitfall) Warning(lang text.Lang) string {
	what := text.Code(cmp.Or(p.Head, p.Tool()))
	if dir := p.Trigger.Dir; dir != "" && dir != "." && (step{dir: dir}).inProject() {
		what += lang.Format(" in %s", "（%s 中）", text.Code(dir+"/"))
	}
	switch {
	case p.Kind().Class == classify.Slip:
		return p.Symptom(lang)
	case p.Problem == "unknown":
		return lang.Format("%s has failed here before.", "%s 在这里失败过。", what)
	case p.Problem == "missing-helper" || p.Problem == "unknown-skill" || p.Problem == "missing-command" && strings.HasPrefix(p.Head+" ", p.Subject+" "):
		return text.Capital(p.Symptom(lang)) + lang.Pick(" here.", "。")
	}
	return lang.Format("%s has failed here: %s.", "%s 在这里失败过：%s。", what, p.Symptom(lang))
}

func (f *Fix) remedy(lang text.Lang) string {
	switch {
	case f.Kind == First:
		return lang.Format("run %s first", "先运行 %s", text.Code(f.Right))
	case f.Kind == Folder && f.Right == ".":
		return lang.Pick("run it from the project's top folder", "在项目根目录运行")
	case f.Kind == Folder:
		return lang.Format("run it after %s", "先 %s 再运行", text.Code("cd "+shell.Quote(f.Right)))
	}
	return lang.Format("run %s instead", "改用 %s", text.Code(f.Right))
}

// Description is the lesson in one line, trigger first.
func (l *Lesson) Description(lang text.Lang) string {
	if l.Routine != nil {
		var steps []string
		for _, command := range Commands(l.Routine.Steps) {
			steps = append(steps, text.Code(command))
		}
		return lang.Format("After changing files here, run %s.", "在这里改动文件后，运行 %s。", strings.Join(steps, lang.Pick(", then ", "，然后 ")))
	}
	wrong, symptom, remedy := text.Code(l.Fix.Wrong), l.Pitfall.Symptom(lang), l.Fix.remedy(lang)
	if l.Fix.Kind == Instead && (l.Scope != Global || l.OS() != "") {
		return lang.Format("%s fails here (%s): %s.", "%s 在这里会失败（%s）：%s。", wrong, symptom, remedy)
	}
	return lang.Format("When %s fails (%s), %s.", "%s 失败时（%s），%s。", wrong, symptom, remedy)
}

// Name states the lesson, because some hosts show the model nothing else.
func (l *Lesson) Name() string { return cmp.Or(skill.Slug(l.title()), "lesson") }

func (l *Lesson) title() string {
	if l.Routine != nil {
		var words []string
		for _, s := range l.Routine.Steps {
			words = append(words, without(strings.Split(skill.Slug(s.Head), "-"), append(words, "run"))...)
		}
		if dir := l.Routine.Steps[0].Dir; dir != "" {
			words = append(words, "in", dir)
		}
		return "After edits run " + strings.Join(words, " ")
	}
	trim := func(command string) string { return strings.TrimSuffix(command, " "+shell.Gap) }
	wrong, right := trim(l.Fix.Wrong), trim(l.Fix.Right)
	switch {
	case l.Fix.Kind == First:
		return "Run " + right + " before " + wrong
	case l.Fix.Kind == Folder && right == ".":
		return "Run " + wrong + " from the top folder"
	case l.Fix.Kind == Folder:
		return "Run " + wrong + " in " + right
	case l.Fix.Use.Env != "":
		return "Run " + wrong + " with " + l.Fix.Use.Env
	case l.Pitfall.Problem == "powershell-and":
		return "Chain PowerShell commands without double ampersand"
	case skill.Slug(wrong) == skill.Slug(right) && strings.ContainsAny(right, `"'\`):
		return "Quote arguments of " + l.Pitfall.Head
	case skill.Slug(wrong) == skill.Slug(right):
		return "Spell " + right + " exactly"
	case strings.HasPrefix(wrong, right+" "):
		return "Run " + right + " without" + wrong[len(right):]
	}
	return "Run " + right + " not " + wrong
}

var skillTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(templates.Files, "skills/*.md"))
})

// Skill writes the lesson as a SKILL.md. Counts and dates stay out of it.
func (l *Lesson) Skill(name string, lang text.Lang) []byte {
	kind, fields := "flow", map[string]any{"Title": lang.Pick("Check your changes", "检查改动")}
	if l.Routine != nil {
		var steps, pitfalls []string
		for i, command := range Commands(l.Routine.Steps) {
			steps = append(steps, fmt.Sprintf("%d. %s", i+1, text.Code(command)))
		}
		for _, met := range l.Met {
			pitfalls = append(pitfalls, met.Description(lang))
		}
		fields["Steps"], fields["Pitfalls"] = steps, slices.Compact(pitfalls)
	} else {
		remedy, retry := text.Capital(l.Fix.remedy(lang)), l.Fix.Wrong
		if l.Fix.Kind == Instead {
			retry = l.Fix.Right
		}
		kind, fields = "fix", map[string]any{
			"Title": lang.Pick(l.title(), remedy), "Wrong": text.Code(l.Fix.Wrong), "Symptom": l.Pitfall.Symptom(lang), "Retry": text.Code(retry),
			"Remedy": remedy + lang.Pick(".", "。") + l.Fix.afterwards(lang),
		}
	}
	var body strings.Builder
	if err := skillTemplates().ExecuteTemplate(&body, kind+lang.Pick(".en.md", ".zh.md"), fields); err != nil {
		panic(err) // the templates are built in
	}
	return Write(name, l.Description(lang), body.String(), l.ID, l.Scope, l.OS())
}

func (f *Fix) afterwards(lang text.Lang) string {
	if f.Kind == First {
		return lang.Format(" Then run %s again.", "然后重新运行 %s。", text.Code(f.Wrong))
	}
	return lang.Pick(" Keep the rest of the command as it was.", "命令的其余部分保持不变。")
}

// Write returns a SKILL.md with retro's metadata.
func Write(name, description, body, lesson, scope, system string) []byte {
	doc := skill.New(name, description, body)
	for _, entry := range [][2]string{{skill.ScopeKey, scope}, {skill.LessonKey, lesson}, {skill.OSKey, system}} {
		_ = doc.SetMetadata(entry[0], entry[1]) // a new document has room for it
	}
	return doc.Bytes()
}

// SkeletonSkill writes a skill for a set of tools that ran no command worth keeping.
func SkeletonSkill(skeleton, scope string, lang text.Lang) (name string, content []byte) {
	name = skill.Slug("work with " + skeleton)
	tools := text.Code(strings.ReplaceAll(skeleton, ">", ", "))
	description := lang.Format("When a task here needs these tools together: %s.", "当这里的任务需要同时用到这些工具时：%s。", tools)
	body := lang.Format("\nWork in this project often uses %s in one turn. Look at a file before changing it, keep each change small, and check the result before going on.\n",
		"\n本项目的工作经常在一轮中用到 %s。改动文件前先查看，每次改动保持小幅，继续之前先验证结果。\n", tools)
	return name, Write(name, description, body, "", scope, "")
}
