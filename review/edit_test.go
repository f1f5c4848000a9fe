package review_test

import (
	"strings"
	"testing"

	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
)

func TestADraftThatWasAskedForWaitsHoweverRareItsLessonIs(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Play(1, "shop", rt.NewPackage)
	for range 2 {
		s.Do(func(tx *review.Tx) error {
			_, err := tx.Draft(rt.NewPackageSkill, review.Where{Project: "shop"})
			return err
		})
		s.Play(1, "shop", rt.Turn{"ls", ""})
		if got := outline(s); got != "skill "+rt.NewPackageSkill+" in shop\n" {
			t.Fatalf("the store holds:\n%s", got)
		}
	}
	s.Play(3, "shop", rt.NewPackage)
	if got := outline(s); got != "skill "+rt.NewPackageSkill+" in shop\n" {
		t.Errorf("once the lesson has recurred, the store holds:\n%s", got)
	}
}

func TestAnEditIsNeverSilentlyReplaced(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Propose("deploy", "Text.")
	saved := s.Proposed("deploy")
	for what, typed := range map[string]string{
		"another name":     strings.Replace(saved, "name: deploy", "name: release", 1),
		"no name":          strings.Replace(saved, "name: deploy\n", "", 1),
		"no opening fence": strings.TrimPrefix(saved, "---\n"),
		"text above it":    "Oops\n" + saved,
		"no closing fence": strings.Replace(saved, "\n---\n", "\n", 1),
	} {
		err := s.Try(func(tx *review.Tx) error { return tx.Rewrite("deploy", "", map[string]string{"SKILL.md": typed}) })
		if contains(t, what, err, "cannot save deploy", "front matter"); s.Proposed("deploy") != saved {
			t.Errorf("%s was saved", what)
		}
	}
}
