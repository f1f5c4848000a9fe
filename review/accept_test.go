package review_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/store"
)

const doubtfulLine = "DB_PASSWORD=Harbor2031x"

func idsIn(line string) []string { return check.IDs(check.SecretsIn(rt.Submission("x", line).Folder)) }

func accept(s *rt.Store, name, line string) error {
	return s.Try(func(tx *review.Tx) error { return tx.Accept(name, idsIn(line)) })
}

func trySubmit(s *rt.Store, name, body string) error {
	return s.Try(func(tx *review.Tx) error { return tx.SubmitAndApprove(rt.Submission(name, body)) })
}

func allObjects(t *testing.T, dir string) string {
	return rt.Git(t, dir, "cat-file", "--batch-all-objects", "--batch")
}

func TestAnAcceptanceBindsToItsLineAndSkill(t *testing.T) {
	s := rt.New(t)
	rt.Contains(t, "the refusal", fmt.Sprint(trySubmit(s, "db", doubtfulLine)), "retro review accept db "+idsIn(doubtfulLine)[0], "!Harbor")
	s.Check(accept(s, "db", doubtfulLine))
	rt.Contains(t, "git", allObjects(t, s.Path("repo.git")), "!Harbor")
	s.Check(trySubmit(s, "db", doubtfulLine))
	s.Check(trySubmit(s, "db", "Gone for now."))
	s.Check(trySubmit(s, "db", "More.\r\n\r\n  "+doubtfulLine+"\r\n"))
	if trySubmit(s, "db", "DB_PASSWORD=Harbor2032y") == nil || trySubmit(s, "db", doubtfulLine+" TOKEN=Meadow1987q") == nil || trySubmit(s, "other", doubtfulLine) == nil {
		t.Error("it covered another value, or another skill")
	}
}

func TestNobodyAcceptsACertainSecretAndNoAgentAny(t *testing.T) {
	s, token := rt.New(t), "ghp_"+"0123456789abcdefghijABCDEFGHIJ012345"
	s.Check(accept(s, "db", token))
	rt.Contains(t, "the refusal", fmt.Sprint(trySubmit(s, "db", token)), "looks like a secret", "!accept")
	s.By = store.Agent
	var needsPerson *review.NeedsPerson
	if err := accept(s, "db", doubtfulLine); !errors.As(err, &needsPerson) {
		t.Errorf("got %v", err)
	}
}

func TestAHandEditEntersGitOnceAccepted(t *testing.T) {
	s := rt.New(t)
	s.Add("db", rt.ThreeParts)
	s.Replace("skills/db/SKILL.md", "two", doubtfulLine)
	s.Write("skills/fresh/SKILL.md", rt.Text("fresh", "TOKEN=Meadow1987q"))
	if doubts := rt.Get(s, func(v *review.View) []*store.HeldSecrets { return v.Copies.Doubts(v.View) }); len(doubts) != 2 {
		t.Fatalf("got %v", doubts)
	}
	rt.Contains(t, "git", allObjects(t, s.Path("repo.git")), "!Harbor", "!Meadow")
	s.Check(accept(s, "db", doubtfulLine))
	rt.Contains(t, "git", allObjects(t, s.Path("repo.git")), "Harbor", "!Meadow")
	s.Check(accept(s, "fresh", "TOKEN=Meadow1987q"))
	if !s.Skill("fresh").Live() || s.Skill("db").Reviewed() {
		t.Error("an accepted edit is committed, and still unreviewed")
	}
}

func TestATeammatesDoubtWaitsForReviewOnce(t *testing.T) {
	_, ann, bea := rt.Team(t)
	ann.Check(accept(ann, "db", doubtfulLine))
	ann.Add("db", doubtfulLine+"\n\n"+rt.ThreeParts)
	ann.Share("db")
	ann.Sync()
	bea.Sync()
	rt.Contains(t, "why it waits", bea.Waiting("db").Why, "SKILL.md:6: holds what looks like a secret")
	bea.Check(bea.TryApprove("db"))
	ann.Edit("db", "one", "ONE")
	bea.Edit("db", "three", "THREE")
	ann.Sync()
	bea.Sync()
	ann.Sync()
	rt.Contains(t, "hers", ann.Live("db"), "ONE", "THREE")
	rt.Contains(t, "the teammate's", bea.Live("db"), "ONE", "THREE")
	if held := rt.Get(bea, func(v *review.View) *store.HeldSecrets {
		return v.CheckSecrets("db", v.FolderIfStored(v.Skill("db").Tree))
	}); held != nil {
		t.Errorf("the approval did not accept %v", held)
	}
}
