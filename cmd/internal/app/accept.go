package app

import (
	"errors"

	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// Doubt is something that looks like a secret, and waits for a person to say whether it is one.
type Doubt struct {
	check.Finding
	Skill string `json:"-"`
	ID    string `json:"id"`
}

func doubtsOf(held *store.HeldSecrets) (doubts []Doubt) {
	for _, f := range held.Doubts() {
		doubts = append(doubts, Doubt{f, held.Name, f.ID()})
	}
	return doubts
}

// DoubtsIn returns the findings that caused an error, if to accept them would cure it.
func DoubtsIn(err error) []Doubt {
	var held *store.HeldSecrets
	if !errors.As(err, &held) {
		return nil
	}
	return doubtsOf(held)
}

// DoubtsInHandEdits lists the findings that keep hand edits out of git until they are accepted.
func (a App) DoubtsInHandEdits() ([]Doubt, error) {
	return read(a, func(v *review.View) (doubts []Doubt, _ error) {
		for _, held := range v.Copies.Doubts(v.View) {
			doubts = append(doubts, doubtsOf(held)...)
		}
		return doubts, nil
	})
}

// Accept says that findings in a skill are no secrets.
func (a App) Accept(name string, ids ...string) error {
	return a.update(func(tx *review.Tx) error { return tx.Accept(name, ids) })
}
