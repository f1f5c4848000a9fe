package app

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/export"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
	"github.com/retro/retro/skillgen"
)

// Step is the command that a person would best run next.
type Step string

const (
	nextEnable  Step = "retro set enabled=true"
	nextReview  Step = "retro review"
	nextImport  Step = "retro import"
	nextInstall Step = "retro install"
	nextAdopt   Step = "retro adopt"
	nextAudit   Step = "retro audit"
	nextPanel   Step = "retro ui"
)

// Status is every layer's number. What has no data is null, never zero.
type Status struct {
	Root    string `json:"root"`
	Enabled bool   `json:"enabled"`
	Totals
	Skills      int                `json:"skills"`
	Unreviewed  int                `json:"unreviewed"`
	Waiting     int                `json:"waiting"`
	Hosts       []HostStatus       `json:"hosts"`
	Faults      int                `json:"faults"` // in the last seven days
	LastFault   string             `json:"lastFault,omitempty"`
	Strays      []string           `json:"strays,omitempty"`
	Withheld    []Withheld         `json:"withheld,omitempty"`
	Local       []export.LocalFile `json:"local,omitempty"`
	Kept        []string           `json:"kept,omitempty"` // the folders that hold what git did not have when a skill went
	Conventions *Conventions       `json:"conventions"`
	Remote      string             `json:"remote,omitempty"` // the URL of the first of Remotes
	Remotes     []store.Remote     `json:"remotes,omitempty"`
	LastSync    *time.Time         `json:"lastSync"`
	Next        Step               `json:"next"`
	Distill     Step               `json:"distill,omitempty"`   // set if there is enough to gain
	Adoptable   int                `json:"adoptable,omitempty"` // skills in the hosts' folders that the store could take over
}

// Withheld is a live skill that hosts do not get until it is reviewed.
type Withheld struct {
	Name string `json:"name"`
	Why  string `json:"why"`
	// StillAt lists the places that it was adopted from, where it stays linked.
	StillAt []string `json:"stillAt,omitempty"`
}

const week = 7 * 24 * time.Hour

func optional(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

func statusOf(v *review.View, projectID string) Status {
	st := Status{
		Root: string(v.Root), Enabled: v.Settings.Enabled, Totals: totalsOf(v, projectID), Waiting: len(queueOf(v, projectID, OnlyProposals)),
		Conventions: conventionsOf(v.Root, v.Settings), Remote: firstURL(v.Team().Remotes), Remotes: v.Team().Remotes, LastSync: optional(team.LastSync(v.Root)),
	}
	st.Strays, st.Local, st.Kept = v.Copies.Troubles(), v.Copies.Local(), v.Copies.Kept()
	for name, sk := range v.Skills() {
		if !sk.Live() || !appliesIn(v, sk.Scope, projectID) {
			continue
		}
		if why := sk.Withheld(); why != "" {
			st.Withheld = append(st.Withheld, Withheld{name, why, adopted.LinksTo(v.Root, name)})
		}
		if name == checklist.Name {
			continue
		}
		if st.Skills++; !sk.Reviewed() {
			st.Unreviewed++
		}
	}
	slices.SortFunc(st.Withheld, func(a, b Withheld) int { return strings.Compare(a.Name, b.Name) })
	st.Hosts, st.Distill = hostStatuses(v.Root), distillSuggestion(v, projectID)
	heard := slices.ContainsFunc(st.Hosts, func(h HostStatus) bool { return h.Connected || h.LastEvent != nil })
	if faults := v.Root.Logged(home.Fault, time.Now().Add(-week)); len(faults) > 0 {
		st.Faults, st.LastFault = len(faults), faults[len(faults)-1]
	}
	switch {
	case !st.Enabled:
		st.Next = nextEnable
	case st.Waiting+st.Unreviewed > 0:
		st.Next = nextReview
	case st.Calls == 0 && !heard:
		st.Next = nextImport
	case !heard:
		st.Next = nextInstall
	case st.Conventions != nil && st.Conventions.Lapsed:
		st.Next = nextAudit
	default:
		st.Next = nextPanel
	}
	return st
}

// Status returns the state of every layer.
func (a App) Status(project string) (Status, error) {
	st, err := read(a, func(v *review.View) (Status, error) { return statusOf(v, a.filter(v, project)), nil })
	if st.Adoptable = a.countAdoptable(); st.Adoptable > 0 && st.Next == nextPanel {
		st.Next = nextAdopt
	}
	return st, err
}

// Snapshot is all that the panel's pages list.
type Snapshot struct {
	Status     Status           `json:"status"`
	Language   string           `json:"language"`
	Projects   []Count          `json:"projects"` // with their sessions
	Categories []Count          `json:"categories"`
	Trend      []Count          `json:"trend"` // failures by day
	Top        []Pitfall        `json:"topPitfalls"`
	Recent     []Pitfall        `json:"recentPitfalls"`
	Flows      []Flow           `json:"flows"`
	Digest     Digest           `json:"digest"`
	Queue      []Proposal       `json:"queue"`
	Skills     []Skill          `json:"skills"`
	Restorable []string         `json:"restorable"`
	Audit      []AuditRow       `json:"audit"`
	Settings   []settings.Entry `json:"settings"`
}

const panelRows = 8

// Snapshot returns the panel's data. lang words what the language setting leaves open.
func (a App) Snapshot(project, lang string) (Snapshot, error) {
	return read(a, func(v *review.View) (Snapshot, error) {
		id := a.filter(v, project)
		sessions, days := map[string]int{}, map[string]int{}
		for _, p := range v.Knowledge().Projects {
			sessions[p.ID] = p.Sessions
		}
		for _, p := range projectsOf(v, id) {
			for day, n := range p.Days {
				days[day] += n
			}
		}
		snap := Snapshot{
			Status: statusOf(v, id), Language: v.Settings.Language, Projects: sortedCounts(sessions), Categories: categoriesOf(v, id), Trend: sortedCounts(days),
			Queue: queueOf(v, id, WithUnreviewed), Skills: skillsOf(v, id), Restorable: append([]string{}, v.Restorable()...),
			Audit: first(auditRows(v.Root, time.Now().Add(-week)), 200), Settings: v.Settings.Entries(),
		}
		slices.SortFunc(snap.Trend, func(a, b Count) int { return strings.Compare(a.Name, b.Name) })
		snap.Flows = first(slices.DeleteFunc(flowsOf(v, id), func(f Flow) bool {
			worthShowing := len(f.Commands) > 0 || f.Count >= v.Settings.FlowThreshold
			return f.Skeleton == "" || !worthShowing
		}), 200)
		slices.SortStableFunc(snap.Flows, func(a, b Flow) int { return min(len(b.Commands), 1) - min(len(a.Commands), 1) })
		snap.Flows = first(snap.Flows, panelRows)
		policy, lessons := v.Policy(), ranked(v, id, teaching(v), math.MaxInt)
		if v.Settings.Language == "auto" {
			policy.Lang = text.Lang(cmp.Or(lang, string(policy.Lang)))
		}
		snap.Top, snap.Recent = []Pitfall{}, []Pitfall{}
		for _, p := range first(lessons, panelRows) {
			snap.Top = append(snap.Top, pitfallOf(p, policy))
		}
		slices.SortStableFunc(lessons, func(a, b *skillgen.Pitfall) int { return cmp.Compare(b.Last, a.Last) })
		for _, p := range first(lessons, panelRows) {
			snap.Recent = append(snap.Recent, pitfallOf(p, policy))
		}
		if id = a.project(v, project); project == "" && sessions[id] == 0 && len(snap.Projects) > 0 {
			id = snap.Projects[0].Name
		}
		var err error
		snap.Digest, err = a.digestOf(v, id)
		return snap, err
	})
}
