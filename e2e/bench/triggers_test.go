package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

// rareTrigger returns one of each kind in turn, which few calls fire.
func rareTrigger(i int) string {
	kinds := []string{"run tool%d deploy --force", "run git verb%d", "edit src/part%d/**", "read *.kind%d", "prompt word%d, 词%[1]d", "error code %d went wrong", "finish make check%d if part%[1]d/*.go"}
	return fmt.Sprintf(kinds[i%len(kinds)], i)
}

func triggeredSkill(i int, when string) string {
	return strings.Replace(skillText(i), "\n---\n", fmt.Sprintf("\nmetadata: {retro-when: %q}\n---\n", when), 1)
}

// BenchmarkTriggers times hooks with 1,000 live triggers.
func BenchmarkTriggers(b *testing.B) {
	many, none := harness.NewHome(b, "ann"), harness.NewHome(b, "bea")
	for i := range 1000 {
		many.Write(fmt.Sprintf("skills/skill-%d/SKILL.md", i), triggeredSkill(i, rareTrigger(i)))
	}
	many.Retro("add", "skills")
	many.Retro("review", "approve", "--all")
	none.AddSkill("plain", "Text.")
	program, empty := hookAndEmpty(b, many)
	send := func(h *harness.Home, program, event string) timed {
		return hook(h, program, "claude", fmt.Sprintf(`{"session_id":"SESSION","cwd":%q,"hook_event_name":%s}`, h.Project, event))
	}
	const command, edit = `"tool_name":"Bash","tool_input":{"command":"cd web && git verb1 | tail"}`, `"tool_name":"Edit","tool_input":{"file_path":"src/a/b.go"}`
	for _, event := range [][2]string{
		{"before-command", `"PreToolUse",` + command},
		{"after-command", `"PostToolUse",` + command},
		{"before-edit", `"PreToolUse",` + edit},
		{"after-edit", `"PostToolUse",` + edit},
		{"failure", `"PostToolUseFailure","error":"Exit code 1\ncode 5 went wrong",` + command},
		{"prompt", `"UserPromptSubmit","prompt":"Please fix the build"`},
	} {
		compare(b, event[0]+"/vs-empty", 300, send(many, program, event[1]), send(many, empty, event[1]))
		compare(b, event[0]+"/vs-no-triggers", 300, send(many, program, event[1]), send(none, program, event[1]))
	}
	for _, moment := range []string{"PreToolUse", "PostToolUse"} {
		gitAdd := func(files int) timed {
			var paths strings.Builder
			for i := range files {
				fmt.Fprintf(&paths, " src/dir%d/file%d.go", i%40, i)
			}
			return send(many, program, fmt.Sprintf(`%q,"tool_name":"Bash","tool_input":{"command":"git add%s"}`, moment, &paths))
		}
		compare(b, "git-add-5000-vs-500/"+moment, 21, gitAdd(5000), gitAdd(500))
	}
}
