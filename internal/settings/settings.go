// Package settings layers defaults, the deployment's config and settings.json.
package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/text"
)

// MaxPromptBudget is the longest digest that can be asked for.
const MaxPromptBudget = 8000

// Settings is the value in force for every key.
type Settings struct {
	Enabled, AutoCapture, AutoDraft, AutoPromote, AutoSync, Guard bool

	RepeatThreshold, FlowThreshold, PromptBudget, SummaryTopN int
	MaxErrorChars, MaxAutoSkills, SkillRank                   int

	BlockedTools, IgnoreProjects    []string
	Language, RootDir, ChecklistDir string

	layers map[string]string
}

// Layer is the keys that one source sets.
type Layer map[string]Value

// Value is a setting as JSON.
type Value = json.RawMessage

// Defaults returns the settings of a new root.
func Defaults() Settings {
	return Settings{
		Enabled: true, AutoCapture: true, AutoDraft: true, AutoPromote: true,
		RepeatThreshold: 2, FlowThreshold: 4, PromptBudget: 1200, SummaryTopN: 6,
		MaxErrorChars: 1400, MaxAutoSkills: 40, SkillRank: 250, Language: "auto",
		BlockedTools: []string{}, IgnoreProjects: []string{},
		layers: map[string]string{},
	}
}

const (
	deployment = "deployment"
	runtime    = "settings"
)

func file(root home.Root, layer string) string { return root.Path(layer + ".json") }

// Load reads the settings in force.
func Load(root home.Root) (Settings, error) {
	s := Defaults()
	for _, name := range []string{deployment, runtime} {
		var layer Layer
		if err := files.ReadJSON(file(root, name), &layer); err != nil {
			return Defaults(), fmt.Errorf("%w\nmend it, or start again with \"retro reset\"", err)
		}
		if err := s.apply(name, layer); err != nil {
			return Defaults(), fmt.Errorf("%s: %s\nmend it, or start again with \"retro reset\"", file(root, name), err.Error())
		}
	}
	return s, nil
}

func (s *Settings) apply(layerName string, layer Layer) error {
	for _, name := range slices.Sorted(maps.Keys(layer)) {
		k, err := s.key(name)
		if err != nil {
			return err
		}
		if k.Deployment && layerName != deployment {
			return &Invalid{k.Name + " can be set only in the config of the DSH plugin"}
		}
		if err := k.assign(layer[name]); err != nil {
			return err
		}
		s.layers[k.Name] = layerName
	}
	return nil
}

// Lang resolves the language setting against the locale.
func (s Settings) Lang() text.Lang {
	if s.Language != "auto" {
		return text.Lang(s.Language)
	}
	if strings.HasPrefix(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")), "zh") {
		return "zh"
	}
	return "en"
}

// Entry is a key with its value and the layer that set it.
type Entry struct {
	Key
	Value any    `json:"value"`
	Layer string `json:"layer"`
}

// Entries lists every key.
func (s Settings) Entries() []Entry {
	var entries []Entry
	for _, k := range s.keys() {
		entries = append(entries, Entry{k, reflect.ValueOf(k.field).Elem().Interface(), cmp.Or(s.layers[k.Name], "default")})
	}
	return entries
}

// Parse turns KEY=VALUE arguments into a layer.
func Parse(assignments []string) (Layer, error) {
	layer := Layer{}
	for _, a := range assignments {
		name, value, ok := strings.Cut(a, "=")
		if !ok {
			return nil, &Invalid{fmt.Sprintf("%q is not of the form KEY=VALUE", a)}
		}
		k, err := new(Settings).key(name)
		if err != nil {
			return nil, err
		}
		layer[k.Name] = k.encode(value)
	}
	return layer, nil
}

// Set writes all of changes to settings.json, or none if one is refused.
func Set(root home.Root, changes Layer) error {
	check := Defaults()
	if err := check.apply(runtime, changes); err != nil {
		return err
	}
	return rewrite(root, slices.Collect(maps.Keys(changes)), changes)
}

// Reset removes keys from settings.json; with no keys it removes them all.
func Reset(root home.Root, names []string) error {
	if len(names) == 0 {
		if err := os.Remove(file(root, runtime)); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	}
	for _, name := range names {
		if _, err := new(Settings).key(name); err != nil {
			return err
		}
	}
	return rewrite(root, names, nil)
}

func rewrite(root home.Root, remove []string, add Layer) error {
	var stored Layer
	if err := files.ReadJSON(file(root, runtime), &stored); err != nil {
		return err
	}
	layer := Layer{}
	for name, value := range stored {
		if !slices.ContainsFunc(remove, func(r string) bool { return strings.EqualFold(r, name) }) {
			layer[name] = value
		}
	}
	maps.Copy(layer, add)
	return files.Save(file(root, runtime), files.JSON(layer))
}

// Usable splits a foreign layer into the keys that are allowed and the reasons why the others are not.
func Usable(layer Layer, forDeployment bool) (Layer, error) {
	name := runtime
	if forDeployment {
		name = deployment
	}
	usable, refused := Layer{}, []error(nil)
	for _, key := range slices.Sorted(maps.Keys(layer)) {
		check := Defaults()
		if err := check.apply(name, Layer{key: layer[key]}); err != nil {
			refused = append(refused, err)
		} else {
			usable[key] = layer[key]
		}
	}
	return usable, errors.Join(refused...)
}

// Deploy records the DSH plugin's config, so that every other front agrees with it.
func Deploy(root home.Root, layer Layer) error {
	data := files.JSON(layer)
	if old, _ := os.ReadFile(file(root, deployment)); string(old) == string(data) || old == nil && len(layer) == 0 {
		return nil
	}
	return files.Save(file(root, deployment), data)
}

// Written reports whether a person has set the key in settings.json.
func (s Settings) Written(name string) bool { return s.layers[name] == runtime }
