// Package project names the project that a folder belongs to, reading .git as plain files.
package project

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
)

// Unknown is the project of a session that recorded neither folder nor origin.
const Unknown = "unknown"

// Project is where a session works.
type Project struct {
	// ID is the normalised origin, else a path with the home folder as "~".
	ID string `json:"id"`
	// Dir is the top of this checkout, with "/" between names.
	Dir string `json:"dir"`
	// Spelled is the origin as this checkout spells it, if that is not ID. Patterns may name either.
	Spelled string `json:"spelled,omitempty"`
	// main is the checkout of which this one is a worktree, so that a pattern for that folder covers it.
	main string
}

func (p Project) in(dir string) Project {
	p.Dir = dir
	return p
}

// worktreeFolders follow the name of a checkout in the paths of its worktrees.
var worktreeFolders = []string{"/.claude/worktrees/", "/.worktrees/", ".worktrees/", "-worktrees/"}

// Of returns the project of dir. recordedOrigin serves when dir no longer exists.
func Of(dir, recordedOrigin string) Project {
	if !filepath.IsAbs(dir) || !files.Exists(dir) {
		return vanished(slashed(dir), recordedOrigin)
	}
	for top := filepath.Clean(dir); ; top = filepath.Dir(top) {
		if common := gitDir(top); common != "" {
			return checkout(top, common)
		}
		// A home folder kept in git must not swallow every project below it.
		if parent := filepath.Dir(top); parent == top || parent == home.Expand("~") {
			return Project{ID: pathID(dir), Dir: slashed(dir)}
		}
	}
}

// checkout returns the project at top, whose git folder is common.
func checkout(top, common string) Project {
	main, origin := common, originIn(common)
	if filepath.Base(common) == ".git" {
		main = filepath.Dir(common)
	}
	var p Project
	if origin != "" {
		p = At(origin)
	} else {
		p.ID = pathID(main)
	}
	if main != top {
		p.main = pathID(main)
	}
	return p.in(slashed(top))
}

// InMainCheckout returns the counterpart of a path in a worktree, or "" for any other.
func (p Project) InMainCheckout(path string) string {
	if inside, found := strings.CutPrefix(slashed(path)+"/", p.Dir+"/"); found && p.main != "" {
		return slashed(p.main + "/" + inside)
	}
	return ""
}

func vanished(dir, recordedOrigin string) Project {
	if recordedOrigin != "" {
		return At(recordedOrigin).in(dir)
	}
	if dir == "" {
		return Project{ID: Unknown}
	}
	for _, suffix := range append(slices.Clip(worktreeFolders), "/worktrees/") {
		if main, _, found := strings.Cut(dir, suffix); found && !strings.HasPrefix(path.Base(main), ".") {
			return Of(filepath.FromSlash(main), "").in(dir)
		}
	}
	return Project{ID: slashed(redact.Home(filepath.FromSlash(dir))), Dir: dir}
}

func slashed(dir string) string {
	if dir == "" {
		return ""
	}
	dir = path.Clean(strings.ReplaceAll(dir, `\`, "/"))
	if len(dir) > 1 && dir[1] == ':' {
		return strings.ToUpper(dir[:1]) + dir[1:]
	}
	return dir
}

func pathID(dir string) string {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	return slashed(redact.Home(dir))
}

// gitDir returns the git folder that top shares with its worktrees, if top is a checkout.
func gitDir(top string) string {
	dir := filepath.Join(top, ".git")
	info, err := os.Stat(dir)
	if err != nil {
		return ""
	}
	if info.IsDir() {
		return dir
	}
	follow := func(file, prefix, from string) string {
		data, err := files.ReadLimited(file, 4096)
		if err != nil {
			return from
		}
		target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
		if filepath.IsAbs(target) {
			return filepath.Clean(target)
		}
		return filepath.Join(from, target)
	}
	dir = follow(dir, "gitdir:", top)
	return follow(filepath.Join(dir, "commondir"), "", dir)
}

func originIn(gitDir string) string {
	data, _ := files.ReadLimited(filepath.Join(gitDir, "config"), 4<<20)
	inOrigin := false
	for line := range strings.Lines(string(text.Decode(data))) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			inOrigin = strings.HasPrefix(strings.ToLower(line), `[remote "origin"]`)
		} else if key, value, ok := strings.Cut(line, "="); ok && inOrigin && strings.EqualFold(strings.TrimSpace(key), "url") {
			return strings.Trim(strings.TrimSpace(value), `"`)
		}
	}
	return ""
}

// MainCheckout returns the checkout that a worktree's own path shows it to belong to, or else dir.
func MainCheckout(dir string) string {
	for _, suffix := range worktreeFolders {
		if main, _, found := strings.Cut(dir, suffix); found && !strings.HasPrefix(path.Base(main), ".") {
			return main
		}
	}
	return dir
}

// Resolve follows the alias of a project, under whichever spelling it has one.
func Resolve(aliases map[string]string, id string) string {
	canonical := Canonical(id)
	return cmp.Or(aliases[id], aliases[canonical], canonical)
}

// IsPath reports whether a project id is a local folder, which means nothing on another machine.
func IsPath(id string) bool {
	hasDrive := len(id) > 2 && id[1] == ':'
	return id == "" || hasDrive || strings.ContainsRune(`/~.\-`, rune(id[0]))
}

// Named resolves what a person typed, a folder or an origin, from the folder cwd.
func Named(name, cwd string) Project {
	dir := name
	if strings.HasPrefix(name, "~") {
		dir = home.Expand(name)
	} else if !filepath.IsAbs(name) {
		dir = filepath.Join(cwd, name)
	}
	switch {
	case files.Exists(dir) || strings.HasPrefix(name, ".") || name == "":
		return Of(dir, "")
	case IsPath(name):
		return vanished(slashed(name), "")
	}
	return At(name)
}
