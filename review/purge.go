package review

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
)

// Purge is what to erase. It is saved before the work starts, so that the
// next command finishes a purge that was killed.
type Purge struct {
	Names      []string `json:"skills"`
	Signatures []string `json:"pitfalls"`
	Project    string   `json:"project,omitempty"`
	Shared     bool     `json:"everShared"`

	Paths      []string `json:"paths,omitempty"`
	Tombstones []string `json:"tombstones,omitempty"`
}

func (s *Store) purgeFile() string { return s.Root.Path("purge.json") }

func (s *Store) isPurged(name string) bool {
	return len(s.Decisions) > 0 && s.Decisions[(&Decision{Purged: tombstone(name)}).path()] != nil
}

// PlanPurge finds everything that holds a skill or a pitfall, or with an empty target a whole project.
func (s *Store) PlanPurge(t Target, projectID string) (*Purge, error) {
	p := &Purge{Names: []string{}, Signatures: []string{}}
	named := s.everNamed()
	if t == (Target{}) {
		p.Project = s.Resolve(projectID)
		p.Paths, p.Tombstones = projectPaths(p.Project), []string{tombstone(p.Project)}
	} else if t.Lesson == "" {
		var known bool
		asked := t.Name
		if t, known = named[asked]; !known {
			return nil, notFound("skill", asked, s.Names())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		other := named[name]
		inScope := s.Resolve(other.Scope) == s.Resolve(t.Scope) || other.Scope == skillgen.Global || t.Scope == skillgen.Global
		if name == t.Name || p.Project != "" && s.Resolve(other.Scope) == p.Project || t.Lesson != "" && skillgen.SameLesson(other.Lesson, t.Lesson) && inScope {
			sk := s.skillNamed(name)
			p.Names, p.Shared = append(p.Names, name), p.Shared || !sk.Synced.IsZero() || sk.Shared || sk.Origin == Team || s.everShared(name)
			p.Paths = append(p.Paths, folderPath(name), recordPath(name), proposalPath(name), fanned("uses", name), "reviewed/"+name)
			p.Tombstones = append(p.Tombstones, tombstone(name))
		}
	}
	if p.Project != "" && s.Knowledge.Projects[p.Project] == nil && len(p.Names) == 0 {
		return nil, notFound("project", p.Project, slices.Collect(maps.Keys(s.Knowledge.Projects)))
	}
	// A skill that was rescoped has its evidence where it was learned.
	for _, scope := range []string{t.Scope, s.skillNamed(t.Name).LearnedIn} {
		if t.Lesson != "" && scope != "" {
			p.Tombstones = append(p.Tombstones, tombstone(t.Lesson, s.Resolve(scope)))
			s.planEvidence(p, Target{Lesson: t.Lesson, Scope: scope})
		}
	}
	for path, d := range s.Decisions {
		if d.Proposal != nil && slices.Contains(p.Names, d.Proposal.Name) || d.Lesson != "" && (d.Scope == p.Project || slices.Contains(p.Signatures, d.Lesson)) {
			p.Paths = append(p.Paths, path)
		}
	}
	return p, nil
}

func (s *Store) planEvidence(p *Purge, t Target) {
	for _, project := range s.Knowledge.Within(s.Resolve(t.Scope)) {
		if project.Pitfalls[t.Lesson] != nil {
			p.Signatures, p.Paths = []string{t.Lesson}, append(p.Paths, pitfallPath(project.ID, t.Lesson))
		}
		for _, f := range project.Flows {
			if len(f.Steps) > 0 && skillgen.SameLesson(skillgen.RoutineOf(f.Steps).Lesson, t.Lesson) {
				p.Paths = append(p.Paths, flowPath(project.ID, f.Key))
			}
		}
	}
}

// everNamed returns every name that either branch knows, with its lesson and scope.
func (s *Store) everNamed() map[string]Target {
	named := map[string]Target{}
	for _, d := range s.Decisions {
		if p := d.Proposal; p != nil {
			named[p.Name] = Target{p.Name, p.Lesson, p.Scope}
		}
	}
	for name, p := range s.Proposals {
		named[name] = Target{name, p.Lesson, p.Scope}
	}
	for name, sk := range s.Skills {
		if named[name] = (Target{name, sk.Learned, sk.LastScope}); sk.Live() {
			named[name] = Target{name, sk.Lesson, sk.Scope}
		}
	}
	return named
}

func (s *Store) everShared(name string) bool {
	entries, _ := s.Log(name, 0)
	return slices.ContainsFunc(entries, func(e LogEntry) bool { return e.Action == "share" || e.Action == "sync" })
}

// Erase carries out a purge.
func (s *Store) Erase(p *Purge) error {
	others, err := s.Git().OtherRefs(mainRef, draftsRef)
	if err != nil {
		return fmt.Errorf("cannot purge: %w", err)
	} else if len(others) > 0 {
		return fmt.Errorf("cannot purge: %s would keep the old history\ndelete them with \"retro git update-ref -d REF\" first", strings.Join(others, ", "))
	}
	if err := files.Save(s.purgeFile(), files.JSON(p)); err != nil {
		return err
	}
	return s.finishPurge()
}

// finishPurge does a saved purge from the start. Each step can safely be done twice.
func (s *Store) finishPurge() error {
	var p *Purge
	if err := files.ReadJSON(s.purgeFile(), &p); err != nil || p == nil {
		return err
	}
	edits := repo.Edits{}
	for _, path := range p.Paths {
		edits.Remove(path)
	}
	for _, b := range []*branch{&s.main, &s.drafts} {
		b.tip = s.git.Rewrite(b.tip, func(c *repo.Commit) { c.Tree, c.Message = s.git.Apply(c.Tree, edits), p.censor(c.Message) })
		b.tree = s.git.Commit(b.tip).Tree
		b.committed = b.tree
	}
	exports := s.Exported
	s.index, s.live = newIndex(), nil
	s.Exported = exports
	s.refresh()
	for _, hash := range p.Tombstones {
		if d := (&Decision{Purged: hash}); s.Decisions[d.path()] == nil {
			s.decide(d)
		}
	}
	s.learned = []string{"Leave a tombstone"}
	err := errors.Join(s.write(), os.RemoveAll(s.Root.State("stage")))
	for _, name := range p.Names {
		delete(s.Exported, name)
		if err == nil && files.Exists(s.dirOf(name)) {
			err = files.Rename(s.dirOf(name), s.Root.State("stage"))
		}
		err = errors.Join(err, os.RemoveAll(s.Root.State("stage")))
	}
	if err != nil {
		return err
	}
	s.git.Close()
	err = errors.Join(s.Git().Expunge(), s.scrubState(p))
	if s.git = repo.Open(s.Root.Repo()); err != nil {
		return err
	}
	return os.Remove(s.purgeFile())
}

// censor drops the lines of a commit message that name what is purged.
func (p *Purge) censor(message string) string {
	lines := strings.Split(message, "\n")
	kept := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '"' || r == ':' }), func(word string) bool {
			return slices.Contains(p.Names, word)
		}) || p.Project != "" && strings.Contains(line, p.Project)
	})
	if len(kept) == 0 || kept[0] != lines[0] {
		kept = append([]string{"Update the store"}, kept...)
	}
	return strings.Join(kept, "\n")
}

// scrubState removes the derived files that may hold a copy.
func (s *Store) scrubState(p *Purge) error {
	batch, err := spool.Take(s.Root)
	if err != nil {
		return err
	}
	err = batch.Trim(slices.DeleteFunc(slices.Clone(batch.Events), func(e event.Event) bool {
		return s.Resolve(e.Project) == p.Project && !e.End || e.Failure != nil && slices.Contains(p.Signatures, e.Failure.Signature) || slices.Contains(p.Names, e.Skill)
	}))
	for _, path := range []string{
		snapshot.Dir(s.Root), s.Root.State(indexFile), s.Root.State("history"), s.Root.State("shown"), s.Root.State("digests"),
		s.Root.LogFile(), s.Root.LogFile() + ".1", s.Root.Path("summary.md"),
	} {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}
