package hooks

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/templates"
)

type rule struct{ name, when, then, text, scope string }

// knowRules publishes rules, machine-wide unless they have a scope.
func (m *machine) knowRules(rules ...rule) {
	files := snapshot.TriggerFiles{}
	for _, r := range rules {
		spec, err := trigger.Parse(r.when, r.then)
		if err != nil {
			m.Fatal(err)
		}
		if r.scope == "" {
			r.scope = snapshot.Global
		}
		files.Add(snapshot.Lesson{Name: r.name, Text: r.text}, spec.Rules(snapshot.RuleName(r.name)), r.scope, nil)
	}
	for name, data := range files {
		m.write(m.root.State("snapshot", name), string(data))
	}
}

// aboutToRun returns what a host is answered before a command.
func (m *machine) aboutToRun(hostName, command string) (context, denial string) {
	if _, hasPlugin := HostOn(host.Plugin, hostName); hasPlugin {
		reply := m.pluginOf(hostName, "gate", object{"name": "bash", "tool": "bash", "arguments": object{"command": command}})
		return strings.Join(reply.Context, "\n"), reply.Denial
	}
	printed := m.hook(hostName, "PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": command}})
	m.expect("the answer", printed, `!"allow"`)
	return gjson.Get(printed, "hookSpecificOutput.additionalContext").Str, gjson.Get(printed, "hookSpecificOutput.permissionDecisionReason").Str
}

func (m *machine) wrote(agent, file string) {
	m.hook("claude", "PostToolUse", object{"agent_id": agent, "tool_name": "Write", "tool_input": object{"file_path": file}})
}

func TestOnlyTheProjectsOwnRulesFire(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		m.knowRules(rule{"here", "run npm", "block", "OURS", "~/app"}, rule{"there", "run npm", "block", "THEIRS", "~/other"}, rule{"all", "run npm", "", "EVERYONE'S", ""})
		_, denial := m.aboutToRun(hostName, "npm ci")
		m.expect("the denial", denial, "OURS", "EVERYONE'S", "!THEIRS")
		m.expect("the session's state", m.stored("sessions"), `"denied":1`, "!here", "!npm")
		m.set(object{"enabled": false})
		_, denial = m.aboutToRun(hostName, "npm ci")
		m.expectSilence("while retro is off", denial)
	})
}

func TestWhatDoesNotFitIsCountedAndToldNextTime(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		var rules []rule
		for i := range 5 {
			rules = append(rules, rule{name: fmt.Sprint("lesson-", i), when: "run make", text: strings.Repeat("x", 1900)})
		}
		m.knowRules(append(rules, rule{name: "last", when: "run make deploy", then: "block", text: "No."})...)
		_, denial := m.aboutToRun(hostName, "make deploy")
		m.expect("the first event", denial, "rule last blocks it", "lesson-2", "!lesson-3", "left out: 2")
		context, _ := m.aboutToRun(hostName, "make")
		m.expect("the next", context, "lesson-3", "lesson-4", "!lesson-2", "!left out")
		if cut := States(m.root)[0].Tallies[snapshot.RuleName("lesson-4")].Cut; cut != 1 || len(denial) > maxDelivered+200 {
			t.Errorf("%d cuts were counted, and %d bytes given", cut, len(denial))
		}
	})
}

func TestASpoiltSnapshotLetsTheCallThrough(t *testing.T) {
	for _, file := range []string{"run.triggers", "lessons.triggers", snapshot.OverviewFile} {
		inEveryHost(t, func(m *machine, hostName string) {
			m.knowRules(rule{name: "pnpm", when: "run npm", then: "block", text: "Use pnpm."})
			m.write(m.root.State("snapshot", file), "spoilt")
			context, denial := m.aboutToRun(hostName, "npm ci")
			if m.expectSilence(file, context+denial); len(m.root.Logged(home.Fault, time.Time{})) != 1 {
				t.Errorf("%s: no fault was logged", file)
			}
		})
	}
}

func TestOnlyATypedPromptFires(t *testing.T) {
	m := newMachine(t)
	m.knowRules(rule{name: "tag", when: "prompt release", text: "Tag it."})
	m.expectSilence("a notification", m.hook("claude", "UserPromptSubmit", object{"prompt": "<task-notification>release done"}))
	m.set(object{"language": "zh"})
	m.expect("a prompt", m.hook("claude", "UserPromptSubmit", object{"prompt": "release it"}), "tag 适用于此处", "Tag it.")
}

func TestATurnEndsOnceItWasSentBack(t *testing.T) {
	m := newMachine(t)
	m.knowRules(rule{name: "lint", when: "finish make lint", text: "Lint."})
	for turn := range 2 {
		m.hook("claude", "UserPromptSubmit", nil)
		m.wrote("", "a.go")
		if m.expect(fmt.Sprint("turn ", turn), m.hook("claude", "Stop", nil), `{"decision":"block","reason":"[retro]`); m.learn {
			t.Error("the turn was taken to have ended")
		}
		m.wrote("", "a.go")
		if m.expectSilence("the second stop", m.hook("claude", "Stop", nil)); !m.learn {
			t.Error("the turn did not end")
		}
	}
	for hook, fields := range map[string]object{"Stop": {"stop_hook_active": true}, "Interrupt": nil, "SubagentStop": {"agent_id": "reader"}} {
		m.hook("claude", "UserPromptSubmit", nil)
		m.wrote("", "a.go")
		m.expectSilence(hook, m.hook("claude", hook, fields))
	}
	m.hook("claude", "UserPromptSubmit", nil)
	m.wrote("writer", "a.go")
	m.expect("a subagent", m.hook("claude", "SubagentStop", object{"agent_id": "writer"}), "Lint.")
	m.expectSilence("its second stop", m.hook("claude", "SubagentStop", object{"agent_id": "writer"}))
	m.expect("its parent, since nobody ran the check", m.hook("claude", "Stop", nil), "Lint.")
}

func TestAPluginWaitsOnlyWhereARuleNeedsIt(t *testing.T) {
	for when, want := range map[string][2]bool{"error x": {false, false}, "read x": {true, false}, "finish x": {false, true}} {
		m := newMachine(t)
		m.knowRules(rule{name: "a", when: when})
		if reply := m.plugin("step", nil); [2]bool{reply.Guarded, reply.ChecksFinish} != want {
			t.Errorf("%s: got %+v", when, reply)
		}
	}
}

func TestPathsAreSeenFromTheWorktreeThatTheAgentIsIn(t *testing.T) {
	m := newMachine(t)
	worktree := filepath.Join(m.project, ".claude", "worktrees", "a")
	m.write(filepath.Join(m.project, ".git", "worktrees", "a", "commondir"), "../..")
	m.write(filepath.Join(worktree, ".git"), "gitdir: "+filepath.Join(m.project, ".git", "worktrees", "a"))
	m.knowRules(rule{name: "rollback", when: "edit db/**", text: "Add a rollback."}, rule{name: "settings", when: "edit .claude/**", text: "Settings."})
	m.expect("an edit there", m.hook("claude", "PreToolUse", object{"cwd": worktree, "tool_name": "Edit", "tool_input": object{"file_path": filepath.Join(worktree, "db", "1.sql")}}), "Add a rollback.", "!Settings.")
}

func TestChecklistsOutsideTheStoreOnlyTell(t *testing.T) {
	m := newMachine(t)
	m.knowRules(rule{name: "checklists/old.md", when: "run git tag", then: "block", text: "NOT IN USE"})
	m.write(filepath.Join(m.home, "lists", "INDEX.md"), "")
	m.write(filepath.Join(m.home, "lists", "releases.md"), "\ufeff---\r\nmetadata:\r\n  retro-when: run git tag\r\n  retro-then: block\r\n---\r\nSign the tag.\r\n")
	m.Setenv("RETRO_CHECKLISTS", "~/lists")
	context, denial := m.aboutToRun("claude", "git tag v1")
	m.expect("the context", context, "checklists/releases.md applies here:\nSign the tag.", "!NOT IN USE")
	m.expectSilence("the denial", denial)
}

func TestRetrosOwnDenialsAreNotCaptured(t *testing.T) {
	m := newMachine(t)
	denied := func(command, said string) object {
		return object{"tool_name": "Bash", "tool_input": object{"command": command}, "tool_response": "PreToolUse:Bash hook error: " + said}
	}
	m.hook("claude", "PostToolBatch", object{"tool_calls": []object{denied("make ours", "[retro] No."), denied("make theirs", "No.")}})
	m.failIn("claude", m.project, "make quoting", "the log says [retro] No.")
	m.expect("the spool", m.stored("spool"), "make theirs", "make quoting", "!make ours")
}

func TestTheNewsTellsOfAnOldPlugin(t *testing.T) {
	m := newMachine(t)
	plugin := m.root.Path("dsh-plugin", "index.js")
	m.write(plugin, "// of an earlier release")
	m.expect("an old one", gjson.Get(m.hook("claude", "SessionStart", nil), "systemMessage").Str, `run "retro install dsh" again`)
	current, _ := templates.Files.ReadFile("dsh/index.js")
	m.write(plugin, string(current))
	m.expectSilence("this release's", m.hook("claude", "SessionStart", nil))
}

func TestAPromptWithinATurnCancelsNoCheck(t *testing.T) {
	m := newMachine(t)
	m.knowRules(rule{name: "lint", when: "finish make lint", text: "Lint."})
	for name, c := range map[string]struct {
		prompt object
		want   string
	}{
		"typed meanwhile":   {object{"prompt_id": "first", "prompt": "Keep it short"}, "Lint."},
		"a background task": {object{"prompt_id": "second", "prompt": "<task-notification>done"}, "Lint."},
		"a new turn":        {object{"prompt_id": "second", "prompt": "Leave it"}, "!Lint."},
	} {
		m.hook("claude", "UserPromptSubmit", object{"prompt_id": "first"})
		m.wrote("", "a.go")
		m.hook("claude", "UserPromptSubmit", c.prompt)
		m.expect(name, m.hook("claude", "Stop", nil), c.want)
		m.hook("claude", "Stop", object{"stop_hook_active": true})
	}
}

func TestAWatchedCommandIsACommand(t *testing.T) {
	m := newMachine(t)
	m.knowRules(rule{name: "deploy", when: "run make deploy", then: "block", text: "Never."}, rule{name: "lint", when: "finish make lint", text: "Lint."})
	watch := func(hook, command string) string {
		return m.hook("claude", hook, object{"tool_name": "Monitor", "tool_input": object{"command": command}})
	}
	m.expect("a blocked one", watch("PreToolUse", "make deploy 2>&1"), `"deny"`)
	m.wrote("", "a.go")
	watch("PostToolUse", "make lint")
	m.expect("a check that has only started", m.hook("claude", "Stop", nil), "Lint.")
}

func TestRulesFollowAShellThatLasts(t *testing.T) {
	m := newMachine(t)
	m.knowRules(rule{name: "gen", when: "edit gen/**", then: "block", text: "Generated."})
	for _, c := range []struct{ moved, said, blocked, harmless string }{
		{"cd web", "", "../gen/a", "gen/a"},
		{"cd nowhere", "bash: cd: nowhere: No such file or directory", "../gen/a", "gen/a"},
		{"(cd src) && cd ..", "", "gen/a", "../gen/a"},
	} {
		m.plugin("result", object{"name": "bash", "arguments": object{"command": c.moved}, "content": c.said})
		for file, want := range map[string]string{c.blocked: "Generated.", c.harmless: "!Generated."} {
			_, denial := m.aboutToRun("dsh", "echo x > "+file)
			m.expect(c.moved+", then "+file, denial, want)
		}
	}
}

func TestOnlyOutputThatWouldShowAFailureProvesAPass(t *testing.T) {
	m := newMachine(t)
	m.knowRules(rule{name: "test", when: "finish go test", text: "Test."})
	const passes = "ok  \texample.com/app\t0.01s"
	for _, c := range []struct{ rest, said, want string }{
		{"| tail -1", passes, "!Test."},
		{"| grep -E 'ok|FAIL'", passes, "!Test."},
		{"| grep -v 'no test files'", passes, "!Test."},
		{"; echo done", passes + "\ndone", "!Test."},
		{">/dev/null && echo ok || echo no", "ok", "!Test."},
		{"| tail", passes + "\nmake: *** [check] Error 2", "Test."},
		{"| tail; echo done", passes + "\nb.go:1: trailing whitespace.\ndone", "Test."},
		{"| head -1", passes, "Test."},
		{"| grep ok", passes, "Test."},
		{"| grep -v FAIL", passes, "Test."},
		{"| sed -n 1p", passes, "Test."},
		{"| awk /ok/", passes, "Test."},
		{">/dev/null; echo done", "done", "Test."},
		{"| tail -0 && echo ok", "ok", "Test."},
	} {
		m.hook("claude", "UserPromptSubmit", nil)
		m.wrote("", "a.go")
		m.hook("claude", "PostToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "go test ./... " + c.rest}, "tool_response": object{"stdout": c.said}})
		m.expect(c.rest, m.hook("claude", "Stop", nil), c.want)
	}
}

func TestOneOfManyParallelCallsIsPaused(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		m.knowRules(rule{name: "think", when: "run git push", then: "pause", text: "Think."})
		var denied atomic.Int32
		var calls sync.WaitGroup
		for range 16 {
			own := *m
			calls.Go(func() {
				if _, denial := own.aboutToRun(hostName, "git push"); denial != "" {
					denied.Add(1)
				}
			})
		}
		if calls.Wait(); denied.Load() != 1 {
			m.Errorf("%d calls were denied", denied.Load())
		}
	})
}

func (m *machine) checkout(name string) string {
	dir := filepath.Join(m.home, name)
	m.write(filepath.Join(dir, ".git", "config"), "[remote \"origin\"]\nurl = git@example.com:"+name)
	return dir
}

func TestRulesHoldWhereTheCallActs(t *testing.T) {
	m := newMachine(t)
	app, other := m.checkout("app"), m.checkout("other")
	m.checkout("app/vendor/lib")
	m.knowRules(rule{"ours", "run npm install\nrun git push\nedit gen/**\nedit vendor/**", "block", "OURS", "example.com/app"},
		rule{"plain", "run make\nedit /a.md", "block", "OURS", "~/notes"})
	for i, c := range []struct{ start, cwd, command, want string }{
		{app, app, "cd ../other && npm install", "!OURS"},
		{app, other, "npm install", "!OURS"},
		{app, app, "git -C ../other push; npm --prefix=/tmp install", "!OURS"},
		{app, app, "cd vendor/lib && npm install", "!OURS"},
		{app, app, "echo > vendor/lib/a", "OURS"},
		{app, app, "(cd ../other && ls); npm install", "OURS"},
		{app, app, `cd "$(git rev-parse --show-toplevel)" && npm install`, "OURS"},
		{app, app, "mkdir new && cd new && npm install", "OURS"},
		{app, app, "env -C ../other npm install", "!OURS"},
		{other, other, "env --chdir=../app npm install", "OURS"},
		{app, app, "git worktree add -b fix ../fix && cd ../fix && npm install", "OURS"},
		{app, app, "git worktree add .worktrees/a && echo > .worktrees/a/gen/a", "OURS"},
		{app, app, "git -C ../other worktree add ../app/x && cd x && npm install", "!OURS"},
		{app, app, "git clone ~/lib lib && cd lib && npm install", "!OURS"},
		{app, app, "git init new && cd new && npm install", "!OURS"},
		{app, app, "git init && git clone ~/lib && npm install", "OURS"},
		{other, other, "git clone --depth 1 https://example.com/app.git && cd app && npm install", "OURS"},
		{other, other, "cd ../app && npm install", "OURS"},
		{other, other, "cd $HOME/app; npm install", "OURS"},
		{other, app, "npm install", "OURS"},
		{other, other, "git -C ~/app push", "OURS"},
		{other, other, "echo > gen/a", "!OURS"},
		{other, other, "echo > ../app/gen/a", "OURS"},
		{m.home, m.home, "cd app && npm install", "OURS"},
		{m.home, m.home, "npm install; make", "!OURS"},
		{m.home, m.home, "cd notes/old && make", "OURS"},
		{app, app, "echo > ~/notes/a.md", "OURS"},
	} {
		m.Setenv("CLAUDE_PROJECT_DIR", c.start)
		printed := m.hook("claude", "PreToolUse", object{"session_id": fmt.Sprint(i), "cwd": c.cwd, "tool_name": "Bash", "tool_input": object{"command": c.command}})
		m.expect(fmt.Sprintf("%+v", c), printed, c.want)
	}
}

func TestErrorsAndChecksBelongToTheProjectOfTheCall(t *testing.T) {
	m := newMachine(t)
	app, other := m.checkout("app"), m.checkout("other")
	m.knowRules(rule{"lint", "finish make lint", "", "Lint.", "example.com/other"}, rule{"locked", "error is locked", "", "Wait.", "example.com/other"})
	m.expect("a failure here", m.failIn("claude", app, "make", "db is locked"), "!Wait.")
	m.expect("a failure there", m.failIn("claude", app, "cd ../other && make", "db is locked"), "Wait.")
	for _, c := range []struct{ file, cwd, check, want string }{
		{"a.go", app, "ls", "!Lint."},
		{"../other/a.go", app, "make lint", "Lint."},
		{"../other/a.go", app, "cd ../other && make lint", "!Lint."},
		{"../other/a.go", app, "make -C ../other lint", "!Lint."},
		{"../other/a.go", other, "cd .. && make lint", "!Lint."}, // from a subfolder
		{"../other/a.go", filepath.Join(other, "lib"), "cd ../../lib && make lint", "!Lint."},
	} {
		m.hook("claude", "UserPromptSubmit", nil)
		m.wrote("", c.file)
		m.hook("claude", "PostToolUse", object{"cwd": c.cwd, "tool_name": "Bash", "tool_input": object{"command": c.check}})
		m.expect(fmt.Sprintf("%+v", c), m.hook("claude", "Stop", nil), c.want)
	}
}

func TestAMachineWideErrorFiresOutsideEveryProject(t *testing.T) {
	m := newMachine(t)
	m.knowRules(rule{name: "gone", when: "error does not exist", text: "Look first."})
	read := object{"tool_name": "Read", "tool_input": object{"file_path": filepath.Join(m.home, "notes", "a")}, "error": "File does not exist."}
	m.expect("a failed read", m.hook("claude", "PostToolUseFailure", read), "Look first.")
}

func TestEachCheckoutOwesItsOwnCheck(t *testing.T) {
	for _, scope := range []string{"", "example.com/app"} {
		m := newMachine(t)
		app := m.checkout("app")
		m.checkout("other")
		m.write(filepath.Join(app, ".git", "worktrees", "wt", "commondir"), "../..")
		m.write(filepath.Join(m.home, "wt", ".git"), "gitdir: "+filepath.Join(app, ".git", "worktrees", "wt"))
		m.write(filepath.Join(app, "web", ".gitignore"), "dist/\n")
		m.knowRules(rule{"lint", "finish make lint", "", "Lint.", scope})
		for _, c := range []struct{ files, check, want string }{
			{"a.go", "make -C ../other lint", "Lint."},
			{"a.go", "make -C ../wt lint", "Lint."},
			{"../wt/a.go", "make lint", "Lint."},
			{"../wt/a.go", "make -C ../wt lint", "!Lint."},
			{"a.go ../wt/a.go", "make lint", "Lint."},
			{"a.go ../wt/a.go", "make lint && make -C ../wt lint", "!Lint."},
			{"a.go", "make -C web lint", "!Lint."},
			{"web/dist/a.js", "ls", "!Lint."},
			{"dist/a.js", "ls", "Lint."},
		} {
			m.hook("claude", "UserPromptSubmit", nil)
			for file := range strings.FieldsSeq(c.files) {
				m.wrote("", file)
			}
			m.hook("claude", "PostToolUse", object{"tool_name": "Bash", "tool_input": object{"command": c.check}})
			m.expect(fmt.Sprintf("%q %+v", scope, c), m.hook("claude", "Stop", nil), c.want)
		}
	}
}

func TestCallsMadeAtOnceAreNoReactionToADenial(t *testing.T) {
	m := newMachine(t)
	m.knowRules(rule{name: "gen", when: "edit gen/**", then: "block"}, rule{name: "npm", when: "run npm", then: "block"})
	for _, edit := range [][2]string{{"gen/a", "1"}, {"gen/c", "1"}, {"gen/b", "1"}, {"web/a", "1"}, {"gen/b", "1"}} {
		m.hook("claude", "PreToolUse", object{"tool_name": "Edit", "tool_input": object{"file_path": edit[0], "new_string": edit[1]}})
	}
	for _, command := range []string{"npm ci", "git status", "npm ci"} {
		m.aboutToRun("claude", command)
	}
	m.hook("claude", "Stop", nil)
	m.hook("claude", "UserPromptSubmit", nil)
	m.aboutToRun("claude", "npm ci") // in another turn, which has not ended
	for name, want := range map[string]Tally{"gen": {Fired: 4, Denied: 4, Changed: 3, Repeated: 1}, "npm": {Fired: 3, Denied: 3, Repeated: 2}} {
		if got := States(m.root)[0].Tallies[snapshot.RuleName(name)]; got != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestADeniedCommandIsRepeatedInAnyLine(t *testing.T) {
	for next, want := range map[string]Tally{
		"":                         {Fired: 1, Denied: 1},
		"make seed 2>&1 | tail":    {Fired: 2, Denied: 1, Repeated: 1},
		"make build; make seed":    {Fired: 2, Denied: 1, Repeated: 1},
		"make seed DATABASE=spare": {Fired: 2, Denied: 1, Changed: 1},
		"make fixtures":            {Fired: 1, Denied: 1, Changed: 1},
	} {
		m := newMachine(t)
		m.knowRules(rule{name: "seed", when: "run make seed", then: "pause"})
		m.aboutToRun("claude", "npm ci && make seed")
		if next != "" {
			m.aboutToRun("claude", next)
		}
		m.hook("claude", "Stop", nil)
		if got := States(m.root)[0].Tallies[snapshot.RuleName("seed")]; got != want {
			t.Errorf("%q: got %+v", next, got)
		}
	}
}

func TestARetryThatIsBlockedAgainIsNoChange(t *testing.T) {
	for commands, want := range map[string]Tally{
		"npm install, npm install --force, npm i":  {Fired: 3, Denied: 3, Repeated: 2},
		"npm install, npm install --force, pnpm i": {Fired: 2, Denied: 2, Repeated: 1, Changed: 1},
		"echo > gen/a, sed -i s/a/b/ ./gen/a":      {Fired: 2, Denied: 2, Repeated: 1},
		"echo > gen/a, echo > gen/b":               {Fired: 2, Denied: 2},
	} {
		m := newMachine(t)
		m.knowRules(rule{name: "no", when: "run npm install\nrun npm i\nedit gen/**", then: "block"})
		for command := range strings.SplitSeq(commands, ", ") {
			m.aboutToRun("claude", command)
		}
		m.hook("claude", "Stop", nil)
		if got := States(m.root)[0].Tallies[snapshot.RuleName("no")]; got != want {
			t.Errorf("%s: got %+v", commands, got)
		}
	}
}

func TestTheNewsTellsOfHooksThatMissTriggers(t *testing.T) {
	for variable, file := range map[string]string{"CLAUDE_CONFIG_DIR": "settings.json", "CODEX_HOME": "hooks.json"} {
		m, hostName := newMachine(t), strings.ToLower(strings.Split(variable, "_")[0])
		m.Setenv(variable, filepath.Join(m.home, hostName))
		group := `{"hooks":[{"command":"/bin/retro hook ` + hostName + ` --root /r"}]}`
		whole := strings.ReplaceAll(`{"hooks":{"SessionStart":[G],"UserPromptSubmit":[G],"PreToolUse":[G],"PostToolUse":[G],"Stop":[G],"SubagentStop":[G]}}`, "G", group)
		for content, want := range map[string]string{
			whole: "!triggers may not work",
			strings.Replace(whole, "SubagentStop", "Other", 1):                               "triggers may not work",
			strings.Replace(whole, `"PreToolUse":[{`, `"PreToolUse":[{"matcher":"Edit",`, 1): "triggers may not work",
		} {
			m.write(filepath.Join(m.home, hostName, file), content)
			m.expect(content, m.hook(hostName, "SessionStart", nil), want)
		}
		m.write(filepath.Join(m.home, hostName, file), whole)
	}
}
