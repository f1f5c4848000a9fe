package files

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// IsThere reports whether anything lies at path, be it a link that leads nowhere.
func IsThere(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Within reports whether path is dir or lies below it, by their spelling.
func Within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Real resolves the links in as much of path as exists.
func Real(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// CheckoutAround returns the top of the git checkout that dir is or lies in, or "".
func CheckoutAround(dir string) string {
	for !Exists(filepath.Join(dir, ".git")) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// Move renames a file or folder, also onto another file system. There it is copied to staged,
// which must be on the target's, and the source goes only once the whole copy is in place.
func Move(from, to, staged string) error {
	if Rename(from, to) == nil {
		return nil
	}
	defer os.RemoveAll(staged)
	if err := errors.Join(os.RemoveAll(staged), CopyTree(from, staged)); err != nil {
		return err
	}
	if err := errors.Join(Rename(staged, to), Sync(filepath.Dir(to))); err != nil {
		return err
	}
	return os.RemoveAll(from)
}

// CopyTree durably copies a file, link or folder with its modes and times. Sockets and pipes hold nothing, and are left out.
func CopyTree(from, to string) error {
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	case info.IsDir():
		err = copyFolder(from, to)
	case info.Mode().IsRegular():
		err = copyFile(from, to)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(os.Chmod(to, info.Mode().Perm()), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func copyFolder(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := CopyTree(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return Sync(to)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, flush(target), target.Close())
}

// Holds reports whether whole has every file and link of part, alike, so that nothing is lost when part goes.
func Holds(whole, part string) bool {
	return filepath.WalkDir(part, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		relative, _ := filepath.Rel(part, path)
		ours, err := fingerprint(path)
		theirs, theirErr := fingerprint(filepath.Join(whole, relative))
		if err != nil || theirErr != nil || !bytes.Equal(ours, theirs) {
			return fs.ErrNotExist
		}
		return nil
	}) == nil
}

func fingerprint(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		target, err := os.Readlink(path)
		return []byte("link to " + target), err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return sum.Sum(nil), err
}
