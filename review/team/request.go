package team

import (
	"bytes"
	"maps"
	"slices"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// request is the pull request that was last proposed from here.
//
// Until it is merged, its changes are pending. From then on they are the team's to keep or take out.
type request struct {
	own       repo.Hash // a commit with what was proposed, whose parent is the default branch as it was then
	head      repo.Hash // of its branch, with what reviewers added, as last seen
	isDeleted bool      // the remote no longer has the branch
}

func (x *exchange) fetchRequest(remote *repo.Remote) (q request, err error) {
	if q.own, err = x.git.OwnWork(remote, x.team.Branch); err != nil || q.own.IsZero() && !x.Propose {
		return q, err
	}
	if q.head, err = x.git.Fetch(remote, x.team.Branch); err == nil && q.head.IsZero() {
		q.isDeleted = true
		q.head, err = x.git.LastFetched(remote, x.team.Branch)
	}
	return q, err
}

// branch returns the tip of the request's branch, or zero if the remote has none.
func (q request) branch() repo.Hash {
	if q.isDeleted {
		return repo.Hash{}
	}
	return q.head
}

// wasMerged looks for the request in the default branch. A squash or a rebase shows only in content,
// and if the branch went before its reviewers' commits were seen, only in some of that.
func (x *exchange) wasMerged(r *repo.Repo) bool {
	q := x.request
	if q.own.IsZero() || q.head.IsZero() || x.tip.IsZero() {
		return false
	}
	fork := x.git.MergeBase(x.tip, q.head)
	if fork == q.head || fork.IsZero() {
		return fork == q.head
	}
	changes := fileChanges(r, r.Commit(fork).Tree, r.Commit(q.head).Tree)
	return len(changes) > 0 && slices.ContainsFunc(x.git.Since(fork, x.tip), func(commit repo.Hash) bool {
		hasAll, hasSome := true, false
		for _, change := range changes {
			all, some := change.isIn(r, r.Commit(commit).Tree)
			hasAll, hasSome = hasAll && all, hasSome || some
		}
		return hasAll || hasSome && q.isDeleted
	})
}

type fileChange struct {
	path     string
	old, now repo.Entry
}

func fileChanges(r *repo.Repo, from, to repo.Hash) (changes []fileChange) {
	r.Diff(from, to, func(path string, old, now repo.Entry) bool {
		if !old.IsDir() && !now.IsDir() {
			changes = append(changes, fileChange{path, old, now})
		}
		return true
	})
	return changes
}

// isIn reports whether a tree has all of the change, and whether it has some, whatever else was changed in the file.
func (c fileChange) isIn(r *repo.Repo, tree repo.Hash) (all, some bool) {
	there := r.Lookup(tree, c.path)
	// Another's new file shares lines with ours by chance, so only an edit counts in part.
	isEdit := c.old.IsFile() && c.now.IsFile() && there.IsFile()
	if there == c.now || there == c.old || !isEdit {
		return there == c.now, there == c.now
	}
	old, now, theirs := lineCounts(r, c.old), lineCounts(r, c.now), lineCounts(r, there)
	var added, addedThere, dropped, droppedThere int
	for line, count := range now {
		added, addedThere = added+max(count-old[line], 0), addedThere+max(min(count, theirs[line])-old[line], 0)
	}
	for line, count := range old {
		dropped, droppedThere = dropped+max(count-now[line], 0), droppedThere+max(count-max(now[line], theirs[line]), 0)
	}
	// A line that is gone may as well have been rewritten by someone else.
	some = addedThere > 0 || added == 0 && droppedThere > 0
	return some && addedThere == added && droppedThere == dropped, some
}

func lineCounts(r *repo.Repo, file repo.Entry) map[string]int {
	counts := map[string]int{}
	for line := range bytes.Lines(r.Blob(file.Hash)) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			counts[string(line)]++
		}
	}
	return counts
}

// settleRequest makes what a merged request proposed the base of each of its skills, as a push would have.
func (x *exchange) settleRequest(tx *store.Tx) error {
	var layouts [3]layout
	for i, commit := range []repo.Hash{tx.Repo().Commit(x.request.own).Parent(), x.request.own, x.tip} {
		var err error
		if layouts[i], err = layoutOf(tx.View, x.from, commit); err != nil {
			return err
		}
	}
	before, proposed, now := layouts[0], layouts[1], layouts[2]
	for _, name := range slices.Sorted(maps.Keys(tx.Skills())) {
		sk, was, sent := tx.Skill(name), before.at(name).tree, proposed.at(name)
		link := sk.Link(x.from.Name)
		if was == sent.tree || !link.IsTeams() {
			continue
		}
		if neverArrived := link.Base.IsZero() && now.at(name).tree.IsZero(); neverArrived && sk.Live() {
			record := sk.Record
			record.SetLink(store.Link{Source: x.from.Name})
			tx.Stage(name, sk.Tree, record)
			tx.Notify("your pull request was merged, but %s does not have %s; it stays here, and is no longer shared", x.from.Name, name)
			continue
		}
		base, err := withPulled(tx.View, name, was, sent.tree, link.Base)
		if err != nil {
			return err
		}
		stageBase(tx, x.from.Name, &Move{Name: name, Path: sent.path, theirs: base, keepsTheirs: true})
	}
	anchor(tx, x.from.Name, x.tip)
	tx.Commit(store.Change{Action: store.ActionSync, Subject: syncSubject(x.from.Name)})
	return nil
}

// withPulled adds to what was sent whatever syncs have brought since, which took the base from was to pulled.
func withPulled(v *store.View, name string, was, sent, pulled repo.Hash) (repo.Hash, error) {
	if pulled == was || pulled == sent {
		return sent, nil
	} else if sent.IsZero() || pulled.IsZero() || !v.Repo().Has(pulled) {
		return pulled, nil
	}
	sides := merge.Sides{Base: baseOf(v, name, was).folder, Ours: baseOf(v, name, sent).folder, Theirs: baseOf(v, name, pulled).folder}
	merged, conflicts, err := check.Merge(v.Git(), name, sides, repo.Markers)
	if err != nil || len(conflicts) > 0 {
		return pulled, err
	}
	return v.Repo().PutFolder(merged), nil
}
