package app

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/retro/retro/cmd/internal/backtest"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/export"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Proposal is a line of the review queue.
type Proposal struct {
	Name   string         `json:"name"`
	Kind   store.Kind     `json:"kind"`
	Checks []check.Result `json:"checks,omitzero"`
	Origin store.Origin   `json:"origin"`
	Source string         `json:"source,omitempty"`
	Scope  string         `json:"scope,omitempty"`
	Clones []string       `json:"clones,omitempty"` // the projects that an alias would join to its scope
	Why    words.Text     `json:"why,omitzero"`
	Opened time.Time      `json:"opened"`
	// Removes is true if approving it takes the skill away.
	Removes bool `json:"removes,omitempty"`
	// Withheld is true if hosts do not get the live skill of its name.
	Withheld bool `json:"withheld,omitempty"`
	// Token changes when the proposal does; an approval that carries it binds to what was shown.
	Token string `json:"token"`
}

func proposalOf(v *review.View, p *store.Proposal) Proposal {
	removes := p.Tree.IsZero() && p.Kind != store.Alias && p.Kind != store.Conflict
	return Proposal{Name: p.Name, Kind: p.Kind, Origin: p.Origin, Source: p.SourceName(), Scope: p.Scope, Clones: p.Clones, Why: p.Reason(), Opened: time.UnixMilli(p.Opened), Removes: removes, Withheld: !v.Skill(p.Name).Withheld().IsZero(), Token: v.Token(p)}
}

// Listing says what the review queue includes.
type Listing int

// The listings.
const (
	OnlyProposals  Listing = iota
	WithUnreviewed         // the skills that went live unreviewed too
)

func queueOf(v *review.View, projectID string, listing Listing) []Proposal {
	queue, waiting := []Proposal{}, v.Queue()
	for _, sk := range unreviewed(v) {
		// A skill that hosts do not get, or do not enforce, is waiting, whatever else is asked for.
		if v.Waiting(sk.Name) == nil && (listing == WithUnreviewed || !sk.Withheld().IsZero() || sk.WaitsToBind()) {
			p, _ := v.Reviewable(sk.Name) // it is live
			waiting = append(waiting, p)
		}
	}
	for _, p := range waiting {
		if p.Scope == "" || appliesIn(v, p.Scope, projectID) || slices.Contains(p.Clones, projectID) {
			queue = append(queue, proposalOf(v, p))
		}
	}
	return queue
}

// unreviewed lists the skills that hosts get, or would get, as nobody has approved them.
func unreviewed(v *review.View) (skills []*store.Skill) {
	for _, sk := range v.Skills() {
		if sk.Live() && (!sk.Reviewed() || !sk.LocalDanger.IsZero() || sk.WaitsToBind()) {
			skills = append(skills, sk)
		}
	}
	slices.SortFunc(skills, func(a, b *store.Skill) int { return strings.Compare(a.Name, b.Name) })
	return skills
}

// Pending lists what waits and the unreviewed skills, without the cost of their checks.
func (a App) Pending(project string) ([]Proposal, error) {
	return read(a, func(v *review.View) ([]Proposal, error) { return queueOf(v, a.filter(v, project), WithUnreviewed), nil })
}

// Queue lists what waits, with each check's result, and counts the live skills that nobody has reviewed.
func (a App) Queue(project string, listing Listing) (queue []Proposal, liveUnreviewed int, err error) {
	var past *backtest.History
	var tests []backtest.Test
	var tested []*Proposal
	queue, err = read(a, func(v *review.View) ([]Proposal, error) {
		queue := queueOf(v, a.filter(v, project), listing)
		past = a.pastOf(v)
		for i := range queue {
			p, err := v.Reviewable(queue[i].Name)
			if err != nil {
				return nil, err
			}
			queue[i].Checks = v.Checks(p)
			if test := testOf(v, p); len(test.Specs) > 0 {
				tests, tested = append(tests, test), append(tested, &queue[i])
			}
		}
		liveUnreviewed = len(slices.DeleteFunc(unreviewed(v), func(sk *store.Skill) bool { return !sk.Withheld().IsZero() || sk.WaitsToBind() }))
		return queue, nil
	})
	if err != nil || len(tests) == 0 {
		return queue, liveUnreviewed, err
	}
	results, err := a.runTests(past, nil, tests...)
	for i := range results {
		tested[i].Checks = append(tested[i].Checks, backtestCheck(&results[i]))
	}
	return queue, liveUnreviewed, err
}

// Review is a proposal, or a live skill, laid out like a pull request.
type Review struct {
	Proposal
	Description string              `json:"description"`
	Body        string              `json:"body"`
	Diff        string              `json:"diff"`
	Changes     []review.FileChange `json:"-"`
	Files       map[string]string   `json:"files"` // those that an editor should open
	Evidence    []PitfallDetail     `json:"evidence"`
	Grounds     *store.Grounds      `json:"grounds,omitempty"`
	Turns       int                 `json:"turns,omitempty"` // that ran a routine
	Local       []export.LocalFile  `json:"local,omitempty"` // in the live skill's folder, and not in git
	// Cost is the characters that the skill adds to the catalog in every session where it applies.
	Cost int `json:"catalogCost"`
	Triggers
	Checklists []ChecklistTriggers `json:"checklists,omitempty"`
	Activity                       // of the live skill
	Backtest   *backtest.Result    `json:"backtest,omitempty"`

	version repo.Hash
}

func reviewOf(v *review.View, p *store.Proposal) (r Review, err error) {
	name := p.Name
	r = Review{Proposal: proposalOf(v, p), Evidence: []PitfallDetail{}, Grounds: p.Grounds, Local: v.Copies.LocalIn(name), version: v.Version(p)}
	r.Checks, r.Triggers, r.Activity = v.Checks(p), triggersOf(trigger.Spec{}), recentSessions(v).activityOf(v.Skill(name))
	if p.Kind == store.Alias {
		r.Description, r.Files = fmt.Sprintf("Count %s as %s.", strings.Join(p.Clones, ", "), p.Scope), map[string]string{}
		return r, nil
	}
	if r.Changes, err = v.Changes(v.Base(p), p.Tree); err != nil {
		return r, err
	}
	r.Diff, r.Checklists = review.Patch(name, r.Changes), checklistTriggersIn(v, p)
	if r.Files, err = v.Editable(p); err != nil {
		return r, err
	}
	r.Body = r.Files[check.MainFile(name)]
	if doc, err := skill.Parse([]byte(r.Body)); err == nil {
		r.Description, r.Body = doc.Description, doc.Body
		spec, _ := doc.Triggers() // the checks tell of a fault
		r.Triggers = triggersOf(spec)
		if !p.Tree.IsZero() {
			r.Cost = utf8.RuneCountInString(name + ": " + doc.Description)
		}
	}
	for _, pitfall := range first(v.Pitfalls(p.Lesson, p.Scope), 3) {
		r.Evidence = append(r.Evidence, detailOf(v, pitfall))
	}
	if project := v.Knowledge().Projects[v.Resolve(p.Scope)]; project != nil && skillgen.IsRoutine(p.Lesson) {
		for _, routine := range project.Routines(v.Settings.FlowThreshold) {
			if routine.Lesson == p.Lesson {
				r.Turns = routine.Count
			}
		}
	}
	return r, nil
}

// Review returns one proposal or live skill. What waits for a person comes with its backtest, if it has triggers.
func (a App) Review(name string) (Review, error) {
	var past *backtest.History
	var test backtest.Test
	r, err := read(a, func(v *review.View) (Review, error) {
		p, err := v.Reviewable(name)
		if err != nil {
			return Review{}, err
		}
		past, test = a.pastOf(v), testOf(v, p)
		return reviewOf(v, p)
	})
	if err != nil || len(test.Specs) == 0 || r.Kind == store.Reviewed {
		return r, err
	}
	results, err := a.runTests(past, nil, test)
	if err != nil {
		return r, err
	}
	r.Backtest = &results[0]
	past.Illustrate(r.Backtest)
	r.Checks = append(r.Checks, backtestCheck(r.Backtest))
	return r, nil
}

func (a App) shownFile(name string) string { return a.Root.State("shown", text.Hash(16, name)) }

// Show is Read for the terminal, where the approval comes in a later command: it remembers what was shown.
func (a App) Show(name string) (Reading, error) {
	r, err := a.Read(name)
	if err != nil || r.Kind == store.Reviewed {
		return r, err
	}
	if a.isAgent() && !a.Attended { // that says nothing of what the person has seen
		return r, nil
	}
	return r, files.Replace(a.shownFile(name), []byte(r.Token))
}
