package app

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
	"github.com/retro/retro/skillgen/classify"
)

// Pitfall is a signature within a project.
type Pitfall struct {
	Signature string         `json:"signature"`
	Category  string         `json:"category"`
	Project   string         `json:"project"`
	Command   string         `json:"command"`
	Count     int            `json:"count"`
	Sessions  int            `json:"sessions"`
	Fix       string         `json:"fix"`
	Head      string         `json:"head"` // the part of the command that fails, or the tool's name
	What      string         `json:"what"`
	Class     classify.Class `json:"class"`
	State     string         `json:"state,omitempty"` // held, healed or forgotten
	Last      time.Time      `json:"last"`
}

func pitfallOf(p *skillgen.Pitfall, policy skillgen.Policy) Pitfall {
	row := Pitfall{
		Signature: p.Signature, Category: p.Category(), Project: p.Project, Command: p.Command, Count: p.Count, Sessions: p.Sessions, Fix: p.Fix().String(),
		Head: cmp.Or(p.Head, strings.TrimPrefix(p.Tool(), "any"), "a tool"), What: p.Symptom(policy.Lang), Class: p.Kind().Class, Last: time.UnixMilli(p.Last),
	}
	if fix := p.Fix(); fix != nil {
		row.Head = fix.Wrong
	}
	switch {
	case policy.Refused(p.Signature, p.Project):
		row.State = "forgotten"
	case p.Healed():
		row.State = "healed"
	case p.Held():
		row.State = "held"
	}
	return row
}

// appliesIn reports whether a scope covers a project; "" stands for all projects.
func appliesIn(v *review.View, scope, projectID string) bool {
	return projectID == "" || v.Covers(scope, projectID)
}

func projectsOf(v *review.View, id string) map[string]*skillgen.Project {
	return v.Knowledge().Within(cmp.Or(id, skillgen.Global))
}

// ranked returns the pitfalls that keep accepts, by distinct sessions.
func ranked(v *review.View, projectID string, keep func(*skillgen.Pitfall) bool, n int) []*skillgen.Pitfall {
	var all []*skillgen.Pitfall
	for _, project := range projectsOf(v, projectID) {
		for _, p := range project.Pitfalls {
			if keep == nil || keep(p) {
				all = append(all, p)
			}
		}
	}
	return best(all, n, func(a, b *skillgen.Pitfall) int {
		if a.Sessions != b.Sessions || a.Count != b.Count {
			return cmp.Or(b.Sessions-a.Sessions, b.Count-a.Count)
		}
		return cmp.Or(strings.Compare(a.Signature, b.Signature), strings.Compare(a.Project, b.Project))
	})
}

// best returns the first n in order, without sorting the rest. It reuses list.
func best[T any](list []T, n int, order func(a, b T) int) []T {
	top := first(list, n)
	slices.SortFunc(top, order)
	for _, item := range list[len(top):] {
		if at, _ := slices.BinarySearchFunc(top, item, order); at < n {
			copy(top[at+1:], top[at:])
			top[at] = item
		}
	}
	return top
}

func rows(v *review.View, pitfalls []*skillgen.Pitfall) []Pitfall {
	out, policy := make([]Pitfall, len(pitfalls)), v.Policy()
	for i, p := range pitfalls {
		out[i] = pitfallOf(p, policy)
	}
	return out
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }

// teaching accepts the pitfalls that still carry a lesson.
func teaching(v *review.View) func(*skillgen.Pitfall) bool {
	refused := v.Policy().Refused
	return func(p *skillgen.Pitfall) bool {
		return p.Kind().Class == classify.Lesson && !p.Healed() && !refused(p.Signature, p.Project)
	}
}

// Pitfalls lists every pitfall, of one project or of all.
func (a App) Pitfalls(project string) ([]Pitfall, error) {
	return read(a, func(v *review.View) ([]Pitfall, error) {
		return rows(v, ranked(v, a.filter(v, project), nil, math.MaxInt)), nil
	})
}

// PitfallDetail is a pitfall with its evidence.
type PitfallDetail struct {
	Pitfall
	Hold    string            `json:"hold,omitempty"`
	Samples []skillgen.Sample `json:"samples"`
}

func detailOf(v *review.View, p *skillgen.Pitfall) PitfallDetail {
	detail := PitfallDetail{Pitfall: pitfallOf(p, v.Policy()), Samples: append([]skillgen.Sample{}, v.Samples(p)...)}
	if fix := p.Fix(); fix != nil {
		detail.Hold = string(fix.Hold)
	}
	return detail
}

// Pitfall returns one pitfall by its signature.
func (a App) Pitfall(signature, project string) (PitfallDetail, error) {
	return read(a, func(v *review.View) (PitfallDetail, error) {
		t, err := v.Find(signature, a.where(v, project))
		if err != nil {
			return PitfallDetail{}, err
		}
		return detailOf(v, v.Pitfalls(signature, t.Scope)[0]), nil
	})
}

// Flow is a skeleton within a project, with the commands that it most often ran.
type Flow struct {
	Skeleton string   `json:"skeleton"`
	Count    int      `json:"count"`
	Commands []string `json:"commands"`
	Project  string   `json:"project"`
	Skill    string   `json:"skill,omitempty"` // the live one that was made of it; only a snapshot says
}

func flowsOf(v *review.View, projectID string) []Flow {
	flows := []Flow{}
	for _, project := range projectsOf(v, projectID) {
		at := map[string]int{}
		for _, f := range project.FlowsOf(skillgen.Checking) {
			// Turns of one tool have no skeleton, and are told apart by their commands.
			key := cmp.Or(f.Skeleton, f.Key)
			if _, listed := at[key]; !listed {
				at[key], flows = len(flows), append(flows, Flow{Skeleton: f.Skeleton, Project: project.ID})
			}
			if row := &flows[at[key]]; len(row.Commands) == 0 {
				row.Commands = skillgen.Commands(f.Steps)
			}
			flows[at[key]].Count += f.Count
		}
	}
	slices.SortFunc(flows, func(a, b Flow) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Skeleton, b.Skeleton), strings.Compare(a.Project, b.Project), slices.Compare(a.Commands, b.Commands))
	})
	return flows
}

// Flows lists the skeletons that were seen.
func (a App) Flows(project string) ([]Flow, error) {
	return read(a, func(v *review.View) ([]Flow, error) { return flowsOf(v, a.filter(v, project)), nil })
}

// routinesOf lists the commands that recur, counted across skeletons.
func routinesOf(v *review.View, projectID string) []Flow {
	routines := []Flow{}
	for _, project := range projectsOf(v, projectID) {
		for _, r := range project.Routines(v.Settings.FlowThreshold) {
			routines = append(routines, Flow{Count: r.Count, Commands: skillgen.Commands(r.Steps), Project: project.ID})
		}
	}
	slices.SortStableFunc(routines, func(a, b Flow) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Project, b.Project)) })
	return routines
}

// Skill is a live skill with its effect.
type Skill struct {
	Name        string           `json:"name"`
	Description string           `json:"description"`
	Scope       string           `json:"scope"`
	Reviewed    bool             `json:"reviewed"`
	Shared      bool             `json:"shared"`
	Source      string           `json:"source"` // the remotes that it is one with, joined by ", "
	Origin      store.Origin     `json:"origin"`
	Promoted    time.Time        `json:"promoted"`
	Uses        int              `json:"uses"` // turns that loaded it or used its fix
	Effect      *skillgen.Effect `json:"effect,omitempty"`
	Fault       words.Text       `json:"fault,omitzero"`
	Withheld    words.Text       `json:"withheld,omitzero"` // why hosts do not get it until it is reviewed
	Triggers
	Activity
}

func skillOf(v *review.View, sk *store.Skill) Skill {
	row := Skill{
		Name: sk.Name, Description: sk.Description, Scope: v.Resolve(sk.Scope), Reviewed: sk.Reviewed(), Shared: sk.Shared(),
		Origin: cmp.Or(sk.Origin, store.Person), Promoted: time.UnixMilli(sk.Promoted), Fault: sk.Fault, Withheld: sk.Withheld(),
		Triggers: triggersOf(sk.Triggers()), Source: sourceOf(v, sk),
	}
	row.Effect, row.Uses = effectAndUses(v, sk)
	return row
}

func effectAndUses(v *review.View, sk *store.Skill) (effect *skillgen.Effect, uses int) {
	if sk.Lesson != "" {
		effect, uses = v.Knowledge().Effect(sk.Lesson, v.Resolve(sk.Scope), sk.Promoted)
	}
	if use := v.Knowledge().Uses[sk.Name]; use != nil {
		uses += use.Count
	}
	return effect, uses
}

func skillsOf(v *review.View, projectID string) []Skill {
	skills, sessions := make([]Skill, 0, len(v.Skills())), recentSessions(v)
	for _, sk := range v.LiveSkills() {
		if appliesIn(v, sk.Scope, projectID) {
			row := skillOf(v, sk)
			row.Activity = sessions.activityOf(sk)
			skills = append(skills, row)
		}
	}
	return skills
}

// Skills lists what is live, and the routines that were seen.
func (a App) Skills(project string) (skills []Skill, routines []Flow, err error) {
	skills, err = read(a, func(v *review.View) ([]Skill, error) {
		routines = routinesOf(v, a.filter(v, project))
		return append(skillsOf(v, a.filter(v, project)), checklistsRow(v)...), nil
	})
	return skills, routines, err
}

// Digest is the exact text that a project's next session is given.
type Digest struct {
	Project string `json:"project"`
	Text    string `json:"text"`
	Length  int    `json:"length"`
	Budget  int    `json:"budget"`
	// Entries are the lines of Text, and OmittedEntries those that did not fit, best first.
	Entries        []DigestEntry `json:"entries"`
	OmittedEntries []DigestEntry `json:"omittedEntries"`
	// Omitted counts them, with those that are too far down to be listed.
	Omitted int `json:"omitted"`
	// WithSkills is what Claude Code and Codex get, if the project's own skills make that more than Text.
	WithSkills    string   `json:"withSkills,omitempty"`
	OmittedSkills []string `json:"omittedSkills,omitempty"`
}

// DigestEntry is one line. Its kind is fix, routine, fact, note or skill.
type DigestEntry struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

func (a App) digestOf(v *review.View, projectID string) (Digest, error) {
	d := Digest{Project: projectID, Budget: v.Settings.PromptBudget, Entries: []DigestEntry{}, OmittedEntries: []DigestEntry{}}
	lessons, err := v.Digest(projectID)
	if err != nil || !v.Settings.Enabled {
		return d, err
	}
	lessons = a.withoutExported(v, projectID, lessons)
	fits := lessons.Fits(d.Budget)
	for i, kind := range lessons.Kinds {
		if entry := (DigestEntry{kind, lessons.Entries[i]}); fits[i] {
			d.Entries = append(d.Entries, entry)
		} else {
			d.OmittedEntries = append(d.OmittedEntries, entry)
		}
	}
	d.Text, d.Omitted = lessons.Text(d.Budget), len(d.OmittedEntries)+lessons.Unworded
	d.Length = utf8.RuneCountInString(d.Text)
	if all, omitted := lessons.WithSkills(hooks.ListingFor(v.Root, v.Settings)); all != d.Text {
		d.WithSkills, d.OmittedSkills = all, omitted
	}
	return d, nil
}

// Digest returns a project's digest.
func (a App) Digest(project string) (Digest, error) {
	return read(a, func(v *review.View) (Digest, error) { return a.digestOf(v, a.project(v, project)) })
}
