package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

func TestTriggersAreWrittenAndTestedInThePanel(t *testing.T) {
	h := harness.NewHome(t, "ann")
	h.Play(2, harness.ParseTurn("$ npm install '<b>x</b>'\n! 1 npm error code EUNSUPPORTEDPROTOCOL\n$ ls"))
	h.Play(1, harness.ParseTurn("$ npm install"))
	h.AddSkill("pnpm", "Use pnpm.")
	b := h.Browser()
	b.Open(h.UI()+"#skills", 1200, 1000)
	b.Click("#edit-triggers")
	b.Type("npm install")
	b.Click("#save-triggers")
	b.See("#toast", "for example: run npm install")
	b.Await(`panel.querySelector('#when').value === 'npm install'`)
	b.Eval(`panel.querySelector('#when').value = 'run npm install', panel.querySelector('#then').value = 'block'`)
	b.Click("#save-triggers")
	b.See("#detail", "A change to it is waiting")

	b.Click("#tab-review")
	b.See("#triggers", "blocks every call")
	b.See("#backtest", "Would have fired 3 times in 3 of 3 sessions; 2 of those calls failed.")
	b.See("#backtest", "It would block calls that worked: 1.")
	b.See("#backtest", "npm install '<b>x</b>'")
	b.Click("#approve")
	b.See("main", "Nothing waits for review")
	contains(t, "the skill", h.Live("pnpm"), "run npm install", `retro-then: "block"`)

	denied := fmt.Sprintf(`{"hook_event_name": "PreToolUse", "session_id": "s", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": "npm install"}}`, h.Project)
	for range 2 {
		if answer, _, err := h.Try(denied, "retro", "hook", "claude"); err != nil || !strings.Contains(answer, "deny") {
			t.Fatalf("the hook said %q, %v", answer, err)
		}
	}
	b.Click("#tab-skills")
	b.See("#triggers", "Denied: 2; the agent then changed its call 0 times, and repeated it 1 times.")
	b.Click("#edit-triggers")
	b.Eval(`panel.querySelector('#when').value = '', panel.querySelector('#then').value = 'tell'`)
	b.Click("#save-triggers")
	b.See("#detail", "A change to it is waiting")
	h.Retro("review", "approve", "pnpm")
	contains(t, "the skill", h.Read(filepath.Join(h.Root, "skills", "pnpm", "SKILL.md")), "Use pnpm.", "!retro-when", "!retro-then")
}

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
