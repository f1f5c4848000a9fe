package app

import (
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
)

// Diff shows a skill's waiting change or else its last one; with no name, every waiting change.
func (a App) Diff(name string) (string, error) {
	return read(a, func(v *review.View) (all string, err error) {
		for _, p := range v.Queue() {
			if name == "" || name == p.Name {
				diff, err := v.Diff(p.Name, v.Base(p), p.Tree)
				if all += diff; err != nil {
					return "", err
				}
			}
		}
		if name == "" || all != "" {
			return all, nil
		}
		entries, err := v.History(name, store.Unlimited)
		for i := 0; err == nil && all == "" && i < len(entries); i++ {
			all, err = v.DiffAt(entries[i], name)
		}
		return all, err
	})
}

// Log returns at most limit events of what was learned and decided, or of what became of one skill.
func (a App) Log(name string, limit int) ([]review.Event, error) {
	return read(a, func(v *review.View) ([]review.Event, error) { return v.Story(name, limit) })
}

// Revision is a commit with what it did to one skill.
type Revision struct {
	store.LogEntry
	Story string `json:"story"`
	Diff  string `json:"diff"`
}

const historyRows = 30

// History returns a skill's latest changes with their diffs. lang words what the language setting leaves open.
func (a App) History(name, lang string) ([]Revision, error) {
	return read(a, func(v *review.View) ([]Revision, error) {
		entries, err := v.History(name, historyRows)
		changes := make([]Revision, len(entries))
		for i := 0; err == nil && i < len(entries); i++ {
			changes[i].LogEntry, changes[i].Story = entries[i], v.Tell(entries[i], readersLang(v, lang))
			changes[i].Diff, err = v.DiffAt(entries[i], name)
		}
		return changes, err
	})
}

// Rolled is the result of a rollback, with the commit whose version is live now.
type Rolled struct {
	Outcome
	To repo.Hash `json:"to,omitzero"`
}

// Rollback brings back a skill's version at a commit or, with none, its previous one.
func (a App) Rollback(name, commit string) (Rolled, error) {
	return write(a, func(tx *review.Tx) (Rolled, error) {
		to, err := tx.Rollback(name, commit)
		if to.IsZero() {
			return Rolled{Outcome: Outcome{Name: name, Result: Unchanged}}, err
		}
		return Rolled{Outcome{Name: name, Result: RolledBack}, to}, err
	})
}

// Names lists the live skills and the waiting proposals.
func (a App) Names() ([]string, error) {
	return read(a, func(v *review.View) ([]string, error) { return v.Names(), nil })
}

// Restorable lists what was forgotten, rejected or retired.
func (a App) Restorable() ([]string, error) {
	return read(a, func(v *review.View) ([]string, error) { return v.Restorable(), nil })
}
