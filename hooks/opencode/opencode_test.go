package opencode

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/host/hosttest"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

func TestRequestsBecomeNeutralEvents(t *testing.T) {
	own, subagent := event.Place{Session: "s"}, event.Place{Session: "p", Agent: "s"}
	for _, c := range []struct {
		request string
		want    host.Event
	}{
		{`"system"`, host.Event{Kind: host.SystemPrompt, Place: own}},
		{`"prompt","texts":["\"say \\\"a\\\"\""]`, host.Event{Kind: host.Prompted, Place: own, Prompt: `say "a"`, Messages: []string{`say "a"`}}},
		{`"prompt","texts":["\"a\" or \"b\""]`, host.Event{Kind: host.Prompted, Place: own, Prompt: `"a" or "b"`, Messages: []string{`"a" or "b"`}}},
		{`"prompt","texts":["a"]`, host.Event{Kind: host.SubagentContinued, Place: subagent, Messages: []string{"a"}}},
		{`"step"`, host.Event{Kind: host.Continued, Place: own}},
		{`"step"`, host.Event{Kind: host.SubagentContinued, Place: subagent}},
		{`"invoked","name":"deploy"`, host.Event{Kind: host.SkillInvoked, Place: own, Skill: "deploy"}},
		{`"gate","tool":"apply_patch","arguments":{"patchText":"*** Add File: a\n+b"}`, host.Event{
			Kind: host.CallStarting, Place: own, Starting: host.Call{Call: event.Call{Tool: "apply_patch", Cwd: "/app/lib"}, Paths: []string{"a"}},
			Arguments: `{"patchText":"*** Add File: a\n+b"}`,
		}},
		{`"compacted"`, host.Event{Kind: host.Compacted, Place: own}},
		{`"stopping"`, host.Event{Kind: host.TurnEnding, Place: subagent}},
		{`"idle"`, host.Event{Kind: host.TurnEnded, Place: own}},
	} {
		parent := map[event.Place]string{subagent: "p"}[c.want.Place]
		c.want.Turn, c.want.Start, c.want.Cwd = "t", "/app", "/app/lib"
		got := hosttest.Decode(t, &Host, `{"session":{"id":"s","turn":"t","start":"/app","cwd":"/app/lib","parent":"`+parent+`"},"op":`+c.request+`}`)
		if got.Starting.Shape = ""; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v", c.request, got)
		}
	}
	if _, err := decode(gjson.Parse(`{"op":"new"}`).Map()); err == nil {
		t.Error("an unknown request was accepted")
	}
}

func message(id, role string, at int, more string, parts ...string) string {
	return fmt.Sprintf(`{"info":{"id":%q,"role":%q,"time":{"created":%d,"completed":%d}%s},"parts":[%s]}`, id, role, at, at+5, more, strings.Join(parts, ","))
}

func said(text string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, text) }

func toolPart(tool, state string) string {
	return `{"type":"tool","messageID":"m","callID":"c","tool":"` + tool + `","state":{` + state + `}}`
}

func export(info string, messages ...string) string {
	return `{"info":{"id":"ses_1","directory":"/app","time":{"created":100}` + info + `},"messages":[` + strings.Join(messages, ",") + `]}`
}

const ranMake = `"input":{"command":"make"},"status":"completed",`

func TestACallIsTheSameLiveAndExported(t *testing.T) {
	for _, c := range [][3]string{
		{"bash", ranMake + `"output":"ok","metadata":{"exit":0}`, "succeeded shell make: ok"},
		{"bash", ranMake + `"output":"no\n\n<retro-context>\n[retro] a hint\n</retro-context>","metadata":{"exit":2}`, "failed shell make: no"},
		{"bash", ranMake + `"output":"ok, and then a timeout","metadata":{"exit":null}`, "failed shell make: ok, and then a timeout"},
		{"bash", ranMake + `"output":"User aborted the command\n</shell_metadata>","metadata":{"exit":null}`, "not-run shell make: User aborted the command </shell_metadata>"},
		{"bash", ranMake + `"output":"ok"`, "untold shell make: ok"},
		{"bash", `"input":{"command":"make"},"status":"error","error":"The user has specified a rule"`, "not-run shell make: The user has specified a rule"},
		{"read", `"input":{"filePath":"a"},"status":"completed","output":"its text"`, "succeeded read a"},
		{"edit", `"input":{"filePath":"a"},"status":"error","error":"no"`, "failed edit a: no"},
		{"invalid", `"input":{"tool":"nope","error":"unavailable"},"status":"completed"`, "failed nope: unavailable"},
	} {
		part := toolPart(c[0], c[1])
		hosttest.Expect(t, hosttest.Decode(t, &Host, `{"op":"result","part":`+part+`}`).Finished, "m/c "+c[2])
		calls, _ := hosttest.Read(t, Host.Sessions.Format, export("", message("m", "assistant", 200, "", part)))
		hosttest.Expect(t, calls, "m/c "+c[2])
	}
}

func TestOnlyWhatASessionItselfDidAndWasToldIsRead(t *testing.T) {
	passed := toolPart("bash", ranMake+`"metadata":{"exit":0}`)
	hidden := func(text string) string { return fmt.Sprintf(`{"type":"text","synthetic":true,"text":%q}`, text) }
	messages := []string{
		message("copied", "user", 10, "", said("before the fork")), message("copy", "assistant", 20, "", passed),
		message("u1", "user", 110, "", said(`"Run it"`), hidden("a lesson")),
		message("a1", "assistant", 120, `,"path":{"cwd":"/app/lib"}`, said("Running."), passed),
		message("u2", "user", 122, "", said("and be quick")),
		message("u3", "user", 130, "", `{"type":"compaction"}`), message("summary", "assistant", 131, `,"summary":true`, said("So far")),
		message("u4", "user", 140, "", hidden("Continue")),
		message("a2", "assistant", 150, "", toolPart("bash", `"status":"error","error":"`+withReason+`use just"`)),
		message("u5", "user", 160, "", hidden("The following tool was executed by the user")), message("users", "assistant", 161, "", passed),
		message("u6", "user", 170, "", said("A skill's text\n\nBase directory for this skill: /a")),
		message("a3", "assistant", 180, "", passed, toolPart("bash", `"input":{"command":"make"},"status":"running"`)),
	}
	calls, _ := hosttest.Read(t, Host.Sessions.Format, export("", messages...))
	var got []string
	for _, c := range calls {
		got = append(got, strings.Join([]string{c.Host, c.Session, c.Turn, c.ID, c.Start, c.Cwd}, " "))
	}
	if !slices.Equal(got, []string{"opencode ses_1 u1 a1/c /app /app/lib", "opencode ses_1 u1 a2/c /app /app", "opencode ses_1 u6 a3/c /app /app"}) {
		t.Errorf("got %q", got)
	}
	if got := hosttest.Prompts(Host.Sessions.Format, export("", messages...)); !slices.Equal(got, []string{"opens Run it", "mid-turn and be quick < Running.", "refuses use just"}) {
		t.Errorf("got %q", got)
	}
	ofSubagent := export(`,"parentID":"ses_0"`, messages...)
	calls, _ = hosttest.Read(t, Host.Sessions.Format, ofSubagent)
	if prompts := hosttest.Prompts(Host.Sessions.Format, ofSubagent); prompts != nil || calls[0].Session != "ses_0" || calls[0].Agent != "ses_1" {
		t.Errorf("a subagent: got %q and %+v", prompts, calls[0])
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := files.Replace(path, []byte(content)); err != nil {
		t.Fatal(err)
	}
}

func TestInstallTouchesOnlyItsOwnPlugin(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	root, path := home.Root(filepath.Join(t.TempDir(), "a #1 名")), filepath.Join(dir(), "plugins", "retro.js")
	write(t, path, "// mine\n")
	if err := plan(&setup.Plan{Root: root}); err == nil || !strings.Contains(err.Error(), "retro did not write") {
		t.Errorf("got %v", err)
	}
	if hosttest.Apply(t, &Host, &setup.Plan{Root: root, Remove: true}); !files.Exists(path) {
		t.Fatal("the user's plugin was removed")
	}

	write(t, path, "")
	hosttest.Apply(t, &Host, &setup.Plan{Root: root})
	if written, _ := os.ReadFile(path); !strings.Contains(string(written), `/a%20%231%20%E5%90%8D/opencode-plugin/index.js"`) {
		t.Errorf("got %s", written)
	}
	if again := hosttest.Apply(t, &Host, &setup.Plan{Root: root}); len(again.Changes) > 0 || Host.Outdated(root) || !files.Exists(root.Path("opencode-plugin", "child.js")) {
		t.Errorf("a second install changes %v", again.Changes)
	}
	if write(t, root.Path("opencode-plugin", "index.js"), "// older\n"); !Host.Outdated(root) {
		t.Error("another release's plugin passed")
	}
	if hosttest.Apply(t, &Host, &setup.Plan{Root: root, Remove: true}); files.Exists(path) {
		t.Error("the plugin is still there")
	}
}

func TestClaudesPageIsReadOnlyWithoutAnyAgentsPage(t *testing.T) {
	top := t.TempDir()
	at := exported.Place{Top: top, Start: filepath.Join(top, "lib")}
	before := pages(at)
	write(t, filepath.Join(at.Start, exported.AgentsPage), "")
	if got := slices.Concat(before, pages(at)); !slices.Equal(got, []string{exported.ClaudePage, exported.AgentsPage}) {
		t.Errorf("got %q", got)
	}
}

func TestAProvidersErrorIsNoAnswer(t *testing.T) {
	if answer, err := answerIn([]byte(`{"type":"text","part":{"text":"half"}}` + "\n" + `{"type":"error","error":{"name":"APIError","data":{"message":"no credit"}}}`)); answer != nil || err == nil || err.Error() != "no credit" {
		t.Errorf("got %q, %v", answer, err)
	}
}
