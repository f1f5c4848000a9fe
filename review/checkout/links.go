package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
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
	case r.isOriginalOf(name):
		row.Result, row.Detail = Updated, words.Of("checkout.original-becomes-link")
		r.carryOut(func() error { return r.replaceWithLink(name) }, row)
		return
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

// isOriginalOf reports whether Claude Code's folder has the one that a skill was added from, and nothing in it would be lost.
func (r *run) isOriginalOf(name string) bool {
	dir, sk := r.abs(linkPath(name)), r.view.Skill(name)
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !wasAddedFrom(sk, dir) {
		return false
	}
	listing, err := skill.List(dir, skill.ListOptions{})
	if err != nil || len(listing.Local) > 0 {
		return false
	}
	folder, err := listing.ReadWhole()
	isSameAs := func(version repo.Hash) bool {
		stored := exported.Render(r.view.FolderIfStored(version), exported.AsSkill)
		return len(stored.Files) > 0 && stored.Sum() == exported.Render(folder, exported.AsSkill).Sum()
	}
	return err == nil && (isSameAs(sk.Approved) || isSameAs(sk.Copied))
}

// replaceWithLink makes the link first, so that a system which allows none keeps the folder.
func (r *run) replaceWithLink(name string) error {
	path := r.abs(linkPath(name))
	return r.putInPlace(path, func(staged string) error {
		if err := os.Symlink(linkTarget(name), staged); err != nil {
			return err
		}
		return files.Rename(path, staged+"-"+name)
	})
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

func wasAddedFrom(sk *store.Skill, dir string) bool {
	main := resolved(filepath.Join(dir, skill.MainFile))
	saved, _ := files.ReadLimited(main, skill.MaxFileBytes)
	m, err := skill.MendAs(saved, sk.Name)
	return err == nil && sk.From == store.FromOf(main, m.OwnName())
}
