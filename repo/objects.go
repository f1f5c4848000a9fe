package repo

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"github.com/retro/retro/internal/words"
)

// contents is an object in memory.
type contents struct {
	kind plumbing.ObjectType
	data []byte
}

// diskObject is an object that has been found. It stays readable until "git gc" moves it.
type diskObject interface {
	size() (int64, error)
	read() (contents, error)
}

// maxSearches bounds the search for one object, which starts again whenever the packs change under it.
const maxSearches = 20

// onDisk finds an object and hands it to use.
//
// Readers hold no lock, so "git gc" may move the object at any moment. It writes
// the new place before it deletes the old one, so the object is missing only if
// a whole search fails while the list of packs stands still.
func (r *Repo) onDisk(h Hash, use func(diskObject) error) error {
	var err error
	for search := range maxSearches {
		if err = r.search(h, use); err == nil {
			return nil
		}
		changed, listErr := r.packs.refresh()
		if listErr != nil {
			return listErr
		}
		// One listing can miss both a pack that is going and the one that replaces it.
		if !changed && search > 0 {
			break
		}
	}
	return err
}

// search tries each place that may hold the object, the cheapest first.
func (r *Repo) search(h Hash, use func(diskObject) error) error {
	failure := plumbing.ErrObjectNotFound
	works := func(o diskObject) bool {
		err := use(o)
		if absent := errors.Is(err, plumbing.ErrObjectNotFound) || errors.Is(err, fs.ErrNotExist); err != nil && !absent {
			failure = err // a second copy may still be sound
		}
		return err == nil
	}
	inOpenPack := func(p *pack) bool { return p.isOpen() && works(packedObject{p, h}) }
	inClosedPack := func(p *pack) bool { return !p.isOpen() && works(packedObject{p, h}) }
	name := h.String()
	switch {
	case slices.ContainsFunc(r.packs.list, inOpenPack):
	case works(looseObject(filepath.Join(r.dir, "objects", name[:2], name[2:]))):
	case slices.ContainsFunc(r.packs.list, inClosedPack):
	default:
		return failure
	}
	return nil
}

// stored returns the size of an object that has been written.
func (r *Repo) stored(h Hash) (size int64, err error) {
	err = r.onDisk(h, func(o diskObject) (err error) {
		size, err = o.size()
		return err
	})
	return size, err
}

// Has reports whether the object can be read.
func (r *Repo) Has(h Hash) bool {
	if r.pending[h] != nil {
		return true
	}
	_, err := r.stored(h)
	return err == nil
}

// sizeOf tells an object's size without reading it, and remembers a failure.
func (r *Repo) sizeOf(h Hash) int64 {
	if o := r.pending[h]; o != nil {
		return int64(len(o.data))
	}
	size, err := r.stored(h)
	if err != nil {
		r.fail(h, err)
	}
	return size
}

// read returns an object, and remembers a failure.
func (r *Repo) read(h Hash) (found contents) {
	if o := r.pending[h]; o != nil {
		return o.contents
	}
	err := r.onDisk(h, func(o diskObject) (err error) {
		found, err = o.read()
		return err
	})
	if err != nil {
		r.fail(h, err)
		return contents{}
	}
	return found
}

// Blob returns an object's contents, or nil for the zero hash.
func (r *Repo) Blob(h Hash) []byte {
	if h.IsZero() {
		return nil
	}
	return r.read(h).data
}

// looseObject is the path of an object's own file.
type looseObject string

func (o looseObject) open(use func(kind plumbing.ObjectType, size int64, body io.Reader) error) error {
	file, err := os.Open(string(o))
	if err != nil {
		return err
	}
	defer file.Close()
	body, err := objfile.NewReader(file)
	if err != nil {
		return err
	}
	defer body.Close()
	kind, size, err := body.Header()
	if err != nil {
		return err
	}
	return use(kind, size, body)
}

func (o looseObject) size() (size int64, err error) {
	err = o.open(func(_ plumbing.ObjectType, stated int64, _ io.Reader) error {
		size = stated
		return nil
	})
	return size, err
}

func (o looseObject) read() (found contents, err error) {
	err = o.open(func(kind plumbing.ObjectType, size int64, body io.Reader) error {
		data, err := io.ReadAll(body) // to the end, where zlib has its checksum
		if err == nil && int64(len(data)) != size {
			err = words.Error("repo.bytes-should", len(data), size)
		}
		found = contents{kind, data}
		return err
	})
	return found, err
}

// encoded gives go-git an object whose hash is known, so that it does not compute it again.
type encoded struct {
	plumbing.MemoryObject
	hash Hash
}

func (o *encoded) Hash() plumbing.Hash { return plumbing.Hash(o.hash) }

func (c contents) encoded(h Hash) *encoded {
	o := &encoded{hash: h}
	o.SetType(c.kind)
	_, _ = o.Write(c.data) // into memory
	return o
}

func contentsOf(o plumbing.EncodedObject) (contents, error) {
	body, err := o.Reader()
	if err != nil {
		return contents{}, err
	}
	defer body.Close()
	data := make([]byte, o.Size())
	_, err = io.ReadFull(body, data)
	return contents{o.Type(), data}, err
}
