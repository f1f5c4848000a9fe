package settings

import (
	"path/filepath"
	"slices"
	"strings"
)

// From returns the layer with each ignored folder that is given relative to dir, such as "." or "../app",
// written in full. Hooks run anywhere, so such a pattern would match nothing.
func (l Layer) From(dir string) Layer {
	patterns := l.ignored()
	if !slices.ContainsFunc(patterns, isRelative) {
		return l
	}
	for i, pattern := range patterns {
		if isRelative(pattern) {
			patterns[i] = filepath.Join(dir, pattern)
		}
	}
	return l.except(ignoreKey).ignoring(patterns)
}

// isRelative is false for a bare "app" or "client/app", which match wherever they lie.
func isRelative(pattern string) bool {
	parts := strings.FieldsFunc(pattern, func(r rune) bool { return r == '/' || r == '\\' })
	isRooted := filepath.IsAbs(pattern) || strings.IndexAny(pattern, "~$") == 0
	return !isRooted && (slices.Contains(parts, ".") || slices.Contains(parts, ".."))
}

// Unmatchable lists the ignored folders that a file gives as relative paths.
func (s Settings) Unmatchable() []string {
	return slices.DeleteFunc(slices.Clone(s.IgnoreProjects), func(pattern string) bool { return !isRelative(pattern) })
}
