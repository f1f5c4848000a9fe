package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/e2e/harness"
	"github.com/retro/retro/hooks/claude"
	"github.com/retro/retro/hooks/codex"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/home"
)

func TestANewClaudeCodeBesideAnOldOneHearsItsEventsFromThePlugin(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	claude := h.Claude().OnPath()
	h.Write(filepath.Join(h.Dir, ".claude", "projects", "app", "old.jsonl"), `{"version":"2.0.32"}`+"\n")
	h.Retro("install", "claude")
	settings, _ := os.ReadFile(filepath.Join(h.Dir, ".claude", "settings.json"))
	contains(t, "settings.json", string(settings), "SessionStart", "!SubagentStart", "!PostToolUseFailure")

	claude.Play(2, failAndMend)
	_, requests := claude.Turn("", "Delegate it", harness.Step{Tool: "Agent", Args: object{"description": "Test", "prompt": "SUBTASK", "subagent_type": "general-purpose", "run_in_background": false}})
	contains(t, "the subagent's request", requests[1], "SUBTASK", "run `make check` instead", "!retro-hooks")
	contains(t, "doctor", h.Retro("doctor"), "claude     connected")
}

func TestAnOldClaudeCodeKeepsItsSettingsAndLosesNoFailure(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	claude := h.Claude().OnPath()
	h.Write(filepath.Join(h.Dir, ".claude", "settings.json"), `{"model": "my-own-model", "permissions": {"deny": ["Bash(touch:*)"]}}`)
	h.Retro("install", "claude")

	// Install knew nothing of this copy.
	old := harness.Tool(t, "agents", "node_modules", ".bin", "claude")
	h.AddPath(harness.Tool(t, "env", "bin"))

	h.Write("a.txt", "hello\n")
	claude.Model.Script(claude.Shell("touch denied.txt"), claude.Shell("make test"), claude.ReadFile("a.txt"), claude.EditFile("a.txt", "absent", "x"), claude.Shell("make check"))
	h.Run(old, "-p", "Run the tests", "--allowedTools", "Bash,Edit")
	h.AwaitLearner()
	contains(t, "the last request", last(claude.Model.Requests()), "my-own-model", "touch denied.txt has been denied")
	if _, err := os.Stat(filepath.Join(h.Project, "denied.txt")); err == nil {
		t.Error("the denied command ran")
	}
	counted := map[string]int{}
	for _, p := range harness.JSON[[]pitfall](h, "pitfalls") {
		counted[p.Category] += p.Count
	}
	if counted["usage"] != 1 || counted["edit-conflict"] != 1 {
		t.Errorf("want each failure once; got %v", counted)
	}
	if again := harness.JSON[counts](h, "import"); again.Calls != 0 {
		t.Errorf("import found %d calls that the hooks had missed", again.Calls)
	}
	contains(t, "doctor", h.Retro("doctor"), "claude     connected; last event: just now")
}

func TestAnOldOpenCodeKeepsWorking(t *testing.T) {
	t.Parallel()
	old := harness.NewHome(t, "ann").OldOpenCode()
	old.Retro("install", "opencode")
	_, requests := old.Turn("", "Run the tests", old.Shell("make test"), old.Shell("make check"))
	contains(t, "the last request", last(requests), "No rule to make target", "!retro_capture")
	contains(t, "what was learned", old.Retro("pitfalls", "--json"), "make check")
}

func TestDoctorNoticesASessionWithoutTheHooks(t *testing.T) {
	t.Parallel()
	claude := harness.NewHome(t, "ann").Claude()
	claude.Retro("install", "claude")
	claude.Turn("", "Hello", claude.Shell("true"))
	contains(t, "doctor", claude.Retro("doctor"), "claude     connected")

	path := filepath.Join(claude.OwnDir(), "settings.json")
	sound := claude.Read(path)
	claude.Write(path, strings.Replace(sound, "{", `{"statusLine": "~/status.sh",`, 1)) // for which Claude Code ignores the whole file
	claude.Turn("", "Hello", claude.Shell("true"))
	said, _, _ := claude.Try("", "retro", "doctor")
	contains(t, "doctor", said, "problem claude", "started without retro's hooks")

	claude.Write(path, sound)
	contains(t, "doctor, once it is mended", claude.Retro("doctor"), "claude     connected")
}

// codexHooks returns what Codex itself makes of its hooks.
func codexHooks(h *harness.Host) gjson.Result {
	cmd := h.Command(harness.Tool(h.T, "npm", "node_modules", "@openai", "codex-*", "vendor", "*", "bin", "codex"), "app-server")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	h.Start(cmd)
	defer in.Close()
	fmt.Fprintln(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`)
	fmt.Fprintln(in, `{"id":2,"method":"hooks/list","params":{}}`)
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if answer := gjson.Parse(lines.Text()); answer.Get("id").Int() == 2 {
			return answer.Get("result.data.0")
		}
	}
	h.T.Fatal("Codex did not list its hooks")
	return gjson.Result{}
}

func TestDoctorAgreesWithCodexOnTrust(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	codex, config := h.Codex(false), filepath.Join(h.Dir, ".codex", "config.toml")
	h.Retro("install", "codex")
	listed := codexHooks(codex)
	if complaints := listed.Get("[warnings,errors]|@flatten").Array(); len(complaints) > 0 || listed.Get("hooks.#").Int() != 8 {
		t.Fatalf("Codex says: %s", listed)
	}
	for _, hook := range listed.Get("hooks").Array() { // as its start screen does
		contains(t, "doctor, before "+hook.Get("eventName").Str, h.Retro("doctor"), "until you trust it")
		h.Write(config, h.Read(config)+fmt.Sprintf("\n[hooks.state.%s]\ntrusted_hash = %s\n", hook.Get("key").Raw, hook.Get("currentHash").Raw))
	}
	codex.Turn("", "Hello")
	contains(t, "doctor", h.Retro("doctor"), "ok      codex      connected; last event: just now")

	moved := filepath.Join(h.Dir, "retro")
	h.Run("cp", harness.Program, moved)
	h.Run(moved, "install", "codex")
	contains(t, "Codex, after a move", codexHooks(codex).Raw, `"modified"`, `!"trusted"`)
	report, _, _ := h.Try("", moved, "doctor")
	contains(t, "doctor, after a move", report, "problem codex      no event since its hooks changed")

	file := filepath.Join(h.Dir, ".codex", "hooks.json")
	end := gjson.Get(h.Read(file), "hooks.PreToolUse.0")
	h.Write(file, h.Read(file)[:end.Index]+end.Raw+`,{"hooks":[{"type":"command","command":"./guard.sh"}]}`+h.Read(file)[end.Index+len(end.Raw):])
	guard := codexHooks(codex).Get(`hooks.#(command=="./guard.sh")`)
	h.Write(config, h.Read(config)+fmt.Sprintf("\n[hooks.state.%s]\ntrusted_hash = %s\n", guard.Get("key").Raw, guard.Get("currentHash").Raw))
	h.Retro("uninstall", "codex")
	contains(t, "the user's own hook, after uninstalling", codexHooks(codex).Raw, "pre_tool_use:0:0", `"trusted"`, `!"modified"`)
}

// geminiRequest runs one turn of Gemini CLI, and returns what it sent to the model.
func geminiRequest(h *harness.Home) string {
	var sent strings.Builder
	var mutex sync.Mutex
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		_, _ = io.Copy(&sent, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, `data: {"candidates":[{"content":{"role":"model","parts":[{"text":"Done."}]},"finishReason":"STOP"}]}`+"\n\n")
	}))
	h.Env = append(h.Env, "GOOGLE_GEMINI_BASE_URL="+model.URL, "GEMINI_API_KEY=made-up", "GEMINI_CLI_TRUST_WORKSPACE=true")
	h.Run(harness.Tool(h.T, "env", "bin", "node"), harness.Tool(h.T, "agents", "node_modules", ".bin", "gemini"), "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", "Hello")
	model.Close()
	return sent.String()
}

func TestOtherAgentsGetSkillsAndNoHostListsOneTwice(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	hosts := []*harness.Host{h.Claude(), h.Codex(false), h.DSH()}
	h.Write(filepath.Join(h.Dir, ".gemini", "settings.json"), `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "telemetry": {"enabled": false},
		"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}, "privacy": {"usageStatisticsEnabled": false}}`)
	const body = "\n---\n\nTag the release, and watch the dashboards.\n"
	h.Write(filepath.Join(h.Dir, ".codex", "skills", "adopted-steps", "SKILL.md"), "---\nname: adopted-steps\ndescription: Use to tidy the changelog.\n---\n\nSort its lines.\n")
	h.Write("manual.md", "---\nname: deploy-prod\ndescription: Use to ship.\ndisable-model-invocation: true"+body)
	h.Retro("adopt")
	h.Retro("add", "manual.md")
	h.Retro("review", "approve", "--all")
	contains(t, "install", h.Retro("install", "claude", "codex", "agents")+h.Retro("install", "dsh", "--profile", "headless"), "Other agents: connected")
	h.AddSkill("release-steps", "Tag it.")

	contains(t, "Gemini CLI's request", geminiRequest(h), "<name>release-steps</name>", filepath.Join(".agents", "skills", "release-steps", "SKILL.md"), "!deploy-prod")
	for _, host := range hosts {
		_, requests := host.Turn("", "Hello")
		contains(t, host.Name+"'s request", requests[0], "!deploy-prod")
		for _, name := range []string{"release-steps", "adopted-steps"} {
			entries := slices.DeleteFunc(strings.Split(requests[0], "\n"), func(line string) bool { return !strings.HasPrefix(strings.ReplaceAll(line, "`", ""), "- "+name) })
			if len(entries) != 1 {
				t.Errorf("%s lists %s as %q", host.Name, name, entries)
			}
		}
	}
}

// Paths here have no drive, and are otherwise spelt as on Windows.
func TestWindowsHookCommandsRunInTheirShells(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("stands in for Windows")
	}
	pwsh := harness.Tool(t, "pwsh", "bin", "pwsh")
	h := harness.NewHome(t, "ann")
	real := h.Claude()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PATH", "") // so that sessions tell the version
	folder := filepath.Join(h.Dir, "Ann O'Neil’s $env (R&D) 张")
	h.Root = filepath.Join(folder, "root")
	program := filepath.Join(folder, "retro.exe")
	h.Retro("--root", h.Root, "capture", "先跑测试", "--project", ".")
	if err := os.Symlink(harness.Program, program); err != nil {
		t.Fatal(err)
	}
	install := func(into *host.Host, release string) (hook setup.Command) {
		dir := filepath.Join(h.Dir, "."+into.Name)
		h.Write(filepath.Join(dir, "projects", "app", "s.jsonl"), `{"version":"`+release+`"}`+"\n")
		p := &setup.Plan{Root: home.Root(h.Root), Windows: true, Reach: setup.Connected, Connection: setup.Connection{Program: program, Homes: []setup.Home{{Dir: dir, Named: true}}}}
		if err := into.Plan(p); err != nil {
			t.Fatal(err)
		}
		h.Write(p.Changes[0].Path, string(p.Changes[0].After))
		_ = json.Unmarshal([]byte(gjson.GetBytes(p.Changes[0].After, "hooks.SessionStart.0.hooks.0").Raw), &hook)
		return hook
	}
	h.Env = append(h.Env, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	for _, line := range [][]string{
		{pwsh, "-NoProfile", "-Command", install(&codex.Host, "").Line},
		{"/bin/bash", "-c", install(&claude.Host, "2.1.100").Line},
	} {
		start := fmt.Sprintf(`{"hook_event_name":"SessionStart","session_id":%q,"cwd":%q}`, harness.NewID(), h.Project)
		if answer, messages, err := h.Try(start, line[0], line[1:]...); err != nil || !strings.Contains(answer, "先跑测试") {
			t.Errorf("%q: %v\n%s%s", line, err, answer, messages)
		}
	}
	if hook := install(&claude.Host, "2.1.358"); hook.Line != program {
		t.Fatalf("want no shell; got %v", hook)
	}
	_, requests := real.Turn("", "Hello")
	contains(t, "Claude Code's request", requests[0], "先跑测试")
}
