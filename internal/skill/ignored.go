package skill

import (
	"path"
	"path/filepath"
	"strings"
)

// IsIgnoredIn reports whether the ignore files of the checkout at top name a file, given from there with "/" between names.
func IsIgnoredIn(top, file string) bool {
	ig, dir := ignores{patterns: parsePatterns(readList(excludeFileOf(top)), nil)}, "."
	for name := range strings.SplitSeq(file, "/") {
		ig.add(dir, readList(filepath.Join(top, dir, ignoreFile)))
		dir = path.Join(dir, name)
	}
	return ig.names(file, fileEntry)
}
