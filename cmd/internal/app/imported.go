package app

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/internal/files"
)

// importedPathsFile lists the paths that "retro import" was given. They mean nothing on another machine, so it is not in git.
const importedPathsFile = "imported-paths.json"

func (a App) importedPaths() (paths []string) {
	_ = files.ReadJSON(a.Root.Path(importedPathsFile), &paths) // the next import writes a spoilt one anew
	return slices.DeleteFunc(paths, func(path string) bool { return !files.Exists(path) })
}

// rememberImported leaves out what lies in the hosts' own folders, which are always read. It must run under the store's lock.
func (a App) rememberImported(paths []string) error {
	elsewhere := slices.DeleteFunc(a.absolute(paths), func(path string) bool {
		return slices.ContainsFunc(history.HostDirs(a.Root), func(dir string) bool {
			return strings.HasPrefix(path+string(filepath.Separator), dir+string(filepath.Separator))
		})
	})
	if len(elsewhere) == 0 {
		return nil
	}
	return a.saveImported(slices.Concat(a.importedPaths(), elsewhere))
}

// forgetImported drops the paths that hold a project's name.
func (a App) forgetImported(projectID string) error {
	if !files.Exists(a.Root.Path(importedPathsFile)) {
		return nil
	}
	return a.saveImported(slices.DeleteFunc(a.importedPaths(), func(imported string) bool { return strings.Contains(imported, path.Base(projectID)) }))
}

func (a App) saveImported(paths []string) error {
	slices.Sort(paths)
	return files.Replace(a.Root.Path(importedPathsFile), files.JSON(slices.Compact(paths)))
}

func (a App) absolute(paths []string) []string {
	absolute := make([]string, len(paths))
	for i, path := range paths {
		absolute[i] = a.path(path)
	}
	return absolute
}

func (a App) find(paths []string) (*history.Found, error) {
	return history.Find(a.Root, a.absolute(paths))
}

// findPast is like find, but with no paths it also looks wherever transcripts were imported from.
func (a App) findPast(paths []string) (*history.Found, error) {
	imported := a.importedPaths()
	if a.IsDemo && len(imported) > 0 {
		return history.Find(a.Root, imported)
	}
	found, err := a.find(paths)
	if err != nil || len(paths) > 0 || len(imported) == 0 {
		return found, err
	}
	more, err := history.Find(a.Root, imported)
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
