package checkout_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
)

func (d *desk) git(args ...string) {
	d.T.Helper()
	cmd := exec.Command("git", append([]string{"-C", d.dir, "-c", "user.name=Bea", "-c", "user.email=bea@example.com"}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		d.T.Fatalf("git %v: %s", args, out)
	}
}

func (d *desk) commit() {
	d.git("add", "-A")
	d.git("commit", "-qm", "Change")
}

// updated returns a desk whose last commit updates a skill and a lesson. The branch "old" lacks it.
func updated(t *testing.T) *desk {
	d := newDesk(t)
	d.git("init", "-q")
	d.skill("deploy", rt.ThreeParts)
	d.lesson("pnpm", "Use pnpm.")
	d.export()
	d.commit()
	d.git("branch", "old")
	d.Edit("deploy", "one", "WRONG")
	d.lesson("pnpm", "Use yarn.")
	d.export()
	d.commit()
	return d
}

func TestARevertOfAnUpdateIsAnEdit(t *testing.T) {
	d := updated(t)
	d.git("revert", "--no-edit", "HEAD")
	d.Edit("deploy", "three", "MINE")
	d.look()
	contains(t, "the skill", d.Proposed("deploy"), "MINE", "!WRONG")
	contains(t, "the lesson", d.Proposed("pnpm"), "Use pnpm.")
	d.exportsNothing("deploy edited", "pnpm AGENTS.md edited")

	d.Check(d.TryApprove("deploy"))
	d.reject("pnpm")
	d.nothingWaits("deploy")
	d.nothingWaits("pnpm")
	d.export()
	contains(t, "the checkout", d.get(deployMD)+d.get("AGENTS.md"), "MINE", "Use yarn.", "!WRONG")
}

func TestARevertOfAnApprovedEditIsAnEdit(t *testing.T) {
	d := updated(t)
	d.change(deployMD, "two", "BAD")
	d.commit()
	d.look()
	d.Check(d.TryApprove("deploy"))
	d.git("revert", "--no-commit", "HEAD")
	d.exportsNothing("deploy edited")
	d.Check(d.TryApprove("deploy"))
	contains(t, "the skill", d.Live("deploy"), "!BAD")
	d.exportsNothing("deploy unchanged")
}

func TestARevertInConflictIsSettledOnce(t *testing.T) {
	d := updated(t)
	d.git("revert", "--no-edit", "HEAD")
	d.Edit("deploy", "WRONG", "RIGHT")
	d.look()
	d.Do(func(tx *review.Tx) error { return tx.Approve("deploy", "", repo.Ours) })
	d.nothingWaits("deploy")
	contains(t, "the rows", d.export(), "deploy updated")
}

func TestAnOlderExportIsNoRevert(t *testing.T) {
	d := updated(t)
	d.Edit("deploy", "WRONG", "RIGHT")
	d.nothingWaits("deploy")
	d.git("checkout", "-q", "old")
	d.nothingWaits("deploy")
	contains(t, "the rows", d.export(), "deploy updated", "pnpm AGENTS.md updated")
}

func TestAShallowCloneIsNotOverwrittenOnAGuess(t *testing.T) {
	d := updated(t)
	d.git("revert", "--no-edit", "HEAD")
	shallow := &desk{d.Store, t.TempDir()}
	d.git("clone", "-q", "--depth=1", "file://"+d.dir, shallow.dir)
	shallow.git("remote", "set-url", "origin", "https://"+shop)
	shallow.exportsNothing("deploy refused", "--unshallow")
	d.Check(os.RemoveAll(filepath.Join(shallow.dir, ".agents")))
	contains(t, "once deleted", shallow.export(), "deploy written")
}
