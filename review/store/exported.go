package store

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
)

const exporterFile = "EXPORTER"

func exportedPath(name string) string { return fanned("exported", name) }

// Exporter returns the id that this store's exports carry, or "" if it has made none.
func (v *View) Exporter() string {
	if e := v.repo.Lookup(v.drafts.tree, exporterFile); e.IsFile() {
		return strings.TrimSpace(string(v.repo.Blob(e.Hash)))
	}
	return ""
}

// EverExported reports whether a project's own repository may hold the skill.
func (v *View) EverExported(name string) bool {
	return v.repo.Lookup(v.drafts.tree, exportedPath(name)).IsFile()
}

// MarkExported notes that the skills are about to go out. The first gives the store its id.
func (tx *Tx) MarkExported(names []string) {
	if len(names) > 0 && tx.Exporter() == "" {
		tx.repo.PutFile(tx.drafts.edits, exporterFile, []byte(text.Hash(8, rand.Text())+"\n"))
	}
	for _, name := range names {
		if !tx.EverExported(name) {
			tx.putJSON(&tx.drafts, exportedPath(name), struct{}{})
			tx.note("Export %s", name)
		}
	}
	tx.refresh()
}

// CheckoutEdit is someone's change to an exported copy. It holds only hashes.
type CheckoutEdit struct {
	Place   string    `json:"place"`         // where the copy lies
	Stamped string    `json:"stamped"`       // the sum of the copy as it was exported
	Sum     string    `json:"sum"`           // and as it was found
	Base    repo.Hash `json:"base,omitzero"` // the version that it stems from
	Tree    repo.Hash `json:"tree"`          // the copy, as a version of its skill
}

const maxTakenEdits = 20

// TakeEdit notes that a person has approved a proposal made from the edit, which may be nil.
func (r *Record) TakeEdit(edit *CheckoutEdit) {
	if edit != nil {
		latest := r.TakenEdits[max(len(r.TakenEdits)-maxTakenEdits+1, 0):]
		r.TakenEdits = append(slices.Clip(latest), *edit)
	}
}
