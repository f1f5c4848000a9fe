package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Distilled is a lesson that a model drew from a project's history.
type Distilled struct {
	Name, Project, Text string
	// Replaces names the live skill that it edits, or the draft that it revises.
	Replaces string
	Triggers trigger.Spec
	Grounds  store.Grounds
	// MaxRewritten is the longest body that the model saw whole. A longer one is added to.
	MaxRewritten int
}

// ProposeDistilled opens a proposal, credited to the model. It never takes the place of anyone else's work.
func (tx *Tx) ProposeDistilled(d Distilled) (*store.Proposal, error) {
	p := &store.Proposal{Name: d.Name, Kind: store.NewSkill, Origin: store.Model, Scope: d.Project, Note: true, Grounds: &d.Grounds}
	target := tx.Skill(d.Replaces)
	if isEdit := target.Live() && tx.Covers(target.Scope, d.Project); isEdit {
		p.Name, p.Kind, p.Scope, p.Lesson, p.Note = target.Name, store.Edit, target.Scope, target.Lesson, target.Note
	} else if draft := tx.revisable(d.Replaces, d.Project); draft != nil {
		p.Name, p.Lesson = draft.Name, draft.Lesson
	} else if other := tx.Waiting(d.Replaces); other != nil && tx.Covers(cmp.Or(other.Scope, skillgen.Global), d.Project) {
		return nil, words.Error("review.another-change-live-waiting", other.Name)
	} else if tx.isTaken(d.Name, d.Project) || tx.Waiting(d.Name) != nil {
		p.Name = skill.WithSuffix(d.Name, d.Project, d.Text)
	}
	if d.Replaces != "" && p.Kind != store.Edit && d.Replaces != p.Name {
		d.Grounds.Doubts = append(d.Grounds.Doubts, "it was meant to replace a skill that is not live in this project")
	}
	switch {
	case tx.Purged(d.Name) || tx.Purged(p.Name):
		return nil, words.Error("review.skill-name-purged")
	case p.Kind == store.NewSkill && tx.isTaken(p.Name, d.Project), tx.isOthersProposal(p.Name, p.Scope):
		return nil, words.Error("review.another-change-live-waiting", p.Name)
	}
	folder, err := tx.distilledFolder(p, d)
	if err != nil {
		return nil, err
	} else if held := tx.CheckSecrets(p.Name, folder, tx.Skill(p.Name).Tree); held != nil {
		return nil, words.Error("review.holds-secret", held.Findings[0])
	}
	if p.Tree = tx.Repo().PutFolder(folder); p.Tree == tx.Skill(p.Name).Tree {
		return nil, words.Error("review.already-says", p.Name)
	} else if tx.refusedBefore(p) {
		return nil, words.Error("review.person-rejected-forgotten", p.Name)
	}
	p.Why = "a model wrote it"
	tx.store.Propose(p)
	return p, nil
}

func (v *View) isTaken(name, project string) bool {
	sk := v.Skill(name)
	return sk.Live() || sk.Restorable() || v.isOthersProposal(name, project)
}

// revisable returns the new skill that waits under a name, if a model may take its place.
func (v *View) revisable(name, project string) *store.Proposal {
	if p := v.Waiting(name); p != nil && p.Kind == store.NewSkill && !v.isOthersProposal(name, project) {
		return p
	}
	return nil
}

// isOthersProposal is false for what a model or the rules drafted there, unless a person has since edited it.
func (v *View) isOthersProposal(name, scope string) bool {
	p := v.Waiting(name)
	if p == nil {
		return false
	}
	isDraft := p.Origin == store.Model || p.Origin == store.Machine && p.Kind == store.NewSkill
	return !isDraft || p.Edited || v.Resolve(p.Scope) != v.Resolve(scope)
}

func (tx *Tx) distilledFolder(p *store.Proposal, d Distilled) (skill.Folder, error) {
	note, err := tx.Note(d.Text, Target{Name: p.Name, Scope: p.Scope, Lesson: p.Lesson})
	if err != nil {
		return nil, err
	}
	if p.Kind == store.Edit {
		if note.Folder, err = tx.rewritten(tx.Skill(p.Name), docOf(note.Folder[skill.MainFile].Data), d.MaxRewritten); err != nil {
			return nil, err
		}
		var doubts []string
		d.Triggers, doubts = triggersAfterEdit(tx.Skill(p.Name), d.Triggers)
		p.Grounds.Doubts = append(p.Grounds.Doubts, doubts...)
	}
	note, err = note.WithTriggers(d.Triggers)
	return note.Folder, err
}

// triggersAfterEdit adds a model's triggers to a live skill's. One action serves them all, so it changes only if it
// grows stronger and the model asked that for every call that it would stop.
func triggersAfterEdit(sk *store.Skill, asked trigger.Spec) (merged trigger.Spec, doubts []string) {
	if len(asked.When) == 0 {
		return asked, nil
	}
	old := sk.Triggers()
	merged = trigger.Spec{When: slices.Clone(old.When), Then: cmp.Or(old.Then, trigger.Tell)}
	if isInDigest := len(old.When) == 0 && !sk.OnlyInCatalog(); isInDigest {
		merged.When = []trigger.Trigger{{Kind: trigger.Start}}
	}
	isUnasked := func(t trigger.Trigger) bool { return t.Kind.Deniable() && !slices.Contains(asked.When, t) }
	if isStronger := strength(asked.Then) > strength(merged.Then); isStronger && slices.ContainsFunc(old.When, isUnasked) {
		doubts = append(doubts, fmt.Sprintf("it asked to %s, but not for all of the skill's triggers, so they still %s", asked.Then, merged.Then))
	} else if isStronger {
		merged.Then = asked.Then
	}
	for _, t := range asked.When {
		wouldOverreach := t.Kind.Deniable() && strength(merged.Then) > strength(asked.Then)
		switch {
		case slices.Contains(merged.When, t):
		case wouldOverreach:
			doubts = append(doubts, fmt.Sprintf("the trigger %q was left out, since it would %s like the skill's others", t, merged.Then))
		case len(merged.When) == trigger.MaxTriggers:
			doubts = append(doubts, fmt.Sprintf("the trigger %q was left out, since the skill has no room for it", t))
		default:
			merged.When = append(merged.When, t)
		}
	}
	return merged, doubts
}

func strength(a trigger.Action) int {
	return slices.Index([]trigger.Action{trigger.Tell, trigger.Pause, trigger.Block}, a)
}

// rewritten gives a live skill new words, and keeps its other files and keys, and a description that a person wrote.
func (tx *Tx) rewritten(sk *store.Skill, answer *skill.Doc, maxRewritten int) (skill.Folder, error) {
	folder, err := tx.Folder(sk.Tree)
	if err != nil {
		return nil, err
	}
	doc, err := skill.Parse(text.Decode(folder[skill.MainFile].Data))
	if err != nil {
		return nil, words.Error("review.cannot-read", sk.Name, err)
	}
	if holdsUnseenWork := len(strings.TrimSpace(doc.Body)) > maxRewritten && !sk.AsWritten(); holdsUnseenWork {
		doc.Body = strings.TrimRight(doc.Body, "\n") + "\n" + answer.Body
	} else {
		if isHandWritten := !sk.AsWritten() && !doc.IsNote(); !isHandWritten {
			doc.SetDescription(answer.Description)
		}
		doc.Body = answer.Body
	}
	folder[skill.MainFile] = skill.File{Data: doc.Bytes()}
	return folder, nil
}
