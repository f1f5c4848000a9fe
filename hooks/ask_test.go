package hooks

import (
	"testing"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/skillgen"
)

const noProgram, request = "bash: zebra: command not found", "no fix is known"

// knowUnsolved publishes two failures as having no fix.
func (m *machine) knowUnsolved() {
	var list string
	for command, output := range map[string]string{"make test": noTarget, "zebra": noProgram} {
		observer := skillgen.Observer{MaxErrorChars: 200}
		list += observer.Observe(event.Call{Tool: event.Shell, Command: command, Output: output, Outcome: event.Failed}).Failure.Signature + "\n"
	}
	m.write(m.root.State("snapshot", snapshot.UnsolvedFile(project.Of(m.project, "").ID)), list)
}

func TestACauseIsAskedForOnce(t *testing.T) {
	m := newMachine(t)
	m.knowUnsolved()
	m.expectSilence("another failure", m.failIn("claude", m.project, "okapi", "bash: okapi: command not found"))
	m.expect("the first time", m.failIn("claude", m.project, "make test", noTarget), request, "retro_capture", "!No rule", "!make test")
	m.expectSilence("a second failure in that session", m.failIn("claude", m.project, "zebra", noProgram))
	m.expectSilence("the first in another session", m.failIn("codex", m.project, "make test", noTarget))
	m.expect("the second there", m.failIn("codex", m.project, "zebra", noProgram), request)
}

func TestNobodyIsAskedWhoCannotPropose(t *testing.T) {
	m := newMachine(t)
	m.knowUnsolved()
	m.expectSilence("a subagent", m.hook("claude", "PostToolUseFailure", object{
		"agent_id": "a", "tool_name": "Bash", "tool_input": object{"command": "make test"}, "error": "Exit code 2\n" + noTarget,
	}))
	m.set(object{"ignoreProjects": []string{m.project}})
	m.expectSilence("an ignored project", m.failIn("codex", m.project, "make test", noTarget))
	m.set(object{})
	m.expect("afterwards", m.failIn("dsh", m.project, "make test", noTarget), request)
}
