package team

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// version is a skill's content, read.
type version struct {
	tree    repo.Hash
	folder  skill.Folder
	leftOut []string // the files that it comes without, and why
	mends   []string
}

// admit returns the remote's version as it would be stored here, or why it is refused.
func admit(v *store.View, from store.Remote, name string, remote *place) (version, error) {
	switch {
	case remote.tree.IsZero():
		return version{}, nil
	case remote.fault != nil:
		return version{}, remote.fault
	case !skill.ValidName(name):
		return version{}, errors.New("its name " + skill.NameFault(name))
	}
	incoming, err := mended(v, name, remote.tree)
	if err != nil {
		return version{}, err
	}
	for _, file := range slices.Sorted(maps.Keys(incoming.folder)) {
		if err := skill.Portable(file); err != nil {
			return version{}, err
		}
	}
	// Mending would make a description up, and nobody would have read it.
	wasMended := incoming.tree != remote.tree && name != checklist.Name
	if wasMended && !from.Followed && !bytes.Contains(bytes.ToLower(text.Decode(v.MainText(remote.tree))), []byte("description")) {
		return version{}, errors.New("its SKILL.md has no description")
	}
	for _, file := range remote.leftOut {
		incoming.leftOut = append(incoming.leftOut, deadEnd{file}.Error())
	}
	return incoming, nil
}

// mended returns a version without litter and Git LFS pointers, and with small slips in its SKILL.md put right.
func mended(v *store.View, name string, tree repo.Hash) (version, error) {
	folder, err := v.Folder(tree)
	if err != nil || tree.IsZero() {
		return version{tree: tree, folder: folder}, err
	}
	files := len(folder)
	maps.DeleteFunc(folder, func(file string, _ skill.File) bool {
		return slices.ContainsFunc(strings.Split(file, "/"), skill.Litter)
	})
	var leftOut []string
	for _, file := range slices.Sorted(maps.Keys(folder)) {
		if !isLFSPointer(folder[file].Data) {
			continue
		}
		why := file + " is a Git LFS pointer, and retro does not fetch what it points to"
		if file == check.MainFile(name) {
			return version{tree: tree}, errors.New(why)
		}
		delete(folder, file)
		leftOut = append(leftOut, why)
	}
	notes, err := check.Mend(name, folder)
	if err != nil {
		return version{tree: tree}, errors.New(check.FindingOf(err).String())
	}
	if len(folder) < files || notes != nil {
		tree = v.Repo().PutFolder(folder)
	}
	return version{tree, folder, leftOut, notes}, nil
}

func isLFSPointer(data []byte) bool {
	const maxPointerBytes = 1024
	return len(data) < maxPointerBytes && bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) && bytes.Contains(data, []byte("\noid sha256:"))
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
