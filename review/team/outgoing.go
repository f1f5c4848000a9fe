package team

import (
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// build returns the commit to push, or zero if the remote has it all. Its only
// ancestors are the remote's own commits, so no local history can travel.
func (x *exchange) build(v *store.View, pushes []*Move) repo.Hash {
	requestIsOpen := !x.proposed.IsZero() && !x.git.Contains(x.tip, x.proposed)
	requestIsCurrent := requestIsOpen && x.git.Contains(x.proposed, x.tip)
	if len(pushes) == 0 && !requestIsCurrent {
		return repo.Hash{}
	}
	r := v.Repo()
	author, head, tree := x.git.Identity(), x.tip, r.Commit(x.tip).Tree
	commit := func(message string, parents ...repo.Hash) {
		parents = slices.DeleteFunc(parents, repo.Hash.IsZero)
		head = r.PutCommit(repo.Commit{Tree: tree, Parents: parents, Author: author, Time: v.Now, Message: message})
	}
	if requestIsOpen {
		// The branch is updated and never forced: first it comes level with the default
		// branch, keeping of its own changes only those that are still pending.
		pending, proposed := repo.Edits{}, r.Commit(x.proposed).Tree
		for _, m := range pushes {
			for file := range m.edits {
				pending[file] = r.Lookup(proposed, file)
			}
		}
		head, tree = x.proposed, r.Apply(tree, pending)
		if !requestIsCurrent {
			commit("Merge the default branch", x.proposed, x.tip)
		} else if tree != proposed {
			commit("Drop changes that are no longer proposed", x.proposed)
		}
	}
	for _, m := range pushes {
		if changed := r.Apply(tree, m.edits); changed != tree {
			tree = changed
			commit(text.Capital(string(m.Change))+" "+m.Name+"\n\n"+descriptionIn(v, m.tree), head)
		}
	}
	if head == x.proposed {
		return repo.Hash{}
	}
	return head
}

// descriptionIn reads from the content that travels, not from an unreviewed edit on top of it.
func descriptionIn(v *store.View, tree repo.Hash) string {
	doc, err := skill.Parse(v.MainText(tree))
	if err != nil {
		return ""
	}
	return text.Cut(text.OneLine(doc.Description), 500)
}
