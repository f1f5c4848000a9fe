package team

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// The limits on a followed repository.
const (
	maxFetchedBytes  = 100 << 20
	maxUnpackedBytes = 256 << 20
	maxFollowed      = 1000
)

// tooMuch adds to a refusal how to follow less.
func tooMuch(err error) error {
	return words.Error("common.hinted", err, words.Of("team.choose-fewer-skills-skill"))
}

// ExcerptsDir holds the last commit that was fetched of each followed repository. It is a cache, and no part of the store.
func ExcerptsDir(root home.Root) string { return root.State("followed") }

func excerptDir(root home.Root, remote string) string {
	return filepath.Join(ExcerptsDir(root), remote+".git")
}

// upstream is the chosen skills of a followed repository, read while the store was not locked.
type upstream struct {
	from    store.Remote
	tip     repo.Hash
	places  []*place
	folders map[*place]skill.Folder // of those that the store lacks
	picks   map[*place][]store.Pick // that chose each
	others  []*place                // that are not chosen
}

// readUpstream fetches no more than it takes to find the skills, and then the files of those that are chosen and have changed.
func readUpstream(s Store, attended bool, from store.Remote, rev repo.Revision, bases map[string]repo.Hash) (*upstream, error) {
	e := &repo.Excerpt{Dir: excerptDir(s.Root, from.Name), URL: from.URL, Attended: attended, MaxBytes: maxFetchedBytes}
	err := e.Open(rev)
	defer e.Close()
	if err != nil {
		return nil, err
	}
	f := finder{repo: e.Repo, root: e.Commit(e.Tip).Tree, bases: bases, followed: true}
	if err := e.Need(e.Leaves(repo.Entry.IsLink, f.root)); err != nil {
		return nil, err
	}
	if err := f.find(); err != nil {
		return nil, err
	}
	u := &upstream{from: from, tip: e.Tip, folders: map[*place]skill.Folder{}, picks: map[*place][]store.Pick{}}
	if err := u.choose(e, &f); err != nil {
		return nil, err
	}
	if len(u.places) > maxFollowed {
		return nil, tooMuch(words.Error("team.skills-limit", len(u.places), maxFollowed))
	}
	stored := repo.Open(s.Root.Repo())
	defer stored.Close()
	return u, u.read(e, stored)
}

// choose keeps the places that a pick names, and those that are followed already.
func (u *upstream) choose(e *repo.Excerpt, f *finder) error {
	var mains []repo.Hash
	for _, p := range f.places {
		for _, pick := range u.from.Picks {
			if !f.isUnder(p, pick.Folder) {
				continue
			}
			if u.picks[p] = append(u.picks[p], pick); pick.Skill != "" && p.fault == nil {
				mains = append(mains, e.Lookup(p.tree, skill.MainFile).Hash)
			}
		}
	}
	if err := e.Need(slices.DeleteFunc(mains, repo.Hash.IsZero)); err != nil {
		return err
	}
	for _, p := range f.places {
		u.picks[p] = slices.DeleteFunc(u.picks[p], func(pick store.Pick) bool {
			return pick.Skill != "" && pick.Skill != skill.Slug(path.Base(p.path)) && pick.Skill != ownName(e.Repo, u.from, p)
		})
		if len(u.picks[p]) > 0 || !f.bases[p.path].IsZero() {
			u.places = append(u.places, p)
		} else {
			u.others = append(u.others, p)
		}
	}
	return e.Err()
}

// isUnder reports whether a place lies in a folder, or a link leads to it from there.
func (f *finder) isUnder(p *place, folder string) bool {
	if within(p.path, folder) {
		return true
	}
	for link, target := range f.aliases {
		if within(p.path, target) && within(path.Join(link, strings.TrimPrefix(p.path, target)), folder) {
			return true
		}
	}
	return false
}

func (u *upstream) read(e *repo.Excerpt, stored *repo.Repo) error {
	lacking := slices.DeleteFunc(slices.Clone(u.places), func(p *place) bool { return p.fault != nil || stored.Has(p.tree) })
	var trees []repo.Hash
	for _, p := range lacking {
		trees = append(trees, p.tree)
	}
	if err := e.Need(e.Leaves(repo.Entry.IsFile, trees...)); err != nil {
		return err
	}
	unpacked := 0
	for _, p := range lacking {
		folder, err := e.Folder(p.tree)
		if p.fault = err; err == nil {
			u.folders[p] = folder
		}
		for _, file := range folder {
			unpacked += len(file.Data)
		}
		if unpacked > maxUnpackedBytes {
			return tooMuch(words.Error("team.skills-hold-more-limit", maxUnpackedBytes>>20))
		}
	}
	return e.Err()
}

// plan names the skills and plans what to propose. Their files reach the store's disk only with a proposal.
func (u *upstream) plan(v *store.View) (layout, []*Move, error) {
	for p, folder := range u.folders {
		p.tree = v.Repo().PutFolder(folder)
	}
	l := layout{skills: nameAll(v, u.from, u.places)}
	moves, err := l.plan(v, u.from)
	for _, m := range moves {
		if m.waits() && m.theirs.IsZero() {
			if hint := u.whereItWent(v, m.Name, moves); !hint.IsZero() && v.Waiting(m.Name) == nil {
				m.Reason = m.Reason.Then(hint)
			}
		}
	}
	return l, moves, err
}

// whereItWent guesses what has become of a skill that is no longer where it was followed.
func (u *upstream) whereItWent(v *store.View, name string, moves []*Move) words.Text {
	link := v.Skill(name).Link(u.from.Name)
	for _, isIt := range []func(*place) bool{
		func(p *place) bool { return p.tree == link.Base },
		func(p *place) bool { return path.Base(p.path) == path.Base(link.PathOf(name)) },
	} {
		if at := slices.IndexFunc(u.others, isIt); at >= 0 {
			now := u.others[at].path
			return words.Of("team.seems-moved", text.Printable(now), u.from.URL, skill.Slug(path.Base(now)))
		}
	}
	had := v.FolderIfStored(link.Base).Lines()
	for _, m := range moves {
		if m.Change == Add && m.Direction == Hold && sharesMost(had, v.FolderIfStored(m.tree).Lines()) {
			return words.Of("team.seems-renamed", m.Name)
		}
	}
	return words.Text{}
}

func sharesMost(a, b map[string]bool) bool {
	shared := 0
	for line := range a {
		if b[line] {
			shared++
		}
	}
	return 2*shared > max(len(a), len(b))
}
