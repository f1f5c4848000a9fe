// Package merge joins two versions of a skill that grew from one, file by file and then line by line.
package merge

import (
	"bytes"
	"maps"
	"slices"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
)

// Lines merges one text file. repo.Git is one.
type Lines interface {
	MergeText(base, ours, theirs []byte, winner repo.Side) (merged []byte, clean bool, err error)
}

// Sides is what a merge starts from. Base is nil when the two have nothing in common.
type Sides struct{ Base, Ours, Theirs skill.Folder }

// version is a file that may be absent.
type version struct {
	skill.File
	exists bool
}

func versionIn(folder skill.Folder, path string) version {
	file, exists := folder[path]
	return version{file, exists}
}

func (v version) equals(other version) bool {
	return v.exists == other.exists && bytes.Equal(v.Data, other.Data)
}

// Folders merges the sides. Where they disagree, winner decides, or both are left between markers.
// conflicts names those files, since one that is binary or was deleted cannot show it.
func Folders(lines Lines, sides Sides, winner repo.Side) (merged skill.Folder, conflicts []string, err error) {
	merged = skill.Folder{}
	all := skill.Folder{}
	maps.Copy(all, sides.Ours)
	maps.Copy(all, sides.Theirs)
	for path := range all {
		base, ours, theirs := versionIn(sides.Base, path), versionIn(sides.Ours, path), versionIn(sides.Theirs, path)
		byLine := lines
		if path == skill.MainFile {
			byLine = aroundScope{lines}
		}
		result, agreed, err := file(byLine, base, ours, theirs, winner)
		if err != nil {
			return nil, nil, err
		}
		if ours.exists && theirs.exists {
			result.Executable = ours.Executable
			if ours.Executable == base.Executable {
				result.Executable = theirs.Executable
			}
		}
		if result.exists {
			merged[path] = result.File
		}
		if !agreed {
			conflicts = append(conflicts, path)
		}
	}
	conflicts = append(conflicts, separate(merged, sides.Ours, winner)...)
	slices.Sort(conflicts)
	return merged, slices.Compact(conflicts), nil
}

func file(lines Lines, base, ours, theirs version, winner repo.Side) (result version, clean bool, err error) {
	allText := skill.IsText(base.Data) && skill.IsText(ours.Data) && skill.IsText(theirs.Data)
	switch {
	case theirs.equals(ours) || theirs.equals(base):
		return ours, true, nil
	case ours.equals(base):
		return theirs, true, nil
	case ours.exists && theirs.exists && allText:
		ours.Data, clean, err = lines.MergeText(base.Data, ours.Data, theirs.Data, winner)
		return ours, clean, err
	}
	// It is binary, or one side deleted it. With no winner, what still exists is shown.
	if onlyTheirsIsLeft := winner == repo.Markers && !ours.exists; winner == repo.Theirs || onlyTheirsIsLeft {
		return theirs, false, nil
	}
	return ours, false, nil
}

// Choose settles the conflicts that Folders left between markers, and reports whether there were any.
func Choose(marked skill.Folder, winner repo.Side) (settled skill.Folder, found bool) {
	block := pattern.Get(`(?ms)^<{7} ours\r?\n(.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(.*?)^>{7} theirs\r?$\n?`)
	kept := []byte("$1")
	if winner == repo.Theirs {
		kept = []byte("$2")
	}
	settled = maps.Clone(marked)
	for path, file := range marked {
		if skill.IsText(file.Data) && block.Match(file.Data) {
			file.Data = block.ReplaceAll(file.Data, kept)
			settled[path], found = file, true
		}
	}
	return settled, found
}
