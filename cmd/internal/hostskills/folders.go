// Package hostskills knows the folders in which hosts look for a person's skills:
// what lies there, who manages it, and which links show each skill to each host once.
package hostskills

import (
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
)

// Folder is a user-level folder of skills. Several hosts may read one, under several names.
type Folder struct {
	Path      string   // with links resolved
	Spellings []string // as the hosts name it
	readers   []reader
}

// reader is a host in one of its homes, which do not see each other's skills.
type reader struct {
	host   *host.Host
	ownDir string
}

func (r reader) looksDeep() bool { return r.host.Skills.Deep }

func (r reader) dirs() []string {
	dirs := r.host.Skills.Dirs()
	if r.ownDir == "" {
		return dirs
	}
	if at := slices.Index(dirs, r.host.SkillsDir()); at >= 0 {
		return slices.Replace(dirs, at, at+1, r.ownDir)
	}
	return append(dirs, r.ownDir)
}

// Folders is all of them.
type Folders []*Folder

// UserFolders returns those of every host, connected or not.
func UserFolders(connections setup.Connections) (all Folders) {
	for _, h := range Targets() {
		ownDirs := []string{""}
		if h.SkillsDir != nil {
			ownDirs = with(connections[h.Name].SkillsDirs(), h.SkillsDir())
		}
		for _, ownDir := range ownDirs {
			all.add(reader{h, ownDir})
		}
	}
	return all
}

func (all *Folders) add(r reader) {
	for _, dir := range r.dirs() {
		f := all.ensure(dir)
		f.Spellings, f.readers = with(f.Spellings, dir), with(f.readers, r)
	}
}

func (all *Folders) ensure(dir string) *Folder {
	f := all.At(dir)
	if f == nil {
		f = &Folder{Path: files.Real(dir)}
		*all = append(*all, f)
	}
	return f
}

func with[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// At returns the folder that dir names, or nil.
func (all Folders) At(dir string) *Folder {
	real := files.Real(dir) // which does not follow a junction
	if at := slices.IndexFunc(all, func(f *Folder) bool { return f.Path == real || files.Same(f.Path, real) }); at >= 0 {
		return all[at]
	}
	return nil
}

func (all Folders) around(path string) *Folder {
	if at := slices.IndexFunc(all, func(f *Folder) bool { return files.Within(f.Path, path) }); at >= 0 {
		return all[at]
	}
	return nil
}

func (all Folders) readersOf(path string) []reader {
	switch f := all.around(path); {
	case f == nil:
		return nil
	case filepath.Dir(path) == f.Path:
		return f.readers
	default:
		return slices.DeleteFunc(slices.Clone(f.readers), func(r reader) bool { return !r.looksDeep() })
	}
}

// HostsOf lists the hosts that load a skill which lies at path.
func (all Folders) HostsOf(path string) (names []string) {
	for _, r := range all.readersOf(path) {
		names = with(names, r.host.Name)
	}
	return names
}
