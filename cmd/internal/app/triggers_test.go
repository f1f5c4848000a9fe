package app

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	rt "github.com/retro/retro/review/reviewtest"
)

func TestCaptureRefusesAPathInNoProject(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a path with a drive is refused when it is parsed")
	}
	s, base := rt.New(t), t.TempDir()
	for _, dir := range []string{"app/.git", "other/.git", "notes"} {
		s.Check(os.MkdirAll(filepath.Join(base, dir), 0o700))
	}
	a := App{Root: s.Root, Dir: filepath.Join(base, "app")}
	for _, c := range []struct {
		when, project string
		refused       bool
	}{
		{"edit BASE/.bashrc", "", true},
		{"read 'BASE/notes/*.md'", ".", true},
		{"finish make if BASE/notes/**", "", true},
		{"edit BASE/notes/*.md", "../notes", false},
		{"edit BASE/other/gen/**", "", false},
		{"edit .BASE/.bashrc", "", false},
		{"edit /bin/**", "", false},
		{"edit /db/schema.sql", "", false},
	} {
		_, err := a.Capture(Note{Words: "Leave that file alone", Project: c.project, When: []string{strings.Replace(c.when, "BASE", base, 1)}})
		if c.refused {
			rt.Contains(t, c.when, err, "in no project")
		} else if err != nil {
			t.Errorf("%s: %v", c.when, err)
		}
	}
}
