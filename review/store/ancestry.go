package store

import (
	"slices"

	"github.com/retro/retro/repo"
)

// Ancestry lists, oldest first, what a live skill has held and the copies that were merged into it.
// It leaves out another skill that had the name before, and what a purge has erased.
func (v *View) Ancestry(name string) (versions []repo.Hash) {
	var life []LogEntry
	for _, e := range v.StandingLogOf(name) {
		life = append(life, e)
		before, after := v.Versions(e, name)
		if wasCreated := before.IsZero() && !after.IsZero() && e.Action != ActionRestore; wasCreated {
			break
		}
	}
	for _, e := range slices.Backward(life) {
		_, after := v.Versions(e, name)
		for _, version := range []repo.Hash{v.recordAt(e.Commit, name).Copied, after} {
			if !version.IsZero() && !slices.Contains(versions, version) && v.repo.Has(version) {
				versions = append(versions, version)
			}
		}
	}
	return versions
}

// KeepCopy keeps a copy as it came, so that the next one from the same place can be merged against it.
func (tx *Tx) KeepCopy(name string, tree repo.Hash) {
	tx.drafts.edits.PutTree(copiedPath(name), tree)
}
