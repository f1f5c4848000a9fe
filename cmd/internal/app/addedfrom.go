package app

import (
	"maps"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// addedFrom says where skills were added from, by their From. Paths mean nothing on another machine, so it is not in git.
type addedFrom map[string]string

// stillWhereAdded leaves out the skills that have since been moved or deleted.
func stillWhereAdded(root home.Root) addedFrom {
	paths := addedFrom{}
	_ = files.ReadJSON(root.AddedFrom(), &paths) // without it, skills are told apart by their wording
	maps.DeleteFunc(paths, func(_, path string) bool { return !files.Exists(path) })
	return paths
}

func (paths addedFrom) save(root home.Root) error {
	return files.Replace(root.AddedFrom(), files.JSON(paths))
}
