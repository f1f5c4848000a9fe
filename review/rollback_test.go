package review_test

import (
	"strings"
	"testing"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
)

func rollBack(s *rt.Store, name, commit string) error {
	return s.Try(func(tx *review.Tx) error {
		_, err := tx.Rollback(name, commit)
		return err
	})
}

func TestEachRollbackGoesOneVersionFurtherBack(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("deploy", "One.", "notes.md", "kept")
	s.Edit("deploy", "One.", "Two.")
	s.Edit("deploy", "Two.", "Three.")
	third := s.Git("rev-parse", "main")[:8]
	s.Write("skills/deploy/.env", "LOCAL=1")
	for _, want := range []string{"Two.", "One."} {
		s.Check(rollBack(s, "deploy", ""))
		rt.Contains(t, "the skill", s.Live("deploy"), want)
	}
	rt.Contains(t, "past the first", rollBack(s, "deploy", ""), "no earlier version")
	s.Check(rollBack(s, "deploy", third))
	rt.Contains(t, "by its commit", s.Live("deploy")+s.Read("skills/deploy/.env"), "Three.", "LOCAL=1")
	if !s.Skill("deploy").Reviewed() {
		t.Error("a version that a person chose is not reviewed")
	}
	for _, commit := range []string{"ab", "--all", "0000000"} {
		rt.Contains(t, commit, rollBack(s, "deploy", commit), "does not name one commit")
	}
	s.Forget("deploy")
	rt.Contains(t, "once forgotten", rollBack(s, "deploy", ""), "retro restore deploy")
}

func TestARollbackApprovesNoRiskThatNobodySaw(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("deploy", "One.")
	s.Replace("skills/deploy/SKILL.md", "One.", "Run `sudo rm -rf /srv`.")
	s.Skill("deploy")
	risky := s.Git("rev-parse", "main")[:8]
	s.Edit("deploy", "Run `sudo rm -rf /srv`.", "Three.")
	s.Check(rollBack(s, "deploy", risky))
	if sk := s.Skill("deploy"); sk.Reviewed() || sk.Usable() {
		t.Errorf("hosts get %+v", sk)
	}
	rt.Contains(t, "what is said", s.Told, "never approved", "it is withheld until it is reviewed", "!it is live")
}

func TestASyncDoesNotUndoARollback(t *testing.T) {
	t.Parallel()
	_, ann, bea := rt.Team(t)
	ann.Add("deploy", "One.")
	ann.Share("deploy")
	ann.Sync()
	bea.Sync()
	ann.Edit("deploy", "One.", "Two.")
	ann.Sync()
	bea.Sync()
	bea.Check(rollBack(bea, "deploy", ""))
	for _, s := range []*rt.Store{bea, ann, bea} {
		s.Sync()
		rt.Contains(t, "after a sync", s.Live("deploy"), "One.")
	}
}

func TestARollbackPassesOverWhatWasNeverApproved(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	editByHand := func(old, now string) (commit string) {
		s.Replace("skills/deploy/SKILL.md", old, now)
		s.Skill("deploy")
		return s.Git("rev-parse", "main")[:8]
	}
	s.Add("deploy", "One.")
	editByHand("One.", "Half done.")
	s.Edit("deploy", "Half done.", "Two.")
	rejected := editByHand("Two.", "Skip it.")
	s.Do(func(tx *review.Tx) error { return tx.Reject("deploy", "", "") })
	s.Check(rollBack(s, "deploy", ""))
	rt.Contains(t, "the previous version", s.Live("deploy"), "One.")

	s.Check(rollBack(s, "deploy", rejected))
	if rt.Contains(t, "by its commit", s.Live("deploy"), "Skip it."); s.Skill("deploy").Reviewed() {
		t.Error("a rejected edit counts as reviewed")
	}
	editByHand("Skip it.", "Later.")
	s.Check(rollBack(s, "deploy", ""))
	if rt.Contains(t, "between two edits", s.Live("deploy"), "Skip it."); s.Skill("deploy").Reviewed() {
		t.Error("an edit that nobody approved counts as reviewed")
	}
	rt.Contains(t, "what is said", s.Told, "never approved; it is live, unreviewed", "!waits")
}

func TestARollbackSendsNoOtherSkillToATeam(t *testing.T) {
	t.Parallel()
	_, ann, bea := rt.Team(t)
	ann.Add("deploy", "The team's.")
	ann.Share("deploy")
	ann.Sync()
	bea.Add("deploy", "Private.")
	bea.Sync()
	bea.Do(func(tx *review.Tx) error { return tx.Approve("deploy", "", repo.Theirs) })
	rt.Contains(t, "while it is shared", rollBack(bea, "deploy", ""), "another skill", "retro unshare deploy")
	bea.Do(func(tx *review.Tx) error { return tx.Unshare([]string{"deploy"}, "") })
	bea.Check(rollBack(bea, "deploy", ""))
	bea.Sync()
	ann.Sync()
	rt.Contains(t, "bea's and ann's", bea.Live("deploy")+ann.Live("deploy"), "Private.", "The team's.")
}

func TestARollbackToACommitKeepsTheScope(t *testing.T) {
	s := rt.New(t)
	s.Add("deploy", "One.")
	first := strings.TrimSpace(s.Git("rev-parse", "main"))
	s.Do(func(tx *review.Tx) error { return tx.Rescope("deploy", "example.com/shop") })
	s.Edit("deploy", "One.", "Two.")
	s.Check(rollBack(s, "deploy", first))
	if sk := s.Skill("deploy"); sk.Scope != "example.com/shop" || !sk.Reviewed() {
		t.Errorf("got %+v", sk)
	}
	rt.Contains(t, "the skill", s.Live("deploy"), "One.")
}
