package hostskills

import (
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// Agents stands for the agents that read the shared folder of skills. They send no events, so it is none of hooks.Hosts.
var Agents = &host.Host{
	Name: "agents", Title: "Other agents",
	Dir:       func() string { return filepath.Dir(host.SharedSkillsDir()) },
	Plan:      func(*setup.Plan) error { return nil },
	SkillsDir: host.SharedSkillsDir,
	Skills: host.Skills{
		Dirs:         func() []string { return []string{host.SharedSkillsDir()} },
		OffersManual: func(string) bool { return true }, // as Gemini CLI does
	},
}

// Targets lists all that "retro install" can connect.
func Targets() []*host.Host { return append(slices.Clone(hooks.Hosts), Agents) }

var otherAgents = []struct {
	title, folder string
	programs      []string
}{
	{"Gemini CLI", "~/.gemini", []string{"gemini"}},
	{"Copilot", "~/.copilot", []string{"copilot"}},
	{"Cursor", "~/.cursor", []string{"cursor", "cursor-agent"}},
	{"Qwen Code", "~/.qwen", []string{"qwen"}},
}

// AgentsHere names those of them that are on this machine.
func AgentsHere() (titles []string) {
	isOnPath := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	for _, agent := range otherAgents {
		if files.Exists(home.Expand(agent.folder)) || slices.ContainsFunc(agent.programs, isOnPath) {
			titles = append(titles, agent.title)
		}
	}
	return titles
}
