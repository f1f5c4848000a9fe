// Package watch lets a hook tell, without git, whether a skill's folder has changed since the store last looked at it.
package watch

import (
	"bytes"
	"encoding/json"
	"iter"
	"os"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// Folder is a live skill's folder as the store last saw it.
type Folder struct {
	Name  string   `json:"name"` // first, since Find looks for it at the start of a line
	Path  string   `json:"path"` // from the root
	Stamp uint64   `json:"stamp,omitempty"`
	Seen  []string `json:"seen,omitempty"`
	// Private lists the files and subfolders that are the person's own, and are not checked.
	Private []string `json:"private,omitempty"`
	// Accepted holds the keys of the dangers in the version that was last reviewed.
	Accepted   []string `json:"accepted,omitempty"`
	IsWithheld bool     `json:"withheld,omitempty"`
}

// MayHaveChanged looks at the disk below the open root.
func (f Folder) MayHaveChanged(root *os.File) bool {
	return f.Stamp == 0 || f.Stamp != Stamp(root, f.Path, f.Seen)
}

// Stamp sums up the sizes, times and modes of a folder and some of its entries. It is zero if one is missing.
func Stamp(root *os.File, folder string, seen []string) uint64 {
	const prime = 1099511628211
	var sum uint64
	for i := -1; i < len(seen); i++ {
		file := folder
		if i >= 0 {
			file += "/" + seen[i]
		}
		changed, size, mode, err := stat(root, file)
		if err != nil {
			return 0
		}
		sum = (sum*prime+uint64(changed))*prime + uint64(size)<<32 + uint64(mode)
	}
	return sum | 1
}

// File holds a Folder to a line, so that a hook decodes only those that it needs.
func File(root home.Root) string { return root.State("watched.jsonl") }

// Write replaces the record of the folders.
func Write(root home.Root, folders []Folder) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	for i := range folders {
		if err := encoder.Encode(&folders[i]); err != nil {
			return err
		}
	}
	return files.Replace(File(root), out.Bytes())
}

// All yields the folders in the order in which they were written.
func All(root home.Root) iter.Seq[Folder] {
	return decoded(root, func([]byte) bool { return true })
}

// Find yields the folders of those names.
func Find(root home.Root, names ...string) iter.Seq[Folder] {
	return decoded(root, func(line []byte) bool {
		name, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`{"name":"`)), []byte(`"`))
		return slices.Contains(names, string(name))
	})
}

func decoded(root home.Root, wanted func(line []byte) bool) iter.Seq[Folder] {
	return func(yield func(Folder) bool) {
		data, _ := os.ReadFile(File(root)) // the next command writes it again
		for line := range bytes.Lines(data) {
			if !wanted(line) {
				continue
			}
			if f := (Folder{}); json.Unmarshal(line, &f) == nil && !yield(f) {
				return
			}
		}
	}
}
