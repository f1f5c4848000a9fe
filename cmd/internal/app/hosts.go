package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/cmd/internal/hostskills"
	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/words"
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
func (d *doctor) hosts(skills []hostskills.Skill) {
	connections, err := setup.ReadConnections(d.Root)
	if err != nil {
		d.say("hosts", Problem, "", "common.whole", err)
	}
	m, _ := hostskills.Look(d.Root) // its faults are reported with the adopted skills
	last, layout := hooks.LastEvents(d.Root), m.Lay(skills)
	for _, h := range hostskills.Targets() {
		switch connection := connections[h.Name]; {
		case h != hostskills.Agents && connection == nil:
			d.unconnected(h, optional(last[h.Name]))
		case h != hostskills.Agents:
			d.connected(m, h, optional(last[h.Name]))
		case connection == nil && hostskills.IsHere(h):
			d.say(h.Name, Notice, installCommand(h), "app.not-connected-no-skills", strings.Join(hostskills.AgentsHere(), ", "))
		}
		for _, dir := range connections[h.Name].SkillsDirs() {
			d.links(h, dir, layout.Wanted[m.At(dir)], layout.Omitted[m.At(dir)])
		}
	}
}

func installCommand(h *host.Host) string { return "retro install " + h.Name }

func (d *doctor) unconnected(h *host.Host, last *time.Time) {
	var health host.Health
	if h.Diagnose != nil {
		health = h.Diagnose()
	}
	switch {
	case !health.ConnectedBy.IsZero():
		d.say(h.Name, Sound, "", "app.connected-last-event", health.ConnectedBy, Ago(last))
	case hostskills.IsHere(h):
		d.say(h.Name, Notice, installCommand(h), "app.here-but-not-connected", h.Title, Ago(last))
	default:
		d.say(h.Name, Notice, "", "app.not-found-not-connected", h.Title)
	}
}

// connected plans to install again. Whatever that would change is amiss.
func (d *doctor) connected(m *hostskills.Machine, h *host.Host, last *time.Time) {
	connection := m.Connections[h.Name]
	plan, err := d.plan(m, h, &setup.Plan{Reach: setup.Connected, Connection: setup.Connection{Profiles: connection.Profiles}})
	if err != nil {
		d.say(h.Name, Problem, "", "hostskills.mend-by-hand", firstLine(err)) // an install would refuse for the same reason
		return
	}
	fault := faultIn(plan, connection)
	if !fault.IsZero() {
		d.say(h.Name, Problem, installCommand(h), "common.whole", fault)
	} else if !slices.ContainsFunc(plan.Advice, setup.Advice.IsConflict) {
		d.events(h, plan, last)
	}
	for _, advice := range plan.Advice {
		if advice.IsConflict() {
			d.say(h.Name, Problem, advice.Removal, "common.whole", advice.Text)
		}
	}
	for _, change := range plan.Changes {
		if change.IsOptional && fault.IsZero() {
			d.say(h.Name, Notice, installCommand(h), "common.whole", change.Reason)
		}
	}
	isConnectedHere := slices.ContainsFunc(connection.Homes, func(home setup.Home) bool { return home.Dir == h.Dir() })
	if isUsed := plan.InUse.Named || files.Exists(plan.InUse.Dir); isUsed && len(connection.Homes) > 0 && !isConnectedHere {
		d.say(h.Name, Notice, installCommand(h), "app.not-connected", h.Title, h.Dir())
	}
}

// faultIn says what keeps a connection from working as it should, if anything does.
func faultIn(plan *setup.Plan, connection *setup.Connection) words.Text {
	needed := slices.DeleteFunc(slices.Clone(plan.Changes), func(c setup.FileEdit) bool { return c.IsOptional })
	explained := slices.IndexFunc(needed, func(c setup.FileEdit) bool { return !c.Reason.IsZero() })
	switch {
	case explained >= 0:
		return needed[explained].Reason
	case plan.Program != connection.Program:
		return words.Of("app.retro-moved-host-runs", connection.Program, plan.Program)
	case len(plan.Steps) > 0:
		return words.Of("app.not-connected-line", plan.Steps[0].Reason, plan.Steps[0].Command)
	case len(needed) == 0:
		return words.Text{}
	case filepath.Base(filepath.Dir(needed[0].Path)) == setup.LearnSkill:
		return words.Of("app.skill-missing-another-version", filepath.Dir(needed[0].Path))
	}
	return words.Of("app.not-fully-connected-missing", needed[0].Path)
}

// events reports on a host whose settings are as they should be.
func (d *doctor) events(h *host.Host, plan *setup.Plan, last *time.Time) {
	chores := slices.DeleteFunc(slices.Clone(plan.Advice), func(a setup.Advice) bool { return a.Chore == nil })
	for _, due := range chores {
		if hasFallenSilent := last != nil && !last.After(due.Chore.Since); hasFallenSilent {
			d.say(h.Name, Problem, due.Chore.Command, "app.no-event-since-hooks", due.Text)
		} else {
			d.say(h.Name, Notice, due.Chore.Command, "app.connected-last-event-line", Ago(last), due.Text)
		}
	}
	switch {
	case len(chores) > 0:
	case d.missedLatestSession(h, plan.HooksFile):
		d.say(h.Name, Problem, "", "app.session-sent-no-event", h.Title, plan.HooksFile)
	case last == nil || time.Since(*last) > week:
		d.say(h.Name, Notice, "", "app.connected-last-event-more", Ago(last))
	default:
		d.say(h.Name, Sound, "", "app.connected-last-event-more", Ago(last))
	}
}

func (d *doctor) links(h *host.Host, dir string, wanted []string, omitted []hostskills.Omission) {
	links := setup.CheckLinks(d.Root, dir, wanted)
	for _, line := range hostskills.Explain(dir, omitted) {
		d.say(h.Name, Notice, "", "common.whole", line)
	}
	if wrong := slices.Concat(links.Missing, links.Stale); len(wrong) > 0 {
		d.say(h.Name, Problem, fixCommand, "app.out-date", dir, strings.Join(first(wrong, 5), ", "))
	} else {
		d.say(h.Name, Sound, "", "app.in", words.Count(len(wanted), "machine-wide skill"), dir)
	}
}

// missedLatestSession notices what no plan can: the host itself has judged the file, and run none of its hooks.
func (d *doctor) missedLatestSession(h *host.Host, hooksFile string) bool {
	info, err := os.Stat(hooksFile)
	if set, _ := settings.Load(d.Root); err != nil || !set.Enabled {
		return false
	}
	session := history.LatestSession(d.Root, h)
	began := time.UnixMilli(session.Time)
	isNews := began.After(info.ModTime()) && time.Since(began) < week
	return isNews && !hooks.HeardStartOf(d.Root, session)
}
