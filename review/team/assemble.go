package team

import (
	"path"
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

// maxEntries bounds the work on one skill, however its trees and links repeat.
const maxEntries = 2 * skill.MaxFiles

// assembly gathers the files of a skill whose folder is not just that.
type assembly struct {
	*finder
	place   *place
	files   repo.Edits
	entries int
}

// assemble makes p.tree hold the skill's own files, each as a plain one.
func (f *finder) assemble(p *place, main repo.Entry) error {
	a := assembly{finder: f, place: p, files: repo.Edits{}}
	isMisspelt := main.Name != "" && main.Name != skill.MainFile
	isExported := f.repo.Lookup(p.tree, skill.StampFile).IsFile()
	if len(p.nested) == 0 && !isMisspelt && !isExported && !a.hasLinks(p.tree) {
		return nil
	}
	a.entries, p.through = 0, map[string]string{}
	if err := a.gather("", p.tree, []string{p.path}); err != nil {
		return err
	}
	if isMisspelt {
		a.files[skill.MainFile], p.through[skill.MainFile] = a.files[main.Name], p.realPath(main.Name)
		delete(a.files, main.Name)
	}
	if len(a.files) > 0 { // an empty tree would read as a removal
		p.tree, p.assembled = f.repo.Apply(repo.Hash{}, a.files), true
	}
	return nil
}

func (a *assembly) hasLinks(tree repo.Hash) bool {
	return slices.ContainsFunc(a.repo.Entries(tree), func(e repo.Entry) bool {
		a.entries++
		return a.entries <= maxEntries && !e.IsFile() && (!e.IsDir() || a.hasLinks(e.Hash))
	})
}

// gather adds a tree's files under prefix. trail holds where that tree and each one above it really lie.
func (a *assembly) gather(prefix string, tree repo.Hash, trail []string) error {
	p := a.place
	for _, e := range a.repo.Entries(tree) {
		file, real := prefix+e.Name, path.Join(trail[len(trail)-1], e.Name)
		if a.entries++; a.entries > maxEntries {
			return words.Error("team.more-limit-files", skill.MaxFiles)
		} else if isUnsafe(e) || !skill.SafePath(file) {
			return words.Error("team.not-safe-file-name", file)
		} else if skill.Litter(e.Name) || file == skill.StampFile || slices.Contains(p.nested, real) {
			continue
		}
		if e.IsLink() {
			real, e = a.repo.Resolve(a.root, real)
			if leadsBack := slices.ContainsFunc(trail, func(dir string) bool { return within(dir, real) }); leadsBack {
				e = repo.Entry{}
			} else if e.IsFile() || e.IsDir() {
				p.through[file] = real
			}
		}
		switch {
		case e.IsFile():
			a.files[file] = e
		case !e.IsDir():
			p.leftOut = append(p.leftOut, file)
		default:
			if err := a.gather(file+"/", e.Hash, append(slices.Clip(trail), real)); err != nil {
				return err
			}
		}
	}
	return nil
}

// realPath returns where one of the skill's files lies in the repository.
func (p *place) realPath(file string) string {
	if file == repo.Top {
		return p.path
	} else if real, isLink := p.through[file]; isLink {
		return real
	}
	return p.pathOfName(file)
}

// pathOfName is realPath, but for a link it is where the link itself lies.
func (p *place) pathOfName(file string) string {
	return path.Join(p.realPath(path.Dir(file)), path.Base(file))
}
