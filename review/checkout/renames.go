package checkout

import (
	"slices"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// A folder that is renamed takes its stamp along, and the stamp's sum says which skill it was.

// exportedAs returns the version of a skill that the copy was written from, or zero.
func (c *Checkout) exportedAs(name string, f *found) repo.Hash {
	return c.historyOf(&found{Content: f.Content, name: name, stamp: f.stamp}).stamped.tree
}

// formerSkill returns the project's skill whose folder has become the copy, or nil.
func (c *Checkout) formerSkill(f *found) (former *store.Skill, base repo.Hash) {
	if f.Form != exported.AsSkill || f.isAsWritten() || c.view.Skill(f.name).Live() {
		return nil, base
	}
	for _, sk := range c.view.LiveSkills() {
		if c.owns(sk) && !files.Exists(c.skillDir(sk.Name)) {
			if base = c.exportedAs(sk.Name, f); !base.IsZero() {
				return sk, base
			}
		}
	}
	return nil, base
}

// judgeRename proposes the copy as a new skill. The former one stays until a person forgets it.
func (c *Checkout) judgeRename(f *found, former *store.Skill, base repo.Hash) verdict {
	edit := &store.CheckoutEdit{Place: text.Hash(12, c.top, f.path), Stamped: f.stamp.Sum, Sum: f.Sum(), Base: base}
	if old := c.view.Waiting(f.name); old != nil && !givesWayTo(old, edit) {
		return waitsBehindAnother(f)
	}
	var err error
	if edit.Tree, err = c.putAsVersion(f, base, former); err != nil {
		return cannotBeProposed(err)
	}
	why := words.Of("checkout.someone-renamed-exported-copy", former.Name, f.path)
	p := &store.Proposal{Name: f.name, Kind: store.NewSkill, Origin: store.Person, Scope: former.Scope, Tree: edit.Tree, CheckoutEdit: edit}
	p.SetReason(why)
	return verdict{standing: unproposed, proposal: p}
}

// newNames says where the missing folders of some skills have gone, but for a rename that was turned down.
func (c *Checkout) newNames(names []string) map[string]string {
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return files.Exists(c.skillDir(name)) })
	if len(missing) == 0 {
		return nil
	}
	newNames := map[string]string{}
	for _, f := range c.ownCopies() {
		if f.Form != exported.AsSkill || f.fault != nil || f.isAsWritten() {
			continue
		}
		at := slices.IndexFunc(missing, func(name string) bool { return !c.exportedAs(name, f).IsZero() })
		if at < 0 {
			continue
		}
		if s := c.judge(f).standing; s == unproposed || s == waiting || s == held && c.owns(c.view.Skill(f.name)) {
			newNames[missing[at]] = f.name
		}
	}
	return newNames
}
