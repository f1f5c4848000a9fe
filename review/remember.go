package review

import (
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/review/store"
)

// remember turns spooled notes into skills: a person's go live, and an agent's wait for review.
// It fails only if the store does, so that one bad note cannot hold up the rest.
func (tx *Tx) remember(notes []spool.Note) error {
	defer tx.store.ActAs(tx.store.Actor())
	for _, n := range notes {
		if tx.isSettled(n) {
			continue
		}
		if err := tx.submitNote(n); err != nil {
			tx.store.Notify("review.could-not-remember", n.Name, err)
		}
	}
	return tx.Repo().Err()
}

// isSettled reports whether the store has the lesson, perhaps edited since, or had it and was told to drop it.
func (v *View) isSettled(n spool.Note) bool {
	sk := v.Skill(n.Name)
	isReplay := n.Time <= sk.Said || v.PurgedSince(n.Name, n.Project, n.Time)
	return sk.Live() || isReplay || n.ByAgent && v.Purged(n.Name)
}

func (tx *Tx) submitNote(n spool.Note) error {
	s, err := tx.Note(n.Text, Target{Name: n.Name, Scope: tx.Resolve(n.Project)})
	if err != nil {
		return err
	}
	if s.Said = n.Time; n.ByAgent {
		tx.store.ActAs(store.Agent)
		_, err = tx.Submit(s)
		return err
	}
	tx.store.ActAs(store.Person)
	if earlier := tx.Waiting(n.Name); earlier != nil && mayReplace(store.Person, earlier) {
		tx.store.Withdraw(earlier) // or the person's words would be credited to whoever proposed them
	}
	return tx.SubmitAndApprove(s)
}
