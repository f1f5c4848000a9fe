package store

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
)

// HeldSecrets is why content may not enter git, or leave the machine. A revert would not erase a secret from either.
type HeldSecrets struct {
	Name     string
	Findings []check.Finding // all certain, or all doubtful
}

// Doubts returns the findings if a person can accept them, and nil if one is certain.
func (h *HeldSecrets) Doubts() []check.Finding {
	if !h.Findings[0].IsDoubtful() {
		return nil
	}
	return h.Findings
}

// Reason names each place.
func (h *HeldSecrets) Reason() words.Text {
	places := make([]words.Text, len(h.Findings))
	for i, f := range h.Findings {
		places[i] = f.Wording()
	}
	return words.Clauses(places...)
}

// Hint says how to accept the findings, or is empty if nobody can.
func (h *HeldSecrets) Hint() words.Text {
	if h.Doubts() == nil {
		return words.Text{}
	}
	return words.Of("store.if-no-secret-person", h.Name, strings.Join(check.IDs(h.Findings), " "))
}

func (h *HeldSecrets) Error() string { return h.Wording().En }

// Wording is the error in each language.
func (h *HeldSecrets) Wording() words.Text {
	if h.Doubts() == nil {
		return h.Reason()
	}
	return words.Clauses(h.Reason(), h.Hint())
}

// CheckSecrets is Withhold for a skill's files.
func (v *View) CheckSecrets(name string, folder skill.Folder, alreadyThere ...repo.Hash) *HeldSecrets {
	return v.Withhold(name, check.SecretsIn(folder), alreadyThere...)
}

// Withhold returns the secrets among the findings that must not go on, or nil. A doubtful one
// may if a person accepted it, or if its line is in a version that is already where it is going.
func (v *View) Withhold(name string, findings []check.Finding, alreadyThere ...repo.Hash) *HeldSecrets {
	var doubts []check.Finding
	for _, f := range findings {
		switch {
		case f.Check != check.Secrets || v.IsAccepted(name, f):
		case f.Blocks():
			return &HeldSecrets{name, []check.Finding{f}}
		default:
			doubts = append(doubts, f)
		}
	}
	for _, tree := range alreadyThere {
		if len(doubts) > 0 {
			known := check.IDs(check.SecretsIn(v.FolderIfStored(tree)))
			doubts = slices.DeleteFunc(doubts, func(f check.Finding) bool { return slices.Contains(known, f.ID()) })
		}
	}
	if len(doubts) == 0 {
		return nil
	}
	return &HeldSecrets{name, doubts}
}

// IsAccepted reports whether a person has said that a doubtful finding in a skill is no secret.
func (v *View) IsAccepted(name string, f check.Finding) bool {
	return f.IsDoubtful() && v.repo.Lookup(v.drafts.tree, acceptedPath(name)+"/"+f.ID()).IsFile()
}

// Accept records that findings in a skill are no secrets.
func (tx *Tx) Accept(name string, ids []string) {
	for _, id := range ids {
		tx.repo.PutFile(tx.drafts.edits, acceptedPath(name)+"/"+id, []byte(tx.ActorName()+"\n"))
		tx.note("Accept the finding %s in %s", id, name)
	}
	tx.refresh()
}
