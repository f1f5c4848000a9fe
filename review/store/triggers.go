package store

import (
	"maps"
	"slices"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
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

// ReviewedTriggered returns what has triggers in the content that a person last reviewed. Only that can bind.
func (s *Skill) ReviewedTriggered() []*skill.Triggered {
	if s.Reviewed() {
		return s.Triggered
	}
	return s.TriggeredBeforeEdit
}

// triggeredIn reads a version of a skill, which may be gone.
func (v *View) triggeredIn(name string, tree repo.Hash) (all []*skill.Triggered) {
	byFile := check.Triggered(name, v.FolderIfStored(tree))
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
