package settings

import (
	"path/filepath"
	"slices"
	"testing"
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
