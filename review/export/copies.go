// Package export keeps the folders under the root level with main, in both directions.
//
// People work in those folders. So a file is replaced or removed only if git
// holds exactly its content, what git does not track is left where it is, and
// a failure stays with its skill.
package export

import (
	"bytes"
	"crypto/rand"
	"encoding/gob"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/watch"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// Copies is what retro knows of the folders under the root.
type Copies struct {
	root home.Root
	manifest

	excludes  func(top string) string
	journal   journal
	unsaved   bool
	unwatched bool // hooks have not been told what was last seen
}

// manifest is to the folders what git's index is to a working tree.
type manifest struct {
	ID      string    // marks the commits that were read from these folders, and not from another machine's
	Main    repo.Hash // main's commit when this was saved
	IsFresh bool      // there was no manifest, and the folders have not been read since

	Folders map[string]*workingCopy
	Strays  map[string]words.Text // why each thing that lies there and is no skill is not committed
	Failed  map[string]words.Text // why a skill's folder could not be created or taken away
	Ignores string                // the .gitignore above the skills, when they were last read
}

// workingCopy is one skill's folder as retro last wrote or read it.
type workingCopy struct {
	// Tree is the version on main that the folder stems from, but for the files in Differs.
	Tree    repo.Hash
	Differs repo.Versions

	Seen     []string // the files and subfolders that Stamp covers
	Stamp    uint64   // zero when the folder must be read again
	LastRead int64    // when it was last found changed

	Local     []skill.Local
	Danger    words.Text   // in a file that could not be committed
	Unwritten []words.Text // why each of main's files that is not there is not

	Accepted     acceptedDangers
	HoldsRefused bool
}

// base returns the version that each file on disk stems from.
func (w *workingCopy) base(r *repo.Repo) repo.Versions {
	base := r.Versions(w.Tree)
	maps.Copy(base, w.Differs)
	maps.DeleteFunc(base, func(_ string, v repo.Version) bool { return v.IsZero() })
	return base
}

// setBase is the reverse of base.
func (w *workingCopy) setBase(r *repo.Repo, tree repo.Hash, base repo.Versions) {
	w.Tree, w.Differs = tree, repo.Versions{}
	onMain := r.Versions(tree)
	for _, path := range pathsIn(onMain, base) {
		if onMain[path] != base[path] {
			w.Differs[path] = base[path]
		}
	}
}

func (w *workingCopy) localAt(path string) (skill.Local, bool) {
	if at := slices.IndexFunc(w.Local, func(l skill.Local) bool { return l.Covers(path) }); at >= 0 {
		return w.Local[at], true
	}
	return skill.Local{}, false
}

func pathsIn(versions ...repo.Versions) (paths []string) {
	for _, v := range versions {
		paths = slices.AppendSeq(paths, maps.Keys(v))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// manifestFile is no cache, and so lies outside state/: without it, a file that is behind main would pass for an edit.
const manifestFile = "folders.index"

// StartLoading reads what is known of the folders while the caller opens the store.
// With nothing known, each is compared with main.
func StartLoading(root home.Root) (finish func(*store.View) *Copies) {
	c := &Copies{root: root, excludes: repo.ExcludesFiles(), journal: journal{dir: root.State("stage")}}
	decoded := make(chan error, 1)
	go func() {
		data, _ := os.ReadFile(root.Path(manifestFile))
		decoded <- gob.NewDecoder(bytes.NewReader(data)).Decode(&c.manifest)
	}()
	return func(v *store.View) *Copies {
		if <-decoded != nil {
			c.manifest, c.unsaved = manifest{Folders: formerCopies(v)}, true
			c.IsFresh = c.Folders == nil
		}
		if c.ID == "" {
			c.ID = rand.Text()
		}
		if c.Folders == nil {
			c.Folders = map[string]*workingCopy{}
		}
		return c
	}
}

// formerCopies reads what store format 1 knew. It could leave a folder far behind main, and that must not pass for an edit.
func formerCopies(v *store.View) (copies map[string]*workingCopy) {
	const exportsSection = 2
	var former map[string]struct{ Tree repo.Hash }
	sections := v.FormerIndex()
	if len(sections) <= exportsSection || gob.NewDecoder(bytes.NewReader(sections[exportsSection])).Decode(&former) != nil {
		return nil
	}
	copies = map[string]*workingCopy{}
	for name, exported := range former {
		copies[name] = &workingCopy{Tree: exported.Tree}
	}
	return copies
}

// Save writes the manifest. It must follow the store's own Write, since it names versions on main.
func (c *Copies) Save(tx *store.Tx) error {
	c.unsaved = c.unsaved || c.Main != tx.StoredMain()
	if c.unwatched = c.unwatched || c.unsaved || tx.Changed.Any; !c.unsaved {
		return nil
	}
	if err := c.writeManifest(tx.View); err != nil {
		return err
	}
	c.unsaved = false
	tx.DropFormerIndex()
	return nil
}

func (c *Copies) writeManifest(v *store.View) error {
	c.Main = v.StoredMain()
	var out bytes.Buffer
	if err := gob.NewEncoder(&out).Encode(c.manifest); err != nil {
		return err
	}
	if err := files.Replace(c.root.Path(manifestFile), out.Bytes()); err != nil {
		return err
	}
	return c.journal.clear()
}

func (c *Copies) dirOf(name string) string {
	return string(c.root) + string(filepath.Separator) + filepath.FromSlash(store.FolderPath(name))
}

func stamp(root *os.File, name string, seen []string) uint64 {
	return watch.Stamp(root, store.FolderPath(name), seen)
}
