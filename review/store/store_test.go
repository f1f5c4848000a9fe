package store_test

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/store"
)

func TestMain(m *testing.M) { rt.Main(m) }

var contains = rt.Contains

func TestAReaderNeverWaitsAndStillSeesTheSpool(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Check(s.Root.Create())
	for _, stored := range []string{"", "deploy"} { // before and after the repository exists
		lock := store.TryLock(s.Root)
		s.Play(2, "shop"+stored, rt.WrongTarget)
		contains(t, "the digest", s.Digest("shop"+stored), "make check")
		if stored != "" && !s.Skill(stored).Reviewed() || s.Read("state/spool/incoming.jsonl") == "" {
			t.Error("the reader must see the store, and leave the spool")
		}
		lock.Release()
		s.Add("deploy", "Text.")
	}
	contains(t, "the log", s.Read("state/log"), "!fault")
}

func TestAWriterThatWaitsSaysWhy(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	lock := store.TryLock(s.Root)
	lock.Doing("importing transcripts")
	o := s.Options()
	o.Notify = func(notice words.Text) {
		s.Told = notice.En
		lock.Release()
	}
	giveUp := time.AfterFunc(30*time.Second, lock.Release)
	defer giveUp.Stop()
	s.Check(review.Update(o, func(*review.Tx) error { return nil }))
	contains(t, "the notice", s.Told, "waiting for another retro, which is importing transcripts")
}

func TestAFailedChangeLeavesNothing(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	err := s.Try(func(tx *review.Tx) error {
		s.Check(tx.SubmitAndApprove(rt.Submission("deploy", "WORDS")))
		return os.ErrInvalid
	})
	contains(t, "the store", s.Everything()+err.Error(), "!WORDS", "invalid argument")
}

func TestAChangeRunsAgainWhenGitMovesABranch(t *testing.T) {
	t.Parallel()
	s, runs := rt.New(t), 0
	s.Do(func(tx *review.Tx) error {
		if runs++; runs == 1 {
			rt.CommitWithGit(t, s.Root.Repo(), "main", "skills/theirs/SKILL.md", rt.Text("theirs", "Theirs."))
		}
		return tx.SubmitAndApprove(rt.Submission("ours", "Ours."))
	})
	contains(t, "both", s.Live("ours")+s.Live("theirs"), "Ours.", "Theirs.")
}

func TestRecordsSayTheirStateAndDraftsStayApart(t *testing.T) {
	t.Parallel()
	_, s, _ := rt.Team(t)
	s.Play(2, "shop", rt.WrongTarget)
	s.Add("deploy", "Text.")
	s.Share("deploy")
	s.Sync()
	s.Forget(rt.WrongTargetSkill)
	contains(t, "the records", s.Git("grep", "-h", "", "main", "--", "records"), `"state": "live"`, `"state": "forgotten"`, `"source": "team"`, `"state": "shared"`)
	contains(t, "main's past", s.Git("log", "--name-only", "--format=", "main"), "!failures", "!FORMAT")
	log := rt.Get(s, func(v *review.View) (subjects string) {
		for _, e := range v.LogOf(rt.WrongTargetSkill, 10) {
			subjects += string(e.Action) + " "
		}
		return subjects + v.Log(1)[0].Subject
	})
	contains(t, "the log", log, "forget promote Revert")
}

func TestARemovalMadeWithGitSticks(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Play(2, "shop", rt.WrongTarget)
	s.Skill("")
	rt.CommitWithGit(t, s.Root.Repo(), "main", "skills", "", "records", "")
	s.Play(1, "shop", rt.WrongTarget)
	if !s.Skill(rt.WrongTargetSkill).Forgotten() || s.Live(rt.WrongTargetSkill) != "" {
		t.Error("it came back")
	}
	s.Restore(rt.WrongTargetSkill)
}

func TestASpoiltRecordIsLogged(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("deploy", "Text.")
	record := strings.TrimSpace(s.Git("ls-tree", "-r", "--name-only", "main", "records"))
	rt.CommitWithGit(t, s.Root.Repo(), "main", record, "{oops")
	if sk := s.Skill("deploy"); !sk.Live() || sk.Reviewed() {
		t.Errorf("%+v", sk)
	}
	contains(t, "the log", s.Read("state/log"), "fault "+record+" in the store is spoilt")
}

func TestOtherFormatsAreRefused(t *testing.T) {
	t.Parallel()
	for format, want := range map[string]string{"99\n": "format version 99", "x": "not a retro store"} {
		s := rt.New(t)
		s.Skill("")
		rt.CommitWithGit(t, s.Root.Repo(), "drafts", "FORMAT", format)
		contains(t, "the error", s.Try(func(*review.Tx) error { return nil }), want)
	}
}

func TestErasingANameAndAProject(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Play(2, "client", rt.WrongTarget)
	s.Play(2, "client", rt.NewPackage)
	s.Do(func(tx *review.Tx) error { return tx.Reject(rt.NewPackageSkill, "", "") })
	s.Do(func(tx *review.Tx) error { return tx.Alias("fork", "client") })
	s.Do(func(tx *review.Tx) error { return tx.Rescope(rt.WrongTargetSkill, "global") })
	s.Do(func(tx *review.Tx) error {
		plan, err := tx.PlanProjectPurge("client")
		s.Check(err)
		return tx.Erase(plan)
	})
	contains(t, "the root", s.Everything(), "!client", "!fork", "!left-padder", "make check")
}

func TestASkillsLogIsTheSameFromItsCache(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	for _, name := range []string{"deploy", "promote", "deploy-all"} { // one is also the name of an action
		s.Add(name, "Text.")
		s.Check(review.Read(s.Options(), func(v *review.View) error {
			for range 2 {
				if got, want := v.LogOf(name, 10), v.Log(1); !reflect.DeepEqual(got, want) {
					t.Errorf("the log of %s is %+v, want %+v", name, got, want)
				}
			}
			if got := v.LogOf("deploy", 10); len(got) != 1 {
				t.Errorf("the log of deploy is %+v", got)
			}
			return nil
		}))
	}
}
