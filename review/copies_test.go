package review_test

import (
	"strings"
	"testing"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/store"
)

const runbook = "Build the image first.\n\nPush it to the registry.\n\nWait for the rollout to end.\n\nCheck all the dashboards."

func reworded(oldAndNew ...string) string { return strings.NewReplacer(oldAndNew...).Replace(runbook) }

// addCopy adds a skill called deploy from a place, and returns the name that it got.
func addCopy(s *rt.Store, place, body string, files ...string) (name string) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) error {
		copied := rt.Submission("deploy", body, files...)
		copied.From = place
		name = tx.NamesFor([]review.Arrival{{Submission: copied, Place: place}})[0]
		copied = rt.Submission(name, body, files...)
		copied.From = place
		_, err := tx.Submit(copied)
		return err
	})
	return name
}

func TestANameAloneMakesNoEdit(t *testing.T) {
	t.Parallel()
	const other = "Run hugo, then upload the public folder to the bucket and clear the cache."
	remote, ann, bea := rt.Team(t)
	ann.Add("deploy", runbook)
	ann.Share("deploy")
	ann.Sync()
	bea.Sync()
	contains(t, "beside the team's", addCopy(bea, "blog", other), "deploy-blog")

	bea.Add("deploy-x", "Run helm.")
	bea.Share("deploy-x")
	contains(t, "with only a description in common", rt.Get(bea, func(v *review.View) []string {
		return v.NamesFor([]review.Arrival{{Submission: rt.Submission("deploy-x", "Use kustomize."), Place: "y"}})
	}), "deploy-x-y")

	bea.Forget("deploy")
	contains(t, "once that is forgotten", addCopy(bea, "site", other+" Twice."), "!deploy-")
	bea.Check(bea.TryApprove("deploy"))
	bea.Sync()
	contains(t, "the team's", rt.Git(t, remote, "show", "main:skills/deploy/SKILL.md"), "registry", "!hugo")
	contains(t, "a copy of the name's former skill", addCopy(bea, "api", runbook), "deploy-api")

	s := rt.New(t)
	s.Propose("deploy", runbook)
	contains(t, "beside a proposal", addCopy(s, "blog", other), "deploy-blog")
}

func TestACopyUndoesNothingThatItHasNotSeen(t *testing.T) {
	t.Parallel()
	for name, places := range map[string][]string{"one place": {"a", "a", "a"}, "a new place each time": {"a", "b", "c"}} {
		t.Run(name, func(t *testing.T) {
			s := rt.New(t)
			addCopy(s, places[0], runbook, "old.md", "Old.")
			s.Check(s.TryApprove("deploy"))
			s.Write("skills/deploy/theirs.md", "x")
			s.Edit("deploy", "dashboards", "ALERTS")
			s.Do(func(tx *review.Tx) error { return tx.Rescope("deploy", "shop") })
			if addCopy(s, "stale", runbook, "old.md", "Old."); s.Waiting("deploy") != nil {
				t.Fatal("an old version was proposed")
			}
			long := strings.Repeat("A long new page. ", 30)
			for i, body := range []string{reworded("image", "IMAGE"), reworded("image", "IMAGE", "registry", "REGISTRY")} {
				addCopy(s, places[i+1], body, "new.md", long)
				s.Check(s.TryApprove("deploy"))
				s.Git("gc", "-q", "--prune=now")
			}
			contains(t, "the skill", s.Live("deploy"), "IMAGE", "REGISTRY", "ALERTS", "shop")
			contains(t, "its files", s.Git("ls-tree", "-r", "main"), "theirs.md", "new.md", "!old.md")
		})
	}
}

func TestACopyMayChangeWhatItHasSeen(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	for _, word := range []string{"image", "IMAGE", "picture", "image"} {
		addCopy(s, "a", reworded("image", word))
		s.Check(s.TryApprove("deploy"))
		contains(t, "from the same place", s.Live("deploy"), word)
	}
}

func TestACopyThatClashesIsAConflict(t *testing.T) {
	t.Parallel()
	for side, want := range map[repo.Side]string{repo.Ours: "LIVE", repo.Theirs: "COPY"} {
		s := rt.New(t)
		s.Add("deploy", runbook)
		s.Edit("deploy", "registry", "LIVE")
		addCopy(s, "a", reworded("registry", "COPY"), "mine.md", "MINE")
		contains(t, "the kind", s.Waiting("deploy").Kind, string(store.Conflict))
		contains(t, "a plain approval", s.TryApprove("deploy"), "is a conflict")
		s.Do(func(tx *review.Tx) error { return tx.Approve("deploy", "", side) })
		contains(t, "the skill", s.Live("deploy")+s.Read("skills/deploy/mine.md"), want, "MINE", "!<<<")
		if addCopy(s, "a", reworded("registry", "COPY"), "mine.md", "MINE"); s.Waiting("deploy") != nil {
			t.Errorf("%s: a settled conflict came back", side)
		}
		purgeSkill(s, "deploy")
		contains(t, "after a purge", s.Everything(), "!COPY")
	}
}
