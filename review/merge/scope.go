package merge

import (
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
)

// aroundScope merges a SKILL.md. A scope that one side set often lies just below the
// description, and by lines alone it would conflict with a new one, or be lost with it.
type aroundScope struct{ Lines }

func (l aroundScope) MergeText(base, ours, theirs []byte, winner repo.Side) ([]byte, bool, error) {
	merged, isClean, err := l.Lines.MergeText(base, ours, theirs, repo.Markers)
	if isClean || err != nil {
		return merged, isClean, err
	}
	if scoped := onlyRescoped(base, ours, theirs); scoped != nil {
		rest, isClean, err := l.Lines.MergeText(skill.Unscoped(base), skill.Unscoped(ours), skill.Unscoped(theirs), winner)
		if whole, fault := skill.Rescoped(rest, scoped); fault == nil || err != nil {
			return whole, isClean, err
		}
	}
	if winner == repo.Markers {
		return merged, false, nil
	}
	return l.Lines.MergeText(base, ours, theirs, winner)
}

// onlyRescoped returns the side that changed the scope, or nil unless just one did.
func onlyRescoped(base, ours, theirs []byte) []byte {
	var scopes [3]string
	for i, main := range [][]byte{base, ours, theirs} {
		doc, err := skill.Parse(main)
		if err != nil {
			return nil
		}
		scopes[i] = doc.Metadata[skill.ScopeKey]
	}
	switch oursDid, theirsDid := scopes[1] != scopes[0], scopes[2] != scopes[0]; {
	case oursDid == theirsDid:
		return nil
	case oursDid:
		return ours
	}
	return theirs
}
