package review

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
)

// Target is what a name or signature means.
type Target struct {
	Name          string // of the skill or proposal, if there is one
	Lesson, Scope string
}

func (t Target) String() string {
	if t.Name != "" {
		return t.Name
	}
	return t.Lesson
}

// IsSignature tells a signature from a name.
func IsSignature(s string) bool { return strings.Contains(s, "|") }

// Find resolves a signature in the current project, or in the only one that has it.
// With strict it looks in the current project alone.
func (s *Store) Find(signature, current string, strict bool) (Target, error) {
	var projects []string
	for _, p := range s.Pitfalls(signature, skillgen.Global) {
		projects = append(projects, p.Project)
	}
	t := Target{Lesson: signature, Scope: s.Resolve(current)}
	switch {
	case slices.Contains(projects, t.Scope):
	case len(projects) == 0 || strict:
		return t, &NotFound{fmt.Sprintf("no pitfall here has the signature %q\n\"retro pitfalls\" lists them", signature)}
	case len(projects) > 1:
		return t, fmt.Errorf("%d projects have that pitfall: %s\nsay which with --project", len(projects), strings.Join(projects, ", "))
	default:
		t.Scope = projects[0]
	}
	applies := func(lesson, scope string) bool {
		return lesson == signature && (scope == skillgen.Global || s.Resolve(scope) == t.Scope)
	}
	for _, p := range s.Waiting() {
		if applies(p.Lesson, p.Scope) {
			t.Name = p.Name
		}
	}
	for _, sk := range s.Live() {
		if applies(sk.Lesson, sk.Scope) {
			t.Name = sk.Name
		}
	}
	return t, nil
}

// anyVersion stands for the merge base that a purge has erased: the team's copy goes, whatever it holds.
var anyVersion = repo.Hash{1}

// Forget takes a lesson away, with its skill, digest entry and hint, until it is restored.
// With forTeam the next sync removes the skill for everyone.
func (s *Store) Forget(t Target, reason string, forTeam bool) error {
	sk, p := new(*s.skillNamed(t.Name)), s.waiting(t.Name)
	if forTeam && !sk.Live() && s.isPurged(t.Name) && s.Team.Remote != "" {
		sk.Shared, sk.Synced = true, anyVersion
	}
	if forTeam && (sk.Synced.IsZero() || !sk.Shared) {
		return fmt.Errorf("the team does not have %s, so --team does not apply", t)
	}
	switch {
	case sk.Live() || forTeam:
		record := sk.Record
		if record.Withdrawn = forTeam; p != nil {
			s.withdraw(p, "Withdraw")
		}
		s.remove(sk, forgetting, reason, record)
	case p != nil:
		return s.Reject(t.Name, "", reason)
	case t.Name == "":
		d := &Decision{Lesson: t.Lesson, Scope: t.Scope}
		if s.Decisions[d.path()] == nil {
			s.note("Forget the pitfall %s", t.Lesson)
			s.decide(d)
		}
	case sk.Hidden:
		return fmt.Errorf("%s is forgotten already\nbring it back with \"retro restore %[1]s\"", t.Name)
	default:
		return notFound("skill", t.Name, s.Names())
	}
	return nil
}

// ProposeRemoval asks a person to remove a skill.
func (s *Store) ProposeRemoval(sk *Skill, why string) error {
	if p := s.waiting(sk.Name); p != nil && p.Kind != Retirement {
		return fmt.Errorf("another change to %s is waiting for review", sk.Name)
	}
	s.propose(&Proposal{Name: sk.Name, Kind: Retirement, Origin: s.by, Lesson: sk.Lesson, Scope: sk.Scope, Why: redact.Text(why)})
	return nil
}

// Restorable lists what Restore can bring back.
func (s *Store) Restorable() []string {
	var names []string
	for name, sk := range s.Skills {
		if !sk.Live() && !sk.Last.IsZero() {
			names = append(names, name)
		}
	}
	for _, d := range s.Decisions {
		if d.Proposal != nil && !s.Skills[d.Proposal.Name].Live() {
			names = append(names, d.Proposal.Name)
		} else if d.Lesson != "" {
			names = append(names, d.Lesson)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Restore undoes a forget, a rejection or a retirement, by name or signature.
// A signature means the current project's, if it was forgotten there.
func (s *Store) Restore(what, current string) error {
	type undo struct {
		scope string
		run   func()
	}
	var found []undo
	for _, name := range slices.Sorted(maps.Keys(s.Skills)) {
		if sk := s.Skills[name]; !sk.Live() && !sk.Last.IsZero() && (name == what || sk.Hidden && sk.Learned == what) {
			found = append(found, undo{sk.LastScope, func() { s.revive(sk) }})
		}
	}
	for _, d := range slices.SortedFunc(maps.Values(s.Decisions), func(a, b *Decision) int { return int(a.Time - b.Time) }) {
		if d.Lesson == what || d.Proposal != nil && d.Proposal.Name == what {
			found = append(found, undo{d.Scope, func() { s.reopen(d) }})
		}
	}
	elsewhere := func(u undo) bool { return s.Resolve(u.scope) != s.Resolve(current) && u.scope != skillgen.Global }
	if here := slices.DeleteFunc(slices.Clone(found), elsewhere); IsSignature(what) && len(here) > 0 {
		found = here
	} else if IsSignature(what) && len(found) > 1 {
		return errors.New("that pitfall was forgotten in several projects\nsay which with --project")
	}
	if len(found) == 0 && s.Skills[what].Live() {
		return fmt.Errorf("%s is live already", what)
	} else if len(found) == 0 {
		return notFound("forgotten, rejected or retired lesson", what, s.Restorable())
	}
	for _, u := range found {
		u.run()
	}
	return nil
}

func (s *Store) revive(sk *Skill) {
	record := s.revived(sk)
	record.Kept, record.Promoted = true, sk.Promoted
	// What the team has dropped must be shared afresh.
	record.Shared = sk.Shared && (!sk.Withdrawn || !sk.Synced.IsZero())
	if p := s.waiting(sk.Name); p != nil && p.Origin == Team {
		s.withdraw(p, "Withdraw")
	}
	s.put(sk.Name, sk.Last, record)
	s.commitMain(change{action: "restore", subject: "Restore " + sk.Name, names: []string{sk.Name}})
}

func (s *Store) reopen(d *Decision) {
	s.drafts.edits.Remove(d.path())
	if d.Proposal == nil {
		s.note("Restore the pitfall %s", d.Lesson)
	} else if s.waiting(d.Proposal.Name) == nil {
		p := *d.Proposal
		s.propose(&p)
	}
	s.refresh()
}
