package app

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/review"
)

// source is a skill as it lies in someone's folder.
type source struct {
	main string // its SKILL.md, or a flat .md
	flat bool
}

// mainFileIn finds SKILL.md in whatever letter case it was saved.
func mainFileIn(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), skill.MainFile) && !entry.IsDir() {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}

const maxSkillDepth = 12

// findSkills lists the skills at a path: a flat file, a folder, or a tree of them, following linked folders once.
func findSkills(path string) ([]source, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s does not exist", path)
	case err != nil:
		return nil, err
	case !info.IsDir() && (!info.Mode().IsRegular() || !pattern.OneOf(strings.ToLower(filepath.Ext(path)), ".md .markdown")):
		return nil, fmt.Errorf("%s is not a Markdown file or a folder", path)
	case !info.IsDir():
		return []source{{path, !strings.EqualFold(info.Name(), skill.MainFile)}}, nil
	}
	var found, flats []source
	seen := map[string]bool{}
	var walk func(dir string, depth int, inSkill bool)
	walk = func(dir string, depth int, inSkill bool) {
		real, err := filepath.EvalSymlinks(dir)
		if err != nil || seen[real] || depth > maxSkillDepth {
			return
		}
		seen[real] = true
		if main := mainFileIn(dir); main != "" {
			found, inSkill = append(found, source{main: main}), true
		}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			full := filepath.Join(dir, entry.Name())
			if info, err := os.Stat(full); err != nil || skill.Litter(entry.Name()) || inSkill && entry.Type()&fs.ModeSymlink != 0 {
				continue
			} else if info.IsDir() {
				walk(full, depth+1, inSkill)
			} else if name := strings.ToLower(entry.Name()); !inSkill && info.Mode().IsRegular() && filepath.Ext(name) == ".md" && (depth == 0 || filepath.Base(dir) == "skills") &&
				!pattern.OneOf(name, "readme.md readme.zh.md changelog.md license.md contributing.md security.md agents.md claude.md index.md code_of_conduct.md") {
				flats = append(flats, source{full, true})
			}
		}
	}
	walk(path, 0, false)
	// Beside skill folders, only a file with front matter is a skill and not a repository's own document.
	if len(found) > 0 {
		flats = slices.DeleteFunc(flats, func(flat source) bool {
			data, _ := files.ReadLimited(flat.main, skill.MaxFileBytes)
			return !bytes.HasPrefix(bytes.TrimSpace(text.Decode(data)), []byte("---"))
		})
	}
	found = append(found, flats...)
	if len(found) == 0 {
		return nil, fmt.Errorf("%s holds no %s and no flat Markdown skill", path, skill.MainFile)
	}
	return found, nil
}

// read returns the skill's files, mended, with its name and what was mended.
func (src source) read() (name string, folder skill.Folder, mended []string, err error) {
	dir, base := filepath.Dir(src.main), filepath.Base(src.main)
	fallback := filepath.Base(dir)
	if folder = (skill.Folder{}); src.flat {
		fallback = strings.TrimSuffix(base, filepath.Ext(base))
		var data []byte
		data, err = files.ReadLimited(src.main, skill.MaxFileBytes)
		folder[base] = skill.File{Data: data}
	} else {
		folder, err = skill.ReadFolder(dir, func(sub string) bool { return mainFileIn(sub) != "" })
	}
	if err != nil {
		return "", nil, nil, err
	}
	m, err := skill.Mend(folder[base].Data, fallback, false)
	if err != nil {
		return "", nil, nil, err
	}
	if m.Name == review.Checklists {
		return "", nil, nil, errors.New(`the name "checklists" is kept for the checklists; rename the skill`)
	}
	delete(folder, base)
	folder[skill.MainFile] = skill.File{Data: m.Data}
	if base != skill.MainFile && !src.flat {
		m.Notes = append(m.Notes, "renamed "+base+" to "+skill.MainFile)
	}
	if m.Name != fallback && !src.flat && len(m.Notes) == 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("took the name %q from its front matter, not the folder's %q", m.Name, fallback))
	}
	return m.Name, folder, m.Notes, nil
}

// Added is what became of one skill given to add.
type Added struct {
	Path   string   `json:"path"`
	Name   string   `json:"name"`
	Result string   `json:"result"` // proposed, edit proposed, unchanged or refused
	Mended []string `json:"mended"`
	Error  string   `json:"error,omitempty"`
}

func (a App) sources(paths []string) (all []source, err error) {
	for _, path := range paths {
		found, err := findSkills(a.path(path))
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// Add proposes existing skills. One that is refused does not stop the others.
func (a App) Add(paths []string) ([]Added, error) {
	sources, err := a.sources(paths)
	if err != nil {
		return nil, err
	}
	return with(a, func(s *review.Store) ([]Added, error) { return submit(s, sources, false), nil })
}

func submit(s *review.Store, sources []source, onlyNew bool) []Added {
	results, taken := make([]Added, 0, len(sources)), map[string]string{}
	for _, src := range sources {
		name, folder, mended, err := src.read()
		if content := string(folder[skill.MainFile].Data); err == nil && taken[name] != "" && taken[name] != content {
			unique := skill.WithSuffix(name, filepath.Base(filepath.Dir(filepath.Dir(src.main))), filepath.Base(filepath.Dir(src.main)), filepath.Base(src.main))
			var m *skill.Mended
			if m, err = skill.Mend(folder[skill.MainFile].Data, unique, true); err == nil {
				mended = append(mended, fmt.Sprintf("named it %q, because another skill here is called %q", unique, name))
				name, folder[skill.MainFile] = unique, skill.File{Data: m.Data}
			}
		}
		result := Added{Path: src.main, Name: name, Result: "unchanged", Mended: append([]string{}, mended...)}
		var p *review.Proposal
		if err == nil && taken[name] == "" && (!onlyNew || !s.Knows(name)) {
			taken[name] = string(folder[skill.MainFile].Data)
			p, err = s.Submit(review.Proposal{Name: name}, folder)
		}
		switch {
		case err != nil:
			result.Result, result.Error = "refused", err.Error()
		case p != nil && p.Kind == review.Edit:
			result.Result = "edit proposed"
		case p != nil:
			result.Result = "proposed"
		}
		results = append(results, result)
	}
	return results
}

// Lint is one finding in someone's folder.
type Lint struct {
	review.Finding
	// Level is "error" for what fails a team's CI, and "note" for what only makes a teammate look twice.
	Level string `json:"level"`
}

// Lint checks skills where they lie, as they are saved. It stores nothing.
func (a App) Lint(paths []string) (findings []Lint, skills int, err error) {
	sources, err := a.sources(paths)
	findings, names := []Lint{}, map[string]string{}
	for _, src := range sources {
		dir := filepath.Dir(src.main)
		report := func(f review.Finding, level string) {
			if f.File == skill.MainFile {
				f.File = filepath.Base(src.main)
			}
			f.File = filepath.Join(dir, f.File)
			if rel, err := filepath.Rel(a.Dir, f.File); err == nil && filepath.IsLocal(rel) {
				f.File = rel
			}
			findings = append(findings, Lint{f, level})
		}
		name, folder, _, err := src.read()
		if err != nil {
			report(review.FindingOf(err), "error")
			continue
		}
		saved, _ := files.ReadLimited(src.main, skill.MaxFileBytes)
		folder[skill.MainFile] = skill.File{Data: text.Decode(saved)}
		wanted := name
		if !src.flat {
			wanted = filepath.Base(dir)
		}
		links := review.BrokenLinks(folder, func(path string) bool { return files.Exists(filepath.Join(dir, path)) })
		for _, f := range slices.Concat(review.Inspect(wanted, folder), links) {
			report(f, map[bool]string{true: "note", false: "error"}[f.Check == review.CheckPowers])
		}
		if other, clash := names[name]; clash {
			report(review.Finding{Check: review.CheckDuplicates, File: skill.MainFile, Line: 1, Detail: fmt.Sprintf("has the same name as %s", other)}, "error")
		}
		names[name] = src.main
	}
	return findings, len(sources), err
}
