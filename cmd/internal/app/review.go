package app

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/skillgen"
)

// Proposal is a line of the review queue.
type Proposal struct {
	Name   string         `json:"name"`
	Kind   review.Kind    `json:"kind"`
	Checks []review.Check `json:"checks,omitzero"`
	Origin review.Origin  `json:"origin"`
	Scope  string         `json:"scope,omitempty"`
	Why    string         `json:"why,omitempty"`
	Opened time.Time      `json:"opened"`
	// Token changes when the proposal does; an approval that carries it binds to what was shown.
	Token string `json:"token"`
}

func proposalOf(s *review.Store, p *review.Proposal) Proposal {
	return Proposal{Name: p.Name, Kind: p.Kind, Origin: p.Origin, Scope: p.Scope, Why: p.Why, Opened: time.UnixMilli(p.Opened), Token: s.Token(p)}
}

// queueOf lists the waiting proposals and, with live, the skills that went live unreviewed.
func queueOf(s *review.Store, projectID string, live bool) []Proposal {
	queue, waiting := []Proposal{}, s.Waiting()
	if live {
		proposed := len(waiting)
		for _, sk := range s.Skills {
			if !sk.Live() || sk.Reviewed() {
				continue
			}
			if p, err := s.Reviewable(sk.Name); err == nil && p.Kind == review.Unreviewed {
				waiting = append(waiting, p)
			}
		}
		slices.SortFunc(waiting[proposed:], func(a, b *review.Proposal) int { return strings.Compare(a.Name, b.Name) })
	}
	for _, p := range waiting {
		if p.Scope == "" || appliesIn(s, p.Scope, projectID) {
			queue = append(queue, proposalOf(s, p))
		}
	}
	return queue
}

// Queue lists what waits, with each check's result, and counts the live skills that nobody has reviewed.
func (a App) Queue(project string, live bool) (queue []Proposal, unreviewed int, err error) {
	err = a.update(func(s *review.Store) error {
		queue, unreviewed = queueOf(s, a.filter(s, project), live), 0
		for i := range queue {
			p, err := s.Reviewable(queue[i].Name)
			if err != nil {
				return err
			}
			queue[i].Checks = s.Checks(p)
		}
		for _, sk := range s.Skills {
			if sk.Live() && !sk.Reviewed() {
				unreviewed++
			}
		}
		return nil
	})
	return queue, unreviewed, err
}

// Review is a proposal, or a live skill, laid out like a pull request.
type Review struct {
	Proposal
	Description string            `json:"description"`
	Body        string            `json:"body"`
	Diff        string            `json:"diff"`
	Files       map[string]string `json:"files"` // those that an editor should open
	Evidence    []PitfallDetail   `json:"evidence"`
	Turns       int               `json:"turns,omitempty"` // that ran a routine
	// Cost is the characters that the skill adds to the catalog in every session where it applies.
	Cost int `json:"catalogCost"`
}

func reviewOf(s *review.Store, name string) (Review, error) {
	p, err := s.Reviewable(name)
	if err != nil {
		return Review{}, err
	}
	r := Review{Proposal: proposalOf(s, p), Evidence: []PitfallDetail{}}
	r.Checks = s.Checks(p)
	if r.Diff, err = s.Diff(name, s.Base(p), p.Tree); err != nil {
		return r, err
	}
	if r.Files, err = s.Editable(p); err != nil {
		return r, err
	}
	r.Body = r.Files[review.MainFile(name)]
	if doc, err := skill.Parse([]byte(r.Body)); err == nil {
		r.Description, r.Body = doc.Description, doc.Body
		if !p.Tree.IsZero() {
			r.Cost = utf8.RuneCountInString(name + ": " + doc.Description)
		}
	}
	for _, pitfall := range first(s.Pitfalls(p.Lesson, p.Scope), 3) {
		r.Evidence = append(r.Evidence, detailOf(s, pitfall))
	}
	if project := s.Knowledge.Projects[s.Resolve(p.Scope)]; project != nil && skillgen.IsRoutine(p.Lesson) {
		for _, routine := range project.Routines(s.Settings.FlowThreshold) {
			if routine.Lesson == p.Lesson {
				r.Turns = routine.Count
			}
		}
	}
	return r, nil
}

// Review returns one proposal or live skill.
func (a App) Review(name string) (Review, error) {
	return with(a, func(s *review.Store) (Review, error) { return reviewOf(s, name) })
}

func (a App) shownFile(name string) string { return a.Root.State("shown", text.Hash(16, name)) }

// Show is Review for the terminal, where the approval comes in a later command: it remembers what was shown.
func (a App) Show(name string) (Review, error) {
	r, err := a.Review(name)
	if err != nil || r.Kind == review.Approved {
		return r, err
	}
	return r, files.Replace(a.shownFile(name), []byte(r.Token))
}

// Approval says what to approve, and how.
type Approval struct {
	Names   []string
	All     bool
	Project string
	Token   string
	Side    repo.Side
	Share   bool
}

// Outcome is what became of one name.
type Outcome struct {
	Name   string `json:"name"`
	Result string `json:"result"`
	Detail string `json:"detail,omitempty"`
}

// Approve merges proposals. Named ones go in together or not at all; with All, those that cannot go in are reported and left.
func (a App) Approve(ap Approval) ([]Outcome, error) {
	outcomes, err := with(a, func(s *review.Store) ([]Outcome, error) {
		names, outcomes := ap.Names, []Outcome{}
		if ap.All {
			for _, p := range queueOf(s, a.filter(s, ap.Project), false) {
				names = append(names, p.Name)
			}
		}
		for _, name := range names {
			outcome, err := a.approve(s, name, ap)
			switch {
			case err == nil:
			case !ap.All:
				return nil, err
			case outcome.Name == "":
				outcome = Outcome{name, "left waiting", err.Error()}
			default:
				outcome.Detail = err.Error()
			}
			outcomes = append(outcomes, outcome)
		}
		return outcomes, nil
	})
	for _, o := range outcomes {
		if err == nil && o.Result != "left waiting" {
			_ = os.Remove(a.shownFile(o.Name))
		}
	}
	return outcomes, err
}

func (a App) approve(s *review.Store, name string, ap Approval) (Outcome, error) {
	if shown, _ := os.ReadFile(a.shownFile(name)); ap.Token == "" {
		ap.Token = string(shown)
	}
	if err := s.Approve(name, ap.Token, ap.Side); err != nil {
		return Outcome{}, err
	}
	if !s.Skills[name].Live() {
		return Outcome{Name: name, Result: "removed"}, nil
	}
	if ap.Share {
		if err := s.Share([]string{name}); err != nil {
			return Outcome{Name: name, Result: "approved"}, err
		}
		return Outcome{Name: name, Result: "approved and shared"}, nil
	}
	return Outcome{Name: name, Result: "approved"}, nil
}

// Promote approves a name, a signature or a skeleton, drafting its skill first if there is none.
func (a App) Promote(what string, ap Approval) (Outcome, error) {
	outcome, err := with(a, func(s *review.Store) (Outcome, error) {
		name, err := a.draft(s, what, ap.Project)
		if err != nil {
			return Outcome{}, err
		}
		return a.approve(s, name, ap)
	})
	if err == nil {
		_ = os.Remove(a.shownFile(outcome.Name))
	}
	return outcome, err
}

// Draft opens a proposal for a skeleton or signature, and returns its name.
func (a App) Draft(what, project string) (string, error) {
	return with(a, func(s *review.Store) (string, error) { return a.draft(s, what, project) })
}

func (a App) draft(s *review.Store, what, project string) (string, error) {
	switch {
	case strings.Contains(what, ">"):
		skeleton := skillgen.Skeleton(strings.Split(what, ">"))
		if skeleton == "" {
			return "", fmt.Errorf("%q is not a skeleton, which names two or more tools other than write", what)
		}
		return s.DraftSkeleton(skeleton, a.project(s, project), project != "")
	case review.IsSignature(what):
		t, err := a.target(s, what, project)
		if err != nil || t.Name != "" {
			return t.Name, err
		}
		lesson := s.Knowledge.Projects[t.Scope].LessonOf(s.Pitfalls(what, t.Scope)[0])
		if lesson == nil {
			return "", errors.New("that pitfall has no fix to make a skill of\nwrite the lesson yourself with \"retro capture TEXT\"")
		}
		return s.Draft(lesson)
	case slices.Contains(s.Names(), what):
		return what, nil
	}
	// With autoDraft off, a lesson has a name before it has a proposal.
	lessons := s.Knowledge.Lessons(s.Policy())
	candidates := slices.Concat(lessons.ByProject[a.project(s, project)], lessons.Global)
	for _, others := range lessons.ByProject {
		candidates = append(candidates, others...)
	}
	if at := slices.IndexFunc(candidates, func(l *skillgen.Lesson) bool { return l.Name() == what }); at >= 0 {
		return s.Draft(candidates[at])
	}
	return what, nil
}

// Reject closes a proposal for good.
func (a App) Reject(name, token, reason string) error {
	defer os.Remove(a.shownFile(name))
	return a.update(func(s *review.Store) error { return s.Reject(name, token, reason) })
}

// Rewrite saves a person's edit of a proposal, or proposes one for a live skill.
func (a App) Rewrite(name, token string, changed map[string]string) (Review, error) {
	if err := a.update(func(s *review.Store) error { return s.Rewrite(name, token, changed) }); err != nil {
		return Review{}, err
	}
	return a.Show(name)
}

// Diff shows a skill's waiting change or else its last one; with no name, every waiting change.
func (a App) Diff(name string) (string, error) {
	return with(a, func(s *review.Store) (all string, err error) {
		for _, p := range s.Waiting() {
			if name == "" || name == p.Name {
				diff, err := s.Diff(p.Name, s.Base(p), p.Tree)
				if all += diff; err != nil {
					return "", err
				}
			}
		}
		if name == "" || all != "" {
			return all, nil
		}
		entries, err := s.Log(name, 0)
		for i := 0; err == nil && all == "" && i < len(entries); i++ {
			all, err = s.DiffAt(entries[i].Commit, name)
		}
		return all, err
	})
}

// Log returns the history of main, or of one skill.
func (a App) Log(name string, limit int) ([]review.LogEntry, error) {
	return with(a, func(s *review.Store) ([]review.LogEntry, error) { return s.Log(name, limit) })
}

// Change is a commit with what it did to one skill.
type Change struct {
	review.LogEntry
	Diff string `json:"diff"`
}

// History returns a skill's latest changes with their diffs.
func (a App) History(name string) ([]Change, error) {
	return with(a, func(s *review.Store) ([]Change, error) {
		entries, err := s.Log(name, 30)
		changes := make([]Change, len(entries))
		for i := 0; err == nil && i < len(entries); i++ {
			changes[i].LogEntry = entries[i]
			changes[i].Diff, err = s.DiffAt(entries[i].Commit, name)
		}
		return changes, err
	})
}

// Names lists what a command can be given: live skills and proposals, or what can be restored.
func (a App) Names(restorable bool) ([]string, error) {
	return with(a, func(s *review.Store) ([]string, error) {
		if restorable {
			return s.Restorable(), nil
		}
		return s.Names(), nil
	})
}
