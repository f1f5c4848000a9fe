package team

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// Mode says how much a sync does.
type Mode struct {
	Only     string // one remote's name or URL; "" is all
	DryRun   bool
	PullOnly bool
	Propose  bool // push to a branch of one's own, for a pull request
	Attended bool
	// Winner says whose versions count if the remote's history does not continue.
	Winner repo.Side
}

// Store is how a sync reaches the store, which is never locked while the network is in use.
type Store struct {
	Root home.Root
	// Update runs change in a transaction, which is dropped if change fails.
	Update func(change func(*store.Tx) error) error
	// Waiting is told what another process is doing, if the sync must wait for it.
	Waiting func(holderIs string)
}

const (
	syncedFile = "synced"
	maxRaces   = 10
)

// LastSync returns when the team's skills were last pulled; zero if never.
func LastSync(root home.Root) time.Time {
	if info, err := os.Stat(root.State(syncedFile)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// Sync exchanges skills with each remote in turn, and one that fails does not stop the next.
// The report comes with the errors, unless no remote got as far as a plan. If only a push fails, the pulls have landed.
func Sync(s Store, mode Mode) (*Report, error) {
	var exchanges []exchange
	err := s.Update(func(tx *store.Tx) (err error) {
		exchanges, err = exchangesFor(tx.View, s, mode)
		return err
	})
	if err != nil {
		return nil, err
	}
	turn, err := s.takeTurn()
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	report, anyPlanned := &Report{DryRun: mode.DryRun, Changes: []*Move{}, Links: []string{}}, false
	var failures []error
	outcomes, errs := runAll(exchanges)
	for i, x := range exchanges {
		outcome, err := outcomes[i], errs[i]
		failures = append(failures, recordAttempt(s.Root, x.from, mode, outcome, err))
		if err != nil && len(exchanges) > 1 {
			err = fmt.Errorf("%s: %w", x.from.Name, err)
		}
		report.add(x.from, outcome, err)
		failures, anyPlanned = append(failures, err), anyPlanned || outcome != nil
	}
	if !anyPlanned {
		return nil, errors.Join(failures...)
	} else if !mode.DryRun {
		failures = append(failures, files.Replace(s.Root.State(syncedFile), nil))
	}
	return report, errors.Join(failures...)
}

func exchangesFor(v *store.View, s Store, mode Mode) (exchanges []exchange, err error) {
	remotes := v.Team().Remotes
	if mode.Only != "" || len(remotes) == 0 {
		only, err := Choose(v.Team(), mode.Only, "")
		if remotes = []store.Remote{only}; err != nil {
			return nil, err
		}
	}
	for _, from := range remotes {
		git := repo.Git{Dir: s.Root.Repo(), Attended: mode.Attended, RemoteURL: from.URL}
		exchanges = append(exchanges, exchange{Store: s, Mode: mode, git: git, team: v.Team(), from: from, lacksAnchor: lacksAnchor(v, from.Name)})
	}
	return exchanges, nil
}

// takeTurn waits for any other sync to end.
func (s Store) takeTurn() (*flock.Flock, error) {
	turn := syncLock(s.Root)
	if free, _ := turn.TryLock(); free {
		return turn, nil
	}
	s.Waiting("syncing")
	return turn, turn.Lock()
}

// runAll goes back to a remote whose skill was passed over, once a later remote has freed the name.
// So a skill that moves from one repository to another is not missing until the next sync.
func runAll(exchanges []exchange) ([]*Outcome, []error) {
	outcomes, errs, removed := make([]*Outcome, len(exchanges)), make([]error, len(exchanges)), map[string]bool{}
	for i, x := range exchanges {
		if outcomes[i], errs[i] = x.runUntilItWins(); outcomes[i] == nil || x.DryRun {
			continue
		}
		for _, m := range outcomes[i].changes {
			removed[m.Name] = removed[m.Name] || m.Direction == Pull && m.Change == Remove
		}
	}
	for i, x := range exchanges {
		if errs[i] != nil || !outcomes[i].passedOverAny(removed) {
			continue
		}
		x.PullOnly, x.lacksAnchor = true, false
		var again *Outcome
		if again, errs[i] = x.runUntilItWins(); again != nil {
			outcomes[i].PassedOver = again.PassedOver
			outcomes[i].changes = append(outcomes[i].changes, slices.DeleteFunc(again.changes, func(m *Move) bool { return !removed[m.Name] })...)
		}
	}
	return outcomes, errs
}

// runUntilItWins starts again whenever another push comes first.
func (x exchange) runUntilItWins() (*Outcome, error) {
	for race := 1; ; race++ {
		attempt := x
		err := attempt.run()
		if !errors.Is(err, repo.ErrRaced) || race == maxRaces {
			return attempt.report, err
		}
		x.lacksAnchor = false
		time.Sleep(rand.N(time.Duration(race) * 50 * time.Millisecond))
	}
}
