package host

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/internal/event"
)

var tools = Tools{
	Rename:  func(tool string, _ gjson.Result) string { return strings.TrimPrefix(tool, "own_") },
	Command: []string{"line"}, Workdir: []string{"in"}, File: []string{"filePath"}, Patch: []string{"diff"},
	Escalation: []string{"free"}, Background: []string{"detach"},
}

func TestArgumentsAreReadByTheHostsOwnNames(t *testing.T) {
	for _, c := range []struct {
		tool, arguments string
		want            event.Call
		paths           []string
	}{
		{"own_bash", `{"line":"make","command":"other","in":"sub"}`, event.Call{Tool: "bash", Command: "make", Cwd: filepath.Join("/app", "sub")}, nil},
		{"bash", `"{\"line\":[\"sh\",\"-c\",\"a | b\"],\"in\":\"C:\\\\w\"}"`, event.Call{Tool: "bash", Command: "a | b", Cwd: `C:\w`}, nil},
		{"bash", `{"line":["ls","a b"],"free":true,"detach":true}`, event.Call{Tool: "bash", Command: "ls 'a b'", Cwd: "/app", Escalated: true, Outcome: event.Unfinished}, nil},
		{"bash", `{"free":"use_default","detach":false}`, event.Call{Tool: "bash", Cwd: "/app"}, nil},
		{"read", `{"filePath":"a.go"}`, event.Call{Tool: "read", Target: "a.go", Cwd: "/app"}, []string{"a.go"}},
		{"skill", `{"name":"deploy","line":"no shell"}`, event.Call{Tool: "skill", Target: "deploy", Cwd: "/app"}, nil},
		{"write", `{"content":"/etc/private","filePath":"a.go"}`, event.Call{Tool: "write", Cwd: "/app"}, []string{"a.go"}},
		{"apply_patch", `{"diff":"*** Begin Patch\n*** Update File: a b.go\n*** Move to: /c.go\n+x: y\n*** End Patch"}`, event.Call{Tool: "apply_patch", Cwd: "/app"}, []string{"a b.go", "/c.go"}},
		{"mcp__fs__copy", `{"from":["/a","~/b","word"],"to":"../c","note":"/ two\nlines"}`, event.Call{Tool: "mcp__fs__copy", Cwd: "/app"}, []string{"/a", "~/b", "../c"}},
	} {
		got := tools.Call(c.tool, gjson.Parse(c.arguments), "/app")
		if got.Shape = ""; !reflect.DeepEqual(got, Call{Call: c.want, Paths: c.paths}) {
			t.Errorf("%s %s: got %+v", c.tool, c.arguments, got)
		}
	}
}

func TestHooksBecomeNeutralEvents(t *testing.T) {
	for fields, want := range map[string]Event{
		`"SessionStart","source":"clear"`:               {Kind: SessionStarted},
		`"SessionStart","source":"resume"`:              {Kind: SessionResumed},
		`"SessionStart","source":"fork"`:                {Kind: SessionResumed, Fork: &Fork{}},
		`"SessionStart","source":"compact"`:             {Kind: ContextRebuilt},
		`"SubagentStart"`:                               {Kind: SubagentStarted},
		`"UserPromptSubmit","prompt":"hi"`:              {Kind: Prompted, Prompt: "hi", Messages: []string{"hi"}},
		`"UserPromptExpansion","command_name":"deploy"`: {Kind: SkillInvoked, Skill: "deploy"},
		`"PreToolUse","tool_name":"Write"`:              {Kind: CallStarting, Starting: Call{Call: event.Call{Tool: "Write", Cwd: "/app"}}},
		`"PostToolBatch"`:                               {Kind: CallsFinished},
		`"Interrupt"`:                                   {Kind: TurnEnded},
		`"SomethingNew"`:                                {Kind: Other},
	} {
		want.Session, want.Agent, want.Start, want.Cwd = "s", "a", "/app", "/app"
		message := gjson.Parse(`{"session_id":"s","agent_id":"a","cwd":"/app","hook_event_name":` + fields + `}`).Map()
		got := DecodeHook(message, &tools)
		if got.Starting.Shape = ""; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", fields, got)
		}
	}
}

func printed(r Reply) string {
	data, _ := json.Marshal(EncodeHook(gjson.Parse(`{"hook_event_name":"E"}`).Map(), r))
	return string(data)
}

func TestRepliesBecomeHookOutput(t *testing.T) {
	for want, reply := range map[string]Reply{
		`null`:                  {Guarded: true},
		`{"systemMessage":"n"}`: {News: "n"},
		`{"hookSpecificOutput":{"additionalContext":"d\n\na\n\nb","hookEventName":"E"},"systemMessage":"n"}`:       {Digest: "d", Context: []string{"a", "b"}, News: "n"},
		`{"hookSpecificOutput":{"hookEventName":"E","permissionDecision":"deny","permissionDecisionReason":"no"}}`: {Denial: "no"},
	} {
		if got := printed(reply); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestALongDigestLosesWholeLinesAndTheBellStays(t *testing.T) {
	got := gjson.Get(printed(Reply{Digest: "title" + strings.Repeat("\n- 课程", 2000), Context: []string{"bell"}}), "hookSpecificOutput.additionalContext").Str
	if len(got) > MaxContext || len(got) < MaxContext-20 || !strings.HasPrefix(got, "title\n") || !strings.HasSuffix(got, "课程\n\nbell") {
		t.Errorf("got %d bytes: %.20q…", len(got), got)
	}
}
