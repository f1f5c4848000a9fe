package host

// AgentMarks are the variables with which hosts mark the shell that they give an agent.
var AgentMarks = []string{
	"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "AI_AGENT",
	"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED",
	"DSH_SHELL", "DSH_SESSION_ID", "DSH_SESSION_JSONL",
	"OPENCODE", "GEMINI_CLI",
}

// AgentMark returns the variable that marks an agent's shell, or "".
func AgentMark(getenv func(string) string) string {
	for _, name := range AgentMarks {
		if value := getenv(name); value != "" && value != "0" {
			return name
		}
	}
	return ""
}
