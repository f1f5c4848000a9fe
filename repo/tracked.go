package repo

import (
	"path/filepath"
	"strings"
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
