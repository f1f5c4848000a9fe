package dsh

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/templates"
)

// Package is the plugin's npm name.
const Package = "retro-dsh"

// rivals are the plugins that retro replaces. Their tool and command names clash with its own.
var rivals = []string{"dsh-retro", "dsh-ops-conventions"}

// Installer writes the plugin under the root and adds it to DSH's profiles. Skills come from the plugin's provider.
var Installer = setup.Host{Name: Name, Title: "DeepSeek Harness", Dir: Dir, Plan: plan}

// Profile is one of DSH's profiles.
type Profile struct {
	Name   string
	Plugin string // how it depends on retro's plugin; empty if it does not
	Rivals []string
}

// Profiles lists the profiles that exist.
func Profiles() (profiles []Profile) {
	manifests, _ := filepath.Glob(filepath.Join(escapeGlob(Dir()), "profiles", "*", "package.json"))
	for _, path := range manifests {
		var manifest struct{ Dependencies map[string]string }
		_ = files.ReadJSON(path, &manifest) // DSH reports a broken profile itself
		p := Profile{Name: filepath.Base(filepath.Dir(path)), Plugin: manifest.Dependencies[Package]}
		for name := range manifest.Dependencies {
			if slices.Contains(rivals, filepath.Base(name)) {
				p.Rivals = append(p.Rivals, name)
			}
		}
		slices.Sort(p.Rivals)
		profiles = append(profiles, p)
	}
	return profiles
}

func escapeGlob(path string) string { return pattern.Get(`[*?[]`).ReplaceAllString(path, "[$0]") }

func plan(p *setup.Plan) error {
	dir := p.Root.Path("dsh-plugin")
	known := Profiles()
	profiles := known
	if len(p.Profiles) > 0 || len(profiles) == 0 {
		wanted := p.Profiles
		if len(wanted) == 0 {
			wanted = []string{"web", "headless"}
		}
		profiles = nil
		for _, name := range wanted {
			if !pattern.Get(`^\w[\w.-]*$`).MatchString(name) {
				return fmt.Errorf("%q is not the name of a profile", name)
			}
			profiles = append(profiles, Profile{Name: name})
			if at := slices.IndexFunc(known, func(k Profile) bool { return k.Name == name }); at >= 0 {
				profiles[len(profiles)-1] = known[at]
			}
		}
	}
	for _, profile := range profiles {
		for _, rival := range profile.Rivals {
			if !p.Remove {
				p.Advice = append(p.Advice, fmt.Sprintf("profile %s also has %s, whose tools and commands clash with retro's; remove it with: dsh plugin --profile %[1]s remove %[2]s", profile.Name, rival))
			}
		}
		// A packaged plugin carries its own binary, and is as good as the linked folder.
		linked := strings.HasSuffix(profile.Plugin, ".tgz") || profile.Plugin != "" && files.Same(filepath.Join(Dir(), "profiles", profile.Name, "node_modules", Package), dir)
		if p.Remove && profile.Plugin != "" {
			p.Steps = append(p.Steps, pluginStep(profile.Name, "remove", Package, dir))
		} else if !p.Remove && !linked {
			p.Steps = append(p.Steps, pluginStep(profile.Name, "add", dir, dir))
		}
	}
	if p.Remove {
		// DSH does not start while a profile links to a folder that is gone.
		p.Finish = func() (stillUsed bool, err error) {
			if slices.ContainsFunc(Profiles(), func(k Profile) bool { return k.Plugin != "" }) {
				return true, nil
			}
			return false, os.RemoveAll(dir)
		}
		return nil
	}
	return writePlugin(p, dir)
}

func writePlugin(p *setup.Plan, dir string) error {
	entries, err := fs.ReadDir(templates.Files, "dsh")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		data, err := templates.Files.ReadFile("dsh/" + entry.Name())
		if err != nil {
			return err
		}
		p.Own(filepath.Join(dir, entry.Name()), data)
	}
	p.Own(filepath.Join(dir, "launch.json"), files.JSON(map[string]string{"program": p.Program, "root": string(p.Root)}))
	if len(p.Changes)+len(p.Steps) > 0 {
		p.Advice = append(p.Advice, "restart DSH if it is running")
	}
	return nil
}

func pluginStep(profile, verb, what, dir string) setup.Step {
	args := []string{"plugin", "--profile", profile, verb, what}
	command := "dsh " + shell.Join(args)
	folder := filepath.Join(Dir(), "profiles", profile)
	byHand := fmt.Sprintf("add the folder %s on the app's plugin page; or, in %s, put %q: %q under \"dependencies\" and %q at the end of \"dsh.profile.bundles\" in package.json, and run \"pnpm install\"",
		dir, folder, Package, "link:"+filepath.ToSlash(dir), Package)
	if verb == "remove" {
		byHand = fmt.Sprintf("remove %s on the app's plugin page, or from \"dependencies\" and \"dsh.profile.bundles\" in %s; then run \"retro uninstall dsh\" again", Package, filepath.Join(folder, "package.json"))
	}
	return setup.Step{Command: command, ByHand: "run: " + command + "\nor " + byHand, Run: func() error {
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
