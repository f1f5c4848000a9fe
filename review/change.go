package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
)

// The trailers of a commit on main.
const (
	actionTrailer   = "Retro-Action"
	skillTrailer    = "Retro-Skill"
	draftTrailer    = "Retro-Draft"
	approverTrailer = "Retro-Approved-By"
	revertsTrailer  = "Retro-Reverts"
)

// change describes one commit on main.
type change struct {
	action, subject, body string
	names                 []string
	trailers              [][2]string
}

func (c change) message() string {
	var out strings.Builder
	out.WriteString(c.subject + "\n\n")
	if c.body != "" {
		out.WriteString(text.Printable(redact.Text(c.body)) + "\n\n")
	}
	out.WriteString(actionTrailer + ": " + c.action + "\n")
	for _, name := range c.names {
		out.WriteString(skillTrailer + ": " + name + "\n")
	}
	for _, t := range c.trailers {
		out.WriteString(t[0] + ": " + t[1] + "\n")
	}
	return out.String()
}

// skillNamed never returns nil.
func (s *Store) skillNamed(name string) *Skill {
	if sk := s.Skills[name]; sk != nil {
		return sk
	}
	return &Skill{Name: name}
}

// put stages a skill's folder and record on main.
func (s *Store) put(name string, tree repo.Hash, record Record) {
	record.Origin = cmp.Or(record.Origin, Person)
	s.main.edits.PutTree(folderPath(name), tree)
	s.putJSON(&s.main, recordPath(name), record)
}

func (s *Store) commitMain(c change, otherParents ...repo.Hash) {
	if s.apply(&s.main); s.main.tree != s.main.committed {
		s.commit(&s.main, s.author(), c.message(), otherParents...)
	}
	s.refresh()
}

// propose puts p on drafts, in place of any proposal with its name.
func (s *Store) propose(p *Proposal) {
	if p.Opened = s.now.UnixMilli(); p.Origin != Team {
		p.Ours = cmp.Or(p.Ours, s.skillNamed(p.Name).Tree)
	}
	p.ID = text.Hash(12, p.key(), p.Tree.String(), s.drafts.tip.String())
	s.drafts.edits.PutTree(folderPath(p.Name), p.Tree)
	s.putJSON(&s.drafts, proposalPath(p.Name), p)
	s.Proposals[p.Name] = p
	s.note("Propose %s %s", p.Kind, p.Name)
}

func (s *Store) withdraw(p *Proposal, verb string) {
	s.drafts.edits.Remove(folderPath(p.Name))
	s.drafts.edits.Remove(proposalPath(p.Name))
	delete(s.Proposals, p.Name)
	s.note("%s %s", verb, p.Name)
}

// revived is a record for a skill that is going live.
func (s *Store) revived(sk *Skill) Record {
	record := sk.Record
	if !sk.Live() {
		record.Promoted = s.now.UnixMilli()
	}
	record.Hidden, record.Withdrawn, record.Last, record.LastScope, record.CappedAfter = false, false, repo.Hash{}, "", 0
	return record
}

// merge promotes a proposal as a pull request would. The second parent is a
// fresh commit on main that holds only this skill, never the tip of drafts,
// which would make every captured failure an ancestor of main.
func (s *Store) merge(p *Proposal, approved bool) {
	sk := s.skillNamed(p.Name)
	record := s.revived(sk)
	record.Proposal, record.Note = cmp.Or(p.ID, record.Proposal), record.Note || p.Note
	switch {
	case p.Origin == Machine:
		record.Origin, record.Learned, record.LearnedIn, record.Basis = Machine, p.Lesson, p.Scope, p.Basis
		if !p.Edited {
			record.Written = p.Tree
		}
	case p.Origin == Team:
		record.Origin, record.Synced = cmp.Or(record.Origin, Team), p.Theirs
		// Keeping one's own skill in a clash of names does not share it.
		record.Shared = record.Shared || p.Tree != sk.Tree
	case !sk.Live():
		record.Origin = Person
	}
	approver := "nobody (it passed every check)"
	if approved {
		record.Approved, approver = p.Tree, s.author().Name
	}
	verb, author := "Add", s.author()
	if sk.Live() {
		verb = "Edit"
	}
	if p.Origin == Machine {
		author = machine
	}
	s.put(p.Name, p.Tree, record)
	s.apply(&s.main)
	side := s.git.PutCommit(repo.Commit{Tree: s.main.tree, Parents: []repo.Hash{s.main.tip}, Author: author, Time: s.now, Message: verb + " " + p.Name})
	s.refresh()
	s.commitMain(change{
		action: "promote", subject: fmt.Sprintf("Merge %s %s", p.Kind, p.Name), body: text.Cut(text.OneLine(s.Skills[p.Name].Description), 500), names: []string{p.Name},
		trailers: [][2]string{{draftTrailer, p.Tree.String()}, {approverTrailer, approver}},
	}, side)
}

// removal is why a skill leaves main.
type removal string

const (
	forgetting removal = "forget" // by a person or a model, and it stays away
	retiring   removal = "retire" // by the machine, and it may return
)

func (s *Store) stageRemoval(sk *Skill, why removal, record Record) {
	record.Hidden = why == forgetting
	if sk.Live() {
		record.Last, record.LastScope, record.Learned = sk.Tree, sk.Scope, cmp.Or(sk.Lesson, sk.Learned)
	}
	s.put(sk.Name, repo.Hash{}, record)
}

// remove reverts a skill, whatever brought it in.
func (s *Store) remove(sk *Skill, why removal, reason string, record Record) {
	reverts := cmp.Or(sk.Tree, sk.Last)
	s.stageRemoval(sk, why, record)
	s.commitMain(change{
		action: string(why), subject: fmt.Sprintf("Revert %q", "Merge skill "+sk.Name), body: strings.TrimSpace(text.Capital(string(why)) + " it. " + text.OneLine(reason)),
		names: []string{sk.Name}, trailers: [][2]string{{revertsTrailer, reverts.String()}},
	})
}

// adoptRemovals makes a person's own "git revert" or "git rm" stick like a forget.
func (s *Store) adoptRemovals(vanished []Skill) {
	slices.SortFunc(vanished, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	var names []string
	for _, sk := range vanished {
		s.stageRemoval(&sk, forgetting, sk.Record)
		names = append(names, sk.Name)
	}
	if names != nil {
		s.commitMain(change{action: string(forgetting), subject: "Record a removal made with git", names: names})
	}
}
