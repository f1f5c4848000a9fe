package review

import (
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

// Join sets the team's remote.
func (tx *Tx) Join(url string) error { return team.Join(tx.store, url) }

// Leave drops the team's remote.
func (tx *Tx) Leave() error { return team.Leave(tx.store) }

// CanShare says why a live skill cannot be shared, if it cannot.
func (v *View) CanShare(sk *store.Skill) *team.NotShareable { return team.CanShare(v.View, sk) }

// Share marks live skills for the next sync, all of them or none.
func (tx *Tx) Share(names []string) (err error) {
	if err := tx.asPerson("share a skill"); err != nil {
		return err
	}
	skills := make([]*store.Skill, len(names))
	for i, name := range names {
		if skills[i], err = tx.LiveSkill(name); err != nil {
			return err
		}
	}
	return team.Share(tx.store, skills)
}

// Sync exchanges skills with the team. A pull that reached main and not its folder says so.
func Sync(o Options, mode team.Mode) (*team.Report, error) {
	var last *View
	update := func(change func(*store.Tx) error) error {
		return Update(o, func(tx *Tx) error {
			last = tx.View
			return change(tx.store)
		})
	}
	report, err := team.Sync(team.Store{Root: o.Root, Update: update, Waiting: o.waiting}, mode)
	if report == nil {
		return nil, err
	}
	for _, m := range report.Changes {
		if m.Direction == team.Pull && !mode.DryRun {
			m.Reason = last.Copies.Trouble(m.Name)
		}
	}
	if !mode.PullOnly {
		report.Changes = append(report.Changes, last.heldBackFromTeam()...)
	}
	return report, err
}

// heldBackFromTeam reports the edits of shared skills that are not committed, and so unknown to a sync's plan.
func (v *View) heldBackFromTeam() (refused []*team.Move) {
	for _, name := range v.Names() {
		if why := v.Copies.HeldBack(name); why != "" && v.Skill(name).Shared() {
			refused = append(refused, &team.Move{Name: name, Direction: team.Refuse, Reason: "not committed, so not sent: " + why})
		}
	}
	return refused
}
