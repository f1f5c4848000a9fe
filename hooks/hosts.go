package hooks

import (
	"slices"
	"strings"

	"github.com/retro/retro/hooks/claude"
	"github.com/retro/retro/hooks/codex"
	"github.com/retro/retro/hooks/dsh"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/opencode"
	"github.com/retro/retro/internal/pattern"
)

// Hosts lists every host, in the order that reports show them.
var Hosts = []*host.Host{
	&dsh.Host,
	&claude.Host,
	&codex.Host,
	&opencode.Host,
}

// HostOn returns the host of that name, if its messages come by that channel.
func HostOn(channel host.Channel, name string) (h *host.Host, found bool) {
	at := slices.IndexFunc(Hosts, func(h *host.Host) bool { return h.Name == name && h.Channel == channel })
	if at < 0 {
		return nil, false
	}
	return Hosts[at], true
}

// AgentMarks lists the variables with which hosts, and agents that are no hosts, mark the shell that they give an agent.
func AgentMarks() (marks []string) {
	for _, h := range Hosts {
		marks = append(marks, h.Marks...)
	}
	return append(marks, "AI_AGENT", "GEMINI_CLI", "CURSOR_AGENT")
}

// AgentMark returns the variable that marks an agent's shell, or "".
func AgentMark(getenv func(string) string) string {
	for _, name := range AgentMarks() {
		if value := getenv(name); value != "" && value != "0" {
			return name
		}
	}
	return ""
}

// StartsHost reports whether a command line gives a host a prompt to run.
func StartsHost(command string) bool {
	return slices.ContainsFunc(Hosts, func(h *host.Host) bool {
		return strings.Contains(command, h.Name) && pattern.Get(`(?:^|[\s;&|(/])`+h.Name+`(?:\.\w+)?\s`+h.Unattended).MatchString(command)
	})
}

// ListHosts names every host for a sentence, as in "A, B or C".
func ListHosts(title func(*host.Host) string, conjunction string) string {
	var titles []string
	for _, h := range Hosts {
		titles = append(titles, title(h))
	}
	last := len(titles) - 1
	return strings.Join(titles[:last], ", ") + " " + conjunction + " " + titles[last]
}
