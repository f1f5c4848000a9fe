package team

import (
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// MergeWithWinner does a conflict's merge again, with one side winning wherever the two disagree.
func MergeWithWinner(v *store.View, conflict *store.Proposal, winner repo.Side) (repo.Hash, error) {
	sk := v.Skill(conflict.Name)
	link := sk.Link(conflict.SourceName())
	theirs, err := mended(v, sk.Name, conflict.Theirs)
	if err != nil {
		return repo.Hash{}, err
	}
	// Two different skills are never mixed, and a removal has nothing to merge.
	bothExist := !conflict.Ours.IsZero() && !conflict.Theirs.IsZero()
	if areVersionsOfOne := bothExist && (standing{skill: sk, link: link}).isOneSkill(); !areVersionsOfOne {
		if winner == repo.Theirs {
			return theirs.tree, nil
		}
		return conflict.Ours, nil
	}
	ours, err := mendedIfPossible(v, sk.Name, conflict.Ours)
	if err != nil {
		return repo.Hash{}, err
	}
	merged, _, err := check.Merge(v.Git(), sk.Name, merge.Sides{Base: baseOf(v, sk.Name, link.Base).folder, Ours: ours, Theirs: theirs.folder}, winner)
	return v.Repo().PutFolder(merged), err
}
