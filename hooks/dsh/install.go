package dsh

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// pluginName is the plugin's npm name.
const pluginName = "retro-dsh"

const plugin = host.PluginOf(name)

// rivals are the plugins that retro replaces. Their tool and command names clash with its own.
var rivals = []string{"dsh-retro", "dsh-ops-conventions"}

// profile is one of DSH's profiles.
type profile struct {
	name   string
	plugin string // how it depends on retro's plugin; empty if it does not
	rivals []string
}

func (p profile) dir() string     { return filepath.Join(dir(), "profiles", p.name) }
func (p profile) hasPlugin() bool { return p.plugin != "" }

// runsPlugin reports whether the profile has the plugin in that folder. A packaged plugin carries its own binary, and is as good.
func (p profile) runsPlugin(folder string) bool {
	if strings.HasSuffix(p.plugin, ".tgz") {
		return true
	}
	return p.hasPlugin() && files.Same(filepath.Join(p.dir(), "node_modules", pluginName), folder)
}

// switchedOffIn returns the user's patch that turns the plugin's row off, or "".
func (p profile) switchedOffIn() string {
	for _, folder := range []string{dir(), p.dir()} {
		var rows []struct {
			ID       string
			Disabled any // it may be an expression
		}
		patch := filepath.Join(folder, "cordis.patch.yml")
		data, _ := files.ReadLimited(patch, 1<<20)
		_ = yaml.Unmarshal(text.Decode(data), &rows) // DSH reports a broken patch itself
		for _, row := range rows {
			if row.ID == pluginName && row.Disabled == true {
				return patch
			}
		}
	}
	return ""
}

func existingProfiles() (profiles []profile) {
	manifests, _ := filepath.Glob(filepath.Join(escapeGlob(dir()), "profiles", "*", "package.json"))
	for _, path := range manifests {
		var manifest struct{ Dependencies map[string]string }
		_ = files.ReadJSON(path, &manifest) // DSH reports a broken profile itself
		p := profile{name: filepath.Base(filepath.Dir(path)), plugin: manifest.Dependencies[pluginName]}
		for dependency := range manifest.Dependencies {
			if slices.Contains(rivals, filepath.Base(dependency)) {
				p.rivals = append(p.rivals, dependency)
			}
		}
		slices.Sort(p.rivals)
		profiles = append(profiles, p)
	}
	return profiles
}

func escapeGlob(path string) string { return pattern.Get(`[*?[]`).ReplaceAllString(path, "[$0]") }

func pluginInUse() bool { return slices.ContainsFunc(existingProfiles(), profile.hasPlugin) }

func diagnose() (health host.Health) {
	if pluginInUse() {
		health.ConnectedBy = words.Of("dsh.packaged-plugin")
	}
	return health
}

// chooseProfiles returns the named profiles, else those that exist, else DSH's usual two.
func chooseProfiles(names []string) (chosen []profile, err error) {
	existing := existingProfiles()
	if len(names) == 0 && len(existing) > 0 {
		return existing, nil
	}
	if len(names) == 0 {
		names = []string{"web", "headless"}
	}
	for _, wanted := range names {
		if !pattern.Get(`^\w[\w.-]*$`).MatchString(wanted) {
			return nil, words.Error("dsh.not-name-profile", wanted)
		}
		if at := slices.IndexFunc(existing, func(p profile) bool { return p.name == wanted }); at >= 0 {
			chosen = append(chosen, existing[at])
		} else {
			chosen = append(chosen, profile{name: wanted})
		}
	}
	return chosen, nil
}

// plan writes the plugin under the root and adds it to DSH's profiles. The store's skills come from the plugin's provider.
func plan(p *setup.Plan) error {
	profiles, err := chooseProfiles(p.Profiles)
	if err != nil {
		return err
	}
	folder := plugin.Folder(p.Root)
	if p.Remove {
		planRemoval(p, profiles, folder)
		return addLearnSkill(p)
	}
	for _, profile := range profiles {
		for _, rival := range profile.rivals {
			p.Conflict(
				words.Of("dsh.profile-also-whose-tools", profile.name, rival),
				fmt.Sprintf("dsh plugin --profile %s remove %s", profile.name, rival))
		}
		if patch := profile.switchedOffIn(); patch != "" {
			p.Conflict(words.Of("dsh.switched-off", patch, profile.name), "")
		}
		if !profile.runsPlugin(folder) {
			p.Steps = append(p.Steps, profile.addStep(folder))
		}
	}
	if plugin.Write(p); len(p.Changes)+len(p.Steps) > 0 {
		p.Advise(words.Of("dsh.restart-dsh-if-running"))
	}
	return addLearnSkill(p) // last, since it needs no restart
}

func addLearnSkill(p *setup.Plan) error { return p.AddLearnSkill(filepath.Join(dir(), "skills")) }

func planRemoval(p *setup.Plan, profiles []profile, folder string) {
	for _, profile := range profiles {
		if profile.hasPlugin() {
			p.Steps = append(p.Steps, profile.removeStep())
		}
	}
	// DSH does not start while a profile links to a folder that is gone.
	p.StillInUse = pluginInUse
	p.OwnDir = folder
}

func (p profile) addStep(folder string) setup.Step {
	step := p.step("add", folder, words.Of(
		"dsh.add-folder-on-app",
		folder, p.dir(), pluginName, "link:"+filepath.ToSlash(folder), pluginName))
	step.Reason = words.Of("dsh.profile-lacks-plugin")
	return step
}

func (p profile) removeStep() setup.Step {
	return p.step("remove", pluginName, words.Of(
		"dsh.remove-on-app-plugin",
		pluginName, filepath.Join(p.dir(), "package.json")))
}

func (p profile) step(verb, what string, byHand words.Text) setup.Step {
	args := []string{"plugin", "--profile", p.name, verb, what}
	command := "dsh " + shell.Join(args)
	return setup.Step{Command: command, ByHand: words.Of("dsh.run", command, byHand), Run: func() error {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, "dsh", args...)
		cmd.WaitDelay = time.Second
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%w %s", err, text.Cut(text.OneLine(string(out)), 300))
		}
		return nil
	}}
}
