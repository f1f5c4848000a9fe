// Package hostskills knows the folders in which hosts look for a person's skills:
// what lies there, who manages it, and which links show each skill to each host once.
package hostskills

import (
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
)

// Folder is a user-level folder of skills. Several hosts may read one, under several names.
type Folder struct {
	Path      string   // with links resolved
	Spellings []string // as the hosts name it
	Hosts     []string
	DeepHosts []string // those that also look into its subfolders
}

// Folders is all of them.
type Folders []*Folder

// UserFolders returns those of every host, connected or not.
func UserFolders(connections setup.Connections) (all Folders) {
	for _, h := range hooks.Hosts {
		dirs := h.Skills.Dirs()
		if c := connections[h.Name]; c != nil && c.SkillsDir != "" {
			dirs = append(dirs, c.SkillsDir) // the host's variable may have been set only then
		}
		for _, dir := range dirs {
			f := all.At(dir)
			if f == nil {
				f = &Folder{Path: files.Real(dir)}
				all = append(all, f)
			}
			f.Spellings, f.Hosts = with(f.Spellings, dir), with(f.Hosts, h.Name)
			if h.Skills.Deep {
				f.DeepHosts = with(f.DeepHosts, h.Name)
			}
		}
	}
	return all
}

func with(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// At returns the folder that dir names, or nil.
func (all Folders) At(dir string) *Folder {
	real := files.Real(dir)
	if at := slices.IndexFunc(all, func(f *Folder) bool { return f.Path == real }); at >= 0 {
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

// HostsOf lists the hosts that load a skill which lies at path.
func (all Folders) HostsOf(path string) []string {
	switch f := all.around(path); {
	case f == nil:
		return nil
	case filepath.Dir(path) == f.Path:
		return f.Hosts
	default:
		return f.DeepHosts
	}
}
