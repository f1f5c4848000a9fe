package review

import (
	"fmt"
	"slices"
	"sync"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/review/publish"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Settle lets the machine act on what has changed, then writes it all, in an order
// that a kill can interrupt anywhere: the branches, the folders, the snapshot, the cache.
func (tx *Tx) Settle() error {
	lessons := tx.reconcile()
	if err := tx.store.Write(); err != nil {
		return err
	}
	err := tx.Copies.Write(tx.store)
	if tx.tell(); err != nil {
		return err
	}
	if err := tx.Copies.Save(tx.store); err != nil {
		return err
	}
	if tx.store.Changed.Any {
		if err := tx.publish(lessons()); err != nil {
			return err
		}
	}
	if err := tx.Copies.Watch(tx.View.View); err != nil {
		return err
	}
	return tx.store.SaveIndex()
}

// tell passes the notices on. They are logged too, since the background learner has nobody to tell.
func (tx *Tx) tell() {
	for _, notice := range tx.store.Notices {
		tx.Root.Log("notice", "%s", notice)
		tx.options.notify(notice)
	}
	tx.store.Notices = nil
}

func (tx *Tx) publish(lessons skillgen.Lessons) error {
	if err := publish.Write(tx.View.View, lessons, tx.store.Changed); err != nil {
		return err
	}
	if published := tx.options.Published; published != nil {
		if err := published(tx.View); err != nil {
			return err
		}
	}
	tx.store.Settled(store.Derived{Inputs: publish.Inputs(tx.View.View), GlobalLessons: fingerprint(lessons.Global), Automatic: countAutomatic(tx.View.View)})
	return nil
}

// reconcile carries out what Reconcile finds for the scopes that changed. It returns the lessons, which are worked out only if needed.
func (tx *Tx) reconcile() (lessons func() skillgen.Lessons) {
	tx.store.JoinProjects()
	tx.store.FollowLessons() // what was just restored or pulled may name an earlier signature
	changed, last := &tx.store.Changed, tx.store.LastDerived()
	lessons = sync.OnceValue(func() skillgen.Lessons { return tx.Knowledge().Lessons(tx.Policy()) })
	if last.Inputs != publish.Inputs(tx.View.View) {
		changed.TouchEverywhere()
	}
	if !changed.Any {
		return lessons
	}
	if tx.rebaseProposals(); tx.Settings.Enabled {
		tx.proposeAliases()
	}
	// Machine-wide lessons and the cap on automatic skills tie the projects together.
	if last.GlobalLessons != fingerprint(lessons().Global) || last.Automatic != countAutomatic(tx.View.View) {
		changed.TouchEverywhere()
	}
	if !tx.Settings.Enabled {
		return lessons
	}
	worthy := tx.worthASkill(lessons())
	actions := Reconcile(tx.View, worthy, *changed)
	if !changed.Everywhere && slices.ContainsFunc(actions, Action.changesMain) {
		changed.TouchEverywhere()
		actions = Reconcile(tx.View, worthy, *changed)
	}
	defer tx.store.ActAs(tx.store.Actor())
	tx.store.ActAs(store.Machine)
	for _, a := range actions {
		tx.carryOut(a)
	}
	return lessons
}

func (tx *Tx) carryOut(a Action) {
	if a.Content != nil {
		a.Proposal.Tree = tx.Repo().PutFolder(skill.Folder{skill.MainFile: {Data: a.Content}})
	}
	switch a.Verb {
	case Propose:
		tx.store.Propose(a.Proposal)
	case Withdraw:
		tx.store.Withdraw(a.Proposal)
	case Promote:
		tx.merge(a.Proposal)
	case Retire:
		sk := tx.Skill(a.Skill)
		record := sk.Record
		record.CappedAfter = a.CappedAfter
		tx.store.Remove(sk, store.Retired, a.Reason, record)
	}
}

func fingerprint(lessons []*skillgen.Lesson) string {
	var parts []string
	for _, l := range lessons {
		parts = append(parts, fmt.Sprint(l.ID, l.Basis(), l.Count, l.Stale, l.Documented, l.Hold(), l.Projects))
	}
	return text.Hash(16, parts...)
}

func countAutomatic(v *store.View) (n int) {
	for _, sk := range v.Skills() {
		if sk.Automatic() {
			n++
		}
	}
	return n
}

// Digest returns a project's lessons as its next session is given them.
func (v *View) Digest(project string) (snapshot.Digest, error) {
	if !v.unpublished {
		return snapshot.ReadDigest(v.Root, v.Resolve(project))
	}
	return publish.NewAdviser(v.View, v.Knowledge().Lessons(v.Policy())).Advice(v.Resolve(project)).Digest, nil
}

// Catalog lists the live skills that hosts can use.
func (v *View) Catalog() []snapshot.Skill { return publish.Catalog(v.View) }
