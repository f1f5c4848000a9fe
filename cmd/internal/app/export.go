package app

import (
	"os"
	"time"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/checkout"
)

// Export writes the reviewed skills of the project in dir into its checkout.
func (a App) Export(dir string) (checkout.Report, error) {
	dir, err := a.existingFolder(dir)
	if err != nil {
		return checkout.Report{}, err
	}
	return write(a, func(tx *review.Tx) (checkout.Report, error) { return tx.Export(dir) })
}

// CheckExport reports what Export would do.
func (a App) CheckExport(dir string) (checkout.Report, error) {
	dir, err := a.existingFolder(dir)
	if err != nil {
		return checkout.Report{}, err
	}
	a.Dir = "" // so that no edit is proposed on the way
	return read(a, func(v *review.View) (checkout.Report, error) { return v.CheckExport(dir) })
}

func (a App) existingFolder(name string) (string, error) {
	dir := a.path(name)
	if info, err := os.Stat(dir); err != nil {
		return "", words.Error("app.does-not-exist", dir)
	} else if !info.IsDir() {
		return "", words.Error("app.not-folder", dir)
	}
	return dir, nil
}

// withoutExported drops what every host loads from the current checkout, if that is the project's.
func (a App) withoutExported(v *review.View, projectID string, d snapshot.Digest) snapshot.Digest {
	here := project.Of(a.Dir, "")
	if v.Resolve(here.ID) != projectID {
		return d
	}
	loaded := hooks.LoadedByEveryHost(a.Root, here.Dir)
	return d.Without(func(name string) exported.Presence { return loaded[name] })
}

// clockSlack covers file systems that keep coarse times.
const clockSlack = 2 * time.Second

// takeEditsAfterSessions looks at the checkouts in which a session has been at work since the last look.
func takeEditsAfterSessions(tx *review.Tx) {
	if tx.Exporter() == "" {
		return
	}
	var since time.Time
	mark := tx.Root.State("checkouts-seen")
	if info, err := os.Stat(mark); err == nil {
		since = info.ModTime().Add(-clockSlack)
	}
	_ = files.Replace(mark, nil) // without it, the next look only takes longer
	tx.TakeCheckoutEdits(hooks.CheckoutsSince(tx.Root, since)...)
}
