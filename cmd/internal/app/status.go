package app

import (
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/export"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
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
	Strays      []words.Text       `json:"strays,omitempty"`
	Withheld    []Withheld         `json:"withheld,omitempty"`
	Invalid     []Withheld         `json:"invalid,omitempty"` // on main, and no host can use them; they do not count among Skills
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
	Name string     `json:"name"`
	Why  words.Text `json:"why"`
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
		if why := sk.Withheld(); !why.IsZero() {
			st.Withheld = append(st.Withheld, Withheld{name, why, adopted.LinksTo(v.Root, name)})
		}
		if !sk.Fault.IsZero() {
			st.Invalid = append(st.Invalid, Withheld{Name: name, Why: sk.Fault})
		}
		if name == checklist.Name || !sk.Fault.IsZero() {
			continue
		}
		if st.Skills++; !sk.Reviewed() {
			st.Unreviewed++
		}
	}
	byName := func(a, b Withheld) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(st.Withheld, byName)
	slices.SortFunc(st.Invalid, byName)
	st.Hosts, st.Distill = hostStatuses(v.Root), distillSuggestion(v, projectID)
	heard := slices.ContainsFunc(st.Hosts, func(h HostStatus) bool { return h.Connected || h.LastEvent != nil })
	if faults := v.Root.Logged(home.Fault, time.Now().Add(-week)); len(faults) > 0 {
		st.Faults, st.LastFault = len(faults), faults[len(faults)-1]
	}
	switch {
	case !st.Enabled:
		st.Next = nextEnable
	case st.Waiting+st.Unreviewed+len(st.Invalid) > 0:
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
