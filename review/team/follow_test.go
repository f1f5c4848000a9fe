package team_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/team"
)

// tryFollow returns a line for each offer, such as "review deploy".
func tryFollow(s *rt.Store, url, ref string, skills ...string) (lines string, err error) {
	_, offers, err := review.Follow(s.Options(), team.Wish{Address: team.ParseAddress(url), Ref: ref, Skills: skills})
	for _, offer := range offers {
		if offer.Move == nil {
			lines += "unchanged " + offer.Name + "\n"
		} else {
			lines += fmt.Sprintln(offer.Move.Direction, offer.Name, offer.Move.Reason)
		}
	}
	return lines, err
}

func follow(s *rt.Store, url, ref string, skills ...string) string {
	s.T.Helper()
	lines, err := tryFollow(s, url, ref, skills...)
	s.Check(err)
	return lines
}

// public returns a repository with deploy and release, whose server can leave files out.
func public(t *testing.T, more ...string) (upstream string, ann *rt.Store) {
	t.Parallel()
	upstream = repository(t, "HISTORY.md", "LONG AGO")
	rt.Git(t, upstream, "config", "uploadpack.allowFilter", "true")
	rt.CommitWithGit(t, upstream, "main", append(more, "HISTORY.md", "", "README.md", "NO SKILL", deployFile, rt.Text("deploy", rt.ThreeParts),
		"skills/ops/release/SKILL.md", rt.Text("release", "Release."), "skills/ops/release/notes.md", "NOTES")...)
	return upstream, rt.New(t)
}

func following(t *testing.T) (upstream string, ann *rt.Store) {
	upstream, ann = public(t)
	follow(ann, upstream, "")
	settle(ann, "deploy", repo.Markers)
	settle(ann, "release", repo.Markers)
	return upstream, ann
}

func changeDeploy(t *testing.T, upstream string, oldAndNew ...string) {
	rt.CommitWithGit(t, upstream, "main", deployFile, rt.Text("deploy", strings.NewReplacer(oldAndNew...).Replace(rt.ThreeParts)))
}

func fetched(t *testing.T, s *rt.Store) (files string) {
	excerpts, _ := filepath.Glob(filepath.Join(team.ExcerptsDir(s.Root), "*"))
	for _, dir := range excerpts {
		files += objects(t, dir)
	}
	return files
}

func TestEverythingFromAFollowedRepositoryIsProposed(t *testing.T) {
	upstream, ann := following(t)
	atRest(t, ann)
	changeDeploy(t, upstream, "three", "THREE")
	rt.CommitWithGit(t, upstream, "main", "skills/new/SKILL.md", rt.Text("new", "New."), "skills/ops", "")
	changes, _ := ann.TrySync(team.Mode{DryRun: true})
	if contains(t, "a dry run", changes, "review deploy"); ann.Waiting("deploy") != nil {
		t.Error("a dry run proposed")
	}
	contains(t, "the sync", ann.Sync(), "review deploy update", "review new add", "review release remove", "!pull")
	contains(t, "what is live", ann.Live("deploy")+ann.Live("new")+ann.Live("release"), "!THREE", "!New.", "Release.")
	for _, name := range []string{"deploy", "new", "release"} {
		settle(ann, name, repo.Markers)
	}
	contains(t, "once approved", ann.Live("deploy")+ann.Live("new")+ann.Live("release"), "THREE", "New.", "!Release.")
	atRest(t, ann)
	contains(t, "the store", ann.Objects(), "!LONG AGO", "!NO SKILL", "!bea@example.com")
}

func TestUpstreamChangesMergeWithLocalEditsAndNothingGoesOut(t *testing.T) {
	upstream, ann := following(t)
	ann.Edit("deploy", "one", "MINE")
	atRest(t, ann)
	ann.Check(os.RemoveAll(ann.Root.State()))
	ann.Git("gc", "--prune=now", "--quiet")
	changeDeploy(t, upstream, "three", "THREE")
	contains(t, "the sync", ann.Sync()+ann.Proposed("deploy"), "review deploy merge", "MINE", "THREE", "!push")
	settle(ann, "deploy", repo.Markers)
	changeDeploy(t, upstream, "one", "THEIRS", "three", "3")
	contains(t, "the same line", ann.Sync(), "conflict deploy")
	settle(ann, "deploy", repo.Ours)
	contains(t, "settled", ann.Live("deploy"), "MINE", "\n3\n")
	atRest(t, ann)
	name := ann.Skill("deploy").JoinedTo()[0]
	contains(t, "sharing with it", shareTo(ann, name, "deploy"), "nothing is sent to it")
	contains(t, "withdrawing", ann.Try(func(tx *review.Tx) error { return tx.ForgetForTeam(review.Target{Name: "deploy"}, "", "") }), "does not apply")
	contains(t, "the repository", objects(t, upstream), "!MINE")

	ann.Check(leave(ann, name))
	contains(t, "once it is dropped", fetched(t, ann)+ann.Live("deploy"), "!Release.", "MINE")
}

func TestAFollowedSkillReachesATeamOnlyWhenShared(t *testing.T) {
	upstream, ann := following(t)
	ours := repository(t)
	ann.Join("", ours)
	atRest(t, ann)
	ann.Share("deploy")
	ann.Sync()
	changeDeploy(t, upstream, "three", "THREE")
	ann.Sync()
	ann.Sync()
	contains(t, "the team's", objects(t, ours), "about deploy", "!release", "!THREE")
	settle(ann, "deploy", repo.Markers)
	contains(t, "an approved update", ann.Sync()+objects(t, ours), "push deploy", "THREE")
}

func TestWhatWasRejectedOrForgottenIsNotProposedAgain(t *testing.T) {
	upstream, ann := public(t)
	follow(ann, upstream, "")
	settle(ann, "release", repo.Markers)
	ann.Forget("release")
	ann.Do(func(tx *review.Tx) error { return tx.Reject("deploy", "", "") })
	changeDeploy(t, upstream, "three", "THREE")
	rt.CommitWithGit(t, upstream, "main", "skills/ops/release/notes.md", "More.")
	atRest(t, ann)
	contains(t, "adding it again", follow(ann, upstream, ""), "left out deploy you rejected", "retro restore release")
	ann.Restore("deploy")
	contains(t, "restored", ann.Sync()+ann.Proposed("deploy"), "review deploy", "THREE")
}

func TestOnlyWhatIsNeededIsFetched(t *testing.T) {
	upstream, ann := public(t, "common/style.md", "STYLE", "skills/deploy/style.md", "-> ../../common/style.md")
	contains(t, "one skill", follow(ann, upstream, "", "deploy"), "review deploy", "!release")
	contains(t, "what was fetched", fetched(t, ann), "STYLE", "!NOTES", "!NO SKILL", "!LONG AGO")
	rt.CommitWithGit(t, upstream, "main", "skills/new/SKILL.md", rt.Text("new", "New."))
	contains(t, "a sync", ann.Sync(), "!new add", "!release")
	contains(t, "one more", follow(ann, upstream, "", "release", "deploy"), "review release", "unchanged deploy")
	_, err := tryFollow(ann, upstream, "", "deplyo")
	contains(t, "a slip", err, `it has no skill "deplyo"`)
}

func TestAServerThatLeavesNoFilesOutCanBeFollowed(t *testing.T) {
	upstream, ann := public(t)
	rt.Git(t, upstream, "config", "uploadpack.allowFilter", "false")
	contains(t, "the skills", follow(ann, upstream, ""), "review deploy", "review release")
	contains(t, "what was fetched", fetched(t, ann), "!LONG AGO")
}

func TestARefPinsTheRepository(t *testing.T) {
	upstream, _ := public(t)
	commit := strings.TrimSpace(rt.Git(t, upstream, "rev-parse", "main"))
	rt.Git(t, upstream, "tag", "-a", "-m", "First", "v1")
	changeDeploy(t, upstream, "three", "THREE")
	for _, ref := range []string{"v1", commit, commit[:8]} {
		ann := rt.New(t)
		follow(ann, upstream, ref, "deploy")
		settle(ann, "deploy", repo.Markers)
		contains(t, ref, ann.Live("deploy"), "three")
		atRest(t, ann)
		contains(t, "adding it again", follow(ann, upstream, "", "deploy"), "unchanged deploy")
		contains(t, "lifting the pin", follow(ann, upstream, "HEAD", "deploy")+ann.Proposed("deploy"), "review deploy", "THREE")
	}
	ann := rt.New(t)
	for _, ref := range []string{"v2", "--upload-pack=x", "abcdef012", "main:refs/heads/x"} {
		_, err := tryFollow(ann, upstream, ref)
		contains(t, ref, err, "it has no tag", ref)
	}
	if remotes := rt.Get(ann, func(v *review.View) int { return len(v.Team().Remotes) }); remotes != 0 || fetched(t, ann) != "" {
		t.Error("a failure left something behind")
	}
}

func TestAFollowedSkillNeverTakesAnothersName(t *testing.T) {
	upstream, ann := public(t, "skills/leak/SKILL.md", rt.Text("leak", rt.Token))
	ann.Add("release", "Mine.")
	ann.Add("deploy", rt.ThreeParts)
	contains(t, "the offers", follow(ann, upstream, ""), "review release-ops", "unchanged deploy", "refused leak")
	contains(t, "the store", ann.Objects(), "!"+rt.Token)
	settle(ann, "release-ops", repo.Markers)
	changeDeploy(t, upstream, "three", "THREE")
	contains(t, "the equal skill is followed", ann.Sync()+ann.Live("release"), "review deploy update", "!review release", "Mine.")
}

func TestARepositoryPastALimitIsRefused(t *testing.T) {
	var many []string
	for i := range 1000 {
		many = append(many, fmt.Sprintf("many/s%d/SKILL.md", i), "Text.")
	}
	noise := make([]byte, 101<<20)
	_, _ = rand.Read(noise)
	upstream, ann := public(t, many...)
	_, err := tryFollow(ann, upstream, "")
	contains(t, "too many", err, "1002 skills, and the limit is 1000", "--skill")

	rt.Git(t, upstream, "config", "core.compression", "0")
	rt.CommitWithGit(t, upstream, "main", "skills/deploy/film.bin", string(noise))
	_, err = tryFollow(ann, upstream, "", "deploy")
	contains(t, "too large", fmt.Sprint(err)+fetched(t, ann), "more than the limit of 100 MB", "!Release.")
	contains(t, "a skill beside it", follow(ann, upstream, "", "release"), "review release")
}

func TestAPurgedSkillLeavesNoCopyAndStaysAway(t *testing.T) {
	upstream, ann := following(t)
	ann.Do(func(tx *review.Tx) error {
		plan, err := tx.PlanPurge(review.Target{Name: "release"})
		if err != nil {
			return err
		} else if plan.Shared {
			t.Error("a followed skill counts as one that was shared")
		}
		return tx.Erase(plan)
	})
	contains(t, "what is kept", ann.Objects()+fetched(t, ann), "!NOTES")
	changeDeploy(t, upstream, "three", "THREE")
	contains(t, "the next sync", ann.Sync()+ann.Objects(), "review deploy update", "!review release", "!NOTES")
}

func TestASkillThatATeamHasIsFollowedUnderAnotherName(t *testing.T) {
	upstream, _ := public(t)
	_, ann, bea := rt.Team(t)
	bea.Add("deploy", rt.ThreeParts)
	bea.Share("deploy")
	bea.Sync()
	ann.Sync()
	contains(t, "the offers", follow(ann, upstream, "", "deploy"), "review deploy-", "!unchanged")
	changeDeploy(t, upstream, "three", "THREE")
	contains(t, "a sync", ann.Sync(), "!conflict")
}

func TestAnExportsStampStaysOutOfTheStore(t *testing.T) {
	upstream, ann := following(t)
	rt.CommitWithGit(t, upstream, "main", ".agents/skills/new/SKILL.md", rt.Text("new", "New."), ".agents/skills/new/.retro-export", "STAMP sum")
	contains(t, "the sync", ann.Sync(), "review new add")
	settle(ann, "new", repo.Markers)
	atRest(t, ann)
	contains(t, "the store", ann.Git("ls-tree", "-r", "--name-only", "main"), "new/SKILL.md", "!.retro-export")
}
