package files

import (
	"time"

	"github.com/gofrs/flock"

	"github.com/retro/retro/internal/words"
)

// Access says whom a lock keeps out.
type Access int

// The kinds of lock.
const (
	Exclusive Access = iota // keeps out everyone
	Shared                  // keeps out only an exclusive holder
)

// LockBriefly takes a lock that is only ever held for a moment. It gives up
// after a while, because its callers must never hang an agent.
func LockBriefly(path string, access Access) (unlock func(), err error) {
	const patience = 3 * time.Second
	lock := flock.New(path)
	try := lock.TryRLock
	if access == Exclusive {
		try = lock.TryLock
	}
	for start := time.Now(); time.Since(start) < patience; time.Sleep(500 * time.Microsecond) {
		if got, err := try(); got || err != nil {
			return func() { _ = lock.Close() }, err
		}
	}
	return nil, words.Error("files.stayed-locked", path, patience)
}
