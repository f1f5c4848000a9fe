package repo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/retro/retro/internal/words"
)

// Entry is one name in a tree.
type Entry struct {
	Name string
	Hash Hash
	mode filemode.FileMode
}

// IsDir reports whether the entry is a tree.
func (e Entry) IsDir() bool { return e.mode == filemode.Dir }

// IsFile reports whether the entry is a regular file, and not a link or submodule.
func (e Entry) IsFile() bool { return e.mode.IsRegular() || e.mode == filemode.Executable }

// compareEntries is git's order, in which a folder's name ends in "/".
func compareEntries(a, b Entry) int {
	n := min(len(a.Name), len(b.Name))
	if c := strings.Compare(a.Name[:n], b.Name[:n]); c != 0 {
		return c
	}
	return strings.Compare(a.sortKeyFrom(n), b.sortKeyFrom(n))
}

func (e Entry) sortKeyFrom(n int) string {
	if e.IsDir() {
		return e.Name[n:] + "/"
	}
	return e.Name[n:]
}

// tree is a decoded tree. Anyone who can push to a remote can make one, so it may break git's rules.
type tree struct {
	entries     []Entry // in git's order, however they were stored
	wasUnsorted bool
	malformed   error
}

func (r *Repo) tree(h Hash) tree {
	if t, known := r.trees[h]; known || h.IsZero() {
		return t
	}
	found := r.read(h)
	if found.kind == plumbing.InvalidObject { // the failed read is remembered
		return tree{}
	}
	var decoded object.Tree
	if err := decoded.Decode(found.encoded(h)); err != nil {
		return tree{malformed: err}
	}
	t := tree{entries: make([]Entry, len(decoded.Entries))}
	for i, e := range decoded.Entries {
		t.entries[i] = Entry{e.Name, Hash(e.Hash), e.Mode}
	}
	if t.wasUnsorted = !slices.IsSortedFunc(t.entries, compareEntries); t.wasUnsorted {
		slices.SortStableFunc(t.entries, compareEntries)
	}
	r.remember(h, t)
	return t
}

// Entries lists a tree in git's order. The result must not be changed.
//
// A tree that cannot be decoded is a failed read, since to list it as empty would
// look like a removal. git refuses to fetch such a tree, so no teammate can send one.
func (r *Repo) Entries(tree Hash) []Entry {
	t := r.tree(tree)
	if t.malformed != nil {
		r.fail(tree, words.Error("repo.not-tree", t.malformed))
	}
	return t.entries
}

// remember caches a tree, within bounds that a walk through history cannot exceed.
func (r *Repo) remember(h Hash, t tree) {
	const maxTrees, largeTree, maxTreesBesideALargeOne = 4096, 500, 64
	limit := maxTrees
	if len(t.entries) > largeTree {
		limit = maxTreesBesideALargeOne
	}
	if len(r.trees) >= limit {
		clear(r.trees)
	}
	r.trees[h] = t
}

// putTree returns zero for no entries, since git keeps no empty folders.
func (r *Repo) putTree(entries []Entry) Hash {
	if len(entries) == 0 {
		return Hash{}
	}
	made := object.Tree{Entries: make([]object.TreeEntry, len(entries))}
	var refers []Hash
	for i, e := range entries {
		made.Entries[i] = object.TreeEntry{Name: e.Name, Mode: e.mode, Hash: plumbing.Hash(e.Hash)}
		if r.pending[e.Hash] != nil {
			refers = append(refers, e.Hash)
		}
	}
	h := r.putEncoded(made.Encode, refers)
	r.remember(h, tree{entries: entries})
	return h
}

func find(entries []Entry, name string) Entry {
	for _, mode := range []filemode.FileMode{filemode.Dir, filemode.Regular} {
		if at, found := slices.BinarySearchFunc(entries, Entry{Name: name, mode: mode}, compareEntries); found {
			return entries[at]
		}
	}
	return Entry{}
}

// Lookup returns the entry at a slash-separated path, with a zero hash if there is none.
func (r *Repo) Lookup(tree Hash, path string) Entry {
	e := Entry{Hash: tree, mode: filemode.Dir}
	for name := range strings.SplitSeq(path, "/") {
		if !e.IsDir() {
			return Entry{}
		}
		e = find(r.Entries(e.Hash), name)
	}
	return e
}

// Edits is a set of changes to a tree, by path.
type Edits map[string]Entry

// PutFile sets a file's contents.
func (r *Repo) PutFile(edits Edits, path string, data []byte) {
	edits[path] = Entry{Hash: r.put(plumbing.BlobObject, data, nil), mode: filemode.Regular}
}

// PutTree sets a folder; the zero hash removes whatever is at path.
func (e Edits) PutTree(path string, tree Hash) { e[path] = Entry{Hash: tree, mode: filemode.Dir} }

// Remove removes a file or folder.
func (e Edits) Remove(path string) { e[path] = Entry{} }

// Apply returns tree with the edits made.
func (r *Repo) Apply(tree Hash, edits Edits) Hash {
	if len(edits) == 0 {
		return tree
	}
	old := r.Entries(tree)
	here, below := Edits{}, map[string]Edits{}
	for path, e := range edits {
		name, rest, nested := strings.Cut(path, "/")
		if !nested {
			here[name] = e
			continue
		}
		if below[name] == nil {
			below[name] = Edits{}
		}
		below[name][rest] = e
	}
	for name, inner := range below {
		sub := find(old, name)
		if !sub.IsDir() {
			sub = Entry{}
		}
		here.PutTree(name, r.Apply(sub.Hash, inner))
	}
	if !here.change(old) {
		return tree
	}
	return r.putTree(here.mergedInto(old))
}

// change reports whether edits of single names make a difference to entries.
func (e Edits) change(entries []Entry) bool {
	for name, now := range e {
		was := find(entries, name)
		removesNothing := now.Hash.IsZero() && was.Hash.IsZero()
		same := now.Hash == was.Hash && now.mode == was.mode
		if !removesNothing && !same {
			return true
		}
	}
	return false
}

// mergedInto makes edits of single names in a sorted list, without sorting all of it again.
func (e Edits) mergedInto(old []Entry) []Entry {
	var added []Entry
	for name, entry := range e {
		if entry.Name = name; !entry.Hash.IsZero() {
			added = append(added, entry)
		}
	}
	slices.SortFunc(added, compareEntries)
	merged := make([]Entry, 0, len(old)+len(added))
	for _, entry := range old {
		for len(added) > 0 && compareEntries(added[0], entry) < 0 {
			merged, added = append(merged, added[0]), added[1:]
		}
		if _, replaced := e[entry.Name]; !replaced {
			merged = append(merged, entry)
		}
	}
	return append(merged, added...)
}

// Diff calls visit for each path whose entry differs between two trees, and
// looks inside a folder when visit returns true.
func (r *Repo) Diff(old, now Hash, visit func(path string, old, now Entry) bool) {
	r.diff("", old, now, visit)
}

func (r *Repo) diff(prefix string, old, now Hash, visit func(string, Entry, Entry) bool) {
	if old == now {
		return
	}
	for a, b := r.Entries(old), r.Entries(now); len(a)+len(b) > 0; {
		var was, is Entry
		order := len(b) - len(a)
		if len(a) > 0 && len(b) > 0 {
			order = compareEntries(a[0], b[0])
		}
		if order <= 0 {
			was, a = a[0], a[1:]
		}
		if order >= 0 {
			is, b = b[0], b[1:]
		}
		if was == is {
			continue
		}
		path, isFolder := prefix+cmp.Or(is.Name, was.Name), was.IsDir() || is.IsDir()
		if visit(path, was, is) && isFolder {
			r.diff(path+"/", was.Hash, is.Hash, visit)
		}
	}
}
