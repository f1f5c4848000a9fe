package setup

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

func apply(t *testing.T, path string, p *Plan) (Connection, int, error) {
	p.Root = "/root dir"
	err := p.EditJSON(path, func(doc *Document) {
		doc.Hooks(p, Hooks{Host: "claude", Events: []string{"Stop", "PreToolUse"}})
		doc.Strings(p, []string{"permissions", "allow"}, []string{"a", "b"})
	})
	for _, c := range p.Changes {
		if err := c.Apply(); err != nil {
			t.Fatal(err)
		}
	}
	return p.Connection, len(p.Changes), err
}

func FuzzUninstallRestoresEveryByte(f *testing.F) {
	for _, original := range []string{
		"", "{}", "{\n}\n", " { } ", "\xef\xbb\xbf{\r\n  \"a\": 1\r\n}\r\n", `{"hooks":{}}`, `{"hooks":{"Stop":[]},"hooks":{}}`, `{"hooks":{"Stop":[]},"permissions":{"allow":["a"]}}`, "{\n  // only a comment\n}",
		"{\n\t\"a\": 1, // one\n}", "{\n  \"url\": \"https://x\" // no comma\n}", `{"hooks": {"Stop": [{"hooks": []} /* c */ , ]}}`, "{\"permissions\":{\"allow\":[ // none\n]}}",
	} {
		f.Add(original)
	}
	f.Fuzz(func(t *testing.T, original string) {
		path := filepath.Join(t.TempDir(), "settings.json")
		if err := os.WriteFile(path, []byte(original), 0o600); err != nil {
			t.Fatal(err)
		}
		record, _, err := apply(t, path, &Plan{Connection: Connection{Program: "/opt/my tools/retro"}})
		installed, _ := os.ReadFile(path)
		if err != nil {
			if string(installed) != original {
				t.Fatalf("a refused file became %q", installed)
			}
			return
		}
		if _, err := hujson.Parse([]byte(strings.TrimPrefix(string(installed), bom))); err != nil || strings.Count(string(installed), "hook claude --root") != 2 {
			t.Fatalf("%q became %q: %v", original, installed, err)
		}
		record, changes, _ := apply(t, path, &Plan{Connection: record})
		_, _, err = apply(t, path, &Plan{Connection: record, Remove: true})
		if restored, _ := os.ReadFile(path); err != nil || changes != 0 || string(restored) != original {
			t.Errorf("%q came back as %q, after %d more changes: %v", original, restored, changes, err)
		}
	})
}

func TestCopiesStandInForLinks(t *testing.T) {
	makeLink = func(string, string) error { return errors.ErrUnsupported }
	defer func() { makeLink = files.Link }()
	root, dir := home.Root(t.TempDir()), filepath.Join(t.TempDir(), "skills")
	write := func(dir, name, content string) {
		if err := errors.Join(os.MkdirAll(filepath.Join(dir, name), 0o755), os.WriteFile(filepath.Join(dir, name, "SKILL.md"), []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	link := func(wanted ...string) (contents []string) {
		if _, err := Link(root, dir, wanted); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"a", "b"} {
			data, _ := os.ReadFile(filepath.Join(dir, name, "SKILL.md"))
			contents = append(contents, string(data))
		}
		return contents
	}
	write(root.Skills(), "a", "one")
	write(root.Skills(), "b", "one")
	link("a", "b")
	write(root.Skills(), "a", "two")
	write(dir, "b", "edited")
	if updated, removed := link("a", "b"), link(); !slices.Equal(updated, []string{"two", "edited"}) || !slices.Equal(removed, []string{"", "edited"}) {
		t.Errorf("got %q, then %q", updated, removed)
	}
	link("a")
	write(filepath.Join(dir, "a"), "node_modules", "the person's")
	if left := link(); left[0] != "two" {
		t.Error("a copy went with what a person had put into it")
	}
}
