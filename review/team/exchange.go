package team

import (
	"errors"
	"slices"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// exchange is one attempt at a sync with one remote.
type exchange struct {
	Store
	Mode
	git         repo.Git
	team        store.TeamConfig
	from        store.Remote
	lacksAnchor bool
	report      *Outcome

	tip           repo.Hash // of the default branch
	request       request
	requestIsOver bool
	outgoing      repo.Hash
	// What request.own becomes, if it changes.
	ownBeforePush, ownAfterPush repo.Hash
	sent                        []*Move // for each push, theirs is the reviewed content that went into it
}

var errDryRun = errors.New("dry run")

func (x *exchange) run() error {
	if x.from.Followed {
		return x.follow()
	}
	remote, err := x.fetch()
	if err != nil {
		return err
	}
	report := &Outcome{Branch: remote.Default}
	if x.Propose {
		report.Branch = x.team.Branch
	}
	if err := x.Update(func(tx *store.Tx) error { return x.prepare(tx, report) }); err != nil && !errors.Is(err, errDryRun) {
		return err
	}
	if x.report = report; x.DryRun {
		return nil
	}
	if !x.ownBeforePush.IsZero() {
		if err := x.git.KeepOwnWork(remote, x.team.Branch, x.ownBeforePush); err != nil {
			return err
		}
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
	if pushErr != nil || x.ownAfterPush.IsZero() {
		return pushErr
	}
	return x.git.KeepOwnWork(remote, x.team.Branch, x.ownAfterPush)
}

func (x *exchange) fetch() (*repo.Remote, error) {
	unreachable := func(err error) error { return words.Error("team.cannot-reach-team-remote", x.from.URL, err) }
	remote, err := x.git.List(x.from.Name, x.from.URL)
	if err != nil {
		return nil, unreachable(err)
	}
	if x.lacksAnchor {
		if err := x.Update(func(tx *store.Tx) error { return anchorAtLastFetch(tx, remote) }); err != nil {
			return nil, err
		}
	}
	if x.tip, err = x.git.Fetch(remote, remote.Default); err == nil {
		x.request, err = x.fetchRequest(remote)
	}
	switch {
	case err != nil:
		return nil, unreachable(err)
	case x.Propose && x.tip.IsZero():
		return nil, words.Error("team.remote-empty-there-no")
	}
	return remote, nil
}

// prepare plans the sync and builds the commits to push. With nothing to push it lands at once.
func (x *exchange) prepare(tx *store.Tx, report *Outcome) error {
	if err := stillThere(tx.View, x.from); err != nil {
		return err
	}
	if err := checkHistory(tx, x.from, x.tip, x.Winner); err != nil {
		return err
	}
	moves, err := x.planAfterRequest(tx)
	if err != nil {
		return err
	}
	var pushes []*Move
	report.changes, report.PassedOver, x.sent = nil, passedOverBy(tx.View, x.from.Name, moves), nil
	for _, m := range moves {
		if staysHere := m.Direction == Push && x.PullOnly; m.Direction == agree || staysHere {
			continue
		}
		if report.changes = append(report.changes, m); m.Direction != Push {
			continue
		}
		sent := &Move{Name: m.Name, Path: m.Path, over: m.over}
		if m.Change != Remove {
			sent.theirs = tx.Skill(m.Name).Approved
		}
		pushes, x.sent = append(pushes, m), append(x.sent, sent)
	}
	if x.DryRun {
		return errDryRun
	}
	if err := x.buildWithRecords(tx.View, pushes); err != nil {
		return err
	}
	if x.outgoing.IsZero() {
		return land(tx, x.from, moves, x.tip)
	}
	return tx.Repo().Store(x.outgoing)
}

func (x *exchange) buildWithRecords(v *store.View, pushes []*Move) (err error) {
	var own repo.Hash
	x.ownBeforePush, x.ownAfterPush = repo.Hash{}, repo.Hash{}
	if x.outgoing, own, err = x.build(v, pushes); err == nil && x.Propose && !own.IsZero() {
		x.ownAfterPush, err = x.recordOfOwn(v, own, x.tip)
	}
	// With no record, the next sync would take a branch that it has only fetched for its own.
	if isFirstSight := x.request.own.IsZero() && !x.request.head.IsZero(); err == nil && (x.requestIsOver || isFirstSight) {
		x.ownBeforePush, err = x.recordOfOwn(v, x.ownTree(v.Repo()), repo.Hash{})
	}
	return err
}

func (x *exchange) push(remote *repo.Remote) error {
	signed, err := x.git.Sign(x.outgoing, x.tip, x.branchToUpdate())
	if err == nil {
		x.report.links, err = x.git.Push(remote, signed, x.report.Branch)
	}
	if err == nil && !x.Propose {
		x.tip = signed
		return nil
	}
	if x.sent = nil; err != nil {
		x.report.changes = slices.DeleteFunc(x.report.changes, func(m *Move) bool { return m.Direction == Push })
	}
	if errors.Is(err, repo.ErrRefused) && !x.Propose {
		return words.Error("team.if-protected-send-changes", err, x.report.Branch, argumentFor(x.team, x.from))
	}
	return err
}

// landAfterPush plans again, since the store was unlocked meanwhile. What was sent is the base now.
func (x *exchange) landAfterPush(tx *store.Tx) error {
	if err := stillThere(tx.View, x.from); err != nil {
		return err
	}
	for _, sent := range x.sent {
		stageBase(tx, x.from.Name, sent)
		anchor(tx, x.from.Name, x.tip)
	}
	tx.Refresh()
	moves, err := x.plan(tx.View)
	if err != nil {
		return err
	}
	moves = slices.DeleteFunc(moves, func(m *Move) bool {
		at := slices.IndexFunc(x.sent, func(sent *Move) bool { return sent.Name == m.Name && !sent.over.IsZero() })
		return at >= 0 && m.Direction == Hold && keepRejected(tx, x.from.Name, x.sent[at], m)
	})
	for _, m := range moves {
		isReported := slices.ContainsFunc(x.report.changes, func(earlier *Move) bool { return earlier.Name == m.Name && earlier.Direction == m.Direction })
		if m.Direction != Push && m.Direction != agree && !isReported {
			x.report.changes = append(x.report.changes, m)
		}
	}
	return land(tx, x.from, moves, x.tip)
}

func stillThere(v *store.View, r store.Remote) error {
	if now, _ := v.Team().Remote(r.Name); now.URL != r.URL {
		return words.Error("team.remote-changed-during-sync", r.Name)
	}
	return nil
}
