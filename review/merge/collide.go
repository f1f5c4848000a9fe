package merge

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
)

// separate settles the files that cannot lie in one folder: a file where the other side has a
// folder, or two whose names differ only by case. With no winner both stay, and one is renamed.
func separate(merged, ours skill.Folder, winner repo.Side) (conflicts []string) {
	paths := slices.Sorted(maps.Keys(merged))
	byFolded := map[string]string{}
	for _, file := range paths {
		byFolded[strings.ToLower(file)] = file
	}
	sideOf := func(file string) repo.Side {
		if _, isOurs := ours[file]; isOurs {
			return repo.Ours
		}
		return repo.Theirs
	}
	for _, file := range paths {
		for place := file; place != "."; place = path.Dir(place) {
			blocker, isTaken := byFolded[strings.ToLower(place)]
			content, isStillThere := merged[blocker]
			if !isTaken || !isStillThere || blocker == file {
				continue
			}
			conflicts = append(conflicts, blocker)
			if winner == sideOf(blocker) {
				delete(merged, file)
				continue
			}
			if delete(merged, blocker); winner == repo.Markers {
				merged[unused(merged, blocker, "."+string(sideOf(blocker)))] = content
			}
		}
	}
	return conflicts
}

func unused(folder skill.Folder, name, suffix string) string {
	for taken := true; taken; {
		name += suffix
		_, taken = folder[name]
	}
	return name
}
