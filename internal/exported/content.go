// Package exported is the format of what "retro export" writes into a project's own repository.
// The store writes it and hooks read it, so nothing here knows git.
package exported

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
)

// Where exports lie, from the top of a checkout.
const (
	SkillsDir  = ".agents/skills"
	LinksDir   = ".claude/skills"
	AgentsPage = "AGENTS.md"
	ClaudePage = "CLAUDE.md"
)

// Form is the shape in which a skill is exported.
type Form int

// The forms.
const (
	AsSkill  Form = iota // a folder
	AsLesson             // an entry in a page's block
)

// Content is a skill in one of its forms.
type Content struct {
	Form   Form
	Files  skill.Folder
	Lesson string
}

// Render returns a version of a skill as it is exported in a form.
func Render(version skill.Folder, form Form) Content {
	main := version[skill.MainFile]
	if form == AsLesson {
		return Content{Form: form, Lesson: lessonIn(main.Data)}
	}
	files := skill.Folder{}
	maps.Copy(files, version)
	delete(files, skill.StampFile)
	files[skill.MainFile] = skill.File{Data: skill.Unscoped(main.Data)}
	return Content{Form: form, Files: files}
}

func lessonIn(main []byte) string {
	_, body := skill.Split(main)
	return text.OneLine(body)
}

const maxLessonBytes = 2000

// FitsEntry reports whether a text is one short paragraph that means the same on a line of a page.
// A comment could close the block or forge an entry, and Claude Code would load a file named as @path.
func FitsEntry(body string) bool {
	body = strings.TrimSpace(body)
	hasStructure := pattern.Get("(?m)^\\s*($|[-*+>|] |#+ |\\d+[.)] |```|~~~)").MatchString(body)
	importsFile := slices.ContainsFunc(project.Imports(body, ""), func(path string) bool {
		return filepath.IsAbs(path) || strings.Contains(path, ".")
	})
	return len(body) <= maxLessonBytes && !hasStructure && !importsFile && !strings.Contains(text.OneLine(body), "<!--")
}

// Sum identifies the content, whatever line ends and modes a checkout gave it.
func (c Content) Sum() string {
	parts := []string{c.Lesson}
	for _, path := range slices.Sorted(maps.Keys(c.Files)) {
		parts = append(parts, path, plain(c.Files[path].Data))
	}
	return text.Hash(12, parts...)
}

// SameText reports whether two files differ at most in their line ends.
func SameText(a, b []byte) bool { return plain(a) == plain(b) }

// WithLineEndsOf takes out of a file the carriage returns that a checkout may have added to the original.
func WithLineEndsOf(original, file []byte) []byte {
	if plain(original) != string(original) {
		return file
	}
	return []byte(plain(file))
}

func plain(data []byte) string {
	if !skill.IsText(data) {
		return string(data)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// Stamp travels with an exported copy. It says whose the copy is, and shows on any branch whether it was edited since.
type Stamp struct {
	Exporter string // a store's random id
	Sum      string // of the content as it was written
}

func (s Stamp) String() string { return s.Exporter + " " + s.Sum }

// ParseStamp returns the zero Stamp for a text that is none.
func ParseStamp(written string) Stamp {
	if fields := strings.Fields(written); len(fields) == 2 {
		return Stamp{fields[0], fields[1]}
	}
	return Stamp{}
}
