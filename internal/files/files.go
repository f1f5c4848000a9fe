// Package files reads and replaces whole files so that a kill never leaves half of one.
package files

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Replace swaps in a file that can be derived again, so it skips fsync.
func Replace(path string, data []byte) error {
	return swapIn(path, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
}

// Save durably writes a file that cannot be derived again. It follows a
// symbolic link and keeps the file's mode.
func Save(path string, data []byte) error {
	mode := fs.FileMode(0o600)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if target, err := os.Readlink(path); err == nil {
		return words.Error("files.links-does-not-exist", path, target)
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	err := swapIn(path, func(f *os.File) error {
		if _, err := f.Write(data); err != nil {
			return err
		}
		return errors.Join(f.Chmod(mode), flush(f))
	})
	if err != nil {
		return err
	}
	return Sync(filepath.Dir(path))
}

// swapIn lets fill write a private file beside path, and renames it to path.
func swapIn(path string, fill func(*os.File) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, TempPrefix+"*")
	if err != nil {
		return err
	}
	if err = errors.Join(fill(f), f.Close()); err == nil {
		err = Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
		return words.Error("files.cannot-write", path, err)
	}
	return nil
}

// TempPrefix starts the name of every file that is still being written.
const TempPrefix = ".retro-tmp-"

// ReadJSON fills v from path. A missing or blank file leaves v as it is.
func ReadJSON(path string, v any) error {
	data, err := ReadLimited(path, 16<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if data = text.Decode(data); isBlank(data) {
		return nil
	}
	if err := json.Unmarshal(data, v); err != nil {
		return words.Error("files.not-valid-json", path, err)
	}
	return nil
}

func isBlank(data []byte) bool {
	for _, c := range data {
		if c > ' ' || c == 0 {
			return false
		}
	}
	return true
}

// ReadLimited reads a file of at most limit bytes.
func ReadLimited(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if int64(len(data)) > limit {
		return nil, words.Error("files.larger-limit-kb", path, limit>>10)
	}
	return data, err
}

// Exists reports whether path names anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// WriteNew durably creates a file that must not exist yet.
func WriteNew(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, flush(f), f.Close())
}

// Same reports whether two paths lead to one file or folder.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
