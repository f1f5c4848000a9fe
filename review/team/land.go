package team

import (
	"cmp"
	"slices"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

func syncSubject(source string) string {
	if source == store.TeamSource {
		return "Sync with the team"
	}
	return "Sync with " + source
}

// land applies a plan's local side as one commit. tip is the remote's commit that it was made for.
func land(tx *store.Tx, from store.Remote, moves []*Move, tip repo.Hash) error {
	byName := map[string]*Move{}
	for _, m := range slices.Backward(moves) {
		byName[m.Name] = m
	}
	handMerges, err := reviewWaiting(tx, from.Name, byName)
	if err != nil {
		return err
	}
	var pulled []string
	for _, m := range moves {
		sk := tx.Skill(m.Name)
		switch m.Direction {
		case Hold, Clash:
			holdForReview(tx, from.Name, m, handMerges[m.Name])
		case agree:
			stageBase(tx, from.Name, m)
		case Pull:
			stagePull(tx, from.Name, sk, m)
			pulled = append(pulled, m.Name)
		case Push, Refuse, Skip:
			continue
		}
		anchor(tx, from.Name, tip)
	}
	tx.Refresh()
	tx.Commit(store.Message{Action: store.ActionSync, Subject: syncSubject(from.Name), Skills: append(pulled, displace(tx, pulled)...)})
	for name, tree := range handMerges {
		if p := tx.Waiting(name); p != nil && !byName[name].waits() {
			release(tx, p, tree)
		}
	}
	return nil
}

// waits reports whether the move, which may be nil, ends in a proposal.
func (m *Move) waits() bool { return m != nil && (m.Direction == Hold || m.Direction == Clash) }

// stageBase makes a move's theirs the base of the next merge.
func stageBase(tx *store.Tx, source string, m *Move) {
	sk := tx.Skill(m.Name)
	record, link := sk.Record, sk.Link(source)
	if link.Base, link.Path = m.theirs, cmp.Or(m.Path, link.Path); link.State == store.Erased {
		link.State = store.Withdrawn
	}
	link.State, link.Disputed = cmp.Or(m.becomes, link.State), m.disputes
	record.SetLink(link)
	keepTheirs(tx, m)
	tx.Stage(m.Name, sk.Tree, record)
}

func keepTheirs(tx *store.Tx, m *Move) {
	if m.keepsTheirs && !m.theirs.IsZero() {
		tx.KeepCopy(m.Name, m.theirs)
	}
}

func stagePull(tx *store.Tx, source string, sk *store.Skill, m *Move) {
	record := sk.Record
	if m.Change == Unlink {
		untie(&record, store.Link{Source: source})
		tx.Stage(m.Name, sk.Tree, record)
		return
	}
	if m.tree.IsZero() {
		// The name is free now, so a skill that another source has under it is new again.
		record.Links = slices.DeleteFunc(slices.Clone(record.Links), store.Link.IsKeptApart)
		record.RemovedBy = source
		record.SetLink(store.Link{Source: source, State: store.Withdrawn})
		tx.StageRemoval(sk, store.Forgotten, record)
		return
	}
	if !sk.Live() || sk.Untouched() {
		record = store.Record{Origin: store.Team, Promoted: tx.Now.UnixMilli(), Proposal: sk.Proposal, Links: sk.LinksApart()}
	}
	record.SetLink(store.Link{Source: source, State: store.Shared, Base: m.theirs, Path: m.Path})
	keepTheirs(tx, m)
	if record.Approved = m.approved; m.approved != m.tree {
		tx.KeepReviewed(m.Name, m.approved)
	}
	tx.Stage(m.Name, m.tree, record)
}

// reviewWaiting withdraws the source's proposals that the plan no longer has. For those
// that a person has edited it returns that work, carried over to what both sides hold now.
func reviewWaiting(tx *store.Tx, source string, moves map[string]*Move) (handMerges map[string]repo.Hash, err error) {
	handMerges = map[string]repo.Hash{}
	for _, p := range tx.Queue() {
		m := moves[p.Name]
		isRefused := m != nil && (m.Direction == Refuse || m.Direction == Skip)
		switch {
		case p.SourceName() != source || isRefused:
		case p.Edited:
			theirs := tx.Skill(p.Name).Link(source).Base
			if m != nil {
				theirs = m.theirs
			}
			if handMerges[p.Name], err = carryOver(tx.View, p, theirs); err != nil {
				return nil, err
			}
		case !m.waits():
			tx.Withdraw(p)
		}
	}
	return handMerges, nil
}

// carryOver merges into a person's hand merge what each side has done since.
func carryOver(v *store.View, p *store.Proposal, theirs repo.Hash) (repo.Hash, error) {
	work, err := v.Folder(p.Tree)
	for _, side := range []struct{ was, is repo.Hash }{{p.Ours, v.Skill(p.Name).Tree}, {p.Theirs, theirs}} {
		hasNews := side.was != side.is && !side.is.IsZero() && v.Repo().Has(side.is)
		if err != nil || !hasNews {
			continue
		}
		sides := merge.Sides{Ours: work}
		if !side.was.IsZero() && v.Repo().Has(side.was) {
			sides.Base, _ = mendedIfPossible(v, p.Name, side.was)
		}
		if sides.Theirs, err = mendedIfPossible(v, p.Name, side.is); err == nil {
			work, _, err = merge.Folders(v.Git(), sides, repo.Markers)
		}
	}
	return v.Repo().PutFolder(work), err
}

// release ends a proposal from the team. A person's work in it, tree, waits on as their own edit.
func release(tx *store.Tx, p *store.Proposal, tree repo.Hash) {
	sk := tx.Skill(p.Name)
	if !p.Edited || tree == sk.Tree {
		tx.Withdraw(p)
		return
	}
	own := &store.Proposal{Name: p.Name, Kind: store.NewSkill, Origin: store.Person, Tree: tree, Edited: true}
	if own.SetReason(words.Of("team.merge-change-team-no")); sk.Live() {
		own.Kind = store.Edit
	}
	tx.Propose(own)
	tx.Notify("team.saved-merge-now-waits", p.Name)
}

// holdForReview opens or renews the proposal for a move. handMerge is a person's work on the one before it, if any.
func holdForReview(tx *store.Tx, source string, m *Move, handMerge repo.Hash) {
	p := &store.Proposal{Name: m.Name, Kind: store.Incoming, Origin: store.Team, Source: source, Path: m.Path, Tree: m.tree, Ours: tx.Skill(m.Name).Tree, Theirs: m.theirs}
	p.SetReason(m.Why())
	if m.Direction == Clash {
		p.Kind = store.Conflict
	}
	switch old := tx.Waiting(m.Name); {
	case old == nil || old.Automatic():
	case old.SourceName() != source: // a person's own edit, or another source's, keeps its place, and the next sync offers this again
		return
	case old.Kind == store.Conflict && !old.Edited && old.Reason() != p.Reason(): // sharing changes what --ours does
	case old.Theirs == p.Theirs && old.Ours == p.Ours:
		return
	case old.Edited:
		p.Tree, p.Edited = handMerge, true
		p.SetReason(m.Why().Then(words.Of("team.saved-merge-carried-over")))
		tx.Notify("team.changed-again-saved-merge", m.Name)
	}
	keepTheirs(tx, m)
	tx.Propose(p)
}

// displace retires the unreviewed skills whose lessons have just come from the team.
func displace(tx *store.Tx, arrived []string) (names []string) {
	for _, sk := range tx.LiveSkills() {
		teachesTheSame := func(name string) bool {
			theirs := tx.Skill(name)
			return theirs.Live() && skillgen.SameLesson(theirs.Lesson, sk.Lesson) && tx.Covers(theirs.Scope, tx.Resolve(sk.Scope))
		}
		if sk.Untouched() && slices.ContainsFunc(arrived, teachesTheSame) {
			tx.StageRemoval(sk, store.Retired, sk.Record)
			names = append(names, sk.Name)
		}
	}
	return names
}
