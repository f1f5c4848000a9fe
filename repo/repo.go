// Package repo is git and nothing else: the only importer of go-git and the
// only caller of the git program.
//
// New objects stay in memory until a ref moves. A failed read is remembered
// and stops every later ref update, so callers need check only Err.
package repo

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/retro/retro/internal/files"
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
		return fmt.Errorf("%q is not a SHA-1 hash", encoded)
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
type Repo struct {
	dir     string
	storage *filesystem.Storage
	pending map[Hash]*pendingObject
	trees   map[Hash][]Entry
	err     error

	packs    func() []*packfile.Packfile
	opened   []io.Closer
	searches int
}

type pendingObject struct {
	kind   plumbing.ObjectType
	data   []byte
	refers []Hash
}

// Open opens the repository at dir. It reads nothing until it is asked to.
func Open(dir string) *Repo {
	r := &Repo{dir: dir, pending: map[Hash]*pendingObject{}, trees: map[Hash][]Entry{}}
	r.Reopen()
	return r
}

// Reopen makes the repository see the packs that git has written since.
func (r *Repo) Reopen() {
	r.Close()
	fs, objects := durableFS{osfs.New(r.dir)}, cache.NewObjectLRU(16*cache.MiByte)
	r.storage = filesystem.NewStorageWithOptions(fs, objects, filesystem.Options{KeepDescriptors: true, LargeObjectThreshold: largeObject})
	r.packs = sync.OnceValue(func() []*packfile.Packfile { return r.openPacks(fs, objects) })
}

// largeObject is the size above which go-git streams an object.
const largeObject = 16 << 20

// Close releases the open packs.
func (r *Repo) Close() {
	if r.storage != nil {
		_ = r.storage.Close()
	}
	for _, file := range r.opened {
		_ = file.Close()
	}
	r.opened = nil
}

// Create builds a repository aside, lets fill give it its branches, and moves it to dir.
func Create(dir string, fill func(*Repo) error) error {
	aside := filepath.Join(filepath.Dir(dir), files.TempPrefix+"repo")
	err := os.RemoveAll(aside)
	for _, sub := range []string{"objects/pack", "objects/info", "refs/heads", "refs/tags"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(aside, sub), 0o700))
	}
	// git's loose-objects task writes packs that go-git cannot see.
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
		return fmt.Errorf("cannot create the store: %w", err)
	}
	return files.Rename(aside, dir)
}

// Err returns the first failed read.
func (r *Repo) Err() error { return r.err }

func (r *Repo) fail(h Hash, err error) {
	if r.err == nil {
		r.err = fmt.Errorf("cannot read object %s in %s: %w", h.Short(), r.dir, err)
	}
}

func (r *Repo) stored(h Hash) (plumbing.EncodedObject, error) {
	if o := r.searchPacks(h); o != nil {
		return o, nil
	}
	o, err := r.storage.EncodedObject(plumbing.AnyObject, plumbing.Hash(h))
	if err != nil { // someone's "git gc" may have moved it
		r.Reopen()
		o, err = r.storage.EncodedObject(plumbing.AnyObject, plumbing.Hash(h))
	}
	return o, err
}

// Has reports whether the object can be read.
func (r *Repo) Has(h Hash) bool {
	if r.pending[h] != nil {
		return true
	}
	_, err := r.stored(h)
	return err == nil
}

// Blob returns an object's contents, or nil for the zero hash.
func (r *Repo) Blob(h Hash) []byte {
	if h.IsZero() {
		return nil
	}
	if o := r.pending[h]; o != nil {
		return o.data
	}
	o, err := r.stored(h)
	if err != nil {
		r.fail(h, err)
		return nil
	}
	return r.contents(h, o)
}

func (r *Repo) contents(h Hash, o plumbing.EncodedObject) []byte {
	data := make([]byte, o.Size())
	reader, err := o.Reader()
	if err == nil {
		_, err = io.ReadFull(reader, data)
		_ = reader.Close()
	}
	if err != nil {
		r.fail(h, err)
		return nil
	}
	return data
}

func (r *Repo) put(kind plumbing.ObjectType, data []byte, refers []Hash) Hash {
	h := Hash(plumbing.ComputeHash(kind, data))
	r.pending[h] = &pendingObject{kind, data, refers}
	return h
}

func memoryObject(kind plumbing.ObjectType, data []byte) *plumbing.MemoryObject {
	o := &plumbing.MemoryObject{}
	o.SetType(kind)
	_, _ = o.Write(data) // into memory
	return o
}

// Ref returns where a full ref name points, or zero if it does not exist.
func (r *Repo) Ref(name string) (Hash, error) {
	ref, err := r.storage.Reference(plumbing.ReferenceName(name))
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return Hash{}, nil
	} else if err != nil {
		return Hash{}, fmt.Errorf("cannot read %s in %s: %w", strings.TrimPrefix(name, "refs/heads/"), r.dir, err)
	}
	return Hash(ref.Hash()), nil
}
