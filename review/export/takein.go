package export

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// Expect readies a live skill's folder for the local files of the folder from. What
// stays local there only by an ignore file that does not come along must stay local here.
func (c *Copies) Expect(v *store.View, name, from string, local []skill.Local) error {
	if why := c.Trouble(name); !why.IsZero() {
		return why.Err()
	} else if !isFolder(c.dirOf(name)) {
		return words.Error("export.not-plain-folder", c.dirOf(name))
	}
	live := v.FolderIfStored(v.Skill(name).Tree)
	local = slices.DeleteFunc(slices.Clone(local), func(l skill.Local) bool { return live[l.Path].Data != nil })
	return keepLocal(c.dirOf(name), exposedBy(live, from, local))
}

// TakeIn empties the folder from into a skill's own. Git holds its files that are in the tree inGit,
// so those just go. Nothing is overwritten: what finds its place taken is kept, and a notice says where.
func (c *Copies) TakeIn(tx *store.Tx, name, from string, inGit repo.Hash) error {
	r, own := tx.Repo(), c.dirOf(name)
	if isFolder(own) {
		keepMode(from, own)
		if !inGit.IsZero() && r.Has(inGit) {
			for file, version := range r.Versions(inGit) {
				keepMode(filepath.Join(from, file), filepath.Join(own, file))
				_ = workDir{from, r}.remove(file, os.Remove, version) // what stays is moved or kept
			}
		}
		if err := c.moveInto(own, from); err != nil {
			return err
		}
	}
	if !files.IsThere(from) {
		return nil
	}
	if err := os.MkdirAll(c.root.Kept(), 0o700); err != nil {
		return err
	}
	if c.keep(tx, from, name); files.IsThere(from) {
		return words.Error("export.cannot-move-what-left", from)
	}
	return nil
}

// keepMode carries over the permissions that git does not hold, so that a private file stays private.
func keepMode(from, to string) {
	old, oldErr := os.Lstat(from)
	now, err := os.Lstat(to)
	if oldErr != nil || err != nil || old.Mode().Type() != now.Mode().Type() || old.Mode()&os.ModeSymlink != 0 {
		return
	}
	const owners = 0o700
	_ = os.Chmod(to, now.Mode().Perm()&(old.Mode().Perm()|owners))
}

func (c *Copies) movingFile() string { return c.root.State("moving") }

func (c *Copies) moveInto(own, from string) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(own, entry.Name())
		// Half of one .git or node_modules mixed with half of another would be neither.
		canBeJoined := entry.IsDir() && isFolder(target) && !skill.Litter(entry.Name())
		switch {
		case !files.IsThere(target):
			err = errors.Join(err, files.Move(source, target, c.movingFile()))
		case canBeJoined:
			err = errors.Join(err, c.moveInto(target, source))
		case files.Holds(target, source):
			err = errors.Join(err, os.RemoveAll(source))
		}
	}
	_ = os.Remove(from) // if it is empty
	return err
}
