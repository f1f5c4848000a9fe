package team

import (
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/review/store"
)

// rejection is a source's change that a person turned down. The source keeps it, so its later changes come with it.
type rejection struct{ from, to skill.Folder }

func readRejections(v *store.View, rejected []*store.Proposal) (all []rejection) {
	for _, p := range rejected {
		if r := (rejection{v.FolderIfStored(p.Ours), v.FolderIfStored(p.Tree)}); len(r.from) > 0 && len(r.to) > 0 {
			all = append(all, r)
		}
	}
	return all
}

// returnsIn reports whether going from live to arriving adds a line that the rejected change added, or drops one that it dropped.
func (r rejection) returnsIn(live, arriving skill.Folder) bool {
	from, to, here, next := r.from.Lines(), r.to.Lines(), live.Lines(), arriving.Lines()
	return bothGain(from, to, here, next) || bothGain(to, from, next, here)
}

// bothGain reports whether some line is new both from a to b and from c to d.
func bothGain(a, b, c, d map[string]bool) bool {
	for line := range b {
		if !a[line] && d[line] && !c[line] {
			return true
		}
	}
	return false
}

func (c *comparison) bringsBackRejected(content version) bool {
	return len(content.folder) > 0 && slices.ContainsFunc(c.rejected, func(r rejection) bool { return r.returnsIn(c.live, content.folder) })
}

// keepRejected moves a rejection on to the remote's new version, which is the rejected one with an edit from here.
// It reports whether there was one to move.
func keepRejected(tx *store.Tx, source string, sent, offered *Move) bool {
	for _, d := range tx.Decisions() {
		if p := d.Proposal; p == nil || p.SourceName() != source || p.Name != sent.Name || p.Theirs != sent.over {
			continue
		}
		moved := *d.Proposal
		moved.Ours, moved.Tree, moved.Theirs, moved.Edited = tx.Skill(moved.Name).Tree, offered.tree, offered.theirs, false
		keepTheirs(tx, offered)
		if err := tx.Repo().Store(moved.Tree); err != nil { // so that it can be restored
			return false
		}
		tx.Undo(d)
		tx.Decide(&store.Decision{Reason: d.Reason, Proposal: &moved})
		return true
	}
	return false
}
