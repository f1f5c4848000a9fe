package codex

import (
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
)

var hooks = setup.Hooks{
	Host:        name,
	Events:      []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "Interrupt", "SubagentStart", "SubagentStop"},
	MaxTimeouts: map[string]int{"Interrupt": 3}, // with more, every session opens with an error
}

// policyFile is where a skill can hide itself from the model. Codex ignores disable-model-invocation.
const policyFile = "agents/openai.yaml"

var userInvokedOnly = map[string]string{policyFile: "policy:\n  allow_implicit_invocation: false\n"}

func offersManual(skillDir string) bool {
	var settings struct {
		Policy struct {
			AllowsImplicit *bool `yaml:"allow_implicit_invocation"`
		}
	}
	data, _ := files.ReadLimited(filepath.Join(skillDir, policyFile), skill.MaxFileBytes)
	_ = yaml.Unmarshal(data, &settings) // Codex too goes on without it
	return settings.Policy.AllowsImplicit == nil || *settings.Policy.AllowsImplicit
}

func hooksFile(h setup.Home) string  { return h.Path("hooks.json") }
func configFile(h setup.Home) string { return h.Path("config.toml") }

func plan(p *setup.Plan) error {
	var configs []string
	err := p.EachHome(dirVariable, usualDir, func(p *setup.Plan, h setup.Home) error {
		if !slices.ContainsFunc(configs, func(config string) bool { return files.Same(config, configFile(h)) }) {
			configs = append(configs, configFile(h))
		}
		if err := planHooks(p, h); err != nil {
			return err
		}
		if err := p.AddLearnSkill(h.SkillsDir()); err != nil {
			return err
		}
		return p.EditText(configFile(h), func(content string) (string, error) { return withServer(p, configFile(h), content) })
	})
	for _, config := range configs { // last, since homes may share either file
		p.Revise(config, func(content string) string { return withDecisionsMoved(p, content) })
	}
	return err
}

func planHooks(p *setup.Plan, h setup.Home) error {
	wanted := hooks
	if p.Windows {
		wanted.Launcher = setup.PowerShell
	}
	if p.InUse.Dir == h.Dir {
		p.HooksFile, h.Named = hooksFile(h), p.InUse.Named // trust depends on how Codex would find it now
	}
	return p.EditJSON(hooksFile(h), func(doc *setup.Document) {
		entries := doc.Hooks(p, wanted)
		if p.Remove {
			return
		}
		doc.NeedsPlainJSON(p, title)
		checkReadable(p, hooksFile(h), doc.Keys())
		if key := hooksSwitchedOffBy(h); key != "" {
			p.Conflict(words.Of("codex.false-under-features-retro", configFile(h), key), "")
		}
		if advice := awaitedTrust(h, entries); !advice.IsZero() {
			chore := setup.Chore{Command: name}
			if info, err := os.Stat(hooksFile(h)); err == nil {
				chore.Since = info.ModTime()
			}
			p.Await(advice, chore)
		}
	})
}

// hooksSwitchedOffBy names the feature that keeps Codex from running any hook, or "". Its present name overrides the former.
func hooksSwitchedOffBy(h setup.Home) string {
	var config struct{ Features map[string]any }
	readConfig(h, &config)
	for _, key := range []string{"hooks", "codex_hooks"} {
		if isOn, isSet := config.Features[key].(bool); isOn {
			break
		} else if isSet {
			return key
		}
	}
	return ""
}

// checkReadable notes what else makes Codex refuse a file with those top-level keys.
func checkReadable(p *setup.Plan, path string, keys []string) {
	refuse := func(what words.Text) { p.Conflict(words.Of("codex.codex-ignores-all-because", path, what), "") }
	if setup.HasBOM(path) {
		refuse(words.Of("codex.byte-order-mark-save"))
	}
	for i, key := range keys {
		switch {
		case key != "hooks" && key != "description":
			refuse(words.Of("codex.key", setup.Inline(key)))
		case slices.Contains(keys[:i], key):
			refuse(words.Of("codex.key-twice", setup.Inline(key)))
		}
	}
}
