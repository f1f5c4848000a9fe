package store

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
)

// Action is what a commit on main does.
type Action string

// The actions.
const (
	ActionPromote  Action = "promote"
	ActionApprove  Action = "approve"
	ActionReject   Action = "reject"
	ActionEdit     Action = "edit"
	ActionScope    Action = "scope"
	ActionForget   Action = "forget"
	ActionRetire   Action = "retire"
	ActionRestore  Action = "restore"
	ActionRollback Action = "rollback"
	ActionUndo     Action = "undo"
	ActionShare    Action = "share"
	ActionUnshare  Action = "unshare"
	ActionSync     Action = "sync"
	ActionRegroup  Action = "regroup"
	ActionGit      Action = "commit" // made with git, so it has no trailers
)

// The trailers of a commit on main.
const (
	actionTrailer   = "Retro-Action"
	skillTrailer    = "Retro-Skill"
	draftTrailer    = "Retro-Draft"
	approverTrailer = "Retro-Approved-By"
	revertsTrailer  = "Retro-Reverts"
	foundInTrailer  = "Retro-Found-In"
)

// Message describes one commit on main.
type Message struct {
	Action        Action
	Subject, Body string
	Skills        []string
	Draft         repo.Hash // the content that it promotes or approves
	ApprovedBy    string
	Reverts       repo.Hash // the content that it takes away
	FoundIn       string    // the id of the folders in which its files lay just as it has them
}

func (c Message) formatted() string {
	var out strings.Builder
	trailer := func(key, value string) { out.WriteString(key + ": " + value + "\n") }
	out.WriteString(c.Subject + "\n\n")
	if c.Body != "" {
		out.WriteString(text.Printable(redact.Text(c.Body)) + "\n\n")
	}
	trailer(actionTrailer, string(c.Action))
	for _, name := range c.Skills {
		trailer(skillTrailer, name)
	}
	if !c.Draft.IsZero() {
		trailer(draftTrailer, c.Draft.String())
		trailer(approverTrailer, c.ApprovedBy)
	}
	if !c.Reverts.IsZero() {
		trailer(revertsTrailer, c.Reverts.String())
	}
	if c.FoundIn != "" {
		trailer(foundInTrailer, c.FoundIn)
	}
	return out.String()
}

// Stage puts a skill's folder and record into the next commit on main. With a zero tree it is not live.
func (tx *Tx) Stage(name string, tree repo.Hash, record Record) {
	record.Origin = cmp.Or(record.Origin, Person)
	if !tree.IsZero() {
		record.State, record.Last, record.LastScope, record.CappedAfter, record.RemovedBy = Live, repo.Hash{}, "", 0, ""
	} else if record.State != Forgotten {
		record.State = Retired
	}
	tx.main.edits.PutTree(FolderPath(name), tree)
	tx.putJSON(&tx.main, recordPath(name), record)
}

// StageRemoval puts a skill's leaving into the next commit on main, with what restoring it needs.
func (tx *Tx) StageRemoval(sk *Skill, into State, record Record) {
	if record.State = into; sk.Live() {
		record.Last, record.LastScope, record.Learned.Lesson = sk.Tree, sk.Scope, sk.Teaches()
	}
	tx.Stage(sk.Name, repo.Hash{}, record)
}

// StageSource puts what is known of a source into the next commit on main. The zero value forgets it.
func (tx *Tx) StageSource(name string, source Source) {
	if source == (Source{}) {
		tx.main.edits.Remove(sourcePath(name))
	} else {
		tx.putJSON(&tx.main, sourcePath(name), source)
	}
}

// Staged returns a skill as the next commit on main will have it.
func (tx *Tx) Staged(name string) *Skill {
	tx.refresh()
	return tx.Skill(name)
}

// Commit commits what is staged, if that changes main.
func (tx *Tx) Commit(c Message) {
	if tx.apply(&tx.main); tx.main.tree != tx.main.committed {
		tx.commit(&tx.main, tx.person(tx.by), c.formatted())
	}
	tx.refresh()
}

// CommitAsMerge commits what is staged as a pull request would be merged. The second parent is a
// fresh commit on main, never the tip of drafts, which would make every captured failure an ancestor of main.
func (tx *Tx) CommitAsMerge(c Message, author Origin, authorsSubject string) {
	tx.apply(&tx.main)
	side := tx.repo.PutCommit(repo.Commit{Tree: tx.main.tree, Parents: []repo.Hash{tx.main.tip}, Author: tx.person(author), Time: tx.Now, Message: authorsSubject})
	if tx.main.tree != tx.main.committed {
		tx.commit(&tx.main, tx.person(tx.by), c.formatted(), side)
	}
	tx.refresh()
}

// Remove reverts a skill, whatever brought it in.
func (tx *Tx) Remove(sk *Skill, into State, reason string, record Record) {
	action := ActionForget
	if into == Retired {
		action = ActionRetire
	}
	c := Message{Action: action, Subject: fmt.Sprintf("Revert %q", "Merge skill "+sk.Name), Skills: []string{sk.Name}, Reverts: cmp.Or(sk.Tree, sk.Last)}
	c.Body = strings.TrimSpace(removalLead(action) + " " + text.OneLine(reason))
	tx.StageRemoval(sk, into, record)
	tx.Commit(c)
}

func removalLead(a Action) string { return text.Capital(string(a)) + " it." }

// Revived returns the record for a skill that is going live, or staying so.
func (tx *Tx) Revived(sk *Skill) Record {
	record := sk.Record
	if !sk.Live() {
		record.Promoted = tx.Now.UnixMilli()
	}
	for _, link := range sk.Links {
		if link.Leaving() {
			link.State = Shared
			if link.Base.IsZero() { // what a source has dropped must be shared afresh
				link.State = ""
			}
			record.SetLink(link)
		}
	}
	return record
}

// Forget reverts a skill for good. A change to it that waits is closed with it, and returns when the skill is restored.
func (tx *Tx) Forget(sk *Skill, reason string, record Record) {
	if p := tx.Waiting(sk.Name); p != nil && (p.Regenerable() || p.Kind == Retirement) {
		tx.Withdraw(p)
	} else if p != nil {
		tx.Decide(&Decision{Reason: "its skill was forgotten", Proposal: p, WithSkill: true})
		tx.Notify("store.edit-waited-review-went", sk.Name)
	}
	tx.Remove(sk, Forgotten, reason, record)
}
