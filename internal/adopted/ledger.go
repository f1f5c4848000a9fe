// Package adopted remembers where skills were adopted from, and swaps folders and links there.
package adopted

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/words"
)

// Ledger lists the places that skills were adopted from. It is this machine's own, so git does not hold it.
type Ledger struct {
	Places []*Place `json:"places"`
	// Refused holds when each folder that could not be adopted was last changed, so that it is not suggested again.
	Refused map[string]int64 `json:"refused,omitempty"`

	root home.Root
}

const ledgerFile = "adopted.json"

// Read returns the ledger, which is empty if it cannot be read.
func Read(root home.Root) (*Ledger, error) {
	l := &Ledger{root: root}
	if err := files.ReadJSON(root.Path(ledgerFile), l); err != nil {
		return &Ledger{root: root}, err
	}
	l.Places = slices.DeleteFunc(l.Places, func(p *Place) bool { return p == nil })
	for _, p := range l.Places {
		p.root = root
	}
	for _, p := range l.Places {
		l.followRename(p)
	}
	return l, nil
}

// followRename moves a place to the name that a person has given its link.
func (l *Ledger) followRename(p *Place) {
	if p.Returned || files.IsThere(p.Path) || p.IsHalfMoved() {
		return
	}
	entries, _ := os.ReadDir(filepath.Dir(p.Path))
	for _, entry := range entries {
		renamed := l.NewPlace(p.Name, filepath.Join(filepath.Dir(p.Path), entry.Name()))
		if entry.Type()&fs.ModeSymlink != 0 && renamed.IsLinked() && l.At(renamed.Path) == nil {
			p.Path = renamed.Path
			return
		}
	}
}

// Save replaces the ledger. The caller holds the store's lock.
func (l *Ledger) Save() error { return files.Save(l.root.Path(ledgerFile), files.JSON(l)) }

// NewPlace returns a place that is not in the ledger yet.
func (l *Ledger) NewPlace(name, path string) *Place {
	return &Place{Name: name, Path: path, root: l.root}
}

// Add records a place, instead of whatever was adopted from there before.
func (l *Ledger) Add(place *Place) {
	l.Places = append(slices.DeleteFunc(l.Places, func(p *Place) bool { return p.Path == place.Path }), place)
}

// At returns the place with that path, or nil.
func (l *Ledger) At(path string) *Place {
	if at := slices.IndexFunc(l.Places, func(p *Place) bool { return p.Path == path }); at >= 0 {
		return l.Places[at]
	}
	return nil
}

// LinksTo lists the links through which hosts get a skill even while it is withheld.
func LinksTo(root home.Root, name string) (paths []string) {
	l, _ := Read(root) // doctor reports a ledger that is spoilt
	for _, p := range l.Places {
		if p.Name == name && p.IsLinked() {
			paths = append(paths, p.Path)
		}
	}
	return paths
}

// WhoGoesWithout starts a sentence on a withheld skill, which it calls by the word it.
func WhoGoesWithout(root home.Root, name string, it any) words.Text {
	if len(LinksTo(root, name)) > 0 {
		return words.Of("adopted.stays-linked-where-adopted", it)
	}
	return words.Of("adopted.hosts-do-not-get", it)
}
