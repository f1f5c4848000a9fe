package hostskills

import (
	"errors"
	"slices"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// Machine is the hosts' folders, and what was adopted from them.
type Machine struct {
	Folders
	Ledger      *adopted.Ledger
	Connections setup.Connections
	// Connecting lists the hosts that an install is about to connect.
	Connecting []*host.Host

	root home.Root
}

// Look reads what is recorded under the root. A record that is spoilt is an error, and counts as empty.
func Look(root home.Root) (*Machine, error) {
	connections, connectionsErr := setup.ReadConnections(root)
	ledger, err := adopted.Read(root)
	return &Machine{Folders: UserFolders(connections), Ledger: ledger, Connections: connections, root: root}, errors.Join(connectionsErr, err)
}

func includes(readers, others []reader) bool {
	return !slices.ContainsFunc(others, func(r reader) bool { return !slices.Contains(readers, r) })
}

// IsRedundant reports whether every host that reads a place has its skill from another.
// Of two places the one that more hosts read stays, and else the earlier.
func (m *Machine) IsRedundant(p *adopted.Place) bool {
	hosts, isEarlier := m.readersOf(p.Path), true
	for _, other := range m.Ledger.Places {
		isEarlier = isEarlier && other != p
		if len(hosts) == 0 || other.Name != p.Name || !files.Exists(other.Path) {
			continue
		}
		if theirs := m.readersOf(other.Path); includes(theirs, hosts) && (isEarlier || len(theirs) > len(hosts)) {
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
