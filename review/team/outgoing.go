package team

import (
	"cmp"
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// build returns the commit to push, or zero if the remote has it all, and its tree without reviewers' changes.
// Its only ancestors are the remote's own commits, so no local history can travel.
func (x *exchange) build(v *store.View, pushes []*Move) (head, own repo.Hash, err error) {
	branch := x.branchToUpdate()
	requestIsOpen := !branch.IsZero() && !x.git.Contains(x.tip, branch)
	requestIsCurrent := requestIsOpen && x.git.Contains(branch, x.tip)
	if holdsErased := requestIsOpen && len(x.erasedOnBranch(v)) > 0; len(pushes) == 0 && !requestIsCurrent && !holdsErased {
		return head, own, nil
	}
	r := v.Repo()
	author, defaultTree := x.git.Identity(), r.Commit(x.tip).Tree
	reviewers := &reviewersWork{repo: r}
	head, own = x.tip, defaultTree
	commit := func(message string, parents ...repo.Hash) {
		tree, fault := reviewers.onTopOf(own, defaultTree)
		isNews := len(parents) > 1 || tree != r.Commit(head).Tree
		if err = cmp.Or(err, fault); err == nil && isNews {
			parents = slices.DeleteFunc(parents, repo.Hash.IsZero)
			head = r.PutCommit(repo.Commit{Tree: tree, Parents: parents, Author: author, Time: v.Now, Message: message})
		}
	}
	if requestIsOpen {
		// The branch is updated and never forced: first it comes level with the default
		// branch, keeping of its own changes only those that are still pending.
		reviewers = x.reviewersWork(v)
		pending := repo.Edits{}
		for _, m := range pushes {
			for file := range m.edits {
				pending[file] = r.Lookup(reviewers.own, file)
			}
		}
		if head, own = branch, r.Apply(own, pending); requestIsCurrent {
			commit("Drop changes that are no longer proposed", head)
		} else {
			commit("Merge the default branch", head, x.tip)
		}
	}
	for _, m := range pushes {
		if changed := r.Apply(own, m.edits); changed != own {
			own = changed
			commit(text.Capital(string(m.Change))+" "+m.Name+"\n\n"+descriptionIn(v, m.tree), head)
		}
	}
	if err != nil || head == branch {
		head = repo.Hash{}
	}
	return head, own, err
}

// descriptionIn reads from the content that travels, not from an unreviewed edit on top of it.
func descriptionIn(v *store.View, tree repo.Hash) string {
	doc, err := skill.Parse(v.MainText(tree))
	if err != nil {
		return ""
	}
	return text.Cut(text.OneLine(doc.Description), 500)
}
