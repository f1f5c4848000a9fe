package repo

import (
	"errors"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
)

// PutFolder stores a skill's files and returns their tree.
func (r *Repo) PutFolder(folder skill.Folder) Hash {
	edits := Edits{}
	for path, file := range folder {
		if r.PutFile(edits, path, file.Data); file.Executable {
			edits[path] = Entry{Hash: edits[path].Hash, mode: filemode.Executable}
		}
	}
	return r.Apply(Hash{}, edits)
}

// Folder reads a skill's files. It refuses links, unsafe names, malformed trees and
// anything past the limits. A refusal concerns this folder alone, and leaves Err as it is.
func (r *Repo) Folder(tree Hash) (skill.Folder, error) {
	reader := folderReader{repo: r, files: skill.Folder{}}
	refusal := reader.addTree("", tree)
	return reader.files, errors.Join(refusal, r.err)
}

type folderReader struct {
	repo    *Repo
	files   skill.Folder
	budget  skill.Budget
	folders int
}

func (f *folderReader) addTree(prefix string, h Hash) error {
	t := f.repo.tree(h)
	switch {
	case t.malformed != nil:
		return words.Error("repo.git-cannot-read-folder", "./"+prefix, t.malformed)
	case t.wasUnsorted:
		return words.Error("repo.names-folder-not-git", "./"+prefix)
	}
	seen := map[string]bool{}
	for _, e := range t.entries {
		if seen[e.Name] {
			return words.Error("repo.there-twice", prefix+e.Name)
		}
		seen[e.Name] = true
		if err := f.add(prefix+e.Name, e); err != nil {
			return err
		}
	}
	return nil
}

func (f *folderReader) add(path string, e Entry) error {
	switch {
	case strings.Contains(e.Name, "/"):
		return words.Error("repo.not-safe-file-name", path)
	case e.IsDir():
		if f.folders++; f.folders > skill.MaxFiles {
			return words.Error("repo.more-limit-folders", skill.MaxFiles)
		}
		return f.addTree(path+"/", e.Hash)
	case !e.IsFile():
		return words.Error("repo.link-submodule", path)
	}
	// The size is asked first, so that a huge file is never read.
	if err := f.budget.Admit(path, f.repo.sizeOf(e.Hash)); err != nil {
		return err
	}
	f.files[path] = skill.File{Data: f.repo.Blob(e.Hash), Executable: e.mode == filemode.Executable}
	return nil
}

// ReadFile reads one file of a skill, unless it is missing or past the limits.
func (r *Repo) ReadFile(tree Hash, path string) ([]byte, error) {
	reader, e := folderReader{repo: r, files: skill.Folder{}}, r.Lookup(tree, path)
	if !e.IsFile() {
		return nil, words.Error("repo.missing", path)
	}
	err := reader.add(path, e)
	return reader.files[path].Data, err
}
