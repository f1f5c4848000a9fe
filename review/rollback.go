package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// version is a skill's content, with the change that first brought it.
type version struct {
	tree   repo.Hash
	commit repo.Hash
}

// edition is a change to one skill, with its content on either side.
type edition struct {
	store.LogEntry
	before, after repo.Hash
}

// past is the changes to a skill that were not undone, newest first.
type past []edition

func (v *View) pastOf(name string) (p past) {
	for _, e := range v.StandingLogOf(name) {
		before, after := v.Versions(e, name)
		p = append(p, edition{e, before, after})
	}
	return p
}

// versions returns the versions that led to a skill's present one, oldest first. A rollback or a rejection takes back those
// that it passed over, so that a rollback after it goes further back. The edits that led up to an approval count as one.
func (p past) versions() (line []version) {
	editsFrom := 0 // where the hand edits at the end of the line begin
	for _, e := range slices.Backward(p) {
		after := e.after
		earlier := slices.IndexFunc(line, func(old version) bool { return old.tree == after })
		isPresent := len(line) > 0 && line[len(line)-1].tree == after
		switch {
		case isPresent && e.Action == store.ActionApprove:
			line = slices.Delete(line, min(editsFrom, len(line)-1), len(line)-1)
		case after.IsZero() || isPresent:
			continue
		case e.Action == store.ActionReject && editsFrom > 0 && line[editsFrom-1].tree == after:
			line = line[:editsFrom]
		case (e.Action == store.ActionRollback || e.Action == store.ActionReject) && earlier >= 0:
			line = line[:earlier+1]
		default:
			line = append(line, version{after, e.Commit})
		}
		if !e.isByHand() {
			editsFrom = len(line)
		}
	}
	return line
}

func (e edition) isByHand() bool {
	return e.Action == store.ActionEdit || e.Action == store.ActionGit
}

// holdsUnapprovedEdit reports whether a version came of a hand edit that nobody has approved.
func (p past) holdsUnapprovedEdit(tree repo.Hash) bool {
	isEdited := false
	for _, e := range slices.Backward(p) {
		isSettled := e.ApprovedBy != "" || e.Action == store.ActionReject
		isEdited = !isSettled && (isEdited || e.isByHand() || e.Action == store.ActionRollback)
		if e.after == tree && !isEdited {
			return false
		}
	}
	return true
}

const shortestCommit = 4

// versionAt returns the skill as a commit of main left it or, with none, its previous version.
func (v *View) versionAt(name, commit string, p past) (version, error) {
	if commit == "" {
		if line := p.versions(); len(line) > 1 {
			return line[len(line)-2], nil
		}
		return version{}, words.Error("review.no-earlier-version-take", name)
	}
	matches := slices.DeleteFunc(v.Log(store.Unlimited), func(e store.LogEntry) bool {
		return len(commit) < shortestCommit || !strings.HasPrefix(e.Commit.String(), strings.ToLower(commit))
	})
	if len(matches) != 1 {
		return version{}, words.Error("review.does-not-name-one", name, commit)
	}
	_, tree := v.Versions(matches[0], name)
	if tree.IsZero() {
		return version{}, words.Error("review.not-live-retro-log", name, commit)
	}
	return version{tree, matches[0].Commit}, nil
}

// lacksVersion names a team that shares the skill and whose skill took the name after that version, which so is another skill.
func (v *View) lacksVersion(sk *store.Skill, tree repo.Hash, p past) (team string) {
	for _, e := range p {
		if e.after == tree {
			break
		}
		for _, link := range sk.Links {
			if link.State == store.Shared && e.before != e.after && v.Joins(e.LogEntry, sk.Name, link.Source) {
				return link.Source
			}
		}
	}
	return ""
}

// wasApproved reports whether a person has ever approved that very content.
func (p past) wasApproved(tree repo.Hash) bool {
	return slices.ContainsFunc(p, func(e edition) bool {
		return e.after == tree && e.ApprovedBy != "" && e.ApprovedBy != approvedByNobody
	})
}

// Rollback brings back an earlier version of a live skill as a new commit, and returns the commit that it took it from.
// That is zero if the skill is as it was there.
func (tx *Tx) Rollback(name, commit string) (from repo.Hash, err error) {
	if err := tx.asPerson("review.roll-skill-back"); err != nil {
		return from, err
	}
	sk := tx.Skill(name)
	if sk.Restorable() {
		return from, words.Error("review.not-live-bring-back", name)
	} else if !sk.Live() {
		return from, notFound(words.Of("review.live-skill"), name, tx.Names())
	}
	past := tx.pastOf(name)
	old, err := tx.versionAt(name, commit, past)
	if err != nil || old.tree == sk.Tree {
		return from, err
	}
	if team := tx.lacksVersion(sk, old.tree, past); team != "" {
		return from, words.Error("review.another-skill-one-from", name, old.commit.Short(), team)
	}
	folder, err := tx.Folder(old.tree)
	if err != nil {
		return from, err
	}
	for _, f := range check.Inspect(name, folder) {
		if f.Blocks() {
			return from, words.Error("review.cannot-roll-back-name", name, old.commit.Short(), f)
		}
	}
	tree := old.tree
	if commit != "" { // with none, the step that is taken back may be the change of scope
		tree = tx.inPresentScope(sk, folder)
	}
	record := sk.Record
	record.RolledBack = sk.Tree
	c := store.Message{Action: store.ActionRollback, Subject: fmt.Sprintf("Roll %s back to %s", name, old.commit.Short()), Skills: []string{name}}
	// To choose a version is to review it, unless it holds something that nobody has been asked about.
	var whyUnreviewed words.Text
	switch unseen := check.FirstNew(name, folder, tx.FolderIfStored(sk.Approved)); {
	case !slices.ContainsFunc(past, func(e edition) bool { return e.after == old.tree }):
		whyUnreviewed = words.Of("review.version-undone", name)
	case unseen != nil && !past.wasApproved(old.tree):
		whyUnreviewed = words.Of("review.version-never-approved", name, unseen)
	case past.holdsUnapprovedEdit(old.tree):
		whyUnreviewed = words.Of("review.version-holds-hand-edit", name)
	default:
		record.Approved, record.Bindings = tree, tx.BindingsIn(name, tree)
		c.Draft, c.ApprovedBy = tree, tx.store.ActorName()
	}
	tx.store.Stage(name, tree, record)
	tx.store.Commit(c)
	if !whyUnreviewed.IsZero() {
		tx.tellUnreviewed(tx.Skill(name), whyUnreviewed)
	}
	waiting := tx.Waiting(name)
	hadNews := waiting != nil && waiting.Origin == store.Team
	if hadNews && !waiting.Edited { // it was merged with the version that has just gone
		tx.store.Withdraw(waiting)
	}
	if hadNews {
		tx.store.Notify("review.waiting-change-comes-again", name, waiting.SourceName())
	}
	switch now := tx.Skill(name); {
	case now.Scope != sk.Scope:
		tx.store.Notify("review.version-applies-not", name, now.Scope, sk.Scope)
	case now.Reviewed() && hadNews && now.Link(waiting.SourceName()).IsTeams():
		tx.store.Notify("review.sent-once-settled", name)
	case now.Shared() && now.Reviewed():
		tx.store.Notify("review.shared-next-sync-sends", name)
	}
	return old.commit, nil
}

// tellUnreviewed says whether hosts get a version that has come back without counting as reviewed.
func (tx *Tx) tellUnreviewed(sk *store.Skill, why words.Text) {
	switch {
	case sk.Reviewed(): // it is the version that was last approved
	case sk.Withheld().IsZero():
		tx.store.Notify("review.version-live-unreviewed", why, sk.Name)
	default:
		tx.store.Notify("review.version-withheld", why, sk.Name)
	}
}

// inPresentScope returns an old version that applies where the skill does now, unless the scope is all that differs.
func (tx *Tx) inPresentScope(sk *store.Skill, old skill.Folder) repo.Hash {
	asItWas := tx.Repo().PutFolder(old)
	if doc, err := skill.Parse(old[skill.MainFile].Data); err != nil || store.ScopeIn(doc) == sk.Scope {
		return asItWas
	}
	main, err := skill.Rescoped(skill.Unscoped(old[skill.MainFile].Data), tx.MainText(sk.Tree))
	if err != nil {
		return asItWas
	}
	rescoped := maps.Clone(old)
	rescoped[skill.MainFile] = skill.File{Data: main}
	if tree := tx.Repo().PutFolder(rescoped); tree != sk.Tree {
		return tree
	}
	return asItWas
}
