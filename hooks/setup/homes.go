package setup

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// Home is one folder of a host's settings. With the host's variable, a person can keep several.
type Home struct {
	Dir string `json:"dir"`
	// Named is true if the variable names it.
	Named bool `json:"named,omitempty"`
	// Unlinked is true if the host gets its skills from a plugin, and not by links.
	Unlinked bool `json:"unlinked,omitempty"`
}

// Path names something in the folder.
func (h Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// SkillsDir is where the host finds that home's skills.
func (h Home) SkillsDir() string { return h.Path("skills") }

func (h Home) isGone() bool { return !files.Exists(h.Dir) }

// Reach says which of a host's homes a plan is for.
type Reach int

// The reaches.
const (
	// Current adds the home in use and renews the others. A removal is only for the one that the variable names, if it is set.
	Current Reach = iota
	// Every differs from Current in that a removal is always for all of them.
	Every
	// Connected is for those that are connected, whichever is in use.
	Connected
)

// EachHome plans for the homes within reach, and leaves in Homes those that are connected afterwards.
// usual is the folder's name in the user's home folder.
func (p *Plan) EachHome(variable, usual string, plan func(*Plan, Home) error) error {
	if isFromFirstRelease := len(p.Homes) == 0 && p.SkillsDir != ""; isFromFirstRelease {
		dir := filepath.Dir(p.SkillsDir)
		p.Homes = []Home{{Dir: dir, Named: dir != home.Expand("~/"+usual)}}
	}
	return p.EachHomeWith(Home{Dir: home.Host(variable, usual), Named: os.Getenv(variable) != ""}, plan)
}

// EachHomeWith is EachHome for a host that finds the home in use in its own way.
func (p *Plan) EachHomeWith(current Home, plan func(*Plan, Home) error) error {
	p.InUse = current
	homes := slices.Clone(p.Homes)
	if len(homes) == 0 || p.Reach != Connected && !slices.Contains(homes, current) {
		homes = append(homes, current)
	}
	isCurrent := func(h Home) bool { return h.Dir == current.Dir }
	homes = slices.DeleteFunc(homes, func(h Home) bool { return h.isGone() && !isCurrent(h) })

	p.Homes, p.SkillsDir = homes, ""
	if p.Remove {
		p.Homes = nil
		if current.Named && p.Reach == Current {
			p.Homes = slices.DeleteFunc(slices.Clone(homes), isCurrent)
			homes = slices.DeleteFunc(homes, func(h Home) bool { return !isCurrent(h) })
		}
		p.planned = filesOf(p.Homes, plan) // what a home shares with one that stays is left as it is
	}
	for _, h := range homes {
		if err := plan(p, h); err != nil {
			return err
		}
	}
	return nil
}

func filesOf(homes []Home, plan func(*Plan, Home) error) []string {
	trial := &Plan{Remove: true}
	for _, h := range homes {
		_ = plan(trial, h) // a fault there does not concern this removal
	}
	return trial.planned
}

// IsFirstVisit is false for a file or folder that was planned already, be it under another name.
func (p *Plan) IsFirstVisit(path string) bool {
	if slices.ContainsFunc(p.planned, func(planned string) bool { return files.LeadToSame(planned, path) }) {
		return false
	}
	p.planned = append(p.planned, path)
	return true
}
