package project

import (
	"path/filepath"
	"strings"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
)

// Imports lists the files that a page of instructions in dir names as @path. Within code or a comment that imports nothing.
func Imports(source, dir string) (paths []string) {
	if !strings.Contains(source, "@") {
		return nil
	}
	prose := pattern.Get("(?s)```.*?```|~~~.*?~~~|<!--.*?-->|`[^`\n]*`").ReplaceAllString(source, " ")
	for _, word := range strings.Fields(prose) {
		path, isImport := strings.CutPrefix(strings.TrimRight(word, ".,;:)"), "@")
		switch {
		case !isImport:
		case strings.HasPrefix(path, "~/") || filepath.IsAbs(path):
			paths = append(paths, home.Expand(path))
		default:
			paths = append(paths, filepath.Join(dir, path))
		}
	}
	return paths
}
