package team_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/team"
)

func mirrorOf(t *testing.T, remote string) string {
	dir := repository(t)
	rt.Git(t, remote, "push", "-q", dir, "main")
	return dir
}

func passedOver(s *rt.Store) (said string) {
	report, err := review.Sync(s.Options(), team.Mode{})
	s.Check(err)
	for _, remote := range report.Remotes {
		for _, p := range remote.PassedOver {
			said += remote.Name + ": " + p.Wording().En + "\n"
		}
	}
	return said
}

func threeParts(old, now string) string {
	return rt.Text("deploy", strings.Replace(rt.ThreeParts, old, now, 1))
}

// moving returns a store that has synced deploy and dropped with a remote, and a mirror of that.
func moving(t *testing.T) (old, mirror string, ann *rt.Store) {
	t.Parallel()
	old, ann = repository(t, deployFile, rt.Text("deploy", rt.ThreeParts), "skills/dropped/SKILL.md", rt.Text("dropped", "Text.")), rt.New(t)
	ann.Join("", old)
	ann.Sync()
	return old, mirrorOf(t, old), ann
}

func TestSkillsFollowARepositoryThatMoves(t *testing.T) {
	for _, steps := range []string{
		"add sync remove change", "add sync change sync remove", "change add sync remove", "add remove change", "remove change add", "set-url change",
	} {
		t.Run(steps, func(t *testing.T) {
			_, mirror, ann := moving(t)
			for step := range strings.FieldsSeq(steps) {
				switch step {
				case "add":
					ann.Join("new", mirror)
				case "sync":
					contains(t, "while both are there", passedOver(ann), "new: passed over deploy, dropped: synced with team")
				case "remove":
					ann.Check(leave(ann, "team"))
				case "change":
					rt.CommitWithGit(t, mirror, "main", deployFile, threeParts("one", "ONE"))
				case "set-url":
					ann.Do(func(tx *review.Tx) error {
						_, err := tx.SetURL("team", mirror)
						return err
					})
				}
			}
			contains(t, "the update", ann.Sync()+ann.Live("deploy"), "pull deploy update", "ONE", "!conflict")
			rt.CommitWithGit(t, mirror, "main", "skills/dropped", "")
			ann.Edit("deploy", "three", "THREE")
			contains(t, "the next sync", ann.Sync(), "pull dropped remove", "push deploy")
			contains(t, "what is left", passedOver(ann), "!passed")
		})
	}
}

func TestATwinGetsNothingFromARemoteThatWasRemoved(t *testing.T) {
	old, mirror, ann := moving(t)
	ann.Join("new", mirror)
	ann.Sync()
	rt.CommitWithGit(t, old, "main", deployFile, threeParts("one", "PRIVATE"))
	rt.CommitWithGit(t, mirror, "main", deployFile, threeParts("three", "THREE"))
	ann.Sync()
	ann.Check(leave(ann, "team"))
	contains(t, "the sync", passedOver(ann)+objects(t, mirror), "passed over deploy: new lacks changes", "!PRIVATE")
	ann.Check(shareTo(ann, "new", "deploy"))
	ann.Sync()
	contains(t, "once it is shared", rt.Git(t, mirror, "show", "main:"+deployFile), "PRIVATE", "THREE")
}

func TestUnsharingJoinsATwinOnlyIfOneRemoteIsNamed(t *testing.T) {
	_, mirror, ann := moving(t)
	ann.Join("new", mirror)
	ann.Sync()
	ann.Do(func(tx *review.Tx) error { return tx.Unshare([]string{"deploy"}, "team") })
	ann.Do(func(tx *review.Tx) error { return tx.Unshare([]string{"dropped"}, "") })
	ann.Edit("deploy", "one", "ONE")
	ann.Edit("dropped", "Text", "PRIVATE")
	ann.Sync()
	contains(t, "the mirror", objects(t, mirror), "ONE", "!PRIVATE")
}

func TestANewAddressMustContinueTheHistory(t *testing.T) {
	_, mirror, ann := moving(t)
	setURL := func(url string) error {
		return ann.Try(func(tx *review.Tx) error {
			_, err := tx.SetURL("team", url)
			return err
		})
	}
	ann.Join("new", mirror)
	contains(t, "another remote's", setURL(mirror), "already the remote new")
	contains(t, "a password", setURL("https://ann:pw@git.example.com/x"), "password")
	ann.Check(setURL(repository(t, "README.md", "Another.")))
	_, err := ann.TrySync(team.Mode{Only: "team"})
	contains(t, "the sync", err, "does not continue", "deploy, dropped")
}

func TestARollbackGoesOutPastARejectedChange(t *testing.T) {
	old, _, ann := moving(t)
	rt.CommitWithGit(t, old, "main", deployFile, threeParts("one", "BAD"))
	ann.Sync()
	rt.CommitWithGit(t, old, "main", "skills/deploy/more.md", "```\nsudo make\n```\n")
	ann.Sync()
	ann.Do(func(tx *review.Tx) error {
		_, err := tx.Rollback("deploy", "")
		return err
	})
	if ann.Waiting("deploy") != nil {
		t.Error("a proposal that holds what was rolled back still waits")
	}
	contains(t, "while it waits", ann.Sync(), "review deploy", "your own change is sent once", "!push")
	ann.Do(func(tx *review.Tx) error { return tx.Reject("deploy", "", "") })
	contains(t, "once rejected", ann.Sync(), "push deploy", "!review")
	contains(t, "the remote", rt.Git(t, old, "show", "main:"+deployFile, "main:skills/deploy/more.md"), "!BAD", "sudo")
	atRest(t, ann)
	ann.Edit("deploy", "one", "ONE")
	contains(t, "a later edit", ann.Sync()+ann.Read("skills/deploy/more.md"), "push deploy", "!review", "!sudo")

	rt.CommitWithGit(t, old, "main", "skills/deploy/other.md", "Fine.")
	contains(t, "the team's next change", ann.Sync(), "review deploy", "includes a change that you rejected")
	settle(ann, "deploy", repo.Markers)
	rt.CommitWithGit(t, old, "main", "skills/deploy/other.md", "Finer.")
	contains(t, "once that is approved", ann.Sync(), "pull deploy", "!rejected")
}

func TestRestoringWhatLeftTheTeamSaysThatItIsNotShared(t *testing.T) {
	_, _, ann := moving(t)
	ann.Do(func(tx *review.Tx) error { return tx.ForgetForTeam(review.Target{Name: "deploy"}, "", "") })
	ann.Restore("deploy")
	contains(t, "before the sync", ann.Told, "!here only")
	ann.Do(func(tx *review.Tx) error { return tx.ForgetForTeam(review.Target{Name: "deploy"}, "", "") })
	ann.Sync()
	ann.Restore("deploy")
	contains(t, "after it", ann.Told, "here only", "retro share deploy --to team")
}

func TestARemovalUpstreamSaysWhereTheSkillWent(t *testing.T) {
	t.Run("renamed", func(t *testing.T) {
		upstream, ann := following(t)
		rt.CommitWithGit(t, upstream, "main", "skills/deploy", "", "skills/ship/SKILL.md", strings.Replace(threeParts("", ""), "name: deploy", "name: ship", 1), "skills/ops", "")
		contains(t, "the sync", ann.Sync(), "removed it; it seems to be called ship now", "removed it\n")
	})
	t.Run("out of the folder that is followed", func(t *testing.T) {
		upstream, ann := public(t)
		follow(ann, upstream, "", "deploy")
		settle(ann, "deploy", repo.Markers)
		config := `{"remotes": [{"name": "` + ann.Skill("deploy").JoinedTo()[0] + `", "url": "` + filepath.ToSlash(upstream) + `", "followed": true, "picks": [{"folder": "skills"}]}]}`
		rt.CommitWithGit(t, ann.Root.Repo(), "drafts", "team.json", config) // as a forge's link to that folder leaves it
		rt.CommitWithGit(t, upstream, "main", "skills/deploy", "", "ops/deploy/SKILL.md", threeParts("one", "ONE"))
		contains(t, "the sync", ann.Sync(), "it seems to lie at ops/deploy now", "--skill deploy")
	})
}
