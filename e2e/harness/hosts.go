package harness

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
)

// Host is a real host in a scratch home, talking to a scripted model.
type Host struct {
	*Home
	Name    string
	Model   *Model
	program string
	direct  bool // Codex calls tools directly, and not from a script
}

// DSH prepares DeepSeek Harness.
func (h *Home) DSH() *Host {
	host := &Host{Home: h, Name: "dsh", Model: NewModel(h.T), program: Tool(h.T, "dsh", "node_modules", ".bin", "dsh")}
	h.AddPath(filepath.Dir(host.program), Tool(h.T, "env", "bin"))
	h.Env = append(h.Env, "DEEPSEEK_BASE_URL="+host.Model.URL, "DEEPSEEK_SEARCH_BASE_URL="+host.Model.URL, "DEEPSEEK_API_KEY=made-up",
		"DSH_TELEMETRY_DISABLED=1", "DSH_PERMISSION_MODE=danger-full-access", "npm_config_offline=true", "npm_config_update_notifier=false")
	return host
}

// Claude prepares Claude Code.
func (h *Home) Claude() *Host {
	host := &Host{Home: h, Name: "claude", Model: NewModel(h.T), program: Tool(h.T, "npm", "node_modules", "@anthropic-ai", "claude-code-*", "claude")}
	h.Env = append(h.Env, "ANTHROPIC_BASE_URL="+host.Model.URL, "ANTHROPIC_API_KEY=sk-made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1")
	installed := filepath.Join(h.Dir, ".local", "bin", "claude") // where retro asks its version
	if err := errors.Join(os.MkdirAll(filepath.Dir(installed), 0o755), os.RemoveAll(installed), os.Symlink(host.program, installed)); err != nil {
		h.T.Fatal(err)
	}
	return host
}

// Codex prepares Codex, in code mode or with direct tool calls.
func (h *Home) Codex(direct bool) *Host {
	host := &Host{Home: h, Name: "codex", Model: NewModel(h.T), direct: direct, program: Tool(h.T, "npm", "node_modules", "@openai", "codex-*", "vendor", "*", "bin", "codex")}
	h.Env = append(h.Env, "MOCK_KEY=sk-made-up")
	h.Write(filepath.Join(h.Dir, ".codex", "config.toml"), map[bool]string{true: "model = \"gpt-5.5\"\n"}[direct]+fmt.Sprintf(`model_provider = "mock"
check_for_update_on_startup = false
model_auto_compact_token_limit = 50000
[features]
plugins = false
[model_providers.mock]
name = "mock"
base_url = "%s/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[analytics]
enabled = false
[otel]
metrics_exporter = "none"
`, host.Model.URL))
	return host
}

// OnPath lets retro find the host's program by its name.
func (h *Host) OnPath() *Host {
	h.AddPath(filepath.Dir(h.program))
	return h
}

// Shell is a step that runs a command.
func (h *Host) Shell(command string) Step {
	switch h.Name {
	case "dsh", "opencode":
		return Step{Tool: "bash", Args: object{"command": command, "description": "Run it"}}
	case "claude":
		return Step{Tool: "Bash", Args: object{"command": command}}
	}
	if h.direct {
		return Step{Tool: "exec_command", Args: object{"cmd": command}}
	}
	return Step{Tool: "exec", Input: "text(await tools.exec_command(" + line(object{"cmd": command}) + "))"}
}

// Impatient is a step that runs a command, and waits only a second for it.
func (h *Host) Impatient(command string) Step {
	step := h.Shell(command)
	if step.Input != "" {
		return Step{Tool: "exec", Input: "text(await tools.exec_command(" + line(object{"cmd": command, "yield_time_ms": 1000}) + "))"}
	}
	step.Args[cmp.Or(map[string]string{"dsh": "timeoutMs", "codex": "yield_time_ms"}[h.Name], "timeout")] = 1000
	return step
}

// ShellIn is a step that runs a command in another folder, in the host's own way.
func (h *Host) ShellIn(dir, command string) Step {
	switch args := (object{"cmd": command, "workdir": h.path(dir)}); {
	case h.Name == "dsh" || h.Name == "opencode":
		return Step{Tool: "bash", Args: object{"command": command, "description": "Run it", "workdir": h.path(dir)}}
	case h.Name == "claude":
		return h.Shell("cd " + dir + " && " + command)
	case h.direct:
		return Step{Tool: "exec_command", Args: args}
	default:
		return Step{Tool: "exec", Input: "text(await tools.exec_command(" + line(args) + "))"}
	}
}

// ReadFile is a step that reads a file in the host's usual way.
func (h *Host) ReadFile(path string) Step {
	if h.Name == "codex" {
		return h.Shell("cat '" + h.path(path) + "'")
	}
	return h.fileTool("Read", object{"file_path": h.path(path)})
}

// fileTool respells one of Claude Code's calls for the hosts that have the same tools.
func (h *Host) fileTool(tool string, args object) Step {
	if h.Name != "claude" {
		tool = strings.ToLower(tool)
	}
	for given, own := range map[string]string{"file_path": "filePath", "old_string": "oldString", "new_string": "newString"} {
		if value, isGiven := args[given]; isGiven && h.Name == "opencode" {
			args[own] = value
			delete(args, given)
		}
	}
	return Step{Tool: tool, Args: args}
}

func (h *Host) patch(body string) Step {
	if patch := "*** Begin Patch\n" + body + "\n*** End Patch"; !h.direct {
		return Step{Tool: "exec", Input: "text(await tools.apply_patch(" + line(patch) + "))"}
	}
	return Step{Tool: "apply_patch", Input: "*** Begin Patch\n" + body + "\n*** End Patch"}
}

// WriteFile is a step that creates a file.
func (h *Host) WriteFile(name string) Step {
	if h.Name == "codex" {
		return h.patch("*** Add File: " + name + "\n+new")
	}
	return h.fileTool("Write", object{"file_path": h.path(name), "content": "new\n"})
}

// EditFile is a step that replaces a line.
func (h *Host) EditFile(name, old, now string) Step {
	if h.Name == "codex" {
		return h.patch("*** Update File: " + name + "\n@@\n-" + old + "\n+" + now)
	}
	return h.fileTool("Edit", object{"file_path": h.path(name), "old_string": old, "new_string": now})
}

// RetroTool is a step that calls one of retro's tools.
func (h *Host) RetroTool(name string, args map[string]any) Step {
	switch {
	case h.Name == "dsh" || h.Name == "opencode":
		return Step{Tool: name, Args: args}
	case h.Name == "claude":
		return Step{Tool: "mcp__retro__" + name, Args: args}
	case h.direct:
		return Step{Tool: name, Namespace: "mcp__retro", Args: args}
	}
	return Step{Tool: "exec", Input: "text(await tools.mcp__retro__" + name + "(" + line(args) + "))"}
}

// Delegate returns the steps that start a subagent with an empty context and wait for it. The subagent takes the steps given.
func (h *Host) Delegate(steps ...Step) []Step { return h.DelegateTask("", steps...) }

// DelegateTask is Delegate with a task that begins with those words.
func (h *Host) DelegateTask(opening string, steps ...Step) []Step {
	task := opening + subtask
	h.Model.scriptSubagent(steps)
	switch h.Name {
	case "dsh":
		return []Step{{Tool: "subagent", Args: object{"description": "Work", "prompt": task, "run_in_background": false}}}
	case "opencode":
		return []Step{{Tool: "task", Args: object{"description": "Work", "prompt": task, "subagent_type": "general"}}}
	case "claude":
		return []Step{{Tool: "Agent", Args: object{"description": "Work", "prompt": task, "subagent_type": "general-purpose", "run_in_background": false}}}
	}
	return []Step{
		{Tool: "spawn_agent", Namespace: "collaboration", Args: object{"task_name": "work", "message": task, "fork_turns": "none"}},
		{Tool: "wait_agent", Namespace: "collaboration", Args: object{"timeout_ms": 60000}},
	}
}

// Turn runs one prompt in a new session, or in the one given, and returns the session and the model's requests.
func (h *Host) Turn(session, prompt string, steps ...Step) (id string, requests []string) {
	h.T.Helper()
	h.Model.Script(steps...)
	switch h.Name {
	case "dsh":
		h.Run(h.program, "--profile", "headless", prompt)
	case "opencode":
		id = h.runOpenCode(session, prompt)
	case "claude":
		// Reads and retro's tools are left out, so that only what "retro install" allowed lets them through.
		args := []string{"-p", prompt, "--output-format", "json", "--permission-mode", "manual", "--allowedTools", "Bash,Edit,Write,Agent,Skill"}
		if session != "" {
			args = append(args, "--resume", session)
		}
		id = gjson.Get(h.Run(h.program, args...), "session_id").Str
	case "codex":
		args := []string{"exec", "--json", "-s", "danger-full-access", "--dangerously-bypass-hook-trust"}
		if session != "" {
			args = append(args, "resume", session)
		}
		id = gjson.Get(h.Run(h.program, append(args, prompt)...), "thread_id").Str
	}
	h.AwaitLearner()
	return id, h.Model.Requests()
}

// FreePort returns a loopback port that nothing listens on.
func (h *Home) FreePort() int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		h.T.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// Start runs a server until the test ends.
func (h *Home) Start(cmd *exec.Cmd) {
	h.T.Helper()
	if err := cmd.Start(); err != nil {
		h.T.Fatal(err)
	}
	h.T.Cleanup(func() {
		timer := time.AfterFunc(8*time.Second, func() { _ = cmd.Process.Kill() })
		defer timer.Stop()
		if cmd.Process.Signal(syscall.SIGTERM) != nil {
			_ = cmd.Process.Kill()
		}
		_ = cmd.Wait()
	})
}

// Fetch makes a request and returns its status, 0 if there was no answer, and its body.
func Fetch(method, url, body string, headers ...string) (int, string) {
	request, _ := http.NewRequest(method, url, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

// Web is a running "dsh web".
type Web struct {
	*Host
	URL string
}

// Web starts DSH's web profile and waits for the plugin's routes.
func (h *Host) Web() *Web {
	h.T.Helper()
	port := h.FreePort()
	w := &Web{h, fmt.Sprintf("http://127.0.0.1:%d", port)}
	h.Start(h.Command(h.program, "web", "--no-open", "--port", fmt.Sprint(port)))
	Eventually(h.T, "DSH's web server", func() bool {
		status, body := Fetch("GET", w.URL+"/api/retro/badge", "")
		return status == http.StatusOK && strings.Contains(body, "waiting")
	})
	return w
}

// Call calls DSH's own API.
func (w *Web) Call(method string, payload map[string]any) gjson.Result {
	w.T.Helper()
	status, body := Fetch("POST", w.URL+"/api/"+method, line(object{"type": "client-request", "rpcId": NewID(), "method": method, "payload": payload}))
	if status != http.StatusOK || !gjson.Get(body, "result.ok").Bool() {
		w.T.Fatalf("%s: %d %s", method, status, body)
	}
	return gjson.Get(body, "result.value")
}

// Turn is Host.Turn in the running server, which can continue a session.
func (w *Web) Turn(session, prompt string, steps ...Step) (id string, requests []string) {
	w.T.Helper()
	if session == "" {
		session = w.Call("session.create", object{"cwd": w.Project}).Get("sessionId").Str
	}
	w.Model.Script(steps...)
	w.Call("session.prompt", object{"sessionId": session, "mode": "queue", "content": []object{{"type": "text", "text": prompt}}})
	Eventually(w.T, "the turn to end", func() bool {
		return len(w.Model.Requests()) > len(steps) && !w.Call("session.list", object{}).Get(`items.#(sessionId=="`+session+`").running`).Bool()
	})
	w.AwaitLearner()
	return session, w.Model.Requests()
}

// Slash runs a slash command and returns DSH's record of its result.
func (w *Web) Slash(session, command string) gjson.Result {
	w.T.Helper()
	return w.Call("commands/execute", object{"args": object{"agentId": session, "line": command, "images": []object{}}}).Get("result")
}

// UI starts "retro ui" and returns the URL that it prints.
func (h *Home) UI(args ...string) string {
	h.T.Helper()
	cmd := h.Command("retro", append([]string{"ui", "--no-open"}, args...)...)
	out, _ := cmd.StdoutPipe()
	h.Start(cmd)
	url, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		h.T.Fatal(err)
	}
	return strings.TrimSpace(url)
}
