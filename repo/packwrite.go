package repo

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/klauspost/compress/zlib"

	"github.com/retro/retro/internal/files"
)

// writePack stores a batch as one pack without deltas. go-git's own writer
// takes several times as long, because it parses the pack again to index it.
func (r *Repo) writePack(batch []Hash) error {
	pack := bytes.NewBuffer(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(batch))))
	var index idxfile.Writer
	deflate, err := zlib.NewWriterLevel(pack, zlib.BestSpeed)
	if err = errors.Join(err, index.OnHeader(uint32(len(batch)))); err != nil {
		return err
	}
	for _, h := range batch {
		o, start := r.pending[h], pack.Len()
		// The type and four bits of the size, then the rest of the size as a varint.
		first, rest := byte(o.kind)<<4|byte(len(o.data)&0xf), uint64(len(o.data)>>4)
		if rest == 0 {
			pack.WriteByte(first)
		} else {
			pack.Write(binary.AppendUvarint([]byte{first | 0x80}, rest))
		}
		deflate.Reset(pack)
		if _, err := deflate.Write(o.data); err != nil {
			return err
		}
		if err := deflate.Close(); err != nil {
			return err
		}
		index.Add(plumbing.Hash(h), uint64(start), crc32.ChecksumIEEE(pack.Bytes()[start:]))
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
	// The index goes first: go-git fails on a pack without one, while both it and git ignore an index without a pack.
	name := filepath.Join(r.dir, "objects", "pack", "pack-"+sum.String())
	if err := files.Save(name+".idx", encoded.Bytes()); err != nil {
		return err
	}
	defer r.Reopen()
	return files.Save(name+".pack", pack.Bytes())
}
