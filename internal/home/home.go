// Package home finds retro's root folder and names what lies in it.
package home

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/words"
)

// Root is the absolute path of the folder that holds everything retro stores.
type Root string

const pointerFile = "location"

// Host returns a host's own folder: the value of variable, else name in the home folder.
func Host(variable, name string) string {
	if dir := os.Getenv(variable); dir != "" {
		return Expand(dir)
	}
	return Expand("~/" + name)
}

// Expand makes path absolute and resolves a leading "~".
func Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		if dir, err := os.UserHomeDir(); err == nil {
			return filepath.Join(dir, path[1:])
		}
		return path
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func standard() string { return filepath.Join(Host("DSH_HOME", ".dsh"), "retro") }

// Find returns the root: override, else RETRO_HOME, else where the standard root points.
func Find(override string) (Root, error) {
	dir := cmp.Or(override, os.Getenv("RETRO_HOME"))
	if dir == "" {
		pointer, _ := os.ReadFile(filepath.Join(standard(), pointerFile))
		dir = cmp.Or(strings.TrimSpace(string(pointer)), standard())
	}
	if dir = Expand(dir); !filepath.IsAbs(dir) {
		return "", words.Error("home.cannot-find-home-folder")
	}
	return Root(dir), nil
}

// Point makes later commands find r without being told.
func (r Root) Point() error {
	if string(r) == standard() {
		return r.Unpoint()
	}
	return files.Save(filepath.Join(standard(), pointerFile), []byte(r+"\n"))
}

// Unpoint removes the pointer to another root, if r is the standard one.
func (r Root) Unpoint() error {
	if err := os.Remove(r.Path(pointerFile)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

// Create makes the root and its state folder.
func (r Root) Create() error {
	if err := os.MkdirAll(r.State(), 0o700); err != nil {
		return words.Error("home.cannot-create-retro-folder", err)
	}
	return nil
}

// Path names something directly under the root.
func (r Root) Path(parts ...string) string {
	return filepath.Join(append([]string{string(r)}, parts...)...)
}

// Repo is the bare git repository.
func (r Root) Repo() string { return r.Path("repo.git") }

// Skills holds main's skills as plain files.
func (r Root) Skills() string { return r.Path("skills") }

// Checklists holds main's checklists as plain files.
func (r Root) Checklists() string { return r.Path("checklists") }

// AddedFrom is the file that says where added skills lie.
func (r Root) AddedFrom() string { return r.State("added-from.json") }

// Kept holds the files that git did not have when their skill went.
func (r Root) Kept() string { return r.Path("kept") }

// State names something in the folder of derived and short-lived files.
func (r Root) State(parts ...string) string { return r.Path(append([]string{"state"}, parts...)...) }
