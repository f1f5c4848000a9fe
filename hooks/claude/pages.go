package claude

import (
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
)

// pages follows Claude Code, which reads AGENTS.md only if it finds no page of its own, or CLAUDE.md imports it.
func pages(at exported.Place) []string {
	source, _ := exported.ReadSource(filepath.Join(at.Top, exported.ClaudePage))
	// It may skip an import from above the folder where it starts.
	isImported := exported.ImportsAgentsPage(source) && files.Same(at.Start, at.Top)
	if isImported || !findsOwnPage(at) {
		return []string{exported.ClaudePage, exported.AgentsPage}
	}
	return []string{exported.ClaudePage}
}

func findsOwnPage(at exported.Place) bool {
	for folder := filepath.Clean(at.Start); ; folder = filepath.Dir(folder) {
		names := []string{exported.ClaudePage, "CLAUDE.local.md"}
		if isUsersOwn := filepath.Join(folder, ".claude") == dir(); !isUsersOwn {
			names = append(names, filepath.Join(".claude", exported.ClaudePage))
		}
		if slices.ContainsFunc(names, func(name string) bool { return files.Exists(filepath.Join(folder, name)) }) {
			return true
		} else if folder == filepath.Dir(folder) {
			return false
		}
	}
}
