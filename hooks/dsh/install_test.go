package dsh

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/hooks/host/hosttest"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// withProfiles makes a DSH folder with those dependencies in each profile, and returns retro's root.
func withProfiles(t *testing.T, dependencies map[string]string) home.Root {
	t.Setenv("DSH_HOME", filepath.Join(t.TempDir(), "odd [name]"))
	t.Setenv("PATH", "")
	for name, list := range dependencies {
		if err := files.Replace(filepath.Join(dir(), "profiles", name, "package.json"), []byte(`{"dependencies":{`+list+`}}`)); err != nil {
			t.Fatal(err)
		}
	}
	return home.Root(t.TempDir())
}

// stepsOf lists each step as "PROFILE VERB".
func stepsOf(p *setup.Plan) (steps []string) {
	for _, step := range p.Steps {
		steps = append(steps, strings.Join(strings.Fields(step.Command)[3:5], " "))
	}
	return steps
}

func TestAFirstInstallWritesThePluginForTheUsualProfiles(t *testing.T) {
	root := withProfiles(t, nil)
	p := hosttest.Apply(t, &Host, &setup.Plan{Root: root, Connection: setup.Connection{Program: "/bin/retro"}})
	var launch struct{ Program, Root string }
	if err := files.ReadJSON(root.Path("dsh-plugin", "launch.json"), &launch); err != nil || launch.Program != "/bin/retro" || !files.Exists(root.Path("dsh-plugin", "index.js")) {
		t.Errorf("got %+v, %v", launch, err)
	}
	if !slices.Equal(stepsOf(p), []string{"web add", "headless add"}) || Host.Diagnose().ConnectedBy.En != "" {
		t.Errorf("got %q", stepsOf(p))
	}
	if err := p.Steps[0].Run(); err == nil || !strings.Contains(p.Steps[0].ByHand.En, "pnpm install") {
		t.Errorf("with no dsh on PATH, want an error and the way by hand; got %v", err)
	}
}

func TestExistingProfiles(t *testing.T) {
	root := withProfiles(t, map[string]string{"packaged": `"retro-dsh":"file:retro.tgz"`, "crowded": `"@old/dsh-retro":"1"`, "moved": `"retro-dsh":"link:/gone"`})
	p := hosttest.Apply(t, &Host, &setup.Plan{Root: root})
	if !slices.Equal(stepsOf(p), []string{"crowded add", "moved add"}) || p.Advice[0].Removal != "dsh plugin --profile crowded remove @old/dsh-retro" {
		t.Errorf("got %q, with %v", stepsOf(p), p.Advice)
	}
	p = hosttest.Apply(t, &Host, &setup.Plan{Root: root, Remove: true, Connection: setup.Connection{Profiles: []string{"moved", "crowded"}}})
	if !slices.Equal(stepsOf(p), []string{"moved remove"}) || !p.StillInUse() || Host.Diagnose().ConnectedBy.En == "" {
		t.Errorf("got %q", stepsOf(p))
	}
	if err := Host.Plan(&setup.Plan{Root: root, Connection: setup.Connection{Profiles: []string{"--force"}}}); err == nil {
		t.Error("a flag passed as a profile's name")
	}
}

func TestAPluginThatIsSwitchedOffIsReported(t *testing.T) {
	root := withProfiles(t, map[string]string{"web": `"retro-dsh":"file:retro.tgz"`})
	for patch, isOff := range map[string]bool{
		"- id: retro-dsh\n  disabled: true\n": true,
		"- id: other\n  disabled: true\n- id: retro-dsh\n  config: {root: !!js dshHomePath('retro')}\n": false,
	} {
		if err := files.Replace(filepath.Join(dir(), "cordis.patch.yml"), []byte(patch)); err != nil {
			t.Fatal(err)
		}
		advice := hosttest.Apply(t, &Host, &setup.Plan{Root: root}).Advice
		if slices.ContainsFunc(advice, func(a setup.Advice) bool { return strings.Contains(a.Text.En, "plugin off") }) != isOff {
			t.Errorf("%q gives %v", patch, advice)
		}
	}
}
