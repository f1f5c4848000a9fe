package repo

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/klauspost/compress/zlib"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/parallel"
)

// writePack stores a batch as one pack without deltas. go-git's own writer
// takes several times as long, because it parses the pack again to index it.
func (r *Repo) writePack(batch []Hash) error {
	pack := bytes.NewBuffer(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(batch))))
	var index idxfile.Writer
	if err := index.OnHeader(uint32(len(batch))); err != nil {
		return err
	}
	packed := make([][]byte, len(batch))
	parallel.Each(len(batch), func(i int) { packed[i] = r.pending[batch[i]].packed() })
	for i, h := range batch {
		index.Add(plumbing.Hash(h), uint64(pack.Len()), crc32.ChecksumIEEE(packed[i]))
		pack.Write(packed[i])
	}
	sum := Hash(sha1.Sum(pack.Bytes()))
	pack.Write(sum[:])
	if err := index.OnFooter(plumbing.Hash(sum)); err != nil {
		return err
	}
	entries, err := index.Index()
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if _, err := idxfile.NewEncoder(&encoded).Encode(entries); err != nil {
		return err
	}
	return savePack(filepath.Join(r.packs.dir, "pack-"+sum.String()), pack.Bytes(), encoded.Bytes())
}

// minCompressed is the size below which compressing saves little, and still takes the time to build its tables.
const minCompressed = 512

var compressing, storing = deflaters(zlib.BestSpeed), deflaters(zlib.NoCompression)

func deflaters(level int) *sync.Pool {
	return &sync.Pool{New: func() any {
		deflate, _ := zlib.NewWriterLevel(nil, level) // a valid level
		return deflate
	}}
}

// packed returns the object as a pack holds it.
func (c contents) packed() []byte {
	// The type and four bits of the size, then the rest of the size as a varint.
	header := []byte{byte(c.kind)<<4 | byte(len(c.data)&0xf)}
	if rest := uint64(len(c.data) >> 4); rest > 0 {
		header[0] |= 0x80
		header = binary.AppendUvarint(header, rest)
	}
	return appendDeflated(header, nil, c.data)
}

func appendDeflated(to, header, data []byte) []byte {
	pool := compressing
	if len(data) < minCompressed {
		pool = storing
	}
	out, deflate := bytes.NewBuffer(to), pool.Get().(*zlib.Writer)
	defer pool.Put(deflate)
	deflate.Reset(out)
	_, _ = deflate.Write(header) // into memory
	_, _ = deflate.Write(data)
	_ = deflate.Close()
	return out.Bytes()
}

// keepMark tells retro's .keep files from a person's.
const keepMark = "retro is writing this pack\n"

// savePack writes a pack as git's own fetch does. A "git gc" that runs meanwhile
// deletes an index that has no pack, and a pack that has neither index nor .keep file.
func savePack(name string, pack, index []byte) error {
	if err := files.Replace(name+".keep", []byte(keepMark)); err != nil {
		return err
	}
	defer os.Remove(name + ".keep") // collect removes one that stays
	if err := files.Save(name+".pack", pack); err != nil {
		return err
	}
	return files.Save(name+".idx", index)
}

// collect runs "git gc", and deletes what a killed savePack left before the given time, which git never would.
func (g Git) collect(before time.Time, flags ...string) error {
	err := g.removePackFiles(before, func(path string) bool {
		if filepath.Ext(path) != ".keep" {
			return false
		}
		mark, _ := os.ReadFile(path)
		return string(mark) == keepMark
	})
	if err != nil {
		return err
	}
	if _, _, err := g.run(patiently, append([]string{"gc", "--quiet"}, flags...)...); err != nil {
		return err
	}
	// Only a gc that worked shows that no branch needs a pack without an index.
	return g.removePackFiles(before, func(path string) bool {
		name, isPack := strings.CutSuffix(path, ".pack")
		lacksIndex := isPack && !files.Exists(name+".idx")
		return lacksIndex || strings.HasPrefix(filepath.Base(path), files.TempPrefix)
	})
}

func (g Git) removePackFiles(before time.Time, unwanted func(path string) bool) (failed error) {
	dir := filepath.Join(g.Dir, "objects", "pack")
	entries, _ := os.ReadDir(dir) // git reports a folder that cannot be read
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := entry.Info(); err == nil && info.ModTime().Before(before) && unwanted(path) {
			failed = errors.Join(failed, os.Remove(path))
		}
	}
	return failed
}
