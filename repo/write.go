package repo

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/words"
)

// maxLoose is the largest batch that is written as loose objects; a larger one is quicker as one pack.
const maxLoose = 48

// Store writes the new objects that tips lead to. The rest are never written.
func (r *Repo) Store(tips ...Hash) error {
	if r.err != nil {
		return r.err
	}
	var batch []Hash
	seen := map[Hash]bool{}
	for len(tips) > 0 {
		h := tips[len(tips)-1]
		tips = tips[:len(tips)-1]
		if o := r.pending[h]; o != nil && !seen[h] {
			seen[h] = true
			batch = append(batch, h)
			tips = append(tips, o.refers...)
		}
	}
	write := r.writeLoose
	if len(batch) > maxLoose {
		write = r.writePack
	}
	if err := write(batch); err != nil {
		return words.Error("repo.cannot-write", r.dir, err)
	}
	for _, h := range batch {
		delete(r.pending, h)
	}
	return nil
}

// ErrMoved means that someone else moved a ref first.
var ErrMoved = words.Error("repo.branch-moved-another-program")

// LockedError means that git's lock on a ref did not go away.
type LockedError struct{ Path string }

func (e *LockedError) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *LockedError) Wording() words.Text {
	return words.Of("repo.way-git-using-store", e.Path)
}

const lockPatience = 2 * time.Second

// SetRef moves a ref from old to tip as git itself would, after storing the
// objects. The caller must hold the store's lock.
//
// go-git truncates refs in place, so a kill can leave one empty. Here the new
// value is written to a scratch file, hard-linked to git's lock name and
// renamed. The link lets a later writer know a lock that a dead one left.
func (r *Repo) SetRef(name string, old, tip Hash) error {
	if err := r.Store(tip); err != nil {
		return err
	}
	ref := filepath.Join(r.dir, filepath.FromSlash(name))
	lock, scratch := ref+".lock", r.scratch(name)
	r.dropOwnLock(name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(ref), 0o700), files.WriteNew(scratch, []byte(tip.String()+"\n"))); err != nil {
		_ = os.Remove(scratch)
		return err
	}
	defer r.dropOwnLock(name)
	err := os.Link(scratch, lock)
	for deadline := time.Now().Add(lockPatience); errors.Is(err, os.ErrExist); err = os.Link(scratch, lock) {
		if time.Now().After(deadline) {
			return &LockedError{lock}
		}
		time.Sleep(5 * time.Millisecond)
	}
	if err != nil {
		return err
	}
	if now, err := r.Ref(name); err != nil {
		return err
	} else if now != old {
		return ErrMoved
	}
	if err := files.Rename(lock, ref); err != nil {
		return err
	}
	return files.Sync(filepath.Dir(ref))
}

func (r *Repo) scratch(name string) string {
	return filepath.Join(r.dir, "retro-"+strings.ReplaceAll(name, "/", "-"))
}

func (r *Repo) dropOwnLock(name string) {
	mine, err := os.Stat(r.scratch(name))
	if err != nil {
		return
	}
	lock := filepath.Join(r.dir, filepath.FromSlash(name)) + ".lock"
	if held, err := os.Stat(lock); err == nil && os.SameFile(mine, held) {
		_ = os.Remove(lock)
	}
	_ = os.Remove(r.scratch(name))
}

// Locks lists the locks that git holds on these refs. The caller must hold the store's lock.
func (r *Repo) Locks(names ...string) (held []string) {
	for _, name := range names {
		r.dropOwnLock(name)
		if lock := filepath.Join(r.dir, filepath.FromSlash(name)) + ".lock"; files.Exists(lock) {
			held = append(held, lock)
		}
	}
	return held
}

// StaleLocks lists the Locks that outlast a writer's patience.
func (r *Repo) StaleLocks(names ...string) (stale []string) {
	deadline := time.Now().Add(lockPatience)
	for _, lock := range r.Locks(names...) {
		for files.Exists(lock) && time.Now().Before(deadline) {
			time.Sleep(20 * time.Millisecond)
		}
		if files.Exists(lock) {
			stale = append(stale, lock)
		}
	}
	return stale
}
