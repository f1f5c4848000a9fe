package app

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/text"
)

// HostStatus is whether a host is connected and still sending events.
type HostStatus struct {
	Name      string     `json:"name"`
	Connected bool       `json:"connected"`
	LastEvent *time.Time `json:"lastEvent"`
}

func hostStatuses(root home.Root) (statuses []HostStatus) {
	connections, _ := setup.ReadConnections(root)
	last := hooks.LastEvents(root)
	for _, h := range hooks.Hosts {
		statuses = append(statuses, HostStatus{Name: h.Name, Connected: connections[h.Name] != nil, LastEvent: optional(last[h.Name])})
	}
	return statuses
}

// hosts checks each host, and that it links to the wanted skills.
func (d *doctor) hosts(wanted []string) {
	connections, err := setup.ReadConnections(d.Root)
	if err != nil {
		d.say("hosts", Problem, "", "%v", err)
	}
	last := hooks.LastEvents(d.Root)
	for _, h := range hooks.Hosts {
		d.host(h, connections[h.Name], optional(last[h.Name]), wanted)
	}
}

func (d *doctor) host(h *host.Host, connection *setup.Connection, last *time.Time, wanted []string) {
	var health host.Health
	if h.Diagnose != nil {
		health = h.Diagnose()
	}
	install := "retro install " + h.Name
	if connection == nil {
		switch {
		case health.ConnectedBy != "":
			d.say(h.Name, Sound, "", "connected by %s; last event: %s", health.ConnectedBy, Ago(last))
		case present(h):
			d.say(h.Name, Notice, install, "%s is here, but not connected; last event: %s", h.Title, Ago(last))
		default:
			d.say(h.Name, Notice, "", "%s was not found, and is not connected", h.Title)
		}
		return
	}
	// Whatever installing again would change is amiss.
	plan, err := d.plan(h, connection, Install{Profiles: connection.Profiles})
	switch {
	case err != nil:
		d.say(h.Name, Problem, install, "%s", firstLine(err))
		return
	case plan.Program != connection.Program:
		d.say(h.Name, Problem, install, "retro has moved: the host runs %s, and this is %s", connection.Program, plan.Program)
	case len(plan.Steps) > 0:
		d.say(h.Name, Problem, install, "not connected: %s (%s)", plan.Steps[0].Reason, plan.Steps[0].Command)
	case len(plan.Changes) > 0 && filepath.Base(filepath.Dir(plan.Changes[0].Path)) == setup.LearnSkill:
		d.say(h.Name, Problem, install, "the skill %s is missing, or is of another version or language", filepath.Dir(plan.Changes[0].Path))
	case len(plan.Changes) > 0:
		d.say(h.Name, Problem, install, "not fully connected: %s is missing retro's entries, or has those of another version", plan.Changes[0].Path)
	case last == nil && health.Awaits != nil:
		d.say(h.Name, Notice, health.Awaits.Command, "connected; last event: never. %s", health.Awaits.Text)
	case last == nil || time.Since(*last) > week:
		d.say(h.Name, Notice, "", "connected; last event: %s", Ago(last))
	default:
		d.say(h.Name, Sound, "", "connected; last event: %s", Ago(last))
	}
	for _, advice := range plan.Advice {
		if advice.IsConflict() {
			d.say(h.Name, Problem, advice.Removal, "%s", advice.Text)
		}
	}
	if connection.SkillsDir != "" {
		d.links(h, connection, wanted)
	}
}

func (d *doctor) links(h *host.Host, connection *setup.Connection, wanted []string) {
	wanted = d.wantedIn(connection.SkillsDir, wanted)
	links := setup.CheckLinks(d.Root, connection.SkillsDir, wanted)
	for _, name := range links.Foreign {
		d.say(h.Name, Notice, "", "%s is not retro's, so it was left alone; rename it to get retro's skill of that name", filepath.Join(connection.SkillsDir, name))
	}
	if wrong := slices.Concat(links.Missing, links.Stale); len(wrong) > 0 {
		d.say(h.Name, Problem, "retro doctor --fix", "%s is out of date for %s", connection.SkillsDir, strings.Join(first(wrong, 5), ", "))
	} else {
		d.say(h.Name, Sound, "", "%s in %s", text.Count(len(wanted)-len(links.Foreign), "machine-wide skill"), connection.SkillsDir)
	}
}
