package export

import (
	"maps"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// change says that some files of a folder have come to stem from other versions.
type change struct {
	Skill string
	Tree  repo.Hash // the skill on main at the time
	Files repo.Versions
}

// Recover tells the manifest what a command did that was killed before saving it: the hand edits that
// it committed, and then the files that it wrote. Without that, the next edit is merged against a stale base.
// It comes before anything else changes main or the folders.
func (c *Copies) Recover(tx *store.Tx) error {
	r, renames := tx.Repo(), c.journal.done()
	if c.Main == tx.StoredMain() && len(renames) == 0 {
		return nil
	}
	for _, e := range tx.EditsFoundIn(c.ID, c.Main) {
		for _, name := range e.Skills {
			before, after := tx.Versions(e, name)
			// A live skill's folder that was not known stays so: nothing says which of main's files it had.
			if c.Folders[name] != nil || before.IsZero() {
				c.apply(r, change{name, after, changedFiles(r.Versions(before), r.Versions(after))})
			}
		}
	}
	for _, rename := range renames {
		if rename.IsFolder {
			c.Folders[rename.Skill] = &workingCopy{Tree: rename.Tree}
		}
		c.apply(r, rename.change)
	}
	if err := r.Err(); err != nil {
		return err
	}
	// It is saved at once, since this command may be killed too, and will start a journal of its own.
	c.unsaved = true
	return c.writeManifest(tx.View)
}

func (c *Copies) apply(r *repo.Repo, ch change) {
	if c.Folders[ch.Skill] == nil {
		c.Folders[ch.Skill] = &workingCopy{}
	}
	w := c.Folders[ch.Skill]
	if isOfAnotherHistory := !r.Has(ch.Tree) || !w.Tree.IsZero() && !r.Has(w.Tree); isOfAnotherHistory {
		return
	}
	base := w.base(r)
	maps.Copy(base, ch.Files)
	w.setBase(r, ch.Tree, base)
	w.Stamp = 0
}

// changedFiles gives a file that went the zero version.
func changedFiles(before, after repo.Versions) repo.Versions {
	changed := repo.Versions{}
	for _, path := range pathsIn(before, after) {
		if before[path] != after[path] {
			changed[path] = after[path]
		}
	}
	return changed
}
