package settings

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/retro/retro/internal/files"
)

func TestRelativeFoldersAreWrittenInFull(t *testing.T) {
	top := t.TempDir()
	here := filepath.Join(top, "shop")
	layer, err := Parse([]string{"ignoreProjects=.,./api/,../*-private,client/app,.hidden,~/x/../y", "guard=true"})
	want := []string{here, filepath.Join(here, "api"), filepath.Join(top, "*-private"), "client/app", ".hidden", "~/x/../y"}
	if got := layer.From(here); err != nil || !slices.Equal(got.ignored(), want) || len(got) != 2 {
		t.Errorf("got %s, %v", got, err)
	}
	if got := (Settings{IgnoreProjects: layer.ignored()}).Unmatchable(); len(got) != 3 {
		t.Errorf("got %q", got)
	}
}

func TestFullWidthFormsCountInTellingARelativeFolder(t *testing.T) {
	if got := (Settings{IgnoreProjects: []string{"．．／app", "～/x/../y"}}).Unmatchable(); !slices.Equal(got, []string{"．．／app"}) {
		t.Errorf("got %q", got)
	}
}

func TestAWorktreesFolderBringsItsCheckouts(t *testing.T) {
	top := files.Real(t.TempDir())
	for name, content := range map[string]string{"shop/.git/config": "", "fix/.git": "gitdir: ../shop/.git"} {
		if err := files.Replace(filepath.Join(top, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	if got := (Layer{}).ignoring([]string{"."}).From(filepath.Join(top, "fix")).ignored(); len(got) != 2 || !slices.ContainsFunc(got, func(dir string) bool { return filepath.Base(dir) == "shop" }) {
		t.Errorf("got %q", got)
	}
}
