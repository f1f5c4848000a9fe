package team

import (
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// SettleConflict returns a conflict's content with one side winning wherever the two disagree.
func SettleConflict(tx *store.Tx, conflict *store.Proposal, winner repo.Side) (repo.Hash, error) {
	if !conflict.Edited {
		return mergeWithWinner(tx.View, conflict, winner)
	}
	// The sides that a person sees are those in their own work.
	work, err := tx.Folder(conflict.Tree)
	if settled, found := merge.Choose(work, winner); found || err != nil {
		return tx.Repo().PutFolder(settled), err
	}
	tx.Notify("your saved merge of %s was set aside; \"retro git show %s:%s\" prints it", conflict.Name, conflict.Tree.Short(), check.MainFile(conflict.Name))
	return mergeWithWinner(tx.View, conflict, winner)
}

func mergeWithWinner(v *store.View, conflict *store.Proposal, winner repo.Side) (repo.Hash, error) {
	sk := v.Skill(conflict.Name)
	theirs, err := mended(v, sk.Name, conflict.Theirs)
	if err != nil {
		return repo.Hash{}, err
	}
	whole := conflict.Ours
	if winner == repo.Theirs {
		whole = theirs.tree
	}
	base := baseOf(v, sk).folder
	bothExist := !conflict.Ours.IsZero() && !conflict.Theirs.IsZero()
	if !bothExist || base == nil || !linkOf(sk).Joined() {
		return whole, nil
	}
	ours, err := v.Folder(conflict.Ours)
	if err != nil {
		return repo.Hash{}, err
	}
	merged, _, err := merge.Folders(v.Git(), merge.Sides{Base: base, Ours: ours, Theirs: theirs.folder}, winner)
	if err != nil || !hasValidHeader(sk.Name, merged) {
		return whole, err
	}
	return v.Repo().PutFolder(merged), nil
}
