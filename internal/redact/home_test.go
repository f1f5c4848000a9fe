package redact

import (
	"path/filepath"
	"testing"
)

func TestAHomeInAnUnusualPlaceIsKnownWithEitherSeparator(t *testing.T) {
	dir := filepath.FromSlash("D:/people/ann")
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	for _, spelled := range []string{dir, filepath.ToSlash(dir)} {
		if got := Home(spelled + "/app"); got != "~/app" {
			t.Errorf("%s/app became %s", spelled, got)
		}
	}
}
