package app

import (
	"cmp"
	"errors"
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
func HostNames() []string { return namesOf(hostskills.Targets()) }

func namesOf(hosts []*host.Host) (names []string) {
	for _, h := range hosts {
		names = append(names, h.Name)
	}
	return names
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
	// Switches is true if the host was connected and is no longer, or the other way round. That may change none of its files.
	Switches bool `json:"-"`
}

// plan fills in p with one host's changes.
func (a App) plan(m *hostskills.Machine, h *host.Host, p *setup.Plan) (*setup.Plan, error) {
	p.Root, p.Windows, p.Readable = a.Root, runtime.GOOS == "windows", []string{a.Root.Checklists()}
	p.WhoWouldOffer, p.LearnFiles = m.WhoWouldOfferLearnSkill, hostskills.LearnFiles()
	if old, profiles := m.Connections[h.Name], p.Profiles; old != nil {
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

// Install connects or disconnects hosts.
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
	if len(in.Profiles) > 0 && !slices.ContainsFunc(hosts, func(h *host.Host) bool { return h.HasProfiles }) {
		return nil, words.Error("hostskills.profile-is-not-for", strings.Join(namesOf(hosts), ", "))
	}
	if in.Remove {
		return a.disconnectAll(in, hosts)
	}
	return a.connectAll(in, hosts)
}

func (a App) planInstall(m *hostskills.Machine, in Install, h *host.Host, together []*host.Host) (*setup.Plan, Installed, error) {
	p := &setup.Plan{Remove: in.Remove, OthersSkillsDirs: skillsDirsOfOthers(together, m.Connections)}
	if len(in.Hosts) == 0 {
		p.Reach = setup.Every
	}
	if h.HasProfiles {
		p.Profiles = in.Profiles
	}
	if _, err := a.plan(m, h, p); err != nil {
		return nil, Installed{}, err
	}
	result := describe(h, p)
	if wasConnected := m.Connections[h.Name] != nil; h == hostskills.Agents { // links are all that it has
		result.Switches = in.Remove == wasConnected
	}
	if in.DryRun {
		if result.preview(p); result.Switches {
			result.Changed = append(result.Changed, p.SkillsDir)
		}
	}
	return p, result, nil
}

// connectAll parses every file before it writes any. It links last, because each host has a say in the others' folders.
func (a App) connectAll(in Install, hosts []*host.Host) (results []Installed, err error) {
	m, _ := hostskills.Look(a.Root) // doctor reports a ledger that is spoilt
	m.Connecting = hosts
	plans := make([]*setup.Plan, len(hosts))
	results = make([]Installed, len(hosts))
	for i, h := range hosts {
		if plans[i], results[i], err = a.planInstall(m, in, h, hosts); err != nil {
			return nil, err
		}
	}
	if in.DryRun {
		return results, nil
	}
	for i, h := range hosts {
		if err = a.carryOut(h, plans[i], m.Connections, &results[i]); err != nil {
			results = results[:i+1]
			break
		}
	}
	return results, errors.Join(err, a.link(results))
}

// disconnectAll goes on past a host that it cannot disconnect.
func (a App) disconnectAll(in Install, hosts []*host.Host) (results []Installed, failed error) {
	results = []Installed{}
	m, _ := hostskills.Look(a.Root) // doctor reports a ledger that is spoilt
	hosts = slices.DeleteFunc(hosts, func(h *host.Host) bool {
		_, _, err := a.planInstall(m, in, h, nil)
		failed = errors.Join(failed, err)
		return err != nil
	})
	if len(hosts) == 0 && failed != nil {
		return nil, failed
	}
	plans := make([]*setup.Plan, len(hosts))
	for i, h := range hosts {
		p, result, err := a.planInstall(m, in, h, hosts)
		if err != nil {
			return nil, err
		}
		plans[i], results = p, append(results, result)
	}
	if !in.DryRun {
		for i, h := range hosts {
			failed = errors.Join(failed, a.carryOut(h, plans[i], m.Connections, &results[i]))
		}
		failed = errors.Join(failed, a.settleLearnSkill(results))
	}
	if failed != nil {
		in.Hosts = namesOf(hosts)
	}
	return results, errors.Join(failed, a.putBack(in, results))
}

// chooseHosts returns the named hosts or, with no names, those that are connected or on this machine.
func (a App) chooseHosts(in Install, connections setup.Connections) (chosen []*host.Host) {
	for _, h := range hostskills.Targets() {
		wanted := slices.Contains(in.Hosts, h.Name)
		if len(in.Hosts) == 0 {
			// Links outlast a deleted store, and with it the record.
			hasLinks := in.Remove && h.SkillsDir != nil && len(setup.CheckLinks(a.Root, h.SkillsDir(), nil).Stale) > 0
			wanted = connections[h.Name] != nil || hostskills.IsHere(h) || hasLinks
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
	return p.RemoveOwn()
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
