package publish_test

import (
	"testing"

	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
)

func TestWhichFailuresAreUnsolved(t *testing.T) {
	const here = "example.com/team/unsolved"
	noFix := rt.WrongTarget[:2]
	forget := func(tx *review.Tx, about review.Target) error { return tx.Forget(about, "") }
	propose := func(tx *review.Tx, about review.Target) error {
		note, err := tx.Note("The target has another name", about)
		if err == nil {
			_, err = tx.Submit(note)
		}
		return err
	}
	for what, c := range map[string]struct {
		sessions int
		turn     rt.Turn
		then     func(*review.Tx, review.Target) error
		want     bool
	}{
		"three sessions":      {3, noFix, nil, true},
		"two sessions":        {2, noFix, nil, false},
		"a known fix":         {3, rt.WrongTarget, nil, false},
		"a fix that waits":    {3, rt.NewPackage, nil, false},
		"the project's tests": {3, rt.Turn{"go test ./...", "--- FAIL: TestSum (0.00s)\nFAIL"}, nil, false},
		"forgotten":           {3, noFix, forget, false},
		"a waiting proposal":  {3, noFix, propose, false},
	} {
		t.Run(what, func(t *testing.T) {
			s := rt.New(t)
			s.Play(c.sessions, here, c.turn)
			var signatures []string
			s.Do(func(tx *review.Tx) error {
				for signature := range tx.Knowledge().Projects[here].Pitfalls {
					signatures = append(signatures, signature)
				}
				if c.then == nil {
					return nil
				}
				return c.then(tx, review.Target{Lesson: signatures[0], Scope: here})
			})
			s.Play(1, "example.com/team/other", rt.WrongPython)
			s.Digest(here) // another project's change must leave the list alone
			if len(signatures) != 1 || snapshot.IsUnsolved(s.Root, here, signatures[0]) != c.want {
				t.Errorf("%q: want unsolved to be %v", signatures, c.want)
			}
		})
	}
}
