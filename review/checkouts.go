package review

import (
	"maps"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/review/checkout"
)

// Export writes the reviewed skills of the project in dir into its checkout.
func (tx *Tx) Export(dir string) (checkout.Report, error) {
	if err := tx.asPerson("review.export-skills"); err != nil {
		return checkout.Report{}, err
	}
	return checkout.Open(tx.View.View, dir).Export(tx.store)
}

// CheckExport reports what Export would do.
func (v *View) CheckExport(dir string) (checkout.Report, error) {
	return checkout.Open(v.View, dir).Check()
}

// TakeCheckoutEdits proposes what people changed in this store's exports, in the checkouts that the folders lie in.
func (tx *Tx) TakeCheckoutEdits(dirs ...string) {
	if !tx.Settings.Enabled || tx.Exporter() == "" {
		return
	}
	seen := map[string]bool{}
	for _, dir := range dirs {
		if !files.Exists(dir) {
			continue
		}
		if c := checkout.Open(tx.View.View, dir); !seen[c.Top()] {
			seen[c.Top()] = true
			c.TakeEdits(tx.store)
		}
	}
}

// takeEditsEverywhere looks at the latest checkout of each project that has skills.
func (tx *Tx) takeEditsEverywhere() {
	if tx.Exporter() == "" {
		return
	}
	dirs := map[string]bool{}
	for _, sk := range tx.LiveSkills() {
		if p := tx.Knowledge().Projects[tx.Resolve(sk.Scope)]; p != nil {
			dirs[home.Expand(p.Dir)] = true
		}
	}
	tx.TakeCheckoutEdits(slices.Sorted(maps.Keys(dirs))...)
}
