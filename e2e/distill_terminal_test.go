//go:build unix

package e2e

import (
	"testing"

	"github.com/retro/retro/e2e/harness"
)

func TestARefusalToDistillSticks(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	model := localModel(h, "")
	pastSession(h, "the first wish")
	h.Retro("distill", "--yes", "--with", model)
	aWeekPasses(h)
	for range 12 {
		pastSession(h, "a private wish")
	}
	h.Retro("import")

	term := inTerminal(t, h, 200, 24, "distill", "--with", model)
	term.shows("send it?")
	term.types("n")
	term.shows("nothing was sent")
	_ = term.cmd.Wait() // a refusal is a failure

	h.Retro("set", "autoDistill=true")
	h.Retro("distill", "--auto")
	contains(t, "the requests", h.Read("requests"), "the first wish", "!a private wish")
}
