package export

import (
	"maps"
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// Doubts lists the hand edits that are not committed only until a person says that they hold no secret.
func (c *Copies) Doubts(v *store.View) (all []*store.HeldSecrets) {
	names := slices.Collect(maps.Keys(c.Strays))
	for name := range c.Folders {
		if c.Strays[name].IsZero() && !c.HeldBack(name).IsZero() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		listing, err := skill.List(c.dirOf(name), skill.ListOptions{ExcludesFile: c.excludes})
		if err != nil || !skill.ValidName(name) {
			continue
		}
		doubts := slices.DeleteFunc(check.SecretsIn(listing.Read()), check.Finding.Blocks)
		if held := v.Withhold(name, doubts, v.Skill(name).Tree); held != nil {
			all = append(all, held)
		}
	}
	return all
}

// Reread commits what a skill's folder holds that may be committed now, though no file has changed.
func (c *Copies) Reread(tx *store.Tx, name string) error {
	if w := c.Folders[name]; w != nil {
		w.Stamp = 0
	}
	return c.Adopt(tx, Usual)
}
