package hostskills

import (
	"maps"
	"os"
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
	Plan:      planSharedFolder,
	SkillsDir: host.SharedSkillsDir,
	Skills: host.Skills{
		Dirs:         func() []string { return []string{host.SharedSkillsDir()} },
		OffersManual: func(string) bool { return true }, // as Gemini CLI does
	},
}

func planSharedFolder(p *setup.Plan) error {
	p.MayCreate(host.SharedSkillsDir(), filepath.Dir(host.SharedSkillsDir()))
	return nil
}

// Targets lists all that "retro install" can connect.
func Targets() []*host.Host { return append(slices.Clone(hooks.Hosts), Agents) }

// otherAgent reads the shared folder, and one of its own, which may be a link to a host's.
type otherAgent struct {
	title, folder string
	programs      []string
}

func (a otherAgent) skillsDir() string { return filepath.Join(home.Expand(a.folder), "skills") }

var otherAgents = []otherAgent{
	{"Gemini CLI", "~/.gemini", []string{"gemini"}},
	{"Copilot", "~/.copilot", []string{"copilot"}},
	{"Cursor", "~/.cursor", []string{"cursor", "cursor-agent"}},
	{"Qwen Code", "~/.qwen", []string{"qwen"}},
}

func isOnPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func agentsHere() []otherAgent {
	return slices.DeleteFunc(slices.Clone(otherAgents), func(a otherAgent) bool {
		return !files.Exists(home.Expand(a.folder)) && !slices.ContainsFunc(a.programs, isOnPath)
	})
}

// AgentsHere names those of them that are on this machine.
func AgentsHere() (titles []string) {
	for _, agent := range agentsHere() {
		titles = append(titles, agent.title)
	}
	return titles
}

// IsHere reports whether a host's program or its own files are on this machine.
func IsHere(h *host.Host) bool {
	if h == Agents {
		return len(agentsHere()) > 0
	} else if len(h.FindPrograms()) > 0 {
		return true
	}
	// retro's own folder lies in DSH's by default, and proves nothing.
	entries, err := os.ReadDir(h.Dir())
	return err == nil && (len(entries) != 1 || entries[0].Name() != "retro")
}

// LearnFiles are the files with which retro-learn hides from the models of the hosts that need any.
func LearnFiles() map[string]string {
	all := map[string]string{}
	for _, h := range hooks.Hosts {
		maps.Copy(all, h.Skills.ManualFiles)
	}
	return all
}
