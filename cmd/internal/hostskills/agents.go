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
	"github.com/retro/retro/internal/skill"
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

// IsReadByOtherAgents reports whether one of them finds the skills in dir, under whichever name.
func IsReadByOtherAgents(dir string) bool {
	return slices.ContainsFunc(agentsHere(), func(a otherAgent) bool {
		return files.LeadToSame(dir, a.skillsDir()) || files.LeadToSame(dir, host.SharedSkillsDir())
	})
}

// otherAgentsFind returns a test of whether all of them get a skill without the shared folder.
func (m *Machine) otherAgentsFind(shared *Folder) func(name string) bool {
	here := agentsHere()
	return func(name string) bool {
		lacksIt := func(a otherAgent) bool {
			own := m.At(a.skillsDir())
			if own != nil && m.getsLinks(own) {
				return own == shared
			}
			path := filepath.Join(a.skillsDir(), name)
			return !files.Exists(filepath.Join(path, skill.MainFile)) || own != nil && setup.IsRetros(m.root, path)
		}
		return len(here) > 0 && !slices.ContainsFunc(here, lacksIt)
	}
}
