package team

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// request is the pull request that was last proposed from here.
//
// Until it is merged, its changes are pending. From then on they are the team's to keep or take out.
type request struct {
	// own is a commit with what was proposed, whose parent is the default branch as it was then.
	// With no parent it stands for no request, and only says which of the branch is nobody else's work.
	own       repo.Hash
	head      repo.Hash // of its branch, with what others added, as last seen
	isDeleted bool      // the remote no longer has the branch
	lastSeen  repo.Hash // head before this sync
}

func (x *exchange) fetchRequest(remote *repo.Remote) (q request, err error) {
	if q.own, err = x.git.OwnWork(remote, x.team.Branch); err != nil || q.own.IsZero() && remote.Branches[x.team.Branch].IsZero() {
		return q, err
	}
	if q.lastSeen, err = x.git.LastFetched(remote, x.team.Branch); err != nil {
		return q, err
	}
	if q.head, err = x.git.Fetch(remote, x.team.Branch); q.head.IsZero() {
		q.head, q.isDeleted = q.lastSeen, true
	}
	return q, err
}

// erasedOnBranch names the purged skills that are yet to be taken off the remote, and that the request still holds.
func (x *exchange) erasedOnBranch(v *store.View) (names []string) {
	if x.request.isDeleted || x.request.head.IsZero() {
		return nil
	}
	r := v.Repo()
	for name, sk := range v.Skills() {
		if sk.Link(x.from.Name).State == store.Erased && r.Lookup(r.Commit(x.request.head).Tree, store.FolderPath(name)).IsDir() {
			names = append(names, name)
		}
	}
	return names
}

// plan is planAgainst, but does not take a purged skill for gone while the request may yet bring it to the default branch.
func (x *exchange) plan(v *store.View) ([]*Move, error) {
	moves, err := planAgainst(v, x.from, x.tip)
	onBranch := x.erasedOnBranch(v)
	return slices.DeleteFunc(moves, func(m *Move) bool { return m.Direction == agree && slices.Contains(onBranch, m.Name) }), err
}

// ownTree returns what this store has put on the branch. The rest is others' work, be it from a reviewer or the person's other machine.
func (x *exchange) ownTree(r *repo.Repo) repo.Hash {
	switch q := x.request; {
	case x.requestIsOver:
		return r.Commit(q.head).Tree
	case !q.own.IsZero():
		return r.Commit(q.own).Tree
	case !q.lastSeen.IsZero(): // by the first release, which kept no other record
		return r.Commit(q.lastSeen).Tree
	}
	return r.Commit(cmp.Or(x.git.MergeBase(x.tip, x.request.head), x.tip)).Tree
}

// recordOfOwn stores the commit that request.own is to be next time.
func (x *exchange) recordOfOwn(v *store.View, tree, parent repo.Hash) (repo.Hash, error) {
	parents := slices.DeleteFunc([]repo.Hash{parent}, repo.Hash.IsZero)
	commit := v.Repo().PutCommit(repo.Commit{Tree: tree, Parents: parents, Author: x.git.Identity(), Time: v.Now, Message: "What was proposed"})
	return commit, v.Repo().Store(commit)
}

// branchToUpdate returns the tip of the request's branch, if this sync proposes and the remote has one.
func (x *exchange) branchToUpdate() repo.Hash {
	if !x.Propose || x.request.isDeleted {
		return repo.Hash{}
	}
	return x.request.head
}

// fate is what has become of a request.
type fate int

const (
	isPending fate = iota // it is open or was closed, or there is none
	wasMerged
	// Its branch is gone, and the default branch has some of it. A reviewer may have
	// dropped the rest before a squash, or a teammate made the same change by chance.
	isUnclear
)

// fateOfRequest looks for the request in the default branch, where a squash or a rebase shows only in content.
func (x *exchange) fateOfRequest(r *repo.Repo) fate {
	q := x.request
	if q.own.IsZero() || r.Commit(q.own).Parent().IsZero() || q.head.IsZero() || x.tip.IsZero() {
		return isPending
	}
	fork := x.git.MergeBase(x.tip, q.head)
	if fork == q.head {
		return wasMerged
	} else if fork.IsZero() {
		return isPending
	}
	changes, found := fileChanges(r, r.Commit(fork).Tree, r.Commit(q.head).Tree), isPending
	for _, commit := range x.git.Since(fork, x.tip) {
		hasAll := len(changes) > 0
		for _, change := range changes {
			all, some := change.isIn(r, r.Commit(commit).Tree)
			if hasAll = hasAll && all; some && q.isDeleted {
				found = isUnclear
			}
		}
		if hasAll {
			return wasMerged
		}
	}
	return found
}

// holdBack turns into refusals the pushes that would send again what an unclear request proposed.
func (x *exchange) holdBack(v *store.View, moves []*Move) (heldAny bool, err error) {
	before, proposed, err := x.layoutsOfRequest(v)
	for _, m := range moves {
		if err == nil && m.Direction == Push && before.at(m.Name).tree != proposed.at(m.Name).tree {
			*m, heldAny = *refusal(m.Name, words.Of("team.pull-request-ended-team", argumentFor(x.team, x.from)))[0], true
		}
	}
	return heldAny, err
}

func (x *exchange) layoutsOfRequest(v *store.View) (before, proposed layout, err error) {
	if before, err = layoutOf(v, x.from, v.Repo().Commit(x.request.own).Parent()); err == nil {
		proposed, err = layoutOf(v, x.from, x.request.own)
	}
	return before, proposed, err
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
	added, dropped := surplus(now, old), surplus(old, now)
	addedThere, droppedThere := shared(added, surplus(theirs, old)), shared(dropped, surplus(old, theirs))
	// A line that is gone may as well have been rewritten by someone else.
	some = len(addedThere) > 0 || len(added) == 0 && len(droppedThere) > 0
	return some && maps.Equal(addedThere, added) && maps.Equal(droppedThere, dropped), some
}

// surplus returns the lines that a has more often than b, and by how many.
func surplus(a, b map[string]int) map[string]int {
	more := map[string]int{}
	for line, count := range a {
		if count > b[line] {
			more[line] = count - b[line]
		}
	}
	return more
}

func shared(a, b map[string]int) map[string]int { return surplus(a, surplus(a, b)) }

func lineCounts(r *repo.Repo, file repo.Entry) map[string]int {
	counts := map[string]int{}
	for line := range bytes.Lines(r.Blob(file.Hash)) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			counts[string(line)]++
		}
	}
	return counts
}

// planAfterRequest plans the sync, once it has dealt with a request that has ended.
func (x *exchange) planAfterRequest(tx *store.Tx) (moves []*Move, err error) {
	ending := x.fateOfRequest(tx.Repo())
	x.requestIsOver = ending != isPending
	if isTheTeams := ending == wasMerged || ending == isUnclear && x.Winner == repo.Theirs; isTheTeams {
		if err := x.settleRequest(tx); err != nil {
			return nil, err
		}
	}
	moves, err = x.plan(tx.View)
	// To propose the rest again does no harm, since reviewers see it.
	if needsAChoice := ending == isUnclear && x.Winner == repo.Markers && !x.Propose; err != nil || !needsAChoice {
		return moves, err
	}
	heldAny, err := x.holdBack(tx.View, moves)
	x.requestIsOver = !heldAny
	return moves, err
}

// settleRequest makes what a merged request proposed the base of each of its skills, as a push would have.
func (x *exchange) settleRequest(tx *store.Tx) error {
	before, proposed, err := x.layoutsOfRequest(tx.View)
	if err != nil {
		return err
	}
	now, err := layoutOf(tx.View, x.from, x.tip)
	if err != nil {
		return err
	}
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
			tx.Notify("team.not-among-what-took", name, x.from.Name)
			continue
		}
		base, err := withPulled(tx.View, name, was, sent.tree, link.Base)
		if err != nil {
			return err
		}
		stageBase(tx, x.from.Name, &Move{Name: name, Path: sent.path, theirs: base, keepsTheirs: true})
	}
	anchor(tx, x.from.Name, x.tip)
	tx.Commit(store.Message{Action: store.ActionSync, Subject: syncSubject(x.from.Name)})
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
