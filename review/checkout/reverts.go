package checkout

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// A copy that was reverted equals one on a branch that never had the update. Only the branch's history tells them apart.

// timeline orders the copies of one skill in one form.
type timeline struct {
	sums  []string // of its versions, newest first
	trees []repo.Hash
	taken []store.CheckoutEdit // oldest first
	began time.Time
}

func (c *Checkout) timelineOf(f *found) timeline {
	sk := c.view.Skill(f.name)
	t := timeline{taken: sk.TakenEdits}
	for _, e := range c.view.LogOf(f.name, store.Unlimited) {
		_, tree := c.view.Versions(e, f.name)
		isUnreviewedEdit := tree == sk.Tree && !sk.Reviewed()
		if folder := c.view.FolderIfStored(tree); folder != nil && !isUnreviewedEdit {
			t.sums, t.trees = append(t.sums, exported.Render(folder, f.Form).Sum()), append(t.trees, tree)
			t.began = e.Time
		}
	}
	return t
}

// moment is a copy's place on a timeline.
type moment struct {
	age  int       // of the version that it is, or else of the one that it was written as
	edit int       // which approved edit it is, or -1
	tree repo.Hash // zero if the store knows nothing of it
}

func (t timeline) momentOf(f *found) moment {
	sum := f.Sum()
	m := moment{age: slices.Index(t.sums, sum), edit: -1}
	if m.age < 0 {
		m.age = slices.Index(t.sums, f.stamp.Sum)
	}
	if m.age >= 0 {
		m.tree = t.trees[m.age]
	}
	for i, edit := range t.taken {
		if edit.Sum == sum && m.age >= 0 {
			m.edit, m.tree = i, edit.Tree
		}
	}
	return m
}

// compare is positive if m is the later.
func (m moment) compare(other moment) int {
	if m.edit >= 0 && other.edit >= 0 {
		return m.edit - other.edit
	}
	return cmp.Or(other.age-m.age, m.edit-other.edit)
}

// revertedVersion returns the later version that this branch had before it went back to the copy. It is zero if there is none.
func (c *Checkout) revertedVersion(f *found) (repo.Hash, error) {
	const clockSlack = 30 * 24 * time.Hour
	t := c.timelineOf(f)
	now := t.momentOf(f)
	if isLatest := now.age == 0 && now.edit == len(t.taken)-1; isLatest || now.tree.IsZero() || !c.hasHistory() {
		return repo.Hash{}, nil
	}
	path, err := filepath.Rel(c.top, resolved(c.abs(f.path)))
	if path = filepath.ToSlash(path); err != nil {
		return repo.Hash{}, err
	}
	commits, err := repo.WorkTree(c.top).Changes(path, t.began.Add(-clockSlack))
	if err != nil && !errors.Is(err, repo.ErrShallow) {
		return repo.Hash{}, err
	}
	for _, commit := range commits {
		earlier, err := c.copyAt(commit, path, f)
		if err != nil {
			return repo.Hash{}, err
		} else if earlier == nil {
			continue
		}
		switch then := t.momentOf(earlier); {
		case then.tree.IsZero() || then.compare(now) == 0:
		case then.compare(now) > 0:
			return then.tree, nil
		default:
			return repo.Hash{}, nil
		}
	}
	return repo.Hash{}, err
}

func (c *Checkout) hasHistory() bool {
	info, err := os.Stat(c.abs(".git"))
	return err == nil && (!info.IsDir() || files.Exists(c.abs(".git/HEAD")))
}

// copyAt returns what a commit has in the place of f, or nil.
func (c *Checkout) copyAt(commit, path string, f *found) (*found, error) {
	held, err := repo.WorkTree(c.top).FilesAt(commit, path)
	if err != nil || len(held) == 0 {
		return nil, err
	}
	if f.Form == exported.AsLesson {
		parsed, damaged := exported.ParsePage(string(held[path]))
		if damaged == nil {
			copies := (&page{Page: parsed}).copies()
			if at := slices.IndexFunc(copies, func(other *found) bool { return other.name == f.name }); at >= 0 {
				return copies[at], nil
			}
		}
		return nil, nil
	}
	folder := skill.Folder{}
	for file, data := range held {
		folder[strings.TrimPrefix(file, path+"/")] = skill.File{Data: data}
	}
	stamp := exported.ParseStamp(string(folder[skill.StampFile].Data))
	delete(folder, skill.StampFile)
	return &found{Content: exported.Content{Files: folder}, stamp: stamp}, nil
}

// isBehind reports whether the project has reviewed something other than the copy says.
func (c *Checkout) isBehind(f *found) bool {
	sk := c.view.Skill(f.name)
	return c.owns(sk) && f.Sum() != exported.Render(c.view.FolderIfStored(sk.Approved), f.Form).Sum()
}

// judgeRevert is for a copy that the store knows. It reports false if nobody went back to it.
func (c *Checkout) judgeRevert(f *found) (v verdict, isRevert bool) {
	base, err := c.revertedVersion(f)
	if err != nil {
		return verdict{standing: unfit, why: words.Of("checkout.only-git-history-can", err.Error())}, true
	}
	sk, sum := c.view.Skill(f.name), f.Sum()
	isThis := func(e store.CheckoutEdit) bool { return e.Sum == sum && e.Base == base }
	switch {
	case base.IsZero() || slices.ContainsFunc(sk.TakenEdits, isThis):
		return verdict{}, false
	case c.isWaiting(f):
		return verdict{standing: waiting}, true
	case slices.ContainsFunc(c.rejectedEdits(f.name), isThis):
		return verdict{standing: rejected}, true
	}
	return c.judgeEditOf(f, base), true
}
