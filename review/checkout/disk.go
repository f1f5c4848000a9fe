package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/words"
)

// stageDir is where things are built before one rename puts them in place. No host looks there.
const stageDir = files.TempPrefix + "export"

func (c *Checkout) abs(path string) string { return filepath.Join(c.top, filepath.FromSlash(path)) }

// resolved follows the links in a path, of which the end need not exist yet.
func resolved(path string) string {
	const maxLinks = 40
	rest := ""
	for links := 0; links < maxLinks && path != filepath.Dir(path); {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(real, rest)
		}
		target, err := os.Readlink(path)
		switch {
		case err != nil:
			path, rest = filepath.Dir(path), filepath.Join(filepath.Base(path), rest)
		case filepath.IsAbs(target):
			path, links = target, links+1
		default:
			path, links = filepath.Join(filepath.Dir(path), target), links+1
		}
	}
	return filepath.Join(path, rest)
}

// within returns where a path leads, and refuses one that leaves the project's own files.
func (c *Checkout) within(path string) (string, error) {
	real := resolved(c.abs(path))
	isIn := func(dir string) bool {
		relative, err := filepath.Rel(dir, real)
		return err == nil && filepath.IsLocal(relative)
	}
	if !isIn(c.top) || isIn(c.abs(".git")) {
		return "", words.Error("checkout.leads-out-project-through", path)
	}
	return real, nil
}

// clearStage removes what a killed export left.
func (c *Checkout) clearStage() error { return os.RemoveAll(c.abs(stageDir)) }

// staged returns a free path on the stage.
func (c *Checkout) staged() (string, error) {
	path := filepath.Join(c.abs(stageDir), "next")
	return path, errors.Join(os.RemoveAll(path), os.MkdirAll(c.abs(stageDir), 0o755))
}

// putInPlace lets build make a file or a folder on the stage, and renames it to path.
func (c *Checkout) putInPlace(path string, build func(staged string) error) error {
	staged, err := c.staged()
	if err == nil {
		err = build(staged)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err != nil {
		return err
	}
	return files.Rename(staged, path)
}

// replaceFile swaps in a whole file, durably, since a page holds people's own text too.
func (c *Checkout) replaceFile(path string, data []byte, mode fs.FileMode) error {
	return c.putInPlace(path, func(staged string) error {
		return errors.Join(files.WriteNew(staged, data), os.Chmod(staged, mode))
	})
}

// removeIfEmpty removes dir and then each folder above it, up to but without stop, for as long as they hold nothing.
func removeIfEmpty(dir, stop string) {
	for ; len(dir) > len(stop); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			return
		}
	}
}
