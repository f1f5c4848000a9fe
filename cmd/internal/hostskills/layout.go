package hostskills

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
)

// This file alone decides where skills are linked. It goes by what each agent would then list, in all the folders that it reads.

// Skill is a machine-wide skill of the store.
type Skill struct {
	Name   string
	Manual bool // only a person may invoke it
}

// Obstacle is what keeps a skill from an agent.
type Obstacle int

// The obstacles.
const (
	noObstacle  Obstacle = iota
	NameTaken            // by something of the person's
	WouldOffer           // it is manual, and an agent would offer it to its model
	WouldDouble          // an agent would list the name twice
	HoldsDouble          // the same, for the name of a skill within it
	InBundle             // the agent has it within another of the store's skills
)

// Omission is a skill that a connected agent does not get.
type Omission struct {
	Skill    string
	Agent    string // the one that goes without
	Obstacle Obstacle
	Cause    string // the path that has the name, the agent that would offer or double it, or the skill within or around it
}

// Layout is what belongs in each folder that retro manages, and what is left out of it.
type Layout struct {
	Wanted  map[*Folder][]string
	Omitted map[*Folder][]Omission
}

// Linked is what became of one folder.
type Linked struct {
	setup.Links
	Omitted []Omission
	Err     error
}

// Link brings the folders of the connected hosts up to date, and clears the others that are named.
func (m *Machine) Link(skills []Skill, left ...string) map[*Folder]Linked {
	layout, results := m.Lay(skills, left...), map[*Folder]Linked{}
	for f, wanted := range layout.Wanted {
		links, err := setup.Link(m.root, f.Path, wanted)
		results[f] = Linked{links, layout.Omitted[f], err}
	}
	return results
}

// Lay works out the links, and changes nothing. left names the folders that hosts have just left.
func (m *Machine) Lay(skills []Skill, left ...string) Layout {
	layout, agents := Layout{map[*Folder][]string{}, map[*Folder][]Omission{}}, m.audience()
	for _, f := range m.Folders {
		getsLinks := slices.ContainsFunc(agents, func(a *agent) bool { return a.linksIn == f })
		if getsLinks || slices.ContainsFunc(left, func(dir string) bool { return m.At(dir) == f }) {
			layout.Wanted[f] = m.adoptedIn(f)
		}
	}
	if len(layout.Wanted) == 0 || len(skills) == 0 {
		return layout
	}
	for _, p := range m.placements(agents, layout, skills) {
		p.choose()
		for _, f := range p.links {
			layout.Wanted[f] = with(layout.Wanted[f], p.Name)
			for _, n := range p.nested {
				p.all.of(n.name).addWithin(p.Name, filepath.Join(f.Path, p.Name, n.path))
			}
		}
		for _, a := range agents {
			if omission, isOmitted := p.omissionFor(a); isOmitted {
				layout.Omitted[a.linksIn] = with(layout.Omitted[a.linksIn], omission)
			}
		}
	}
	return layout
}

// placements puts the outermost skills first, since what they bring into sight bears on the rest.
func (m *Machine) placements(agents []*agent, layout Layout, skills []Skill) (placements []*placement) {
	all, nestingMatters := m.survey(agents, layout, skills), slices.ContainsFunc(agents, (*agent).canDoubleNested)
	for _, sk := range skills {
		p := &placement{Skill: sk, source: filepath.Join(m.root.Skills(), sk.Name), agents: agents, standing: all.of(sk.Name), all: all}
		if nestingMatters {
			p.nested = nestedIn(p.source)
		}
		placements = append(placements, p)
	}
	slices.SortStableFunc(placements, func(a, b *placement) int { return len(b.nested) - len(a.nested) })
	return placements
}

// adoptedIn names the skills that were adopted from a folder under their own names. Their links stay, whoever reads it.
func (m *Machine) adoptedIn(f *Folder) (names []string) {
	for _, p := range m.Ledger.Places {
		if p.Path == filepath.Join(f.Path, p.Name) && !p.Returned && p.IsLinked() {
			names = append(names, p.Name)
		}
	}
	return names
}

// standing is what has a name already, and stays whatever is decided.
type standing struct {
	skills    []string          // the paths of the skills that agents know by it
	occupied  []string          // the paths where a link by that name would go, and something else lies
	within    map[string]string // for those of skills that lie in one of the store's, its name
	isInStore bool
}

func (s *standing) addWithin(outer, path string) {
	s.skills, s.within[path] = with(s.skills, path), outer
}

// standings holds one for each name.
type standings map[string]*standing

func (all standings) of(name string) *standing {
	if all[name] == nil {
		all[name] = &standing{within: map[string]string{}}
	}
	return all[name]
}

func (m *Machine) survey(agents []*agent, layout Layout, skills []Skill) standings {
	byName, names := standings{}, []string{}
	for _, sk := range skills {
		byName.of(sk.Name).isInStore, names = true, append(names, sk.Name)
	}
	note := func(name, path string) {
		if !files.Exists(filepath.Join(path, skill.MainFile)) {
			return
		}
		byName.of(name).skills = with(byName.of(name).skills, path)
		if !slices.ContainsFunc(agents, func(a *agent) bool { return a.canDoubleNested() && a.lists(path) }) {
			return
		}
		for _, n := range nestedIn(path) {
			if s, inner := byName.of(n.name), filepath.Join(path, n.path); files.Same(path, filepath.Join(m.root.Skills(), name)) {
				s.addWithin(name, inner)
			} else {
				s.skills = with(s.skills, inner)
			}
		}
	}
	for _, p := range m.Ledger.Places {
		note(p.Name, p.Path)
	}
	for _, f := range foldersOf(agents) {
		for _, path := range m.othersIn(f) {
			note(cmp.Or(headerOf(filepath.Join(path, skill.MainFile)).Name, filepath.Base(path)), path)
		}
		if _, isManaged := layout.Wanted[f]; !isManaged {
			for _, name := range setup.CheckLinks(m.root, f.Path, nil).Stale {
				note(name, filepath.Join(f.Path, name))
			}
			continue
		}
		for _, name := range setup.CheckLinks(m.root, f.Path, names).Foreign {
			path := filepath.Join(f.Path, name)
			if byName[name].occupied = append(byName[name].occupied, path); setup.IsRetros(m.root, path) {
				note(name, path) // a copy that was edited
			}
		}
	}
	return byName
}

func foldersOf(agents []*agent) (all []*Folder) {
	for _, a := range agents {
		for _, f := range a.reads {
			all = with(all, f)
		}
	}
	return all
}

// placement is the choice of folders for one skill.
type placement struct {
	Skill
	source string
	agents []*agent
	*standing
	all    standings
	nested []nested
	links  []*Folder
}

// choose links the skill for each connected agent that lists no such name, unless that harms any agent.
// A link that is dropped can clear the way for an earlier agent, so each round starts at the first.
func (p *placement) choose() {
	canBeServed := func(a *agent) bool {
		if a.linksIn == nil || p.timesListed(a, p.links) > 0 {
			return false
		}
		obstacle, _ := p.obstacleIn(a.linksIn)
		return obstacle == noObstacle
	}
	for at := slices.IndexFunc(p.agents, canBeServed); at >= 0; at = slices.IndexFunc(p.agents, canBeServed) {
		p.links = p.linksWith(p.agents[at].linksIn)
	}
}

// linksWith adds a folder, and drops the links that it makes needless.
func (p *placement) linksWith(added *Folder) []*Folder {
	isNeedless := func(f *Folder) bool {
		return !slices.ContainsFunc(p.agents, func(a *agent) bool { return a.linksIn != nil && a.readsFolder(f) && !a.readsFolder(added) })
	}
	return append(slices.DeleteFunc(slices.Clone(p.links), isNeedless), added)
}

func (p *placement) timesListed(a *agent, links []*Folder) (n int) {
	for _, f := range links {
		if a.readsFolder(f) {
			n++
		}
	}
	return n + len(p.standingFor(a))
}

func (p *placement) standingFor(a *agent) []string {
	return slices.DeleteFunc(slices.Clone(p.skills), func(path string) bool { return !a.lists(path) })
}

// obstacleIn says what forbids a link in a folder, beside those that were chosen.
func (p *placement) obstacleIn(f *Folder) (obstacle Obstacle, cause string) {
	if path := filepath.Join(f.Path, p.Name); slices.Contains(p.occupied, path) {
		return NameTaken, path
	}
	links := p.linksWith(f)
	for _, a := range p.agents {
		switch {
		case !a.readsFolder(f):
		case p.Manual && a.OffersManual != nil && a.OffersManual(p.source):
			return WouldOffer, a.title
		case !a.ListsOnce && p.timesListed(a, links) > 1:
			return WouldDouble, a.title
		default:
			if name := p.doubledBy(a); name != "" {
				return HoldsDouble, name
			}
		}
	}
	return noObstacle, ""
}

// omissionFor says why a connected agent does not list the store's skill, if it does not.
func (p *placement) omissionFor(a *agent) (o Omission, isOmitted bool) {
	standing := p.standingFor(a)
	isTheStores := func(path string) bool { return files.Same(path, p.source) }
	if a.linksIn == nil || slices.ContainsFunc(p.links, a.readsFolder) || slices.ContainsFunc(standing, isTheStores) {
		return o, false
	}
	switch o = (Omission{Skill: p.Name, Agent: a.title}); {
	case len(standing) == 0:
		o.Obstacle, o.Cause = p.obstacleIn(a.linksIn)
	case p.within[standing[0]] != "":
		o.Obstacle, o.Cause = InBundle, p.within[standing[0]]
	default:
		o.Obstacle, o.Cause = NameTaken, standing[0]
	}
	return o, true
}
