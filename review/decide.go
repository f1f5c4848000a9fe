package review

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
)

// ErrChanged means that a proposal is no longer what the reviewer saw.
var ErrChanged = errors.New("it changed after it was shown")

// NotFound is a name that means nothing here.
type NotFound struct{ message string }

func (e *NotFound) Error() string { return e.message }

func notFound(what, name string, known []string) error {
	return &NotFound{fmt.Sprintf("there is no %s %q%s", what, name, text.Suggest(name, known))}
}

// Names lists the live skills and the waiting proposals.
func (s *Store) Names() []string {
	var names []string
	for name, sk := range s.Skills {
		if sk.Live() {
			names = append(names, name)
		}
	}
	for _, p := range s.Waiting() {
		names = append(names, p.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// LiveSkill returns a live skill, or the checklists.
func (s *Store) LiveSkill(name string) (*Skill, error) {
	if sk := s.Skills[name]; sk.Live() {
		return sk, nil
	} else if s.waiting(name) != nil {
		return nil, fmt.Errorf("%s is not live yet\napprove it with \"retro review approve %[1]s\"", name)
	}
	return nil, notFound("live skill", name, s.Names())
}

// Reviewable returns the waiting proposal with that name or, for a live skill
// that nobody has reviewed, a proposal that stands for its content.
func (s *Store) Reviewable(name string) (*Proposal, error) {
	if p := s.waiting(name); p != nil {
		return p, nil
	}
	sk := s.Skills[name]
	switch {
	case !sk.Live():
		return nil, notFound("proposal or live skill", name, s.Names())
	case sk.Untouched():
		return &Proposal{Name: name, Kind: Unreviewed, Origin: Machine, Opened: sk.Promoted, Tree: sk.Tree, Lesson: sk.Lesson, Scope: sk.Scope}, nil
	case !sk.Reviewed():
		return &Proposal{Name: name, Kind: Unreviewed, Origin: Person, Opened: sk.Promoted, Tree: sk.Tree, Lesson: sk.Lesson, Scope: sk.Scope}, nil
	}
	return &Proposal{Name: name, Kind: Approved, Origin: sk.Origin, Opened: sk.Promoted, Tree: sk.Tree, Lesson: sk.Lesson, Scope: sk.Scope}, nil
}

// Base is the content that a proposal's diff starts from.
func (s *Store) Base(p *Proposal) repo.Hash {
	sk := s.skillNamed(p.Name)
	switch {
	case p.Kind == Unreviewed && !sk.Approved.IsZero() && s.git.Has(sk.Approved):
		return sk.Approved
	case p.Kind == Unreviewed || p.Kind == Approved:
		return repo.Hash{}
	case p.Kind == Conflict && p.Theirs.IsZero() && s.git.Has(sk.Synced): // their side is no text, so show ours
		return sk.Synced
	}
	return sk.Tree
}

// Token identifies exactly what a reviewer sees of a proposal.
func (s *Store) Token(p *Proposal) string { return text.Hash(12, p.Tree.String(), s.Base(p).String()) }

// bound returns a proposal if it is still what was shown. An empty token binds to whatever waits.
func (s *Store) bound(name, token string) (*Proposal, error) {
	p, err := s.Reviewable(name)
	if err == nil && token != "" && token != s.Token(p) {
		err = fmt.Errorf("cannot settle %s: %w\nlook again with \"retro review show %[1]s\"", name, ErrChanged)
	}
	return p, err
}

const outdatedDetail = "the live skill changed after this proposal was made, and that change would be undone"

func (s *Store) outdated(p *Proposal) bool {
	sk := s.skillNamed(p.Name)
	return (p.Kind == Edit || p.Kind == NewSkill) && sk.Live() && !sk.Untouched() && p.Ours != sk.Tree && p.Tree != sk.Tree
}

func (s *Store) refuseIfBlocked(p *Proposal) error {
	for _, c := range s.Checks(p) {
		if !c.Passed && c.Blocking {
			return fmt.Errorf("cannot approve %s: %s\nmend it with \"retro review edit %[1]s\"", p.Name, c.Detail)
		}
	}
	return nil
}

// Approve merges a proposal, or marks a live skill as reviewed. side settles a conflict.
func (s *Store) Approve(name, token string, side repo.Side) error {
	p, err := s.bound(name, token)
	if err != nil {
		return err
	}
	sk := s.skillNamed(name)
	switch {
	case side != repo.Markers && p.Kind != Conflict:
		return fmt.Errorf("%s is not a conflict, so it has no sides to choose from", name)
	case p.Origin == Team && p.Kind != Approved && p.Ours != sk.Tree:
		return fmt.Errorf("%s changed here after the team's version came\nrun \"retro sync\" to merge them again", name)
	case s.outdated(p) && token == "":
		return fmt.Errorf("cannot approve %s: %s\ncompare the two with \"retro review show %[1]s\"; approving after that replaces it", name, outdatedDetail)
	case p.Kind == Conflict && side != repo.Markers:
		if p, err = s.settled(p, side); err != nil {
			return err
		}
	case p.Kind == Conflict && !p.Edited:
		return fmt.Errorf("%s is a conflict\nsettle it with \"retro review approve %[1]s --ours\", \"--theirs\", or \"retro review edit %[1]s\"", name)
	}
	if err := s.refuseIfBlocked(p); err != nil {
		return err
	}
	record := sk.Record
	switch {
	case p.Kind == Approved:
	case p.Kind == Unreviewed:
		record.Approved = sk.Tree
		s.put(name, sk.Tree, record)
		s.commitMain(change{action: "approve", subject: "Approve " + name, names: []string{name}, trailers: [][2]string{{draftTrailer, sk.Tree.String()}, {approverTrailer, s.author().Name}}})
	case p.Kind == Retirement && p.Origin == Machine && sk.Synced.IsZero():
		record.Proposal, record.Approved, record.Shared, record.Kept, record.Pinned = p.ID, repo.Hash{}, false, false, false
		s.remove(sk, retiring, healed, record)
	case p.Tree.IsZero():
		if record.Proposal = p.ID; p.Origin == Team {
			record.Synced, record.Withdrawn = p.Theirs, true
		}
		s.remove(sk, forgetting, p.Why, record)
	default:
		s.merge(p, true)
	}
	return nil
}

// Reject closes a proposal for good, or forgets a live skill that nobody has reviewed.
func (s *Store) Reject(name, token, reason string) error {
	p, err := s.bound(name, token)
	if err != nil {
		return err
	}
	sk := s.skillNamed(name)
	switch {
	case p.Kind == Approved:
		return fmt.Errorf("%s is live and reviewed\nremove it with \"retro forget %[1]s\"", name)
	case p.Kind == Conflict:
		return fmt.Errorf("%s is a conflict\nkeep your side with \"retro review approve %[1]s --ours\"", name)
	case p.Kind == Unreviewed && !s.Base(p).IsZero():
		s.put(name, sk.Approved, sk.Record)
		s.commitMain(change{action: "reject", subject: fmt.Sprintf("Revert %q", "Keep a hand edit of "+name), body: text.OneLine(reason), names: []string{name}})
	case p.Kind == Unreviewed:
		s.remove(sk, forgetting, reason, sk.Record)
	default:
		d := &Decision{Reason: text.Cut(text.OneLine(redact.Text(reason)), 1000), Proposal: p}
		if p.Kind == NewSkill && p.Origin == Machine {
			d.Lesson, d.Scope = p.Lesson, p.Scope
		}
		s.withdraw(p, "Reject")
		if d.Reason != "" {
			s.note("Reason for %s: %s", name, d.Reason)
		}
		s.decide(d)
	}
	return nil
}

func (s *Store) decide(d *Decision) {
	d.Time, d.By = s.now.UnixMilli(), s.author().Name
	s.putJSON(&s.drafts, d.path(), d)
	s.refresh()
}

// MainFile names the file of a skill that an editor opens.
func MainFile(name string) string {
	if name == Checklists {
		return checklist.IndexFile
	}
	return skill.MainFile
}

// Editable returns the files of a proposal that need a person's hand: those in conflict, else the main one.
func (s *Store) Editable(p *Proposal) (map[string]string, error) {
	folder, err := s.git.Folder(cmp.Or(p.Tree, p.Theirs, s.skillNamed(p.Name).Tree))
	editable := map[string]string{}
	for file, content := range folder {
		if p.Kind == Conflict && strings.Contains(string(content.Data), "<<<<<<< ours") {
			editable[file] = string(content.Data)
		}
	}
	if len(editable) == 0 {
		editable[MainFile(p.Name)] = string(folder[MainFile(p.Name)].Data)
	}
	return editable, err
}

// Rewrite replaces files of a proposal. For a live skill it opens an edit.
func (s *Store) Rewrite(name, token string, changed map[string]string) error {
	old, err := s.bound(name, token)
	if err != nil {
		return err
	}
	folder, err := s.git.Folder(cmp.Or(old.Tree, old.Theirs, s.skillNamed(name).Tree))
	if err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(changed)) {
		if _, known := folder[file]; !known && file != MainFile(name) {
			return fmt.Errorf("%s has no file %q", name, file)
		}
		folder[file] = skill.File{Data: []byte(changed[file]), Executable: folder[file].Executable}
	}
	if _, err := mend(name, folder); err != nil {
		return fmt.Errorf("cannot save %s: %s", name, FindingOf(err))
	}
	if err := refuseSecrets("save", name, folder); err != nil {
		return err
	}
	p := *old
	if p.Kind == Unreviewed || p.Kind == Approved || p.Kind == Retirement {
		p = Proposal{Name: name, Kind: Edit, Origin: Person, Lesson: old.Lesson, Scope: old.Scope}
	}
	if p.Tree, p.Edited = s.git.PutFolder(folder), true; p.Tree != old.Tree || p.Kind == Conflict {
		s.propose(&p)
	}
	return nil
}

// mend makes a folder's SKILL.md valid in place and says what it changed.
func mend(name string, folder skill.Folder) ([]string, error) {
	main, found := folder[skill.MainFile]
	if name == Checklists {
		return nil, nil
	} else if !found {
		return nil, errors.New("is missing")
	}
	mended, err := skill.Mend(main.Data, name, true)
	if err != nil {
		return nil, err
	}
	folder[skill.MainFile] = skill.File{Data: mended.Data, Executable: main.Executable}
	return mended.Notes, nil
}

// refuseSecrets keeps a secret out of git, where a revert would not erase it.
func refuseSecrets(verb, name string, folder skill.Folder) error {
	for _, f := range Inspect(name, folder) {
		if f.Check == CheckSecrets {
			return fmt.Errorf("cannot %s %s: %s", verb, name, f)
		}
	}
	return nil
}
