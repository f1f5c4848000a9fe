package hooks

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/skillgen"
)

type object = map[string]any

// machine is a scratch home with retro's root and a project in it.
type machine struct {
	*testing.T
	home, project string
	root          home.Root
	learn         bool // whether the last event asked for the learner
}

func newMachine(t *testing.T) *machine {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m := &machine{T: t, home: dir, project: filepath.Join(dir, "app"), root: home.Root(filepath.Join(dir, "retro"))}
	for name, value := range map[string]string{"HOME": dir, "USERPROFILE": dir, "LC_ALL": "C", "RETRO_CHECKLISTS": "", "CLAUDE_PROJECT_DIR": m.project} {
		t.Setenv(name, value)
	}
	for _, name := range append([]string{"CLAUDE_PID"}, AgentMarks()...) { // an agent may be running the tests
		t.Setenv(name, "")
	}
	m.write(filepath.Join(m.project, "Makefile"), "")
	return m
}

func (m *machine) write(path, content string) {
	m.Helper()
	if err := files.Replace(path, []byte(content)); err != nil {
		m.Fatal(err)
	}
}

func (m *machine) set(settings object) { m.write(m.root.Path("settings.json"), oneLine(settings)) }

func oneLine(v any) string {
	data, _ := json.Marshal(v)
	return string(data) + "\n"
}

const noTarget = "make: *** No rule to make target 'test'.  Stop."

// knowLesson publishes a digest, and a hint for noTarget.
func (m *machine) knowLesson(lesson string) {
	observer := skillgen.Observer{MaxErrorChars: 200}
	failure := observer.Observe(event.Call{Tool: event.Shell, Command: "make test", Output: noTarget, Outcome: event.Failed}).Failure
	m.write(m.root.State("snapshot", snapshot.HintsFile(snapshot.Global)), failure.Signature+"\t"+lesson+"\n")
	m.write(m.root.State("snapshot", snapshot.DigestFile(snapshot.Global)), oneLine(snapshot.Digest{Title: "Lessons", Entries: []string{lesson}}))
}

func (m *machine) addChecklists() (index string) {
	index = filepath.Join(m.root.Checklists(), "INDEX.md")
	m.write(index, "releases: releases.md\n")
	return index
}

// hook runs a command hook in the session "s", and returns what it printed.
func (m *machine) hook(hostName, hookName string, fields object) string {
	payload := object{"hook_event_name": hookName, "session_id": "s", "cwd": m.project}
	maps.Copy(payload, fields)
	var out bytes.Buffer
	m.learn = RunCommand(m.root, hostName, strings.NewReader(oneLine(payload)), &out)
	return out.String()
}

// plugin handles a request of DSH's plugin in the session "s".
func (m *machine) plugin(op string, fields object) host.Reply { return m.pluginOf("dsh", op, fields) }

func (m *machine) pluginOf(hostName, op string, fields object) (reply host.Reply) {
	m.Helper()
	h, _ := HostOn(host.Plugin, hostName)
	request := object{"op": op, "session": object{"id": "s", "turn": 1, "cwd": m.project}}
	maps.Copy(request, fields)
	e, err := h.Decode(gjson.Parse(oneLine(request)).Map())
	if err != nil {
		m.Fatal(err)
	}
	reply, m.learn = Handle(m.root, h, e)
	return reply
}

// failIn has a command fail in a folder, the way that the host reports it, and returns what the model is told.
func (m *machine) failIn(hostName, dir, command, output string) string {
	id := "call-" + time.Now().Format("150405.000000000")
	switch hostName {
	case "claude":
		return m.hook(hostName, "PostToolUseFailure", object{
			"cwd": dir, "tool_name": "Bash", "tool_use_id": id, "tool_input": object{"command": command}, "error": "Exit code 2\n" + output,
		})
	case "opencode":
		state := object{"status": "completed", "input": object{"command": command, "workdir": dir}, "output": output, "metadata": object{"exit": 2}}
		return strings.Join(m.pluginOf(hostName, "result", object{"part": object{"tool": "bash", "callID": id, "state": state}}).Context, "\n")
	case "codex":
		log := filepath.Join(m.home, "rollout.jsonl")
		m.write(log, oneLine(object{"type": "event_msg", "payload": object{"type": "item_completed", "item": object{
			"type": "CommandExecution", "id": id, "command": []string{"bash", "-lc", command}, "cwd": dir, "status": "failed", "aggregated_output": output,
		}}}))
		return m.hook(hostName, "PostToolUse", object{
			"transcript_path": log, "tool_name": "Bash", "tool_use_id": id, "tool_input": object{"command": command}, "tool_response": output,
		})
	}
	return strings.Join(m.plugin("result", object{
		"name": "bash", "callId": id, "arguments": object{"command": command, "description": "Run it", "workdir": dir},
		"content": []object{{"text": output}}, "value": object{"kind": "foreground", "exitCode": 2},
	}).Context, "\n")
}

// stored returns all that retro has written under its state folder.
func (m *machine) stored(parts ...string) string {
	var all strings.Builder
	_ = filepath.WalkDir(m.root.State(parts...), func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		all.Write(data)
		return nil
	})
	return all.String()
}

// expect checks that text holds each part, or lacks it if it starts with "!".
func (m *machine) expect(what, text string, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if needle, absent := strings.CutPrefix(part, "!"); strings.Contains(text, needle) == absent {
			m.Errorf("%s: want %q in:\n%s", what, part, text)
		}
	}
}

func (m *machine) expectSilence(what, text string) {
	m.Helper()
	if text != "" {
		m.Errorf("%s: want nothing; got %s", what, text)
	}
}

func inEveryHost(t *testing.T, test func(m *machine, hostName string)) {
	for _, h := range Hosts {
		t.Run(h.Name, func(t *testing.T) { test(newMachine(t), h.Name) })
	}
}
