package export

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

// workDir is a folder in which a person may have changed anything at any time.
type workDir struct {
	path string
	repo *repo.Repo
}

// inTheWay means that something which git does not hold lies at a path.
type inTheWay struct{ path string }

func (e *inTheWay) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *inTheWay) Wording() words.Text { return words.Of("export.own-stays-place", e.path) }

// expendable returns nil if nothing is lost when the file goes: there is none, or git holds
// it as one of the expected versions.
func (d workDir) expendable(file string, expected ...repo.Version) error {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(d.path, dir)); err == nil && !info.IsDir() {
			return &inTheWay{dir} // never write through a link
		}
	}
	full := filepath.Join(d.path, file)
	info, err := os.Lstat(full)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular() || info.Size() > skill.MaxFileBytes:
		return &inTheWay{file}
	}
	data, err := os.ReadFile(full)
	if err != nil {
		return err
	}
	found := repo.VersionOf(skill.File{Data: data}).Hash
	isExpected := slices.ContainsFunc(expected, func(v repo.Version) bool { return v.Hash == found })
	if isInGit := isExpected && d.repo.OnDisk(found); len(data) == 0 || isInGit {
		return nil
	}
	return &inTheWay{file}
}

// remove has take do away with a file if it is expendable, with the folders that it leaves empty.
func (d workDir) remove(file string, take func(full string) error, expected ...repo.Version) error {
	if !skill.SafePath(file) {
		return nil
	}
	if err := d.expendable(file, expected...); err != nil {
		return err
	}
	if err := take(filepath.Join(d.path, file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(file); dir != "." && os.Remove(filepath.Join(d.path, dir)) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}

// replace has put rename new content into place, if what is there is expendable.
func (d workDir) replace(file string, put func(full string) error, expected ...repo.Version) error {
	if err := d.expendable(file, expected...); err != nil {
		return err
	}
	full := filepath.Join(d.path, file)
	if err := os.MkdirAll(filepath.Dir(full), 0o755); err != nil {
		return err
	}
	return put(full)
}
