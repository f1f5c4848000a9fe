package store

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

// Tx is a store that can be changed. Nothing reaches the disk before Write.
type Tx struct {
	*View
	// Changed is what differs from the store for which everything was last derived.
	Changed Changes
	// Notices is what the person must be told beside the answer that they asked for.
	Notices []words.Text

	lock       *Lock
	by         Origin
	user       func() string
	notes      []string     // for the message of the next commit on drafts
	afterWrite func() error // trims the spool
	unsaved    bool         // the index differs from its file
}

// branch is a ref with the commits and edits that have not been written yet.
type branch struct {
	ref         string
	stored, tip repo.Hash
	committed   repo.Hash // the tree of tip
	tree        repo.Hash // with the edits applied so far
	edits       repo.Edits
}

func newBranch(ref string) branch { return branch{ref: ref, edits: repo.Edits{}} }

func (b *branch) moveTo(tip, tree repo.Hash) { b.tip, b.committed, b.tree = tip, tree, tree }

var machine = repo.Person{Name: "retro", Email: "retro@localhost"}

// nonPersons holds the names under which the others commit.
var nonPersons = map[Origin]string{Machine: machine.Name, Agent: "an agent", Model: "a model"}

// ActAs says whose doing the following changes are.
func (tx *Tx) ActAs(by Origin) { tx.by = by }

// Actor returns who is acting.
func (tx *Tx) Actor() Origin { return tx.by }

// ActorName is the name under which the actor's commits are made.
func (tx *Tx) ActorName() string { return tx.person(tx.by).Name }

func (tx *Tx) person(origin Origin) repo.Person {
	if name, found := nonPersons[origin]; found {
		return repo.Person{Name: name, Email: machine.Email}
	}
	return repo.Person{Name: text.OneLine(tx.user()), Email: machine.Email}
}

// Notify adds a notice.
func (tx *Tx) Notify(key string, args ...any) {
	tx.Notices = append(tx.Notices, words.Of(key, args...))
}

// Doing tells the writers that wait what takes so long.
func (tx *Tx) Doing(what string) { tx.lock.Doing(what) }

func (tx *Tx) apply(b *branch) {
	b.tree, b.edits = tx.repo.Apply(b.tree, b.edits), repo.Edits{}
}

func (tx *Tx) commit(b *branch, author repo.Person, message string, otherParents ...repo.Hash) {
	tx.apply(b)
	parents := append([]repo.Hash{b.tip}, otherParents...)
	b.moveTo(tx.repo.PutCommit(repo.Commit{Tree: b.tree, Parents: parents, Author: author, Time: tx.Now, Message: message}), b.tree)
}

func (tx *Tx) putJSON(b *branch, path string, v any) { tx.repo.PutFile(b.edits, path, files.JSON(v)) }

// note adds a line to the message of the next commit on drafts.
func (tx *Tx) note(format string, args ...any) {
	tx.notes = append(tx.notes, text.OneLine(fmt.Sprintf(format, args...)))
}

const maxNotes = 50

func (tx *Tx) draftsMessage() string {
	if len(tx.notes) == 0 {
		return "Update the drafts"
	}
	subject, body := tx.notes[0], tx.notes[1:]
	if len(body) > maxNotes {
		body = append(body[:maxNotes:maxNotes], fmt.Sprintf("and %d more", len(body)-maxNotes))
	}
	return subject + "\n\n" + strings.Join(body, "\n")
}

// Write stores the changes in an order that a kill can interrupt anywhere:
// the objects, drafts, main (whose trailers name its drafts), and last the spool.
func (tx *Tx) Write() error {
	if tx.lock == nil {
		return words.Error("store.store-opened-only-reading")
	}
	tx.refresh()
	if tx.drafts.tree != tx.drafts.committed {
		tx.commit(&tx.drafts, machine, tx.draftsMessage())
	}
	tx.notes = nil
	if err := tx.repo.Store(tx.drafts.tip, tx.main.tip); err != nil {
		return err
	}
	for _, b := range []*branch{&tx.drafts, &tx.main} {
		if b.tip == b.stored {
			continue
		}
		if err := tx.repo.SetRef(b.ref, b.stored, b.tip); err != nil {
			return err
		}
		b.stored = b.tip
	}
	tx.unsaved = tx.unsaved || tx.index.Main.Commit != tx.main.tip || tx.index.Drafts.Commit != tx.drafts.tip
	tx.index.Main.Commit, tx.index.Drafts.Commit = tx.main.tip, tx.drafts.tip
	if trim := tx.afterWrite; trim != nil {
		tx.afterWrite = nil
		return trim()
	}
	return nil
}

// Propose puts p on drafts, in place of any proposal with its name.
func (tx *Tx) Propose(p *Proposal) {
	if p.Opened = tx.Now.UnixMilli(); p.Origin != Team {
		p.Ours = cmp.Or(p.Ours, tx.Skill(p.Name).Tree)
	}
	p.ID = text.Hash(12, p.Key(), p.Tree.String(), tx.drafts.tip.String())
	tx.drafts.edits.PutTree(FolderPath(p.Name), p.Tree)
	tx.putJSON(&tx.drafts, proposalPath(p.Name), p)
	tx.setProposal(p.Name, p)
	tx.note("Propose %s %s", p.Kind, p.Name)
}

// Withdraw takes a proposal off drafts, and leaves no decision.
func (tx *Tx) Withdraw(p *Proposal) {
	tx.dropProposal(p.Name)
	tx.note("Withdraw %s", p.Name)
}

func (tx *Tx) dropProposal(name string) {
	tx.drafts.edits.Remove(FolderPath(name))
	tx.drafts.edits.Remove(proposalPath(name))
	tx.setProposal(name, nil)
}

// Decide records a decision, and closes the proposal that it is about.
func (tx *Tx) Decide(d *Decision) {
	switch {
	case d.Proposal != nil:
		tx.dropProposal(d.Proposal.Name)
		tx.note("Reject %s", d.Proposal.Name)
	case tx.index.Decisions[d.path()] != nil:
		return
	case d.Purged == "":
		tx.note("Forget the pitfall %s", d.Lesson)
	}
	if d.Proposal != nil && d.Reason != "" {
		tx.note("Reason for %s: %s", d.Proposal.Name, d.Reason)
	}
	d.Time, d.By = tx.Now.UnixMilli(), tx.ActorName()
	tx.putJSON(&tx.drafts, d.path(), d)
	tx.refresh()
}

// SetAside keeps a change that never waited as if it had been rejected, so that restoring its name proposes it.
func (tx *Tx) SetAside(p *Proposal) {
	tx.note("Set aside a version of %s", p.Name)
	tx.putDecision(Decision{Time: tx.Now.UnixMilli(), By: tx.ActorName(), Proposal: p, IsSetAside: true})
	tx.refresh()
}

// Undo takes a decision back. It reopens no proposal.
func (tx *Tx) Undo(d *Decision) {
	for path, stored := range tx.index.Decisions {
		if stored == d {
			tx.drafts.edits.Remove(path)
		}
	}
	if d.Proposal == nil {
		tx.note("Restore the pitfall %s", d.Lesson)
	}
	tx.refresh()
}

// KeepReviewed keeps a reviewed version that no folder on main holds, so that git does not drop it.
func (tx *Tx) KeepReviewed(name string, tree repo.Hash) {
	tx.drafts.edits.PutTree(reviewedPath(name), tree)
}

// SetTeam replaces the remotes and the aliases, and says why in the history.
func (tx *Tx) SetTeam(team TeamConfig, why string) {
	tx.note("%s", why)
	tx.putJSON(&tx.drafts, teamFile, team)
	tx.refresh()
}

// Pack packs the repository if enough has gathered, which needs the git program.
func (tx *Tx) Pack() error {
	if !tx.Git().Untidy() {
		return nil
	}
	tx.Doing("packing the store with git gc")
	tx.repo.Close() // Windows cannot remove a pack that is open
	defer tx.repo.Reopen()
	return tx.Git().Pack()
}
