package review_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/store"
)

func purge(s *rt.Store, plan func(*review.Tx) (*review.Purge, error)) (done *review.Purge) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) (err error) {
		if done, err = plan(tx); err != nil {
			return err
		}
		return tx.Erase(done)
	})
	s.Git("fsck", "--strict")
	return done
}

func purgeSkill(s *rt.Store, name string) *review.Purge {
	s.T.Helper()
	return purge(s, func(tx *review.Tx) (*review.Purge, error) { return tx.PlanPurge(review.Target{Name: name}) })
}

func TestAPurgeFollowsRenames(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("unrelated", "Something else, forgotten.")
	s.Forget("unrelated")
	s.Add("first-name", "The door code is blue-heron.\nKnock twice.")
	s.Check(os.Rename(s.Path("skills/first-name"), s.Path("skills/second-name")))
	s.Write("skills/second-name/SKILL.md", rt.Text("second-name", "The door code is blue-heron.\nKnock three times."))
	s.Add("third-name", "The door code is blue-heron.\nKnock three times.")
	s.Forget("second-name")
	s.Write("skills/third-name/.env", "MINE")
	contains(t, "the names", purgeSkill(s, "third-name").Names, "[first-name second-name third-name]")
	contains(t, "the root", s.Everything(), "!blue-heron", "!first-name", "!second-name", "MINE")
	contains(t, "the notice", s.Told, s.Path("kept/third-name"))
	s.Restore("unrelated")
}

func TestAPurgeCoversALessonsEarlierSkillsAndProposals(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	install := func(name string) rt.Turn {
		return rt.Turn{"node build.js", "Error: Cannot find module 'zebra'", "npm install " + name, "", "node build.js", ""}
	}
	s.Play(2, "shop", rt.WrongTarget)
	s.Play(2, "shop", install("zebra-one"))
	contains(t, "at first", outline(s), "zebra-one")
	s.Play(3, "shop", install("zebra-two"))
	contains(t, "later", outline(s), "zebra-two", "!zebra-one")
	const name = "run-npm-install-zebra-two-before-node-build-js"
	s.Do(func(tx *review.Tx) error { return tx.Reject(name, "", "zebra is private") })
	s.Restore(name)
	purgeSkill(s, name)
	contains(t, "the root", s.Everything(), "!zebra", "make check")
	s.Play(2, "shop", install("zebra-two"))
	contains(t, "met again", outline(s), "!zebra")
}

func TestAProjectsPurgeReachesMachineWideSkills(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	const client = "git.example.com/client/app"
	s.Play(2, client, rt.WrongTarget)
	s.Play(2, client, rt.NewPackage)
	s.Do(func(tx *review.Tx) error { return tx.Alias("git.example.com/fork/app", client) })
	s.Play(2, client+"-two", rt.WrongTarget)
	s.Do(func(tx *review.Tx) error {
		note, err := tx.Note("Ask the client's Zelda before a deploy", review.Target{Name: "ask", Scope: client})
		s.Check(err)
		return tx.SubmitAndApprove(note)
	})
	s.Write("skills/ask/SKILL.md", rt.Text("ask", "Ask someone."))
	s.Add("mentions", "See "+client+" for an example.")
	s.Add("mentions", "See any project for an example.")

	done := purge(s, func(tx *review.Tx) (*review.Purge, error) { return tx.PlanProjectPurge(client) })
	contains(t, "what was trimmed", done.Trimmed, "ask", "mentions", rt.WrongTargetSkill)
	contains(t, "the root", strings.ReplaceAll(s.Everything(), client+"-two", ""), "!client/app", "!fork/app", "!Zelda", "!left-padder")
	contains(t, "what stays", s.Live("ask")+s.Live("mentions")+s.Digest(client+"-two"), "Ask someone.", "any project", "make check")
	s.Check(s.TryApprove("ask"))
}

func TestAPurgeThatWasKilledIsFinished(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("leaked", "blue-heron")
	s.Write("purge.json", `{"skills": ["leaked"], "tombstones": ["`+store.Tombstone("leaked")+`"]}`)
	contains(t, "the root", s.Everything(), "!blue-heron", "!purge.json")
}

func TestAPurgeRefusesWhileABranchWouldKeepTheText(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("leaked", "blue-heron")
	s.Git("branch", "backup", "main")
	contains(t, "the error", s.Try(func(tx *review.Tx) error { return tx.Erase(&review.Purge{}) }), "refs/heads/backup would keep")
}

func TestAPurgeOnlyNamesASkillThatIsMerelyAlike(t *testing.T) {
	t.Parallel()
	const steps = "Build the image.\nPush it to the registry.\nWait for the rollout.\nCheck the dashboards.\n"
	s := rt.New(t)
	s.Add("staging", steps+"Tell nobody.")
	s.Forget("staging")
	s.Add("canary", steps+"Watch it.")
	s.Add("production", steps+"Say blue-heron.")
	s.Write("skills/production/.env", "MINE")
	purge := purgeSkill(s, "production")
	contains(t, "the purge", fmt.Sprint(purge.Names, purge.Alike, purge.Kept), "[production] [canary staging] ["+s.Path("kept/production")+"]")
	s.Restore("staging")
	contains(t, "the other", s.Live("staging"), "Tell nobody.")
}

func TestACacheOfAHalfPrunedHistoryIsBuiltAgain(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("stays", "Text.")
	before := strings.TrimSpace(s.Git("rev-parse", "main"))
	s.Add("goes", "Text.")
	subtree := strings.TrimSpace(s.Git("rev-parse", "main:skills"))
	s.Git("update-ref", "refs/heads/main", before)
	s.Check(os.Remove(s.Path("repo.git/objects/" + subtree[:2] + "/" + subtree[2:])))
	if !s.Skill("stays").Live() {
		t.Error("the skill is gone")
	}
}

func TestAPurgeFindsAnEarlierNameThatIsInUseAgain(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("one", "The door code is blue-heron.")
	s.Check(os.Rename(s.Path("skills/one"), s.Path("skills/two")))
	s.Replace("skills/two/SKILL.md", "name: one", "name: two")
	s.Skill("")
	s.Add("one", "Unrelated words.")
	contains(t, "the purge", purgeSkill(s, "two").Trimmed, "[one]")
	contains(t, "the root", s.Everything()+s.Live("one"), "!blue-heron", "Unrelated words.")
}

func TestAProjectsTextIsPurgedUnderAnyScopeOrName(t *testing.T) {
	t.Parallel()
	const client = "git.example.com/client/app"
	s := rt.New(t)
	for _, name := range []string{"approved", "unreviewed"} {
		s.Do(func(tx *review.Tx) error {
			note, err := tx.Note("Deploy on Fridays", review.Target{Name: name, Scope: client})
			note.Folder["SKILL.md"] = skill.File{Data: append(note.Folder["SKILL.md"].Data, "Ask Zelda.\n"...)}
			return errors.Join(err, tx.SubmitAndApprove(note), tx.Rescope(name, "global"))
		})
	}
	s.Add("copied", "Deploy on Fridays\nAsk Zelda.")
	s.Add("unrelated", "FIRST")
	s.Add("unrelated", "Second.")
	s.Edit("approved", "Ask Zelda", "Tell Zelda")
	for _, name := range []string{"approved", "copied"} {
		s.Edit(name, "Zelda", "someone")
	}
	s.Replace("skills/unreviewed/SKILL.md", "Zelda", "someone")
	purge(s, func(tx *review.Tx) (*review.Purge, error) { return tx.PlanProjectPurge(client) })
	contains(t, "the root", s.Everything(), "!Zelda", "FIRST")
	contains(t, "what stays", s.Live("approved")+s.Live("unreviewed"), "Tell someone", "Ask someone")
	s.Check(s.TryApprove("unreviewed"))
}

func TestAProjectsTextIsPurgedUnderAFormerName(t *testing.T) {
	t.Parallel()
	const client = "git.example.com/client/app"
	s := rt.New(t)
	s.Add("deploy", "Ship it.\n\nAsk Zelda.")
	s.Do(func(tx *review.Tx) error {
		return errors.Join(tx.Rescope("deploy", client), tx.Rescope("deploy", "global"))
	})
	s.Check(os.Rename(s.Path("skills/deploy"), s.Path("skills/ship")))
	s.Edit("ship", "name: deploy", "name: ship")
	s.Edit("ship", "Zelda", "someone")
	purge(s, func(tx *review.Tx) (*review.Purge, error) { return tx.PlanProjectPurge(client) })
	contains(t, "the root", s.Everything(), "!Zelda")
	contains(t, "what stays", s.Live("ship"), "Ask someone")
}
