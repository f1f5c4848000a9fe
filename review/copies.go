package review

import (
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// A copy of a live skill is a branch of it. It brings its own changes, and undoes none that it has not seen.

// joinCopy makes a proposal of the live skill with the changes in p.Copied, or a conflict where they clash.
func (tx *Tx) joinCopy(p *store.Proposal) error {
	merged, conflicts, err := tx.mergeCopy(p, repo.Markers)
	if p.Tree = merged; len(conflicts) > 0 {
		p.Kind, p.Theirs = store.Conflict, p.Copied
		p.SetReason(words.Of("review.live-skill-ours-added", strings.Join(conflicts, ", ")))
	}
	return err
}

// keepUnseenChanges takes an agent's edit for a copy, since the skill may have changed after the agent read it.
// An edit that clashes with the latest change, or does nothing but undo it, is meant that way.
func (v *View) keepUnseenChanges(p *store.Proposal) {
	asCopy := *p
	asCopy.Copied = p.Tree
	if merged, conflicts, err := v.mergeCopy(&asCopy, repo.Markers); err == nil && len(conflicts) == 0 && merged != v.Skill(p.Name).Tree {
		p.Tree = merged
	}
}

func (v *View) mergeCopy(p *store.Proposal, winner repo.Side) (tree repo.Hash, conflicts []string, err error) {
	sk := v.Skill(p.Name)
	var sides merge.Sides
	if sides.Theirs, err = v.Folder(p.Copied); err != nil {
		return tree, nil, err
	}
	if sides.Ours, err = v.Folder(sk.Tree); err != nil {
		return tree, nil, err
	}
	// Both get the live skill's scope, so that to lack it is no change.
	if sides.Base = v.baseOfCopy(sk, p.From, sides.Theirs); sides.Base != nil {
		sides.Base, _ = v.asEditOf(sk, sides.Base, p.Origin) // a spoilt version serves as it is
	}
	if sides.Theirs, err = v.asEditOf(sk, sides.Theirs, p.Origin); err != nil {
		return tree, nil, err
	}
	merged, conflicts, err := check.Merge(v.Git(), p.Name, sides, winner)
	return v.Repo().PutFolder(merged), conflicts, err
}

// baseOfCopy returns the newest version that a copy shows it has seen, by holding most of the lines
// that came with it. To guess too old costs at worst a conflict; to guess too new would undo someone's work.
func (v *View) baseOfCopy(sk *store.Skill, from string, copied skill.Folder) (base skill.Folder) {
	inCopy, seen := copied.Lines(), map[string]bool{}
	for _, version := range v.Ancestry(sk.Name) {
		folder := v.FolderIfStored(version)
		lines, brought, held := folder.Lines(), 0, 0
		for line := range lines {
			if seen[line] {
				continue
			}
			if brought += len(line); inCopy[line] {
				held += len(line)
			}
		}
		maps.Copy(seen, lines)
		wasLastThere := from == sk.From && version == sk.Copied
		if base == nil || wasLastThere || 2*held > brought {
			base = folder
		}
	}
	return base
}

// descendsFrom reports whether a folder's SKILL.md is plainly one of the skill's versions, or grew from one.
func (v *View) descendsFrom(folder skill.Folder, sk *store.Skill) bool {
	doc := docOf(folder[skill.MainFile].Data)
	return slices.ContainsFunc(v.Ancestry(sk.Name), func(version repo.Hash) bool {
		earlier := docOf(v.MainText(version))
		// A description can outweigh a short body. That will do for one's own skill, but a teammate may have worded another alike.
		keepsSomeBody := earlier.Body == doc.Body || sharedPhrases(earlier.Body, doc.Body) >= likeSameSkill/2
		return (keepsSomeBody || !sk.Shared()) && likeness(earlier, doc) >= likeSameSkill
	})
}
