package team

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// delivery is what a push changes in the remote's tree.
type delivery struct {
	path  string // of the skill
	edits repo.Edits
}

var errIsWholeRepository = words.Error("team.lies-root-repository-remove")

// deliver makes a remote hold content for a skill, or with zero lose it. Its copies follow, or they would come back as skills of their own.
func (l layout) deliver(v *store.View, name string, link store.Link, content repo.Hash) (delivery, error) {
	d, err := l.editsFor(v, name, link, content)
	if err != nil || content.IsZero() {
		return d, err
	}
	return d, l.firstIgnored(v.Repo(), d.path, l.at(name).tree, content)
}

// firstIgnored refuses a new file that the remote's own .gitignore files name, as "git add" would.
func (l layout) firstIgnored(r *repo.Repo, dir string, theirs, content repo.Hash) error {
	ignored := skill.IgnoredFromAbove(dir, func(file string) []byte {
		patterns, _ := r.ReadFile(l.root, file)
		return patterns
	})
	for _, file := range slices.Sorted(maps.Keys(r.Versions(content))) {
		if file != skill.MainFile && r.Lookup(theirs, file).Hash.IsZero() && ignored(file) {
			return fmt.Errorf("the remote's .gitignore names its %s; name that in the skill's own .gitignore too, and approve it again", file)
		}
	}
	return nil
}

func (l layout) editsFor(v *store.View, name string, link store.Link, content repo.Hash) (delivery, error) {
	p := l.at(name)
	if p.tree.IsZero() && !content.IsZero() {
		return l.add(v.Repo(), name, link, content)
	}
	d := delivery{p.path, repo.Edits{}}
	for _, one := range append([]*place{p}, p.copies...) {
		switch {
		case content.IsZero() && one.path == repo.Top:
			return d, errIsWholeRepository
		case content.IsZero():
			l.removeOwn(v.Repo(), one, one.path, d.edits)
		case one.tree == p.tree:
			if err := l.edit(v, name, one, content, d.edits); err != nil {
				return d, err
			}
		}
	}
	return d, nil
}

// add puts a skill back where it was, or else with the remote's other new skills.
func (l layout) add(r *repo.Repo, name string, link store.Link, content repo.Hash) (delivery, error) {
	usual := store.FolderPath(name)
	if real, dir := r.Resolve(l.root, path.Dir(usual)); dir.IsDir() {
		usual = path.Join(real, name)
	}
	for _, dir := range []string{cmp.Or(link.Path, usual), usual} {
		if l.isFree(r, dir) {
			d := delivery{dir, repo.Edits{}}
			d.edits.PutTree(dir, content)
			return d, nil
		}
	}
	return delivery{}, words.Error("team.remote-something-else", usual)
}

func (l layout) isFree(r *repo.Repo, dir string) bool {
	for above := path.Dir(dir); above != repo.Top; above = path.Dir(above) {
		if e := r.Lookup(l.root, above); !e.IsDir() && !e.Hash.IsZero() {
			return false
		}
	}
	return dir != repo.Top && r.Lookup(l.root, dir).Hash.IsZero()
}

// removeOwn removes dir, but for the skills within it.
func (l layout) removeOwn(r *repo.Repo, p *place, dir string, edits repo.Edits) {
	switch {
	case slices.Contains(p.nested, dir):
	case !slices.ContainsFunc(p.nested, func(nested string) bool { return within(nested, dir) }):
		edits.Remove(dir)
	default:
		_, folder := r.Resolve(l.root, dir)
		for _, e := range r.Entries(folder.Hash) {
			if !isUnsafe(e) {
				l.removeOwn(r, p, path.Join(dir, e.Name), edits)
			}
		}
	}
}

// edit sends each file that was changed here to where it lies. What was mended or left out on the way in stays as it is.
func (l layout) edit(v *store.View, name string, p *place, content repo.Hash, edits repo.Edits) (err error) {
	r, was := v.Repo(), p.tree
	if arrived, err := mended(v, name, p.tree); err == nil {
		was = arrived.tree
	}
	written := repo.Edits{}
	r.Diff(was, content, func(file string, old, now repo.Entry) bool {
		_, isLink := p.through[file]
		switch {
		case now.IsDir() || old.IsDir() && !isLink:
			return true
		case now.Hash.IsZero():
			edits.Remove(p.pathOfName(file))
		case r.Lookup(was, file).Hash.IsZero() && l.isInTheWay(r, p, file):
			err = words.Error("team.would-replace-become-something", file)
		case r.Lookup(was, file).IsDir():
			written[p.pathOfName(file)] = now
		default:
			written[p.realPath(file)] = now
		}
		return false
	})
	if main := p.realPath(skill.MainFile); written[main].IsFile() && was != p.tree {
		r.PutFile(written, main, withoutMends(v, name, p, was, r.Blob(written[main].Hash)))
	}
	maps.DeleteFunc(edits, func(removed string, _ repo.Entry) bool { // a file has taken its folder's place
		return slices.ContainsFunc(slices.Collect(maps.Keys(written)), func(file string) bool { return within(removed, file) })
	})
	maps.Copy(edits, written)
	return err
}

// isInTheWay reports whether a new file would meet something that was left out, or make a skill within the skill.
func (l layout) isInTheWay(r *repo.Repo, p *place, file string) bool {
	real := p.realPath(file)
	return !r.Lookup(l.root, real).Hash.IsZero() || isMain(path.Base(file)) && !p.isStandard() ||
		slices.ContainsFunc(p.nested, func(nested string) bool { return within(real, nested) }) ||
		slices.ContainsFunc(p.leftOut, func(link string) bool { return within(file, link) })
}
