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
	DryRun   bool
	PullOnly bool
	Propose  bool // push to a branch of one's own, for a pull request
	Attended bool
	// Winner says whose versions count if the remote's history does not continue.
	Winner repo.Side
}

// Report is what a sync did, or would do.
type Report struct {
	Remote  string   `json:"remote"`
	Branch  string   `json:"branch"` // that the pushes go to
	DryRun  bool     `json:"dryRun"`
	Changes []*Move  `json:"changes"`
	Links   []string `json:"links"`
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

// Sync exchanges skills with the team. If only the push fails, the report comes with the error and the pulls have landed.
func Sync(s Store, mode Mode) (*Report, error) {
	x := exchange{Store: s, Mode: mode, git: repo.Git{Dir: s.Root.Repo(), Attended: mode.Attended}}
	err := s.Update(func(tx *store.Tx) error {
		if x.team, x.lacksAnchor = tx.Team(), lacksAnchor(tx.View); x.team.Remote == "" {
			return ErrNoRemote
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	turn := flock.New(s.Root.Path("sync.lock"))
	defer turn.Close()
	if free, _ := turn.TryLock(); !free {
		s.Waiting("syncing")
		if err := turn.Lock(); err != nil {
			return nil, err
		}
	}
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

// exchange is one attempt at a sync.
type exchange struct {
	Store
	Mode
	git         repo.Git
	team        store.TeamConfig
	lacksAnchor bool
	report      *Report

	tip, proposed repo.Hash // of the default branch, and of one's own
	outgoing      repo.Hash
	sent          map[string]repo.Hash // the reviewed content that went into each push
}

var errDryRun = errors.New("dry run")

func (x *exchange) run() error {
	remote, err := x.fetch()
	if err != nil {
		return err
	}
	report := &Report{Remote: x.team.Remote, Branch: remote.Default, DryRun: x.DryRun, Links: []string{}}
	if x.Propose {
		report.Branch = x.team.Branch
	}
	if err := x.Update(func(tx *store.Tx) error { return x.prepare(tx, report) }); err != nil && !errors.Is(err, errDryRun) {
		return err
	}
	if x.report = report; x.DryRun {
		return nil
	}
	var pushErr error
	if !x.outgoing.IsZero() {
		if pushErr = x.push(remote); errors.Is(pushErr, repo.ErrRaced) {
			return pushErr
		}
		if err := x.Update(x.landAfterPush); err != nil {
			return err
		}
	}
	return errors.Join(pushErr, files.Replace(x.Root.State(syncedFile), nil))
}

func (x *exchange) fetch() (*repo.Remote, error) {
	unreachable := func(err error) error { return fmt.Errorf("cannot reach the team remote %s: %w", x.team.Remote, err) }
	remote, err := x.git.List(x.team.Remote)
	if err != nil {
		return nil, unreachable(err)
	}
	if x.lacksAnchor {
		if err := x.Update(func(tx *store.Tx) error { return anchorAtLastFetch(tx, remote.Default) }); err != nil {
			return nil, err
		}
	}
	if x.tip, err = x.git.Fetch(remote, remote.Default); err == nil && x.Propose {
		x.proposed, err = x.git.Fetch(remote, x.team.Branch)
	}
	switch {
	case err != nil:
		return nil, unreachable(err)
	case x.Propose && x.tip.IsZero():
		return nil, errors.New("the remote is empty, so there is no branch to propose changes to\nrun \"retro sync\" to start it")
	}
	return remote, nil
}

// prepare plans the sync and builds the commits to push. With nothing to push it lands at once.
func (x *exchange) prepare(tx *store.Tx, report *Report) error {
	if tx.Team().Remote != x.team.Remote {
		return errors.New("the team remote was changed during the sync")
	}
	if err := checkHistory(tx, x.tip, x.Winner); err != nil {
		return err
	}
	moves, err := planAgainst(tx.View, x.tip)
	if err != nil {
		return err
	}
	var pushes []*Move
	report.Changes, x.sent = []*Move{}, map[string]repo.Hash{}
	for _, m := range moves {
		if staysHere := m.Direction == Push && x.PullOnly; m.Direction == agree || staysHere {
			continue
		}
		if report.Changes = append(report.Changes, m); m.Direction != Push {
			continue
		}
		pushes, x.sent[m.Name] = append(pushes, m), tx.Skill(m.Name).Approved
		if m.Change == Remove {
			x.sent[m.Name] = repo.Hash{}
		}
	}
	if x.DryRun {
		return errDryRun
	}
	if x.outgoing = x.build(tx.View, pushes); x.outgoing.IsZero() {
		return land(tx, moves, x.tip)
	}
	return tx.Repo().Store(x.outgoing)
}

func (x *exchange) push(remote *repo.Remote) error {
	links, err := x.git.Push(remote, x.outgoing, x.report.Branch)
	x.report.Links = append(x.report.Links, links...)
	if err == nil && !x.Propose {
		x.tip = x.outgoing
		return nil
	}
	if x.sent = nil; err != nil {
		x.report.Changes = slices.DeleteFunc(x.report.Changes, func(m *Move) bool { return m.Direction == Push })
	}
	if errors.Is(err, repo.ErrRefused) && !x.Propose {
		return fmt.Errorf("%w\nif %s is protected, send your changes for review with \"retro sync --propose\"", err, x.report.Branch)
	}
	return err
}

// landAfterPush plans again, since the store was unlocked meanwhile. What was sent is the base now.
func (x *exchange) landAfterPush(tx *store.Tx) error {
	for name, sent := range x.sent {
		sk := tx.Skill(name)
		tx.Stage(name, sk.Tree, withBase(sk.Record, sent))
		anchor(tx, x.tip)
	}
	tx.Refresh()
	moves, err := planAgainst(tx.View, x.tip)
	if err != nil {
		return err
	}
	return land(tx, moves, x.tip)
}
