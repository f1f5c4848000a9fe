package review

import (
	"maps"
	"slices"

	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Alias makes one project count as another, and moves what was learned there.
func (tx *Tx) Alias(from, to string) error {
	if err := tx.asPerson("review.join-two-projects"); err != nil {
		return err
	}
	from, to = project.Canonical(from), tx.Resolve(to)
	if from == to || from == skillgen.Global || to == skillgen.Global {
		return words.Error("review.cannot-alias", from, to)
	}
	tx.store.Alias(from, to, "Join two projects")
	return nil
}

// Unalias makes a project its own again, and retro does not join the two by itself. What was already moved stays where it is.
func (tx *Tx) Unalias(from string) error {
	if err := tx.asPerson("review.part-two-projects"); err != nil {
		return err
	}
	aliases := tx.Team().Aliases
	to := aliases[from]
	if to == "" {
		return notFound(words.Of("review.alias"), from, slices.Collect(maps.Keys(aliases)))
	}
	// Its other spellings go with it.
	for name := range aliases {
		if project.Canonical(name) == from {
			tx.store.Unalias(name)
		}
	}
	tx.store.Decide(&store.Decision{Proposal: aliasProposal(to, []string{from})})
	return nil
}

// JoinProjects makes one project of ids that are known to name one repository, without waiting for Settle to do so.
func (tx *Tx) JoinProjects() { tx.store.JoinProjects() }

// ErrAliasHasNoText answers an attempt to edit a proposed alias.
var ErrAliasHasNoText = words.Error("review.alias-no-text-edit")

const whyClones = "only a person can say that these are clones of one repository"

// aliasProposal is named by a hash, so that a purge of the project leaves nothing of its name in the history.
func aliasProposal(head string, clones []string) *store.Proposal {
	return &store.Proposal{
		Name: "join-clones-" + text.Hash(6, head), Kind: store.Alias, Origin: store.Machine, Why: whyClones,
		Scope: head, Clones: clones, Basis: text.Hash(12, clones...),
	}
}

// proposeAliases keeps one proposal waiting for each family of clones.
func (tx *Tx) proposeAliases() {
	wanted := map[string]bool{}
	if tx.Settings.AutoDraft {
		for _, family := range tx.Knowledge().Families(tx.Apart()) {
			p := aliasProposal(family.Head, family.Clones)
			old := tx.Waiting(p.Name)
			if skillWaits := old != nil && old.Kind != store.Alias; skillWaits || tx.Skill(p.Name).Live() {
				continue
			}
			if wanted[p.Name] = true; old == nil || old.Key() != p.Key() {
				tx.store.Propose(p)
			}
			// Which of them gets a skill depends on them all.
			tx.store.Changed.TouchTogether(family.Members())
		}
	}
	for _, p := range tx.Queue() {
		if p.Kind == store.Alias && !wanted[p.Name] {
			tx.store.Withdraw(p)
		}
	}
}

func (tx *Tx) approveAlias(p *store.Proposal) error {
	for _, clone := range p.Clones {
		if err := tx.Alias(clone, p.Scope); err != nil {
			return err
		}
	}
	tx.store.Withdraw(p)
	return nil
}

// settledUnderFormerID reports whether a skill teaches this very lesson, or a person rejected it as an edit,
// from before its project was joined to another. Only the scope would change, and that is no news.
func (r *reconciler) settledUnderFormerID(h holder, l *skillgen.Lesson) bool {
	p := r.Knowledge().Projects[l.Scope]
	return p != nil && slices.ContainsFunc(p.Formerly, func(id string) bool {
		edit := store.Proposal{Name: h.name, Kind: store.Edit, Origin: store.Machine, Basis: l.In(id).Basis()}
		return h.basis == edit.Basis || r.declined[edit.Key()]
	})
}
