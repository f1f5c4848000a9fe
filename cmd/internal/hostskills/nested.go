package hostskills

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
)

// nested is a skill within another's folder. An agent that looks deep lists it too, wherever that folder is linked.
type nested struct {
	name string
	path string // from the outer skill's folder
}

func (a *agent) canDoubleNested() bool { return a.Deep && !a.ListsOnce }

// nestedIn finds the skills below a skill's folder.
func nestedIn(top string) (found []nested) {
	var enter func(dir string, depth int)
	enter = func(dir string, depth int) {
		entries, _ := os.ReadDir(filepath.Join(top, dir))
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			switch isPassedOver := strings.HasPrefix(entry.Name(), ".") || skill.Litter(entry.Name()); {
			case entry.Name() == skill.MainFile && dir != "":
				if header := headerOf(filepath.Join(top, path)); header.Description != "" {
					found = append(found, nested{cmp.Or(header.Name, filepath.Base(dir)), dir})
				}
			case !entry.Type().IsRegular() && !isPassedOver && depth < maxDepth:
				enter(path, depth+1)
			}
		}
	}
	enter("", 1)
	return found
}

// doubledBy names a nested skill that an agent would list twice if it got the outer one, or is "".
func (p *placement) doubledBy(a *agent) string {
	if !a.canDoubleNested() {
		return ""
	}
	listed := []string{p.Name}
	for _, n := range p.nested {
		if slices.Contains(listed, n.name) || slices.ContainsFunc(p.all.of(n.name).skills, a.lists) || p.needsOwnLink(n, a) {
			return n.name
		}
		listed = append(listed, n.name)
	}
	return ""
}

// needsOwnLink reports whether the store has a skill of the nested one's name, for which that cannot stand in:
// it is another, or an agent that does not look deep needs it in a folder that a reads.
func (p *placement) needsOwnLink(n nested, a *agent) bool {
	if !p.all.of(n.name).isInStore {
		return false
	}
	inner, _ := files.ReadLimited(filepath.Join(p.source, n.path, skill.MainFile), skill.MaxFileBytes)
	own, _ := files.ReadLimited(filepath.Join(filepath.Dir(p.source), n.name, skill.MainFile), skill.MaxFileBytes)
	return !bytes.Equal(inner, own) || slices.ContainsFunc(p.agents, func(other *agent) bool { return !other.Deep && a.readsFolder(other.linksIn) })
}
