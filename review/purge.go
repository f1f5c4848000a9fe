package review

import (
	"errors"
	"os"
	"slices"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
	"github.com/retro/retro/skillgen"
)

// Purge is what to erase. It is saved before the work starts, so that the next command finishes a purge that was killed.
type Purge struct {
	store.Erasure
	Signatures []string `json:"pitfalls"`
	// Trimmed names the skills that stay, and lose earlier versions.
	Trimmed []string `json:"earlierVersionsOf,omitempty"`
	// Alike names the skills that stay, though they hold or held much the same text.
	Alike []string `json:"alike,omitempty"`
	// Kept lists the folders that hold the erased skills' local files, which git never had.
	Kept   []string `json:"kept,omitempty"`
	Shared bool     `json:"everShared"`
	// Exported is true if a project's own repository may hold what is erased.
	Exported bool `json:"everExported,omitempty"`
	// Unmasked counts the files that hold what is masked today: evidence, and the lessons in words that Worded counts.
	Unmasked int `json:"unmaskedFiles,omitempty"`
	Worded   int `json:"unmaskedLessons,omitempty"`
	// Learned counts the skills that go because they quote that evidence.
	Learned int `json:"-"`
	// Masked holds what each live lesson in words that goes had said, without its secrets.
	Masked []string `json:"maskedLessons,omitempty"`
}

// Summary is the purge without what only the store needs.
func (p Purge) Summary() Purge {
	p.Erasure = store.Erasure{Names: p.ShownNames(), Project: p.Project}
	if p.Remask { // a name may be made from a secret
		p.Trimmed = nil
	}
	return p
}

const purgeFile = "purge.json"

// Erase carries out a purge.
func (tx *Tx) Erase(p *Purge) error {
	if err := errors.Join(tx.asPerson("review.purge"), tx.CanErase()); err != nil {
		return err
	}
	p.Time, p.By = tx.Now.UnixMilli(), tx.store.ActorName()
	if err := files.Save(tx.Root.Path(purgeFile), files.JSON(p)); err != nil {
		return err
	}
	err := tx.finishPurge()
	for _, name := range p.Names {
		p.Kept = append(p.Kept, tx.Copies.KeptOf(name)...)
	}
	return err
}

// finishPurge does a saved purge from the start. Each step can safely be done twice.
func (tx *Tx) finishPurge() error {
	var p *Purge
	if err := files.ReadJSON(tx.Root.Path(purgeFile), &p); err != nil || p == nil {
		return err
	}
	tx.Doing("purging the history")
	// The folders go first, while git can still tell which of their files it holds.
	for _, name := range p.Names {
		tx.Copies.Remove(tx.store, name)
	}
	if err := tx.Copies.Save(tx.store); err != nil {
		return err
	}
	if err := tx.store.Erase(&p.Erasure); err != nil {
		return err
	}
	pullRequest := tx.Team().Branch
	if p.Shared { // it may hold a copy
		pullRequest = ""
	}
	if err := errors.Join(tx.store.Expunge(pullRequest), tx.scrubState(p)); err != nil {
		return err
	}
	// The notices would put the names back into the log.
	for _, notice := range tx.store.Notices {
		tx.options.notify(notice)
	}
	tx.store.Notices = nil
	return os.Remove(tx.Root.Path(purgeFile))
}

func (p *Purge) covers(e event.Event) bool {
	switch {
	case e.End:
		return false
	case p.Remask && new(skillgen.Remasker).Remask(files.JSON(e)) != nil:
		return true
	case e.Failure != nil && slices.Contains(p.Signatures, e.Failure.Signature):
		return true
	}
	return p.IsProject(e.Project) || slices.Contains(p.Names, e.Skill)
}

// scrubState removes the derived files that may hold a copy.
func (tx *Tx) scrubState(p *Purge) error {
	root := tx.Root
	batch, err := spool.Take(root)
	if err != nil {
		return err
	}
	err = batch.Trim(slices.DeleteFunc(slices.Clone(batch.Events), p.covers))
	stays := func(n spool.Note) bool { return !p.IsProject(n.Project) && !slices.Contains(p.Names, n.Name) }
	err = errors.Join(err, spool.DropNotes(root, slices.DeleteFunc(spool.Notes(root), stays)))
	for _, path := range []string{
		snapshot.Dir(root), team.ExcerptsDir(root), root.State("stage"), root.State("shown"), root.State("digests"), root.State(exported.CacheDir),
		root.LogFile(), root.LogFile() + ".1", root.Path("summary.md"), root.AddedFrom(),
	} {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}
