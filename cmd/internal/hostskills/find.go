package hostskills

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Found is a skill that lies in a person's folders.
type Found struct {
	Path string // with the links above it resolved
	// Main is its SKILL.md, if it is the person's own to move.
	Main string
	// LeftBecause says why it is not.
	LeftBecause words.Text
	// AdoptedAs is its name, if Path is the link that adopting left.
	AdoptedAs string
}

const maxDepth = 6

type search struct {
	*Machine
	claim func(dir, main string) (leftBecause words.Text)
	found []Found
}

// Find lists the skills at some paths or, with none, in the hosts' folders.
func (m *Machine) Find(paths []string) ([]Found, error) {
	s := &search{Machine: m, claim: newOwners(m.Folders).claim}
	if len(paths) == 0 {
		for _, f := range m.Folders {
			s.enterHosts(f)
		}
	}
	for _, path := range paths {
		if err := s.named(path); err != nil {
			return nil, err
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(s.found, func(f Found) bool {
		defer func() { seen[f.Path] = true }()
		return seen[f.Path]
	}), nil
}

// othersIn lists the skills in a folder that are not the store's, whoever manages them.
func (m *Machine) othersIn(f *Folder) (paths []string) {
	s := &search{Machine: m, claim: func(_, _ string) words.Text { return words.Text{} }}
	s.enterHosts(f)
	for _, found := range slices.Clone(s.found) {
		if isLinkedCollection := files.IsLink(found.Path) && isFolder(found.Path) && skill.MainFileIn(found.Path) == ""; isLinkedCollection {
			s.enter(found.Path, level{1, maxDepth})
		}
	}
	for _, found := range s.found {
		if found.AdoptedAs == "" {
			paths = append(paths, found.Path)
		}
	}
	return paths
}

func (s *search) named(given string) error {
	if _, err := os.Lstat(given); errors.Is(err, fs.ErrNotExist) {
		if p := s.Ledger.At(files.Real(given)); p != nil && p.IsHalfMoved() {
			return nil
		}
		return words.Error("hostskills.does-not-exist", given)
	} else if err != nil {
		return err
	}
	path := given
	if strings.EqualFold(filepath.Base(path), skill.MainFile) {
		path = filepath.Dir(path)
	}
	path = filepath.Join(files.Real(filepath.Dir(path)), filepath.Base(path))
	before := len(s.found)
	switch folder := s.At(path); {
	case files.Within(files.Real(string(s.root)), path):
		return words.Error("hostskills.lies-retro-own-folder", given)
	case folder != nil:
		s.enterHosts(folder)
		return nil
	default:
		s.visit(path, level{limit: maxDepth})
	}
	if len(s.found) == before {
		return words.Error("hostskills.holds-no-skill-folder", given)
	}
	return nil
}

func (s *search) enterHosts(f *Folder) {
	top := level{limit: 1}
	if slices.ContainsFunc(f.readers, reader.looksDeep) {
		top.limit = maxDepth
	}
	s.enter(f.Path, top)
}

// level is how far below its start a search is, and how far it may go.
type level struct{ depth, limit int }

func (s *search) enter(dir string, at level) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.leave(dir, "hostskills.cannot-read", errors.Unwrap(err))
	}
	for _, entry := range entries {
		if entry.Name() != adopted.WorkFolder && !skill.Litter(entry.Name()) {
			s.visit(filepath.Join(dir, entry.Name()), level{at.depth + 1, at.limit})
		}
	}
}

func (s *search) leave(path, key string, args ...any) {
	s.found = append(s.found, Found{Path: path, LeftBecause: words.Of(key, args...)})
}

func (s *search) visit(path string, at level) {
	if place := s.Ledger.At(path); place != nil && place.IsLinked() {
		s.found = append(s.found, Found{Path: path, AdoptedAs: place.Name})
		return
	} else if setup.IsRetros(s.root, path) || files.Same(path, string(s.root)) {
		return
	}
	target, notLink := os.Readlink(path)
	switch main := skill.MainFileIn(path); {
	case notLink == nil:
		s.leave(path, "hostskills.link", target)
	case main != "":
		if why := s.claim(path, main); !why.IsZero() {
			s.leave(path, "common.whole", why)
		} else {
			s.found = append(s.found, Found{Path: path, Main: main})
		}
	case isFolder(path):
		if at.depth < at.limit {
			s.enter(path, at)
		}
	case at.depth <= 1 && isFlatSkill(path):
		s.leave(path, "hostskills.single-file-no-folder")
	}
}

// headerOf reads a skill's front matter, which is empty if it does not parse.
func headerOf(main string) *skill.Doc {
	data, _ := files.ReadLimited(main, skill.MaxFileBytes)
	doc, err := skill.Parse(text.Decode(data))
	if err != nil {
		return &skill.Doc{}
	}
	return doc
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFlatSkill(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || filepath.Ext(path) != ".md" {
		return false
	}
	data, _ := files.ReadLimited(path, skill.MaxFileBytes)
	return bytes.HasPrefix(text.Decode(data), []byte("---"))
}
