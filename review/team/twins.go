package team

import (
	"maps"
	"path"
	"slices"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// A second remote may have the very skill that came from a first, as when a repository moves.
// Such a twin is not joined while that could carry one remote's content to the other.

// untie replaces a skill's link with one that joins nothing. If that was its last tie, a twin
// which lacks nothing that came by it takes its place, and is returned.
func untie(record *store.Record, loose store.Link) (heir string) {
	lost := record.Link(loose.Source)
	record.SetLink(loose)
	if !lost.Joined() || lost.Leaving() {
		return ""
	}
	for _, twin := range record.Links {
		lacksNothing := twin.Base == lost.Base || twin.Base == record.Approved
		switch isTied := len(record.JoinedTo()) > 0; {
		case twin.State != store.Twin:
		case lacksNothing && !isTied:
			twin.State, heir = store.Shared, twin.Source
		case !lacksNothing && isTied && heir == "": // the ties that remain no longer tell what it lacks
			twin.State = store.Apart
		}
		record.SetLink(twin)
	}
	return heir
}

// giveUpTwins keeps a skill that is to be shared with nobody from joining one later.
func giveUpTwins(record *store.Record) {
	for _, link := range record.Links {
		if link.State == store.Twin {
			link.State = store.Apart
			record.SetLink(link)
		}
	}
}

// heirs holds, by remote, the skills that it has taken over.
type heirs map[string][]string

func (h heirs) note(heir string, sk *store.Skill) {
	if heir != "" && sk.Live() {
		h[heir] = append(h[heir], sk.Name)
	}
}

func (h heirs) tell(tx *store.Tx) {
	for _, remote := range slices.Sorted(maps.Keys(h)) {
		tx.Notify("team.shared-with-twin-now", listed(slices.Sorted(slices.Values(h[remote]))), remote)
	}
}

// maxPastCommits bounds the search of a remote's history.
const maxPastCommits = 1000

// pastRoots returns the trees of a commit's latest first parents.
func pastRoots(r *repo.Repo, tip repo.Hash) (roots []repo.Hash) {
	for c := r.Commit(tip); len(c.Parents) > 0 && len(roots) < maxPastCommits && r.Has(c.Parents[0]); {
		c = r.Commit(c.Parents[0])
		roots = append(roots, c.Tree)
	}
	return roots
}

// onceHad reports whether an earlier commit of a team's remote had that very content at a place,
// and whether a commit since then had nothing there.
func (l layout) onceHad(r *repo.Repo, p *place, content repo.Hash) (had, droppedSince bool) {
	if l.past == nil {
		return false, false
	}
	var searched, there repo.Hash
	for _, root := range l.past() {
		around := root
		if dir := path.Dir(p.path); dir != repo.Top {
			around = r.Lookup(root, dir).Hash
		}
		switch {
		case p.path == repo.Top || around.IsZero():
			there = around
		case around != searched:
			there = r.Lookup(around, path.Base(p.path)).Hash
		}
		if there == content {
			return true, droppedSince
		}
		searched, droppedSince = around, droppedSince || there.IsZero()
	}
	return false, false
}

// PassedOver is skills that both sides have and a sync does not exchange, for one reason.
type PassedOver struct {
	Skills []string   `json:"skills"`
	Reason words.Text `json:"reason"`
}

// Wording names the skills, and says why.
func (p PassedOver) Wording() words.Text {
	return words.Of("team.passed-over", listed(p.Skills), p.Reason)
}

// passedOverBy lists what a remote does not get or give once its plan has landed.
func passedOverBy(v *store.View, remote string, moves []*Move) (all []PassedOver) {
	planned := map[string]*Move{}
	for _, m := range moves {
		planned[m.Name] = m
	}
	for _, sk := range v.LiveSkills() {
		link := sk.Link(remote)
		if m := planned[sk.Name]; m != nil && m.becomes == store.Twin {
			link.State = store.Twin
		} else if m != nil {
			continue
		}
		var why words.Text
		switch {
		case link.IsKeptApart():
			why = whyApart(sk, link)
		case link.State == store.Shared && !sk.Reviewed():
			why = words.Of("team.edit-waits-for-approval")
		default:
			continue
		}
		at := slices.IndexFunc(all, func(p PassedOver) bool { return p.Reason == why })
		if at < 0 {
			all, at = append(all, PassedOver{Reason: why}), len(all)
		}
		all[at].Skills = append(all[at].Skills, sk.Name)
	}
	for _, p := range all {
		slices.Sort(p.Skills)
	}
	slices.SortFunc(all, func(a, b PassedOver) int { return slices.Compare(a.Skills, b.Skills) })
	return all
}

func whyApart(sk *store.Skill, link store.Link) words.Text {
	switch others := sk.JoinedTo(); {
	case link.State == store.Apart:
		return words.Of("team.apart-by-choice", link.Source)
	case len(others) > 0:
		return words.Of("team.twin-is-tied", listed(others), link.Source)
	}
	return words.Of("team.twin-lacks-changes", link.Source)
}
