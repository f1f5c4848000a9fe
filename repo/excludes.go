package repo

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/retro/retro/internal/home"
)

// ExcludesFiles returns a lookup of the file that core.excludesFile names in the checkout
// at top, or with "" in the user's own configuration. It asks git once for each.
func ExcludesFiles() func(top string) string {
	var known sync.Map
	return func(top string) string {
		lookUp, _ := known.LoadOrStore(top, sync.OnceValue(func() string { return excludesFile(top) }))
		return lookUp.(func() string)()
	}
}

// excludesFile asks git, since only git follows a configuration's includes. Without git or the setting, its default applies.
func excludesFile(top string) string {
	config := []string{"config", "--global"}
	if top != "" { // git runs in top, since a worktree's .git is a file
		config = []string{"--git-dir=.git", "config"}
	}
	configured, _, _ := Git{Dir: top}.run(briefly, append(config, "--includes", "--type=path", "--get", "core.excludesFile")...)
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config"), "git", "ignore")
	file := cmp.Or(strings.TrimSpace(configured), home.Expand(usual))
	if !filepath.IsAbs(file) {
		return filepath.Join(top, file)
	}
	return file
}
