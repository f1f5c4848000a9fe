package review

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
)

// exported is a folder as retro last wrote or read it.
type exported struct {
	Tree  repo.Hash
	Paths []string // its files and subfolders
	Stamp uint64   // of their sizes and times
}

// stamp sums up the sizes, times and modes of an exported folder; 0 means that part of it is missing.
func (s *Store) stamp(name string, paths []string) uint64 {
	var sum uint64
	folder := folderPath(name)
	for i := -1; i < len(paths); i++ {
		file := folder
		if i >= 0 {
			file += "/" + paths[i]
		}
		modified, size, mode, err := stat(s.rootDir, file)
		if err != nil {
			return 0
		}
		sum = (sum*1099511628211+uint64(modified))*1099511628211 + uint64(size)<<32 + uint64(mode)
	}
	return sum | 1
}

func pathsOf(folder skill.Folder) []string {
	paths := map[string]bool{}
	for name := range folder {
		for ; name != "."; name = path.Dir(name) {
			paths[name] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

func (s *Store) dirOf(name string) string {
	return string(s.Root) + string(filepath.Separator) + filepath.FromSlash(folderPath(name))
}

// inParallel runs work for 0 to n-1 on every core.
func inParallel(n int, work func(i int) error) error {
	var group errgroup.Group
	workers := min(runtime.GOMAXPROCS(0), n/16+1)
	for w := range workers {
		group.Go(func() error {
			for i := w; i < n; i += workers {
				if err := work(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// touched lists the exported folders that may have changed, and those that retro did not export.
func (s *Store) touched() []string {
	names := slices.Collect(maps.Keys(s.Exported))
	known := len(names)
	if _, ours := s.Exported[Checklists]; !ours && files.Exists(s.Root.Checklists()) {
		names = append(names, Checklists)
	}
	if dir, err := os.Open(s.Root.Skills()); err == nil {
		present, _ := dir.Readdirnames(0)
		_ = dir.Close()
		for _, name := range present {
			if _, ours := s.Exported[name]; !ours && name[0] != '.' && name != Checklists {
				names = append(names, name)
			}
		}
	}
	_ = inParallel(known, func(i int) error {
		if e := s.Exported[names[i]]; e.Stamp == s.stamp(names[i], e.Paths) {
			names[i] = ""
		}
		return nil
	})
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	slices.Sort(names)
	return names
}

// adoptEdits commits what people changed under the root by hand. A folder is
// a hand edit only if it matches neither the last export nor main.
func (s *Store) adoptEdits() error {
	var deleted []*Skill
	for _, name := range s.touched() {
		sk, last := s.skillNamed(name), s.Exported[name]
		info, err := os.Lstat(s.dirOf(name))
		if errors.Is(err, fs.ErrNotExist) {
			if sk.Live() && sk.Tree == last.Tree && name != Checklists {
				deleted = append(deleted, sk)
			}
			delete(s.Exported, name)
			s.dirty = true
			continue
		}
		var folder skill.Folder
		switch {
		case err != nil:
		case !info.IsDir():
			err = errors.New("it is not a folder")
		case !skill.ValidName(name):
			err = errors.New("its name is not lower-case words joined by hyphens")
		default:
			folder, err = skill.ReadFolder(s.dirOf(name), nil)
		}
		if err != nil {
			s.Strays[name] = err.Error()
			continue
		}
		s.adopt(sk, folder, last.Tree)
	}
	// One folder gone is a decision; several at once are an accident, and come back.
	if len(deleted) == 1 && files.Exists(s.Root.Skills()) && !s.Rebuild {
		s.remove(deleted[0], forgetting, "Its folder was deleted by hand.", deleted[0].Record)
	}
	return s.git.Err()
}

func (s *Store) adopt(sk *Skill, folder skill.Folder, lastExported repo.Hash) {
	if runtime.GOOS == "windows" { // which keeps no executable bit
		old, _ := s.git.Folder(sk.Tree)
		for name, file := range folder {
			folder[name] = skill.File{Data: file.Data, Executable: old[name].Executable}
		}
	}
	tree, paths := s.git.PutFolder(folder), pathsOf(folder)
	if tree.IsZero() && !sk.Live() { // perhaps a person's skill in the making
		return
	}
	s.Exported[sk.Name], s.dirty = exported{tree, paths, s.stamp(sk.Name, paths)}, true
	main, hasMain := folder[skill.MainFile]
	// A power cut can leave an exported file empty, and that is nobody's edit.
	if tree == sk.Tree || tree == lastExported || tree.IsZero() || !sk.Live() && tree == sk.Last && lastExported.IsZero() && s.Settled == "" || hasMain && len(main.Data) == 0 && sk.Live() {
		return
	}
	record := sk.Record
	if !sk.Live() {
		record = Record{Origin: Person, Promoted: s.now.UnixMilli(), Proposal: sk.Proposal, Synced: sk.Synced}
	}
	s.put(sk.Name, tree, record)
	s.commitMain(change{action: "edit", subject: "Keep a hand edit of " + sk.Name, names: []string{sk.Name}})
}

// export makes the folders under the root match main.
func (s *Store) export() error {
	type job struct {
		name   string
		tree   repo.Hash
		folder skill.Folder
		done   exported
	}
	var jobs []*job
	consider := func(name string, tree repo.Hash) {
		last, ours := s.Exported[name]
		if _, stray := s.Strays[name]; last.Tree == tree || stray || ours && last.Stamp != s.stamp(name, last.Paths) {
			return // current, or changed by a person since this command began
		}
		folder, err := s.git.Folder(tree)
		if err != nil || !skill.ValidName(name) {
			s.Strays[name] = fmt.Sprintf("it cannot be exported: %v", errors.Join(err, errors.New(s.skillNamed(name).Fault)))
			return
		}
		jobs = append(jobs, &job{name: name, tree: tree, folder: folder})
	}
	for name, sk := range s.Skills {
		consider(name, sk.Tree)
	}
	for name := range s.Exported {
		if s.Skills[name] == nil {
			consider(name, repo.Hash{})
		}
	}
	if len(jobs) == 0 || s.git.Err() != nil {
		return s.git.Err()
	}
	stage := s.Root.State("stage")
	if err := errors.Join(os.RemoveAll(stage), os.MkdirAll(stage, 0o700), os.MkdirAll(s.Root.Skills(), 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	err := inParallel(len(jobs), func(i int) (err error) {
		j := jobs[i]
		_, replaces := s.Exported[j.name]
		if err = swapIn(j.folder, s.dirOf(j.name), filepath.Join(stage, j.name), replaces); err != nil {
			return fmt.Errorf("cannot export %s: %w", j.name, err)
		}
		j.done = exported{j.tree, pathsOf(j.folder), 0}
		j.done.Stamp = s.stamp(j.name, j.done.Paths)
		return nil
	})
	for _, j := range jobs {
		if s.Exported[j.name] = j.done; j.tree.IsZero() {
			delete(s.Exported, j.name)
		}
	}
	s.dirty = true
	return err
}

// swapIn replaces dir by renames only, so that no host ever sees half a skill.
func swapIn(folder skill.Folder, dir, staged string, replaces bool) error {
	if len(folder) > 0 {
		if err := folder.Write(staged); err != nil {
			return err
		}
	}
	if replaces {
		if err := files.Rename(dir, staged+".old"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if len(folder) == 0 {
		return nil
	}
	return files.Rename(staged, dir)
}
