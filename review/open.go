// Package review moves lessons between drafts and main: proposals, decisions, forgetting and purging.
//
// Read and Update are the two ways in. Both first bring the store up to date:
// hand edits, then the spool, then what the machine makes of them.
package review

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/export"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Options is what the store needs from its caller.
type Options struct {
	Root     home.Root
	Settings settings.Settings
	// By is who acts; a person, if it is empty.
	By store.Origin
	// Notify, if set, is told what a person must know beside the answer, such as where files were moved.
	Notify func(notice words.Text)
	// Published, if set, runs after the snapshot has been replaced.
	Published func(*View) error
	// Dir, if set, is a folder in the checkout whose exported copies are looked at for edits.
	Dir string
	// Rebuild derives everything again and brings back exported folders that are missing.
	Rebuild bool
}

func (o Options) notify(notice words.Text) {
	if o.Notify != nil {
		o.Notify(notice)
	}
}

func (o Options) waiting(holderIs string) {
	o.notify(words.Of("review.waiting-another-retro", words.Term("term.doing", holderIs)))
}

// View is the store and its folders under the root, for reading.
type View struct {
	*store.View
	Copies *export.Copies

	unpublished bool // it holds what the snapshot does not yet
}

// Tx is a View that can be changed. It is valid only inside Update.
type Tx struct {
	*View
	// Absorbed is what the spool held that was new.
	Absorbed skillgen.Tally

	store   *store.Tx
	options Options
}

func open(o Options, lock *store.Lock) (*Tx, error) {
	copies := export.StartLoading(o.Root)
	opened, err := store.Open(store.Options{Root: o.Root, Settings: o.Settings, Lock: lock, Rebuild: o.Rebuild})
	if err != nil {
		return nil, err
	}
	return &Tx{View: &View{View: opened.View, Copies: copies(opened.View)}, store: opened, options: o}, nil
}

// Update brings the store up to date, runs change, and commits and publishes the result.
// If change fails, what it did is dropped. It is run again if another program moves a branch meanwhile.
func Update(o Options, change func(*Tx) error) error {
	lock, err := store.TakeLock(o.Root, o.waiting)
	if err != nil {
		return err
	}
	defer lock.Release()
	tx, err := transact(o, lock, change)
	if err == nil {
		tx.store.Close()
	}
	return err
}

// Read gives read the store, and never waits for a writer. While retro or git is
// writing it takes in the spool in memory only, and does not see the newest hand edits.
func Read(o Options, read func(*View) error) error {
	tx, err := openToRead(o)
	if err != nil {
		return err
	}
	defer tx.store.Close()
	return errors.Join(read(tx.View), tx.Repo().Err())
}

func openToRead(o Options) (*Tx, error) {
	if lock := store.TryLock(o.Root); lock != nil {
		defer lock.Release()
		if !lock.GitIsWriting() {
			return transact(o, lock, nil)
		}
	}
	// The spool is read before the branches, because a writer trims it after it has moved them.
	events, notes := spool.Peek(o.Root), spool.Notes(o.Root)
	tx, err := open(o, nil)
	if err != nil {
		return nil, err
	}
	tx.store.TendEvidence()
	if o.Settings.Enabled {
		_, _, err := tx.store.Absorb(events)
		if err = errors.Join(err, tx.remember(notes)); err != nil {
			tx.store.Close()
			return nil, err
		}
	}
	tx.reconcile()
	tx.unpublished = tx.store.Changed.Any
	return tx, nil
}

const maxAttempts = 20

// transact returns the store still open, unless it fails. change may be nil.
func transact(o Options, lock *store.Lock, change func(*Tx) error) (*Tx, error) {
	for attempt := 1; ; attempt++ {
		tx, err := open(o, lock)
		if err != nil {
			return nil, err
		}
		if err = tx.catchUp(); err == nil && change != nil {
			tx.store.ActAs(cmp.Or(o.By, store.Person))
			if err = errors.Join(change(tx), tx.Repo().Err()); err == nil {
				err = tx.Settle()
			}
		}
		if err == nil {
			return tx, nil
		}
		if tx.store.Close(); !errors.Is(err, repo.ErrMoved) || attempt == maxAttempts {
			return nil, err
		}
	}
}

func (tx *Tx) catchUp() (err error) {
	intent := export.Usual
	if tx.options.Rebuild {
		intent = export.Restore
	}
	if err := settings.Remember(tx.Root); err != nil {
		return err
	}
	if err := tx.Copies.Recover(tx.store); err != nil {
		return err
	}
	if err := tx.finishPurge(); err != nil {
		return err
	}
	if err := tx.Copies.Adopt(tx.store, intent); err != nil {
		return err
	}
	tx.TakeCheckoutEdits(tx.options.Dir)
	tx.store.TendEvidence()
	if !tx.Settings.Enabled {
		return tx.Settle()
	}
	if tx.Absorbed, err = tx.store.AbsorbSpool(); err != nil {
		return err
	}
	notes := spool.Notes(tx.Root)
	if err := tx.remember(notes); err != nil {
		return err
	}
	if err := tx.Settle(); err != nil {
		return err
	}
	return spool.DropNotes(tx.Root, notes) // last, because hooks tell them until the snapshot does
}

// Doing tells the writers that wait what takes so long.
func (tx *Tx) Doing(what string) { tx.store.Doing(what) }

// Intake returns a learner that works on the store.
func (tx *Tx) Intake() *store.Intake { return tx.store.Intake() }

// MarkImported remembers the stamps of transcripts that were read whole.
func (tx *Tx) MarkImported(stamps map[string]string) { tx.store.MarkImported(stamps) }

// Pack packs the repository if enough has gathered.
func (tx *Tx) Pack() error { return tx.store.Pack() }

// StaleRefLocks lists the locks on the branches that a dead git left behind. It finds none while retro is writing.
func StaleRefLocks(root home.Root) []string {
	lock := store.TryLock(root)
	if lock == nil {
		return nil
	}
	defer lock.Release()
	return lock.StaleRefLocks()
}

// RemoveStaleRefLocks returns those that it removed.
func RemoveStaleRefLocks(o Options) []string {
	lock, err := store.TakeLock(o.Root, o.waiting)
	if err != nil {
		return nil
	}
	defer lock.Release()
	return slices.DeleteFunc(lock.StaleRefLocks(), func(path string) bool { return os.Remove(path) != nil })
}
