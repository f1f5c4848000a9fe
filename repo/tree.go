package repo

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/retro/retro/internal/skill"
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
	next := func(e Entry) int {
		if n < len(e.Name) {
			return int(e.Name[n])
		} else if e.IsDir() {
			return '/'
		}
		return 0
	}
	return next(a) - next(b)
}

// Entries lists a tree in git's order. The result must not be changed.
//
// Trees are read and written here because go-git's object package links in
// OpenPGP, whose start-up every hook would pay for.
func (r *Repo) Entries(tree Hash) []Entry {
	if entries, known := r.trees[tree]; known || tree.IsZero() {
		return entries
	}
	var entries []Entry
	for rest := string(r.Blob(tree)); rest != ""; {
		mode, afterMode, _ := strings.Cut(rest, " ")
		name, afterName, _ := strings.Cut(afterMode, "\x00")
		bits, err := strconv.ParseUint(mode, 8, 32)
		if err != nil || len(afterName) < len(Hash{}) {
			r.fail(tree, errors.New("it is not a tree"))
			return nil
		}
		e := Entry{Name: name, mode: filemode.FileMode(bits)}
		rest = afterName[copy(e.Hash[:], afterName):]
		entries = append(entries, e)
	}
	r.remember(tree, entries)
	return entries
}

// maxCachedTrees bounds the memory of a walk through history.
const maxCachedTrees = 4096

func (r *Repo) remember(tree Hash, entries []Entry) {
	if len(r.trees) >= maxCachedTrees || len(entries) > 500 && len(r.trees) > 64 {
		clear(r.trees)
	}
	r.trees[tree] = entries
}

// putTree returns zero for no entries, since git keeps no empty folders.
func (r *Repo) putTree(entries []Entry) Hash {
	if len(entries) == 0 {
		return Hash{}
	}
	var data bytes.Buffer
	var refers []Hash
	data.Grow(64 * len(entries))
	for _, e := range entries {
		data.Write(strconv.AppendUint(data.AvailableBuffer(), uint64(e.mode), 8))
		data.WriteByte(' ')
		data.WriteString(e.Name)
		data.WriteByte(0)
		data.Write(e.Hash[:])
		if r.pending[e.Hash] != nil {
			refers = append(refers, e.Hash)
		}
	}
	h := r.put(plumbing.TreeObject, data.Bytes(), refers)
	r.remember(h, entries)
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
	entries, changed := make([]Entry, 0, len(old)+len(here)), false
	for name, e := range here {
		was := find(old, name)
		changed = changed || was.Hash != e.Hash || !e.Hash.IsZero() && was.mode != e.mode
		if e.Name = name; !e.Hash.IsZero() {
			entries = append(entries, e)
		}
	}
	if !changed {
		return tree
	}
	slices.SortFunc(entries, compareEntries)
	added := slices.Clone(entries)
	entries = entries[:0]
	for _, e := range old {
		for len(added) > 0 && compareEntries(added[0], e) < 0 {
			entries, added = append(entries, added[0]), added[1:]
		}
		if _, replaced := here[e.Name]; !replaced {
			entries = append(entries, e)
		}
	}
	return r.putTree(append(entries, added...))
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
		if path := prefix + max(was.Name, is.Name); visit(path, was, is) && (was.IsDir() || is.IsDir()) {
			r.diff(path+"/", was.Hash, is.Hash, visit)
		}
	}
}

// PutFolder stores a skill's files and returns their tree.
func (r *Repo) PutFolder(folder skill.Folder) Hash {
	edits := Edits{}
	for path, file := range folder {
		if r.PutFile(edits, path, file.Data); file.Executable {
			edits[path] = Entry{Hash: edits[path].Hash, mode: filemode.Executable}
		}
	}
	return r.Apply(Hash{}, edits)
}

// Folder reads a skill's files. It refuses links, unsafe names and anything past the limits.
func (r *Repo) Folder(tree Hash) (skill.Folder, error) {
	folder, budget, folders := skill.Folder{}, skill.Budget{}, 0
	var err error
	r.Diff(Hash{}, tree, func(path string, _, e Entry) bool {
		switch {
		case err != nil:
		case strings.Contains(e.Name, "/"):
			err = fmt.Errorf("%q is not a safe file name", path)
		case e.IsDir():
			if folders++; folders > skill.MaxFiles {
				err = fmt.Errorf("it has more than the limit of %d folders", skill.MaxFiles)
			}
		case !e.IsFile():
			err = fmt.Errorf("%s is a link or a submodule", path)
		default:
			var data []byte
			data, err = r.admitted(e.Hash, func(size int64) error { return budget.Admit(path, size) })
			folder[path] = skill.File{Data: data, Executable: e.mode == filemode.Executable}
		}
		return err == nil
	})
	return folder, errors.Join(err, r.err)
}

// admitted reads a blob only if admit accepts its size.
func (r *Repo) admitted(h Hash, admit func(size int64) error) ([]byte, error) {
	if o := r.pending[h]; o != nil {
		return o.data, admit(int64(len(o.data)))
	}
	o, err := r.stored(h)
	if err != nil {
		r.fail(h, err)
		return nil, nil
	}
	if err := admit(o.Size()); err != nil {
		return nil, err
	}
	return r.contents(h, o), nil
}
