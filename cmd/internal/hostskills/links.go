package hostskills

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
)

// Machine is the hosts' folders, and what was adopted from them.
type Machine struct {
	Folders
	Ledger      *adopted.Ledger
	Connections setup.Connections

	root home.Root
}

// Look reads what is recorded under the root. A record that is spoilt is an error, and counts as empty.
func Look(root home.Root) (*Machine, error) {
	connections, connectionsErr := setup.ReadConnections(root)
	ledger, err := adopted.Read(root)
	return &Machine{UserFolders(connections), ledger, connections, root}, errors.Join(connectionsErr, err)
}

func includes(hosts, others []string) bool {
	return !slices.ContainsFunc(others, func(host string) bool { return !slices.Contains(hosts, host) })
}

// IsRedundant reports whether every host that reads a place has its skill from another.
// Of two places the one that more hosts read stays, and else the earlier.
func (m *Machine) IsRedundant(p *adopted.Place) bool {
	hosts, isEarlier := m.HostsOf(p.Path), true
	for _, other := range m.Ledger.Places {
		isEarlier = isEarlier && other != p
		if len(hosts) == 0 || other.Name != p.Name || !files.Exists(other.Path) {
			continue
		}
		if theirs := m.HostsOf(other.Path); includes(theirs, hosts) && (isEarlier || len(theirs) > len(hosts)) {
			return true
		}
	}
	return false
}

// Relink keeps a link at each place whose skill applies everywhere, and at no other.
func (m *Machine) Relink(appliesEverywhere func(name string) bool) (err error) {
	for _, p := range m.Ledger.Places {
		switch {
		case p.Returned:
		case appliesEverywhere(p.Name) && !m.IsRedundant(p):
			err = errors.Join(err, p.Link())
		default:
			err = errors.Join(err, p.Unlink())
		}
	}
	return err
}

// WantedIn returns the skills that belong in a host's folder under their own names:
// those adopted from there, and the machine-wide ones that the host does not find elsewhere.
func (m *Machine) WantedIn(dir string, machineWide []string) (wanted []string) {
	dir = files.Real(dir)
	elsewhere := m.foundElsewhere(dir)
	for _, name := range machineWide {
		if !elsewhere[name] {
			wanted = append(wanted, name)
		}
	}
	for _, p := range m.Ledger.Places {
		if p.Path == filepath.Join(dir, p.Name) && !p.Returned && p.IsLinked() {
			wanted = with(wanted, p.Name)
		}
	}
	return wanted
}

// foundElsewhere names the skills that all hosts of dir would list twice if dir had a link to them.
func (m *Machine) foundElsewhere(dir string) map[string]bool {
	found, own := map[string]bool{}, m.At(dir)
	if own == nil {
		return found
	}
	note := func(name, path string) {
		if path != filepath.Join(dir, name) && includes(m.HostsOf(path), own.Hosts) && files.Exists(filepath.Join(path, skill.MainFile)) {
			found[name] = true
		}
	}
	isAdopted := map[string]bool{}
	for _, p := range m.Ledger.Places {
		note(p.Name, p.Path)
		isAdopted[p.Name] = true
	}
	for _, f := range m.Folders {
		if !includes(f.Hosts, own.Hosts) {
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
