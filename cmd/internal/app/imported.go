package app

import (
	"slices"

	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/internal/files"
)

// importedPathsFile lists the paths that "retro import" was given. They mean nothing on another machine, so it is not in git.
const importedPathsFile = "imported-paths.json"

func (a App) importedPaths() (paths []string) {
	_ = files.ReadJSON(a.Root.Path(importedPathsFile), &paths) // the next import writes a spoilt one anew
	return slices.DeleteFunc(paths, func(path string) bool { return !files.Exists(path) })
}

// rememberImported must run under the store's lock.
func (a App) rememberImported(paths []string) error {
	known := a.importedPaths()
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(known, a.absolute(paths)))))
	if slices.Equal(all, known) {
		return nil
	}
	return files.Replace(a.Root.Path(importedPathsFile), files.JSON(all))
}

func (a App) absolute(paths []string) []string {
	absolute := make([]string, len(paths))
	for i, path := range paths {
		absolute[i] = a.path(path)
	}
	return absolute
}

func (a App) find(paths []string) (*history.Found, error) { return history.Find(a.absolute(paths)) }

// findPast is like find, but with no paths it also looks wherever transcripts were imported from.
func (a App) findPast(paths []string) (*history.Found, error) {
	found, err := a.find(paths)
	imported := a.importedPaths()
	if err != nil || len(paths) > 0 || len(imported) == 0 {
		return found, err
	}
	more, err := history.Find(imported)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, f := range found.Files {
		listed[f.Key] = true
	}
	found.Files = append(found.Files, slices.DeleteFunc(more.Files, func(f *history.File) bool { return listed[f.Key] })...)
	return found, nil
}
