package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host/hosttest"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
)

// scratchHome is one where no program of Claude Code can be found.
func scratchHome(t *testing.T) setup.Home {
	for _, variable := range []string{"HOME", "USERPROFILE", "PATH", dirVariable} {
		t.Setenv(variable, t.TempDir())
	}
	return setup.Home{Dir: dir(), Named: true}
}

// useVersion leaves a session of that release as the newest.
func useVersion(t *testing.T, release string, at time.Time) {
	path := filepath.Join(dir(), "projects", "app", release+".jsonl")
	lines := line("user", `"Hi"`, `,"version":"1.0.1"`) + line("user", `"Hi"`, `,"version":"`+release+`"`) + `{"type":"summary"}` + "\n"
	if err := files.Replace(path, []byte(lines)); err != nil || os.Chtimes(path, at, at) != nil {
		t.Fatal(err)
	}
}

func TestOnlyEventsThatTheReleaseKnowsAreNamed(t *testing.T) {
	h, record := scratchHome(t), setup.Connection{Program: "/bin/retro"}
	for i, c := range []struct {
		release, has, lacks, reason string
	}{
		{"", "PostToolUseFailure", "StopFailure", ""},
		{"2.1.358", "Interrupt", "", "does not use yet"},
		{"", "Interrupt", "", ""},
		{"2.1.118", "PostToolBatch", "Interrupt", "does not know the hook event Interrupt"},
		{"2.1.100", "StopFailure", "PostToolBatch", "deny rules included"},
		{"2.0.9", "SessionEnd", "PostToolUseFailure", "deny rules included"},
	} {
		if err := os.RemoveAll(h.Path("projects")); err != nil {
			t.Fatal(err)
		}
		if c.release != "" {
			useVersion(t, c.release, time.Now())
			useVersion(t, "2.1.999", time.Now().Add(-time.Hour))
		}
		p := hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Connection: record})
		record = p.Connection
		data, _ := os.ReadFile(h.Path("settings.json"))
		if hooks := gjson.GetBytes(data, "hooks").Map(); !hooks[c.has].Exists() || hooks[c.lacks].Exists() {
			t.Errorf("%d, %s: want %s and no %s; got %s", i, c.release, c.has, c.lacks, data)
		}
		if c.reason != "" && (!strings.Contains(p.Changes[0].Reason.En, c.reason) || p.Changes[0].IsOptional != (i == 1)) {
			t.Errorf("%s: the reason is %q", c.release, p.Changes[0].Reason)
		}
	}
	if hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Remove: true, Connection: record}); files.Exists(h.Path("settings.json")) {
		t.Error("the settings were left")
	}
}

func TestInstallAndUninstall(t *testing.T) {
	h := scratchHome(t)
	useVersion(t, "2.1.358", time.Now())
	settings, original := h.Path("settings.json"), "{\n  \"disableAllHooks\": true\n}\n"
	if err := files.Replace(settings, []byte(original)); err != nil {
		t.Fatal(err)
	}
	p := hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Readable: []string{"/r/lists", "C:/lists"}, Connection: setup.Connection{Program: "/bin/retro"}})
	installed, _ := os.ReadFile(settings)
	state, _ := os.ReadFile(stateFile(h))
	for got, want := range map[string]string{
		gjson.GetBytes(installed, "hooks.PostToolBatch.0.hooks.0.command").Str: "/bin/retro hook claude --root /r",
		gjson.GetBytes(installed, "permissions.allow|@ugly").Raw:               `["mcp__retro","Read(//r/lists/**)","Read(//c/lists/**)"]`,
		gjson.GetBytes(state, "mcpServers.retro.args|@ugly").Raw:               `["mcp","--root","/r"]`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if len(p.Advice) != 1 || !p.Advice[0].IsConflict() {
		t.Errorf("want disableAllHooks as a conflict; got %v", p.Advice)
	}
	hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Remove: true, Connection: p.Connection})
	if restored, _ := os.ReadFile(settings); string(restored) != original || files.Exists(stateFile(h)) {
		t.Errorf("uninstalling left %s, or the state file", restored)
	}
}

func TestTheFirstReleasesProfileStaysConnected(t *testing.T) {
	h, earlier := scratchHome(t), t.TempDir()
	p := hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Connection: setup.Connection{Program: "/bin/retro", SkillsDir: filepath.Join(earlier, "skills")}})
	if dirs := p.SkillsDirs(); len(dirs) != 2 || filepath.Dir(dirs[0]) != earlier || dirs[1] != h.SkillsDir() || !files.Exists(filepath.Join(earlier, ".claude.json")) {
		t.Errorf("got %v", dirs)
	}
}
