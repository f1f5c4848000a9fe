package review

import (
	"errors"
	"maps"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Submission is a skill that a person or a model wrote.
type Submission struct {
	Target
	Note   bool   // it is a lesson in words
	Said   int64  // when, if it came in a prompt
	From   string // a hash of where it was found, if it is a copy
	Folder skill.Folder
	// Replaces is set if a copy is to take the live skill's place whole, and not be merged with it.
	Replaces bool
}

// Submit proposes a skill, or an edit if the name is live. It returns nil if that content is live or waiting already.
func (tx *Tx) Submit(s Submission) (*store.Proposal, error) {
	if err := tx.CheckSecrets(s.Name, s.Folder, tx.Skill(s.Name).Tree); err != nil {
		return nil, words.Error("review.cannot-propose", s.Name, err)
	}
	sk, old, by := tx.Skill(s.Name), tx.Waiting(s.Name), tx.store.Actor()
	p := &store.Proposal{Name: s.Name, Kind: store.NewSkill, Origin: by, Lesson: s.Lesson, Scope: s.Scope, Note: s.Note, Said: s.Said, From: s.From}
	if s.From != "" {
		p.Copied = tx.Repo().PutFolder(s.Folder)
	}
	folder, err := tx.asEditOf(sk, s.Folder, by)
	if err == nil && s.Note && sk.Live() {
		err = tx.keepTriggers(sk, folder)
	}
	if err != nil {
		return nil, err
	}
	if p.Tree = tx.Repo().PutFolder(folder); sk.Live() {
		p.Kind = store.Edit
	}
	asItCame := p.Tree
	if isCopyOfLive := s.From != "" && sk.Live() && !s.Replaces; isCopyOfLive {
		if err := tx.joinCopy(p); err != nil {
			return nil, err
		}
	}
	if isAgentsRewrite := by == store.Agent && s.From == "" && sk.Live() && !s.Note; isAgentsRewrite {
		tx.keepUnseenChanges(p)
	}
	if p.Tree != asItCame && p.Kind == store.Edit {
		tx.store.Notify("review.changes-copy-lacks-they", s.Name)
	}
	changesNothing := p.Tree == sk.Tree && p.Kind != store.Conflict
	waitsAlready := old != nil && old.Tree == p.Tree
	switch {
	case changesNothing || waitsAlready:
		return nil, nil
	case old != nil && !tx.mayTakePlaceOf(old, p):
		return nil, words.Error("review.another-change-waiting-review", p.Name)
	case by == store.Agent && tx.refusedBefore(p):
		return nil, words.Error("review.person-rejected-forgotten", p.Name)
	}
	if s.From != "" && p.Copied != p.Tree {
		tx.store.KeepCopy(p.Name, p.Copied)
	}
	if old != nil && tx.isOtherWork(old, s) {
		tx.store.Notify("review.takes-place-another-change", p.Name, old.Tree.Short())
	}
	if s.Replaces {
		tx.withdrawCopies(s.From)
	}
	tx.store.Propose(p)
	return p, nil
}

// isOtherWork reports whether a waiting proposal is more than an earlier draft of a submission. A folder may have been reused.
func (v *View) isOtherWork(old *store.Proposal, s Submission) bool {
	if old.Automatic() || old.Tree.IsZero() {
		return false
	} else if old.From != s.From {
		return true
	}
	return s.From != "" && likeness(docOf(v.MainText(old.Tree)), docOf(s.Folder[skill.MainFile].Data)) < likeSameSkill
}

// withdrawCopies closes what an earlier add made of one place, under whatever name.
func (tx *Tx) withdrawCopies(from string) {
	for _, p := range tx.Queue() {
		if p.From == from && mayReplace(tx.store.Actor(), p) {
			tx.store.Withdraw(p)
		}
	}
}

// mayTakePlaceOf is mayReplace for one proposal. An agent may only revise what waits.
func (v *View) mayTakePlaceOf(waiting, p *store.Proposal) bool {
	return mayReplace(p.Origin, waiting) && (p.Origin != store.Agent || v.revises(p, waiting))
}

func mayReplace(by store.Origin, waiting *store.Proposal) bool {
	switch {
	case waiting.Edited || waiting.Origin == store.Team:
		return false
	case by == store.Agent:
		return waiting.Origin == store.Agent
	}
	return true
}

func (v *View) refusedBefore(p *store.Proposal) bool {
	lessonRefused := p.Lesson != "" && v.Policy().Refused(p.Lesson, p.Scope)
	return v.Skill(p.Name).Forgotten() || v.Declined()[p.Key()] || lessonRefused
}

// asEditOf completes a submission with what it does not mention of the live skill.
func (v *View) asEditOf(sk *store.Skill, folder skill.Folder, by store.Origin) (skill.Folder, error) {
	if !sk.Live() || sk.Name == checklist.Name {
		return folder, nil
	}
	if by == store.Agent { // a model sends only SKILL.md, and the other files stay
		whole, err := v.Folder(sk.Tree)
		if err != nil {
			return nil, err
		}
		maps.Copy(whole, folder)
		folder = whole
	}
	if sk.Scope == skillgen.Global && sk.Lesson == "" {
		return folder, nil
	}
	// An edit must not widen a skill's scope just by not mentioning it.
	return folder, editMetadata(folder, func(doc *skill.Doc) (err error) {
		for _, kept := range []struct{ key, value string }{{skill.ScopeKey, sk.Scope}, {skill.LessonKey, sk.Lesson}, {skill.OSKey, sk.OS}} {
			if doc.Metadata[kept.key] == "" {
				err = errors.Join(err, doc.SetMetadata(kept.key, kept.value))
			}
		}
		return err
	})
}

// keepTriggers gives new words the live skill's triggers, unless they came with their own.
func (v *View) keepTriggers(sk *store.Skill, folder skill.Folder) error {
	live, _ := docOf(v.MainText(sk.Tree)).Triggers() // faulty ones fired on nothing
	return editMetadata(folder, func(doc *skill.Doc) error {
		if doc.Metadata[trigger.WhenKey] != "" {
			return nil
		}
		return doc.SetTriggers(live)
	})
}

// editMetadata lets edit change SKILL.md's metadata, and rewrites the file only if it did.
func editMetadata(folder skill.Folder, edit func(*skill.Doc) error) error {
	doc, err := skill.Parse(text.Decode(folder[skill.MainFile].Data))
	if err != nil {
		return err
	}
	before := maps.Clone(doc.Metadata)
	if err = edit(doc); err == nil && !maps.Equal(before, doc.Metadata) {
		folder[skill.MainFile] = skill.File{Data: doc.Bytes()}
	}
	return err
}

// ScopeTo keeps a submission to one project, unless it names a scope of its own.
func (s *Submission) ScopeTo(project string) error {
	s.Folder = maps.Clone(s.Folder)
	return editMetadata(s.Folder, func(doc *skill.Doc) error {
		if doc.Metadata[skill.ScopeKey] != "" {
			return nil
		}
		s.Scope = project
		return doc.SetMetadata(skill.ScopeKey, project)
	})
}

// SubmitAndApprove puts a person's own content live at once, as reviewed.
func (tx *Tx) SubmitAndApprove(s Submission) error {
	p, err := tx.Submit(s)
	if err != nil {
		return err
	}
	if old := tx.Skill(s.Name); p != nil && s.Note && old.Live() {
		tx.store.Notify("review.replaces-note-said-retro", s.Name, text.Cut(old.Description, 80), old.Tree.Short(), skill.MainFile)
	}
	return tx.Approve(s.Name, "", repo.Markers)
}

// Rescope says where a skill applies. The machine leaves it alone from then on.
func (tx *Tx) Rescope(name, scope string) error {
	sk, err := tx.LiveSkill(name)
	if err = errors.Join(tx.asPerson("review.change-where-skill-applies"), err); err != nil {
		return err
	}
	folder, err := tx.Folder(sk.Tree)
	if err == nil {
		err = editMetadata(folder, func(doc *skill.Doc) error { return doc.SetMetadata(skill.ScopeKey, scope) })
	}
	if err != nil {
		return words.Error("review.cannot-set-scope", name, err)
	}
	record, tree := sk.Record, tx.Repo().PutFolder(folder)
	if record.Pinned = true; sk.Reviewed() {
		record.Approved = tree
	}
	if sk.AsWritten() {
		record.Learned.Written = tree
	}
	tx.store.Stage(name, tree, record)
	tx.store.Commit(store.Message{Action: store.ActionScope, Subject: "Scope " + name, Body: "It now applies to: " + text.OneLine(scope), Skills: []string{name}})
	if sk := tx.Skill(name); sk.Shared() {
		tx.store.Notify("review.shared-new-scope-goes", name)
	}
	return nil
}
