package review

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"hash/crc32"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
)

// index is both branches decoded. It is cached in the state folder and kept
// current by reading only what changed, so no command decodes the whole store.
type index struct {
	Knowledge skillgen.Knowledge
	Skills    map[string]*Skill
	Exported  map[string]exported
	ledger
}

// ledger is the part of the index that stays small.
type ledger struct {
	Main, Drafts         repo.Hash // the commits
	MainTree, DraftsTree repo.Hash

	Proposals map[string]*Proposal
	Decisions map[string]*Decision // by path
	Team      TeamConfig
	Imported  map[string]string // transcript to the stamp that it had when read whole
	Settled   string            // the state for which everything was last published
}

// indexFile changes its name when the shape of the index changes.
const indexFile = "index.1"

func newIndex() *index {
	return &index{
		Skills: map[string]*Skill{}, Exported: map[string]exported{},
		ledger: ledger{Proposals: map[string]*Proposal{}, Decisions: map[string]*Decision{}, Imported: map[string]string{}},
	}
}

// sections are encoded and decoded side by side.
func (x *index) sections() []any { return []any{&x.Skills, &x.Knowledge, &x.Exported, &x.ledger} }

func (s *Store) loadIndex() *index {
	x := newIndex()
	data, _ := os.ReadFile(s.Root.State(indexFile))
	end := len(data) - crc32.Size
	if end <= 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return x
	}
	var group errgroup.Group
	for _, part := range x.sections() {
		length := binary.BigEndian.Uint32(data)
		section := data[4:][:length]
		data = data[4+length:]
		group.Go(func() error { return gob.NewDecoder(bytes.NewReader(section)).Decode(part) })
	}
	if group.Wait() != nil {
		return newIndex()
	}
	if s.Rebuild {
		fresh := newIndex()
		fresh.Exported = x.Exported
		return fresh
	}
	return x
}

func (s *Store) saveIndex() error {
	if !s.dirty {
		return nil
	}
	var group errgroup.Group
	parts := s.sections()
	encoded := make([]bytes.Buffer, len(parts))
	for i, part := range parts {
		group.Go(func() error { return gob.NewEncoder(&encoded[i]).Encode(part) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var out []byte
	for _, section := range encoded {
		out = append(binary.BigEndian.AppendUint32(out, uint32(section.Len())), section.Bytes()...)
	}
	s.dirty = false
	return files.Replace(s.Root.State(indexFile), binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out)))
}

// refresh applies the pending edits and decodes what changed. It returns the
// skills that left main without a trace, which only another program can do.
func (s *Store) refresh() (vanished []Skill) {
	s.apply(&s.main)
	s.apply(&s.drafts)
	was := map[string]Skill{}
	s.git.Diff(s.MainTree, s.main.tree, func(file string, _, now repo.Entry) bool {
		dir, name := path.Split(file)
		isFolder := (dir == "skills/" && name != Checklists || file == Checklists) && (now.IsDir() || now.Hash.IsZero())
		if !isFolder && (!strings.HasPrefix(file, "records/") || path.Ext(file) != ".json") {
			return dir == "" || dir == "records/"
		}
		if !isFolder {
			name = strings.TrimSuffix(name, ".json")
		}
		sk := cmp.Or(s.Skills[name], &Skill{Name: name})
		s.live = nil
		if _, seen := was[name]; !seen {
			was[name], s.Skills[name] = *sk, sk
		}
		if isFolder {
			s.describe(sk, now.Hash)
		} else {
			sk.Record = Record{}
			s.decode(now, &sk.Record)
		}
		return false
	})
	for name, old := range was {
		if sk := s.Skills[name]; !sk.Live() && sk.Last.IsZero() && !sk.Hidden && old.Live() {
			vanished = append(vanished, old)
		}
		if sk := s.Skills[name]; !sk.Live() && sk.Origin == "" {
			delete(s.Skills, name)
		}
	}
	s.refreshDrafts()
	s.dirty = s.dirty || s.MainTree != s.main.tree || s.DraftsTree != s.drafts.tree
	s.MainTree, s.DraftsTree = s.main.tree, s.drafts.tree
	return vanished
}

// decode reports whether the entry is a file that holds a v. One that a person has spoilt counts as absent.
func (s *Store) decode(e repo.Entry, v any) bool {
	return e.IsFile() && json.Unmarshal(s.git.Blob(e.Hash), v) == nil
}

func (s *Store) describe(sk *Skill, tree repo.Hash) {
	*sk = Skill{Record: sk.Record, Name: sk.Name, Tree: tree, Scope: skillgen.Global}
	if tree.IsZero() || sk.Name == Checklists {
		return
	}
	doc, err := skill.Parse(text.Decode(s.git.Blob(s.git.Lookup(tree, skill.MainFile).Hash)))
	if err == nil {
		sk.Description, sk.Lesson, sk.OS = text.Cut(doc.Description, 4*skill.MaxDescription), doc.Metadata[skill.LessonKey], doc.Metadata[skill.OSKey]
		sk.Scope, sk.Manual = scopeIn(doc), doc.Value("disable-model-invocation") == "true"
		err = doc.Validate(sk.Name)
	}
	if err != nil {
		sk.Fault = err.Error()
	}
}

func scopeIn(doc *skill.Doc) string {
	scope := cmp.Or(doc.Metadata[skill.ScopeKey], skillgen.Global)
	if project.IsPath(scope) {
		return scope
	}
	return project.Origin(scope)
}

func (s *Store) refreshDrafts() {
	k := &s.Knowledge
	var calls []skillgen.ID
	s.git.Diff(s.DraftsTree, s.drafts.tree, func(file string, old, now repo.Entry) bool {
		top, _, _ := strings.Cut(file, "/")
		if old.IsDir() || now.IsDir() {
			return top != "skills" && top != Checklists && top != "reviewed"
		}
		switch name := strings.TrimSuffix(path.Base(file), ".json"); top {
		case teamFile:
			s.Team = TeamConfig{}
			s.decode(now, &s.Team)
		case "proposals":
			s.Proposals = replace(s, s.Proposals, name, now)
		case "decisions":
			s.Decisions = replace(s, s.Decisions, file, now)
		case "uses":
			k.Uses = replace(s, k.Uses, name, now)
		case "sessions":
			if session := new(skillgen.Session); s.decode(now, session) {
				calls = append(calls, session.Calls...)
			}
		case "projects":
			if p := new(skillgen.Project); s.decode(now, p) {
				p.Pitfalls, p.Flows = k.Project(p.ID).Pitfalls, k.Project(p.ID).Flows
				k.Projects[p.ID] = p
			} else if s.decode(old, p) {
				delete(k.Projects, p.ID)
			}
		case "failures":
			if p := new(skillgen.Pitfall); s.decode(now, p) {
				p.Samples, k.Project(p.Project).Pitfalls[p.Signature] = nil, p
			} else if s.decode(old, p) && k.Projects[p.Project] != nil {
				delete(k.Projects[p.Project].Pitfalls, p.Signature)
			}
		case "flows":
			if f := new(skillgen.Flow); s.decode(now, f) {
				k.Project(f.Project).Flows[f.Key] = f
			} else if s.decode(old, f) && k.Projects[f.Project] != nil {
				delete(k.Projects[f.Project].Flows, f.Key)
			}
		}
		return false
	})
	if calls != nil {
		k.Calls = k.Calls.Union(calls)
	}
}

// replace makes m[key] what the entry holds, or removes it.
func replace[T any](s *Store, m map[string]*T, key string, e repo.Entry) map[string]*T {
	if m == nil {
		m = map[string]*T{}
	}
	if v := new(T); s.decode(e, v) {
		m[key] = v
	} else {
		delete(m, key)
	}
	return m
}

// Live returns the live skills by name, without the checklists. The result must not be changed.
func (s *Store) Live() []*Skill {
	if s.live != nil {
		return s.live
	}
	s.live = make([]*Skill, 0, len(s.Skills))
	for _, sk := range s.Skills {
		if sk.Live() && sk.Name != Checklists {
			s.live = append(s.live, sk)
		}
	}
	slices.SortFunc(s.live, func(a, b *Skill) int { return strings.Compare(a.Name, b.Name) })
	return s.live
}

// Waiting returns the proposals that are not settled, oldest first.
func (s *Store) Waiting() []*Proposal {
	waiting := slices.DeleteFunc(slices.Collect(maps.Values(s.Proposals)), func(p *Proposal) bool { return s.waiting(p.Name) == nil })
	slices.SortFunc(waiting, func(a, b *Proposal) int {
		return cmp.Or(cmp.Compare(a.Opened, b.Opened), strings.Compare(a.Name, b.Name))
	})
	return waiting
}

func (s *Store) waiting(name string) *Proposal {
	p, sk := s.Proposals[name], s.Skills[name]
	if p == nil || sk != nil && sk.Proposal == p.ID {
		return nil
	}
	return p
}

// Resolve follows a project's alias.
func (s *Store) Resolve(scope string) string { return cmp.Or(s.Team.Aliases[scope], scope) }

// Samples returns the evidence for a pitfall.
func (s *Store) Samples(p *skillgen.Pitfall) []skillgen.Sample {
	var stored skillgen.Pitfall
	s.decode(s.git.Lookup(s.drafts.tree, pitfallPath(p.Project, p.Signature)), &stored)
	return stored.Samples
}

// Folder reads the files of a tree.
func (s *Store) Folder(tree repo.Hash) (skill.Folder, error) { return s.git.Folder(tree) }
