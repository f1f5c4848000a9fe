package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host/hosttest"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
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

func hooksIn(path string) map[string]gjson.Result {
	data, _ := os.ReadFile(path)
	return gjson.GetBytes(data, "hooks").Map()
}

func manifest(h setup.Home) string {
	return filepath.Join(h.SkillsDir(), pluginName, ".claude-plugin", "plugin.json")
}

func TestTheSettingsNameNoEventThatAnOldReleaseRefuses(t *testing.T) {
	h, record := scratchHome(t), setup.Connection{Program: "/bin/retro"}
	for _, c := range []struct {
		recent, longAgo                   string
		inSettings, inPlugin, nowhere, is string
	}{
		{"", "", "PostToolUseFailure", "StopFailure PostToolBatch", "Interrupt", ""},
		{"2.1.358", "", "PostToolUseFailure", "StopFailure PostToolBatch Interrupt", "", "does not use yet"},
		{"2.1.358 2.1.200", "", "PostToolUseFailure", "PostToolBatch", "Interrupt", "does not know the hook event Interrupt"},
		{"2.1.358 2.0.9 2.1.100", "", "SessionEnd", "SubagentStart PostToolUseFailure Interrupt", "", "deny rules included"},
		{"2.1.358", "2.0.9", "SubagentStart PostToolUseFailure", "Interrupt", "", "does not use yet"},
		{"", "2.0.9", "SessionEnd", "PostToolUseFailure", "Interrupt", "deny rules included"},
	} {
		if err := os.RemoveAll(h.Path("projects")); err != nil {
			t.Fatal(err)
		}
		for i, release := range strings.Fields(c.recent) {
			useVersion(t, release, time.Now().AddDate(0, 0, -7*i))
		}
		if c.longAgo != "" {
			useVersion(t, c.longAgo, time.Now().AddDate(0, -2, 0))
		}
		p := hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Connection: record})
		record = p.Connection
		settings, plugin := hooksIn(settingsFile(h)), hooksIn(manifest(h))
		for event := range strings.FieldsSeq(c.inSettings + " " + c.inPlugin + " " + c.nowhere) {
			if settings[event].Exists() != strings.Contains(c.inSettings, event) || plugin[event].Exists() != strings.Contains(c.inPlugin, event) {
				t.Errorf("%v: %s is misplaced", c, event)
			}
		}
		if first := p.Changes[0]; !strings.Contains(first.Reason.En, c.is) || first.IsOptional != (c.is == "does not use yet") {
			t.Errorf("%v: the reason is %q", c, first.Reason)
		}
	}
	p := hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Remove: true, Connection: record})
	if err := p.RemoveOwn(); err != nil || files.Exists(settingsFile(h)) || files.Exists(h.SkillsDir()) {
		t.Error("the settings or the plugin were left:", err)
	}
}

func TestEveryProgramIsAsked(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	scratchHome(t)
	for folder, release := range map[string]string{
		os.Getenv("PATH"):              "2.1.358",
		home.Expand("~/.claude/local"): "2.0.32",
		home.Expand("~/.vscode/extensions/anthropic.claude-code-2.1.9-linux-x64/resources/native-binary"): "2.1.9",
	} {
		if err := errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\necho "+release), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	if got := fmt.Sprint(releasesInUse(nil)); got != "[2.0.32 2.1.9 2.1.358]" {
		t.Errorf("got %s", got)
	}
}

func TestLateEventsLeaveTheSettingsUnlessTheyAreTheUsers(t *testing.T) {
	h := scratchHome(t)
	useVersion(t, "2.1.358", time.Now())
	program := filepath.Join(t.TempDir(), "retro.exe")
	hooked := func(command string) string {
		return fmt.Sprintf(`[{"hooks":[{"type":"command","command":%q}]}]`, command)
	}
	earlier := `{"hooks":{"PostToolBatch":` + hooked("/bin/retro hook claude --root /r") + `,"StopFailure":` + hooked(filepath.ToSlash(program)+" hook claude") + `}}`
	if err := errors.Join(os.WriteFile(program, nil, 0o755), files.Replace(settingsFile(h), []byte(earlier))); err != nil {
		t.Fatal(err)
	}
	p := hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Connection: setup.Connection{Program: "/bin/retro"}})
	if !strings.Contains(p.Changes[0].Reason.En, "would ignore all of") {
		t.Errorf("the reason is %q", p.Changes[0].Reason)
	}
	settings, plugin := hooksIn(settingsFile(h)), hooksIn(manifest(h))
	if settings["PostToolBatch"].Exists() || !plugin["PostToolBatch"].Exists() || !settings["StopFailure"].Exists() || plugin["StopFailure"].Exists() {
		t.Errorf("got %v and %v", settings, plugin)
	}
}

func TestSomeoneElsesPluginIsLeftAlone(t *testing.T) {
	h, theirs := scratchHome(t), `{"name":"retro-hooks"}`
	if err := files.Replace(manifest(h), []byte(theirs)); err != nil {
		t.Fatal(err)
	}
	p := hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Connection: setup.Connection{Program: "/bin/retro"}})
	err := hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Remove: true, Connection: p.Connection}).RemoveOwn()
	if now, _ := os.ReadFile(manifest(h)); err != nil || string(now) != theirs || !strings.Contains(fmt.Sprint(p.Advice), "left alone") {
		t.Errorf("got %s, %v, %v", now, p.Advice, err)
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
		gjson.GetBytes(installed, "hooks.PostToolUse.0.hooks.0.command").Str: "/bin/retro hook claude --root /r",
		gjson.GetBytes(installed, "permissions.allow|@ugly").Raw:             `["mcp__retro","Read(//r/lists/**)","Read(//c/lists/**)"]`,
		gjson.GetBytes(state, "mcpServers.retro.args|@ugly").Raw:             `["mcp","--root","/r"]`,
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
