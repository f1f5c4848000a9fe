// Package settings layers defaults, the deployment's config and settings.json.
package settings

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// MaxPromptBudget is the longest digest that can be asked for.
const MaxPromptBudget = 8000

// Settings is the value in force for every key.
type Settings struct {
	Enabled, AutoCapture, AutoDraft, AutoPromote, AutoSync, AutoDistill, Guard bool

	RepeatThreshold, FlowThreshold, PromptBudget, SummaryTopN int
	MaxErrorChars, MaxAutoSkills, SkillRank                   int

	BlockedTools, IgnoreProjects    []string
	Language, RootDir, ChecklistDir string

	sources    map[string]Source
	rootLocale text.Lang // what "auto" means in this root, once it is known
}

// Source is where a layer comes from.
type Source string

// The sources, each of which overrides the ones before it.
const (
	Default    Source = "default"
	Deployment Source = "deployment" // the DSH plugin's config
	Personal   Source = "settings"   // "retro set", or an edit by hand
)

// stored lists the sources that have a file.
var stored = []Source{Deployment, Personal}

func (source Source) file(root home.Root) string { return root.Path(string(source) + ".json") }

// Layer is the keys that one source sets.
type Layer map[string]Value

// Value is a setting as JSON.
type Value = json.RawMessage

// Defaults returns the settings of a new root.
func Defaults() Settings {
	return Settings{
		Enabled: true, AutoCapture: true, AutoDraft: true, AutoPromote: true,
		RepeatThreshold: 2, FlowThreshold: 4, PromptBudget: 1200, SummaryTopN: 6,
		MaxErrorChars: 1400, MaxAutoSkills: 40, SkillRank: 250, Language: autoLanguage,
		BlockedTools: []string{}, IgnoreProjects: []string{},
		sources: map[string]Source{},
	}
}

// Load reads the settings in force. It takes no lock.
func Load(root home.Root) (Settings, error) {
	s, _, err := load(root)
	return s, err
}

// load also returns the copies of the ignore list, with what each file holds of it just now.
func load(root home.Root) (Settings, ignoreState, error) {
	// Writers change the settings before the copies, so reading the copies first never misses a pattern.
	saved, err := readCopies(root)
	if err != nil {
		return Defaults(), ignoreState{}, err
	}
	s, state := Defaults(), ignoreState{saved: saved, now: ignoreLists{}}
	for _, source := range stored {
		layer, err := readLayer(root, source, saved)
		if err == nil {
			if err = s.apply(source, layer); err != nil {
				// Not wrapped: an Invalid means that the command was mistyped.
				err = words.Labelled(source.file(root), err).Err()
			}
		}
		if err != nil {
			return Defaults(), ignoreState{}, words.Error("common.hinted", err, source.howToMend())
		}
		state.now[source] = layer.ignored()
	}
	if arrived := without(saved.fromElsewhere(), s.IgnoreProjects); len(arrived) > 0 {
		s.IgnoreProjects, s.sources[ignoreKey] = union(s.IgnoreProjects, arrived), Personal
		state.now[Personal] = union(state.now[Personal], arrived)
		state.unsaved = true
	}
	if s.Language == autoLanguage {
		s.rootLocale = recordedLanguage(root)
	}
	return s, state, nil
}

func (source Source) howToMend() words.Text {
	if source == Deployment {
		return words.Of("settings.mend-dsh-plugin-config")
	}
	return words.Of("settings.mend-run-retro-doctor")
}

func (s *Settings) apply(source Source, layer Layer) error {
	for _, name := range slices.Sorted(maps.Keys(layer)) {
		k, err := s.key(name)
		if err != nil {
			return err
		}
		if k.Deployment && source != Deployment {
			return &Invalid{words.Of("settings.can-set-only-config", k.Name)}
		}
		// The ignore lists add up, so that no layer can hide a pattern of another.
		ignoredBelow := s.IgnoreProjects
		if err := k.assign(layer[name]); err != nil {
			return err
		}
		s.IgnoreProjects = union(ignoredBelow, s.IgnoreProjects)
		s.sources[k.Name] = source
	}
	return nil
}

// refusal says why a source may not hold a layer, or is nil if it may.
func (source Source) refusal(layer Layer) error {
	scratch := Defaults()
	return scratch.apply(source, layer)
}

// Written reports whether a person has set the key in settings.json.
func (s Settings) Written(name string) bool { return s.sources[name] == Personal }

// Entry is a key with its value and the layer that set it.
type Entry struct {
	Key
	Value any    `json:"value"`
	Layer Source `json:"layer"`
}

// Entries lists every key.
func (s Settings) Entries() []Entry {
	var entries []Entry
	for _, k := range s.keys() {
		k.Meaning = words.Of("settings.meaning." + k.Name)
		entries = append(entries, Entry{k, reflect.ValueOf(k.field).Elem().Interface(), cmp.Or(s.sources[k.Name], Default)})
	}
	return entries
}

// Parse turns KEY=VALUE arguments into a layer.
func Parse(assignments []string) (Layer, error) {
	layer := Layer{}
	for _, a := range assignments {
		name, value, ok := strings.Cut(a, "=")
		if !ok {
			return nil, &Invalid{words.Of("settings.not-form-key-value", a)}
		}
		k, err := new(Settings).key(name)
		if err != nil {
			return nil, err
		}
		layer[k.Name] = k.encode(value)
	}
	return layer, nil
}
