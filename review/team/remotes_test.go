package team_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/team"
)

func join(s *rt.Store, name, url string) error {
	return s.Try(func(tx *review.Tx) error {
		_, err := tx.Join(name, url)
		return err
	})
}

func leave(s *rt.Store, name string) error {
	return s.Try(func(tx *review.Tx) error {
		_, err := tx.Leave(name)
		return err
	})
}

func shareTo(s *rt.Store, remote, name string) error {
	return s.Try(func(tx *review.Tx) error { return tx.Share([]string{name}, remote) })
}

func settle(s *rt.Store, name string, side repo.Side) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) error { return tx.Approve(name, "", side) })
}

// repository returns a bare repository that holds files, given as paths and contents.
func repository(t *testing.T, files ...string) string {
	dir := t.TempDir()
	rt.Git(t, dir, "init", "-q", "--bare", "-b", "main")
	if len(files) > 0 {
		rt.CommitWithGit(t, dir, "main", files...)
	}
	return dir
}

const deployFile = "skills/deploy/SKILL.md"

// twoRemotes returns a store that has deploy from "team", and has joined "company", which holds the files.
func twoRemotes(t *testing.T, files ...string) (ours, company string, ann *rt.Store) {
	t.Parallel()
	ours, company, ann = repository(t, deployFile, rt.Text("deploy", rt.ThreeParts)), repository(t, files...), rt.New(t)
	ann.Join("", ours)
	ann.Join("company", company)
	return ours, company, ann
}

func TestASkillGoesOnlyWhereItIsShared(t *testing.T) {
	ours, company, ann := twoRemotes(t, "skills/policy/SKILL.md", rt.Text("policy", "POLICY"))
	contains(t, "the sync", ann.Sync(), "pull deploy", "pull policy", "!push")
	ann.Add("mine", "MINE")
	contains(t, "no choice", shareTo(ann, "", "mine"), "several remotes: team, company", "--to")
	contains(t, "a slip", shareTo(ann, "compny", "mine"), `no remote "compny"`)
	ann.Check(shareTo(ann, "company", "mine"))
	ann.Edit("deploy", "one", "ONE")
	ann.Sync()
	contains(t, "the team's", objects(t, ours), "ONE", "!POLICY", "!MINE")
	contains(t, "the company's", objects(t, company), "MINE", "!deploy")

	ann.Check(shareTo(ann, "company", "deploy"))
	rt.CommitWithGit(t, ours, "main", "skills/deploy/more.md", "MORE")
	ann.Sync()
	contains(t, "once it is shared there", objects(t, company), "ONE", "MORE")
	rt.CommitWithGit(t, ours, "main", "skills/deploy", "")
	contains(t, "a removal from one", ann.Sync()+ann.Live("deploy"), "stays for company", "ONE", "!push")

	ann.Check(leave(ann, "team"))
	if rest := ann.Sync(); rest != "" || !ann.Skill("deploy").Shared() {
		t.Errorf("leaving one remote disturbed the other: %s", rest)
	}
}

func TestEqualSkillsOnTwoRemotesAreNotJoined(t *testing.T) {
	ours, company, ann := twoRemotes(t, deployFile, rt.Text("deploy", rt.ThreeParts))
	contains(t, "the sync", ann.Sync(), "!conflict")
	rt.CommitWithGit(t, ours, "main", "skills/deploy/more.md", "PRIVATE")
	ann.Sync()
	ann.Sync()
	contains(t, "the company's", objects(t, company), "!PRIVATE")
	rt.CommitWithGit(t, ours, "main", "skills/deploy", "")
	contains(t, "once the team has dropped its own", ann.Sync()+ann.Live("deploy"), "pull deploy remove", "pull deploy add", "three")
}

func TestSettlingAClashSendsNothingAcross(t *testing.T) {
	for way, c := range map[string]struct {
		settle       func(*rt.Store)
		live, source string
	}{
		"ours":   {func(s *rt.Store) { settle(s, "deploy", repo.Ours) }, "three", "team"},
		"theirs": {func(s *rt.Store) { settle(s, "deploy", repo.Theirs) }, "COMPANY", "company"},
		"by hand": {func(s *rt.Store) {
			saveMerge(s, "deploy", "three COMPANY")
			settle(s, "deploy", repo.Markers)
		}, "three COMPANY", ""},
	} {
		t.Run(way, func(t *testing.T) {
			ours, company, ann := twoRemotes(t, deployFile, rt.Text("deploy", "COMPANY"))
			contains(t, "the sync", ann.Sync(), "conflict deploy a skill from team has the same name")
			contains(t, "the next", ann.Sync(), "conflict deploy", "--theirs takes the one from company")
			contains(t, "its checks", rt.Get(ann, func(v *review.View) any { return v.Checks(v.Waiting("deploy")) }), "!unsettled")
			c.settle(ann)
			if rest, source := ann.Sync(), strings.Join(ann.Skill("deploy").JoinedTo(), " "); rest != "" || source != c.source {
				t.Errorf("it is shared with %q, and a sync does %q", source, rest)
			}
			contains(t, "the skill", ann.Live("deploy"), c.live)
			contains(t, "the team's", objects(t, ours), "!COMPANY")
			contains(t, "the company's", objects(t, company), "!three")
		})
	}
}

func TestSharingOverAnotherSkillOfThatNameGoesToReview(t *testing.T) {
	for _, side := range []repo.Side{repo.Ours, repo.Theirs} {
		t.Run(string(side), func(t *testing.T) {
			ours, company, ann := twoRemotes(t, deployFile, rt.Text("deploy", "COMPANY"), "skills/deploy/more.md", "COMPANY")
			ann.Sync()
			settle(ann, "deploy", repo.Ours)
			ann.Check(shareTo(ann, "company", "deploy"))
			contains(t, "the sync", ann.Sync()+objects(t, company), "conflict deploy", "!three")
			settle(ann, "deploy", side)
			ann.Sync()
			atRest(t, ann)
			contains(t, "the team's", objects(t, ours), "!COMPANY")
			if wasSent := strings.Contains(objects(t, company), "three"); wasSent != (side == repo.Ours) {
				t.Errorf("the company has the team's skill: %v", wasSent)
			}
		})
	}
}

func TestAFurtherRemoteThatDiffersGoesToReview(t *testing.T) {
	changes := map[string][]string{
		"an edit":    {deployFile, threeParts("one", "COMPANY")},
		"a new file": {"skills/deploy/more.md", "COMPANY"},
	}
	// Each leaves deploy tied to the team alone, and has the company change its equal copy.
	pasts := map[string]func(ann *rt.Store, change func()){
		"never synced":            func(_ *rt.Store, change func()) { change() },
		"ahead at first sight":    func(ann *rt.Store, change func()) { change(); ann.Sync() },
		"changed since that sync": func(ann *rt.Store, change func()) { ann.Sync(); change() },
		"unshared": func(ann *rt.Store, change func()) {
			ann.Check(shareTo(ann, "company", "deploy"))
			ann.Sync()
			ann.Do(func(tx *review.Tx) error { return tx.Unshare([]string{"deploy"}, "company") })
			change()
		},
	}
	for what, files := range changes {
		for when, past := range pasts {
			t.Run(what+", "+when, func(t *testing.T) {
				ours, company, ann := twoRemotes(t, deployFile, rt.Text("deploy", rt.ThreeParts))
				_, err := ann.TrySync(team.Mode{Only: "team"})
				ann.Check(err)
				past(ann, func() { rt.CommitWithGit(t, company, "main", files...) })
				ann.Check(shareTo(ann, "company", "deploy"))
				contains(t, "two syncs", ann.Sync()+ann.Sync(), "conflict deploy", "--ours sends that to company", "!pull", "!push")
				settle(ann, "deploy", repo.Theirs)
				atRest(t, ann)
				contains(t, "the team's", objects(t, ours), "!COMPANY")
			})
		}
	}
}

func TestASkillThatTakesARemovedOnesNameIsAClash(t *testing.T) {
	_, company, ann := twoRemotes(t, deployFile, rt.Text("deploy", rt.ThreeParts))
	rt.CommitWithGit(t, company, "main", "skills/deploy", "", "README.md", "Skills.")
	rt.CommitWithGit(t, company, "main", deployFile, rt.Text("deploy", "COMPANY"))
	contains(t, "the sync", ann.Sync(), "conflict deploy a skill from team has the same name")
	ann.Check(shareTo(ann, "company", "deploy"))
	ann.Sync()
	contains(t, "once it is shared there", ann.Waiting("deploy").Reason().En, "--ours sends that to company")
}

func TestASkillThatIsYetToBeSentIsCalledYours(t *testing.T) {
	_, _, ann := twoRemotes(t, "skills/mine/SKILL.md", rt.Text("mine", "COMPANY"))
	ann.Add("mine", "MINE")
	ann.Check(shareTo(ann, "team", "mine"))
	changes, err := ann.TrySync(team.Mode{Only: "company"})
	ann.Check(err)
	contains(t, "the sync", changes, "conflict mine a skill of yours has the same name")
}

func TestARemoteThatFailsDoesNotStopTheNext(t *testing.T) {
	ours, company, ann := twoRemotes(t)
	ann.Sync()
	ann.Edit("deploy", "one", "ONE")
	ann.Check(shareTo(ann, "company", "deploy"))
	ann.Check(os.MkdirAll(filepath.Join(ours, "hooks"), 0o700))
	ann.Check(os.WriteFile(filepath.Join(ours, "hooks", "pre-receive"), []byte("#!/bin/sh\nexit 1\n"), 0o700))
	rt.CommitWithGit(t, ours, "main", "skills/new/SKILL.md", rt.Text("new", "New."))
	changes, err := ann.TrySync(team.Mode{})
	contains(t, "read-only", err, "team: the remote refused", "retro sync --propose team")
	contains(t, "the rest", changes+objects(t, company), "pull new", "ONE")

	ann.Check(os.RemoveAll(ours))
	ann.Edit("deploy", "two", "TWO")
	_, err = ann.TrySync(team.Mode{})
	contains(t, "unreachable", err, "team: cannot reach")
	contains(t, "the rest", objects(t, company), "TWO")
	_, err = ann.TrySync(team.Mode{Only: "company"})
	ann.Check(err)
}

func TestUnsharingStopsBothWaysAndSharingAgainMerges(t *testing.T) {
	remote, ann, bea := sharing(t, "deploy")
	unshare := func(tx *review.Tx) error { return tx.Unshare([]string{"deploy"}, "") }
	ann.Do(unshare)
	contains(t, "again", ann.Try(unshare), "deploy is not shared")
	ann.Edit("deploy", "one", "ONE")
	bea.Edit("deploy", "three", "THREE")
	bea.Sync()
	contains(t, "the sync", ann.Sync(), "!deploy")
	contains(t, "the remote", rt.Git(t, remote, "show", "main:"+deployFile), "THREE", "!ONE")
	ann.Share("deploy")
	ann.Sync()
	contains(t, "shared again", rt.Git(t, remote, "show", "main:"+deployFile), "THREE", "ONE")
}

func TestWithdrawingFromOneRemote(t *testing.T) {
	ours, company, ann := twoRemotes(t)
	ann.Sync()
	ann.Check(shareTo(ann, "company", "deploy"))
	ann.Sync()
	ann.Do(func(tx *review.Tx) error { return tx.ForgetForTeam(review.Target{Name: "deploy"}, "", "company") })
	ann.Sync()
	contains(t, "the company's", rt.Git(t, company, "ls-tree", "-r", "main"), "!deploy")
	contains(t, "the team's", rt.Git(t, ours, "ls-tree", "-r", "main"), "deploy")
}

func TestRemotesGetNamesOfTheirOwn(t *testing.T) {
	t.Parallel()
	s, first := rt.New(t), repository(t)
	s.Add("early", "Shared before there was a remote.")
	s.Share("early")
	s.Join("company", first)
	contains(t, "the first remote", s.Sync(), "push early")
	s.Join("", "git@git.example.com:web/skills.git")
	s.Join("", "git@git.example.com:ops/skills.git")
	contains(t, "the names", rt.Get(s, func(v *review.View) any { return v.Team().Remotes }), "{team git@", "{ops-skills git@")
	contains(t, "a taken name", join(s, "company", "git@git.example.com:x"), "is already")
	contains(t, "a second name", join(s, "other", first), "already the remote company")
	contains(t, "a bad name", join(s, "../x", "git@git.example.com:x"), "not lower-case words")
	contains(t, "no choice", leave(s, ""), "several remotes")
}

func TestAStoreFromWhenThereWasOneRemoteGoesOn(t *testing.T) {
	remote, ann, bea := sharing(t, "deploy")
	rt.CommitWithGit(t, ann.Root.Repo(), "drafts", "team.json", `{"remote": "`+filepath.ToSlash(remote)+`", "proposalBranch": "retro/ann-abcd"}`)
	bea.Edit("deploy", "one", "ONE")
	bea.Sync()
	ann.Join("company", repository(t))
	contains(t, "the sync", ann.Sync()+ann.Live("deploy"), "pull deploy update", "ONE")
}

func TestAForgottenSkillHidesNoOtherOfItsName(t *testing.T) {
	t.Parallel()
	ann, forgotten := rt.New(t), rt.Text("deploy", "The team's.")
	ann.Join("", repository(t, deployFile, forgotten))
	ann.Sync()
	ann.Forget("deploy")
	ann.Join("mirror", repository(t, deployFile, forgotten))
	atRest(t, ann)
	ann.Check(leave(ann, "mirror"))
	ann.Join("company", repository(t, deployFile, rt.Text("deploy", "The company's.")))
	contains(t, "the sync", ann.Sync(), "review deploy add you forgot another skill of this name")
	ann.Check(ann.TryApprove("deploy"))
	contains(t, "the skill", ann.Live("deploy"), "The company's.")
	atRest(t, ann)
}

func TestASkillThatMovesToAnEarlierRemoteStaysLive(t *testing.T) {
	first, second, ann := twoRemotes(t, "skills/policy/SKILL.md", rt.Text("policy", "POLICY"), "skills/other/SKILL.md", rt.Text("other", "OTHER"))
	ann.Sync()
	rt.CommitWithGit(t, second, "main", "skills/policy", "")
	rt.CommitWithGit(t, first, "main", "skills/policy/SKILL.md", rt.Text("policy", "POLICY"))
	contains(t, "one sync", ann.Sync()+ann.Live("policy"), "pull policy remove", "pull policy add", "POLICY")
}

func TestARenamedOrCopiedSkillKeepsItsSource(t *testing.T) {
	_, _, ann := twoRemotes(t, "skills/policy/SKILL.md", rt.Text("policy", "POLICY"))
	ann.Sync()
	ann.Add("mine", "MINE")
	ann.Add("policy-copy", "POLICY")
	ann.Check(os.Rename(ann.Path("skills/deploy"), ann.Path("skills/ship")))
	ann.Write("skills/ship/SKILL.md", rt.Text("ship", rt.ThreeParts+"\nand one more"))
	ann.Do(func(tx *review.Tx) error {
		for name, want := range map[string]bool{"mine": false, "policy": true, "policy-copy": true, "ship": true} {
			if got := tx.FromSources()(tx.Skill(name)); got != want {
				t.Errorf("%s is from a source: %v, want %v", name, got, want)
			}
		}
		return nil
	})
}

func TestTheLogSaysWhatASyncDid(t *testing.T) {
	_, company, ann := twoRemotes(t, "skills/old/SKILL.md", rt.Text("old", "OLD"), "skills/policy/SKILL.md", rt.Text("policy", "POLICY"))
	ann.Sync()
	rt.CommitWithGit(t, company, "main", "skills/old", "", "skills/policy/more.md", "MORE", "skills/new/SKILL.md", rt.Text("new", "NEW"))
	ann.Sync()
	ann.Do(func(tx *review.Tx) error {
		events, err := tx.Story("old", 1)
		contains(t, "the story", events[0].Story, "removed old; changed policy; added new")
		return err
	})
}
