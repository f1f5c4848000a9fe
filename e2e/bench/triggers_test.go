package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

// BenchmarkTriggers times hooks with 1,000 live triggers, against a store with none.
func BenchmarkTriggers(b *testing.B) {
	many, none := harness.NewHome(b, "ann"), harness.NewHome(b, "bea")
	kinds := []string{"run tool%d deploy --force", "run git verb%d", "edit src/part%d/**", "read *.kind%d", "prompt word%d, 词%[1]d", "error code %d went wrong", "finish make check%d if part%[1]d/*.go"}
	for i := range 1000 {
		header := fmt.Sprintf("\nmetadata: {retro-when: %q}\n---\n", fmt.Sprintf(kinds[i%len(kinds)], i))
		many.Write(fmt.Sprintf("skills/skill-%d/SKILL.md", i), strings.Replace(skillText(i), "\n---\n", header, 1))
	}
	many.Retro("add", "skills")
	many.Retro("review", "approve", "--all")
	none.AddSkill("plain", "Text.")
	const command, edit = `"tool_name":"Bash","tool_input":{"command":"cd web && git verb1 | tail"}`, `"tool_name":"Edit","tool_input":{"file_path":"src/a/b.go"}`
	for _, event := range [][2]string{
		{"before-command", `"PreToolUse",` + command},
		{"before-edit", `"PreToolUse",` + edit},
		{"after-edit", `"PostToolUse",` + edit},
		{"failure", `"PostToolUseFailure","error":"Exit code 1\ncode 5 went wrong",` + command},
		{"prompt", `"UserPromptSubmit","prompt":"Please fix the build"`},
	} {
		hook := func(h *harness.Home) timed {
			return func(round int) time.Duration {
				cmd := h.Command("retro", "hook", "claude")
				cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s%d","cwd":%q,"hook_event_name":%s}`, round/50, h.Project, event[1]))
				return clock(h, cmd)
			}
		}
		compare(b, event[0], 300, hook(many), hook(none))
	}
}
