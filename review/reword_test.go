package review_test

import (
	"testing"

	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
)

func TestNewWordsKeepARulesTriggers(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	capture := func(words, when, then string) {
		s.Do(func(tx *review.Tx) error {
			spec, err := trigger.Parse(when, then)
			s.Check(err)
			note, err := tx.Note(words, review.Target{Name: "pnpm"})
			s.Check(err)
			note, err = note.WithTriggers(spec)
			s.Check(err)
			_, err = tx.Submit(note)
			return err
		})
		s.Check(s.TryApprove("pnpm"))
	}
	capture("Use pnpm.", "run npm install", "block")
	capture("Use pnpm 9.", "", "")
	contains(t, "the reworded rule", s.Live("pnpm"), "pnpm 9", "run npm install", "block")
	capture("Prefer pnpm.", "start", "")
	contains(t, "the rule with other triggers", s.Live("pnpm"), "!run npm install", "!block")
}
