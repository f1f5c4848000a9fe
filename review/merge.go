package review

import (
	"bytes"
	"maps"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
)

// mended returns a version from the remote as it would be stored here.
func (s *Store) mended(name string, tree repo.Hash) (skill.Folder, repo.Hash, error) {
	folder, err := s.git.Folder(tree)
	if err != nil || tree.IsZero() {
		return folder, tree, err
	}
	changed := false
	for file := range folder {
		if litterIn(file) {
			delete(folder, file)
			changed = true
		}
	}
	notes, err := mend(name, folder)
	if err != nil {
		return nil, tree, &refusal{FindingOf(err)}
	}
	if changed || notes != nil {
		tree = s.git.PutFolder(folder)
	}
	return folder, tree, nil
}

type refusal struct{ Finding }

func (r *refusal) Error() string { return r.String() }

func litterIn(file string) bool {
	for part := range bytes.SplitSeq([]byte(file), []byte("/")) {
		if skill.Litter(string(part)) {
			return true
		}
	}
	return false
}

// baseOf returns the version that both sides started from, or nothing if that is lost.
func (s *Store) baseOf(name string, synced repo.Hash) (skill.Folder, repo.Hash) {
	if synced.IsZero() || !s.git.Has(synced) {
		return nil, synced
	}
	folder, tree, _ := s.mended(name, synced)
	return folder, tree
}

// mergeFolders merges three ways, file by file and then line by line.
// Where it is not clean, winner decides, or both sides are left between markers.
func (s *Store) mergeFolders(base, ours, theirs skill.Folder, winner repo.Side) (merged skill.Folder, clean bool, err error) {
	merged, clean = skill.Folder{}, true
	all := maps.Clone(ours)
	maps.Copy(all, theirs)
	for name := range all {
		b, inBase := base[name]
		o, inOurs := ours[name]
		t, inTheirs := theirs[name]
		file, keep := o, inOurs
		switch {
		case inOurs == inTheirs && bytes.Equal(o.Data, t.Data), inBase == inTheirs && bytes.Equal(b.Data, t.Data):
		case inBase == inOurs && bytes.Equal(b.Data, o.Data):
			file, keep = t, inTheirs
		case inOurs && inTheirs && isText(o.Data) && isText(t.Data) && isText(b.Data):
			var ok bool
			if file.Data, ok, err = s.Git().MergeText(b.Data, o.Data, t.Data, winner); err != nil {
				return nil, false, err
			}
			clean = clean && ok
		default: // binary, or changed on one side and deleted on the other
			if clean = false; winner == repo.Theirs || winner == repo.Markers && !inOurs {
				file, keep = t, inTheirs
			}
		}
		if inOurs && inTheirs {
			file.Executable = o.Executable != (o.Executable == b.Executable && t.Executable != b.Executable)
		}
		if keep {
			merged[name] = file
		}
	}
	return merged, clean, nil
}

// settled returns a conflict with one side winning wherever the two disagree.
func (s *Store) settled(conflict *Proposal, winner repo.Side) (*Proposal, error) {
	p, sk := *conflict, s.skillNamed(conflict.Name)
	theirs, theirTree, err := s.mended(p.Name, p.Theirs)
	if err != nil {
		return nil, err
	}
	if p.Tree = p.Ours; winner == repo.Theirs {
		p.Tree = theirTree
	}
	base, _ := s.baseOf(p.Name, sk.Synced)
	if p.Ours.IsZero() || p.Theirs.IsZero() || base == nil || !sk.Shared {
		return &p, nil
	}
	ours, err := s.git.Folder(p.Ours)
	if err != nil {
		return nil, err
	}
	merged, _, err := s.mergeFolders(base, ours, theirs, winner)
	if err == nil && inspectValid(p.Name, merged) {
		p.Tree = s.git.PutFolder(merged)
	}
	return &p, err
}

func inspectValid(name string, folder skill.Folder) bool {
	for _, f := range inspectHeader(name, folder) {
		if f.Check == CheckValid {
			return false
		}
	}
	return true
}
