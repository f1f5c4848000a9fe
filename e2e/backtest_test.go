package e2e

import (
	"testing"

	"github.com/retro/retro/e2e/harness"
)

// Each host's own log must give what its hooks would have seen.
func TestABacktestReadsEveryRealHostsLog(t *testing.T) {
	h := harness.NewHome(t, "ann")
	h.Write("a.txt", "hello\n")
	codex := func(direct bool) func() *harness.Host { return func() *harness.Host { return h.Codex(direct) } }
	for _, configure := range []func() *harness.Host{h.DSH, h.Claude, codex(true), codex(false), h.OpenCode} {
		host := configure()
		host.Turn("", "Please release it", host.Shell("make test"), host.ReadFile("a.txt"), host.WriteFile(harness.NewID()+".sql"))
	}
	type result struct{ Sessions, FiredSessions, Fired, Failed int }
	for when, failed := range map[string]int{"prompt release": 0, "run make test": 5, "error no rule to make": 5, "read a.txt": 0, "edit *.sql": 0, "finish make check if *.sql": 0} {
		if got := harness.JSON[result](h, "backtest", "--when", when); got != (result{5, 5, 5, failed}) {
			t.Errorf("%s: %+v", when, got)
		}
	}
}
