package review

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Arrival is a skill that is being copied in from a folder.
type Arrival struct {
	Submission
	// Place is a word for where it lies, to tell it from another of its name.
	Place string
	// Beside holds, by From, the path of each skill that was added before and still lies there.
	Beside map[string]string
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
			return name != checklist.Name && v.mayTakeName(name, a)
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
func (v *View) mayTakeName(name string, a Arrival) bool {
	isSameAs := func(version repo.Hash) bool { return isSameButForName(name, a.Folder, v.FolderIfStored(version)) }
	sk := v.Skill(name)
	if !sk.Live() { // then there is no base to merge the two against
		p := v.Waiting(name)
		return p == nil || isSameAs(p.Tree)
	}
	scope := v.Resolve(store.ScopeIn(docOf(a.Folder[skill.MainFile].Data)))
	if isAnotherProjects := scope != skillgen.Global && !v.Covers(sk.Scope, scope); isAnotherProjects {
		return false
	} else if a.Beside[sk.From] != "" { // two that are kept side by side are two, however alike
		return slices.ContainsFunc(v.Ancestry(name), isSameAs)
	}
	return v.descendsFrom(a.Folder, sk)
}

func isSameButForName(name string, folder, waiting skill.Folder) bool {
	folder = maps.Clone(folder)
	_, err := check.Mend(name, folder)
	return err == nil && maps.EqualFunc(folder, waiting, func(a, b skill.File) bool { return bytes.Equal(a.Data, b.Data) })
}
