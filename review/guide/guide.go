// Package guide says which commands a project's own instructions tell its agents to run.
//
// In doubt a command is not told: to repeat it costs a line, and the other mistake withholds a lesson.
package guide

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/text"
)

// Guide is a project's instructions.
type Guide struct{ pages []*page }

type page struct {
	path     string
	source   string
	mentions []mention // nil until a command needs them
}

// entryFiles are those that hosts load at the start of a session.
var entryFiles = []string{"AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}

const (
	maxImportDepth = 5
	maxPages       = 50
	maxPageBytes   = 1 << 20
)

// Checkout returns the folder to read for a session that ran in dir, which may have been a worktree that is gone.
func Checkout(dir string) string {
	if !files.Exists(home.Expand(dir)) {
		dir = project.MainCheckout(dir)
	}
	return home.Expand(dir)
}

// Read returns the instructions of the checkout at dir, with the files that they import.
func Read(dir string) *Guide {
	g, seen := &Guide{}, map[string]bool{}
	var level []string
	for _, name := range entryFiles {
		level = append(level, filepath.Join(dir, name))
	}
	for range maxImportDepth + 1 {
		var next []string
		for _, path := range level {
			if seen[path] || len(g.pages) == maxPages {
				continue
			}
			seen[path] = true
			if source := readPage(path); source != "" {
				g.pages, next = append(g.pages, &page{path: path, source: source}), append(next, project.Imports(source, filepath.Dir(path))...)
			}
		}
		level = next
	}
	return g
}

// PagesWithin returns the text of the Markdown pages that lie in a folder. A repository may import or link to any file on the machine.
func (g *Guide) PagesWithin(dir string) (texts []string) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil
	}
	for _, p := range g.pages {
		real, _ := filepath.EvalSymlinks(p.path)
		inside, err := filepath.Rel(dir, real)
		isOwnPage := err == nil && filepath.IsLocal(inside) && strings.EqualFold(filepath.Ext(real), ".md")
		if isOwnPage && !slices.Contains(texts, p.source) {
			texts = append(texts, p.source)
		}
	}
	return texts
}

func readPage(path string) string {
	// A repository chooses what is imported, and a pipe or a device would never end.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := files.ReadLimited(path, maxPageBytes)
	return strings.ReplaceAll(string(text.Decode(data)), "\r\n", "\n")
}

// Tells reports whether the instructions say to run every command of a line.
func (g *Guide) Tells(line string) bool {
	wanted := commandsOf(line, "")
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(c command) bool { return !g.tells(c) })
}

func (g *Guide) tells(c command) bool {
	for _, p := range g.pages {
		if !strings.Contains(p.source, c.words[0]) {
			continue
		}
		if p.mentions == nil {
			p.mentions = mentionsIn(p.source)
		}
		if slices.ContainsFunc(p.mentions, c.isMeantBy) {
			return true
		}
	}
	return false
}
