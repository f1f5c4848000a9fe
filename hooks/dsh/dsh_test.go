package dsh

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/host/hosttest"
	"github.com/retro/retro/internal/event"
)

func TestRequestsBecomeNeutralEvents(t *testing.T) {
	const prompts = `"messages":[{"source":{"kind":"user"},"content":[{"text":"a"}]},{"source":{"kind":"plugin"},"content":[{"text":"b"}]}]`
	for _, c := range []struct {
		session, request string
		want             host.Event
	}{
		{``, `"assemble"`, host.Event{Kind: host.SystemPrompt}},
		{``, `"step",` + prompts, host.Event{Kind: host.Prompted, Prompt: "a", Messages: []string{"a"}}},
		{`,"parent":"p"`, `"step","messages":[]`, host.Event{Kind: host.Continued, Fork: &host.Fork{Parent: "p"}}},
		{`,"parent":"p","origin":"subagent"`, `"step",` + prompts, host.Event{Kind: host.SubagentContinued, Messages: []string{"a"}}},
		{``, `"gate","name":"write"`, host.Event{Kind: host.CallStarting, Starting: host.Call{Call: event.Call{Tool: "write", Cwd: "/app"}}}},
		{``, `"result","name":"run_code","isError":true`, host.Event{Kind: host.Other}},
		{``, `"event","type":"turn/end"`, host.Event{Kind: host.TurnEnded}},
		{``, `"event","type":"compaction/summary"`, host.Event{Kind: host.Compacted}},
		{``, `"event","type":"user/message","source":{"kind":"skill-invocation","name":"deploy"}`, host.Event{Kind: host.SkillInvoked, Skill: "deploy"}},
	} {
		c.want.Session, c.want.Turn, c.want.Start, c.want.Cwd = "s", "2", "/app", "/app"
		got := hosttest.Decode(t, &Host, `{"session":{"id":"s","turn":2,"cwd":"/app"`+c.session+`},"op":`+c.request+`}`)
		if got.Starting.Shape = ""; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v", c.request, got)
		}
	}
	if _, err := decode(gjson.Parse(`{"op":"new"}`).Map()); err == nil {
		t.Error("an unknown request was accepted")
	}
}

func TestTheAnswerHasThePluginsFieldNames(t *testing.T) {
	for want, reply := range map[string]host.Reply{
		`{}`: {},
		`{"digest":"d","catalog":"c","messages":["m"],"guarded":true,"deny":"no"}`: {Digest: "d", Catalog: "c", Context: []string{"m"}, Guarded: true, Denial: "no"},
	} {
		if got, _ := json.Marshal(Host.Encode(nil, reply)); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAResultsValueOrElseItsTextTells(t *testing.T) {
	const bash = `"name":"bash","arguments":{"command":"make"},`
	for fields, want := range map[string]string{
		bash + `"value":{"kind":"foreground","exitCode":2},"content":[{"text":"no"}]`:                    "failed shell make: no",
		bash + `"value":{"kind":"foreground","exitCode":0},"content":[{"text":"[exit code: 1]"}]`:        "succeeded shell make: [exit code: 1]",
		bash + `"value":{"kind":"foreground","aborted":true}`:                                            "not-run shell make: tool call aborted",
		bash + `"content":[{"text":"no\n[exit code: 1]\n(Omitted 9 bytes.)"}]`:                           "failed shell make: no [exit code: 1] (Omitted 9 bytes.)",
		bash + `"content":[{"text":"[exit code: 1]\nis what it prints"}]`:                                "succeeded shell make: [exit code: 1] is what it prints",
		`"name":"job_output","content":[{"text":"[status: completed, exit code: 3]"}]`:                   "failed job: [status: completed, exit code: 3]",
		`"name":"subagent","value":{"kind":"foreground"}`:                                                "succeeded agent",
		`"name":"edit","arguments":{"file_path":"a"},"isError":true,"content":[{"text":"no"}]`:           "failed edit a: no",
		`"name":"str_replace_editor","arguments":{"command":"view","path":"a"},"content":[{"text":"x"}]`: "succeeded read a",
	} {
		hosttest.Expect(t, hosttest.Decode(t, &Host, `{"op":"result","session":{"id":"s","turn":1},"callId":"c",`+fields+`}`).Finished, "s/1/c "+want)
	}
}

func TestACommandThatDidNotEndByItselfHasNotPassed(t *testing.T) {
	const reset = "\nThe persistent bash shell was reset; the next bash call starts from the workspace."
	for _, c := range []struct {
		tool, value, text string
		want              event.Outcome
	}{
		{"bash", `{"kind":"promoted"}`, "ok\n[still running after 60000ms; moved to background job bash-1]\nThe command keeps running in the background.", event.Unfinished},
		{"bash", `{"kind":"foreground","exitCode":0,"timedOut":true}`, "ok\n[timed out after 300ms]", event.Failed},
		{"bash", `{"kind":"foreground","exitCode":null,"stopped":"cancelled by the user"}`, "[stopped: cancelled by the user]\n[killed by signal: SIGTERM]", event.NotRun},
		{"bash", `{"kind":"foreground","exitCode":0,"stopped":""}`, "ok\n[stopped: ]", event.NotRun},
		{"bash", `{"kind":"foreground","exitCode":0}`, "[stopped: one]\n[still running after 1ms]\nare\nwhat it prints", event.Succeeded},
		{"bash", `{}`, "Your command timed out after 300 seconds or experienced an OOM error. Below is partial output:\nok" + reset, event.Failed},
		{"bash", `{}`, "ok\n[shell killed by signal: SIGKILL]" + reset, event.Failed},
		{"bash", `{}`, "[shell exited: code 2]" + reset, event.Failed},
		{"bash", `{}`, "[shell exited: code 0]" + reset, event.Succeeded},
		{"bash", `{}`, "[shell exited]" + reset, event.Untold},
		{"job_output", `{}`, "(no new output)\n[status: running]", event.Unfinished},
		{"job_output", `{}`, "[status: completed, exit code: 143; cancelled by the user]", event.NotRun},
	} {
		for source, value := range map[string]string{"the plugin": c.value, "a log": ""} {
			r := result{content: gjson.Result{Type: gjson.String, Str: c.text}, value: gjson.Parse(value)}
			if got := finish(begin(c.tool, gjson.Parse(`{"command":"make"}`), ""), "c", r).Outcome; got != c.want {
				t.Errorf("%q from %s: got %v, want %v", c.text, source, got, c.want)
			}
		}
	}
}

func TestOnlyTheShellWithNoDescriptionKeepsItsFolder(t *testing.T) {
	lasting, usual := begin("bash", gjson.Parse(`{"command":"ls"}`), ""), begin("bash", gjson.Parse(`"{\"command\":\"ls\",\"description\":\"List\"}"`), "")
	if lasting.CwdTime != host.AtShellStart || usual.CwdTime != host.BeforeCommand {
		t.Errorf("got %v and %v", lasting.CwdTime, usual.CwdTime)
	}
}

func logged(seq int, kind, data string) string {
	return fmt.Sprintf(`{"seq":%d,"time":1000,"type":%q,"data":%s}`+"\n", seq, kind, data)
}

func failure(seq int, id, tool string) string {
	return logged(seq, "tool/call", fmt.Sprintf(`{"turn":1,"callId":%q,"name":%q,"arguments":"{\"command\":\"make\"}"}`, id, tool)) +
		logged(seq+1, "tool/result", fmt.Sprintf(`{"message":{"source":{"callId":%q},"content":[{"type":"tool-result","content":[{"text":"[exit code: 2]"}]}]}}`, id))
}

func TestALogOfTheFirstFormat(t *testing.T) {
	calls, warnings := hosttest.Read(t, Host.Sessions.Format, `{"type":"session","id":"s","createdAt":1,"cwd":"/app","seedLength":3}`+"\n"+
		failure(1, "inherited", "bash")+failure(3, "own", "bash")+logged(5, "working-directory/change", `{"cwd":"/lib"}`)+
		logged(6, "tool/code-dispatch", `{"subCallId":"inner","name":"read","arguments":{"file_path":"a"},"isError":true,"content":[{"text":"not found"}]}`)+
		failure(7, "wrapper", "run_code"))
	hosttest.Expect(t, calls, "s/1/own failed shell make: [exit code: 2]", "s/1/inner failed read a: not found")
	if c := calls[1]; c.Host != "dsh" || c.Start != "/app" || c.Cwd != "/lib" || c.Time != 1000 || warnings != nil {
		t.Errorf("got %+v, with %q", c, warnings)
	}
}

func TestALaterLogCountsFromItsLastSeedMark(t *testing.T) {
	mark := logged(0, "session/end-seed", `{"inherited":true}`)
	calls, warnings := hosttest.Read(t, Host.Sessions.Format, `{"type":"session","id":"s","createdAt":1,"isSeeded":true,"version":99}`+"\n"+
		failure(1, "grandparent", "bash")+mark+failure(3, "parent", "bash")+mark+failure(5, "own", "bash")+logged(7, "session/end-seed", `{}`))
	if hosttest.Expect(t, calls, "s/1/own failed shell make: [exit code: 2]"); len(warnings) != 1 {
		t.Errorf("want a warning of the format; got %q", warnings)
	}
}

func TestOnlyASessionsNewestLogIsRead(t *testing.T) {
	got := Host.Sessions.Current([]string{"a/session.jsonl.zstd", "a/session.v2.jsonl", "a/session.v10.jsonl.zstd", "a/notes.jsonl", "b/session.jsonl"})
	if !slices.Equal(got, []string{"a/session.v10.jsonl.zstd", "a/notes.jsonl", "b/session.jsonl"}) {
		t.Errorf("got %q", got)
	}
}

func TestTheOldPluginsRows(t *testing.T) {
	calls, _ := hosttest.Read(t, LegacyFailures, `{"tool":"bash","argsDigest":"{\"command\":\"make te…","detail":"no rule","cwd":"/app","ts":5}`)
	if c := calls[0]; c.Command != "make te …" || c.Output != "no rule" || c.Outcome != event.Failed || c.Start != "/app" || c.Time != 5 {
		t.Errorf("got %+v", c)
	}
	if flow := ReadLegacyFlow(`{"signature":"read>edit→bash","lastTs":7}`); !slices.Equal(flow.Tools, []string{"read", "edit", "bash"}) || flow.Count != 1 || flow.Last != 7 {
		t.Errorf("got %+v", flow)
	}
}
