package repo

import (
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/retro/retro/internal/skill"
)

// Version names one file's content. The zero value stands for no file.
type Version struct {
	Hash       Hash
	Executable bool
}

// IsZero reports whether v stands for no file.
func (v Version) IsZero() bool { return v.Hash.IsZero() }

// VersionOf names a file's content without storing it.
func VersionOf(file skill.File) Version {
	return Version{contents{plumbing.BlobObject, file.Data}.hash(), file.Executable}
}

// Versions is a folder's files by slash-separated path.
type Versions map[string]Version

// Versions lists the regular files of a tree, and reads none of them.
func (r *Repo) Versions(tree Hash) Versions {
	versions := Versions{}
	r.Diff(Hash{}, tree, func(path string, _, e Entry) bool {
		if e.IsFile() {
			versions[path] = Version{e.Hash, e.mode == filemode.Executable}
		}
		return len(versions) <= skill.MaxFiles
	})
	return versions
}

// PutVersion stores a file's content.
func (r *Repo) PutVersion(file skill.File) Version {
	return Version{r.put(plumbing.BlobObject, file.Data, nil), file.Executable}
}

// File reads a version. One that the repository does not have reads as empty.
func (r *Repo) File(v Version) skill.File {
	if v.IsZero() || !r.Has(v.Hash) {
		return skill.File{}
	}
	return skill.File{Data: r.Blob(v.Hash), Executable: v.Executable}
}

// PutVersions returns the tree of files whose contents the repository has.
func (r *Repo) PutVersions(versions Versions) Hash {
	edits := Edits{}
	for path, v := range versions {
		if v.Executable {
			edits[path] = Entry{Hash: v.Hash, mode: filemode.Executable}
		} else if !v.IsZero() {
			edits[path] = Entry{Hash: v.Hash, mode: filemode.Regular}
		}
	}
	return r.Apply(Hash{}, edits)
}

// OnDisk reports whether the object has been written, and is not only waiting in memory.
func (r *Repo) OnDisk(h Hash) bool {
	_, err := r.stored(h)
	return err == nil
}
