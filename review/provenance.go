package review

import (
	"slices"
	"strings"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// FromSources returns a test for a live skill that has or had a source, or is such a skill renamed or copied.
func (v *View) FromSources() func(*store.Skill) bool {
	bodies, movedAt := map[string]bool{}, map[int64]bool{}
	for _, sk := range v.Skills() {
		if !hasOrHadSource(sk) {
			continue
		}
		movedAt[sk.FoundDeleted] = sk.FoundDeleted != 0
		bodies[v.bodyOf(sk.Tree)] = true
		for _, link := range sk.Links {
			bodies[v.bodyOf(link.Base)] = true
		}
	}
	delete(bodies, "")
	return func(sk *store.Skill) bool {
		return hasOrHadSource(sk) || movedAt[sk.Promoted] || len(bodies) > 0 && bodies[v.bodyOf(sk.Tree)]
	}
}

func hasOrHadSource(sk *store.Skill) bool {
	return sk.Origin == store.Team || slices.ContainsFunc(sk.Links, func(l store.Link) bool { return l.State != store.Apart })
}

// bodyOf is empty for a version that is not stored.
func (v *View) bodyOf(version repo.Hash) string {
	if version.IsZero() || !v.Repo().Has(version) {
		return ""
	}
	return strings.TrimSpace(docOf(v.MainText(version)).Body)
}
