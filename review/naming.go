package review

import (
	"bytes"
	"fmt"
	"maps"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/review/check"
)

// Arrival is a skill that is being copied in from a folder.
type Arrival struct {
	Submission
	// Place is a word for where it lies, to tell it from another of its name.
	Place string
}

// NamesFor returns a name for each arrival, so that different skills never share one.
// An arrival keeps its own unless that is another skill's, here or earlier in the list.
func (v *View) NamesFor(arrivals []Arrival) []string {
	known := map[string]string{} // by From
	for _, sk := range v.LiveSkills() {
		if sk.From != "" {
			known[sk.From] = sk.Name
		}
	}
	for _, p := range v.Queue() {
		if p.From != "" {
			known[p.From] = p.Name
		}
	}
	names, given := make([]string, len(arrivals)), map[string]*Arrival{}
	for i, a := range arrivals {
		if name := known[a.From]; name != "" && (given[name] == nil || given[name].From == a.From) {
			names[i], given[name] = name, &arrivals[i]
		}
	}
	for i, a := range arrivals {
		if names[i] != "" {
			continue
		}
		fits := func(name string) bool {
			if other := given[name]; other != nil {
				return v.Repo().PutFolder(other.Folder) == v.Repo().PutFolder(a.Folder)
			}
			return name != checklist.Name && v.mayTakeName(name, a.Folder)
		}
		name := a.Name
		if !fits(name) {
			name = skill.Slug(a.Name + " " + a.Place)
		}
		for n := 0; !fits(name); n++ {
			name = skill.WithSuffix(a.Name, a.From, fmt.Sprint(n))
		}
		names[i], given[name] = name, &arrivals[i]
	}
	return names
}

// mayTakeName reports whether a name holds nothing, or only an earlier version of the folder. The name itself is no evidence.
func (v *View) mayTakeName(name string, folder skill.Folder) bool {
	switch p := v.Waiting(name); {
	case v.Skill(name).Live():
		return v.descendsFrom(folder, v.Skill(name))
	case p == nil:
		return true
	default: // with no live version, there is no base to merge the two against
		return isSameButForName(name, folder, v.FolderIfStored(p.Tree))
	}
}

func isSameButForName(name string, folder, waiting skill.Folder) bool {
	folder = maps.Clone(folder)
	_, err := check.Mend(name, folder)
	return err == nil && maps.EqualFunc(folder, waiting, func(a, b skill.File) bool { return bytes.Equal(a.Data, b.Data) })
}
