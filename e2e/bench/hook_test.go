package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

// hookAndEmpty returns retro, and the empty Go program that a hook is measured against.
func hookAndEmpty(b *testing.B, h *harness.Home) (program, empty string) {
	program, empty = filepath.Join(h.Dir, "retro"), filepath.Join(h.Dir, "empty")
	if err := harness.Build("github.com/retro/retro/e2e/bench/empty", empty+".built"); err != nil {
		b.Fatal(err)
	}
	// Fresh linker output starts more slowly than a copy does, so both are copied.
	h.Run("cp", empty+".built", empty)
	h.Run("cp", harness.Program, program)
	return program, empty
}

// hook runs a program through "sh -c", as hosts do. SESSION in the payload changes every 50 rounds.
func hook(h *harness.Home, program, host, payload string) timed {
	return func(round int) time.Duration {
		cmd := h.Command("sh", "-c", program+" hook "+host)
		cmd.Stdin = strings.NewReader(strings.ReplaceAll(payload, "SESSION", fmt.Sprint("s", round/50)))
		return clock(h, cmd)
	}
}

// benchmarkHooks times each kind of event against an empty Go program.
func benchmarkHooks(b *testing.B, h *harness.Home, store string) {
	program, empty := hookAndEmpty(b, h)
	calls := harness.Payloads("SESSION", h.Project, 0, harness.ParseTurn(harness.WrongTarget))
	h.Write("rollout.jsonl", strings.Repeat(`{"type":"event_msg","payload":{"type":"token_count"}}`+"\n", 20000)+
		`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"c1","status":"completed"}}}`+"\n")
	for _, event := range []struct{ name, host, payload string }{
		{"success", "claude", calls[1]},
		{"failure", "claude", calls[0]},
		{"session-start", "claude", `{"hook_event_name":"SessionStart","source":"startup","session_id":"SESSION","cwd":"` + h.Project + `"}`},
		{"codex", "codex", `{"hook_event_name":"PostToolUse","session_id":"SESSION","tool_name":"Bash","tool_use_id":"c1","tool_input":{"command":"go test ./..."},"transcript_path":"rollout.jsonl"}`},
	} {
		compare(b, store+"/"+event.name, 300, hook(h, program, event.host, event.payload), hook(h, empty, event.host, event.payload))
	}
}

func BenchmarkHook(b *testing.B) {
	h := harness.NewHome(b, "ann")
	h.Play(2, harness.ParseTurn(harness.WrongTarget))
	h.Retro("import", harness.Data(b, "data", "history"))
	benchmarkHooks(b, h, "history")
}
