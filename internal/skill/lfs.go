package skill

import (
	"bytes"
	"maps"
	"slices"
)

// LFSPointers lists the files that only stand for one that Git LFS has not fetched.
func (f Folder) LFSPointers() []string {
	const maxPointerBytes = 1024
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(file string) bool {
		data := f[file].Data
		return len(data) >= maxPointerBytes || !bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) || !bytes.Contains(data, []byte("\noid sha256:"))
	})
}
