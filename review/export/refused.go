package export

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// Hosts read the disk, and not main. A decision has not taken effect while a file that could not be overwritten defies it.

// HoldsRefusedText reports whether a skill's folder still says what a person rejected, rolled back or undid.
func (c *Copies) HoldsRefusedText(name string) bool {
	return c.Folders[name] != nil && c.Folders[name].HoldsRefused
}

// refusedText names the first file that does, or is empty.
func (c *Copies) refusedText(v *store.View, name string) words.Text {
	r, w := v.Repo(), c.Folders[name]
	for _, path := range slices.Sorted(maps.Keys(w.Differs)) {
		stale := w.Differs[path]
		if stale.IsZero() || !r.Has(stale.Hash) || !wasTakenBack(v, name, path, stale) {
			continue
		}
		data, err := files.ReadLimited(filepath.Join(c.dirOf(name), path), skill.MaxFileBytes)
		linesOf := func(file skill.File) map[string]bool { return skill.Folder{path: file}.Lines() }
		onMain := v.FolderIfStored(v.Skill(name).Tree)[path]
		if err != nil || !isMended(linesOf(skill.File{Data: data}), linesOf(r.File(stale)), linesOf(onMain)) {
			return words.Of("export.holds-refused-text", path)
		}
	}
	return words.Text{}
}

// wasTakenBack reports whether a person has gone back, from this version of a file or a later one, to one that lacks what it brought.
func wasTakenBack(v *store.View, name, path string, version repo.Version) bool {
	wentBackTo := map[repo.Version]bool{}
	for _, e := range v.LogOf(name, store.Unlimited) {
		before, after := v.Versions(e, name)
		was, now := v.Repo().Versions(before)[path], v.Repo().Versions(after)[path]
		switch {
		case now == version:
			return len(wentBackTo) > 0
		case now == was:
		case e.Action == store.ActionReject || e.Action == store.ActionRollback || e.Action == store.ActionUndo:
			wentBackTo[now] = true
		default:
			delete(wentBackTo, now) // it came after the version, and builds on it
		}
	}
	return len(wentBackTo) > 0
}

// isMended reports whether the file on disk sides with main on each line that sets the refused version apart.
func isMended(onDisk, refused, onMain map[string]bool) bool {
	if onlyOrderDiffers := maps.Equal(refused, onMain); onlyOrderDiffers {
		return false
	}
	for _, lines := range []map[string]bool{refused, onMain} {
		for line := range lines {
			if refused[line] != onMain[line] && onDisk[line] != onMain[line] {
				return false
			}
		}
	}
	return true
}
