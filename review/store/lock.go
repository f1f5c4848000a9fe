package store

import (
	"cmp"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

// Lock is the right to write to the store. The system frees it when its holder dies.
type Lock struct {
	root home.Root
	file *flock.Flock
}

// busyFile holds what the lock's holder is doing. It is a file of its own because Windows lets nobody read a locked one.
const busyFile = "busy"

// quietWait is how long a writer waits before it says why.
const quietWait = 300 * time.Millisecond

func newLock(root home.Root) *Lock { return &Lock{root, flock.New(root.Path("store.lock"))} }

// TakeLock waits for the lock. If that takes a while, waiting is told what the holder is doing.
func TakeLock(root home.Root, waiting func(holderIs string)) (*Lock, error) {
	if err := root.Create(); err != nil {
		return nil, err
	}
	l, taken := newLock(root), make(chan error, 1)
	go func() { taken <- l.file.Lock() }()
	var err error
	select {
	case err = <-taken:
	case <-time.After(quietWait):
		doing, _ := os.ReadFile(root.State(busyFile))
		waiting(cmp.Or(string(doing), "using the store"))
		err = <-taken
	}
	if err != nil {
		return nil, words.Error("store.cannot-lock-store", err)
	}
	return l, nil
}

// TryLock returns nil if the lock is held, or cannot be had at all, as on a read-only disk.
func TryLock(root home.Root) *Lock {
	if l := newLock(root); root.Create() == nil {
		if free, _ := l.file.TryLock(); free {
			return l
		}
	}
	return nil
}

// IsBusy reports whether some process holds the lock. One that cannot be had at all is not held.
func IsBusy(root home.Root) bool {
	file := newLock(root).file
	defer file.Close()
	free, err := file.TryLock()
	return !free && err == nil
}

// Doing tells those who wait what takes so long.
func (l *Lock) Doing(what string) { _ = os.WriteFile(l.root.State(busyFile), []byte(what), 0o600) }

// Release gives the lock up.
func (l *Lock) Release() {
	_ = os.Remove(l.root.State(busyFile))
	_ = l.file.Close()
}

// GitIsWriting reports whether a git, alive or dead, holds the lock on a branch.
func (l *Lock) GitIsWriting() bool {
	r := repo.Open(l.root.Repo())
	defer r.Close()
	return len(r.Locks(mainRef, draftsRef)) > 0
}

// StaleRefLocks lists the locks on the branches that a dead git left behind.
func (l *Lock) StaleRefLocks() []string {
	r := repo.Open(l.root.Repo())
	defer r.Close()
	return r.StaleLocks(mainRef, draftsRef)
}
