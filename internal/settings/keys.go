package settings

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/text"
)

// Key describes one setting.
type Key struct {
	Name       string   `json:"key"`
	Meaning    string   `json:"meaning"`
	Min        int      `json:"min,omitempty"`
	Max        int      `json:"max,omitempty"`
	Choices    []string `json:"choices,omitempty"`
	Deployment bool     `json:"deploymentOnly,omitempty"`

	field any
}

const (
	ignoreKey   = "ignoreProjects"
	languageKey = "language"
)

func (s *Settings) keys() []Key {
	return []Key{
		{Name: "enabled", field: &s.Enabled, Meaning: "Off stops everything"},
		{Name: "autoCapture", field: &s.AutoCapture, Meaning: "Record failures and flows as they happen"},
		{Name: "autoDraft", field: &s.AutoDraft, Meaning: "Open proposals"},
		{Name: "autoPromote", field: &s.AutoPromote, Meaning: "Merge lessons that pass every check, as unreviewed"},
		{Name: "autoSync", field: &s.AutoSync, Meaning: "Pull the team's skills in the background, at most hourly"},
		{Name: "autoDistill", field: &s.AutoDistill, Meaning: "Distill in the background, at most weekly, as you last agreed to"},
		{Name: "repeatThreshold", field: &s.RepeatThreshold, Min: 1, Max: 20, Meaning: "Turns before a pitfall enters the digest"},
		{Name: "flowThreshold", field: &s.FlowThreshold, Min: 2, Max: 10, Meaning: "Turns before a flow is proposed"},
		{Name: "promptBudget", field: &s.PromptBudget, Max: MaxPromptBudget, Meaning: "Characters in the digest"},
		{Name: "summaryTopN", field: &s.SummaryTopN, Min: 1, Max: 20, Meaning: "Rows in each part of the summary"},
		{Name: "maxErrorChars", field: &s.MaxErrorChars, Min: 200, Max: 8000, Meaning: "Characters kept of each error"},
		{Name: "maxAutoSkills", field: &s.MaxAutoSkills, Max: 500, Meaning: "Unreviewed skills kept live; 0 is no cap"},
		{Name: "guard", field: &s.Guard, Meaning: "Deny write tools until the checklist index has been read"},
		{Name: "blockedTools", field: &s.BlockedTools, Meaning: "Tools that the guard denies, in place of write, edit and patch"},
		{Name: ignoreKey, field: &s.IgnoreProjects, Meaning: "Folder or origin patterns that are never captured or imported"},
		{Name: languageKey, field: &s.Language, Choices: []string{autoLanguage, "en", "zh"}, Meaning: "Language of generated text and the panel"},
		{Name: "rootDir", field: &s.RootDir, Deployment: true, Meaning: "Where retro stores everything"},
		{Name: "skillRank", field: &s.SkillRank, Max: 1000, Deployment: true, Meaning: "Rank of retro's skills in DSH; the lowest wins a clash"},
		{Name: "checklistDir", field: &s.ChecklistDir, Deployment: true, Meaning: "A folder of checklists to use in place of the store's"},
	}
}

// Names lists every key.
func Names() []string {
	var names []string
	for _, k := range new(Settings).keys() {
		names = append(names, k.Name)
	}
	return names
}

func (s *Settings) key(name string) (Key, error) {
	for _, k := range s.keys() {
		if strings.EqualFold(k.Name, name) {
			return k, nil
		}
	}
	hint := text.Suggest(name, Names())
	if hint == "" {
		hint = "; the keys are " + strings.Join(Names(), ", ")
	}
	return Key{}, &Invalid{fmt.Sprintf("unknown setting %q%s", name, hint)}
}

// Invalid is a refused key or value.
type Invalid struct{ reason string }

func (e *Invalid) Error() string { return e.reason }

// assign stores a JSON value in the key's field if it is allowed there.
func (k Key) assign(value json.RawMessage) error {
	if list, isList := k.field.(*[]string); isList {
		*list = nil // or decoding would write over the layer below
	}
	ok := string(value) != "null" && json.Unmarshal(value, k.field) == nil
	allowed := "true or false"
	switch field := k.field.(type) {
	case *int:
		ok = ok && k.Min <= *field && *field <= k.Max
		allowed = fmt.Sprintf("a whole number from %d to %d", k.Min, k.Max)
	case *[]string:
		ok = ok && !slices.Contains(*field, "")
		*field = project.SplitList(*field...)
		allowed = "a list of names"
	case *string:
		allowed = "text"
		if k.Choices != nil {
			ok = ok && slices.Contains(k.Choices, *field)
			allowed = "one of " + strings.Join(k.Choices, ", ")
		}
	}
	if !ok {
		return &Invalid{fmt.Sprintf("%s must be %s, not %s", k.Name, allowed, text.Cut(string(value), 60))}
	}
	return nil
}

// encode turns a value as people type it into JSON for this key.
func (k Key) encode(typed string) json.RawMessage {
	var value any = typed
	switch k.field.(type) {
	case *bool:
		if b, err := strconv.ParseBool(typed); err == nil {
			value = b
		}
	case *int:
		if n, err := strconv.Atoi(typed); err == nil {
			value = n
		}
	case *[]string:
		if strings.HasPrefix(typed, "[") {
			return json.RawMessage(typed)
		}
		value = project.SplitList(typed)
	}
	data, _ := json.Marshal(value)
	return data
}
