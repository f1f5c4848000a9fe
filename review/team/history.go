package team

import (
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// A sync reads a difference between the remote and a merge base as the team's
// decision. That holds only while the remote's history continues the one that
// the bases came from, so main names a commit of that history: the anchor.

func anchor(tx *store.Tx, source string, commit repo.Hash) {
	tx.StageSource(source, store.Source{Commit: commit})
}

// BrokenHistory means that the remote was re-created or force-pushed, and no longer has skills as they were synced.
type BrokenHistory struct {
	Remote string
	Skills []string
	only   string // what to add to a command so that it means this remote alone
}

const maxNamed = 8

func listed(names []string) words.Text {
	first := strings.Join(names[:min(len(names), maxNamed)], ", ")
	if len(names) > maxNamed {
		return words.Of("team.more", first, len(names)-maxNamed)
	}
	return words.Plain(first)
}

func (e *BrokenHistory) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *BrokenHistory) Wording() words.Text {
	return words.Of("team.history-does-not-continue",
		e.Remote, words.Count(len(e.Skills), "skill"), listed(e.Skills), e.only)
}

// checkHistory makes sure that a plan against tip undoes nothing by accident, unless a person has chosen a winner.
func checkHistory(tx *store.Tx, from store.Remote, tip repo.Hash, winner repo.Side) error {
	last := tx.Source(from.Name).Commit
	neverSynced := last.IsZero() && !lacksAnchor(tx.View, from.Name)
	continues := !tip.IsZero() && !last.IsZero() && (last == tip || tx.Git().Contains(tip, last))
	if neverSynced || continues {
		return nil
	}
	theirs, err := layoutOf(tx.View, from, tip)
	if err != nil {
		return err
	}
	var differing, inUse []string
	for _, name := range slices.Sorted(maps.Keys(tx.Skills())) {
		sk := tx.Skill(name)
		if link := sk.Link(from.Name); wouldBeUndone(sk, link, theirs.at(name).tree) {
			if differing = append(differing, name); sk.Live() && link.State != store.Unshared || link.Leaving() {
				inUse = append(inUse, name)
			}
		}
	}
	if len(inUse) > 0 && winner == repo.Markers {
		return &BrokenHistory{from.URL, inUse, argumentFor(tx.Team(), from)}
	}
	for _, name := range differing {
		if sk := tx.Skill(name); winner == repo.Theirs && sk.Link(from.Name).State != store.Unshared {
			giveWay(tx, from.Name, sk, theirs.at(name))
		} else {
			holdOn(tx, from.Name, sk, theirs.at(name))
		}
	}
	anchor(tx, from.Name, tip)
	tx.Commit(store.Message{Action: store.ActionSync, Subject: "Go on from the remote's new history", Skills: differing})
	return nil
}

// holdOn gives a skill the base from which the plan keeps this machine's version.
func holdOn(tx *store.Tx, source string, sk *store.Skill, there *place) {
	base := baseToResendFrom(tx.View, sk, there.tree)
	hasUnknownVersion := base.IsZero() && !there.tree.IsZero()
	disputes := hasUnknownVersion && sk.Link(source).State == store.Shared
	stageBase(tx, source, &Move{Name: sk.Name, Path: there.path, theirs: base, keepsTheirs: there.assembled && !base.IsZero(), disputes: disputes})
}

// giveWay lets the plan take the remote's version of a skill, and keeps this machine's where it can be restored.
func giveWay(tx *store.Tx, source string, sk *store.Skill, there *place) {
	if sk.Link(source).Disputed { // with no base, the version here would read as a change to send
		stageBase(tx, source, &Move{Name: sk.Name, theirs: sk.Approved, keepsTheirs: true})
	}
	if isReverted := sk.Live() && !sk.Approved.IsZero() && !there.tree.IsZero(); isReverted {
		yours := &store.Proposal{Name: sk.Name, Kind: store.Edit, Origin: store.Person, Tree: sk.Approved, Ours: sk.Tree}
		yours.SetReason(words.Of("team.version-from-before-remote"))
		tx.SetAside(yours)
		tx.Notify("team.version-set-aside-retro", sk.Name)
	}
}

func wouldBeUndone(sk *store.Skill, link store.Link, theirs repo.Hash) bool {
	switch {
	case link.Disputed:
		return theirs != sk.Approved
	case theirs == link.Base:
		return false
	case link.State == store.Withdrawn:
		return !theirs.IsZero()
	}
	isOrMayBeShared := link.State == store.Shared || link.State == store.Unshared
	return isOrMayBeShared && !link.Base.IsZero() && theirs != sk.Approved
}

// baseToResendFrom returns theirs if this machine has moved on from that version, so that
// its own is sent. Content that it has never seen gets no base, and so comes to review.
func baseToResendFrom(v *store.View, sk *store.Skill, theirs repo.Hash) repo.Hash {
	if theirs.IsZero() {
		return theirs
	}
	stored, _ := mended(v, sk.Name, theirs)
	for _, entry := range v.LogOf(sk.Name, store.Unlimited) {
		if _, after := v.Versions(entry, sk.Name); after == stored.tree {
			return theirs
		}
	}
	return repo.Hash{}
}

// anchorAtLastFetch is for a store whose bases are older than its anchor file. It must run before the next fetch.
func anchorAtLastFetch(tx *store.Tx, remote *repo.Remote) error {
	last, err := tx.Git().LastFetched(remote, remote.Default)
	if err == nil && !last.IsZero() {
		anchor(tx, remote.Name, last)
		tx.Commit(store.Message{Action: store.ActionSync, Subject: syncSubject(remote.Name)})
	}
	return err
}

func lacksAnchor(v *store.View, source string) bool {
	if !v.Source(source).Commit.IsZero() {
		return false
	}
	for _, sk := range v.Skills() {
		if !sk.Link(source).Base.IsZero() {
			return true
		}
	}
	return false
}
