package team_test

import (
	"strings"
	"testing"

	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/team"
)

func TestAPullRequestKeepsItsReviewersCommits(t *testing.T) {
	t.Parallel()
	const file = "skills/deploy/SKILL.md"
	remote, ann, _ := rt.Team(t)
	ann.Add("deploy", "One.\n\nTwo.\n\nThree.\n\nFour.")
	ann.Share("deploy")
	ann.Sync()
	propose := func() error {
		_, err := ann.TrySync(team.Mode{Propose: true})
		return err
	}
	ann.Edit("deploy", "Four.", "Mine.")
	ann.Check(propose())
	branch := strings.TrimSpace(rt.Git(t, remote, "for-each-ref", "--format=%(refname:short)", "refs/heads/retro"))
	onBranch := func(path string) string { return rt.Git(t, remote, "show", branch+":"+path) }
	rt.CommitWithGit(t, remote, branch, file, strings.Replace(onBranch(file), "One.", "Suggested.", 1), "README.md", "A reviewer's page.")
	reviewed := rt.Git(t, remote, "rev-parse", branch)

	ann.Check(propose())
	contains(t, "the branch with nothing new", rt.Git(t, remote, "rev-parse", branch), reviewed)

	for _, edit := range [][2]string{{"Mine.", "Better."}, {"Better.", "Best."}} {
		rt.CommitWithGit(t, remote, "main", "NOTES.md", edit[1])
		ann.Edit("deploy", edit[0], edit[1])
		ann.Check(propose())
		contains(t, "the branch", onBranch(file)+onBranch("README.md")+onBranch("NOTES.md"), "Suggested.", "!"+edit[0], "A reviewer's page."+edit[1])
	}

	ann.Edit("deploy", "One.", "First.")
	contains(t, "the same line", propose(), "changed the same lines of "+file)
	ann.Edit("deploy", "First.", "Suggested.")
	ann.Check(propose())
	ann.Edit("deploy", "Suggested.", "Suggested. Yes.")
	ann.Check(propose())

	rt.Git(t, remote, "update-ref", "refs/heads/main", branch)
	ann.Sync()
	contains(t, "after the merge", ann.Live("deploy"), "Suggested.", "Best.")
}
