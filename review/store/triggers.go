package store

import (
	"maps"
	"slices"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
)

// Triggers returns those of a skill's live content. The checklists have none as a whole.
func (s *Skill) Triggers() trigger.Spec {
	if len(s.Triggered) == 0 || s.Name == checklist.Name {
		return trigger.Spec{}
	}
	return s.Triggered[0].Spec
}

// Binding returns what has triggers in the content that a person here last reviewed. Only that can deny a call or send an agent back.
func (s *Skill) Binding() []*skill.Triggered {
	reviewed := s.TriggeredBeforeEdit
	if s.Reviewed() {
		reviewed = s.Triggered
	}
	isUnseen := func(binding string) bool { return !slices.Contains(s.Bindings, binding) }
	if s.KnownToSource() && slices.ContainsFunc(bindingsOf(reviewed), isUnseen) {
		return nil
	}
	return reviewed
}

// Binds reports whether the skill can deny a call or send an agent back.
func (s *Skill) Binds() bool { return len(bindingsOf(s.Binding())) > 0 }

// WaitsToBind reports whether a sync brought rules that bind without a review, as a release that knew no triggers did.
func (s *Skill) WaitsToBind() bool { return s.Reviewed() && len(s.Binding()) < len(s.Triggered) }

// BindingsIn returns the Bindings of a record once a person has approved that version.
func (v *View) BindingsIn(name string, tree repo.Hash) []string {
	return bindingsOf(v.triggeredIn(name, tree))
}

func bindingsOf(all []*skill.Triggered) (bindings []string) {
	for _, t := range all {
		for _, rule := range t.Rules(t.Name) {
			if rule.Binds() {
				bindings = append(bindings, text.Hash(12, rule.Name, rule.String(), string(rule.Then)))
			}
		}
	}
	return bindings
}

// triggeredIn reads a version of a skill, which may be gone.
func (v *View) triggeredIn(name string, tree repo.Hash) (all []*skill.Triggered) {
	if tree.IsZero() || !v.repo.Has(tree) {
		return nil
	}
	folder := skill.Folder{skill.MainFile: {Data: v.MainText(tree)}}
	if name == checklist.Name {
		folder = v.FolderIfStored(tree)
	}
	byFile := check.Triggered(name, folder)
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		all = append(all, byFile[file])
	}
	return all
}

func (v *View) triggeredBeforeEdit(sk *Skill) []*skill.Triggered {
	if !sk.Live() || sk.Reviewed() {
		return nil
	}
	return v.triggeredIn(sk.Name, sk.Approved)
}
