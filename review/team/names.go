package team

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// layout is a repository's skills, by the names that they have here.
type layout struct {
	root   repo.Hash
	skills map[string]*place
	past   func() []repo.Hash // the roots of earlier commits; nil if they are not at hand
}

// at returns the place of a skill, which is empty if the repository lacks it.
func (l layout) at(name string) *place {
	if p := l.skills[name]; p != nil {
		return p
	}
	return &place{}
}

// layoutOf finds the skills in a commit of a team's remote.
func layoutOf(v *store.View, from store.Remote, tip repo.Hash) (layout, error) {
	f := finder{repo: v.Repo(), root: v.Repo().Commit(tip).Tree, bases: basesOf(v, from.Name)}
	if err := f.find(); err != nil {
		return layout{}, err
	}
	past := sync.OnceValue(func() []repo.Hash { return pastRoots(v.Repo(), tip) })
	return layout{f.root, nameAll(v, from, f.places), past}, nil
}

// nameAll gives different skills different names. One that has had a name keeps it, and so does one that has only moved.
func nameAll(v *store.View, from store.Remote, places []*place) map[string]*place {
	named, earlier := make(map[string]*place, len(places)), earlierNames(v, from.Name)
	var unnamed []*place
	for _, p := range places {
		if name := earlier[p.path]; name != "" && named[name] == nil {
			named[name] = p
		} else {
			unnamed = append(unnamed, p)
		}
	}
	slices.SortStableFunc(unnamed, func(a, b *place) int { return a.rank() - b.rank() })
	for _, p := range unnamed {
		own := ownName(v.Repo(), from, p)
		if first := named[own]; first != nil && isCopy(v.Repo(), p, first) {
			first.copies = append(first.copies, p)
			continue
		}
		nearby := cmp.Or(skill.Whereabouts(p.path, own), from.Name)
		for _, name := range []string{own, skill.Slug(own + " " + nearby), skill.WithSuffix(own, from.URL, p.path)} {
			isReserved := name == checklist.Name && (p.path != checklist.Name || from.Followed)
			if isTaken := named[name] != nil || from.Followed && isAnothers(v, from, name, p); !isTaken && !isReserved {
				named[name], p.ownName = p, own
				break
			}
		}
	}
	return named
}

// isAnothers reports whether a name is taken here by a different skill. A team's skill then goes to review, but a followed one takes another name.
func isAnothers(v *store.View, from store.Remote, name string, p *place) bool {
	switch sk, waiting := v.Skill(name), v.Waiting(name); {
	case sk.Link(from.Name).State != "":
		return false
	case !sk.Live():
		return waiting != nil && waiting.SourceName() != from.Name
	case p.fault != nil:
		return true
	case len(sk.JoinedTo()) > 0: // to join them would carry this repository's changes to another source
		return true
	default:
		arriving, _ := mended(v, name, p.tree)
		return arriving.tree != sk.Tree
	}
}

// earlierNames maps each path in a source to the name under which it was merged, proposed or rejected.
func earlierNames(v *store.View, source string) map[string]string {
	names := make(map[string]string, len(v.Skills()))
	for _, p := range append(rejectedFrom(v, source), v.Queue()...) {
		if p.SourceName() == source && p.Path != "" {
			names[p.Path] = p.Name
		}
	}
	for name, sk := range v.Skills() {
		if link := sk.Link(source); !link.Base.IsZero() {
			names[link.PathOf(name)] = name
		}
	}
	return names
}

func rejectedFrom(v *store.View, source string) (rejected []*store.Proposal) {
	for _, d := range v.Decisions() {
		if d.Proposal != nil && d.Proposal.SourceName() == source {
			rejected = append(rejected, d.Proposal)
		}
	}
	return rejected
}

// rank orders the claims to a name: the lowest gets it.
func (p *place) rank() int {
	switch {
	case p.isStandard() && skill.ValidName(path.Base(p.path)):
		return 0
	case p.fault != nil:
		return 3
	case p.isHidden():
		return 2
	}
	return 1
}

func (p *place) isStandard() bool { return p.path == store.FolderPath(path.Base(p.path)) }

func (p *place) isHidden() bool { return p.path != repo.Top && strings.Contains("/"+p.path, "/.") }

// ownName is the folder's name where retro would put the skill, and elsewhere the one that the skill gives itself.
func ownName(r *repo.Repo, from store.Remote, p *place) string {
	if folder := path.Base(p.path); p.isStandard() && !from.Followed {
		if staysAsItIs := skill.ValidName(folder) || skill.Portable(folder) != nil || len(folder) > skill.MaxName; staysAsItIs {
			return folder
		}
		return cmp.Or(skill.Slug(folder), folder)
	}
	return cmp.Or(skill.Slug(headerOf(r, p).Name), skill.Slug(path.Base(p.path)), from.Name)
}

// isCopy reports whether p is first again. A copy in a host's hidden folder may have fallen behind.
func isCopy(r *repo.Repo, p, first *place) bool {
	if p.tree == first.tree {
		return true
	}
	return p.isHidden() && !first.isHidden() && p.fault == nil && headerOf(r, p).Description == headerOf(r, first).Description
}

// headerOf reads a skill's front matter, which is empty if it cannot be read.
func headerOf(r *repo.Repo, p *place) *skill.Doc {
	if p.fault != nil {
		return &skill.Doc{}
	}
	main, err := r.ReadFile(p.tree, skill.MainFile)
	if err != nil {
		return &skill.Doc{}
	}
	if doc, err := skill.Parse(text.Decode(main)); err == nil {
		return doc
	} else if mended, err := skill.Mend(main, path.Base(p.path)); err == nil {
		return mended.Doc
	}
	return &skill.Doc{}
}
