package app

import (
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
)

// Shown is a proposal as a person saw it.
type Shown struct{ Name, Token string }

// ApproveSelection approves each proposal that is still as it was shown, and reports those that it leaves.
func (a App) ApproveSelection(selection []Shown) ([]Outcome, error) {
	return write(a, func(tx *review.Tx) ([]Outcome, error) {
		outcomes := []Outcome{}
		for _, shown := range selection {
			if shown.Token == "" {
				return nil, words.Error("app.comes-without-token-what", shown.Name)
			}
			outcome, err := a.approve(tx, shown.Name, Approval{Token: shown.Token})
			if err != nil {
				outcome.Detail = words.From(err)
			}
			outcomes = append(outcomes, outcome)
		}
		return outcomes, nil
	})
}
