package review

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// FileChange is how one file differs between two versions of a skill.
type FileChange struct {
	File                        string
	Added, Removed              bool
	WasExecutable, IsExecutable bool
	// Hunks is a unified diff without its header. An Opaque change has none: the file is binary or empty, or is large and comes or goes whole.
	Hunks  string
	Opaque bool
}

// Changes lists the files that differ between two versions of a skill.
func (v *View) Changes(from, to repo.Hash) (changes []FileChange, err error) {
	old, err := v.Folder(from)
	if err != nil {
		return nil, err
	}
	now, err := v.Folder(to)
	if err != nil {
		return nil, err
	}
	all := maps.Clone(old)
	maps.Copy(all, now)
	for _, file := range slices.Sorted(maps.Keys(all)) {
		if c := changeOf(file, old, now); c.Opaque || c.Hunks != "" || c.WasExecutable != c.IsExecutable {
			changes = append(changes, c)
		}
	}
	return changes, nil
}

// maxWholeFileDiff bounds the diff of a file that comes or goes, which tells no more than the file.
const maxWholeFileDiff = 512 << 10

func changeOf(file string, old, now skill.Folder) FileChange {
	a, existed := old[file]
	b, exists := now[file]
	c := FileChange{File: file, Added: !existed, Removed: !exists, WasExecutable: a.Executable, IsExecutable: b.Executable}
	if existed == exists && bytes.Equal(a.Data, b.Data) {
		return c
	}
	was, wasText := skill.Readable(a.Data)
	is, isText := skill.Readable(b.Data)
	if isWorthIt := existed && exists || len(was)+len(is) <= maxWholeFileDiff; wasText && isText && isWorthIt {
		c.Hunks = strings.TrimPrefix(udiff.Unified("a", "b", string(was), string(is)), diffHeader("a", "b"))
	}
	c.Opaque = c.Hunks == ""
	return c
}

func diffHeader(from, to string) string { return fmt.Sprintf("--- %s\n+++ %s\n", from, to) }

// LostExecutable reports whether the file stays, and can no longer be run.
func (c FileChange) LostExecutable() bool { return c.WasExecutable && !c.IsExecutable && !c.Removed }

// Patch writes a skill's changes as a unified diff.
func Patch(name string, changes []FileChange) string {
	var out strings.Builder
	for _, c := range changes {
		full := store.FolderPath(name) + "/" + c.File
		from, to := "a/"+full, "b/"+full
		if c.Added {
			from = "/dev/null"
		} else if c.Removed {
			to = "/dev/null"
		}
		if c.IsExecutable && !c.WasExecutable {
			out.WriteString(full + " is now executable\n")
		} else if c.LostExecutable() {
			out.WriteString(full + " is no longer executable\n")
		}
		if c.Opaque {
			out.WriteString(full + " differs, and is binary, empty or too large to show\n")
		} else if c.Hunks != "" {
			out.WriteString(diffHeader(from, to) + c.Hunks)
		}
	}
	return out.String()
}

// Diff returns a unified diff between two versions of a skill.
func (v *View) Diff(name string, from, to repo.Hash) (string, error) {
	changes, err := v.Changes(from, to)
	return Patch(name, changes), err
}

// DiffAt returns what one change did to one skill.
func (v *View) DiffAt(e store.LogEntry, name string) (string, error) {
	before, after := v.Versions(e, name)
	return v.Diff(name, before, after)
}
