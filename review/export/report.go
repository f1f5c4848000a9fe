package export

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
)

// Trouble says why a skill's folder is not as main has it, and is empty if it is.
func (c *Copies) Trouble(name string) words.Text {
	if why := cmp.Or(c.Strays[name], c.Failed[name]); !why.IsZero() {
		return why
	}
	if w := c.Folders[name]; w != nil {
		return words.Clauses(w.Unwritten...)
	}
	return words.Text{}
}

// Troubles lists them all, each after its folder's name.
func (c *Copies) Troubles() (troubles []words.Text) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(c.Strays)), maps.Keys(c.Failed))
	for name, w := range c.Folders {
		if len(w.Unwritten) > 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		troubles = append(troubles, words.Labelled(name, c.Trouble(name)))
	}
	return troubles
}

// Occupied reports whether something that is no skill lies where that skill's folder would.
func (c *Copies) Occupied(name string) bool { return !c.Strays[name].IsZero() }

// LocalFile is a file in a skill's folder that stays out of git.
type LocalFile struct {
	Skill string `json:"skill"`
	skill.Local
}

// LocalIn lists one skill's local files that are worth a mention.
func (c *Copies) LocalIn(name string) (found []LocalFile) {
	if w := c.Folders[name]; w != nil {
		for _, local := range w.Local {
			if local.Kind != skill.Leftover {
				found = append(found, LocalFile{name, local})
			}
		}
	}
	return found
}

// HeldBack says why each file that git would otherwise hold is not committed, as for a secret in it. It is empty if there is none.
func (c *Copies) HeldBack(name string) words.Text {
	var reasons []words.Text
	for _, local := range c.LocalIn(name) {
		if local.Kind == skill.Unfit {
			reasons = append(reasons, local.Why)
		}
	}
	return words.Clauses(reasons...)
}

// Local lists those of every skill.
func (c *Copies) Local() (found []LocalFile) {
	for name := range c.Folders {
		found = append(found, c.LocalIn(name)...)
	}
	slices.SortStableFunc(found, func(a, b LocalFile) int { return strings.Compare(a.Skill, b.Skill) })
	return found
}

// Kept lists the folders that hold what git did not have when a skill went.
func (c *Copies) Kept() (dirs []string) {
	entries, _ := os.ReadDir(c.root.Kept())
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			dirs = append(dirs, filepath.Join(c.root.Kept(), entry.Name()))
		}
	}
	return dirs
}

// KeptOf lists those of one skill, which has one for each time that it went.
func (c *Copies) KeptOf(name string) []string {
	return slices.DeleteFunc(c.Kept(), func(dir string) bool {
		owner, _, _ := strings.Cut(filepath.Base(dir), ".")
		return owner != name
	})
}
