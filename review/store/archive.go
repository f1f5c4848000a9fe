package store

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
	"github.com/retro/retro/skillgen/evidence"
)

// archive gives the learner what the index does not hold: sessions, episodes and tombstones.
type archive struct {
	*View
	tombstones map[string]int64 // when each was left
}

func (v *View) archive() archive {
	a := archive{v, map[string]int64{}}
	for _, d := range v.index.Decisions {
		if d.Purged != "" {
			a.tombstones[d.Purged] = d.Time
		}
	}
	return a
}

func stored[T any](v *View, file string) *T {
	return decoded[T](v, file, v.repo.Lookup(v.drafts.tree, file))
}

func (a archive) Record(project, signature string) *evidence.Record {
	return stored[evidence.Record](a.View, pitfallPath(project, signature))
}

func (a archive) PurgedAt(project, what string) (at int64, found bool) {
	if len(a.tombstones) == 0 {
		return 0, false
	}
	if what == skillgen.WholeProject {
		at, found = a.tombstones[Tombstone(project)]
		return at, found
	}
	for _, scope := range append(a.Knowledge().IDsOf(project), skillgen.Global) {
		if left, here := a.tombstones[Tombstone(what, scope)]; here {
			at, found = max(at, left), true
		}
	}
	return at, found
}

// EvidenceTombstones returns the hashes that keep a lesson's evidence away after a purge, under any rules.
func (v *View) EvidenceTombstones(lesson, scope string) []string {
	scope = v.Resolve(scope)
	tombstones := []string{Tombstone(skillgen.AnyEvidence, scope)}
	for _, p := range v.Pitfalls(lesson, scope) {
		if r := stored[evidence.Record](v, pitfallPath(p.Project, lesson)); r != nil {
			for _, print := range skillgen.PrintsOf(r) {
				tombstones = append(tombstones, Tombstone(print, scope))
			}
		}
	}
	return tombstones
}

// episodeScrubber takes purged lessons out of the other pitfalls' files and the flows, in any version of drafts.
// Their calls are in the episodes of earlier failures, and their own episodes may once have had another signature.
type episodeScrubber struct {
	*View
	erasure skillgen.Erasure
	folders []string
	former  map[string]repo.Hash // each former file, with the version that is still in use
	done    map[scrubbed]repo.Hash
	cleaned map[repo.Hash][]byte
}

func (v *View) episodeScrubber(lessons []Scoped) *episodeScrubber {
	s := &episodeScrubber{View: v, former: map[string]repo.Hash{}, done: map[scrubbed]repo.Hash{}, cleaned: map[repo.Hash][]byte{}}
	for _, l := range lessons {
		for id, project := range v.Knowledge().Within(v.Resolve(l.Scope)) {
			r, flows := stored[evidence.Record](v, pitfallPath(id, l.Lesson)), flowsOf(project, l.Lesson)
			if r != nil {
				s.erasure.AddRecord(r)
				for _, signature := range r.Formerly {
					for _, name := range v.Knowledge().IDsOf(id) {
						file := pitfallPath(name, signature)
						s.former[file] = v.repo.Lookup(v.drafts.tree, file).Hash
					}
				}
			}
			for _, f := range flows {
				s.erasure.AddFlow(f)
			}
			for _, name := range v.Knowledge().IDsOf(id) {
				if hasEvidence := r != nil || len(flows) > 0; hasEvidence && !slices.Contains(s.folders, failuresFolder(name)) {
					s.folders = append(s.folders, failuresFolder(name), flowsFolder(name))
				}
			}
		}
	}
	return s
}

func (s *episodeScrubber) scrub(root repo.Hash) repo.Hash {
	edits := repo.Edits{}
	for _, folder := range s.folders {
		if e := s.repo.Lookup(root, folder); e.IsDir() {
			edits.PutTree(folder, s.folder(folder, e.Hash))
		}
	}
	return s.repo.Apply(root, edits)
}

func (s *episodeScrubber) folder(dir string, tree repo.Hash) repo.Hash {
	if clean, known := s.done[scrubbed{dir, tree}]; known {
		return clean
	}
	edits := repo.Edits{}
	for _, e := range s.repo.Entries(tree) {
		file := path.Join(dir, e.Name)
		inUse, isFormer := s.former[file]
		switch {
		case e.IsDir():
			edits.PutTree(e.Name, s.folder(file, e.Hash))
		case isFormer && e.Hash != inUse:
			edits.Remove(e.Name)
		case strings.HasPrefix(dir, flowsDir+"/"):
			if f := decoded[skillgen.Flow](s.View, file, e); f != nil && s.erasure.Covers(f) {
				edits.Remove(e.Name)
			}
		default:
			if content := s.file(file, e); content != nil {
				s.repo.PutFile(edits, e.Name, content)
			}
		}
	}
	s.done[scrubbed{dir, tree}] = s.repo.Apply(tree, edits)
	return s.done[scrubbed{dir, tree}]
}

// file returns a record's new content, or nil if it holds nothing that is purged.
func (s *episodeScrubber) file(file string, e repo.Entry) []byte {
	content, known := s.cleaned[e.Hash]
	if !known {
		if r := decoded[evidence.Record](s.View, file, e); r != nil && s.erasure.Apply(r) {
			content = files.JSON(r)
		}
		s.cleaned[e.Hash] = content
	}
	return content
}
