package repo

import (
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Top is the path of a tree itself.
const Top = "."

// IsLink reports whether the entry is a symbolic link.
func (e Entry) IsLink() bool { return e.mode == filemode.Symlink }

// Resolve is Lookup through symbolic links, and also returns where the entry really lies.
// The entry is zero if the path leads nowhere, out of the tree or round in a circle.
func (r *Repo) Resolve(tree Hash, file string) (real string, e Entry) {
	const maxLinks, maxTargetBytes = 16, 4096
	at := func(dir string) Entry {
		if dir == Top {
			return Entry{Hash: tree, mode: filemode.Dir}
		}
		return r.Lookup(tree, dir)
	}
	real, links := Top, 0
	for rest := strings.Split(file, "/"); len(rest) > 0; {
		next := path.Join(real, rest[0])
		if rest = rest[1:]; next == ".." || !at(real).IsDir() {
			return "", Entry{}
		}
		if e = at(next); !e.IsLink() {
			real = next
			continue
		}
		if links++; links > maxLinks || r.sizeOf(e.Hash) > maxTargetBytes {
			return "", Entry{}
		}
		target := string(r.Blob(e.Hash))
		if target == "" || path.IsAbs(target) {
			return "", Entry{}
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return real, at(real)
}
