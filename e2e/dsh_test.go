package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

func newDSH(t *testing.T, profile string) *harness.Host {
	dsh := harness.NewHome(t, "ann").DSH()
	contains(t, "install", dsh.Retro("install", "dsh", "--profile", profile), "connected")
	return dsh
}

func TestDSHLearnsServesAndForgets(t *testing.T) {
	dsh := newDSH(t, "headless")
	dsh.Turn("", "Run the tests", dsh.Shell("make test"), dsh.Shell("make check"))
	_, second := dsh.Turn("", "Run the tests", dsh.Shell("make test"), dsh.Shell("make check"))
	contains(t, "second session's start", second[0], "!make check")
	contains(t, "the hint", second[1], "[retro] `make test` fails here")

	_, third := dsh.Turn("", "Run the tests", harness.Step{Tool: "skill", Args: object{"name": wrongTarget}})
	contains(t, "third session", third[0], "Lessons from earlier sessions", "run `make check` instead", "`"+wrongTarget+"`", "retro_capture")
	contains(t, "the loaded skill", third[1], "exits 0 and that error is gone")
	if skills := harness.JSON[[]skill](dsh.Home, "skills"); skills[0].Uses != 1 {
		t.Errorf("want one use; got %+v", skills)
	}
	if again := harness.JSON[counts](dsh.Home, "import"); again.Calls != 0 {
		t.Errorf("import counted %d calls that the plugin had captured", again.Calls)
	}

	dsh.Retro("forget", wrongTarget)
	_, fourth := dsh.Turn("", "Run the tests", dsh.Shell("make test"))
	contains(t, "after forgetting", last(fourth), "!make check", "!"+wrongTarget)
	dsh.Fsck()
	contains(t, "history", dsh.Git("log", "--graph", "--format=%s", "main"), "* Revert \"Merge skill "+wrongTarget, "*   Merge skill "+wrongTarget, "| * Add "+wrongTarget)

	contains(t, "uninstall", dsh.Retro("uninstall", "dsh"), "disconnected")
	_, without := dsh.Turn("", "Hello")
	contains(t, "after uninstall", without[0], "!retro_capture")
}

func TestDSHRoutineAndTools(t *testing.T) {
	dsh := newDSH(t, "headless")
	dsh.Write("cart.txt", "v0\n")
	for i := range 4 {
		dsh.Turn("", "Fix the cart", dsh.ReadFile("cart.txt"), dsh.EditFile("cart.txt", fmt.Sprint("v", i), fmt.Sprint("v", i+1)), dsh.Shell("make check"))
	}
	const routine = "after-edits-run-make-check"
	contains(t, "the routine's skill", dsh.Live(routine), "1. `make check`")

	dsh.Retro("capture", "--name", "braces", "Write {{ .Name }} in templates")
	_, requests := dsh.Turn("", "Tidy the lessons",
		dsh.RetroTool("retro_skills", object{}), dsh.RetroTool("retro_summary", object{}),
		dsh.RetroTool("retro_capture", object{"text": "Seed the database before the cart tests"}),
		dsh.RetroTool("retro_forget", object{"name": "braces"}), dsh.RetroTool("retro_forget", object{"name": routine}),
		harness.Step{Tool: "no_such_tool", Args: object{}},
		harness.Step{Tool: "bash", Args: object{"command": "sleep 5", "description": "Wait", "timeoutMs": 200}})
	contains(t, "tool results", last(requests), "- Write {{ .Name }} in templates", "calls failed", "waits for the user's review", "its removal waits for review", "Forgot "+routine)
	if dsh.Live("braces") == "" || dsh.Live(routine) != "" || len(harness.JSON[[]proposal](dsh.Home, "review", "list")) != 2 {
		t.Errorf("a model may remove only what is unreviewed:\n%s%s", dsh.Retro("skills"), dsh.Retro("review", "list"))
	}
	contains(t, "captured failures", dsh.Retro("pitfalls"), "timeout|shell|", "usage|no_such_tool|")
}

// signalChild signals the "retro serve" that this home's DSH started.
func signalChild(h *harness.Home, signal syscall.Signal) {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range lines {
		if h.Read(path) == strings.Join([]string{harness.Program, "serve", "--root", h.Root, ""}, "\x00") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			if process, err := os.FindProcess(pid); err == nil && process.Signal(signal) == nil {
				return
			}
		}
	}
	h.T.Error("found no retro serve to signal")
}

func TestDSHCarriesOnWithoutTheChild(t *testing.T) {
	dsh := newDSH(t, "headless")
	killed, later := dsh.Shell("echo one"), dsh.Shell("make test")
	killed.Before = func() { signalChild(dsh.Home, syscall.SIGKILL) }
	later.Before = func() { time.Sleep(300 * time.Millisecond) }
	_, requests := dsh.Turn("", "Run it", killed, later)
	contains(t, "the turn", last(requests), "No rule to make target")
	contains(t, "after the restart", dsh.Retro("pitfalls"), "make test")
	contains(t, "status", dsh.Retro("show"), "lost the retro process")

	const stop = syscall.Signal(19) // SIGSTOP, which Windows lacks a name for
	hung := dsh.Shell("echo two")
	hung.Before = func() { signalChild(dsh.Home, stop) }
	_, requests = dsh.Turn("", "Run it", hung, dsh.Shell("echo th''ree"))
	contains(t, "with a hung child", last(requests), "three")

	dsh.Write(filepath.Join(dsh.Root, "dsh-plugin", "launch.json"), `{"program": "/nonexistent/retro", "root": "/nonexistent"}`)
	_, requests = dsh.Turn("", "Run it", dsh.Shell("echo fo''ur"))
	contains(t, "with no program", last(requests), "four")
}

func TestDSHStartsBesideTheOldPlugin(t *testing.T) {
	dsh := newDSH(t, "headless")
	dsh.Write("old/package.json", `{"name": "dsh-retro", "version": "1.0.0", "type": "module", "exports": {".": "./index.js", "./package.json": "./package.json"}, "dsh": {"bundle": {"patch": "./patch.yml"}}}`)
	dsh.Write("old/patch.yml", "- insert: [{id: retro, name: dsh-retro}]\n")
	dsh.Write("old/index.js", `export const inject = ['tools', 'commands', 'systemPrompt'];
export async function apply(ctx) {
  await new Promise((resolve) => setTimeout(resolve, 300));
  ctx.systemPrompt.section({ name: 'retro:history', order: 900, text: 'old section' });
  ctx.commands.register({ name: 'retro', description: 'old', handler: async () => ({ kind: 'success', text: '' }) });
  ctx.tools.register({ name: 'retro_capture', description: 'the old capture', parameters: { type: 'object' }, output: { schema: { type: 'string' }, render: () => [] }, execute: async () => '' });
}`)
	dsh.Run(harness.Tool(t, "dsh", "node_modules", ".bin", "dsh"), "plugin", "--profile", "headless", "add", filepath.Join(dsh.Project, "old"))
	contains(t, "install", dsh.Retro("install", "dsh"), "dsh plugin --profile headless remove dsh-retro")
	_, requests := dsh.Turn("", "Hello")
	contains(t, "both plugins", requests[0], "the old capture", "retro_summary")
}

func TestDSHConfigIsTheDeploymentLayer(t *testing.T) {
	dsh := newDSH(t, "headless")
	elsewhere := filepath.Join(dsh.Dir, "elsewhere")
	dsh.Write(filepath.Join(dsh.Dir, ".dsh", "cordis.patch.yml"), fmt.Sprintf("- id: retro-dsh\n  config: {repeatThreshold: 1, promptBudget: -5, rootDir: %q}\n", elsewhere))
	dsh.Turn("", "Run the tests", dsh.Shell("make test"), dsh.Shell("make check"))
	contains(t, "status", dsh.Retro("show"), elsewhere, "1 live", "promptBudget must be")
	contains(t, "config", strings.Join(strings.Fields(dsh.Retro("config")), " "), "repeatThreshold 1 deployment", "promptBudget 1200 default")
}

func TestDSHWebSession(t *testing.T) {
	web := newDSH(t, "web").Web()
	session, _ := web.Turn("", "Hello")

	web.Play(2, failAndMend) // from another process
	_, requests := web.Turn(session, "Hello again")
	contains(t, "an open session", requests[0], "`"+wrongTarget+"`", "!Lessons from earlier sessions")

	for command, want := range map[string]string{
		"/retro":                        "success 1 skill live, 0 waiting for review",
		"/retro review":                 "success 1 proposal: " + wrongTarget,
		"/retro capture Don't use tabs": "success don-t-use-tabs is live",
		"/retro forget nothing":         `error there is no skill "nothing"`,
		"/retro ui":                     "error \"retro ui\" cannot run inside DSH",
	} {
		result := web.Slash(session, command)
		if got := result.Get("kind").Str + " " + result.Get("text").Str; !strings.HasPrefix(strings.Replace(got, "2 skills", "1 skill", 1), want) {
			t.Errorf("%s: want %q first; got %q", command, want, got)
		}
	}

	other := web.Call("session.create", object{"cwd": web.Dir}).Get("sessionId").Str
	_, requests = web.Turn(other, "Hello")
	contains(t, "another project", requests[0], "don-t-use-tabs", "!"+wrongTarget)

	for _, header := range [][]string{{"Host", "evil.example"}, {"Origin", "http://evil.example"}} {
		if status, _ := harness.Fetch("POST", web.URL+"/api/retro/forget", `{"name": "`+wrongTarget+`"}`, header...); status != 403 || web.Live(wrongTarget) == "" {
			t.Errorf("%v: want 403 and no change; got %d", header, status)
		}
	}
}
