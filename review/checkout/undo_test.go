package checkout_test

import (
	"testing"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
)

func TestTheNextExportTakesBackAnUndoneApproval(t *testing.T) {
	d := newDesk(t)
	d.skill("deploy", "One.")
	d.export()
	d.Replace("skills/deploy/SKILL.md", "One.", "Two.")
	step, err := review.UpdateUndoably(d.Options(), func(tx *review.Tx) error { return tx.Approve("deploy", "", repo.Markers) })
	d.Check(err)
	d.export()
	contains(t, "once approved", d.get(deployMD), "Two.")
	d.Do(func(tx *review.Tx) error { return tx.Undo(*step) })
	d.export()
	contains(t, "once undone", d.get(deployMD), "One.", "!Two.")
}
