package repo

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/retro/retro/internal/files"
)

// TrackedBelow lists the files and submodules in dir that a person's own repository tracks, by their full paths.
func (g Git) TrackedBelow(workTree, dir string) (paths []string, err error) {
	relative, err := filepath.Rel(workTree, dir)
	if err != nil {
		return nil, err
	}
	out, _, err := g.run(briefly, "-c", "core.fsmonitor=false", "-C", workTree, "--work-tree=.", "ls-files", "-z", "--", ":(literal)"+filepath.ToSlash(relative))
	for path := range strings.SplitSeq(out, "\x00") {
		if path != "" {
			paths = append(paths, filepath.Join(workTree, path))
		}
	}
	return paths, err
}

// TrackedIn returns a test of whether the checkout around dir tracks a path within it. It runs git when it is first used.
func TrackedIn(dir string) func(path string) bool {
	real := sync.OnceValue(func() string { return files.Real(dir) })
	tracked := sync.OnceValue(func() (paths []string) {
		if top := files.CheckoutAround(real()); top != "" {
			paths, _ = Git{Dir: filepath.Join(top, ".git")}.TrackedBelow(top, real()) // without git, nothing is known to be
		}
		return paths
	})
	return func(path string) bool { return slices.Contains(tracked(), filepath.Join(real(), path)) }
}
