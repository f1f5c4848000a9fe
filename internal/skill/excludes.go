package skill

import (
	"slices"
	"sync"

	"github.com/retro/retro/internal/files"
)

// excludes is the files that core.excludesFile names for a folder: the user's, and that of
// each repository in or around it. Finding one takes git, so each is read when it is first needed.
type excludes struct {
	fileOf func(top string) string // if it is nil, nothing is excluded
	lists  []func() ignores
}

func userExcludes(fileOf func(top string) string) excludes {
	e := excludes{fileOf: fileOf}
	e.addRepository("", ".")
	return e
}

// addRepository takes in the repository at top, which is the folder dir of the skill.
func (e *excludes) addRepository(top, dir string) {
	fileOf := e.fileOf
	e.lists = append(e.lists, sync.OnceValue(func() (ig ignores) {
		ig.add(dir, readList(fileOf(top)))
		return ig
	}))
}

// addCheckoutsAround takes in the checkout that dir lies in, and the one where its links lead.
func (e *excludes) addCheckoutsAround(dir string) {
	fileOf := e.fileOf
	for _, dir := range slices.Compact([]string{dir, files.Real(dir)}) {
		if top := files.CheckoutAround(dir); top != "" {
			e.lists = append(e.lists, sync.OnceValue(func() ignores {
				ig := ignores{above: foldersBetween(top, dir), patterns: parsePatterns(readList(fileOf(top)), nil)}
				ig.spareTheSkill()
				return ig
			}))
		}
	}
}

func (e *excludes) names(file string) bool {
	return e.fileOf != nil && slices.ContainsFunc(e.lists, func(list func() ignores) bool {
		ig := list()
		return ig.names(file, fileEntry)
	})
}
