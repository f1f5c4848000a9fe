package skill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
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

// Budget checks a folder's files against the limits before any is read.
type Budget struct {
	bytes int64
	names map[string]bool
}

// Admit refuses a file that is too large or that could not be written safely on every system.
func (b *Budget) Admit(path string, size int64) error {
	for part := range strings.SplitSeq(path, "/") {
		stem, _, _ := strings.Cut(strings.ToLower(part), ".")
		if part == "" || strings.HasSuffix(part, ".") || strings.HasSuffix(part, " ") || strings.EqualFold(part, ".git") || strings.EqualFold(part, "git~1") ||
			reservedOnWindows(stem) || strings.ContainsFunc(part, func(r rune) bool { return r < ' ' || strings.ContainsRune(`\:`, r) }) {
			return fmt.Errorf("%q is not a safe file name", path)
		}
	}
	if b.names == nil {
		b.names = map[string]bool{}
	}
	folded := strings.ToLower(path)
	switch b.bytes += size; {
	case b.names[folded]:
		return fmt.Errorf("%q differs from another file only by letter case", path)
	case size > MaxFileBytes:
		return fmt.Errorf("%s is larger than the limit of %d MB for a file", path, MaxFileBytes>>20)
	case b.bytes > MaxFolderBytes:
		return fmt.Errorf("with %s it is larger than the limit of %d MB for a skill", path, MaxFolderBytes>>20)
	case len(b.names) >= MaxFiles:
		return fmt.Errorf("it has more than the limit of %d files", MaxFiles)
	}
	b.names[folded] = true
	return nil
}

func reservedOnWindows(name string) bool {
	return pattern.OneOf(name, "con prn aux nul") || len(name) == 4 && pattern.OneOf(name[:3], "com lpt") && '1' <= name[3] && name[3] <= '9'
}

// Litter reports whether a file or folder is left by editors and tools, and is no part of a skill.
func Litter(name string) bool {
	return pattern.OneOf(name, ".git .DS_Store Thumbs.db __pycache__ node_modules") || strings.HasSuffix(name, "~") ||
		strings.HasSuffix(name, ".swp") || strings.HasPrefix(name, ".#") || strings.HasPrefix(name, files.TempPrefix)
}

// ReadFolder reads dir. leaveOut, if not nil, names subfolders that are not part of it.
func ReadFolder(dir string, leaveOut func(dir string) bool) (Folder, error) {
	folder, budget := Folder{}, Budget{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		full := filepath.Join(dir, path)
		switch {
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", full, errors.Unwrap(err))
		case path == ".":
			return nil
		case entry.IsDir() && (Litter(entry.Name()) || leaveOut != nil && leaveOut(full)):
			return fs.SkipDir
		case entry.IsDir() || Litter(entry.Name()):
			return nil
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is a link or a special file", path)
		}
		info, err := entry.Info()
		if err == nil {
			err = budget.Admit(path, info.Size())
		}
		if err != nil {
			return err
		}
		data, err := os.ReadFile(full)
		folder[path] = File{data, info.Mode()&0o100 != 0 && runtime.GOOS != "windows"}
		return err
	})
	return folder, err
}

// Write creates dir with the folder's files. Their paths must have passed a Budget.
func (f Folder) Write(dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for path, file := range f {
		if !filepath.IsLocal(path) {
			return fmt.Errorf("%q is not a safe file name", path)
		}
		full, mode := filepath.Join(dir, path), fs.FileMode(0o644)
		if file.Executable {
			mode = 0o755
		}
		if strings.Contains(path, "/") {
			if err := os.MkdirAll(filepath.Dir(full), 0o755); err != nil {
				return err
			}
		}
		if err := os.WriteFile(full, file.Data, mode); err != nil {
			return err
		}
	}
	return nil
}
