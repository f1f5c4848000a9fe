package ignore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
)

// A worktree is removed when its work is done, and its transcripts stay. This file guesses whose it was.

// mayHaveBeenWorktree reports whether a session's folder is gone, and points to a checkout in an ignored folder.
func (l *List) mayHaveBeenWorktree(p project.Project) bool {
	if len(l.patterns) == 0 || p.Dir == "" || files.Exists(p.Dir) {
		return false
	}
	return slices.ContainsFunc(l.checkouts(), func(top string) bool {
		if hasOrigin := !project.IsPath(p.ID); hasOrigin {
			return project.Of(top, "").ID == p.ID
		}
		return isNamedAfter(p.Dir, slashed(top)) || isStillListed(p.Dir, top)
	})
}

// checkouts lists the ignored folders that are checkouts, and those directly in one.
func (l *List) checkouts() (tops []string) {
	for _, glob := range l.patterns {
		if glob = strings.TrimSuffix(glob, "/**"); !filepath.IsAbs(glob) {
			continue
		}
		own, _ := filepath.Glob(filepath.Join(glob, ".git"))
		below, _ := filepath.Glob(filepath.Join(glob, "*", ".git"))
		for _, dotGit := range append(own, below...) {
			tops = append(tops, filepath.Dir(dotGit))
		}
	}
	return tops
}

// isNamedAfter knows "shop-hotfix" and "trees/shop/hotfix" as places for a worktree of "shop".
func isNamedAfter(dir, top string) bool {
	names, tops := strings.Split(pattern.Lower(dir), "/"), strings.Split(pattern.Lower(top), "/")
	checkout := tops[len(tops)-1]
	for len(names) > 0 && len(tops) > 1 && names[0] == tops[0] { // the folders above both say nothing
		names, tops = names[1:], tops[1:]
	}
	return slices.ContainsFunc(names, func(name string) bool {
		rest, found := strings.CutPrefix(name, checkout)
		return found && (rest == "" || strings.ContainsAny(rest[:1], "-_.@+0123456789"))
	})
}

// isStillListed finds a worktree that was deleted without telling git.
func isStillListed(dir, top string) bool {
	entries, _ := os.ReadDir(filepath.Join(top, ".git", "worktrees"))
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		dotGit, _ := files.ReadLimited(filepath.Join(top, ".git", "worktrees", entry.Name(), "gitdir"), maxPathBytes)
		worktree, found := strings.CutSuffix(slashed(strings.TrimSpace(string(dotGit))), ".git")
		return found && strings.HasPrefix(dir+"/", worktree)
	})
}
