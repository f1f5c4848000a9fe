package review

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen"
)

// Submit proposes a skill that a person or a model wrote, or an edit if the
// name is live. It returns nil if that content is live or waiting already.
func (s *Store) Submit(p Proposal, folder skill.Folder) (*Proposal, error) {
	if err := refuseSecrets("propose", p.Name, folder); err != nil {
		return nil, err
	}
	sk, old := s.skillNamed(p.Name), s.waiting(p.Name)
	if sk.Live() && s.by == Agent { // a model sends only SKILL.md, and the other files stay
		whole, err := s.git.Folder(sk.Tree)
		if err != nil {
			return nil, err
		}
		maps.Copy(whole, folder)
		folder = whole
	}
	if sk.Live() && p.Name != Checklists {
		if err := inheritMetadata(sk, folder); err != nil {
			return nil, err
		}
	}
	p.Kind, p.Origin, p.Tree = NewSkill, s.by, s.git.PutFolder(folder)
	switch {
	case p.Tree == sk.Tree || old != nil && old.Tree == p.Tree:
		return nil, nil
	case old != nil && old.Origin != s.by && (s.by == Agent || old.Origin == Team || old.Edited):
		return nil, fmt.Errorf("another change to %s is waiting for review", p.Name)
	case s.by == Agent && (sk.Hidden || s.declined()[p.key()] || p.Lesson != "" && s.Policy().Refused(p.Lesson, p.Scope)):
		return nil, fmt.Errorf("a person has rejected or forgotten %s", p.Name)
	case sk.Live():
		p.Kind = Edit
	}
	s.propose(&p)
	return &p, nil
}

// inheritMetadata keeps an edit from widening a skill's scope just by not mentioning it.
func inheritMetadata(sk *Skill, folder skill.Folder) error {
	return editMain(folder, func(doc *skill.Doc) (err error) {
		for _, kept := range [][2]string{{skill.ScopeKey, sk.Scope}, {skill.LessonKey, sk.Lesson}, {skill.OSKey, sk.OS}} {
			if doc.Metadata[kept[0]] == "" && (kept[1] != skillgen.Global || sk.Lesson != "") {
				err = errors.Join(err, doc.SetMetadata(kept[0], kept[1]))
			}
		}
		return err
	})
}

// editMain lets edit change SKILL.md's metadata, and rewrites the file only if it did.
func editMain(folder skill.Folder, edit func(*skill.Doc) error) error {
	doc, err := skill.Parse(text.Decode(folder[skill.MainFile].Data))
	if err != nil {
		return err
	}
	before := maps.Clone(doc.Metadata)
	if err = edit(doc); err == nil && !maps.Equal(before, doc.Metadata) {
		folder[skill.MainFile] = skill.File{Data: doc.Bytes()}
	}
	return err
}

// Knows reports whether a name has ever been proposed or live.
func (s *Store) Knows(name string) bool {
	_, known := s.everNamed()[name]
	return known
}

// Publish puts a person's own content live at once, as reviewed.
func (s *Store) Publish(p Proposal, folder skill.Folder) error {
	submitted, err := s.Submit(p, folder)
	if err != nil || submitted == nil && s.Skills[p.Name].Reviewed() && s.waiting(p.Name) == nil {
		return err
	}
	return s.Approve(p.Name, "", "")
}

// NoteWouldReplace reports whether the name holds more than an earlier note that nobody has touched since.
func (s *Store) NoteWouldReplace(name string) bool {
	sk := s.Skills[name]
	return s.waiting(name) != nil || sk.Live() && (!sk.Note || !sk.Reviewed())
}

// MaxNote is the longest lesson in words, in bytes.
const MaxNote = 16 << 10

// Note turns a lesson in words into a proposal and its files.
func (s *Store) Note(words, name string, about Target) (Proposal, skill.Folder, error) {
	if len(words) > MaxNote {
		return Proposal{}, nil, fmt.Errorf("the lesson is longer than the limit of %d KB; write it as a skill and add that", MaxNote>>10)
	}
	words = strings.TrimSpace(text.Printable(redact.Text(strings.ReplaceAll(words, "\r\n", "\n"))))
	if words == "" {
		return Proposal{}, nil, errors.New("the lesson is empty")
	}
	if name == "" {
		first := strings.Split(skill.Slug(words), "-")
		name = cmp.Or(strings.Join(first[:min(len(first), 8)], "-"), "note")
		same := func(description string) bool { return description == skill.New(name, words, "").Description }
		if sk := s.Skills[name]; len(first) < 3 || sk.Live() && !same(sk.Description) || s.waiting(name) != nil {
			name = skill.WithSuffix(name, words, about.Scope)
		}
	}
	if !skill.ValidName(name) || name == Checklists {
		return Proposal{}, nil, fmt.Errorf("%q cannot be a skill's name; use lower-case words joined by hyphens", name)
	}
	folder := skill.Folder{skill.MainFile: {Data: skillgen.Write(name, words, "\n"+words+"\n", about.Lesson, about.Scope, "")}}
	return Proposal{Name: name, Note: true, Lesson: about.Lesson, Scope: about.Scope}, folder, nil
}

// WholeSkill turns a SKILL.md that a model wrote into a proposal and its files.
func (s *Store) WholeSkill(content, name string, about Target) (Proposal, skill.Folder, error) {
	if len(content) > 16*MaxNote {
		return Proposal{}, nil, fmt.Errorf("the skill is longer than the limit of %d KB", 16*MaxNote>>10)
	}
	m, err := skill.Mend([]byte(redact.Text(content)), name, name != "")
	if err != nil {
		return Proposal{}, nil, fmt.Errorf("the skill is not valid: %w", err)
	} else if m.Name == Checklists {
		return Proposal{}, nil, errors.New("that name is kept for the checklists")
	}
	if live := s.Skills[m.Name]; live.Live() {
		about.Scope = live.Scope
	}
	folder := skill.Folder{skill.MainFile: {Data: m.Data}}
	err = editMain(folder, func(doc *skill.Doc) error {
		return errors.Join(doc.SetMetadata(skill.ScopeKey, about.Scope), doc.SetMetadata(skill.LessonKey, about.Lesson))
	})
	return Proposal{Name: m.Name, Lesson: about.Lesson, Scope: about.Scope}, folder, err
}

// Rescope says where a skill applies. The machine leaves it alone from then on.
func (s *Store) Rescope(name, scope string) error {
	sk, err := s.LiveSkill(name)
	if err != nil {
		return err
	}
	folder, err := s.git.Folder(sk.Tree)
	if err == nil {
		err = editMain(folder, func(doc *skill.Doc) error { return doc.SetMetadata(skill.ScopeKey, scope) })
	}
	if err != nil {
		return fmt.Errorf("cannot set the scope of %s: %w", name, err)
	}
	record, tree := sk.Record, s.git.PutFolder(folder)
	if record.Pinned = true; sk.Reviewed() {
		record.Approved = tree
	}
	if sk.Tree == sk.Written {
		record.Written = tree
	}
	s.put(name, tree, record)
	s.commitMain(change{action: "scope", subject: "Scope " + name, body: "It now applies to: " + text.OneLine(scope), names: []string{name}})
	return nil
}

// Draft opens a proposal for a lesson whatever its count, unless one is live or waiting, and returns its name.
func (s *Store) Draft(l *skillgen.Lesson) (string, error) {
	if s.Policy().Refused(l.ID, l.Scope) {
		return "", errors.New("that lesson was rejected or forgotten\n\"retro restore\" lists what can be brought back")
	}
	for _, sk := range s.Live() {
		if sk.Basis == l.Basis() && skillgen.SameLesson(sk.Lesson, l.ID) {
			return sk.Name, nil
		}
	}
	name := s.freeName(l, func(string) bool { return false })
	if p := s.waiting(name); p == nil || p.Basis != l.Basis() {
		tree := s.git.PutFolder(skill.Folder{skill.MainFile: {Data: l.Skill(name, s.Settings.Lang())}})
		s.propose(&Proposal{Name: name, Kind: NewSkill, Origin: Machine, Tree: tree, Lesson: l.ID, Scope: l.Scope, Basis: l.Basis()})
	}
	return name, nil
}

// DraftSkeleton proposes a skill for a skeleton: its commonest commands if it has any, else its tools.
func (s *Store) DraftSkeleton(skeleton, current string, strict bool) (string, error) {
	var flows []*skillgen.Flow
	var known []string
	for id, project := range s.Knowledge.Projects {
		for _, f := range project.Flows {
			if known = append(known, f.Skeleton); f.Skeleton == skeleton && (!strict || id == current) {
				flows = append(flows, f)
			}
		}
	}
	if len(flows) == 0 || skeleton == "" {
		return "", fmt.Errorf("%w\n\"retro flows\" lists the skeletons that were seen", notFound("flow with the skeleton", skeleton, known))
	}
	rank := func(f *skillgen.Flow) int {
		if f.Project == current {
			return 2 + min(len(f.Steps), 1)
		}
		return min(len(f.Steps), 1)
	}
	best := slices.MaxFunc(flows, func(a, b *skillgen.Flow) int {
		return cmp.Or(rank(a)-rank(b), a.Count-b.Count, strings.Compare(b.Key, a.Key))
	})
	if len(best.Steps) > 0 {
		routine := skillgen.RoutineOf(best.Steps)
		return s.Draft(&skillgen.Lesson{ID: routine.Lesson, Scope: best.Project, Routine: &routine})
	}
	name, content := skillgen.SkeletonSkill(skeleton, best.Project, s.Settings.Lang())
	_, err := s.Submit(Proposal{Name: name, Scope: best.Project}, skill.Folder{skill.MainFile: {Data: content}})
	return name, err
}
