package app

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

// source is a skill as it lies in someone's folder.
type source struct {
	main string // its SKILL.md, or a flat .md
	flat bool
	tree string // the folder that was searched
	// linked is set if main is a link to a file in the tree that was searched, and broken if it is one to nothing.
	linked, broken bool
	excludes       func(top string) string // as in skill.ListOptions
}

const maxSkillDepth = 12

// findSkills lists the skills at a path: a flat file, a folder, or a tree of them, following linked folders once.
func findSkills(path string) ([]source, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return nil, words.Error("app.does-not-exist", path)
	case err != nil:
		return nil, err
	case !info.IsDir() && !isMarkdown(info):
		return nil, words.Error("app.not-markdown-file-folder", path)
	case !info.IsDir():
		return []source{{main: path, flat: !strings.EqualFold(info.Name(), skill.MainFile), excludes: repo.ExcludesFiles()}}, nil
	}
	search := search{top: path, seen: map[string]bool{}, excludes: repo.ExcludesFiles()}
	search.walk(path, 0)
	found, flats := withLinksResolved(search.folders, path), search.flats
	// Beside skill folders, only a file with front matter is a skill and not a repository's own document.
	if len(found) > 0 {
		flats = slices.DeleteFunc(flats, func(flat source) bool {
			data, _ := files.ReadLimited(flat.main, skill.MaxFileBytes)
			return !bytes.HasPrefix(bytes.TrimSpace(text.Decode(data)), []byte("---"))
		})
	}
	found = append(found, flats...)
	if len(found) == 0 {
		return nil, words.Error("app.holds-no-no-flat", path, skill.MainFile)
	}
	return found, nil
}

// withLinksResolved sorts out the folders whose SKILL.md is a link. Repositories keep one to each skill
// for each host, which is no second skill; nor is one that is out of date a loss while the skill is there.
func withLinksResolved(folders []source, top string) []source {
	top, _ = filepath.EvalSymlinks(top)
	var sound, links []source
	mains, names := map[string]bool{}, map[string]bool{}
	for _, src := range folders {
		if info, err := os.Lstat(src.main); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			links = append(links, src)
			continue
		}
		real, _ := filepath.EvalSymlinks(src.main)
		sound, mains[real], names[filepath.Base(filepath.Dir(src.main))] = append(sound, src), true, true
	}
	for _, src := range links {
		real, err := filepath.EvalSymlinks(src.main)
		src.broken, src.linked = err != nil, strings.HasPrefix(real, top+string(filepath.Separator))
		if isThere := mains[real] || src.broken && names[filepath.Base(filepath.Dir(src.main))]; !isThere {
			sound = append(sound, src)
		}
	}
	return sound
}

func isMarkdown(info fs.FileInfo) bool {
	return info.Mode().IsRegular() && pattern.OneOf(strings.ToLower(filepath.Ext(info.Name())), ".md .markdown")
}

// ownDocuments are a repository's own files, and never flat skills.
const ownDocuments = "readme.md readme.zh.md changelog.md license.md contributing.md security.md agents.md claude.md index.md code_of_conduct.md"

// search is a walk through a tree of folders.
type search struct {
	top            string
	folders, flats []source
	seen           map[string]bool
	withinSkill    bool
	excludes       func(top string) string
}

func (s *search) walk(dir string, depth int) {
	real, err := filepath.EvalSymlinks(dir)
	if err != nil || s.seen[real] || depth > maxSkillDepth {
		return
	}
	s.seen[real] = true
	if main := skill.MainFileIn(dir); main != "" {
		defer func(was bool) { s.withinSkill = was }(s.withinSkill)
		s.folders, s.withinSkill = append(s.folders, source{main: main, tree: s.top, excludes: s.excludes}), true
	}
	mayHoldFlats := !s.withinSkill && (depth == 0 || filepath.Base(dir) == "skills")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		full, name := filepath.Join(dir, entry.Name()), strings.ToLower(entry.Name())
		info, err := os.Stat(full)
		mayBeFlatSkill := filepath.Ext(name) == ".md" && !pattern.OneOf(name, ownDocuments)
		isLinkInSkill := s.withinSkill && entry.Type()&fs.ModeSymlink != 0
		switch {
		case err != nil || isLinkInSkill:
		case skill.Litter(entry.Name()) && skill.MainFileIn(full) == "":
		case info.IsDir():
			s.walk(full, depth+1)
		case mayHoldFlats && info.Mode().IsRegular() && mayBeFlatSkill:
			s.flats = append(s.flats, source{main: full, flat: true})
		}
	}
}
