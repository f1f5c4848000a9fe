package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/words"
)

func edited(t *testing.T, p *Plan, content string, edit func(*Document)) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := files.Replace(path, []byte(content)); err != nil {
		t.Fatal(err)
	}
	p.Root, p.Program = "/r", "/new/retro"
	if err := p.EditJSON(path, edit); err != nil {
		return err.Error()
	}
	if len(p.Changes) == 0 {
		return content
	}
	return string(p.Changes[0].After)
}

var onStop = Hooks{Host: "claude", Events: []string{"Stop"}}

func withRetroOnPath(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("TOOLS", dir)
	for _, name := range []string{"retro", "retro.exe"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o755); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOnlyAHookThatWorksStandsInForRetros(t *testing.T) {
	withRetroOnPath(t)
	for hook, standsIn := range map[string]bool{
		`"command":"\"$TOOLS/retro\" hook claude"`: true, `"command":"/old/gone/retro hook claude"`: false, `"command":"retro hook claude","async":true`: false,
	} {
		p := &Plan{}
		got := edited(t, p, `{"hooks":{"Stop":[{"hooks":[{`+hook+`}]}]}}`, func(d *Document) { d.Hooks(p, onStop) })
		if !strings.Contains(got, hook) || strings.Contains(got, "/new/retro") == standsIn {
			t.Errorf("%s became %s", hook, got)
		}
	}
}

func TestAHardLinkedFileStaysLinked(t *testing.T) {
	dir := t.TempDir()
	path, twin := filepath.Join(dir, "settings.json"), filepath.Join(dir, "twin.json")
	if err := files.Replace(path, []byte("long text")); err != nil {
		t.Fatal(err)
	} else if os.Link(path, twin) != nil {
		t.Skip("needs hard links")
	}
	err := FileEdit{Path: path, Before: []byte("long text"), After: []byte("short")}.Apply()
	entries, _ := os.ReadDir(dir)
	if got, _ := os.ReadFile(twin); err != nil || string(got) != "short" || len(entries) != 2 {
		t.Errorf("got %q and %v, %v", got, entries, err)
	}
}

func TestOnlyRetrosEntriesChange(t *testing.T) {
	withRetroOnPath(t)
	const ours, theirs = `{"command":"/old/retro hook claude --root /r"}`, `{"command":"./backup.sh"}`
	const script, typed = `{"command":"./backup.sh; retro hook claude"}`, `{"command":"retro hook claude"}`
	hooks := func(entries string) string { return `{"hooks":{"Stop":[{"hooks":[` + entries + `]}]}}` }
	server := func(fields string) string { return `{"a":1,"servers":{"retro":{` + fields + `}}}` }
	for _, c := range []struct {
		name, before, after string
		plan                Plan
	}{
		{name: "moved hook", before: hooks(theirs + "," + ours), after: hooks(theirs + "," + strings.Replace(ours, "old", "new", 1))},
		{name: "first in a shared group", plan: Plan{Remove: true}, before: hooks(ours + "," + theirs), after: hooks(theirs)},
		{name: "last in a shared group", plan: Plan{Remove: true}, before: hooks(theirs + "," + ours), after: hooks(theirs)},
		{name: "lost record", plan: Plan{Remove: true}, before: hooks(ours), after: `{}`},
		{name: "moved server", before: server(`"command":"/old","args":["mcp","--root","/x"],"env":{}`), after: server(`"command":"/new/retro","args":["mcp","--root","/r"],"env":{}`)},
		{name: "removed server", plan: Plan{Remove: true}, before: server(`"args":["mcp","--root","/r"]`), after: `{"a":1}`},
		{name: "foreign server", plan: Plan{Remove: true}, before: server(`"args":["mcp"]`), after: server(`"args":["mcp"]`)},
		{name: "the user's script", plan: Plan{Remove: true}, before: hooks(script + "," + ours), after: hooks(script)},
		{name: "typed by hand", before: hooks(typed), after: hooks(typed)},
		{name: "typed by hand, and left", plan: Plan{Remove: true}, before: hooks(typed), after: hooks(typed)},
		{name: "an event that is no longer wanted", before: `{"hooks":{"New":[{"hooks":[` + ours + `]}],"Stop":[{"hooks":[` + typed + `]}]}}`, after: hooks(typed)},
		{name: "under an overridden key", plan: Plan{Remove: true}, before: `{"hooks":{"Stop":[{"hooks":[` + ours + `]}]},"hooks":{}}`, after: `{"hooks":{},"hooks":{}}`},
	} {
		got := edited(t, &c.plan, c.before, func(d *Document) {
			if strings.Contains(c.name, "server") {
				d.Server(&c.plan, []string{"servers", "retro"}, nil)
			} else {
				d.Hooks(&c.plan, onStop)
			}
		})
		if got != c.after || (len(c.plan.Advice) > 0) != (c.name == "foreign server") {
			t.Errorf("%s: got %s, with %v", c.name, got, c.plan.Advice)
		}
	}
}

func TestHooksGoUnderTheKeyThatCounts(t *testing.T) {
	const first = `{"hooks":{"Stop":[]},`
	p := &Plan{}
	got := edited(t, p, first+`"hooks":{"Stop":[{"hooks":[{"command":"./backup.sh; retro hook claude"}]}]}}`, func(d *Document) { d.Hooks(p, onStop) })
	if !strings.HasPrefix(got, first) || !strings.Contains(got, `"./backup.sh; retro hook claude"`) || !strings.Contains(got, `"/new/retro hook claude --root /r"`) || len(p.Advice) != 1 {
		t.Errorf("got %s, with %v", got, p.Advice)
	}
}

func TestAFileOfAnotherShapeIsRefused(t *testing.T) {
	for content, want := range map[string]string{`{"hooks":`: "not valid JSON", `{"hooks":[]}`: `"/hooks" is not an object`, `{"hooks":{"Stop":1}}`: "is not a list"} {
		p := &Plan{}
		if got := edited(t, p, content, func(d *Document) { d.Hooks(p, onStop) }); !strings.Contains(got, want) || p.Changes != nil {
			t.Errorf("%s: got %s", content, got)
		}
	}
}

func TestAFileThatChangedMeanwhileIsNotWritten(t *testing.T) {
	p, path := &Plan{}, filepath.Join(t.TempDir(), "index.js")
	p.WriteOwn(path, []byte("ours"))
	if err := files.Replace(path, []byte("theirs")); err != nil {
		t.Fatal(err)
	}
	err := p.Changes[0].Apply()
	if now, _ := os.ReadFile(path); err == nil || string(now) != "theirs" {
		t.Errorf("got %q, %v", now, err)
	}
}

func TestConnectionsOfTheFirstReleaseAreRead(t *testing.T) {
	root := home.Root(t.TempDir())
	const stored = `{"codex":null,"claude":{"program":"/p","skillsDir":"/s","before":{"/f":"","/f#/hooks":"{ }"},"added":["a"]}}`
	if err := files.Replace(root.Path("hosts.json"), []byte(stored)); err != nil {
		t.Fatal(err)
	}
	connections, err := ReadConnections(root)
	if err != nil || len(connections) != 1 {
		t.Fatalf("got %v, %v", connections, err)
	}
	c := connections["claude"].Clone()
	if text, _ := c.Originals.emptyText("/f#/hooks"); text != "{ }" || !c.Originals.wasCreated("/f") || c.SkillsDir != "/s" || c.Added[0] != "a" {
		t.Errorf("got %+v", c)
	}
}

func TestAConflictSaysHowToRemoveIt(t *testing.T) {
	p := &Plan{}
	p.Advise(words.Plain("restart it"))
	p.Conflict(words.Plain("x clashes"), "drop x")
	if remark, conflict := p.Advice[0], p.Advice[1]; remark.IsConflict() || remark.String() != "restart it" || conflict.String() != "x clashes; remove it with: drop x" {
		t.Errorf("got %v", p.Advice)
	}
}

func TestAMatcherDoesNotNarrowRetrosEntry(t *testing.T) {
	const ours, theirs = `{"command":"/new/retro hook claude --root /r"}`, `{"command":"./backup.sh"}`
	for hooks, want := range map[string]string{ours: `[{"hooks":[` + ours + `]}]`, theirs + "," + ours: `[{"matcher":"Edit","hooks":[` + theirs + `]},`} {
		got := edited(t, &Plan{}, `{"hooks":{"Stop":[{"matcher":"Edit","hooks":[`+hooks+`]}]}}`, func(d *Document) { d.Hooks(&Plan{Root: "/r", Connection: Connection{Program: "/new/retro"}}, onStop) })
		if !strings.Contains(got, want) || strings.Count(got, "retro hook") != 1 {
			t.Errorf("%s became %s", hooks, got)
		}
	}
}
