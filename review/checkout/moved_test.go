package checkout_test

import (
	"testing"

	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
)

func TestFilesThatGitIgnoresAreNamedAndNeverTakenForDeleted(t *testing.T) {
	d := newDesk(t)
	d.git("init", "-q")
	d.put(".gitignore", ".claude/\nbuild/\n*.json\n")
	d.skill("deploy", rt.ThreeParts, "build/a.md", "a", "c.json", "{}", "notes.md", "n")
	contains(t, "the rows", d.export(), "git ignores", "deploy/build/a.md", "deploy/c.json", ".claude/skills/deploy;", "!notes.md")
	d.commit()
	d.git("clean", "-qfdX") // as a fresh worktree is
	d.nothingWaits("deploy")
	contains(t, "the rows", d.export(), "deploy .agents/skills/deploy updated")
	contains(t, "the file", d.get(".agents/skills/deploy/c.json"), "{}")

	d.git("clean", "-qfdX")
	d.change(deployMD, "two", "TWO")
	d.look()
	d.Check(d.TryApprove("deploy"))
	d.export()
	contains(t, "the checkout", d.get(deployMD)+d.get(".agents/skills/deploy/c.json"), "TWO", "{}")
}

func renamed(t *testing.T) *desk {
	d := newDesk(t)
	d.git("init", "-q")
	d.skill("deploy", rt.ThreeParts)
	d.export()
	d.commit()
	d.git("mv", ".agents/skills/deploy", ".agents/skills/ship")
	d.change(".agents/skills/ship/SKILL.md", "name: deploy", "name: ship")
	d.look()
	contains(t, "the proposal", d.Proposed("ship"), "name: ship", shop)
	contains(t, "the rows", d.export(), "deploy .agents/skills/deploy left alone: someone renamed it to ship", "ship .agents/skills/ship edited")
	return d
}

func TestARenameIsProposed(t *testing.T) {
	d := renamed(t)
	d.Check(d.TryApprove("ship"))
	contains(t, "the rows", d.export(), "deploy .agents/skills/deploy left alone", "ship .agents/skills/ship unchanged", "ship .claude/skills/ship written")
	d.change(".agents/skills/ship/SKILL.md", "two", "TWO")
	d.look()
	contains(t, "the proposal", d.Proposed("ship"), "TWO", "!<<<")
	d.Do(func(tx *review.Tx) error { return tx.Forget(review.Target{Name: "deploy"}, "") })
	contains(t, "the rows", d.export(), "!.agents/skills/deploy")
}

func TestARejectedRenameBringsTheOldFolderBack(t *testing.T) {
	d := renamed(t)
	d.reject("ship")
	contains(t, "the rows", d.export(), "deploy .agents/skills/deploy written", "ship .agents/skills/ship left alone")
	d.nothingWaits("ship")
}
