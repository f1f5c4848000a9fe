package claude

import (
	"os"
	"strconv"
	"strings"
)

// startingEnv returns a variable as it was when Claude Code started. Claude Code sets its own marks
// for every hook, whoever started it, so only its process tells of those, and only on Linux.
func startingEnv(name string) string {
	value := os.Getenv(name)
	isForHooks := name == "CLAUDECODE" || name == "CLAUDE_CODE_SESSION_ID" || name == "AI_AGENT" && !strings.HasSuffix(value, "_agent")
	if !isForHooks {
		return value
	}
	pid, err := strconv.Atoi(os.Getenv("CLAUDE_PID"))
	if err != nil {
		return ""
	}
	environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	for entry := range strings.SplitSeq(string(environment), "\x00") {
		if original, found := strings.CutPrefix(entry, name+"="); found {
			return original
		}
	}
	return ""
}
