package export

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/parallel"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// Intent says how to read a folder that is missing or emptied.
type Intent int

// The intents.
const (
	Usual   Intent = iota // one deleted folder is a decision to forget its skill
	Restore               // whatever is missing comes back
)

// Adopt commits what people have changed under the root by hand.
func (c *Copies) Adopt(tx *store.Tx, intent Intent) error {
	root, err := os.Open(string(c.root))
	if err != nil {
		return err
	}
	defer root.Close()
	c.finishLeaving(tx)
	strays := c.Strays
	c.Strays = map[string]words.Text{}
	var deleted []*store.Skill
	for _, name := range c.touched(tx.View, root, intent) {
		sk, known := tx.Skill(name), c.Folders[name]
		info, err := os.Lstat(c.dirOf(name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			wasWrittenOut := known != nil && sk.Live() && sk.Tree == known.Tree
			if wasWrittenOut && name != checklist.Name {
				deleted = append(deleted, sk)
			}
			delete(c.Folders, name)
			c.unsaved, err = true, nil
		case err != nil:
		case !info.IsDir() && !c.wasReplacedByLink(sk):
			err = words.Error("export.not-folder")
		case !skill.ValidName(name):
			err = words.Error("export.name", skill.NameFault(name))
		default:
			err = c.adoptFolder(tx, root, name, intent)
		}
		if err != nil {
			c.Strays[name] = words.From(err)
		}
	}
	c.unsaved, c.IsFresh = c.unsaved || c.IsFresh || !maps.Equal(strays, c.Strays), false
	// One folder gone is a decision; several at once are an accident, and come back.
	if len(deleted) == 1 && files.Exists(c.root.Skills()) && intent == Usual {
		record := deleted[0].Record
		record.FoundDeleted = tx.Now.UnixMilli()
		tx.Forget(deleted[0], "Its folder was deleted by hand.", record)
	}
	return tx.Repo().Err()
}

// wasReplacedByLink reports whether a live skill's folder now lies elsewhere, as among a person's dotfiles.
// Hosts follow the link, so retro reads through it too. It never writes through one.
func (c *Copies) wasReplacedByLink(sk *store.Skill) bool {
	info, err := os.Stat(c.dirOf(sk.Name))
	return sk.Live() && err == nil && info.IsDir()
}

// touched lists the known folders that may have changed on either side, and those that are not known.
func (c *Copies) touched(v *store.View, root *os.File, intent Intent) []string {
	ignores, _ := files.ReadLimited(filepath.Join(c.root.Skills(), ".gitignore"), skill.MaxFileBytes)
	readsAll := intent != Usual || string(ignores) != c.Ignores
	c.Ignores, c.unsaved = string(ignores), c.unsaved || string(ignores) != c.Ignores
	unknown := make(chan []string, 1)
	go func() { unknown <- c.unknownFolders() }()
	names := slices.AppendSeq(make([]string, 0, len(c.Folders)), maps.Keys(c.Folders))
	parallel.Each(len(names), func(i int) {
		w := c.Folders[names[i]]
		wasInStep := w.Stamp != 0 && w.Tree == v.Skill(names[i]).Tree
		if !readsAll && wasInStep && w.Stamp == stamp(root, names[i], w.Seen) {
			names[i] = ""
		}
	})
	names = append(slices.DeleteFunc(names, func(name string) bool { return name == "" }), <-unknown...)
	slices.Sort(names)
	return names
}

func (c *Copies) unknownFolders() (names []string) {
	if c.Folders[checklist.Name] == nil && files.Exists(c.root.Checklists()) {
		names = append(names, checklist.Name)
	}
	if dir, err := os.Open(c.root.Skills()); err == nil {
		present, _ := dir.Readdirnames(0)
		_ = dir.Close()
		for _, name := range present {
			if c.Folders[name] == nil && name[0] != '.' && name != checklist.Name {
				names = append(names, name)
			}
		}
	}
	return names
}

func (c *Copies) adoptFolder(tx *store.Tx, root *os.File, name string, intent Intent) error {
	sk, known := tx.Skill(name), c.Folders[name]
	if known != nil && !sk.Live() { // a kill came before the folder left
		return nil
	}
	s := newSurvey(tx, sk, known)
	dir, isLinked := c.dirOf(name), !isFolder(c.dirOf(name))
	liesElsewhere := isLinked || !isFolder(c.root.Skills())
	if liesElsewhere { // then the checkout that it lies in has a say
		dir, _ = filepath.EvalSymlinks(dir)
	}
	listing, err := skill.List(dir, skill.ListOptions{Tracked: s.tracks, InCheckout: liesElsewhere, ExcludesFile: c.excludes})
	if err != nil {
		return words.Error("export.cannot-read", errors.Unwrap(err))
	}
	// The stamp is taken first, so that an edit made during the reading is seen next time.
	s.copy.Seen, s.copy.Stamp = listing.Seen, stamp(root, name, listing.Seen)
	onDisk := listing.Read()
	linked := listing.ReadLinked(func(path string) bool { return s.tracks(path) || skill.IsIgnoreFile(path) })
	s.copy.Local = slices.DeleteFunc(listing.Local, func(l skill.Local) bool { return linked[l.Path].Data != nil })
	if maps.Copy(onDisk, linked); len(linked) > 0 || isLinked {
		s.copy.Stamp = 0 // it does not see what a link leads to
	}
	if s.copy.LastRead = tx.Now.UnixMilli(); known != nil {
		s.copy.Accepted, s.copy.HoldsRefused = known.Accepted, known.HoldsRefused
	}
	s.compare(onDisk, intent)
	if !sk.Live() {
		return c.adoptNew(tx, s)
	}
	s.commit(c.ID)
	c.Folders[name], c.unsaved = s.copy, true
	return nil
}

// adoptNew makes a skill of a folder that a person put under the root.
func (c *Copies) adoptNew(tx *store.Tx, s *survey) error {
	sk, main := s.skill, s.mainFile()
	if local, isLocal := s.copy.localAt(main); isLocal {
		return words.Error("export.not-committed", local.Why)
	}
	if len(s.edited) == 0 { // perhaps a skill in the making
		return nil
	} else if s.edited[main].IsZero() {
		return words.Error("export.not-committed-because-no", main)
	}
	// With the manifest lost, the folder of a skill that has just gone is no decision to bring it back.
	if tree := tx.Repo().PutVersions(s.edited); c.IsFresh && tree == sk.Last {
		s.copy.setBase(tx.Repo(), tree, s.base)
	} else {
		s.commit(c.ID)
	}
	c.Folders[sk.Name], c.unsaved = s.copy, true
	return nil
}

// commitEdit puts a version on main as a hand edit.
func commitEdit(tx *store.Tx, name string, tree repo.Hash, message store.Message) {
	sk := tx.Skill(name)
	if tree == sk.Tree || tree.IsZero() {
		return
	}
	record := sk.Record
	if !sk.Live() { // it is the person's own, whatever had the name before
		record = store.Record{Promoted: tx.Now.UnixMilli(), Proposal: sk.Proposal, Links: sk.LinksApart()}
	}
	tx.Stage(name, tree, record)
	message.Action, message.Skills = store.ActionEdit, []string{name}
	tx.Commit(message)
}
