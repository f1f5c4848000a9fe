package review

import (
	"slices"
	"strings"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// FromSources names the live skills that have or had a source, with those that are one of them renamed or copied.
func (v *View) FromSources() map[string]bool {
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
	names := map[string]bool{}
	for _, sk := range v.LiveSkills() {
		names[sk.Name] = hasOrHadSource(sk) || movedAt[sk.Promoted] || bodies[v.bodyOf(sk.Tree)]
	}
	return names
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
