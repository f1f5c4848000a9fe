package team

import (
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// wanted returns what a record would have a team's remote hold, which is nothing if the skill is leaving.
func wanted(record store.Record, link store.Link) repo.Hash {
	if link.Leaving() {
		return repo.Hash{}
	}
	return record.Approved
}

// MadeOutgoing returns the links along which a change to a record gives the next sync something new to send.
func MadeOutgoing(before, after store.Record) []store.Link {
	return slices.DeleteFunc(slices.Clone(after.Links), func(link store.Link) bool {
		was := before.Link(link.Source)
		isNews := !was.IsTeams() || wanted(before, was) != wanted(after, link)
		return !link.IsTeams() || !isNews || wanted(after, link) == link.Base
	})
}

// HasSent reports whether what a record had to send along a link has reached the remote, or the branch that proposes it there.
func HasSent(v *store.View, name string, link store.Link, record store.Record, decided time.Time) bool {
	now, content := v.Skill(name).Link(link.Source), wanted(record, link)
	if now.State != "" && now.Base == content {
		return true
	}
	proposed, err := v.Git().OwnWork(&repo.Remote{Name: link.Source}, v.Team().Branch)
	if err != nil || proposed.IsZero() {
		return false
	}
	c := v.Repo().Commit(proposed)
	return !c.Time.Before(decided) && v.Repo().Lookup(c.Tree, link.PathOf(name)).Hash == content
}

func syncLock(root home.Root) *flock.Flock { return flock.New(root.Path("sync.lock")) }

// IsSyncing reports whether a sync is running.
func IsSyncing(root home.Root) bool {
	turn := syncLock(root)
	defer turn.Close()
	free, _ := turn.TryLock()
	return !free
}
