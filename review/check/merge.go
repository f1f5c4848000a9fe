package check

import (
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/merge"
)

// Merge is merge.Folders for a whole skill. Lines that merge cleanly can still spoil the front
// matter, as when both sides add one key. That is a conflict too, in that file alone.
func Merge(lines merge.Lines, name string, sides merge.Sides, winner repo.Side) (merged skill.Folder, conflicts []string, err error) {
	merged, conflicts, err = merge.Folders(lines, sides, winner)
	if err != nil || FirstOf(Valid, Header(name, merged)) == nil {
		return merged, conflicts, err
	}
	main := MainFile(name)
	switch winner {
	case repo.Ours:
		merged[main] = sides.Ours[main]
	case repo.Theirs:
		merged[main] = sides.Theirs[main]
	case repo.Markers:
	}
	if !slices.Contains(conflicts, main) {
		conflicts = append(conflicts, main)
	}
	return merged, conflicts, nil
}
