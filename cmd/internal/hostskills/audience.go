package hostskills

import (
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
)

// agent is a program on this machine that lists skills, connected or not. Each home of a host is one.
type agent struct {
	title string
	host.Skills
	// reads holds every folder whose skills it lists.
	reads []*Folder
	// linksIn, if set, is the folder in which retro was asked to give it skills.
	linksIn *Folder
}

// audience lists the agents, the hosts first: if only one of two can have a skill, the earlier gets it.
func (m *Machine) audience() (all []*agent) {
	folders := slices.Clone(m.Folders)
	reading := func(dirs []string) (reads []*Folder) {
		for _, dir := range dirs {
			reads = with(reads, folders.ensure(dir))
		}
		return reads
	}
	for _, r := range m.readers() {
		if r.host == Agents || !m.isConnected(r) && !IsHere(r.host) {
			continue
		}
		a := &agent{title: r.host.Title, Skills: r.host.Skills, reads: reading(r.dirs())}
		if a.Borrows != nil {
			a.reads = reading(append(r.dirs(), a.Borrows()...))
		}
		if m.isConnected(r) {
			a.linksIn = m.At(r.ownDir)
		}
		if a.PluginHidesManual && m.runsPlugin(r.host) {
			a.OffersManual = nil
		}
		all = append(all, a)
	}
	var shared *Folder
	if m.Connections[Agents.Name] != nil {
		shared = m.At(host.SharedSkillsDir())
	}
	others := agentsHere()
	for _, other := range others {
		all = append(all, &agent{title: other.title, Skills: Agents.Skills, reads: reading([]string{other.skillsDir(), host.SharedSkillsDir()}), linksIn: shared})
	}
	if isForAnUnknownAgent := shared != nil && len(others) == 0; isForAnUnknownAgent {
		all = append(all, &agent{title: Agents.Title, Skills: Agents.Skills, reads: []*Folder{shared}, linksIn: shared})
	}
	return all
}

// readers lists each home of each host that has a folder here.
func (m *Machine) readers() (all []reader) {
	for _, h := range Targets() {
		for _, f := range m.Folders {
			for _, r := range f.readers {
				if r.host == h {
					all = with(all, r)
				}
			}
		}
	}
	return all
}

func (m *Machine) isConnected(r reader) bool {
	return slices.Contains(m.Connections[r.host.Name].SkillsDirs(), r.ownDir)
}

// runsPlugin reports whether a host is connected, in the home in use too if that is there.
func (m *Machine) runsPlugin(h *host.Host) bool {
	if slices.Contains(m.Connecting, h) {
		return true
	}
	c := m.Connections[h.Name]
	isInUse := func(home setup.Home) bool { return files.LeadToSame(home.Dir, h.Dir()) }
	return c != nil && (!files.Exists(h.Dir()) || slices.ContainsFunc(c.Homes, isInUse))
}

func (a *agent) readsFolder(f *Folder) bool { return slices.Contains(a.reads, f) }

// lists reports whether it finds a skill that lies at path.
func (a *agent) lists(path string) bool {
	return slices.ContainsFunc(a.reads, func(f *Folder) bool {
		return filepath.Dir(path) == f.Path || a.Deep && files.Within(f.Path, path)
	})
}

// WhoWouldOfferLearnSkill names an agent that would offer retro-learn to its model if it lay in dir, or none.
func (m *Machine) WhoWouldOfferLearnSkill(dir string) (title string) {
	for _, a := range m.audience() {
		if a.OffersManual != nil && a.ManualFiles == nil && a.readsFolder(m.At(dir)) {
			return a.title
		}
	}
	return ""
}
