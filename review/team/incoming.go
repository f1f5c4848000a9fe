package team

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// version is a skill's content, read.
type version struct {
	tree    repo.Hash
	folder  skill.Folder
	leftOut []words.Text // the files that it comes without, and why
	mends   []words.Text
}

// readArriving returns the remote's version as it lies there, or why it is refused.
func readArriving(v *store.View, name string, remote *place) (skill.Folder, error) {
	switch {
	case remote.tree.IsZero():
		return nil, nil
	case remote.fault != nil:
		return nil, remote.fault
	case !skill.ValidName(name):
		return nil, words.Error("team.name", skill.NameFault(name))
	}
	return v.Folder(remote.tree)
}

// admit makes the arriving version what would be stored here, or says why it is refused. It does not touch the repository.
func (c *comparison) admit() error {
	name, main := c.skill.Name, c.arriving[skill.MainFile].Data
	arrived, err := mend(name, version{tree: c.theirs, folder: c.arriving})
	if err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(arrived.folder)) {
		if err := skill.Portable(file); err != nil {
			return err
		}
	}
	// Mending would make a description up, and nobody would have read it.
	wasMended := arrived.tree.IsZero() && name != checklist.Name
	if wasMended && !c.followed && !bytes.Contains(bytes.ToLower(text.Decode(main)), []byte("description")) {
		return words.Error("team.skill-md-no-description")
	}
	c.incoming, c.leftOut, c.mends = arrived.tree, arrived.leftOut, arrived.mends
	for _, file := range c.place.leftOut {
		c.leftOut = append(c.leftOut, deadEnd{file}.Wording())
	}
	return nil
}

// mended returns a version without litter and Git LFS pointers, and with small slips in its SKILL.md put right.
func mended(v *store.View, name string, tree repo.Hash) (version, error) {
	folder, err := v.Folder(tree)
	if err != nil || tree.IsZero() {
		return version{tree: tree, folder: folder}, err
	}
	m, err := mend(name, version{tree: tree, folder: folder})
	if err != nil {
		return version{tree: tree}, err
	} else if m.tree.IsZero() {
		m.tree = v.Repo().PutFolder(folder)
	}
	return m, nil
}

// mend changes the folder in place. If it had to, the result has no tree yet.
func mend(name string, saved version) (version, error) {
	tree, folder, files := saved.tree, saved.folder, len(saved.folder)
	maps.DeleteFunc(folder, func(file string, _ skill.File) bool {
		return slices.ContainsFunc(strings.Split(file, "/"), skill.Litter)
	})
	var leftOut []words.Text
	for _, file := range folder.LFSPointers() {
		why := words.Of("team.git-lfs-pointer-retro", file)
		if file == check.MainFile(name) {
			return version{}, why.Err()
		}
		delete(folder, file)
		leftOut = append(leftOut, why)
	}
	notes, err := check.Mend(name, folder)
	if err != nil {
		return version{}, check.FindingOf(err).Wording().Err()
	}
	if len(folder) < files || notes != nil {
		tree = repo.Hash{}
	}
	return version{tree, folder, leftOut, notes}, nil
}

// mendedIfPossible is for this machine's own versions, which must be merged even when they are spoilt.
func mendedIfPossible(v *store.View, name string, tree repo.Hash) (skill.Folder, error) {
	if m, err := mended(v, name, tree); err == nil {
		return m.folder, nil
	}
	return v.Folder(tree)
}

// baseOf returns the version that both sides started from. It has no folder if that is lost.
func baseOf(v *store.View, name string, base repo.Hash) version {
	if base.IsZero() || !v.Repo().Has(base) {
		return version{tree: base}
	}
	m, _ := mended(v, name, base)
	return m
}
