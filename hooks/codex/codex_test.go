package codex

import (
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/host/hosttest"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/files"
)

const header = `{"type":"session_meta","payload":{"id":"s","cwd":"/app","history_mode":"paginated","git":{"repository_url":"https://example.com/app"}}}` + "\n"

func line(kind, payload string, args ...any) string {
	return `{"timestamp":"2026-01-01T00:00:01Z","type":"` + kind + `","payload":{` + fmt.Sprintf(payload, args...) + "}}\n"
}

func item(fields string) string {
	return line("event_msg", `"type":"item_completed","item":{%s}`, fields)
}

func execution(id, status, output string) string {
	return item(fmt.Sprintf(`"type":"CommandExecution","id":%q,"command":["bash","-lc","make"],"cwd":"file:///app/my%%20sub","status":%q,"aggregated_output":%q`, id, status, output))
}

func function(id, tool, arguments string) string {
	return line("response_item", `"type":"function_call","call_id":%q,"name":%q,"arguments":%q`, id, tool, arguments)
}

func custom(id, tool, input string) string {
	return line("response_item", `"type":"custom_tool_call","call_id":%q,"name":%q,"input":%q`, id, tool, input)
}

func output(id, said string) string {
	return line("response_item", `"type":"function_call_output","call_id":%q,"output":%q`, id, said)
}

func read(t *testing.T, log string) []host.Call {
	t.Helper()
	calls, _ := hosttest.Read(t, Host.Sessions.Format, log)
	return calls
}

func TestItemsTellWhatBecameOfACall(t *testing.T) {
	calls := read(t, header+line("event_msg", `"type":"task_started","turn_id":"t1"`)+
		function("a", "exec_command", `{"cmd":"make","sandbox_permissions":"require_escalated"}`)+execution("a", "failed", "no rule")+
		output("a", "Process exited with code 2\nOutput:\nno rule")+
		function("b", "exec_command", `{"cmd":"make"}`)+output("b", "Process running with session ID 7\nOutput:\n")+
		function("poll", "write_stdin", `{"session_id":7}`)+execution("b", "completed", "ok")+output("poll", "Process exited with code 0\nOutput:\nok")+
		item(`"type":"FileChange","id":"c","status":"declined","changes":{"/app/a.go":{"type":"add"}}`)+
		item(`"type":"McpToolCall","id":"d","server":"db","tool":"query","status":"failed","result":{"content":[{"text":"down"}]}`)+
		item(`"type":"ContextCompaction","id":"no call"`)+
		custom("e", "apply_patch", "*** Begin Patch\n*** Update File: b.go\n")+output("e", "apply_patch verification failed: no")+
		line("event_msg", `"type":"turn_aborted"`)+execution("f", "failed", "half"))
	hosttest.Expect(t, calls,
		"a failed shell make: no rule", "b succeeded shell make: ok", "c not-run edit /app/a.go", "d failed mcp__db__query: down",
		"e failed edit b.go: apply_patch verification failed: no", "f not-run shell make: aborted by user")
	if c := calls[0]; c.Turn != "t1" || c.Cwd != "/app/my sub" || c.Start != "/app" || c.Origin != "https://example.com/app" || !c.Escalated {
		t.Errorf("got %+v", c)
	}
}

func TestAnExitCodeIsPassedOn(t *testing.T) {
	calls := read(t, header+
		item(`"type":"CommandExecution","id":"a","command":["jq"],"status":"failed","exit_code":127`)+
		function("b", "shell_command", `{"command":"jq"}`)+output("b", "Exit code: 9009\nOutput:\n"))
	if len(calls) != 2 || calls[0].Exit != 127 || calls[1].Exit != 9009 {
		t.Errorf("got %+v", calls)
	}
}

func TestAStoppedCommandNeitherWorkedNorFailed(t *testing.T) {
	calls := read(t, header+execution("a", "completed", "waiting\r\n^C")+execution("b", "completed", "press ^C to quit\n")+
		line("event_msg", `"type":"task_complete"`)+execution("c", "failed", "Started"))
	if len(calls) != 3 || calls[0].Outcome != event.Unfinished || calls[1].Outcome != event.Succeeded || calls[2].Outcome != event.NotRun {
		t.Errorf("got %+v", calls)
	}
}

func TestAScriptCountsOnlyForWhatItsItemsLack(t *testing.T) {
	hosttest.Expect(t, read(t, header+
		custom("a", "exec", `text(await tools.exec_command({cmd:"make"}))`)+execution("exec-1", "failed", "no rule")+
		output("a", "Script completed\nOutput:\n"+`{"exit_code":2,"output":"no rule"}`)+
		custom("b", "exec", `text(await tools.exec_command({"cmd": "touch /etc/a", workdir: '../lib'}))`)+
		output("b", "Script completed\nOutput:\n"+`{"exit_code":1,"output":"Read-only file system"}`)+
		custom("c", "exec", `await tools.apply_patch("*** Begin Patch\n*** Update File: a.go\n@@")`)+
		output("c", "Script failed\nOutput:\nScript error:\napply_patch verification failed")),
		"exec-1 failed shell make: no rule", "b failed shell touch /etc/a ../lib /etc/a: Read-only file system", "c failed edit a.go: apply_patch verification failed")
}

func TestOlderFilesHaveOnlyRawCalls(t *testing.T) {
	prompt := func(said string) string {
		return `{"type":"message","role":"user","content":[{"text":` + strconv.Quote(said) + "}]}\n"
	}
	calls := read(t, `{"id":"00000000-0000-0000-0000-000000000000","timestamp":"2025-08-01T00:00:00Z"}`+"\n"+
		prompt("<environment_context><cwd>/old</cwd>")+prompt("Build it")+
		function("a", "shell", `{"command":["bash","-lc","make"]}`)+output("a", `{"output":"no rule","metadata":{"exit_code":2}}`)+
		prompt("Again")+line("turn_context", `"cwd":"/old/sub"`)+
		function("b", "shell_command", `{"command":"ls"}`)+output("b", "Exit code: 0\nOutput:\nerror: only a file's name")+
		function("c", "exec_command", `{"cmd":"slow"}`)+output("c", "Process running with session ID 7\nOutput:\n")+
		function("d", "write_stdin", `{"session_id":7}`)+output("d", "Process exited with code 1\nOutput:\nlate"))
	hosttest.Expect(t, calls, "a failed shell make: no rule", "b succeeded shell ls: error: only a file's name", "c unfinished shell slow", "d failed shell slow: late")
	if a, b := calls[0], calls[1]; a.Start != "/old" || a.Turn != "1" || b.Turn != "2" || b.Cwd != "/old/sub" {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestASubagentsCopyOfItsParentIsSkipped(t *testing.T) {
	numbered := func(n int, line string) string { return fmt.Sprintf(`{"ordinal":%d,%s`, n, line[1:]) }
	calls := read(t, line("session_meta", `"id":"child","parent_thread_id":"s","subagent_history_start_ordinal":5`)+
		numbered(1, header)+numbered(4, execution("copied", "failed", ""))+numbered(5, execution("own", "failed", "")))
	if hosttest.Expect(t, calls, "own failed shell make"); calls[0].Session != "s" || calls[0].Agent != "child" {
		t.Errorf("got %+v", calls[0])
	}
}

// live returns the calls that a hook reveals while the transcript holds log.
func live(t *testing.T, bookmarks host.Bookmarks, log, fields string) []host.Call {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	if err := files.Replace(path, []byte(log)); err != nil {
		t.Fatal(err)
	}
	return hosttest.Decode(t, &Host, fmt.Sprintf(`{"session_id":"s","cwd":"/app","transcript_path":%q,"hook_event_name":%s}`, path, fields)).Logged(bookmarks)
}

func TestAHookFindsTheOutcomeInTheTranscript(t *testing.T) {
	after := func(id, response string) string {
		return fmt.Sprintf(`"PostToolUse","tool_name":"Bash","tool_use_id":%q,"tool_input":{"command":"make"},"tool_response":%q`, id, response)
	}
	hosttest.Expect(t, live(t, nil, header+execution("a", "failed", "whole")+execution("b", "completed", ""), after("a", "last chunk")), "a failed shell make: whole")
	hosttest.Expect(t, live(t, nil, "", after("a", "no rule")), "a untold shell make: no rule")
	hosttest.Expect(t, live(t, nil, custom("script", "exec", `tools.exec_command({cmd:"make",workdir:"/lib"})`), after("exec-1", "Permission denied")),
		"script failed shell make /lib: Permission denied")
	if calls := live(t, nil, function("a", "exec_command", `{"cmd":"make","workdir":"/lib"}`), after("a", "")); calls[0].Cwd != "/lib" {
		t.Errorf("a call with no item lost its workdir: %+v", calls[0])
	}
}

func TestASweepFindsOnlyNewFailures(t *testing.T) {
	bookmarks, log := host.Bookmarks{}, header+execution("history", "failed", "")
	hosttest.Expect(t, live(t, bookmarks, log, `"SessionStart"`))
	log += execution("worked", "completed", "") + execution("new", "failed", "")
	late := execution("late", "failed", "")
	hosttest.Expect(t, live(t, bookmarks, log+late[:40], `"Stop"`), "new failed shell make")
	hosttest.Expect(t, live(t, bookmarks, log+late, `"UserPromptSubmit"`), "late failed shell make")
}

const twoCommands = `await tools.exec_command({cmd:"make"}); await tools.exec_command({workdir:"/lib", cmd:"git push"})`

func TestADeniedCommandOfAScriptIsNamed(t *testing.T) {
	calls := read(t, header+custom("a", "exec", twoCommands)+execution("exec-1", "completed", "")+
		output("a", "Script failed\nOutput:\nScript error:\nCommand blocked by PreToolUse hook: [retro] No."))
	if c := calls[1]; c.Command != "git push" || c.Cwd != "/lib" || !c.DeniedByRetro() {
		t.Errorf("got %+v", c)
	}
}

func TestAStartingCommandGetsItsWorkdir(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	if err := files.Replace(path, []byte(custom("a", "exec", twoCommands)+function("b", "exec_command", `{"cmd":"ls","workdir":"/web"}`))); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{{"exec-1", "make", "/app"}, {"exec-2", "git push", "/lib"}, {"b", "ls", "/web"}, {"unlogged", "ls", "/app"}} {
		payload := `{"session_id":"s","cwd":"/app","transcript_path":%q,"hook_event_name":"PreToolUse","tool_name":"Bash","tool_use_id":%q,"tool_input":{"command":%q}}`
		if got := hosttest.Decode(t, &Host, fmt.Sprintf(payload, path, c[0], c[1])).Starting.Cwd; got != c[2] {
			t.Errorf("%q: got %s", c, got)
		}
	}
}
