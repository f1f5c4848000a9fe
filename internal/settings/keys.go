package settings

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Key describes one setting.
type Key struct {
	Name       string     `json:"key"`
	Meaning    words.Text `json:"meaning"` // set only in an Entry, since hooks list the keys too
	Min        int        `json:"min,omitempty"`
	Max        int        `json:"max,omitempty"`
	Choices    []string   `json:"choices,omitempty"`
	Deployment bool       `json:"deploymentOnly,omitempty"`

	field any
}

const (
	ignoreKey   = "ignoreProjects"
	languageKey = "language"
)

func (s *Settings) keys() []Key {
	return []Key{
		{Name: "enabled", field: &s.Enabled},
		{Name: "autoCapture", field: &s.AutoCapture},
		{Name: "autoDraft", field: &s.AutoDraft},
		{Name: "autoPromote", field: &s.AutoPromote},
		{Name: "autoSync", field: &s.AutoSync},
		{Name: "autoDistill", field: &s.AutoDistill},
		{Name: "repeatThreshold", field: &s.RepeatThreshold, Min: 1, Max: 20},
		{Name: "flowThreshold", field: &s.FlowThreshold, Min: 2, Max: 10},
		{Name: "promptBudget", field: &s.PromptBudget, Max: MaxPromptBudget},
		{Name: "summaryTopN", field: &s.SummaryTopN, Min: 1, Max: 20},
		{Name: "maxErrorChars", field: &s.MaxErrorChars, Min: 200, Max: 8000},
		{Name: "maxAutoSkills", field: &s.MaxAutoSkills, Max: 500},
		{Name: "guard", field: &s.Guard},
		{Name: "blockedTools", field: &s.BlockedTools},
		{Name: ignoreKey, field: &s.IgnoreProjects},
		{Name: languageKey, field: &s.Language, Choices: []string{autoLanguage, "en", "zh"}},
		{Name: "rootDir", field: &s.RootDir, Deployment: true},
		{Name: "skillRank", field: &s.SkillRank, Max: 1000, Deployment: true},
		{Name: "checklistDir", field: &s.ChecklistDir, Deployment: true},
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
	hint := cmp.Or(words.Suggest(name, Names()), words.Of("settings.keys", strings.Join(Names(), ", ")))
	return Key{}, &Invalid{words.Of("settings.unknown-setting", name, hint)}
}

// Invalid is a refused key or value.
type Invalid struct{ reason words.Text }

func (e *Invalid) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *Invalid) Wording() words.Text { return e.reason }

// assign stores a JSON value in the key's field if it is allowed there.
func (k Key) assign(value json.RawMessage) error {
	if list, isList := k.field.(*[]string); isList {
		*list = nil // or decoding would write over the layer below
	}
	ok := string(value) != "null" && json.Unmarshal(value, k.field) == nil
	switch field := k.field.(type) {
	case *int:
		ok = ok && k.Min <= *field && *field <= k.Max
	case *[]string:
		ok = ok && !slices.Contains(*field, "")
		*field = project.SplitList(*field...)
	case *string:
		if k.Choices != nil {
			ok = ok && slices.Contains(k.Choices, *field)
		}
	}
	if !ok {
		return &Invalid{words.Of("settings.must-not", k.Name, k.allowed(), text.Cut(string(value), 60))}
	}
	return nil
}

func (k Key) allowed() words.Text {
	switch k.field.(type) {
	case *bool:
		return words.Of("settings.true-false")
	case *int:
		return words.Of("settings.whole-number-from", k.Min, k.Max)
	case *[]string:
		return words.Of("settings.list-names")
	}
	if k.Choices != nil {
		return words.Of("settings.one", strings.Join(k.Choices, ", "))
	}
	return words.Of("settings.text")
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
