package app

import (
	"errors"
	"slices"

	"github.com/retro/retro/cmd/internal/hostskills"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/review"
	"github.com/retro/retro/skillgen"
)

// linkSkills makes the hosts' folders show each wanted skill once.
// A folder that cannot be written must not stop the store; doctor reports it.
func linkSkills(v *review.View) {
	m, _ := hostskills.Look(v.Root)
	if err := relinkAdopted(v, m); err != nil {
		v.Root.Log(home.Fault, "cannot link adopted skills: %v", err)
	}
	wanted := machineWide(v)
	for name, connection := range m.Connections {
		if connection.SkillsDir == "" {
			continue
		}
		if _, err := setup.Link(v.Root, connection.SkillsDir, m.WantedIn(connection.SkillsDir, wanted)); err != nil {
			v.Root.Log(home.Fault, "cannot link skills for %s: %v", name, err)
		}
	}
}

// relinkAdopted asks less of a skill than machineWide does. Its host had it before retro
// did, so it stays while retro is off, and through an edit that would withhold any other.
func relinkAdopted(v *review.View, m *hostskills.Machine) error {
	err := m.Relink(func(name string) bool { return v.Skill(name).Live() && v.Skill(name).Scope == skillgen.Global })
	isGoneForGood := func(p *adopted.Place) bool {
		return !v.Skill(p.Name).Live() && !v.Skill(p.Name).Restorable() && !p.IsHalfMoved()
	}
	if !slices.ContainsFunc(m.Ledger.Places, isGoneForGood) {
		return err
	}
	m.Ledger.Places = slices.DeleteFunc(m.Ledger.Places, isGoneForGood)
	return errors.Join(err, m.Ledger.Save())
}

// watchLinks returns a function that tells of each adopted skill whose link has gone meanwhile. Its advice takes the skill's name.
func (a App) watchLinks() (tell func(advice string)) {
	ledger, _ := adopted.Read(a.Root)
	linked := slices.DeleteFunc(ledger.Places, func(p *adopted.Place) bool { return !p.IsLinked() })
	return func(advice string) {
		for _, p := range linked {
			if !p.IsLinked() {
				a.notify("%s is gone from %s, where it was adopted from; "+advice, p.Name, p.Path, p.Name)
			}
		}
	}
}

// wantedIn returns which skills belong in one host's folder.
func (a App) wantedIn(dir string, machineWide []string) []string {
	m, _ := hostskills.Look(a.Root)
	return m.WantedIn(dir, machineWide)
}

// adoptions reports what keeps an adopted skill from its host.
func (d *doctor) adoptions() {
	ledger, err := adopted.Read(d.Root)
	if err != nil {
		d.say("adopt", Problem, "", "%v", err)
	}
	for _, p := range ledger.Places {
		if p.IsHalfMoved() {
			d.say("adopt", Problem, string(nextAdopt), "%s is half moved, and some of its files are still in %s", p.Name, p.Aside())
		}
	}
}
