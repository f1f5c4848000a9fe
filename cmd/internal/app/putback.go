package app

import (
	"errors"
	"slices"

	"github.com/retro/retro/cmd/internal/hostskills"
	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
)

// putBack gives the hosts that were uninstalled real folders for their adopted skills, and adds them to the results.
func (a App) putBack(in Install, results []Installed) error {
	m, err := hostskills.Look(a.Root)
	if err != nil || len(placesToReturn(m, in)) == 0 {
		return err
	}
	report := func(p *adopted.Place) {
		hosts := m.HostsOf(p.Path)
		if at := slices.IndexFunc(results, func(r Installed) bool { return slices.Contains(hosts, r.Host) }); at >= 0 {
			results[at].Changed = append(results[at].Changed, p.Path)
		} else if in.DryRun {
			a.notify("app.would-put-back", p.Name, p.Path)
		}
		if !in.DryRun {
			a.notify("app.put-back", p.Name, p.Path)
		}
	}
	needsFolder := func(v *review.View, p *adopted.Place) bool {
		return v.Skill(p.Name).Live() && p.CanTakeFolder() && !m.IsRedundant(p)
	}
	if in.DryRun {
		_, err = read(a, func(v *review.View) (struct{}, error) {
			for _, p := range placesToReturn(m, in) {
				if needsFolder(v, p) {
					report(p)
				}
			}
			return struct{}{}, nil
		})
		return err
	}
	var failed error
	err = a.update(func(tx *review.Tx) (err error) {
		if m, err = hostskills.Look(a.Root); err != nil { // again, now under the lock
			return err
		}
		finishMoves(tx, m)
		for _, p := range placesToReturn(m, in) {
			if sk := tx.Skill(p.Name); !sk.Live() && sk.RemovedBy != "" { // its place is kept for a restore
				a.notify("app.not-put-back-removed", p.Name, sk.RemovedBy, p.Path)
				continue
			}
			if needsFolder(tx.View, p) {
				if err := returnFolder(p); err != nil {
					failed = errors.Join(failed, words.Error("app.cannot-put-back-link", p.Name, p.Path, err))
					continue
				}
				report(p)
			}
			p.Returned = true
		}
		return m.Ledger.Save()
	})
	return errors.Join(err, failed)
}

func returnFolder(p *adopted.Place) error {
	if p.IsHalfMoved() {
		return words.Error("app.some-files-still", p.Aside())
	}
	return p.PutBack()
}

// placesToReturn leaves out a place that a connected host still reads.
func placesToReturn(m *hostskills.Machine, in Install) (places []*adopted.Place) {
	isLeaving := func(host string) bool { return len(in.Hosts) == 0 || slices.Contains(in.Hosts, host) }
	staysConnected := func(host string) bool {
		wouldBeGone := in.DryRun && isLeaving(host)
		return m.Connections[host] != nil && !wouldBeGone
	}
	for _, p := range m.Ledger.Places {
		hosts := m.HostsOf(p.Path)
		isMeant := len(in.Hosts) == 0 || slices.ContainsFunc(hosts, isLeaving)
		if isMeant && !p.Returned && !slices.ContainsFunc(hosts, staysConnected) {
			places = append(places, p)
		}
	}
	return places
}
