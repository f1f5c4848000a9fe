package review_test

import (
	"fmt"
	"testing"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/reviewtest"
)

func TestWhichFolderMayGiveWayToALiveSkill(t *testing.T) {
	s := reviewtest.New(t)
	copyOf := func(from, body string) review.Submission {
		submission := reviewtest.Submission("deploy", body)
		submission.From = from
		return submission
	}
	expect := func(submission review.Submission, want string) {
		t.Helper()
		reviewtest.Contains(t, "the verdict", reviewtest.Get(s, func(v *review.View) string { return fmt.Sprint(v.CanAdopt(submission)) }), want)
	}
	const first, passes = "One.\n\nTwo.\n\nThree.", "<nil>"
	s.Propose("deploy", "Something else.")
	expect(copyOf("here", first), "waits for review")
	s.Forget("deploy")
	s.Do(func(tx *review.Tx) error { return tx.Adopt(copyOf("here", first)) })
	s.Edit("deploy", "One.", "One, edited.")
	if !s.Skill("deploy").Reviewed() {
		s.Check(s.TryApprove("deploy"))
	}

	expect(copyOf("there", first), passes)
	expect(copyOf("there", "One.\n\nTwo.\n\nThree, too."), "a different skill has that name")
	expect(copyOf("here", "One, otherwise.\n\nTwo.\n\nThree."), "both changed SKILL.md")
	changed := copyOf("here", "One.\n\nTwo.\n\nThree, too.")
	expect(changed, passes)
	s.Do(func(tx *review.Tx) error { return tx.Adopt(changed) })
	s.Do(func(tx *review.Tx) error { return tx.Adopt(copyOf("there", first)) })
	reviewtest.Contains(t, "the live skill", s.Live("deploy"), "One, edited.", "Three, too.")

	s.Replace("skills/deploy/SKILL.md", "Two.", "Run sudo reboot.")
	expect(changed, "an edit that waits")
	s.Do(func(tx *review.Tx) error { return tx.Rescope("deploy", "example.com/app") })
	expect(changed, "hosts would lose it")
}

func TestADoubtfulSecretHoldsAnAdoptionBackUntilItIsAccepted(t *testing.T) {
	s, submission := reviewtest.New(t), reviewtest.Submission("db", "psql postgres://admin:s3cr3tPassw0rd@db.internal/app")
	verdict := func() error { return reviewtest.Get(s, func(v *review.View) error { return v.CanAdopt(submission) }) }
	reviewtest.Contains(t, "the verdict", fmt.Sprint(verdict()), "retro review accept db")
	s.Do(func(tx *review.Tx) error { return tx.Accept("db", check.IDs(check.SecretsIn(submission.Folder))) })
	s.Check(verdict())
	if s.Do(func(tx *review.Tx) error { return tx.Adopt(submission) }); !s.Skill("db").Reviewed() {
		t.Error("it is not live and reviewed")
	}
}

func TestTakingInOverwritesNothingAndBringsNoOldFileBack(t *testing.T) {
	s := reviewtest.New(t)
	s.Add("deploy", "Old.", "gone.md", "Gone.")
	old := s.Skill("deploy").Tree
	s.Write("from/SKILL.md", s.Live("deploy"))
	s.Add("deploy", "New.")
	for file, content := range map[string]string{
		"skills/deploy/.env": "ours", "skills/deploy/conf/a.env": "a", "skills/deploy/node_modules/x": "x",
		"from/.env": "theirs", "from/conf/a.env": "a", "from/conf/b.env": "b", "from/node_modules/y": "y", "from/gone.md": "Gone.",
	} {
		s.Write(file, content)
	}
	s.Do(func(tx *review.Tx) error { return tx.TakeIn("deploy", s.Path("from"), old) })
	for file, want := range map[string]string{
		"skills/deploy/.env": "ours", "skills/deploy/conf/b.env": "b", "kept/deploy/.env": "theirs", "kept/deploy/node_modules/y": "y",
		"skills/deploy/gone.md": "", "skills/deploy/node_modules/y": "", "kept/deploy/SKILL.md": "", "kept/deploy/conf/a.env": "",
	} {
		if got := s.Read(file); got != want {
			t.Errorf("%s: want %q; got %q", file, want, got)
		}
	}
	if files.Exists(s.Path("from")) {
		t.Error("the folder is still there")
	}
}
