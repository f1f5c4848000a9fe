package repo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"path"
	"sort"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// go-git decodes every pack's whole index before its first read, which costs
// most commands more than all their reads do. So the first few objects are
// found by searching the index files in place.
const (
	maxSearches = 100

	idxHeader  = "\xfftOc\x00\x00\x00\x02"
	idxHashes  = len(idxHeader) + 4*256 // after the table of counts by first byte
	hashLength = len(Hash{})
)

// searchedIndex is as much of a version 2 pack index as reading an object needs.
type searchedIndex struct {
	idxfile.Index
	file billy.File
	head [idxHashes]byte
}

func (x *searchedIndex) countUpTo(first int) int {
	if first < 0 {
		return 0
	}
	return int(binary.BigEndian.Uint32(x.head[len(idxHeader)+4*first:]))
}

func (x *searchedIndex) FindOffset(h plumbing.Hash) (int64, error) {
	var found Hash
	var err error
	from, to := x.countUpTo(int(h[0])-1), x.countUpTo(int(h[0]))
	at, exists := sort.Find(to-from, func(i int) int {
		_, failed := x.file.ReadAt(found[:], int64(idxHashes+(from+i)*hashLength))
		err = errors.Join(err, failed)
		return bytes.Compare(h[:], found[:])
	})
	if err != nil || !exists {
		return 0, plumbing.ErrObjectNotFound
	}
	var offset [4]byte
	if _, err := x.file.ReadAt(offset[:], int64(idxHashes+x.countUpTo(255)*(hashLength+4)+4*(from+at))); err != nil || offset[0] >= 0x80 {
		return 0, plumbing.ErrObjectNotFound // offsets past 2 GB are left to go-git
	}
	return int64(binary.BigEndian.Uint32(offset[:])), nil
}

// FindHash is asked only for the cache key of a delta's base, and no cached object has the zero hash.
func (x *searchedIndex) FindHash(int64) (plumbing.Hash, error) { return plumbing.ZeroHash, nil }

func (r *Repo) openPacks(fs billy.Filesystem, objects cache.Object) (packs []*packfile.Packfile) {
	entries, _ := fs.ReadDir("objects/pack")
	for _, entry := range entries {
		name, isPack := strings.CutSuffix(path.Join("objects/pack", entry.Name()), ".pack")
		if !isPack {
			continue
		}
		idx, err := fs.Open(name + ".idx")
		if err != nil {
			continue
		}
		x := &searchedIndex{file: idx}
		r.opened = append(r.opened, idx)
		if _, err := io.ReadFull(idx, x.head[:]); err != nil || !bytes.HasPrefix(x.head[:], []byte(idxHeader)) {
			continue
		}
		if pack, err := fs.Open(name + ".pack"); err == nil {
			r.opened, packs = append(r.opened, pack), append(packs, packfile.NewPackfileWithCache(x, fs, pack, objects, largeObject))
		}
	}
	return packs
}

// searchPacks returns nil when go-git's own look-up should be used.
func (r *Repo) searchPacks(h Hash) plumbing.EncodedObject {
	if r.searches++; r.searches > maxSearches {
		return nil
	}
	for _, pack := range r.packs() {
		if o, err := pack.Get(plumbing.Hash(h)); err == nil {
			return o
		}
	}
	return nil
}
