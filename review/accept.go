package review

import (
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

const acceptsFinding = "review.accept-what-looks-like"

// Accept records that doubtful findings in a skill are no secrets, and commits a hand edit that they held back.
// The content need not be stored yet: it cannot be, until they are accepted.
func (tx *Tx) Accept(name string, ids []string) error {
	if err := tx.asPerson(acceptsFinding); err != nil {
		return err
	} else if !skill.ValidName(name) {
		return words.Error("review.name", name, skill.NameFault(name))
	}
	for _, id := range ids {
		if !check.IsID(id) {
			return words.Error("review.not-id-finding", id)
		}
	}
	tx.store.Accept(name, ids)
	if err := tx.Copies.Reread(tx.store, name); err != nil {
		return err
	}
	if why := tx.Copies.HeldBack(name).Then(tx.Copies.Strays[name]); !why.IsZero() {
		tx.store.Notify("review.some-still-stays-out", name, why)
	}
	return nil
}

// AcceptIn is Accept for those of the ids that a submission's findings have.
func (tx *Tx) AcceptIn(s Submission, ids []string) error {
	if len(ids) == 0 {
		return nil
	} else if err := tx.asPerson(acceptsFinding); err != nil {
		return err
	}
	tx.acceptAmong(s.Name, s.Folder, ids)
	return nil
}

// acceptIncoming takes the approval of a remote's version for the acceptance of what came with it, which that remote holds already.
func (tx *Tx) acceptIncoming(p *store.Proposal) {
	if isFromHere := p.Origin == store.Person || p.Origin == store.Agent; !isFromHere && !p.Theirs.IsZero() {
		tx.acceptAmong(p.Name, tx.FolderIfStored(p.Tree), check.IDs(check.SecretsIn(tx.FolderIfStored(p.Theirs))))
	}
}

func (tx *Tx) acceptAmong(name string, folder skill.Folder, ids []string) {
	if len(ids) == 0 {
		return
	}
	if held := tx.CheckSecrets(name, folder); held != nil {
		tx.store.Accept(name, slices.DeleteFunc(check.IDs(held.Doubts()), func(id string) bool { return !slices.Contains(ids, id) }))
	}
}
