package app

import (
	"os"
	"slices"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

// Approval says what to approve, and how.
type Approval struct {
	Names   []string
	All     bool
	Project string
	Token   string
	Side    repo.Side
	Share   bool
	ShareTo string // a remote, if there are several

	isFromSource func(*store.Skill) bool // set for All with Share
}

// Approve merges proposals. Named ones go in together or not at all; with All, those that cannot go in are reported and left.
func (a App) Approve(ap Approval) ([]Outcome, error) {
	outcomes, err := write(a, func(tx *review.Tx) ([]Outcome, error) {
		names, outcomes := ap.Names, []Outcome{}
		if ap.All && ap.Share {
			ap.isFromSource = tx.FromSources()
		}
		if ap.All {
			for _, p := range queueOf(tx.View, a.filter(tx.View, ap.Project), OnlyProposals) {
				names = append(names, p.Name)
			}
		}
		for _, name := range names {
			outcome, err := a.approve(tx, name, ap)
			if err != nil && !ap.All {
				return nil, err
			} else if err != nil {
				outcome.Detail = words.From(err)
			}
			outcomes = append(outcomes, outcome)
		}
		return outcomes, nil
	})
	for _, o := range outcomes {
		if err == nil && o.Result != LeftWaiting {
			_ = os.Remove(a.shownFile(o.Name))
		}
	}
	return outcomes, err
}

// approve says how far it came, also when it fails.
func (a App) approve(tx *review.Tx, name string, ap Approval) (Outcome, error) {
	if shown, _ := os.ReadFile(a.shownFile(name)); ap.Token == "" {
		ap.Token = string(shown)
	}
	waiting := tx.Waiting(name)
	switch err := tx.Approve(name, ap.Token, ap.Side); {
	case err != nil:
		return Outcome{Name: name, Result: LeftWaiting}, err
	case waiting != nil && waiting.Kind == store.Alias:
		return Outcome{Name: name, Result: Joined}, nil
	case !tx.Skill(name).Live():
		return Outcome{Name: name, Result: Removed}, nil
	case !ap.Share:
		return Outcome{Name: name, Result: Approved}, nil
	}
	if sk := tx.Skill(name); ap.All && ap.isFromSource(sk) {
		remote, _ := team.Destination(tx.View.View, ap.ShareTo) // with several and none named, it stays where it is shared
		if staysHome := sk.Shared() && remote == "" || sk.Link(remote).State == store.Shared; !staysHome {
			return Outcome{Name: name, Result: Approved}, errSharedOnlyByName
		}
	}
	if err := tx.Share([]string{name}, ap.ShareTo); err != nil {
		return Outcome{Name: name, Result: Approved}, err
	}
	return Outcome{Name: name, Result: ApprovedAndShared}, nil
}

// Promote approves a name, a signature or a skeleton, drafting its skill first if there is none.
func (a App) Promote(what string, ap Approval) (Outcome, error) {
	outcome, err := write(a, func(tx *review.Tx) (Outcome, error) {
		name, err := tx.Draft(what, a.where(tx.View, ap.Project))
		if err != nil {
			return Outcome{}, err
		}
		return a.approve(tx, name, ap)
	})
	if err == nil {
		_ = os.Remove(a.shownFile(outcome.Name))
	}
	return outcome, err
}

// Draft opens a proposal for a skeleton or signature, and returns its name.
func (a App) Draft(what, project string) (string, error) {
	return write(a, func(tx *review.Tx) (string, error) { return tx.Draft(what, a.where(tx.View, project)) })
}

// Reject closes a proposal for good.
func (a App) Reject(name, token, reason string) error {
	defer os.Remove(a.shownFile(name))
	return a.update(func(tx *review.Tx) error { return tx.Reject(name, token, reason) })
}

// Rewrite saves a person's edit of a proposal, or proposes one for a live skill.
func (a App) Rewrite(name, token string, changed map[string]string) (Review, error) {
	if err := a.update(func(tx *review.Tx) error { return tx.Rewrite(name, token, changed) }); err != nil {
		return Review{}, err
	}
	r, err := a.Show(name)
	// An editor shows the text, and not what it would undo or bring along.
	if slices.ContainsFunc(r.Checks, func(c check.Result) bool { return c.Name == check.Current }) {
		_ = os.Remove(a.shownFile(name))
	}
	return r.Review, err
}
