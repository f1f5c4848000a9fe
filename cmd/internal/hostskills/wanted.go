package hostskills

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
)

// Skill is a machine-wide skill of the store.
type Skill struct {
	Name   string
	Manual bool // only a person may invoke it
}

// Linked is what became of one folder.
type Linked struct {
	setup.Links
	Err error
}

// Link brings the folders of the connected hosts up to date, and clears the others that are named.
func (m *Machine) Link(skills []Skill, left ...string) map[*Folder]Linked {
	folders := slices.DeleteFunc(slices.Clone(m.Folders), func(f *Folder) bool {
		return !m.getsLinks(f) && !slices.ContainsFunc(left, func(dir string) bool { return m.At(dir) == f })
	})
	// What a folder needs depends on what lies in those that more hosts read.
	slices.SortStableFunc(folders, func(a, b *Folder) int { return len(b.readers) - len(a.readers) })
	results := map[*Folder]Linked{}
	for _, f := range folders {
		links, err := setup.Link(m.root, f.Path, m.WantedIn(f.Path, skills))
		results[f] = Linked{links, err}
	}
	return results
}

func (m *Machine) getsLinks(f *Folder) bool {
	return slices.ContainsFunc(f.readers, func(r reader) bool { return m.linksInto(r, f) })
}

func (m *Machine) linksInto(r reader, f *Folder) bool { return m.isConnected(r) && m.At(r.ownDir) == f }

func (m *Machine) isConnected(r reader) bool {
	return slices.Contains(m.Connections[r.host.Name].SkillsDirs(), r.ownDir)
}

// WantedIn returns the skills that belong in a folder under their own names: those adopted from there and,
// if a host is connected with it, the machine-wide ones that its readers do not find elsewhere.
func (m *Machine) WantedIn(dir string, machineWide []Skill) (wanted []string) {
	f := m.At(dir)
	if f == nil {
		return nil
	}
	if m.getsLinks(f) {
		elsewhere, keptAway := m.foundElsewhere(f), m.KeptFrom(dir, machineWide)
		if isOnlyForAgents := !slices.ContainsFunc(f.readers, func(r reader) bool { return r.host != Agents && m.linksInto(r, f) }); isOnlyForAgents {
			areServed := m.otherAgentsFind(f)
			machineWide = slices.DeleteFunc(slices.Clone(machineWide), func(sk Skill) bool { return areServed(sk.Name) })
		}
		for _, sk := range machineWide {
			if !elsewhere[sk.Name] && !m.isLinkedMoreWidely(f, sk.Name) && !slices.Contains(keptAway, sk.Name) {
				wanted = append(wanted, sk.Name)
			}
		}
	}
	for _, p := range m.Ledger.Places {
		if p.Path == filepath.Join(f.Path, p.Name) && !p.Returned && p.IsLinked() {
			wanted = with(wanted, p.Name)
		}
	}
	return wanted
}

// KeptFrom names the manual skills that some agent on this machine, connected or not, would offer to its model if they lay in dir.
func (m *Machine) KeptFrom(dir string, machineWide []Skill) (names []string) {
	isReadByOthers := IsReadByOtherAgents(dir)
	for _, sk := range machineWide {
		wouldOffer := func(r reader) bool {
			offers := r.host.Skills.OffersManual
			isHere := m.isConnected(r) || r.host != Agents && files.Exists(filepath.Dir(r.ownDir))
			return offers != nil && isHere && offers(filepath.Join(m.root.Skills(), sk.Name))
		}
		if sk.Manual && (isReadByOthers || slices.ContainsFunc(m.readersOf(filepath.Join(files.Real(dir), sk.Name)), wouldOffer)) {
			names = append(names, sk.Name)
		}
	}
	return names
}

// isLinkedMoreWidely reports whether retro has put the skill into a folder that all readers of f read, and others too.
func (m *Machine) isLinkedMoreWidely(f *Folder, name string) bool {
	return slices.ContainsFunc(m.Folders, func(wider *Folder) bool {
		isWider := len(wider.readers) > len(f.readers) && includes(wider.readers, f.readers)
		return isWider && setup.IsRetros(m.root, filepath.Join(wider.Path, name))
	})
}

// foundElsewhere names the person's own skills that all readers of a folder would list twice if it had a link to them.
func (m *Machine) foundElsewhere(own *Folder) map[string]bool {
	found := map[string]bool{}
	note := func(name, path string) {
		if path != filepath.Join(own.Path, name) && includes(m.readersOf(path), own.readers) && files.Exists(filepath.Join(path, skill.MainFile)) {
			found[name] = true
		}
	}
	isAdopted := map[string]bool{}
	for _, p := range m.Ledger.Places {
		note(p.Name, p.Path)
		isAdopted[p.Name] = true
	}
	for _, f := range m.Folders {
		if !includes(f.readers, own.readers) {
			continue
		}
		for _, other := range m.othersIn(f) {
			// A host may know it by its front matter, which is worth reading only on a machine that has adopted.
			name := filepath.Base(other.Path)
			if len(isAdopted) > 0 {
				name = cmp.Or(headerOf(filepath.Join(other.Path, skill.MainFile)).Name, name)
			}
			if isAdopted[name] || f != own {
				note(name, other.Path)
			}
		}
	}
	return found
}
