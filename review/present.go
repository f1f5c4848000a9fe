package review

import (
	"cmp"

	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// Reviewable returns the waiting proposal with that name or, for a live skill, a proposal that stands for its content.
func (v *View) Reviewable(name string) (*store.Proposal, error) {
	if p := v.Waiting(name); p != nil {
		return p, nil
	}
	sk := v.Skill(name)
	p := &store.Proposal{Name: name, Kind: store.Unreviewed, Origin: store.Person, Opened: sk.Promoted, Tree: sk.Tree, Lesson: sk.Lesson, Scope: sk.Scope}
	switch {
	case !sk.Live():
		return nil, notFound(words.Of("review.proposal-live-skill"), name, v.Names())
	case sk.WaitsToBind():
		p.SetReason(words.Of("review.triggers-can-deny-calls"))
	case sk.Reviewed():
		p.Kind, p.Origin = store.Reviewed, sk.Origin
	case sk.Untouched():
		p.Origin = store.Machine
	}
	if !sk.LocalDanger.IsZero() {
		p.SetReason(words.Of("review.until-mend-file-not", adopted.WhoGoesWithout(v.Root, name, words.Of("review.it")), sk.LocalDanger))
	} else if !sk.Danger.IsZero() {
		p.SetReason(words.Of("review.until-reviewed", adopted.WhoGoesWithout(v.Root, name, words.Of("review.it")), sk.Danger))
	}
	return p, nil
}

// Base is the content that a proposal's diff starts from.
func (v *View) Base(p *store.Proposal) repo.Hash {
	sk := v.Skill(p.Name)
	ifStored := func(tree repo.Hash) repo.Hash {
		if tree.IsZero() || !v.Repo().Has(tree) {
			return repo.Hash{}
		}
		return tree
	}
	switch {
	case p.Kind == store.Reviewed, p.Kind == store.Unreviewed && sk.WaitsToBind():
		return repo.Hash{}
	case p.Kind == store.Unreviewed:
		return ifStored(sk.Approved)
	case p.Kind == store.Conflict && p.Theirs.IsZero(): // their side is no text, so show ours
		return cmp.Or(ifStored(sk.Link(p.SourceName()).Base), sk.Tree)
	case buildsOnUnreviewed(p, sk): // an approval covers that too
		return ifStored(sk.Approved)
	}
	return sk.Tree
}

// buildsOnUnreviewed reports whether a proposal was made from a version of the live skill that nobody has reviewed.
func buildsOnUnreviewed(p *store.Proposal, sk *store.Skill) bool {
	changesIt := sk.Live() && !p.Tree.IsZero() && !p.Ours.IsZero()
	return changesIt && !sk.Reviewed() && p.Ours != sk.Approved
}

// carriesHandEdit is buildsOnUnreviewed, but for what the machine wrote and its checks passed.
func carriesHandEdit(p *store.Proposal, sk *store.Skill) bool {
	return buildsOnUnreviewed(p, sk) && p.Ours != sk.Learned.Written
}

// Token identifies exactly what a reviewer sees of a proposal.
func (v *View) Token(p *store.Proposal) string {
	if p.Kind == store.Alias {
		return text.Hash(12, p.Key())
	}
	return text.Hash(12, p.Tree.String(), v.Base(p).String())
}

// contentOf is what an edit of the proposal starts from.
func (v *View) contentOf(p *store.Proposal) (skill.Folder, error) {
	return v.Folder(v.Version(p))
}

// Editable returns the files of a proposal that need a person's hand: those in conflict, else the main one.
func (v *View) Editable(p *store.Proposal) (map[string]string, error) {
	folder, err := v.contentOf(p)
	editable := map[string]string{}
	if p.Kind == store.Conflict {
		for _, f := range check.LeftoverMarkers(folder, v.FolderIfStored(p.Ours), v.FolderIfStored(p.Theirs)) {
			editable[f.File] = string(folder[f.File].Data)
		}
	}
	if main := check.MainFile(p.Name); len(editable) == 0 {
		editable[main] = string(folder[main].Data)
	}
	return editable, err
}
