package codex

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/hooks/host/hosttest"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
)

func current() setup.Home { return setup.Home{Dir: dir()} }

func withConfig(t *testing.T, content string) {
	t.Setenv("CODEX_HOME", t.TempDir())
	if err := files.Replace(configFile(current()), []byte(content)); err != nil {
		t.Fatal(err)
	}
}

func configText() string {
	data, _ := os.ReadFile(configFile(current()))
	return string(data)
}

func install(t *testing.T, program string, old setup.Connection) *setup.Plan {
	old.Program = program
	return hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Connection: old})
}

func TestInstallMoveAndUninstall(t *testing.T) {
	for _, original := range []string{
		"model = \"m\"\n", "model = \"m\"", "# mine\r\n[otel]\r\nx = 1\r\n",
		"mcp_servers = { a = { command = \"a\" } } # mine\n[tui]\n", "mcp_servers = {}\n", "mcp_servers.a.command = 'a'\n",
		"notes = '''\n" + marker + "\n[mcp_servers.retro]\ncommand = 1\n[mcp_servers.retro.env]\nkeep = this\n'''\n",
	} {
		withConfig(t, original)
		p := install(t, "/old/retro", setup.Connection{})
		p = install(t, "/new/retro", p.Connection)
		if got := configText(); !strings.Contains(got, `command = "/new/retro"`) || strings.Contains(got, "/old/") || !files.Exists(hooksFile(current())) {
			t.Errorf("after a move: %s", got)
		}
		if again := install(t, "/new/retro", p.Connection); len(again.Changes) != 0 {
			t.Errorf("a second install changed %s", again.Changes[0].Path)
		}
		hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Remove: true, Connection: p.Connection})
		if configText() != original || files.Exists(hooksFile(current())) {
			t.Errorf("%q came back as %q, or the hooks stayed", original, configText())
		}
	}
}

func TestAConfigThatIsNotOursIsLeftAlone(t *testing.T) {
	const foreign = "[mcp_servers.retro]\ncommand = \"other\"\n"
	withConfig(t, foreign)
	if p := install(t, "/bin/retro", setup.Connection{}); configText() != foreign || !strings.Contains(fmt.Sprint(p.Advice), "left alone") {
		t.Errorf("got %q, with %v", configText(), p.Advice)
	}
	withConfig(t, "model = ")
	if err := Host.Plan(&setup.Plan{}); err == nil || !strings.Contains(err.Error(), "not valid TOML") {
		t.Errorf("got %v", err)
	}
}

func TestWhatTheUserSetForOurServerOutlastsAMoveAndGoesWithIt(t *testing.T) {
	const before, after = "model = 'm'\n", "\n# the other one\n[mcp_servers.other]\ncommand = 'x'\n"
	const table = "\n[ mcp_servers . 'retro' ] # mine\n  command = %s\n  args = [\n'mcp',\n\n'--root', '/r',\n]\nnote = '''\n\n[x]\n'''\n"
	withConfig(t, before+fmt.Sprintf(table, "'/old'")+after+"\n[mcp_servers.retro.env]\nA = 'b'\n")
	p := install(t, "/new", setup.Connection{})
	if !strings.HasPrefix(configText(), before+fmt.Sprintf(table, `"/new"`)+after) {
		t.Errorf("after a move: %s", configText())
	}
	if hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Remove: true, Connection: p.Connection}); configText() != before+after {
		t.Errorf("after uninstalling: %q", configText())
	}
}

func TestTrustIsAwaitedUntilEachHookHasItAsItIs(t *testing.T) {
	// As Codex 0.177.4 hashes them.
	entries := map[string]setup.Entry{
		"135b12b96059d0e655b630a88769f6266c16551ca9f87dff738e72c4155a8172": {Event: "PreToolUse", Group: 1, Hook: `{"type":"command","command":"x","timeout":10}`},
		"000d3b72b1357a73162c887dc8ab7b4acd5ab08d9abff70c2ad983f3ec84463e": {Event: "Interrupt", Hook: `{"type":"command","command":"'/a b/é<r>' hook codex","timeout":3}`},
	}
	withConfig(t, "")
	for hash, e := range entries {
		state := func(file string, group int, rest string) string {
			return fmt.Sprintf("[hooks.state.'%s:%s:%d:0']\ntrusted_hash = 'sha256:%s\n", file, snakeCase(e.Event), group, rest)
		}
		file := hooksFile(current())
		for config, want := range map[string]string{
			state(file, e.Group, hash+"'"):                     "",
			state(file, e.Group, "0'"):                         "until you trust it",
			state(file, e.Group+1, hash+"'"):                   "until you trust it",
			state("/app/.codex/hooks.json", e.Group, hash+"'"): "until you trust it",
			state(file, e.Group, hash+"'\nenabled = false"):    "switched off",
		} {
			if err := files.Replace(configFile(current()), []byte(config)); err != nil {
				t.Fatal(err)
			}
			if got := awaitedTrust(current(), []setup.Entry{e}).En; (got == "") != (want == "") || !strings.Contains(got, want) {
				t.Errorf("%s: want %q; got %q", config, want, got)
			}
		}
	}
}

func TestAHooksFileThatCodexIgnoresIsAConflict(t *testing.T) {
	for content, want := range map[string]string{`{"version":1}`: `the key "version"`, `{"hooks":{},"hooks":{}}`: "twice", "{/**/}": "a comment", "\ufeff{}": "byte order"} {
		withConfig(t, "")
		if err := files.Replace(filepath.Join(dir(), "hooks.json"), []byte(content)); err != nil {
			t.Fatal(err)
		}
		if advice := install(t, "/bin/retro", setup.Connection{}).Advice[0]; !advice.IsConflict() || !strings.Contains(advice.Text.En, want) {
			t.Errorf("%s: got %v", content, advice)
		}
	}
}

func TestWhatTheUserDecidedFollowsAHookThatMoves(t *testing.T) {
	const ours, guard, off, fresh = `{"command":"/r/retro hook codex --root /r"}`, `{"command":"guard"}`, `{"command":"off"}`, `{"command":"fresh"}`
	group := func(hooks ...string) string { return `{"hooks":[` + strings.Join(hooks, ",") + `]}` }
	for _, c := range []struct {
		name, groups string
		isRemoval    bool
	}{
		{"later groups", group(ours) + "," + group(guard) + "," + group(fresh) + "," + group(off), true},
		{"retro's own group", group(off) + "," + group(ours, fresh, guard), true},
		{"a matcher that an upgrade leaves", `{"matcher":"Bash","hooks":[` + ours + "," + guard + "," + off + `]}`, false},
	} {
		for _, form := range []string{"[hooks.state.%s]\n%s\n", "hooks.state.%s.%s\n", "hooks.state.%s = { %s }\n"} {
			withConfig(t, "")
			file, content := hooksFile(current()), []byte(`{"hooks":{"PreToolUse":[`+c.groups+`]}}`)
			config := ""
			for _, e := range setup.UsersHooks(content, "none") {
				if decision := map[string]string{ours: "trusted_hash = 'ours'", guard: "trusted_hash = 'guard'", off: "enabled = false"}[e.Hook]; decision != "" {
					config += fmt.Sprintf(form, "'"+file+placeOf(e)+"'", decision)
				}
			}
			if err := errors.Join(files.Replace(file, content), files.Replace(configFile(current()), []byte(config))); err != nil {
				t.Fatal(err)
			}
			decisions := func() (states []string) {
				var parsed struct {
					Hooks struct{ State map[string]map[string]any }
				}
				readConfig(current(), &parsed)
				now, _ := os.ReadFile(file)
				for _, e := range setup.UsersHooks(now, name) {
					states = append(states, fmt.Sprint(e.Hook, parsed.Hooks.State[file+placeOf(e)]))
				}
				return states
			}
			before := fmt.Sprint(decisions())
			hosttest.Apply(t, &Host, &setup.Plan{Root: "/r", Remove: c.isRemoval, Connection: setup.Connection{Program: "/r/retro"}})
			if after := fmt.Sprint(decisions()); after != before || !strings.Contains(after, "trusted_hash:guard") {
				t.Errorf("%s: %s became %s, in\n%s", c.name, before, after, configText())
			}
		}
	}
}

func TestHooksThatAreSwitchedOffAreAConflict(t *testing.T) {
	for features, want := range map[string]bool{"hooks = false": true, "codex_hooks = false": true, "codex_hooks = false\nhooks = true": false, "apps = false": false} {
		withConfig(t, "[features]\n"+features+"\n")
		if advice := install(t, "/bin/retro", setup.Connection{}).Advice; advice[0].IsConflict() != want {
			t.Errorf("%s: got %v", features, advice)
		}
	}
}

func TestTrustGoesByThePathThatCodexUses(t *testing.T) {
	real, link := files.Real(t.TempDir()), filepath.Join(t.TempDir(), "link")
	if err := files.Link(real, link); err != nil {
		t.Skip(err)
	}
	if usual, named := trustedAs(setup.Home{Dir: link}), trustedAs(setup.Home{Dir: link, Named: true}); filepath.Dir(usual) != link || filepath.Dir(named) != filepath.FromSlash(real) {
		t.Errorf("got %s and %s", usual, named)
	}
}
