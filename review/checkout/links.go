package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/words"
)

// Claude Code reads only its own folder, so each skill gets a relative link there.

func linkPath(name string) string { return path.Join(exported.LinksDir, name) }

func linkTarget(name string) string {
	return filepath.FromSlash(path.Join("../..", exported.SkillsDir, name))
}

// hasPlainLinksDir is false if the folder, or the one above it, is a link or a file.
func (c *Checkout) hasPlainLinksDir() bool {
	for _, dir := range []string{path.Dir(exported.LinksDir), exported.LinksDir} {
		if info, err := os.Lstat(c.abs(dir)); err == nil && !info.IsDir() {
			return false
		}
	}
	return true
}

func (r *run) link(name string) {
	row, link := Row{Name: name, Path: linkPath(name), Result: Written}, r.abs(linkPath(name))
	switch _, err := os.Lstat(link); {
	case resolved(link) == resolved(r.skillDir(name)):
		return
	case !r.hasPlainLinksDir():
		row.Result, row.Detail = LeftAlone, words.Of("checkout.not-plain-folder-claude", exported.LinksDir)
	case !errors.Is(err, fs.ErrNotExist):
		row.Result, row.Detail = LeftAlone, words.Of("checkout.retro-did-not-write-claude")
	}
	r.carryOut(func() error {
		if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
			return err
		}
		return os.Symlink(linkTarget(name), link)
	}, row)
}

func (r *run) unlink(name string) {
	link := r.abs(linkPath(name))
	if target, _ := os.Readlink(link); target != linkTarget(name) || !r.hasPlainLinksDir() {
		return
	}
	r.carryOut(func() error {
		defer removeIfEmpty(filepath.Dir(link), r.top)
		return os.Remove(link)
	}, Row{Name: name, Path: linkPath(name), Result: Removed})
}
