package codex

import (
	"path/filepath"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
)

// maxPageBytes is the default of Codex's project_doc_max_bytes.
const maxPageBytes = 32 << 10

func pages(at exported.Place) []string {
	if files.Exists(filepath.Join(at.Top, "AGENTS.override.md")) {
		return nil
	}
	return []string{exported.AgentsPage}
}
