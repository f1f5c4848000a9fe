package review

import (
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
)

// Forget takes a lesson away, with its skill, digest entry and hint, until it is restored.
// An agent may do so only to what no person has had a hand in or is yet to judge.
func (tx *Tx) Forget(t Target, reason string) error {
	sk, waiting := tx.Skill(t.Name), tx.Waiting(t.Name)
	if personHadAHand := sk.Live() && !sk.Automatic(); waiting != nil || personHadAHand {
		if err := tx.asPerson("review.remove-what-person-reviewed"); err != nil {
			return err
		}
	}
	switch {
	case sk.Live():
		tx.store.Forget(sk, reason, sk.Record)
	case waiting != nil:
		return tx.Reject(t.Name, "", reason)
	case t.Name == "":
		tx.store.Decide(&store.Decision{Lesson: t.Lesson, Scope: t.Scope})
	case sk.Forgotten():
		return words.Error("review.forgotten-already-bring-back", t.Name)
	default:
		return notFound(words.Of("review.skill"), t.Name, tx.Names())
	}
	return nil
}

// ProposeRemoval asks a person to remove a skill.
func (tx *Tx) ProposeRemoval(sk *store.Skill, why string) error {
	if p := tx.Waiting(sk.Name); p != nil && p.Kind != store.Retirement {
		return words.Error("review.another-change-waiting-review", sk.Name)
	}
	tx.store.Propose(&store.Proposal{Name: sk.Name, Kind: store.Retirement, Origin: tx.store.Actor(), Lesson: sk.Lesson, Scope: sk.Scope, Why: redact.Text(why)})
	return nil
}

// Restorable lists what Restore can bring back.
func (v *View) Restorable() []string {
	var names []string
	for name, sk := range v.Skills() {
		if sk.Restorable() {
			names = append(names, name)
		}
	}
	for _, d := range v.Decisions() {
		if d.Proposal != nil && !v.Skill(d.Proposal.Name).Live() {
			names = append(names, d.Proposal.Name)
		} else if d.Lesson != "" {
			names = append(names, d.Lesson)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// undoable is a skill that can return or a decision that can be taken back, with its scope.
type undoable struct {
	scope    string
	skill    *store.Skill
	decision *store.Decision
}

func (v *View) undoables(what string) (found []undoable) {
	returns := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(v.Skills())) {
		sk := v.Skill(name)
		taughtIt := sk.Forgotten() && sk.Learned.Lesson == what
		if sk.Restorable() && (name == what || taughtIt) {
			found, returns[name] = append(found, undoable{scope: sk.LastScope, skill: sk}), true
		}
	}
	for _, d := range v.Decisions() {
		name := ""
		if d.Proposal != nil {
			name = d.Proposal.Name
		}
		switch {
		case d.WithSkill && returns[name]:
			found = append(found, undoable{scope: v.Skill(name).LastScope, decision: d})
		case returns[name] && d.Lesson == "": // an edit that was rejected stays so when its skill returns
		case d.Lesson == what || name == what:
			found = append(found, undoable{scope: d.Scope, decision: d})
		}
	}
	return found
}

// Restore undoes a forget, a rejection or a retirement, by name or signature.
// A signature means the given project's, if it was forgotten there.
func (tx *Tx) Restore(what, project string) error {
	if err := tx.asPerson("review.restore-lesson"); err != nil {
		return err
	}
	found := tx.undoables(what)
	if IsSignature(what) {
		here := slices.DeleteFunc(slices.Clone(found), func(u undoable) bool { return !tx.Covers(u.scope, tx.Resolve(project)) })
		inSeveral := slices.ContainsFunc(found, func(u undoable) bool { return u.scope != found[0].scope })
		if len(here) > 0 {
			found = here
		} else if inSeveral {
			return words.Error("review.pitfall-forgotten-several-projects")
		}
	}
	switch {
	case len(found) > 0:
		tx.undo(found)
		return nil
	case tx.Skill(what).Live():
		return words.Error("review.live-already", what)
	}
	return notFound(words.Of("review.forgotten-rejected-retired-lesson"), what, tx.Restorable())
}

// RestoreAll brings back every skill that was forgotten, by a person or by a sync, within a project or
// with "" in all, and returns their names. What was rejected or retired returns only by name.
func (tx *Tx) RestoreAll(project string) (names []string, err error) {
	if err := tx.asPerson("review.restore-lesson"); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(tx.Skills())) {
		sk := tx.Skill(name)
		if inScope := project == "" || tx.Covers(sk.LastScope, project); inScope && sk.Forgotten() && sk.Restorable() {
			names = append(names, name)
		}
	}
	for _, name := range names {
		tx.undo(tx.undoables(name))
	}
	return names, nil
}

func (tx *Tx) undo(found []undoable) {
	for _, u := range found {
		if u.skill != nil {
			tx.revive(u.skill)
			continue
		}
		tx.store.Undo(u.decision) // an alias returns by itself, if the clones still look alike
		if closed := u.decision.Proposal; closed != nil && closed.Kind != store.Alias && tx.Waiting(closed.Name) == nil {
			tx.store.Propose(new(*closed))
			tx.store.Notify("review.change-waits-review-retro", closed.Name)
		}
	}
}

func (tx *Tx) revive(sk *store.Skill) {
	record := tx.store.Revived(sk)
	record.Restored, record.Promoted = true, sk.Promoted
	if p := tx.Waiting(sk.Name); p != nil && p.Origin == store.Team && !p.Edited {
		tx.store.Withdraw(p)
	}
	for _, was := range sk.Links {
		if was.Leaving() && !record.Link(was.Source).Joined() {
			tx.store.Notify("review.restored-not-shared", sk.Name, was.Source)
		}
	}
	tx.store.Stage(sk.Name, sk.Last, record)
	tx.store.Commit(store.Message{Action: store.ActionRestore, Subject: "Restore " + sk.Name, Skills: []string{sk.Name}})
	tx.tellOfKeptFiles(sk.Name)
}

func (tx *Tx) tellOfKeptFiles(name string) {
	if kept := tx.Copies.KeptOf(name); len(kept) > 0 {
		tx.store.Notify("review.local-files-still", name, strings.Join(kept, " and "))
	}
}
