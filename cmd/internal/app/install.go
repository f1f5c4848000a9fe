package app

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retro/retro/cmd/internal/hostskills"
	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/words"
)

// HostNames lists the hosts that retro can connect.
func HostNames() (names []string) {
	for _, h := range hostskills.Targets() {
		names = append(names, h.Name)
	}
	return names
}

// present reports whether a host's program or its own files are on this machine.
func present(h *host.Host) bool {
	if h == hostskills.Agents {
		return len(hostskills.AgentsHere()) > 0
	}
	if _, err := exec.LookPath(h.Name); err == nil {
		return true
	}
	// retro's own folder lies in DSH's by default, and proves nothing.
	entries, err := os.ReadDir(h.Dir())
	return err == nil && (len(entries) != 1 || entries[0].Name() != "retro")
}

// Install says which hosts to connect or disconnect.
type Install struct {
	Hosts    []string
	Profiles []string
	Remove   bool
	DryRun   bool
}

// Installed is what was, or would be, changed for one host.
type Installed struct {
	Host    string       `json:"host"`
	Title   string       `json:"title"`
	Changed []string     `json:"changed"`
	Diff    string       `json:"diff,omitempty"`
	Advice  []words.Text `json:"advice"`
	// ByHand lists the steps that retro could not do.
	ByHand []words.Text `json:"byHand"`
	// Blocked is true if the advice names something of the user's that keeps retro from working.
	Blocked bool `json:"blocked,omitempty"`
}

// plan fills in p with one host's changes. old is nil for a host that is not connected.
func (a App) plan(h *host.Host, old *setup.Connection, p *setup.Plan) (*setup.Plan, error) {
	p.Root, p.Windows, p.Readable = a.Root, runtime.GOOS == "windows", []string{a.Root.Checklists()}
	p.IsOfferedToModels = hostskills.IsReadByOtherAgents
	if profiles := p.Profiles; old != nil {
		p.Connection = old.Clone()
		p.Profiles = profiles
	}
	if !p.Remove {
		set, err := settings.Load(a.Root)
		if err != nil {
			return nil, err
		}
		p.Lang = set.Lang()
		if folder, _ := checklist.Find(a.Root, set.ChecklistDir); folder != nil && folder.Dir != a.Root.Checklists() {
			p.Readable = append(p.Readable, folder.Dir)
		}
		if p.Program, err = program(p.Program); err != nil {
			return nil, err
		}
	}
	err := h.Plan(p)
	if h.SkillsDir != nil && len(p.Homes) == 0 {
		p.SkillsDir = h.SkillsDir()
	}
	if runsRetro := h != hostskills.Agents && !p.Remove; runsRetro && mayGoWithUpgrade(p.Program) {
		p.Advise(words.Of("app.named-version-nothing-on", p.Program))
	}
	return p, err
}

// skillsDirsOfOthers lists the folders of the connected hosts that are not among those given.
func skillsDirsOfOthers(hosts []*host.Host, connections setup.Connections) (dirs []string) {
	for _, h := range hooks.Hosts {
		switch c := connections[h.Name]; {
		case c == nil || slices.Contains(hosts, h):
		case h.SkillsDir == nil:
			dirs = append(dirs, filepath.Join(h.Dir(), "skills"))
		default:
			dirs = append(dirs, c.SkillsDirs()...)
		}
	}
	return dirs
}

// Install connects or disconnects hosts. Every file is parsed before any is written.
func (a App) Install(in Install) ([]Installed, error) {
	for _, name := range in.Hosts {
		if !slices.Contains(HostNames(), name) {
			return nil, words.Error("app.unknown-host", name, cmp.Or(words.Suggest(name, HostNames()), words.Of("app.hosts", strings.Join(HostNames(), ", "))))
		}
	}
	connections, err := setup.ReadConnections(a.Root)
	if err != nil {
		return nil, err
	}
	hosts := a.chooseHosts(in, connections)
	if !in.Remove {
		if _, err := program(""); err != nil {
			return nil, err
		}
		if len(hosts) == 0 {
			titles := hooks.ListHosts(func(h *host.Host) string { return h.Title }, "and")
			return nil, words.Error("app.found-none-name-one", titles, strings.Join(HostNames(), "|"))
		}
	}
	plans := make([]*setup.Plan, len(hosts))
	for i, h := range hosts {
		p := &setup.Plan{Remove: in.Remove, OthersSkillsDirs: skillsDirsOfOthers(hosts, connections)}
		if p.Profiles = in.Profiles; len(in.Hosts) == 0 {
			p.Reach = setup.Every
		}
		if plans[i], err = a.plan(h, connections[h.Name], p); err != nil {
			return nil, err
		}
	}
	results := []Installed{}
	for i, h := range hosts {
		result := describe(h, plans[i])
		if in.DryRun {
			result.preview(plans[i])
			if h == hostskills.Agents && in.Remove == (connections[h.Name] != nil) { // links are all that it has
				result.Changed = append(result.Changed, plans[i].SkillsDir)
			}
		} else {
			err = a.carryOut(h, plans[i], connections, &result)
		}
		if results = append(results, result); err != nil {
			break
		}
	}
	if in.Remove && err == nil {
		err = a.putBack(in, results)
	}
	return results, err
}

// chooseHosts returns the named hosts or, with no names, those that are connected or on this machine.
func (a App) chooseHosts(in Install, connections setup.Connections) (chosen []*host.Host) {
	for _, h := range hostskills.Targets() {
		wanted := slices.Contains(in.Hosts, h.Name)
		if len(in.Hosts) == 0 {
			// Links outlast a deleted store, and with it the record.
			hasLinks := in.Remove && h.SkillsDir != nil && len(setup.CheckLinks(a.Root, h.SkillsDir(), nil).Stale) > 0
			wanted = connections[h.Name] != nil || present(h) || hasLinks
		}
		if wanted {
			chosen = append(chosen, h)
		}
	}
	return chosen
}

func describe(h *host.Host, p *setup.Plan) Installed {
	result := Installed{Host: h.Name, Title: h.Title, Changed: []string{}, Advice: []words.Text{}, ByHand: []words.Text{}}
	for _, advice := range p.Advice {
		result.Advice = append(result.Advice, advice.Wording())
		result.Blocked = result.Blocked || advice.IsConflict()
	}
	for _, c := range p.Changes {
		path := c.Path
		if c.WhollyOurs {
			path = filepath.Dir(path)
		}
		isListed := func(listed string) bool { return path == listed || c.WhollyOurs && filepath.Dir(path) == listed }
		if !slices.ContainsFunc(result.Changed, isListed) {
			result.Changed = append(result.Changed, path)
		}
	}
	return result
}

// preview adds what a dry run shows: the diff of the host's own files, and the commands that would run.
func (result *Installed) preview(p *setup.Plan) {
	var diff strings.Builder
	for _, c := range p.Changes {
		if c.WhollyOurs {
			continue
		}
		for line := range strings.Lines(udiff.Unified(c.Path, c.Path, string(c.Before), string(c.After))) {
			if line[0] == ' ' { // the lines around a change may hold the user's keys
				line = redact.Text(line)
			}
			diff.WriteString(line)
		}
	}
	result.Diff = diff.String()
	for _, step := range p.Steps {
		result.Changed = append(result.Changed, step.Command)
	}
}

func (a App) carryOut(h *host.Host, p *setup.Plan, connections setup.Connections, result *Installed) error {
	// The record comes first, so that a kill leaves nothing that uninstall does not know of.
	if !p.Remove {
		connections[h.Name] = &p.Connection
		if err := connections.Save(a.Root); err != nil {
			return err
		}
	}
	for _, change := range p.Changes {
		if err := change.Apply(); err != nil {
			return err
		}
	}
	for _, step := range p.Steps {
		if err := step.Run(); err != nil {
			result.ByHand = append(result.ByHand, words.Of("app.could-not-run", step.Command, err, step.ByHand))
		} else {
			result.Changed = append(result.Changed, step.Command)
		}
	}
	if p.Remove {
		return a.disconnect(h, p, connections, result)
	}
	return errors.Join(p.RemoveOwn(), a.link(p.SkillsDirs(), result))
}

func (a App) disconnect(h *host.Host, p *setup.Plan, connections setup.Connections, result *Installed) error {
	if p.StillInUse != nil && p.StillInUse() {
		return nil
	}
	m, _ := hostskills.Look(a.Root) // while the record still names its folders
	left, wasConnected := connections[h.Name].SkillsDirs(), connections[h.Name] != nil
	if h.SkillsDir != nil {
		left = append(left, h.SkillsDir())
	}
	if delete(connections, h.Name); len(p.Homes) > 0 {
		connections[h.Name] = &p.Connection
	}
	m.Connections = connections
	if err := a.unlink(m, left, result); err != nil {
		return err
	}
	if err := p.RemoveOwn(); err != nil || !wasConnected {
		return err
	}
	return connections.Save(a.Root)
}
