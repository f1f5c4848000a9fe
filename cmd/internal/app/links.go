package app

import (
	"errors"
	"slices"

	"github.com/retro/retro/cmd/internal/hostskills"
	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/words"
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
	for folder, linked := range m.Link(skillsToLink(v)) {
		if linked.Err != nil {
			v.Root.Log(home.Fault, "cannot link skills in %s: %v", folder.Path, linked.Err)
		}
	}
}

func skillsToLink(v *review.View) (skills []hostskills.Skill) {
	for _, name := range machineWide(v) {
		skills = append(skills, hostskills.Skill{Name: name, Manual: v.Skill(name).Manual})
	}
	return skills
}

// link fills the folders of the connected hosts, and adds to the results of those that have just been connected.
func (a App) link(results []Installed) error {
	m, _ := hostskills.Look(a.Root) // doctor reports a record that is spoilt
	err := a.settleLearnSkill(results)
	skills, opening := write(a, func(tx *review.Tx) ([]hostskills.Skill, error) { return skillsToLink(tx.View), nil })
	if opening != nil {
		return errors.Join(err, opening)
	}
	all := m.Link(skills)
	for i := range results {
		for _, dir := range m.Connections[results[i].Host].SkillsDirs() {
			linked := all[m.At(dir)]
			results[i].Advice = append(results[i].Advice, hostskills.Explain(dir, linked.Omitted)...)
			if len(linked.Missing) > 0 {
				results[i].Changed = append(results[i].Changed, dir)
			}
			err = errors.Join(err, linked.Err)
		}
	}
	return err
}

// settleLearnSkill adds or withdraws retro-learn for the hosts that have no result, since those that do may read their folders.
func (a App) settleLearnSkill(results []Installed) (err error) {
	m, _ := hostskills.Look(a.Root)
	set, _ := settings.Load(a.Root) // doctor reports them
	p := &setup.Plan{Root: a.Root, Lang: set.Lang(), WhoWouldOffer: m.WhoWouldOfferLearnSkill, LearnFiles: hostskills.LearnFiles()}
	for _, h := range hooks.Hosts {
		c := m.Connections[h.Name]
		if c == nil || !c.OfferedLearnSkill || slices.ContainsFunc(results, func(r Installed) bool { return r.Host == h.Name }) {
			continue
		}
		for _, dir := range c.SkillsDirs() {
			err = errors.Join(err, p.AddLearnSkill(dir))
		}
	}
	for _, change := range p.Changes {
		if err = errors.Join(err, change.Apply()); !change.Reason.IsZero() {
			a.notify("setup.left-out", change.Reason)
		}
	}
	return errors.Join(err, p.RemoveOwn())
}

// unlink clears the folders that m's hosts have left, and gives the others what they found there.
func (a App) unlink(m *hostskills.Machine, left []string, result *Installed) (err error) {
	var skills []hostskills.Skill
	if len(m.Connections) > 0 { // so that a store which does not open cannot stop the last uninstall
		if skills, err = read(a, func(v *review.View) ([]hostskills.Skill, error) { return skillsToLink(v), nil }); err != nil {
			return err
		}
	}
	all := m.Link(skills, left...)
	for _, f := range m.Folders { // without retro's plugin, the host may offer what lies in another's folder
		isNotWithdrawn := func(o hostskills.Omission) bool { return !slices.Contains(all[f].Stale, o.Skill) }
		result.Advice = append(result.Advice, hostskills.Explain(f.Spellings[0], slices.DeleteFunc(all[f].Omitted, isNotWithdrawn))...)
	}
	for _, dir := range left {
		linked := all[m.At(dir)]
		if len(linked.Stale) > 0 && !slices.Contains(result.Changed, dir) {
			result.Changed = append(result.Changed, dir)
		}
		err = errors.Join(err, linked.Err)
	}
	return err
}

// relinkAdopted asks less of a skill than machineWide does. Its host had it before retro
// did, so it stays while retro is off, and through an edit that would withhold any other, until a person rejects that.
func relinkAdopted(v *review.View, m *hostskills.Machine) error {
	err := m.Relink(func(name string) bool {
		return v.Skill(name).Live() && v.Skill(name).Scope == skillgen.Global && !v.Copies.HoldsRefusedText(name)
	})
	isGoneForGood := func(p *adopted.Place) bool {
		return !v.Skill(p.Name).Live() && !v.Skill(p.Name).Restorable() && !p.IsHalfMoved()
	}
	if !slices.ContainsFunc(m.Ledger.Places, isGoneForGood) {
		return err
	}
	m.Ledger.Places = slices.DeleteFunc(m.Ledger.Places, isGoneForGood)
	return errors.Join(err, m.Ledger.Save())
}

// watchLinks returns a function that tells of each adopted skill whose link has gone meanwhile. Its advice is a key that takes the skill's name.
func (a App) watchLinks() (tell func(advice string)) {
	ledger, _ := adopted.Read(a.Root)
	linked := slices.DeleteFunc(ledger.Places, func(p *adopted.Place) bool { return !p.IsLinked() })
	return func(advice string) {
		for _, p := range linked {
			if !p.IsLinked() {
				a.notify("app.gone-from-where-adopted", p.Name, p.Path, words.Of(advice, p.Name))
			}
		}
	}
}

// adoptions reports what keeps an adopted skill from its host.
func (d *doctor) adoptions() {
	ledger, err := adopted.Read(d.Root)
	if err != nil {
		d.say("adopt", Problem, "", "common.whole", err)
	}
	for _, p := range ledger.Places {
		if p.IsHalfMoved() {
			d.say("adopt", Problem, string(nextAdopt), "app.half-moved-some-files", p.Name, p.Aside())
		}
	}
}
