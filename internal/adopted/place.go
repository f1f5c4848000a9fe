package adopted

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/words"
)

// Place is a path where a skill's folder lay. How far a move has come is read from the disk, so any step can be run again.
type Place struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Tree is the part of the folder that git took.
	Tree string `json:"tree"`
	// Returned is set once the place is the person's own again.
	Returned bool `json:"returned,omitempty"`

	root home.Root
}

// WorkFolder lies beside a place while its folder is on the move. No host
// finds a skill there: Codex skips hidden folders, and the others look one level deep.
const WorkFolder = ".retro-moving"

func (p *Place) work(stage string) string {
	return filepath.Join(filepath.Dir(p.Path), WorkFolder, stage+"-"+filepath.Base(p.Path))
}

// Aside is where the original folder waits until the store has all of it.
func (p *Place) Aside() string { return p.work("original") }

// IsHalfMoved reports whether files still wait in Aside.
func (p *Place) IsHalfMoved() bool { return files.IsThere(p.Aside()) }

// Tidy removes what holds nothing of the person's.
func (p *Place) Tidy() {
	_, _ = os.Remove(p.work("link")), os.RemoveAll(p.work("copy"))
	_ = os.Remove(filepath.Dir(p.Aside())) // if it is empty
}

func (p *Place) inStore() string { return filepath.Join(p.root.Skills(), p.Name) }

// IsLinked reports whether retro's link lies there.
func (p *Place) IsLinked() bool {
	target, _ := os.Readlink(p.Path)
	return target == p.inStore()
}

// TryLink finds out, before anything has moved, whether a link can be left.
func (p *Place) TryLink() error {
	p.Tidy()
	defer p.Tidy()
	err := os.MkdirAll(filepath.Dir(p.Aside()), 0o700)
	if err == nil {
		err = files.Link(p.inStore(), p.work("link"))
	}
	if err != nil {
		return words.Error("adopted.no-link-can-made", filepath.Dir(p.Path), errors.Unwrap(err))
	}
	return nil
}

// Swap sets the folder aside and leaves a link.
func (p *Place) Swap() error {
	if err := os.MkdirAll(filepath.Dir(p.Aside()), 0o700); err != nil {
		return err
	}
	if err := files.Rename(p.Path, p.Aside()); err != nil {
		return err
	}
	if err := p.Link(); err != nil {
		return errors.Join(err, files.Rename(p.Aside(), p.Path))
	}
	return nil
}

// Link makes the link, unless something lies there or the folder around it is gone.
func (p *Place) Link() error {
	target, _ := os.Readlink(p.Path)
	namesAStore := strings.HasSuffix(filepath.ToSlash(target), "/skills/"+p.Name) && filepath.IsAbs(target)
	if rootHasMoved := namesAStore && !p.IsLinked() && !files.Exists(p.Path); rootHasMoved {
		_ = os.Remove(p.Path)
	}
	if files.IsThere(p.Path) || !files.Exists(filepath.Dir(p.Path)) {
		return nil
	}
	return files.Link(p.inStore(), p.Path)
}

// Unlink removes the link, and nothing else.
func (p *Place) Unlink() error {
	if !p.IsLinked() {
		return nil
	}
	return os.Remove(p.Path)
}

// CanTakeFolder reports whether PutBack has somewhere to put one.
func (p *Place) CanTakeFolder() bool {
	return p.IsLinked() || !files.IsThere(p.Path) && files.Exists(filepath.Dir(p.Path))
}

// PutBack replaces the link with a copy of the store's folder, local files and all.
func (p *Place) PutBack() error {
	p.Tidy()
	defer p.Tidy()
	if err := os.MkdirAll(filepath.Dir(p.Aside()), 0o700); err != nil {
		return err
	}
	if err := files.CopyTree(files.Real(p.inStore()), p.work("copy")); err != nil {
		return err
	}
	if err := p.Unlink(); err != nil {
		return err
	}
	return files.Rename(p.work("copy"), p.Path)
}
