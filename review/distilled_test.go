package review_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
)

func distil(s *rt.Store, d review.Distilled) (name string, err error) {
	d.Project, d.MaxRewritten = "example.com/app", 100
	err = s.Try(func(tx *review.Tx) error {
		p, err := tx.ProposeDistilled(d)
		if err == nil {
			name = p.Name
		}
		return err
	})
	return name, err
}

func TestAModelTakesThePlaceOfNobodysWork(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("live", "A person's text.")
	s.Propose("waiting", "A person's proposal.")
	for _, taken := range []string{"live", "waiting"} {
		if name, err := distil(s, review.Distilled{Name: taken, Text: "The model's text."}); err != nil || !strings.HasPrefix(name, taken+"-") {
			t.Errorf("%s: got %q, %v", taken, name, err)
		}
	}
	contains(t, "the person's proposal", s.Proposed("waiting"), "A person's proposal.")

	s.Propose("live", "A person's edit.")
	_, err := distil(s, review.Distilled{Name: "other", Replaces: "live", Text: "The model's edit."})
	contains(t, "an edit of what a person is editing", err, "waiting for review")

	for _, words := range []string{"First try.", "Second try."} {
		_, err := distil(s, review.Distilled{Name: "own", Replaces: "own", Text: words})
		s.Check(err)
	}
	_, err = distil(s, review.Distilled{Name: "own", Text: "Something else."})
	s.Check(err)
	_, err = distil(s, review.Distilled{Name: "twin", Replaces: "waiting", Text: "A revision."})
	contains(t, "a revision of another's proposal", err, "waiting for review")
	contains(t, "its own proposal", s.Proposed("own"), "Second try.", "!First try.")
}

func TestAModelsEditKeepsWhatItDidNotSee(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("short", "Old words.", "notes.txt", "kept")
	s.Add("long", runbook)
	for _, name := range []string{"short", "long"} {
		_, err := distil(s, review.Distilled{Name: "new", Replaces: name, Text: "New words."})
		s.Check(err)
		contains(t, "before the review", s.Live(name), "!New words.")
		s.Check(s.TryApprove(name))
	}
	contains(t, "the short skill", s.Live("short")+s.Read("skills/short/notes.txt"), "New words.", "!Old words.", "kept", "!retro-scope", `!description: "New words.`, "!description: New words.")
	contains(t, "the long skill", s.Live("long"), runbook, "New words.")
	contains(t, "the history", s.Git("log", "--format=%an", "main"), "a model")
}

func TestAModelRevisesTheRulesDraft(t *testing.T) {
	t.Parallel()
	for _, isApproved := range []bool{true, false} {
		s := rt.New(t)
		s.Play(2, "example.com/app", rt.NewPackage)
		name, err := distil(s, review.Distilled{Name: "better", Replaces: rt.NewPackageSkill, Text: "Install it first."})
		s.Check(err)
		s.Play(1, "example.com/app", rt.NewPackage)
		contains(t, "the one proposal", name+s.Proposed(rt.NewPackageSkill), rt.NewPackageSkill+"---", "Install it first.")
		waiting := 0
		if isApproved {
			s.Check(s.TryApprove(name))
		} else {
			s.Do(func(tx *review.Tx) error { return tx.Reject(name, "", "") })
			waiting = 1 // the rules' own wording
		}
		s.Play(1, "example.com/app", rt.NewPackage)
		if got := rt.Get(s, func(v *review.View) int { return len(v.Queue()) }); got != waiting {
			t.Errorf("approved %t: %d proposals wait", isApproved, got)
		}
	}
}

func TestAModelsEditWeakensNothing(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	spec := func(when, then string) trigger.Spec {
		parsed, err := trigger.Parse(when, then)
		s.Check(err)
		return parsed
	}
	for name, c := range map[string]struct{ old, asked, want trigger.Spec }{
		"weaker":   {spec("run npm install", "block"), spec("run npm test\nerror ENOENT", "tell"), spec("run npm install\nerror ENOENT", "block")},
		"stronger": {spec("run npm install", "tell"), spec("run npm install", "pause"), spec("run npm install", "pause")},
		"narrower": {spec("run git", "tell"), spec("run git push", "block"), spec("run git\nrun git push", "tell")},
		"digest":   {spec("", ""), spec("run make", "pause"), spec("start\nrun make", "pause")},
		"silent":   {spec("run make", "block"), spec("", ""), spec("run make", "block")},
	} {
		s.Do(func(tx *review.Tx) error {
			note, err := tx.Note("Old words.", review.Target{Name: name, Scope: "example.com/app"})
			s.Check(err)
			note, err = note.WithTriggers(c.old)
			s.Check(err)
			return tx.SubmitAndApprove(note)
		})
		_, err := distil(s, review.Distilled{Name: name, Replaces: name, Text: "New words.", Triggers: c.asked})
		s.Check(err)
		s.Check(s.TryApprove(name))
		contains(t, name, s.Live(name), "!Old words.")
		if got := rt.Get(s, func(v *review.View) trigger.Spec { return v.Skill(name).Triggers() }); got.Then != c.want.Then || !slices.Equal(got.When, c.want.When) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
