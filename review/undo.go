package review

import (
	"slices"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

// UpdateUndoably is Update, and returns the step that Undo takes back. That has no names if nothing was decided,
// and is nil if the change reached beyond skills, proposals and decisions, as joining projects or a purge does.
func UpdateUndoably(o Options, change func(*Tx) error) (*store.Step, error) {
	var step store.Step
	var last *Tx
	isUndoable := false
	err := Update(o, func(tx *Tx) error {
		last, step.From = tx, tx.Point()
		if err := change(tx); err != nil {
			return err
		}
		step.Names, isUndoable = tx.store.DecidedSince(step.From)
		return nil
	})
	if err != nil || !isUndoable {
		return nil, err
	}
	step.To = last.Point()
	return &step, nil
}

// UndoObstacle is why a decision cannot be undone.
type UndoObstacle string

// The obstacles.
const (
	UndoChanged  UndoObstacle = "changed"
	UndoSent     UndoObstacle = "sent"
	UndoSyncing  UndoObstacle = "syncing"
	UndoRepeated UndoObstacle = "repeated"
	UndoRemotes  UndoObstacle = "remotes"
	UndoUnknown  UndoObstacle = "unknown"
)

// CannotUndo is a refusal to undo. It has no name if the step is unknown.
type CannotUndo struct {
	Name string
	Why  UndoObstacle
}

func (e *CannotUndo) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *CannotUndo) Wording() words.Text {
	if e.Why == UndoUnknown {
		return words.Of("review.cannot-undo-not-store")
	}
	return words.Of("review.cannot-undo-decision-on", e.Name, map[UndoObstacle]words.Text{
		UndoChanged:  words.Of("review.changed-since"),
		UndoSent:     words.Of("review.sync-already-sent"),
		UndoSyncing:  words.Of("review.sync-running-may-sending"),
		UndoRepeated: words.Of("review.undone-already"),
		UndoRemotes:  words.Of("review.remote-added-removed-since"),
	}[e.Why])
}

// Undo puts each name of a step back as it was, with its proposal and decisions: all of them or none.
func (tx *Tx) Undo(step store.Step) error {
	if err := tx.asPerson("review.undo-decision"); err != nil {
		return err
	} else if !tx.HasTaken(step) {
		return &CannotUndo{Why: UndoUnknown}
	}
	traces, remotesThen := tx.Traces(step), tx.TeamAt(step.To).Remotes
	sameRemotes := slices.EqualFunc(remotesThen, tx.Team().Remotes, func(a, b store.Remote) bool { return a.Name == b.Name && a.URL == b.URL })
	for _, t := range traces {
		if why := tx.obstacleTo(t, sameRemotes); why != "" {
			return &CannotUndo{t.Name, why}
		}
	}
	for _, t := range traces {
		wasLive := tx.Skill(t.Name).Live()
		if tx.store.TakeBack(t); !wasLive && tx.Skill(t.Name).Live() {
			tx.tellOfKeptFiles(t.Name)
		}
	}
	return nil
}

func (v *View) obstacleTo(t store.Trace, sameRemotes bool) UndoObstacle {
	outgoing := team.MadeOutgoing(t.Before, t.After)
	switch {
	case !t.Stands && !t.Overtaken:
		return UndoRepeated
	case slices.ContainsFunc(outgoing, func(link store.Link) bool { return team.HasSent(v.View, t.Name, link, t.After, t.When) }):
		return UndoSent
	case t.Overtaken:
		return UndoChanged
	case len(outgoing) > 0 && team.IsSyncing(v.Root):
		return UndoSyncing
	case !sameRemotes:
		return UndoRemotes
	}
	return ""
}
