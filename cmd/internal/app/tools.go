package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Tool is a tool that a model can call. None of them can approve anything,
// and none returns captured error text or a fix that waits for review.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`

	// A tool has one of these two.
	query  func(a App, v *review.View, args toolArgs) (string, error)
	change func(a App, tx *review.Tx, args toolArgs) (string, error)
}

// ReadOnly reports whether the tool changes nothing.
func (t Tool) ReadOnly() bool { return t.change == nil }

type toolArgs struct {
	Text, Signature, Name, Skill, Then, Scope string
	Files                                     fileContents
	When                                      lines
}

// lines is a list of strings. A model may send one string in its place.
type lines []string

func (l *lines) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*l = strings.FieldsFunc(one, func(r rune) bool { return r == '\n' })
		return nil
	}
	return json.Unmarshal(data, (*[]string)(l))
}

// fileContents maps paths to texts. A model may send a list of {path, content} in its place.
type fileContents map[string]string

func (f *fileContents) UnmarshalJSON(data []byte) error {
	var list []struct{ Path, Content string }
	if json.Unmarshal(data, &list) != nil {
		return json.Unmarshal(data, (*map[string]string)(f))
	}
	*f = fileContents{}
	for _, file := range list {
		(*f)[file.Path] = file.Content
	}
	return nil
}

// ToolInstructions tells a model when to use the tools, for hosts that hide their descriptions at first.
// Codex shows only the first 250 characters, so what matters most comes first.
func (a App) ToolInstructions() string {
	set, _ := settings.Load(a.Root) // each call reports spoilt settings
	return words.Say(set.Lang(), "tools.instructions")
}

// Tools lists the model's tools.
func Tools() []Tool {
	return []Tool{
		{"retro_capture", "Propose a lesson for later sessions: a conclusion in words, a whole skill, or an edit of one. " +
			"Use it when the user asks you to remember something, corrects you, or wants a skill made. It waits for a person's review.",
			json.RawMessage(`{"type":"object","properties":{"text":{"type":"string","description":"The lesson: when it applies and what to do"},` +
				`"signature":{"type":"string","description":"The pitfall that it is about, from retro_summary"},` +
				`"name":{"type":"string","description":"A kebab-case name; a live skill's name proposes an edit of it"},` +
				`"when":{"type":"array","items":{"type":"string"},"description":"Triggers that deliver it at its moment: prompt WORD, WORD; run PATTERN; read GLOB; edit GLOB; error TEXT; finish COMMAND [if GLOB]; start"},` +
				`"then":{"type":"string","enum":["tell","pause","block"],"description":"For run and edit: tell the lesson (the default), deny the first such call, or deny every one"},` +
				`"scope":{"type":"string","enum":["project","global"],"description":"Where a new lesson applies: in this project (the default), or in all"},` +
				`"files":{"type":"object","additionalProperties":{"type":"string"},"description":"Further text files of the skill, such as scripts: each path inside its folder, with its content"},` +
				`"skill":{"type":"string","description":"A whole SKILL.md, in place of text"}}}`), nil, captureTool},
		{"retro_summary", "List this project's recurring pitfalls with their known fixes and signatures, and its routines.",
			json.RawMessage(`{"type":"object","properties":{}}`), summaryTool, nil},
		{"retro_skills", `List the skills that apply here, or return one's text. The name "checklists" returns the user's checklist index, and "checklists/FILE" one checklist.`,
			json.RawMessage(`{"type":"object","properties":{"name":{"type":"string","description":"The skill to read"}}}`), skillsTool, nil},
		{"retro_forget", "Remove an unreviewed lesson that has proved wrong. For one that a person reviewed or wrote, this only proposes the removal.",
			json.RawMessage(`{"type":"object","properties":{"name":{"type":"string","description":"A skill's name or a pitfall's signature"},` +
				`"text":{"type":"string","description":"Why it is wrong"}},"required":["name"]}`), nil, forgetTool},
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
		return "", errors.New("the arguments must be an object of strings, with a list of them as when, and an object of them as files")
	}
	if set, err := settings.Load(a.Root); err != nil {
		return "", err
	} else if !set.Enabled {
		return "", errors.New("retro is off")
	}
	a.By = store.Agent
	a, notices := a.Collecting()
	if tools[at].ReadOnly() {
		return read(a, func(v *review.View) (string, error) { return tools[at].query(a, v, args) })
	}
	answer, err := write(a, func(tx *review.Tx) (string, error) { return tools[at].change(a, tx, args) })
	return strings.TrimSpace(answer + "\n" + notices().En), err
}

// projectScope is how a model names the project that it works in. It can name no other.
const projectScope = "project"

func captureTool(a App, tx *review.Tx, args toolArgs) (string, error) {
	about := review.Target{Name: args.Name, Scope: a.project(tx.View, ""), Lesson: args.Signature}
	if err := a.refuseIfIgnored(tx.View); err != nil {
		return "", err
	} else if args.Signature != "" && len(tx.Pitfalls(args.Signature, about.Scope)) == 0 {
		return "", errors.New("no pitfall of this project has that signature; retro_summary lists them")
	}
	if !slices.Contains([]string{"", projectScope, skillgen.Global}, args.Scope) {
		return "", fmt.Errorf("the scope must be %q or %q", projectScope, skillgen.Global)
	} else if args.Scope == skillgen.Global {
		about.Scope = skillgen.Global
	}
	askedFor := about.Scope
	if live := tx.Skill(args.Name); live.Live() {
		about.Scope, about.Lesson = live.Scope, live.Lesson
	}
	compose, content := tx.Note, args.Text
	switch {
	case args.Skill != "":
		compose, content = tx.WholeSkill, args.Skill
	case strings.TrimSpace(content) == "":
		return "", errors.New("give the lesson as text, or a whole SKILL.md as skill")
	case tx.HoldsMoreThanNote(args.Name):
		return "", fmt.Errorf("that text would replace all of %s; read it with retro_skills, and send it whole as skill", args.Name)
	}
	triggers, err := a.parseCaptured(args.When, args.Then, a.Dir)
	if err != nil {
		return "", err
	}
	submission, err := compose(content, about)
	if err == nil {
		submission, err = submission.WithTriggers(withKeptAction(triggers, args.Then, tx.Skill(submission.Name)))
	}
	if err == nil {
		err = tx.Attach(submission, args.Files)
	}
	if err != nil {
		return "", err
	}
	if movesLiveSkill := args.Scope != "" && tx.Resolve(submission.Scope) != askedFor; movesLiveSkill {
		return "", fmt.Errorf("%s is live with another scope, which only a person may change; leave scope out, or choose another name", submission.Name)
	}
	_, err = tx.Submit(submission)
	return fmt.Sprintf("Proposed %s. It waits for the user's review and is not in effect yet.", submission.Name), err
}

func summaryTool(a App, v *review.View, _ toolArgs) (string, error) {
	id, lang := a.project(v, ""), v.Settings.Lang()
	t, teaches := totalsOf(v, id), teaching(v)
	if t.Calls == 0 {
		return words.Say(lang, "summary.tool-empty"), nil
	}
	lines := []string{words.Say(lang, "summary.tool-totals", t.Failures, t.Calls, t.Sessions)}
	worthTelling := func(p *skillgen.Pitfall) bool {
		return teaches(p) && (p.CanBeTold() || snapshot.Hint(v.Root, id, p.Signature) != "")
	}
	for _, p := range ranked(v, id, worthTelling, v.Settings.SummaryTopN) {
		line := cmp.Or(snapshot.Hint(v.Root, id, p.Signature), p.Warning(lang))
		lines = append(lines, words.Say(lang, "summary.tool-pitfall", line, p.Sessions, p.Signature))
	}
	for _, l := range v.Knowledge().Lessons(v.Policy()).ByProject[id] {
		if l.Routine != nil && !l.Held() {
			lines = append(lines, "- "+l.Description(lang))
		}
	}
	return strings.Join(lines, "\n"), nil
}

func (a App) served(v *review.View) []snapshot.Skill {
	id := a.project(v, "")
	return slices.DeleteFunc(v.Catalog(), func(sk snapshot.Skill) bool { return !sk.Serves(id) || sk.Manual })
}

func skillsTool(a App, v *review.View, args toolArgs) (string, error) {
	if top, file, _ := strings.Cut(args.Name, "/"); top == checklist.Name {
		folder := checklist.ForAgents(v.Root, v.Settings.ChecklistDir)
		if folder == nil {
			return "", errors.New("no checklists are in effect")
		}
		return folder.Read(cmp.Or(file, checklist.IndexFile))
	}
	var lines, names []string
	for _, sk := range a.served(v) {
		if sk.Name == args.Name {
			folder, err := v.Folder(v.Skill(sk.Name).Tree)
			where := words.Say(v.Settings.Lang(), "summary.tool-folder", v.Root.Path(filepath.FromSlash(store.FolderPath(sk.Name))))
			return strings.TrimRight(string(text.Decode(folder[skill.MainFile].Data)), "\n") + "\n\n" + where, err
		}
		lines, names = append(lines, "- "+sk.Name+": "+text.OneLine(sk.Description)), append(names, sk.Name)
	}
	if args.Name != "" {
		return "", fmt.Errorf("no skill %q applies here%s", args.Name, words.Suggest(args.Name, names))
	}
	return cmp.Or(strings.Join(lines, "\n"), "No skill applies here yet."), nil
}

func forgetTool(a App, tx *review.Tx, args toolArgs) (string, error) {
	t, err := tx.Find(cmp.Or(args.Name, args.Signature), review.Where{Project: a.project(tx.View, ""), Only: true})
	if err != nil {
		return "", err
	}
	sk, reason := tx.Skill(t.Name), text.Cut(text.OneLine(args.Text), 500)
	isServed := slices.ContainsFunc(a.served(tx.View), func(served snapshot.Skill) bool { return served.Name == t.Name })
	switch isBarePitfall := t.Name == "" && t.Lesson != ""; {
	case tx.Waiting(t.Name) != nil && !sk.Live():
		return "", errors.New("that lesson is not in effect: it waits for the user's review, and is theirs to judge")
	case !isBarePitfall && !isServed:
		return "", fmt.Errorf("no skill %q applies here", t.Name)
	case !isBarePitfall && !sk.Automatic():
		return fmt.Sprintf("A person stands behind %s, so its removal waits for review. It is still in effect.", t.Name), tx.ProposeRemoval(sk, reason)
	}
	return fmt.Sprintf("Forgot %s.", t), tx.Forget(t, reason)
}
