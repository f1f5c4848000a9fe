//go:build !windows

package files

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestACopyHoldsAllOfATree(t *testing.T) {
	from, to := t.TempDir(), filepath.Join(t.TempDir(), "copy")
	script := filepath.Join("bin", "run")
	err := errors.Join(os.Mkdir(filepath.Join(from, "bin"), 0o700), os.WriteFile(filepath.Join(from, script), []byte("a"), 0o700),
		os.Symlink("nowhere", filepath.Join(from, "link")), CopyTree(from, to))
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(filepath.Join(to, script)); err != nil || info.Mode().Perm() != 0o700 || !Holds(to, from) {
		t.Fatalf("the copy differs: %v, %v", info, err)
	}
	if err := os.Remove(filepath.Join(from, "link")); err != nil || !Holds(to, from) || Holds(from, to) {
		t.Errorf("a whole holds its part, and not the reverse: %v", err)
	}
	if err := os.WriteFile(filepath.Join(from, script), []byte("b"), 0o700); err != nil || Holds(to, from) {
		t.Errorf("a changed file passes as held: %v", err)
	}
}
