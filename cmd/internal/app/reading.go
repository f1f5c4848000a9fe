package app

import (
	"slices"

	"github.com/retro/retro/cmd/internal/backtest"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// Reading is a review with every file of the version under review.
type Reading struct {
	Review
	Version repo.Hash    `json:"version"`
	Folder  skill.Folder `json:"-"`
	IsNew   bool         `json:"isNew,omitempty"`  // there is no version to compare it with
	Doubts  []Doubt      `json:"doubts,omitempty"` // that keep it from being shared
	Live    *Skill       `json:"live,omitempty"`
	// NeedsSide is true of a conflict that nobody has merged by hand.
	NeedsSide bool `json:"needsSide,omitempty"`
	// Waits is true of a live skill if a change to it waits, which is what a decision would be about.
	Waits bool `json:"waits,omitempty"`
}

// Read returns what waits under a name, or else the live skill.
func (a App) Read(name string) (Reading, error) {
	r, err := a.Review(name)
	if err != nil {
		return Reading{}, err
	}
	return read(a, func(v *review.View) (Reading, error) { return readingOf(v, r) })
}

// ReadLive returns a live skill, even if a change to it waits.
func (a App) ReadLive(name string) (Reading, error) {
	return read(a, func(v *review.View) (Reading, error) {
		sk, err := v.LiveSkill(name)
		if err != nil {
			return Reading{}, err
		}
		p, waits := &store.Proposal{Name: name, Kind: store.Reviewed, Origin: sk.Origin, Tree: sk.Tree, Lesson: sk.Lesson, Scope: sk.Scope}, v.Waiting(name) != nil
		if !waits {
			p, _ = v.Reviewable(name) // it is live
		}
		r, err := reviewOf(v, p)
		if err != nil {
			return Reading{}, err
		}
		reading, err := readingOf(v, r)
		live := skillOf(v, sk)
		live.Activity = r.Activity
		reading.Live, reading.Waits = &live, waits
		return reading, err
	})
}

func readingOf(v *review.View, r Review) (Reading, error) {
	folder, err := v.Folder(r.version)
	reading := Reading{Review: r, Version: r.version, Folder: folder}
	if p, err := v.Reviewable(r.Name); err == nil {
		reading.IsNew, reading.NeedsSide = v.Base(p).IsZero(), p.Kind == store.Conflict && !p.Edited
	}
	if slices.ContainsFunc(r.Checks, func(c check.Result) bool { return c.Name == check.Secrets && !c.Passed }) {
		if held := v.CheckSecrets(r.Name, folder); held != nil {
			reading.Doubts = doubtsOf(held)
		}
	}
	return reading, err
}

// FolderAt returns the files of a version that was read.
func (a App) FolderAt(version repo.Hash) (skill.Folder, error) {
	return read(a, func(v *review.View) (skill.Folder, error) { return v.FolderIfStored(version), nil })
}

// Compare returns the diff between two versions that were read.
func (a App) Compare(name string, from, to repo.Hash) (string, error) {
	changes, err := a.ChangesBetween(from, to)
	return review.Patch(name, changes), err
}

// ChangesBetween is Compare, file by file.
func (a App) ChangesBetween(from, to repo.Hash) ([]review.FileChange, error) {
	return read(a, func(v *review.View) ([]review.FileChange, error) {
		if v.FolderIfStored(from) == nil { // a purge has taken it, so all is new
			from = repo.Hash{}
		}
		return v.Changes(from, to)
	})
}

// Carried is unsaved work, merged with a later version.
type Carried struct {
	Files     map[string]string `json:"files"`
	Conflicts []string          `json:"conflicts,omitempty"`
}

// CarryOver merges files that were typed over one version with a later one. It saves nothing.
func (a App) CarryOver(typed map[string]string, from, to repo.Hash) (Carried, error) {
	return read(a, func(v *review.View) (c Carried, err error) {
		c.Files, c.Conflicts, err = v.CarryOver(typed, from, to)
		return c, err
	})
}

// TryTriggers backtests triggers that are not saved, where the named skill or proposal applies.
func (a App) TryTriggers(name string, when []string, then string) (*backtest.Result, error) {
	spec, err := parseTriggers(when, then)
	if err != nil {
		return nil, err
	}
	var past *backtest.History
	test, err := read(a, func(v *review.View) (test backtest.Test, _ error) {
		p, err := v.Reviewable(name)
		if err != nil {
			return test, err
		}
		doc, err := skill.Parse(v.MainText(v.Version(p)))
		if err != nil {
			return test, err
		}
		past, test.Specs, test.Scope = a.pastOf(v), append(test.Specs, spec), v.Resolve(store.ScopeIn(doc))
		return test, nil
	})
	if err != nil {
		return nil, err
	}
	results, err := a.runTests(past, nil, test)
	if err != nil {
		return nil, err
	}
	past.Illustrate(&results[0])
	return &results[0], nil
}
