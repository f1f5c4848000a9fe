package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

// benchmarkHooks times each kind of event through "sh -c", against an empty Go program.
func benchmarkHooks(b *testing.B, h *harness.Home, store string) {
	empty := filepath.Join(h.Dir, "empty")
	if err := harness.Build("github.com/retro/retro/e2e/bench/empty", empty+".built"); err != nil {
		b.Fatal(err)
	}
	// Fresh linker output starts more slowly than a copy does, so both are copied.
	h.Run("cp", empty+".built", empty)
	h.Run("cp", harness.Program, filepath.Join(h.Dir, "retro"))
	calls := harness.Payloads("SESSION", h.Project, 0, harness.ParseTurn(harness.WrongTarget))
	h.Write("rollout.jsonl", strings.Repeat(`{"type":"event_msg","payload":{"type":"token_count"}}`+"\n", 20000)+
		`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"c1","status":"completed"}}}`+"\n")
	for _, event := range []struct{ name, host, payload string }{
		{"success", "claude", calls[1]},
		{"failure", "claude", calls[0]},
		{"session-start", "claude", `{"hook_event_name":"SessionStart","source":"startup","session_id":"SESSION","cwd":"` + h.Project + `"}`},
		{"codex", "codex", `{"hook_event_name":"PostToolUse","session_id":"SESSION","tool_name":"Bash","tool_use_id":"c1","tool_input":{"command":"go test ./..."},"transcript_path":"rollout.jsonl"}`},
	} {
		run := func(program string) timed {
			return func(round int) time.Duration {
				cmd := h.Command("sh", "-c", program+" hook "+event.host)
				cmd.Stdin = strings.NewReader(strings.ReplaceAll(event.payload, "SESSION", fmt.Sprint("s", round/50)))
				return clock(h, cmd)
			}
		}
		compare(b, store+"/"+event.name, 300, run(filepath.Join(h.Dir, "retro")), run(empty))
	}
}

func BenchmarkHook(b *testing.B) {
	h := harness.NewHome(b, "ann")
	h.Play(2, harness.ParseTurn(harness.WrongTarget))
	h.Retro("import", harness.Data(b, "data", "history"))
	benchmarkHooks(b, h, "history")
}
