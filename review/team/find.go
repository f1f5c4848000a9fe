package team

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// place is a skill as it lies in a repository. Its zero value is a skill that is not there.
type place struct {
	path string
	// tree holds the skill's own files: links are resolved, and the skills within it left out.
	tree      repo.Hash
	assembled bool              // the repository has no such tree, so the store must keep it
	through   map[string]string // where each of its files and folders that is a link leads
	nested    []string          // the paths of the skills within it
	leftOut   []string          // its links that lead nowhere, and its submodules
	copies    []*place          // of it, elsewhere in the repository
	fault     error
	ownName   string // the name that it asked for, if it got one only now
}

// deadEnd is a link or submodule that stands where a skill might be.
type deadEnd struct{ path string }

func (e deadEnd) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e deadEnd) Wording() words.Text {
	return words.Of("team.submodule-link-leads-nothing", e.path)
}

// finder is a search of a repository's tree for skills.
type finder struct {
	repo *repo.Repo
	root repo.Hash
	// bases holds what each path had when it was last merged. A folder that still has just that is not read.
	bases    map[string]repo.Hash
	followed bool

	places  []*place
	aliases map[string]string // from a link that stands for a folder to that folder
	folders int
}

const maxFolders, maxDepth = 50_000, 12

func basesOf(v *store.View, source string) map[string]repo.Hash {
	bases := make(map[string]repo.Hash, len(v.Skills()))
	for name, sk := range v.Skills() {
		if link := sk.Link(source); !link.Base.IsZero() {
			bases[link.PathOf(name)] = link.Base
		}
	}
	return bases
}

// find fills places. Of files, it reads only links.
func (f *finder) find() error {
	f.aliases = map[string]string{}
	if f.walk(repo.Top, f.root); f.folders > maxFolders {
		return words.Error("team.more-limit-folders", maxFolders)
	}
	f.dropStaleLinks()
	return f.repo.Err()
}

// dropStaleLinks is for repositories that keep a link to each skill for each host. One that is out of date is no loss while the skill is there.
func (f *finder) dropStaleLinks() {
	isStray := func(p *place) bool {
		return p.fault != nil && errors.As(p.fault, &deadEnd{}) && f.bases[p.path].IsZero()
	}
	if !slices.ContainsFunc(f.places, isStray) {
		return
	}
	sound := map[string]bool{}
	for _, p := range f.places {
		sound[path.Base(p.path)] = sound[path.Base(p.path)] || p.fault == nil
	}
	f.places = slices.DeleteFunc(f.places, func(p *place) bool { return isStray(p) && sound[path.Base(p.path)] })
}

// isStandard reports whether retro itself would put a skill there. Such a folder is one skill, whatever it holds.
func (f *finder) isStandard(dir string) bool {
	return !f.followed && (dir == checklist.Name || path.Dir(dir) == store.SkillsDir)
}

func (f *finder) walk(dir string, tree repo.Hash) {
	if f.folders++; tree.IsZero() || f.folders > maxFolders || strings.Count(dir, "/") >= maxDepth {
		return
	}
	p := &place{path: dir, tree: tree}
	if f.bases[dir] == tree {
		f.places = append(f.places, p)
		return
	}
	entries, before := f.repo.Entries(tree), len(f.places)
	main := mainIn(entries)
	// A folder with a name that may not be walked is offered as a skill, so that it is refused by name.
	isWhole := f.isStandard(dir) && (main.Name != "" || dir == checklist.Name || slices.ContainsFunc(entries, isUnsafe))
	if !isWhole {
		f.walkInto(dir, entries)
	}
	for _, within := range f.places[before:] {
		p.nested = append(p.nested, within.path)
	}
	switch lostItsMain := !f.bases[dir].IsZero() && len(p.nested) == 0; {
	case main.Name == "" && !isWhole && !lostItsMain:
		return
	case main.IsLink():
		real, target := f.repo.Resolve(f.root, path.Join(dir, main.Name))
		if !target.IsFile() {
			p.fault = deadEnd{path.Join(dir, main.Name)}
		} else if isMain(path.Base(real)) && path.Dir(real) != dir {
			f.aliases[dir] = path.Dir(real)
			return
		}
	}
	if f.places = append(f.places, p); p.fault == nil {
		p.fault = f.assemble(p, main)
	}
}

func (f *finder) walkInto(dir string, entries []repo.Entry) {
	for _, e := range entries {
		if e.IsFile() || isUnsafe(e) {
			continue
		}
		sub := path.Join(dir, e.Name)
		if e.IsDir() {
			if isLitter := skill.Litter(e.Name) && mainIn(f.repo.Entries(e.Hash)).Name == ""; !isLitter {
				f.walk(sub, e.Hash)
			}
			continue
		}
		mayBeSkill := path.Base(dir) == store.SkillsDir || sub == store.SkillsDir || !f.bases[sub].IsZero()
		if real, target := f.repo.Resolve(f.root, sub); target.IsDir() {
			f.aliases[sub] = real // the walk gets there by itself
		} else if !target.IsFile() && mayBeSkill {
			f.places = append(f.places, &place{path: sub, tree: e.Hash, fault: deadEnd{sub}})
		}
	}
}

func isMain(file string) bool { return strings.EqualFold(file, skill.MainFile) }

// mainIn finds SKILL.md in whatever letter case it was saved. Capitals sort first.
func mainIn(entries []repo.Entry) repo.Entry {
	if at := slices.IndexFunc(entries, func(e repo.Entry) bool { return isMain(e.Name) && !e.IsDir() }); at >= 0 {
		return entries[at]
	}
	return repo.Entry{}
}

// isUnsafe reports whether an entry's name would read as another path.
func isUnsafe(e repo.Entry) bool {
	return e.Name == "." || e.Name == ".." || strings.EqualFold(e.Name, ".git") || strings.Contains(e.Name, "/")
}

// within reports whether a path is dir or lies in it.
func within(file, dir string) bool {
	return dir == repo.Top || file == dir || strings.HasPrefix(file, dir+"/")
}
