package harness

import (
	"bufio"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// OpenCode prepares OpenCode.
func (h *Home) OpenCode() *Host { return h.openCodeFrom("npm") }

// OldOpenCode prepares the last release that is known to take only Zod schemas for a plugin's tools.
func (h *Home) OldOpenCode() *Host { return h.openCodeFrom("agents") }

func (h *Home) openCodeFrom(tools string) *Host {
	host := &Host{Home: h, Name: "opencode", Model: NewModel(h.T), program: Tool(h.T, tools, "node_modules", "opencode-*-*", "bin", "opencode")}
	// Offline, its skill tool needs a ripgrep on PATH.
	h.AddPath(filepath.Dir(host.program), filepath.Dir(Tool(h.T, "npm", "node_modules", "@openai", "codex-*", "vendor", "*", "*", "rg")))
	h.Env = append(h.Env, "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true")
	h.Write(filepath.Join(host.OwnDir(), "opencode.json"), line(object{
		"$schema": "https://opencode.ai/config.json", "model": "mock/m", "share": "disabled", "enabled_providers": []string{"mock"},
		"compaction": object{"tail_turns": 0}, "permission": object{"read": "allow"},
		"provider": object{"mock": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": host.Model.URL + "/v1", "apiKey": "made-up"},
			"models": object{"m": object{"limit": object{"context": 50000, "output": 4000}}},
		}},
	}))
	return host
}

// OwnDir is the host's folder in the home.
func (h *Host) OwnDir() string {
	if h.Name == "opencode" {
		return filepath.Join(h.Dir, ".config", h.Name)
	}
	return filepath.Join(h.Dir, "."+h.Name)
}

func (h *Host) runOpenCode(session, prompt string) (id string) {
	h.T.Helper()
	args := []string{"run", "--format", "json"}
	if session != "" {
		args = append(args, "--session", session)
	}
	if command, isCommand := strings.CutPrefix(prompt, "/"); isCommand {
		command, prompt, _ = strings.Cut(command, " ")
		args = append(args, "--command", command)
	}
	return gjson.Get(h.Run(h.program, append(args, prompt)...), "sessionID").Str
}

// Server is a running "opencode serve", which is what OpenCode's own interfaces talk to.
type Server struct {
	*Host
	URL string
}

// Serve starts OpenCode's server.
func (h *Host) Serve() *Server {
	h.T.Helper()
	port := h.FreePort()
	s := &Server{h, fmt.Sprintf("http://127.0.0.1:%d", port)}
	cmd := h.Command(h.program, "serve", "--port", fmt.Sprint(port))
	out, _ := cmd.StdoutPipe()
	h.Start(cmd)
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), s.URL) {
			break
		}
	}
	return s
}

// Call makes a request of OpenCode's API, with GET if there is no body.
func (s *Server) Call(path string, body object) gjson.Result {
	s.T.Helper()
	method, sent := "GET", ""
	if body != nil {
		method, sent = "POST", line(body)
	}
	status, answer := Fetch(method, s.URL+path, sent)
	if status >= http.StatusMultipleChoices || status == 0 {
		s.T.Fatalf("%s: %d %s", path, status, answer)
	}
	return gjson.Parse(answer)
}

// Begin starts a turn, and does not wait for it.
func (s *Server) Begin(session, prompt string, steps ...Step) (id string) {
	s.T.Helper()
	if session == "" {
		session = s.Call("/session", object{}).Get("id").Str
	}
	s.Model.Script(steps...)
	s.Call("/session/"+session+"/prompt_async", object{"parts": []object{{"type": "text", "text": prompt}}})
	return session
}

// Await returns the model's requests once there are that many and the session is idle.
func (s *Server) Await(session string, requests int) []string {
	s.T.Helper()
	Eventually(s.T, "the turn to end", func() bool {
		return len(s.Model.Requests()) >= requests && !s.Call("/session/status", nil).Get(session).Exists()
	})
	s.AwaitLearner()
	return s.Model.Requests()
}

// Turn is Host.Turn in the running server.
func (s *Server) Turn(session, prompt string, steps ...Step) (id string, requests []string) {
	s.T.Helper()
	id = s.Begin(session, prompt, steps...)
	return id, s.Await(id, len(steps)+1)
}
