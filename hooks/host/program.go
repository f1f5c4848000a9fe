package host

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// FindPrograms lists every copy of the host's program, those on PATH first.
func (h *Host) FindPrograms() []string { return FindPrograms(h.Name, h.ProgramDirs) }

// FindPrograms lists the programs of that name on PATH, and in the folders below the home folder that match the patterns.
func FindPrograms(name string, patterns []string) (programs []string) {
	dirs, top := filepath.SplitList(os.Getenv("PATH")), home.Expand("~")
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(top), pattern) // the patterns are constants
		for _, match := range matches {
			dirs = append(dirs, filepath.Join(top, match))
		}
	}
	for _, dir := range slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) }) {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err == nil && !slices.ContainsFunc(programs, func(found string) bool { return files.Same(found, path) }) {
			programs = append(programs, path)
		}
	}
	return programs
}
