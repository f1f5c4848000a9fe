package skill

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Limits on a skill's folder.
const (
	MaxFileBytes   = 10 << 20
	MaxFolderBytes = 32 << 20
	MaxFiles       = 1000
)

// File is one file of a skill.
type File struct {
	Data       []byte
	Executable bool
}

// Folder is a skill's files by slash-separated path.
type Folder map[string]File

// IsText reports whether data can be read and merged as lines.
func IsText(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8000)], 0) < 0 }

// Readable returns a file as text to show, which for UTF-16 is not byte for byte.
func Readable(data []byte) (shown []byte, isText bool) {
	if !IsText(data) {
		data = text.Decode(data)
	}
	return data, IsText(data)
}

// Budget checks a folder's files against the limits before any is read.
type Budget struct {
	bytes int64
	names map[string]bool
}

// Admit refuses a file that is too large, or whose path could lead out of the folder or into git's own.
func (b *Budget) Admit(path string, size int64) error {
	if !SafePath(path) {
		return words.Error("skill.not-safe-file-name", path)
	}
	if b.names == nil {
		b.names = map[string]bool{}
	}
	folded := strings.ToLower(path)
	switch {
	case b.names[folded]:
		return words.Error("skill.differs-from-another-file", path)
	case size > MaxFileBytes:
		return words.Error("skill.larger-limit-mb-file", path, MaxFileBytes>>20)
	}
	if err := overLimit(len(b.names)+1, b.bytes+size); err != nil {
		return words.Error("skill.with", path, err)
	}
	b.names[folded], b.bytes = true, b.bytes+size
	return nil
}

// wouldOverflow says which limit the skill would pass with more files, not counting those that are too large anyway.
func (b *Budget) wouldOverflow(more []listedFile) error {
	size := b.bytes
	for _, f := range more {
		if f.info.Size() <= MaxFileBytes {
			size += f.info.Size()
		}
	}
	return overLimit(len(b.names)+len(more), size)
}

func overLimit(files int, size int64) error {
	switch {
	case size > MaxFolderBytes:
		return words.Error("skill.larger-limit-mb-skill", MaxFolderBytes>>20)
	case files > MaxFiles:
		return words.Error("skill.more-limit-files", MaxFiles)
	}
	return nil
}

// Write creates dir with the folder's files.
func (f Folder) Write(dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for path, file := range f {
		if err := file.Write(dir, path); err != nil {
			return err
		}
	}
	return nil
}

// Write creates the file at path in dir. If that fails, no part of it is left.
func (f File) Write(dir, path string) error {
	if !SafePath(path) {
		return words.Error("skill.not-safe-file-name", path)
	}
	full, mode := filepath.Join(dir, path), fs.FileMode(0o644)
	if f.Executable {
		mode = 0o755
	}
	if strings.Contains(path, "/") {
		if err := os.MkdirAll(filepath.Dir(full), 0o755); err != nil {
			return err
		}
	}
	err := os.WriteFile(full, f.Data, mode)
	if err != nil {
		_ = os.Remove(full)
	}
	return err
}

// InWritingOrder lists a skill's files with the main one last, so that no host finds it before those that it names.
func InWritingOrder[File any](folder map[string]File, main string) []string {
	paths := slices.Sorted(maps.Keys(folder))
	if at := slices.Index(paths, main); at >= 0 {
		return append(slices.Delete(paths, at, at+1), main)
	}
	return paths
}

// Lines returns each line with its file's name. A binary file is one line.
func (f Folder) Lines() map[string]bool {
	lines := map[string]bool{}
	for path, file := range f {
		content := string(file.Data)
		if !IsText(file.Data) {
			content = text.Hash(32, content)
		}
		for line := range strings.Lines(content) {
			if line = strings.TrimSpace(line); line != "" {
				lines[text.Hash(8, path)+line] = true
			}
		}
	}
	return lines
}
