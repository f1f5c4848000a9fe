package app

import (
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/check"
)

// Level says how much a finding matters.
type Level string

// The levels.
const (
	LevelError   Level = "error"   // it fails a team's CI
	LevelWarning Level = "warning" // it may be a fault, and a person can tell
	LevelNote    Level = "note"    // it only makes a teammate look twice
)

// Lint is one finding in someone's folder.
type Lint struct {
	check.Finding
	Level Level  `json:"level"`
	ID    string `json:"id"`
}

// Lint checks skills where they lie, as they are saved. It stores nothing.
func (a App) Lint(paths []string) (findings []Lint, skills int, err error) {
	sources, err := a.sources(paths)
	sources = withIndexes(sources)
	findings, firstNamed := []Lint{}, map[string]string{}
	for _, src := range sources {
		name, found := src.lint()
		if other, clash := firstNamed[name]; clash {
			found = append(found, check.Finding{Check: check.Duplicates, File: skill.MainFile, Line: 1, Detail: words.Of("app.same-name", other)})
		} else if name != "" {
			firstNamed[name] = src.main
		}
		for _, f := range found {
			findings = append(findings, Lint{a.located(f, src), levelOf(f), f.IDIn(name)})
		}
	}
	return findings, len(sources), err
}

func (src source) lint() (name string, findings []check.Finding) {
	if src.isChecklist() {
		return "", src.lintChecklist()
	}
	f, err := src.read()
	if err != nil {
		return "", []check.Finding{check.FindingOf(err)}
	}
	saved, _ := files.ReadLimited(src.main, skill.MaxFileBytes)
	f.Folder[skill.MainFile] = skill.File{Data: text.Decode(saved)}
	dir, wanted := filepath.Dir(src.main), f.Name
	if !src.flat {
		wanted = filepath.Base(dir)
	}
	return f.Name, slices.Concat(check.Inspect(wanted, f.Folder), check.BrokenLinks(f.Folder, src.hasBeside), check.Advice(f.Folder))
}

func (src source) hasBeside(path string) bool {
	return files.Exists(filepath.Join(filepath.Dir(src.main), path))
}

// withIndexes adds the index of each folder of checklists, which a search for skills passes over.
func withIndexes(sources []source) []source {
	for _, src := range sources {
		index := source{main: filepath.Join(filepath.Dir(src.main), checklist.IndexFile), flat: true}
		if src.isChecklist() && !slices.ContainsFunc(sources, func(other source) bool { return other.main == index.main }) {
			sources = append(sources, index)
		}
	}
	return sources
}

// isChecklist tells a checklist from a flat skill that lies beside an index of skills.
func (src source) isChecklist() bool {
	if !src.flat || !src.hasBeside(checklist.IndexFile) {
		return false
	}
	saved, _ := files.ReadLimited(src.main, skill.MaxFileBytes)
	doc, err := skill.Parse(text.Decode(saved))
	return err != nil || doc.Name == "" || filepath.Base(filepath.Dir(src.main)) == checklist.Name
}

func (src source) lintChecklist() []check.Finding {
	folder, _, err := src.files()
	if err != nil {
		return []check.Finding{check.FindingOf(err)}
	}
	if _, isIndex := folder[checklist.IndexFile]; !isIndex {
		folder[checklist.IndexFile] = skill.File{} // which is checked in its own turn
	}
	return slices.Concat(check.Inspect(checklist.Name, folder), check.BrokenLinks(folder, src.hasBeside))
}

// located names a finding's file as the caller would.
func (a App) located(f check.Finding, src source) check.Finding {
	if f.File == skill.MainFile {
		f.File = filepath.Base(src.main)
	}
	f.File = filepath.Join(filepath.Dir(src.main), f.File)
	if rel, err := filepath.Rel(a.Dir, f.File); err == nil && filepath.IsLocal(rel) {
		f.File = rel
	}
	return f
}

func levelOf(f check.Finding) Level {
	switch {
	case f.Check == check.Powers:
		return LevelNote
	case f.Check == check.Portability || f.IsDoubtful():
		return LevelWarning
	}
	return LevelError
}
