package app

import (
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
)

// UndoHandle stands for decisions that Undo can take back. It names commits, so nothing is kept for it and it never expires.
type UndoHandle string

// journal collects the steps of one request.
type journal struct {
	steps    []store.Step
	hasFinal bool // one of them cannot be undone
}

// Undoable returns an App for one request, and a function that gives the handle
// of what was decided through it. That is "" if there is nothing that can be undone.
func (a App) Undoable() (undoable App, handle func() UndoHandle) {
	if !a.isAgent() {
		a.journal = &journal{}
	}
	return a, a.journal.handle
}

func (j *journal) update(o review.Options, change func(*review.Tx) error) error {
	step, err := review.UpdateUndoably(o, change)
	switch {
	case err != nil:
	case step == nil:
		j.hasFinal = true
	case len(step.Names) > 0:
		j.steps = append(j.steps, *step)
	}
	return err
}

func (j *journal) handle() UndoHandle {
	if j == nil || j.hasFinal || len(j.steps) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(j.steps) // plain data
	return UndoHandle(base64.RawURLEncoding.EncodeToString(encoded))
}

func (h UndoHandle) steps() (steps []store.Step, err error) {
	encoded, err := base64.RawURLEncoding.DecodeString(string(h))
	if err != nil || json.Unmarshal(encoded, &steps) != nil || len(steps) == 0 {
		return nil, &review.CannotUndo{Why: review.UndoUnknown}
	}
	return steps, nil
}

// Undo takes back the decisions behind a handle, all of them or none.
func (a App) Undo(handle UndoHandle) ([]Outcome, error) {
	steps, err := handle.steps()
	if err != nil {
		return nil, err
	}
	a.journal = nil // there is no redo
	return write(a, func(tx *review.Tx) ([]Outcome, error) {
		var names []string
		for _, step := range slices.Backward(steps) {
			if err := tx.Undo(step); err != nil {
				return nil, err
			}
			names = append(names, step.Names...)
		}
		slices.Sort(names)
		return allAre(Undone, slices.Compact(names)), nil
	})
}
