package app

import (
	"errors"
	"os"
	"time"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/team"
	"github.com/retro/retro/skillgen"
)

// Learn takes in the spool now, and does the housekeeping that is kept off the hook path.
func (a App) Learn() (skillgen.Tally, error) {
	return write(a, func(tx *review.Tx) (skillgen.Tally, error) {
		takeEditsAfterSessions(tx)
		hooks.Prune(a.Root)
		pack(tx)
		return tx.Absorbed, nil
	})
}

func pack(tx *review.Tx) {
	if err := tx.Pack(); err != nil && !errors.Is(err, repo.ErrNoGit) {
		tx.Root.Log(home.Fault, "cannot pack the store: %v", err)
	}
}

// LearnInBackground learns until the spool is empty, unless another learner is doing so. It logs its faults.
func (a App) LearnInBackground() {
	if a.Root.Create() != nil {
		return
	}
	// The spool is looked at again after the lock is dropped, for an event whose hook saw it held.
	for first := true; first || spool.Waiting(a.Root); first = false {
		set, err := settings.Load(a.Root)
		lock := hooks.LearnerLock(a.Root)
		if err != nil || !set.Enabled || !tryBriefly(lock.TryLock) {
			return
		}
		defer lock.Close() // after a panic too, since serve lives on
		_, err = a.Learn()
		if _ = lock.Close(); err != nil {
			a.Root.Log(home.Fault, "learner: %v", err)
			return
		}
	}
	a.autoSync()
	a.startAutoDistill()
}

// tryBriefly outlasts a hook that is only checking whether the lock is held.
func tryBriefly(try func() (bool, error)) bool {
	for range 3 {
		if got, _ := try(); got {
			return true
		}
		time.Sleep(2 * time.Millisecond)
	}
	return false
}

// autoSync pulls at most hourly, whether or not the last try worked.
func (a App) autoSync() {
	o, err := a.options()
	if err != nil || !o.Settings.AutoSync || !o.Settings.Enabled {
		return
	}
	tried, _ := os.Stat(a.Root.State("auto-sync"))
	triedLately := tried != nil && time.Since(tried.ModTime()) < time.Hour
	if triedLately || time.Since(team.LastSync(a.Root)) < time.Hour {
		return
	}
	if err = files.Replace(a.Root.State("auto-sync"), nil); err == nil {
		_, err = review.Sync(o, team.Mode{PullOnly: true})
	}
	if err != nil && !errors.Is(err, team.ErrNoRemote) {
		a.Root.Log(home.Fault, "automatic sync: %v", err)
	}
}

// LearnAndPull is Learn for a person or a cron job: it also does the automatic sync and distilling, if they are due.
func (a App) LearnAndPull() (skillgen.Tally, error) {
	tally, err := a.Learn()
	if err == nil {
		a.autoSync()
		a.startAutoDistill()
	}
	return tally, err
}
