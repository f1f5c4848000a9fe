// Package checklist finds the folder of checklists in use and tells when its content changes.
package checklist

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Name is the name under which the checklists are reviewed and shared, like one more skill.
const Name = "checklists"

// IndexFile is the file that makes a folder a set of checklists.
const IndexFile = "INDEX.md"

const (
	inStore     = "store"
	bellFile    = "BELL.md"
	maxRules    = 6
	maxFileRead = 256 << 10
)

// Folder is the set of checklists in use.
type Folder struct {
	Dir    string `json:"dir"`
	Source string `json:"source"` // checklistDir, RETRO_CHECKLISTS or store
}

// Find returns the first valid folder, or nil, and why each configured one before it was passed over.
func Find(root home.Root, configured string) (found *Folder, skipped []string) {
	return firstValid(append(configuredFolders(configured), Folder{root.Checklists(), inStore}))
}

func configuredFolders(configured string) []Folder {
	return []Folder{{configured, "checklistDir"}, {os.Getenv("RETRO_CHECKLISTS"), "RETRO_CHECKLISTS"}}
}

func firstValid(candidates []Folder) (found *Folder, skipped []string) {
	for _, f := range candidates {
		if f.Dir == "" {
			continue
		}
		f.Dir = home.Expand(f.Dir)
		if info, err := os.Stat(f.Index()); err == nil && info.Mode().IsRegular() {
			return &f, skipped
		} else if f.Source != inStore {
			skipped = append(skipped, fmt.Sprintf("%s names %s, which has no %s", f.Source, f.Dir, IndexFile))
		}
	}
	return nil, skipped
}

// ForAgents is Find for what agents are pointed to. That is nil while the store's checklists are withheld.
func ForAgents(root home.Root, configured string) *Folder {
	folder, _ := Find(root, configured)
	if folder == nil || folder.Source != inStore {
		return folder
	}
	if overview, _ := snapshot.ReadOverview(root); overview.ChecklistsWithheld {
		return nil
	}
	return folder
}

// Index is the absolute path of the index.
func (f *Folder) Index() string { return filepath.Join(f.Dir, IndexFile) }

// IsIndex reports whether path names the index, by whatever route.
func (f *Folder) IsIndex(path string) bool { return files.Same(path, f.Index()) }

// Read returns one file of the folder, by a path that must stay inside it.
func (f *Folder) Read(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", words.Error("checklist.not-file-checklists", name)
	}
	data, err := files.ReadLimited(filepath.Join(f.Dir, name), maxFileRead)
	return string(text.Decode(data)), err
}

// Rules returns the standing rules: the list items of BELL.md or, if it has no list, its lines.
func (f *Folder) Rules() []string {
	content, _ := f.Read(bellFile)
	var items, lines []string
	for line := range strings.Lines(pattern.Get(`(?s)<!--.*?-->`).ReplaceAllString(content, "")) {
		line = text.OneLine(line)
		if marker := pattern.Get(`^(?:[-*+] |\d+[.)] |\d+、)`).FindString(line); marker != "" {
			items = append(items, text.Cut(line[len(marker):], 400))
		} else if line != "" && line[0] != '#' {
			lines = append(lines, text.Cut(line, 400))
		}
	}
	if items == nil {
		items = lines
	}
	return items[:min(len(items), maxRules)]
}

// Version counts the changes of the checklists' content.
type Version struct {
	Number int    `json:"version"`
	Hash   string `json:"hash"`
	Dir    string `json:"dir"`
}

// Version returns the current version, raising and logging it if the content has changed.
func (f *Folder) Version(root home.Root) (Version, error) {
	var known Version
	_ = files.ReadJSON(root.State("checklists.json"), &known) // a spoilt file starts the count again
	now := Version{known.Number, f.hash(), redact.Home(f.Dir)}
	if now == known {
		return known, nil
	}
	if now.Hash != known.Hash {
		now.Number++
	}
	root.Log("checklists", "version=%d source=%s dir=%s", now.Number, f.Source, f.Dir)
	return now, files.Replace(root.State("checklists.json"), files.JSON(now))
}

// hash ignores how files are saved, and the VERSION file that other tools keep by hand.
func (f *Folder) hash() string {
	sum, seen := sha256.New(), 0
	_ = fs.WalkDir(os.DirFS(f.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if seen++; seen > skill.MaxFiles {
			return fs.SkipAll
		}
		if err != nil {
			return nil //nolint:nilerr // what cannot be read is no part of the version
		}
		isLitter := skill.Litter(entry.Name())
		if isLitter && entry.IsDir() {
			return fs.SkipDir
		}
		if isLitter || name == "VERSION" {
			return nil
		}
		if info, err := os.Stat(filepath.Join(f.Dir, name)); err == nil && info.Mode().IsRegular() {
			content, _ := f.Read(name)
			fmt.Fprintf(sum, "%s\x00%s\x00", name, content)
		}
		return nil
	})
	return hex.EncodeToString(sum.Sum(nil)[:8])
}
