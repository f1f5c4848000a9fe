package team_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/team"
)

// pullRequest is a forge's side of a proposal that changes two lines of deploy and adds the skill extra.
type pullRequest struct {
	*testing.T
	remote, branch string
	ann, bea       *rt.Store
}

func openPullRequest(t *testing.T) pullRequest {
	t.Helper()
	remote, ann, bea := rt.Team(t)
	ann.Add("deploy", "One.\n\nTwo.\n\nThree.\n\nFour.\n\nFive.")
	ann.Share("deploy")
	ann.Sync()
	ann.Edit("deploy", "One.", "First.")
	ann.Edit("deploy", "Five.", "Last.")
	ann.Add("extra", "More.")
	ann.Share("extra")
	_, err := ann.TrySync(team.Mode{Propose: true})
	ann.Check(err)
	return pullRequest{t, remote, strings.TrimSpace(rt.Git(t, remote, "for-each-ref", "--format=%(refname:short)", "refs/heads/retro")), ann, bea}
}

func (p pullRequest) git(args ...string) string {
	return strings.TrimSpace(rt.Git(p.T, p.remote, args...))
}

func (p pullRequest) change(branch, old, now string) {
	rt.CommitWithGit(p.T, p.remote, branch, deployFile, strings.Replace(p.git("show", branch+":"+deployFile), old, now, 1)+"\n")
}

func (p pullRequest) merge(squash, deleteBranch bool) {
	args := []string{"-c", "user.name=forge", "-c", "user.email=forge@example.com", "commit-tree", "-m", "Merge", "-p", "main"}
	if !squash {
		args = append(args, "-p", p.branch)
	}
	p.git("update-ref", "refs/heads/main", p.git(append(args, p.git("merge-tree", "--write-tree", "main", p.branch))...))
	if deleteBranch {
		p.git("update-ref", "-d", "refs/heads/"+p.branch)
	}
}

// syncsWithoutPushing syncs twice, since a base that moved wrongly shows only the second time.
func (p pullRequest) syncsWithoutPushing() {
	p.Helper()
	before := p.git("rev-parse", "main")
	if changes := p.ann.Sync() + p.ann.Sync(); p.git("rev-parse", "main") != before {
		p.Errorf("the sync pushed: %s", changes)
	}
}

func TestWhatTheTeamTookOutOfAMergedRequestIsNotSentAgain(t *testing.T) {
	t.Parallel()
	for name, style := range map[string]struct{ squash, deleteBranch bool }{
		"merge": {}, "merge and delete": {false, true}, "squash": {true, false}, "squash and delete": {true, true},
	} {
		t.Run(name+", reverted", func(t *testing.T) {
			t.Parallel()
			p := openPullRequest(t)
			p.change("main", "Three.", "Third.")
			_, err := p.ann.TrySync(team.Mode{PullOnly: true})
			p.ann.Check(err)
			p.merge(style.squash, style.deleteBranch)
			p.change("main", "First.", "One.")
			p.change("main", "Third.", "Three.")
			p.syncsWithoutPushing()
			contains(t, "the author's", p.ann.Live("deploy"), "One.", "Three.", "Last.")
		})
		t.Run(name+", cut by a reviewer", func(t *testing.T) {
			t.Parallel()
			p := openPullRequest(t)
			p.change(p.branch, "Last.", "Five.")
			rt.CommitWithGit(t, p.remote, p.branch, "skills/extra/SKILL.md", "")
			p.merge(style.squash, style.deleteBranch)
			p.syncsWithoutPushing()
			if style.squash && style.deleteBranch {
				contains(t, "with no trace of the reviewer", p.ann.Sync()+p.ann.Live("deploy"), "refused deploy your pull request has ended", "Last.")
				_, err := p.ann.TrySync(team.Mode{Winner: repo.Theirs})
				p.ann.Check(err)
				atRest(t, p.ann)
			}
			contains(t, "the author's", p.ann.Live("deploy")+p.ann.Live("extra"), "First.", "Five.", "More.")

			p.ann.Edit("deploy", "Five.", "Last.")
			p.ann.Sync()
			contains(t, "when she insists", p.git("show", "main:"+deployFile), "Last.")
		})
	}
}

func TestAnEditMadeSinceARequestOutlivesItsMerge(t *testing.T) {
	t.Parallel()
	p := openPullRequest(t)
	p.ann.Edit("deploy", "First.", "Foremost.")
	p.merge(true, true)
	p.ann.Sync()
	p.bea.Sync()
	contains(t, "the teammate's", p.bea.Live("deploy")+p.bea.Live("extra"), "Foremost.", "Last.", "More.")
}

func TestARequestThatWasNotMergedStaysPending(t *testing.T) {
	t.Parallel()
	for _, isClosed := range []bool{false, true} {
		p := openPullRequest(t)
		p.change("main", "Three.", "Third.")
		if isClosed {
			p.git("update-ref", "-d", "refs/heads/"+p.branch)
		}
		_, err := p.ann.TrySync(team.Mode{PullOnly: true})
		p.ann.Check(err)
		contains(t, "the author's", p.ann.Live("deploy"), "First.", "Third.", "Last.")
		contains(t, "the next sync", p.ann.Sync(), "push deploy", "push extra")
		contains(t, "the remote", p.git("show", "main:"+deployFile)+p.git("log", "--merges", "main"), "First.", "Third.", "!Merge")
		atRest(t, p.ann)
	}
}

func TestAClosedRequestIsNotTakenForMergedByALineThatATeammateAlsoChanged(t *testing.T) {
	t.Parallel()
	for _, mode := range []team.Mode{{Propose: true}, {Winner: repo.Ours}} {
		p := openPullRequest(t)
		p.git("update-ref", "-d", "refs/heads/"+p.branch)
		p.change("main", "One.", "First.")
		p.syncsWithoutPushing()
		changes, err := p.ann.TrySync(mode)
		p.ann.Check(err)
		contains(t, "the sync", changes+p.ann.Live("deploy"), "push deploy", "push extra", "Last.")
	}
}

func TestAForcePushUndoesNoEditOfASkillThatIsSharedAgain(t *testing.T) {
	t.Parallel()
	remote, ann, _ := rt.Team(t)
	ann.Add("deploy", "One.")
	ann.Share("deploy")
	ann.Sync()
	ann.Edit("deploy", "One.", "First.")
	ann.Sync()
	ann.Do(func(tx *review.Tx) error { return tx.Unshare([]string{"deploy"}, "") })
	rt.Git(t, remote, "update-ref", "refs/heads/main", "main~")
	atRest(t, ann)
	ann.Share("deploy")
	contains(t, "the sync", ann.Sync()+ann.Live("deploy"), "push deploy", "First.")
}

func TestAPurgeOfSomethingElseKeepsTrackOfTheRequest(t *testing.T) {
	t.Parallel()
	p := openPullRequest(t)
	p.merge(true, true)
	p.change("main", "First.", "One.")
	p.ann.Add("private", "Mine alone.")
	p.ann.Do(func(tx *review.Tx) error {
		plan, err := tx.PlanPurge(review.Target{Name: "private"})
		return errors.Join(err, tx.Erase(plan))
	})
	p.syncsWithoutPushing()
	contains(t, "the author's", p.ann.Live("deploy"), "One.", "Last.")
}

func TestTwoMachinesOfOnePersonShareARequest(t *testing.T) {
	t.Parallel()
	remote, laptop, _ := rt.Team(t)
	laptop.Add("deploy", "One.\n\nTwo.\n\nThree.")
	laptop.Share("deploy")
	laptop.Sync()
	desktop := rt.New(t)
	desktop.Check(os.CopyFS(desktop.Root.Repo(), os.DirFS(laptop.Root.Repo())))
	propose := func(s *rt.Store) {
		_, err := s.TrySync(team.Mode{Propose: true})
		s.Check(err)
	}
	laptop.Edit("deploy", "One.", "First.")
	propose(laptop)
	rt.CommitWithGit(t, remote, "main", "NOTES.md", "Meanwhile.")
	propose(desktop)
	desktop.Edit("deploy", "Three.", "Last.")
	propose(desktop)
	propose(laptop)
	branch := strings.TrimSpace(rt.Git(t, remote, "for-each-ref", "--format=%(refname)", "refs/heads/retro"))
	rt.Git(t, remote, "update-ref", "refs/heads/main", branch)
	for _, s := range []*rt.Store{laptop, desktop} {
		contains(t, "after the merge", s.Sync()+s.Live("deploy"), "First.", "Last.", "!push")
	}
}

func TestAPurgedSkillLeavesTheRequestOrElseTheTeam(t *testing.T) {
	t.Parallel()
	for _, proposesAgain := range []bool{false, true} {
		p := openPullRequest(t)
		p.ann.Do(func(tx *review.Tx) error {
			plan, err := tx.PlanPurge(review.Target{Name: "extra"})
			return errors.Join(err, tx.Erase(plan))
		})
		withdraw(p.ann, "extra")
		_, err := p.ann.TrySync(team.Mode{Propose: proposesAgain, PullOnly: !proposesAgain})
		p.ann.Check(err)
		if p.merge(true, true); !proposesAgain {
			p.ann.Sync()
		}
		contains(t, "the team's", p.git("ls-tree", "-r", "main")+p.git("show", "main:"+deployFile), "!extra", "First.")
	}
}
