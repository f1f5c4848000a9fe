package team_test

import (
	"strings"
	"testing"

	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
)

func TestAWaitingEditTakesInATeammatesChange(t *testing.T) {
	remote, ann := joined(t, deployFile, rt.Text("deploy", rt.ThreeParts))
	ann.Sync()
	ann.Propose("deploy", strings.Replace(rt.ThreeParts, "one", "ONE", 1))
	rt.CommitWithGit(t, remote, "main", deployFile, rt.Text("deploy", strings.Replace(rt.ThreeParts, "three", "THREE", 1)), "skills/deploy/team.md", "Theirs.")
	ann.Sync()
	ann.Check(ann.TryApprove("deploy"))
	ann.Sync()
	contains(t, "the remote", rt.Git(t, remote, "show", "main:"+deployFile, "main:skills/deploy/team.md"), "ONE", "THREE", "Theirs.")
}

func TestANewSkillThatWaitsNeverStandsInForATeammates(t *testing.T) {
	for _, wasRejected := range []bool{false, true} {
		t.Run("", func(t *testing.T) {
			_, ann := joined(t, deployFile, rt.Text("deploy", "The team's."))
			if ann.Propose("deploy", "Private."); wasRejected {
				ann.Do(func(tx *review.Tx) error { return tx.Reject("deploy", "", "") })
			}
			if ann.Sync(); wasRejected {
				ann.Restore("deploy")
			}
			contains(t, "what she is told", ann.Told, "now waits as deploy-own")
			ann.Check(ann.TryApprove("deploy-own"))
			atRest(t, ann)
			contains(t, "both", ann.Live("deploy")+ann.Live("deploy-own"), "The team's.", "Private.")
		})
	}
}

func TestARollbackHoldsWhenItsVersionReachesTheRemoteAnotherWay(t *testing.T) {
	remote, ann := joined(t, deployFile, rt.Text("deploy", rt.ThreeParts))
	ann.Sync()
	ann.Edit("deploy", "one", "BAD")
	ann.Do(func(tx *review.Tx) error {
		_, err := tx.Rollback("deploy", "")
		return err
	})
	rt.CommitWithGit(t, remote, "main", deployFile, rt.Text("deploy", strings.Replace(rt.ThreeParts, "three", "THREE", 1)))
	contains(t, "another change", ann.Sync(), "pull deploy")
	rt.CommitWithGit(t, remote, "main", deployFile, strings.Replace(ann.Live("deploy"), "one", "BAD", 1))
	contains(t, "the same change", ann.Sync()+ann.Live("deploy"), "review deploy update it brings back what you rolled back", "!BAD")
	ann.Check(ann.TryApprove("deploy"))
	atRest(t, ann)
}

func TestAFileThatIsIgnoredAfterItsApprovalIsNotSent(t *testing.T) {
	remote, ann := joined(t, deployFile, rt.Text("deploy", rt.ThreeParts))
	ann.Sync()
	ann.Write("skills/deploy/customers.csv", "a,b")
	ann.Check(ann.TryApprove("deploy"))
	ann.Write("skills/deploy/.gitignore", "customers.csv\n")
	contains(t, "the sync", ann.Sync(), "refused deploy", "customers.csv was deleted or ignored")
	ann.Check(ann.TryApprove("deploy"))
	contains(t, "the next", ann.Sync()+rt.Git(t, remote, "ls-tree", "-r", "main"), "push deploy", "!customers")
}
