package guide

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestFoldersAreNamedFromTheTop(t *testing.T) {
	top := t.TempDir()
	for _, dir := range []string{"apps/web/src", "apps/docs"} {
		if err := os.MkdirAll(filepath.Join(top, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if got := (Files{top}).Folders("apps"); !slices.Equal(got, []string{"apps/docs", "apps/web"}) {
		t.Errorf("got %q", got)
	}
	if got := (Files{}).Folders("."); got != nil {
		t.Errorf("with no checkout, got %q", got)
	}
}
