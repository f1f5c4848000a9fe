package settings

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/project"
)

// From returns the layer with each ignored folder that is given relative to dir, such as "." or "../app",
// written in full. Hooks run anywhere, so such a pattern would match nothing.
func (l Layer) From(dir string) Layer {
	patterns := l.ignored()
	if !slices.ContainsFunc(patterns, isRelative) {
		return l
	}
	for i, pattern := range patterns {
		if !isRelative(pattern) {
			continue
		}
		patterns[i] = filepath.Join(dir, pattern)
		if counterpart := project.Of(patterns[i], "").InMainCheckout(patterns[i]); counterpart != "" { // which covers all its worktrees
			patterns = append(patterns, counterpart)
		}
	}
	return l.except(ignoreKey).ignoring(patterns)
}

// isRelative is false for a bare "app" or "client/app", which match wherever they lie.
func isRelative(pattern string) bool {
	pattern = project.InASCII(pattern)
	parts := strings.FieldsFunc(pattern, func(r rune) bool { return r == '/' || r == '\\' })
	isRooted := filepath.IsAbs(pattern) || strings.IndexAny(pattern, "~$") == 0
	return !isRooted && (slices.Contains(parts, ".") || slices.Contains(parts, ".."))
}

// fromHome writes "~" for this user's home, by its name or by where that leads. A pattern may hold several folders, with spaces between.
func fromHome(pattern string) string {
	dir, err := os.UserHomeDir()
	if err != nil || !strings.ContainsAny(pattern, `/\`) {
		return pattern
	}
	for _, spelling := range []string{filepath.Clean(dir), files.Real(dir)} {
		if spelling == filepath.Dir(spelling) { // every folder lies under such a home
			continue
		}
		pattern = replaceLeading(replaceLeading(pattern, spelling), filepath.ToSlash(spelling))
	}
	return pattern
}

// replaceLeading puts "~" for dir wherever a path starts with that folder.
func replaceLeading(pattern, dir string) string {
	for at := 0; at+len(dir) <= len(pattern); at++ {
		before, found, after := pattern[:at], pattern[at:at+len(dir)], pattern[at+len(dir):]
		isSame := found == dir || runtime.GOOS == "windows" && strings.EqualFold(found, dir)
		startsPath := before == "" || strings.ContainsAny(before[at-1:], ` "'`)
		endsName := after == "" || strings.ContainsAny(after[:1], `/\"'`)
		if isSame && startsPath && endsName {
			pattern = before + "~" + filepath.ToSlash(after)
		}
	}
	return pattern
}

// Unmatchable lists the ignored folders that a file gives as relative paths.
func (s Settings) Unmatchable() []string {
	return slices.DeleteFunc(slices.Clone(s.IgnoreProjects), func(pattern string) bool { return !isRelative(pattern) })
}
