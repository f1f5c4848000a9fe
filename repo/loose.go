package repo

import (
	"crypto/sha1"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/retro/retro/internal/files"
)

func (c contents) looseHeader() []byte { return fmt.Appendf(nil, "%s %d\x00", c.kind, len(c.data)) }

func (c contents) hash() Hash {
	sum := sha1.New()
	sum.Write(c.looseHeader())
	sum.Write(c.data)
	return Hash(sum.Sum(nil))
}

// writeLoose writes side by side, so that the filesystem can serve many syncs with one flush.
// go-git's own writer never syncs, hashes each object again and cannot be told to compress quickly.
func (r *Repo) writeLoose(batch []Hash) error {
	var group errgroup.Group
	group.SetLimit(16)
	for _, h := range batch {
		path := filepath.Join(r.dir, "objects", h.String()[:2], h.String()[2:])
		if o := r.pending[h]; !files.Exists(path) {
			group.Go(func() error { return r.saveLoose(path, appendDeflated(nil, o.looseHeader(), o.data)) })
		}
	}
	return group.Wait()
}

func (r *Repo) saveLoose(path string, deflated []byte) error {
	if err := os.MkdirAll(r.packs.dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(r.packs.dir, "tmp_obj_") // by this name, "git gc" clears away what a kill leaves
	if err != nil {
		return err
	}
	_, err = f.Write(deflated)
	if err = errors.Join(err, f.Close(), files.Sync(f.Name())); err == nil {
		err = moveBesideGC(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// moveBesideGC allows for "git gc", which removes a folder the moment it is empty:
// before the rename, or after it if a pack has the object too.
func moveBesideGC(from, to string) error {
	err := os.ErrNotExist
	for try := 0; errors.Is(err, os.ErrNotExist) && try < 6; try++ {
		if err = os.MkdirAll(filepath.Dir(to), 0o700); err == nil {
			err = files.Rename(from, to)
		}
	}
	if err != nil {
		return err
	}
	if err := files.Sync(filepath.Dir(to)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}
