package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/review"
	"github.com/retro/retro/skillgen"
)

// Tool is a tool that a model can call. None of them can approve anything,
// and none returns captured error text or a fix that waits for review.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	ReadOnly    bool            `json:"-"`

	run func(a App, s *review.Store, args toolArgs) (string, error)
}

type toolArgs struct{ Text, Signature, Name, Skill string }

// ToolInstructions tells a model when to use the tools, for hosts that hide their descriptions at first.
const ToolInstructions = "retro remembers what failed in earlier sessions. Call retro_summary when a command fails and you do not know why. " +
	"Call retro_skills to list or read this project's skills and the user's checklists. Call retro_capture when you have learned something that the next session should know; " +
	"a person reviews it first. Call retro_forget when a lesson proves wrong."

// Tools lists the model's tools.
func Tools() []Tool {
	return []Tool{
		{"retro_capture", "Propose a lesson for later sessions: a conclusion in words, a whole skill, or an edit of one. It waits for a person's review.",
			json.RawMessage(`{"type":"object","properties":{"text":{"type":"string","description":"The lesson: when it applies and what to do"},` +
				`"signature":{"type":"string","description":"The pitfall that it is about, from retro_summary"},` +
				`"name":{"type":"string","description":"A kebab-case name; a live skill's name proposes an edit of it"},` +
				`"skill":{"type":"string","description":"A whole SKILL.md, in place of text"}}}`), false, captureTool},
		{"retro_summary", "List this project's recurring pitfalls with their known fixes and signatures, and its routines.",
			json.RawMessage(`{"type":"object","properties":{}}`), true, summaryTool},
		{"retro_skills", `List the skills that apply here, or return one's text. The name "checklists" returns the user's checklist index, and "checklists/FILE" one checklist.`,
			json.RawMessage(`{"type":"object","properties":{"name":{"type":"string","description":"The skill to read"}}}`), true, skillsTool},
		{"retro_forget", "Remove an unreviewed lesson that has proved wrong. For one that a person reviewed or wrote, this only proposes the removal.",
			json.RawMessage(`{"type":"object","properties":{"name":{"type":"string","description":"A skill's name or a pitfall's signature"},` +
				`"text":{"type":"string","description":"Why it is wrong"}},"required":["name"]}`), false, forgetTool},
	}
}

// CallTool runs a model's tool in the current folder's project.
func (a App) CallTool(name string, arguments json.RawMessage) (string, error) {
	tools := Tools()
	at := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == name })
	var args toolArgs
	if at < 0 {
		return "", fmt.Errorf("there is no tool %q", name)
	} else if len(arguments) > 0 && json.Unmarshal(arguments, &args) != nil {
		return "", errors.New("the arguments must be an object of strings")
	}
	return with(a, func(s *review.Store) (string, error) {
		if !s.Settings.Enabled {
			return "", errors.New("retro is off")
		}
		s.ActAs(review.Agent)
		return tools[at].run(a, s, args)
	})
}

func captureTool(a App, s *review.Store, args toolArgs) (string, error) {
	about := review.Target{Scope: a.project(s, ""), Lesson: args.Signature}
	if project.Of(a.Dir, "").Matches(s.Settings.IgnoreProjects) {
		return "", errors.New("the user has told retro to ignore this project")
	} else if args.Signature != "" && len(s.Pitfalls(args.Signature, about.Scope)) == 0 {
		return "", errors.New("no pitfall of this project has that signature; retro_summary lists them")
	}
	if live := s.Skills[args.Name]; live.Live() {
		about = review.Target{Scope: live.Scope, Lesson: live.Lesson}
	}
	write, words := s.Note, args.Text
	if args.Skill != "" {
		write, words = s.WholeSkill, args.Skill
	} else if strings.TrimSpace(words) == "" {
		return "", errors.New("give the lesson as text, or a whole SKILL.md as skill")
	}
	p, folder, err := write(words, args.Name, about)
	if err == nil {
		_, err = s.Submit(p, folder)
	}
	return fmt.Sprintf("Proposed %s. It waits for the user's review and is not in effect yet.", p.Name), err
}

func summaryTool(a App, s *review.Store, _ toolArgs) (string, error) {
	id, lang := a.project(s, ""), s.Settings.Lang()
	t, teaches := totalsOf(s, id), teaching(s)
	if t.Calls == 0 {
		return lang.Pick("Nothing has been captured in this project yet.", "本项目还没有记录。"), nil
	}
	lines := []string{lang.Format("In this project %d of %d calls failed. Sessions: %d.", "本项目失败 %d 次，共 %d 次调用，%d 个会话。", t.Failures, t.Calls, t.Sessions)}
	for _, p := range ranked(s, id, func(p *skillgen.Pitfall) bool { return teaches(p) && !p.Held() }, s.Settings.SummaryTopN) {
		line := cmp.Or(snapshot.Hint(s.Root, id, p.Signature), p.Warning(lang))
		lines = append(lines, lang.Format("- %s (sessions: %d, signature: %s)", "- %s（%d 个会话，签名：%s）", line, p.Sessions, p.Signature))
	}
	for _, l := range s.Knowledge.Lessons(s.Policy()).ByProject[id] {
		if l.Routine != nil {
			lines = append(lines, "- "+l.Description(lang))
		}
	}
	return strings.Join(lines, "\n"), nil
}

func (a App) served(s *review.Store) []snapshot.Skill {
	id := a.project(s, "")
	return slices.DeleteFunc(s.Catalog(), func(sk snapshot.Skill) bool { return !sk.Serves(id) || sk.Manual })
}

func skillsTool(a App, s *review.Store, args toolArgs) (string, error) {
	if top, file, _ := strings.Cut(args.Name, "/"); top == review.Checklists {
		folder, _ := checklist.Find(s.Root, s.Settings.ChecklistDir)
		if folder == nil {
			return "", errors.New("the user has no checklists")
		}
		return folder.Read(cmp.Or(file, checklist.IndexFile))
	}
	var lines, names []string
	for _, sk := range a.served(s) {
		if sk.Name == args.Name {
			folder, err := s.Folder(s.Skills[sk.Name].Tree)
			return string(text.Decode(folder[skill.MainFile].Data)), err
		}
		lines, names = append(lines, "- "+sk.Name+": "+text.OneLine(sk.Description)), append(names, sk.Name)
	}
	if args.Name != "" {
		return "", fmt.Errorf("no skill %q applies here%s", args.Name, text.Suggest(args.Name, names))
	}
	return cmp.Or(strings.Join(lines, "\n"), "No skill applies here yet."), nil
}

func forgetTool(a App, s *review.Store, args toolArgs) (string, error) {
	t, err := review.Target{Name: cmp.Or(args.Name, args.Signature)}, error(nil)
	if review.IsSignature(t.Name) {
		if t, err = s.Find(t.Name, a.project(s, ""), true); err != nil {
			return "", err
		}
	}
	sk, reason := s.Skills[t.Name], text.Cut(text.OneLine(args.Text), 500)
	switch {
	case !sk.Live() && t.Lesson != "":
		t.Name = "" // a waiting proposal is a person's to judge
	case !slices.ContainsFunc(a.served(s), func(served snapshot.Skill) bool { return served.Name == t.Name }):
		return "", fmt.Errorf("no skill %q applies here", t.Name)
	case !sk.Automatic():
		return fmt.Sprintf("A person stands behind %s, so its removal waits for review. It is still in effect.", t.Name), s.ProposeRemoval(sk, reason)
	}
	return fmt.Sprintf("Forgot %s.", t), s.Forget(t, reason, false)
}
