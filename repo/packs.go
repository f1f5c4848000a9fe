package repo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// packs opens each pack with go-git's readers, and only when a search reaches it.
// go-git's own storage loads every index before its first read, and fails as a
// whole on a pack that git is still writing or already deleting.
type packs struct {
	dir   string
	list  []*pack // the smallest index first
	cache cache.Object
}

func newPacks(repoDir string) *packs {
	return &packs{dir: filepath.Join(repoDir, "objects", "pack"), cache: cache.NewObjectLRU(16 * cache.MiByte)}
}

// refresh brings the list up to date. The packs that are still there stay open.
func (ps *packs) refresh() (changed bool, err error) {
	entries, err := os.ReadDir(ps.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	gone := map[string]*pack{}
	for _, p := range ps.list {
		gone[p.name] = p
	}
	ps.list = nil
	for _, entry := range entries {
		name, isIndex := strings.CutSuffix(entry.Name(), ".idx")
		if !isIndex || strings.HasPrefix(name, ".") { // git's temporary packs begin with a dot
			continue
		}
		if known := gone[name]; known != nil {
			ps.list = append(ps.list, known)
			delete(gone, name)
		} else if info, err := entry.Info(); err == nil {
			ps.list, changed = append(ps.list, &pack{of: ps, name: name, indexSize: info.Size()}), true
		}
	}
	for _, p := range gone {
		p.close()
	}
	slices.SortFunc(ps.list, func(a, b *pack) int { return cmp.Compare(a.indexSize, b.indexSize) })
	return changed || len(gone) > 0, nil
}

func (ps *packs) close() {
	for _, p := range ps.list {
		p.close()
	}
	ps.list = nil
}

type pack struct {
	of        *packs
	name      string
	indexSize int64
	reader    *packfile.Packfile // nil until the pack is first searched
}

func (p *pack) isOpen() bool { return p.reader != nil }

func (p *pack) open() error {
	if p.isOpen() {
		return nil
	}
	file, err := osfs.New(p.of.dir).Open(p.name + ".pack")
	if err != nil {
		return err
	}
	index, err := p.loadIndex()
	if err != nil {
		_ = file.Close()
		return fmt.Errorf("%s.idx: %w", p.name, err)
	}
	// Given no file system, go-git reads through this handle alone, which outlives the pack's deletion.
	p.reader = packfile.NewPackfileWithCache(index, nil, file, p.of.cache, 0)
	return nil
}

func (p *pack) close() {
	if p.isOpen() {
		_ = p.reader.Close() // it was only read
		p.reader = nil
	}
}

func (p *pack) loadIndex() (*thriftyIndex, error) {
	file, err := os.Open(filepath.Join(p.of.dir, p.name+".idx"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	index := &thriftyIndex{MemoryIndex: idxfile.NewMemoryIndex(), found: map[int64]plumbing.Hash{}}
	return index, idxfile.NewDecoder(file).Decode(index.MemoryIndex)
}

// thriftyIndex puts off go-git's table from every offset to its hash, which costs
// several times as much as the index itself. A read needs it only to find a delta's
// base in the cache, so it is built once the bases read afresh have cost as much.
type thriftyIndex struct {
	*idxfile.MemoryIndex
	found  map[int64]plumbing.Hash
	misses int64
}

// entriesPerRead is how many entries of that table take as long as reading one base.
const entriesPerRead = 500

func (x *thriftyIndex) FindOffset(h plumbing.Hash) (int64, error) {
	offset, err := x.MemoryIndex.FindOffset(h)
	if err == nil {
		x.found[offset] = h
	}
	return offset, err
}

func (x *thriftyIndex) FindHash(offset int64) (plumbing.Hash, error) {
	if h, known := x.found[offset]; known {
		return h, nil
	}
	x.misses++
	if entries, _ := x.Count(); x.misses*entriesPerRead < entries {
		return plumbing.ZeroHash, nil // which no cached object has
	}
	return x.MemoryIndex.FindHash(offset)
}

// packedObject is an object that a pack may hold.
type packedObject struct {
	*pack
	hash Hash
}

func (o packedObject) size() (int64, error) {
	if err := o.open(); err != nil {
		return 0, err
	}
	offset, err := o.reader.FindOffset(plumbing.Hash(o.hash))
	if err != nil {
		return 0, err
	}
	if cached, known := o.of.cache.Get(plumbing.Hash(o.hash)); known { // to size a delta is to inflate it
		return cached.Size(), nil
	}
	return o.reader.GetSizeByOffset(offset)
}

func (o packedObject) read() (contents, error) {
	if err := o.open(); err != nil {
		return contents{}, err
	}
	found, err := o.reader.Get(plumbing.Hash(o.hash))
	if err != nil {
		return contents{}, err
	}
	return contentsOf(found)
}
