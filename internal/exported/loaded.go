package exported

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
)

// Place is where a session starts.
type Place struct {
	Top   string // of the checkout
	Start string // that or a folder in it
}

// Loader is what a host reads from a checkout by itself. The zero Loader reads nothing.
type Loader struct {
	SkillsDir string
	// Pages returns those of the checkout's pages that the host is sure to load.
	Pages func(Place) []string
	// MaxPageBytes, if set, is where it cuts a page off.
	MaxPageBytes int
	// OmitsDescriptions is true if it shows the model only each skill's name and path.
	OmitsDescriptions bool
}

// Presence is how much of a skill a host puts into the context by itself.
type Presence int

// The degrees of presence, least first.
const (
	Absent Presence = iota
	Named
	Described
	Whole
)

// Loaded returns the live skills that the host gets from the checkout.
// A copy that says something else is not that skill, and does not count.
func (l Loader) Loaded(root home.Root, at Place) map[string]Presence {
	loaded, listed := map[string]Presence{}, Described
	if l.OmitsDescriptions {
		listed = Named
	}
	if l.Pages == nil || !filepath.IsAbs(at.Top) {
		return loaded
	}
	for _, name := range levelSkills(root, filepath.Join(at.Top, l.SkillsDir)) {
		loaded[name] = listed
	}
	for _, name := range []string{AgentsPage, ClaudePage} {
		// Most pages have no block, and that is quicker to see than whether the host reads them.
		entries := l.entriesIn(filepath.Join(at.Top, name))
		if len(entries) == 0 || !slices.Contains(l.Pages(at), name) {
			continue
		}
		for _, e := range entries {
			if main, err := os.ReadFile(mainFile(root.Skills(), e.Name)); err == nil && e.Text == lessonIn(main) {
				loaded[e.Name] = Whole
			}
		}
	}
	return loaded
}

func (l Loader) entriesIn(path string) []Entry {
	source, err := ReadSource(path)
	if err != nil || !strings.Contains(source, markerStart) {
		return nil
	}
	page, err := ParsePage(source)
	if err != nil || l.MaxPageBytes > 0 && page.BlockEnd() > l.MaxPageBytes {
		return nil
	}
	return page.Entries()
}

// ImportsAgentsPage reports whether a page at the top of a checkout names AGENTS.md as an import.
func ImportsAgentsPage(source string) bool {
	return slices.Contains(project.Imports(strings.TrimPrefix(source, byteOrder), ""), AgentsPage)
}
