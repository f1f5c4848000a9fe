package skill

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/internal/files"
)

// laidOut makes files, and links where the content starts with "-> ".
func laidOut(t *testing.T, entries map[string]string) (top string) {
	top = t.TempDir()
	for name, content := range entries {
		path := filepath.Join(top, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(content, "-> "); err == nil && isLink {
			if err := os.Symlink(filepath.FromSlash(target), path); err != nil || !files.IsLink(path) {
				t.Skip("links cannot be made here:", err)
			}
		} else if err != nil || os.WriteFile(path, []byte(content), 0o644) != nil {
			t.Fatal("cannot write", name)
		}
	}
	return top
}

func TestNoLinkLeadsRoundAnIgnoreFile(t *testing.T) {
	top := laidOut(t, map[string]string{
		"dot/.git/HEAD": "", "dot/.gitignore": "/skills/x/there.json\nprivate.txt\n", "dot/private.txt": "", "dot/public.txt": "",
		"dot/skills/x/SKILL.md": "", "dot/skills/x/there.json": "", "dot/skills/x/here.json": "", "dot/skills/x/.env": "",
		"dot/skills/x/to-ignored": "-> there.json", "dot/skills/x/to-env": "-> .env",
		"dot/skills/x/to-private": "-> ../../private.txt", "dot/skills/x/to-public": "-> ../../public.txt",
		"home/.gitignore": "here.json\n", "home/x": "-> ../dot/skills/x",
	})
	listing, err := List(filepath.Join(top, "home", "x"), ListOptions{InCheckout: true})
	if err != nil {
		t.Fatal(err)
	}
	read := listing.Read()
	maps.Copy(read, listing.ReadLinked(func(string) bool { return true }))
	if got := slices.Sorted(maps.Keys(read)); !slices.Equal(got, []string{"SKILL.md", "to-public"}) {
		t.Errorf("read %q", got)
	}
}

func TestEnvironmentFilesAreKnownByName(t *testing.T) {
	for name, want := range map[string]bool{
		".env": true, "PROD.env": true, "prod.env.bak": true, ".env.example.local": true, ".env.production": true,
		".env.example": false, "load.env.sh": false, ".environment": false,
	} {
		if isEnvironmentFile(name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
