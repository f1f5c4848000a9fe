package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/text"
)

// HostNames lists the hosts that retro can connect.
func HostNames() (names []string) {
	for _, h := range hooks.Hosts {
		names = append(names, h.Name)
	}
	return names
}

// present reports whether a host's program or its own files are on this machine.
func present(h *host.Host) bool {
	if _, err := exec.LookPath(h.Name); err == nil {
		return true
	}
	// retro's own folder lies in DSH's by default, and proves nothing.
	entries, err := os.ReadDir(h.Dir())
	return err == nil && (len(entries) != 1 || entries[0].Name() != "retro")
}

// program returns the path that hosts should run: the one on PATH if it is this
// program, because a package manager keeps that link across upgrades.
func program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(self), "/"), func(dir string) bool { return strings.HasPrefix(dir, "go-build") }) {
		return "", errors.New("this retro is a temporary build from \"go run\", which hosts could not start later\ninstall it with \"go install ./cmd/retro\", then run \"retro install\"")
	}
	if onPath, err := exec.LookPath("retro"); err == nil && filepath.IsAbs(onPath) && files.Same(self, onPath) {
		return onPath, nil
	}
	return self, nil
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
	Host    string   `json:"host"`
	Title   string   `json:"title"`
	Changed []string `json:"changed"`
	Diff    string   `json:"diff,omitempty"`
	Advice  []string `json:"advice"`
	// ByHand lists the steps that retro could not do.
	ByHand []string `json:"byHand"`
}

// plan works out one host's changes. old is nil for a host that is not connected.
func (a App) plan(h *host.Host, old *setup.Connection, in Install) (*setup.Plan, error) {
	p := &setup.Plan{Root: a.Root, Remove: in.Remove, Readable: []string{a.Root.Checklists()}}
	if old != nil {
		p.Connection = old.Clone()
	}
	if p.Profiles = in.Profiles; h.SkillsDir != nil {
		p.SkillsDir = h.SkillsDir()
	}
	if !in.Remove {
		set, err := settings.Load(a.Root)
		if err != nil {
			return nil, err
		}
		p.Lang = set.Lang()
		if folder, _ := checklist.Find(a.Root, set.ChecklistDir); folder != nil && folder.Dir != a.Root.Checklists() {
			p.Readable = append(p.Readable, folder.Dir)
		}
		if p.Program, err = program(); err != nil {
			return nil, err
		}
	}
	return p, h.Plan(p)
}

// Install connects or disconnects hosts. Every file is parsed before any is written.
func (a App) Install(in Install) ([]Installed, error) {
	for _, name := range in.Hosts {
		if !slices.Contains(HostNames(), name) {
			return nil, fmt.Errorf("unknown host %q%s", name, cmp.Or(text.Suggest(name, HostNames()), "; the hosts are "+strings.Join(HostNames(), ", ")))
		}
	}
	connections, err := setup.ReadConnections(a.Root)
	if err != nil {
		return nil, err
	}
	hosts := chooseHosts(in.Hosts, connections)
	if !in.Remove {
		if _, err := program(); err != nil {
			return nil, err
		}
		if len(hosts) == 0 {
			titles := hooks.ListHosts(func(h *host.Host) string { return h.Title }, "and")
			return nil, fmt.Errorf("found none of %s\nname one to set it up anyway: retro install %s", titles, strings.Join(HostNames(), "|"))
		}
	}
	plans := make([]*setup.Plan, len(hosts))
	for i, h := range hosts {
		if plans[i], err = a.plan(h, connections[h.Name], in); err != nil {
			return nil, err
		}
	}
	results := []Installed{}
	for i, h := range hosts {
		result := describe(h, plans[i])
		if in.DryRun {
			result.preview(plans[i])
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
func chooseHosts(names []string, connections setup.Connections) (chosen []*host.Host) {
	for _, h := range hooks.Hosts {
		wanted := slices.Contains(names, h.Name)
		if len(names) == 0 {
			wanted = connections[h.Name] != nil || present(h)
		}
		if wanted {
			chosen = append(chosen, h)
		}
	}
	return chosen
}

func describe(h *host.Host, p *setup.Plan) Installed {
	result := Installed{Host: h.Name, Title: h.Title, Changed: []string{}, Advice: []string{}, ByHand: []string{}}
	for _, advice := range p.Advice {
		result.Advice = append(result.Advice, advice.String())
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
			result.ByHand = append(result.ByHand, fmt.Sprintf("could not run %q (%v)\n%s", step.Command, err, step.ByHand))
		} else {
			result.Changed = append(result.Changed, step.Command)
		}
	}
	if p.Remove {
		return a.disconnect(h, p, connections)
	}
	wanted, err := a.linkedSkills()
	if err != nil || p.SkillsDir == "" {
		return err
	}
	links, err := setup.Link(a.Root, p.SkillsDir, a.wantedIn(p.SkillsDir, wanted))
	for _, name := range links.Foreign {
		result.Advice = append(result.Advice, filepath.Join(p.SkillsDir, name)+" is not retro's, so it was left alone and that skill is not linked")
	}
	if len(links.Missing) > 0 {
		result.Changed = append(result.Changed, p.SkillsDir)
	}
	return err
}

func (a App) disconnect(h *host.Host, p *setup.Plan, connections setup.Connections) error {
	if p.StillInUse != nil && p.StillInUse() {
		return nil
	}
	if p.SkillsDir != "" {
		if _, err := setup.Link(a.Root, p.SkillsDir, a.wantedIn(p.SkillsDir, nil)); err != nil {
			return err
		}
	}
	if err := p.RemoveOwn(); err != nil || connections[h.Name] == nil {
		return err
	}
	delete(connections, h.Name)
	return connections.Save(a.Root)
}
