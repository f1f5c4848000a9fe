package app

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/team"
	"github.com/retro/retro/skillgen"
)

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
	Doubts     []Doubted        `json:"doubts,omitempty"` // in hand edits, which they keep out of git
	Syncs      []team.Standing  `json:"syncs"`
	Head       repo.Hash        `json:"head"` // of main, so that any change to a live skill changes the snapshot
}

// Doubted is a skill with what looks like secrets in it.
type Doubted struct {
	Name   string  `json:"name"`
	Doubts []Doubt `json:"doubts"`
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
			Audit: auditRows(v.Root, time.Now().Add(-week)), Flows: commonestFlows(v, id), Settings: v.Settings.Entries(),
			Syncs: team.Standings(v.View, v.Root),
		}
		slices.SortFunc(snap.Trend, func(a, b Count) int { return strings.Compare(a.Name, b.Name) })
		for _, last := range v.Log(1) {
			snap.Head = last.Commit
		}
		for _, held := range v.Copies.Doubts(v.View) {
			snap.Doubts = append(snap.Doubts, Doubted{held.Name, doubtsOf(held)})
		}
		policy, lessons := v.Policy(), ranked(v, id, teaching(v), math.MaxInt)
		policy.Lang = readersLang(v, lang)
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

// readersLang is the language that is set, or with "auto" the reader's own.
func readersLang(v *review.View, own string) text.Lang {
	if v.Settings.Language == "auto" && own != "" {
		return text.Lang(own)
	}
	return v.Settings.Lang()
}

// commonestFlows lists each run of commands once, whatever tools went with it, and then the flows that have only tools.
func commonestFlows(v *review.View, projectID string) []Flow {
	flows, listedAt := []Flow{}, map[string]int{}
	for _, f := range flowsOf(v, projectID) {
		hasCommands, key := len(f.Commands) > 0, f.Project+"\n"+strings.Join(f.Commands, "\n")
		switch at, isListed := listedAt[key]; {
		case f.Skeleton == "" || !hasCommands && f.Count < v.Settings.FlowThreshold:
		case hasCommands && isListed:
			flows[at].Count += f.Count
		default:
			listedAt[key], flows = len(flows), append(flows, f)
		}
	}
	slices.SortStableFunc(flows, func(a, b Flow) int {
		return cmp.Or(min(len(b.Commands), 1)-min(len(a.Commands), 1), b.Count-a.Count)
	})
	flows = first(flows, panelRows)
	for i, f := range flows {
		flows[i].Skill = v.LiveSkillOfFlow(f.Skeleton, f.Project)
	}
	return flows
}
