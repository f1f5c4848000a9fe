package export

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// leavingDir holds the folders that hosts no longer see, while what git has is taken out of them.
func (c *Copies) leavingDir() string { return filepath.Join(c.root.Kept(), ".leaving") }

// Remove takes a skill's folder out of the hosts' sight at once. What git
// does not hold is moved to a folder that a notice names.
func (c *Copies) Remove(tx *store.Tx, name string) {
	c.unsaved = true
	err := os.MkdirAll(c.leavingDir(), 0o700)
	if err == nil {
		err = files.Rename(c.dirOf(name), filepath.Join(c.leavingDir(), name))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.fail(name, words.Of("export.gone-from-main-folder", cause(err)))
		return
	}
	c.finishLeaving(tx)
	delete(c.Folders, name)
	delete(c.Strays, name)
}

// finishLeaving also finishes what a kill interrupted.
func (c *Copies) finishLeaving(tx *store.Tx) {
	entries, err := os.ReadDir(c.leavingDir())
	if err != nil {
		return
	}
	for _, entry := range entries {
		dir := filepath.Join(c.leavingDir(), entry.Name())
		if entry.IsDir() {
			c.strip(tx, dir, tx.Skill(entry.Name()))
			if os.Remove(dir) == nil {
				continue
			}
		}
		c.keep(tx, dir, entry.Name())
	}
	_, _ = os.Remove(c.leavingDir()), os.Remove(c.root.Kept()) // if they are empty
}

// strip removes the files that git can bring back.
func (c *Copies) strip(tx *store.Tx, dir string, sk *store.Skill) {
	r := tx.Repo()
	var known []repo.Versions
	for _, tree := range []repo.Hash{sk.Tree, sk.Last} {
		if !tree.IsZero() && r.Has(tree) {
			known = append(known, r.Versions(tree))
		}
	}
	if w := c.Folders[sk.Name]; w != nil && r.Has(w.Tree) {
		known = append(known, w.base(r))
	}
	for _, file := range pathsIn(known...) {
		var expected []repo.Version
		for _, versions := range known {
			expected = append(expected, versions[file])
		}
		_ = workDir{dir, r}.remove(file, os.Remove, expected...) // what stays is kept
	}
}

const maxNamed = 5

func (c *Copies) keep(tx *store.Tx, dir, name string) {
	target := filepath.Join(c.root.Kept(), name)
	for n := 2; ; n++ {
		if _, err := os.Lstat(target); err != nil {
			break
		}
		target = filepath.Join(c.root.Kept(), name+"."+strconv.Itoa(n))
	}
	if files.Move(dir, target, c.movingFile()) != nil {
		target = dir
	}
	if !isFolder(target) {
		tx.Notify("export.moved-link-folder-folder", name, target)
		return
	}
	var held []string
	entries, _ := os.ReadDir(target)
	for _, entry := range entries[:min(len(entries), maxNamed)] {
		held = append(held, entry.Name())
	}
	if len(entries) > maxNamed {
		held = append(held, "…")
	}
	tx.Notify("export.moved-what-git-does", name, strings.Join(held, ", "), target)
}
