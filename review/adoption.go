package review

import (
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// ErrNameTaken means that a skill cannot be adopted under its own name, by which its host knows it.
var ErrNameTaken = words.Error("review.different-skill-name-rename")

// CanAdopt says why a person's folder cannot give way to the store's, or is nil if it can.
func (v *View) CanAdopt(s Submission) error {
	sk, waiting, findings := v.Skill(s.Name), v.Waiting(s.Name), check.Inspect(s.Name, s.Folder)
	if at := slices.IndexFunc(findings, check.Finding.Blocks); at >= 0 {
		return findings[at].Wording().Err()
	} else if held := v.Withhold(s.Name, findings, sk.Tree); held != nil {
		return held
	}
	ownScope := docOf(s.Folder[skill.MainFile].Data).Metadata[skill.ScopeKey]
	switch {
	case !v.Copies.Trouble(s.Name).IsZero():
		return words.Error("review.store-folder-name-not", v.Copies.Trouble(s.Name))
	case !sk.Live() && ownScope != "" && ownScope != skillgen.Global:
		return words.Error("review.keeps-one-project-hosts", skill.ScopeKey)
	case !sk.Live() && waiting != nil && waiting.Tree != v.VersionOf(s.Folder):
		return words.Error("review.another-skill-version-name")
	case !sk.Live():
		return nil
	case !v.hasHeld(sk, s.Folder) && sk.From != s.From:
		return ErrNameTaken
	case sk.Scope != skillgen.Global:
		return words.Error("review.store-keeps-hosts-would", sk.Scope)
	case !sk.Withheld().IsZero():
		return words.Error("review.store-version-edit-waits", sk.Withheld())
	case v.hasHeld(sk, s.Folder):
		return nil
	case waiting != nil || !sk.Reviewed():
		return words.Error("review.changed-store-version-waits")
	}
	_, conflicts, err := v.mergeCopy(&store.Proposal{Name: s.Name, From: s.From, Copied: v.VersionOf(s.Folder)}, repo.Markers)
	if len(conflicts) > 0 {
		return words.Error("review.store-version-both-changed", conflicts[0])
	}
	return err
}

// hasHeld reports whether the folder is one of the skill's versions, or the copy that was last merged into it.
func (v *View) hasHeld(sk *store.Skill, folder skill.Folder) bool {
	tree := v.Repo().PutFolder(folder)
	return tree == sk.Tree || tree == sk.Copied || slices.Contains(v.Ancestry(sk.Name), tree)
}

// Adopt makes a skill that CanAdopt has passed live, as reviewed. A copy that has changed since it was last here is merged.
func (tx *Tx) Adopt(s Submission) error {
	if err := tx.asPerson("review.adopt-skill"); err != nil {
		return err
	}
	sk := tx.Skill(s.Name)
	if sk.Live() && tx.hasHeld(sk, s.Folder) {
		if isWhatTheyUse := sk.Tree == tx.Repo().PutFolder(s.Folder); isWhatTheyUse && !sk.Reviewed() {
			tx.markReviewed(sk)
		}
		return nil
	}
	return tx.SubmitAndApprove(s)
}

// TakeIn moves what is left of an adopted folder into the skill's own.
func (tx *Tx) TakeIn(name, from string, inGit repo.Hash) error {
	return tx.Copies.TakeIn(tx.store, name, from, inGit)
}
