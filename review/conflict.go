package review

import (
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/checkout"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

// settleConflict returns a conflict's content with one side winning wherever the two disagree.
func (tx *Tx) settleConflict(conflict *store.Proposal, winner repo.Side) (repo.Hash, error) {
	if conflict.Edited { // the sides that a person sees are those in their own work
		work, err := tx.Folder(conflict.Tree)
		if settled, found := merge.Choose(work, winner); found || err != nil {
			return tx.Repo().PutFolder(settled), err
		}
		tx.store.Notify("review.saved-merge-set-aside", conflict.Name, conflict.Tree.Short(), check.MainFile(conflict.Name))
	}
	if conflict.Origin == store.Team {
		return team.MergeWithWinner(tx.store.View, conflict, winner)
	}
	if conflict.CheckoutEdit != nil {
		tree, _, err := checkout.MergeEdit(tx.store.View, conflict, winner)
		return tree, err
	}
	tree, _, err := tx.mergeCopy(conflict, winner)
	return tree, err
}
