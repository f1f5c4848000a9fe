package review

import (
	"fmt"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// rebaseProposals keeps what waits from undoing, or standing in for, what has gone live since.
// Where that takes a person, the proposal stays outdated, and cannot be approved unseen.
func (tx *Tx) rebaseProposals() {
	for _, p := range tx.Queue() {
		sk := tx.Skill(p.Name)
		isMadeAgainElsewhere := p.Automatic() || p.Origin == store.Team || p.CheckoutEdit != nil
		wouldReplaceWork := sk.Live() && !sk.Untouched() && p.Tree != sk.Tree
		liveHasMoved := p.Ours != sk.Tree
		wasSetAside := p.Ours == p.Tree // so it is a whole version, and no change to carry over
		switch {
		case isMadeAgainElsewhere || !wouldReplaceWork:
		case p.Kind == store.NewSkill && sk.Origin == store.Team:
			tx.stepAside(p)
		case p.Kind == store.Edit && liveHasMoved && !wasSetAside:
			tx.rebase(p, sk)
		}
	}
}

func (tx *Tx) rebase(p *store.Proposal, sk *store.Skill) {
	sides := merge.Sides{Base: tx.FolderIfStored(p.Ours), Ours: tx.FolderIfStored(p.Tree), Theirs: tx.FolderIfStored(sk.Tree)}
	if len(sides.Base) == 0 || len(sides.Ours) == 0 || len(sides.Theirs) == 0 {
		return
	}
	merged, conflicts, err := check.Merge(tx.Git(), p.Name, sides, repo.Markers)
	if err != nil || len(conflicts) > 0 {
		return
	}
	rebased := *p
	if rebased.Tree, rebased.Ours = tx.Repo().PutFolder(merged), sk.Tree; rebased.Tree == sk.Tree {
		tx.store.Withdraw(p)
		return
	}
	tx.store.Propose(&rebased)
}

// stepAside renames a new skill whose name a source's skill has taken. As an edit of that one, it would be shared unasked.
func (tx *Tx) stepAside(p *store.Proposal) {
	renamed, folder := *p, tx.FolderIfStored(p.Tree)
	renamed.Name, renamed.Ours = skill.Slug(p.Name+" own"), repo.Hash{}
	for n := 0; tx.Known(renamed.Name) || renamed.Name == p.Name; n++ {
		renamed.Name = skill.WithSuffix(p.Name, p.Tree.String(), fmt.Sprint(n))
	}
	if _, err := check.Mend(renamed.Name, folder); err != nil {
		return
	}
	renamed.Tree = tx.Repo().PutFolder(folder)
	tx.store.Withdraw(p)
	tx.store.Propose(&renamed)
	tx.store.Notify("review.remote-another-skill-called", p.Name, renamed.Name)
}
