package bench

import (
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/review/store"
)

// BenchmarkBusy reads a store whose lock is held, as an import or "git gc" holds it, against the same store when idle.
func BenchmarkBusy(b *testing.B) {
	h := homeWithSkills(b, 1000)
	h.Play(2, harness.ParseTurn(harness.WrongTarget))
	whileLocked := func(read timed) timed {
		return func(round int) time.Duration {
			lock := store.TryLock(home.Root(h.Root))
			if lock == nil {
				b.Fatal("another process holds the lock")
			}
			defer lock.Release()
			return read(round)
		}
	}
	url := strings.Replace(h.UI(), "/?", "/api/retro/snapshot?", 1)
	poll := func(int) time.Duration {
		start := time.Now()
		_, body := harness.Fetch("GET", url, "")
		harness.Contains(b, "the snapshot", body, "skill-9")
		return time.Since(start)
	}
	compare(b, "cli", 40, whileLocked(retro(h, "skills")), retro(h, "skills"))
	compare(b, "panel", 40, whileLocked(poll), poll)
}
