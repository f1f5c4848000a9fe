// Package repo is git and nothing else: the only importer of go-git and the
// only caller of the git program.
//
// New objects stay in memory until a ref moves. A failed read is remembered
// and stops every later ref update, so callers need check only Err.
package repo

import (
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/words"
)

// Hash names an object. The zero value names none.
type Hash [20]byte

// IsZero reports whether h names nothing.
func (h Hash) IsZero() bool { return h == Hash{} }

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Short is the start of the hash.
func (h Hash) Short() string { return h.String()[:10] }

// MarshalText writes the hash in hex.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText reads a hash in hex.
func (h *Hash) UnmarshalText(encoded []byte) error {
	if len(encoded) != 2*len(h) {
		return words.Error("repo.not-sha-1-hash", encoded)
	}
	_, err := hex.Decode(h[:], encoded)
	return err
}

// GobEncode lets gob copy the hash whole, which is quicker than byte by byte.
func (h Hash) GobEncode() ([]byte, error) { return h[:], nil }

// GobDecode reads what GobEncode wrote.
func (h *Hash) GobDecode(data []byte) error {
	copy(h[:], data)
	return nil
}

// Repo is an open bare repository. It must not be shared between goroutines.
// It may be read without a lock, while other programs write to it or pack it.
type Repo struct {
	dir     string
	packs   *packs
	pending map[Hash]*pendingObject
	trees   map[Hash]tree
	err     error
}

// pendingObject is a new object that no ref leads to yet.
type pendingObject struct {
	contents
	refers []Hash
}

// Open opens the repository at dir. It reads nothing until it is asked to.
func Open(dir string) *Repo {
	return &Repo{dir: dir, packs: newPacks(dir), pending: map[Hash]*pendingObject{}, trees: map[Hash]tree{}}
}

// Reopen forgets what was read from disk, so that an object that git has pruned since is missed.
func (r *Repo) Reopen() {
	r.Close()
	r.packs = newPacks(r.dir)
	clear(r.trees)
}

// Close releases the open packs.
func (r *Repo) Close() { r.packs.close() }

func (r *Repo) gitDir() *dotgit.DotGit { return dotgit.New(osfs.New(r.dir)) }

// Create builds a repository aside, lets fill give it its branches, and moves it to dir.
func Create(dir string, fill func(*Repo) error) error {
	aside := filepath.Join(filepath.Dir(dir), files.TempPrefix+"repo")
	err := os.RemoveAll(aside)
	for _, sub := range []string{"objects/pack", "objects/info", "refs/heads", "refs/tags"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(aside, sub), 0o700))
	}
	// git's loose-objects task writes packs that go-git's storage cannot see.
	const config = "[core]\n\trepositoryformatversion = 0\n\tbare = true\n[maintenance \"loose-objects\"]\n\tenabled = false\n"
	if err == nil {
		err = errors.Join(files.Save(filepath.Join(aside, "config"), []byte(config)), files.Save(filepath.Join(aside, "HEAD"), []byte("ref: refs/heads/main\n")))
	}
	if err == nil {
		r := Open(aside)
		err = fill(r)
		r.Close()
	}
	if err != nil {
		return words.Error("repo.cannot-create-store", err)
	}
	if err := files.Rename(aside, dir); err != nil {
		return err
	}
	return files.Sync(filepath.Dir(dir))
}

// Err returns the first failed read.
func (r *Repo) Err() error { return r.err }

func (r *Repo) fail(h Hash, err error) {
	if r.err == nil {
		r.err = words.Error("repo.cannot-read-object", h.Short(), r.dir, err)
	}
}

func (r *Repo) put(kind plumbing.ObjectType, data []byte, refers []Hash) Hash {
	h := contents{kind, data}.hash()
	r.pending[h] = &pendingObject{contents{kind, data}, refers}
	return h
}

// putEncoded adds a tree or a commit. One that go-git refuses to encode stops every later ref update.
func (r *Repo) putEncoded(encode func(plumbing.EncodedObject) error, refers []Hash) Hash {
	o := &plumbing.MemoryObject{}
	if err := encode(o); err != nil && r.err == nil {
		r.err = words.Error("repo.cannot-make", o.Type(), r.dir, err)
	}
	made, _ := contentsOf(o) // from memory
	return r.put(made.kind, made.data, refers)
}

// Ref returns where a full ref name points, or zero if it does not exist.
func (r *Repo) Ref(name string) (Hash, error) {
	ref, err := r.gitDir().Ref(plumbing.ReferenceName(name))
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return Hash{}, nil
	} else if err != nil {
		return Hash{}, words.Error("repo.cannot-read", strings.TrimPrefix(name, "refs/heads/"), r.dir, err)
	}
	return Hash(ref.Hash()), nil
}
