package team

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// reviewersWork is what others have committed to the branch of an open pull request.
type reviewersWork struct {
	repo        *repo.Repo
	lines       merge.Lines
	own, branch repo.Hash // trees: what was last proposed from here, and what the branch holds now
	forkedFrom  repo.Hash // the tree of the default branch that the request last took in
	changes     []fileChange
}

func (x *exchange) reviewersWork(v *store.View) *reviewersWork {
	r, erased := v.Repo(), x.erasedOnBranch(v)
	w := &reviewersWork{repo: r, lines: x.git, own: x.ownTree(r), branch: r.Commit(x.request.head).Tree}
	w.changes = slices.DeleteFunc(fileChanges(r, w.own, w.branch), func(c fileChange) bool {
		return slices.ContainsFunc(erased, func(name string) bool { return within(c.path, store.FolderPath(name)) })
	})
	if len(w.changes) > 0 {
		w.forkedFrom = r.Commit(x.git.MergeBase(x.tip, x.request.head)).Tree
	}
	return w
}

// onTopOf adds the work to a tree that is about to be proposed against the default branch's.
func (w *reviewersWork) onTopOf(tree, defaultTree repo.Hash) (merged repo.Hash, err error) {
	edits, conflicts := repo.Edits{}, []string{}
	for _, change := range w.changes {
		path := change.path
		at := func(tree repo.Hash) repo.Entry { return w.repo.Lookup(tree, path) }
		base, ours, theirs := change.old, at(tree), change.now
		cameFromDefault := theirs == at(w.forkedFrom) && ours == at(defaultTree)
		switch {
		case ours == theirs || cameFromDefault:
		case ours == base:
			edits[path] = theirs
		default:
			var isClean bool
			if edits[path], isClean, err = w.mergeFile(base, ours, theirs); err != nil {
				return repo.Hash{}, err
			} else if !isClean {
				conflicts = append(conflicts, path)
			}
		}
	}
	if len(conflicts) > 0 {
		return repo.Hash{}, words.Error("team.someone-on-pull-request", strings.Join(conflicts, ", "))
	}
	return w.repo.Apply(tree, edits), nil
}

func (w *reviewersWork) mergeFile(base, ours, theirs repo.Entry) (merged repo.Entry, isClean bool, err error) {
	if !base.IsFile() || !ours.IsFile() || !theirs.IsFile() {
		return merged, false, nil
	}
	alone := func(e repo.Entry) skill.Folder {
		folder, unreadable := w.repo.Folder(w.repo.Apply(repo.Hash{}, repo.Edits{ours.Name: e}))
		err = cmp.Or(err, unreadable)
		return folder
	}
	sides := merge.Sides{Base: alone(base), Ours: alone(ours), Theirs: alone(theirs)}
	if err != nil {
		return merged, false, err
	}
	folder, conflicts, err := merge.Folders(w.lines, sides, repo.Markers)
	return w.repo.Lookup(w.repo.PutFolder(folder), ours.Name), len(conflicts) == 0, err
}
