package claude

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/host/hosttest"
	"github.com/retro/retro/internal/files"
)

func TestPayloadsReportEachCallOnce(t *testing.T) {
	const bash = `"tool_name":"Bash","tool_use_id":"t","tool_input":{"command":"make"}`
	for fields, want := range map[string][]string{
		`"PostToolUse",` + bash + `,"tool_response":{"stdout":"ok","stderr":"warning"}`:                                {"t succeeded shell make: ok warning"},
		`"PostToolUse",` + bash + `,"tool_response":{"timedOutAfterMs":1000,"backgroundTaskId":"b"}`:                   {"t unfinished shell make"},
		`"PostToolUseFailure",` + bash + `,"error":"Exit code 2\nno"`:                                                  {"t failed shell make: Exit code 2 no"},
		`"PostToolUseFailure",` + bash + `,"error":"the user's words","is_interrupt":true`:                             {"t not-run shell make: [Request interrupted]"},
		`"PostToolUse","tool_name":"Read","tool_use_id":"t","tool_input":{"file_path":"/a"},"tool_response":"content"`: {"t succeeded read /a"},
		`"PostToolBatch","tool_calls":[{` + bash + `,"tool_response":"Exit code 2"},
			{"tool_name":"Edit","tool_use_id":"e","tool_input":{"file_path":"/a"},"tool_response":"<tool_use_error>not found</tool_use_error>"},
			{"tool_name":"Write","tool_use_id":"w","tool_response":"PreToolUse:Write hook error: no"},
			{"tool_name":"Bash","tool_use_id":"d","tool_response":"Permission to use Bash has been denied."}]`: {
			"e failed edit /a: <tool_use_error>not found</tool_use_error>",
			"w not-run write: PreToolUse:Write hook error: no",
			"d not-run shell: Permission to use Bash has been denied.",
		},
	} {
		hosttest.Expect(t, hosttest.Decode(t, &Host, `{"hook_event_name":`+fields+`}`).Finished, want...)
	}
}

func TestTheProjectComesFromTheEnvironment(t *testing.T) {
	t.Setenv("CLAUDE_PROJECT_DIR", "/app")
	e := hosttest.Decode(t, &Host, `{"hook_event_name":"UserPromptSubmit","cwd":"/app/sub","prompt_id":"p","prompt":"<task-notification>"}`)
	if e.Start != "/app" || e.Cwd != "/app/sub" || e.Turn != "p" || !e.Automatic {
		t.Errorf("got %+v", e)
	}
}

func line(kind, content, rest string) string {
	return `{"sessionId":"s","cwd":"/app","type":"` + kind + `","message":{"role":"` + kind + `","content":` + content + `},"timestamp":"2026-01-01T00:00:01Z"` + rest + "}\n"
}

func call(id, rest string) string {
	return line("assistant", `[{"type":"tool_use","id":"`+id+`","name":"Bash","input":{"command":"make"}}]`, rest)
}

func result(id, fields, rest string) string {
	return line("user", `[{"type":"tool_result","tool_use_id":"`+id+`",`+fields+`}]`, `,"toolUseResult":{"stdout":"copy"}`+rest)
}

func TestATranscriptsOutcomes(t *testing.T) {
	calls, _ := hosttest.Read(t, Host.Sessions.Format, `{"type":"summary","leafUuid":"u"}`+"\n"+
		call("a", "")+call("b", "")+result("b", `"content":[{"type":"text","text":"ok"}]`, "")+
		result("a", `"is_error":true,"content":"Exit code 2"`, `,"version":"2.1.0"`)+
		call("c", "")+result("c", `"is_error":true,"content":"not now"`, `,"version":"2.1.0"`)+
		call("d", "")+result("d", `"is_error":true,"content":"no rule"`, `,"version":"1.0.51"`)+
		call("e", "")+result("e", `"is_error":true,"content":"no"`, `,"toolDenialKind":"user-rejected"`)+
		call("f", "")+result("f", `"content":"Command running in background with ID: 1"`, "")+
		call("g", "")+result("g", `"content":"ok\nCommand was moved to the background (ID: 2)."`, "")+
		call("unanswered", "")+result("unasked", `"content":"x"`, ""))
	hosttest.Expect(t, calls,
		"b succeeded shell make: ok", "a failed shell make: Exit code 2", "c unexplained shell make: not now",
		"d failed shell make: no rule", "e not-run shell make: no", "f unfinished shell make: Command running in background with ID: 1",
		"g unfinished shell make: ok Command was moved to the background (ID: 2).")
	if c := calls[0]; c.Host != "claude" || c.Session != "s" || c.Start != "/app" || c.Time != 1767225601000 {
		t.Errorf("got %+v", c)
	}
}

func TestOnlyAPromptStartsATurn(t *testing.T) {
	pair := func(id, rest string) string { return call(id, rest) + result(id, `"content":""`, rest) }
	calls, _ := hosttest.Read(t, Host.Sessions.Format,
		line("user", `"Fix it"`, `,"promptId":"first"`)+
			line("user", `"a skill's body"`, `,"uuid":"x","isMeta":true`)+
			line("user", `[{"type":"text","text":"[Request interrupted by user]"}]`, `,"uuid":"x"`)+
			line("user", `"<local-command-stdout>"`, `,"uuid":"x"`)+
			line("user", `"a subtask"`, `,"uuid":"sub","isSidechain":true`)+pair("a", `,"isSidechain":true`)+pair("b", "")+
			line("user", `[{"type":"text","text":"Again"}]`, `,"uuid":"second"`)+pair("c", ""))
	var got []string
	for _, c := range calls {
		got = append(got, c.Agent+"/"+c.Turn)
	}
	if strings.Join(got, " ") != "sidechain/sub /first /second" {
		t.Errorf("got %q", got)
	}
}

func TestWhatIsNotATranscriptIsNotUnderstood(t *testing.T) {
	if recognises(gjson.Parse(`{"type":"session_meta","payload":{}}`)) {
		t.Error("another host's line was recognised")
	}
	if (&reader{}).Line(`{"type":"user","message":{"content":"cut}`) {
		t.Error("a broken line was understood")
	}
}

func TestCursorsEventsAreNotClaudes(t *testing.T) {
	e := hosttest.Decode(t, &Host, `{"hook_event_name":"PostToolUse","session_id":"s","cursor_version":"3.18.1","tool_name":"Bash"}`)
	if e.Session != "" || e.Kind != host.Other || e.Finished != nil {
		t.Errorf("got %+v", e)
	}
}

func TestFailuresWithoutAnEventAreSweptOnce(t *testing.T) {
	path, marks := filepath.Join(t.TempDir(), "s.jsonl"), host.Bookmarks{}
	var log string
	after := func(lines, event string) []host.Call {
		log += lines
		if err := files.Replace(path, []byte(log)); err != nil {
			t.Fatal(err)
		}
		return hosttest.Decode(t, &Host, `{"hook_event_name":"`+event+`","transcript_path":`+strconv.Quote(path)+`}`).Logged(marks)
	}
	fails := func(id string) string { return result(id, `"is_error":true,"content":"Exit code 2"`, "") }
	prompt := line("user", `"Go"`, `,"uuid":"u"`)

	hosttest.Expect(t, after(call("history", "")+fails("history"), "SessionStart"))
	swept := after(prompt+call("a", "")+fails("a")+call("b", "")+result("b", `"content":"ok"`, "")+call("late", ""), "Stop")
	if hosttest.Expect(t, swept, "a failed shell make: Exit code 2"); swept[0].Turn != "" {
		t.Errorf("the session must name the turn; got %q", swept[0].Turn)
	}
	hosttest.Expect(t, after(fails("late"), "SessionEnd"), "late failed shell make: Exit code 2")
	hosttest.Expect(t, after(call("interrupted", "")+fails("interrupted"), "UserPromptSubmit"), "interrupted failed shell make: Exit code 2")

	after("", "PostToolBatch")
	hosttest.Expect(t, after(call("told", "")+fails("told"), "Stop"))
	hosttest.Expect(t, after("", "SessionStart"))
	hosttest.Expect(t, after(call("older", "")+fails("older"), "Stop"), "older failed shell make: Exit code 2")
}
