// Package publish writes the snapshot: the small files from which hooks tell agents what is known.
package publish

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Inputs identifies what the snapshot depends on besides the two branches, and its own files.
func Inputs(v *store.View) string {
	parts := []string{string(v.Settings.Lang()), string(encode(v.Settings))}
	entries, _ := os.ReadDir(snapshot.Dir(v.Root))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			parts = append(parts, fmt.Sprint(entry.Name(), info.Size(), info.ModTime().UnixNano()))
		}
	}
	return text.Hash(16, parts...)
}

// Write replaces the overview, the catalog, the triggers, and the digest and hints of each scope that changed.
func Write(v *store.View, lessons skillgen.Lessons, changed store.Changes) error {
	dir, adviser := snapshot.Dir(v.Root), NewAdviser(v, lessons)
	except := adviser.exceptions()
	wanted := map[string][]byte{snapshot.OverviewFile: encode(overview(v)), snapshot.CatalogFile: encode(catalogOf(v, except))}
	inUse := map[string]bool{snapshot.OverviewFile: true, snapshot.CatalogFile: true}
	for name, data := range triggerFiles(v, except) {
		wanted[name], inUse[name] = data, true
	}
	for _, scope := range adviser.scopes() {
		inUse[snapshot.DigestFile(scope)], inUse[snapshot.HintsFile(scope)] = true, true
		inUse[snapshot.UnsolvedFile(scope)] = !changed.In(scope)
		if changed.In(scope) {
			advice := adviser.Advice(scope)
			wanted[snapshot.DigestFile(scope)], wanted[snapshot.HintsFile(scope)] = encode(advice.Digest), advice.HintLines()
			if unsolved := unanswered(v, scope, advice.Unsolved); len(unsolved) > 0 {
				wanted[snapshot.UnsolvedFile(scope)], inUse[snapshot.UnsolvedFile(scope)] = []byte(strings.Join(unsolved, "\n")), true
			}
		}
	}
	for name, data := range wanted {
		if old, err := os.ReadFile(filepath.Join(dir, name)); err == nil && bytes.Equal(old, data) {
			continue
		}
		if err := files.Replace(filepath.Join(dir, name), data); err != nil {
			return err
		}
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !inUse[entry.Name()] {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	return nil
}

// unanswered drops the signatures about which a proposal waits, or was rejected.
func unanswered(v *store.View, scope string, signatures []string) []string {
	if len(signatures) == 0 {
		return nil
	}
	proposals := v.Queue()
	for _, d := range v.Decisions() {
		if d.Proposal != nil {
			proposals = append(proposals, d.Proposal)
		}
	}
	return slices.DeleteFunc(signatures, func(signature string) bool {
		return slices.ContainsFunc(proposals, func(p *store.Proposal) bool { return p.Lesson == signature && v.Covers(p.Scope, scope) })
	})
}

func encode(v any) []byte {
	data, _ := json.Marshal(v) // plain data
	return data
}

// Catalog lists the live skills that hosts can use.
func Catalog(v *store.View) []snapshot.Skill {
	refusals := v.Refusals()
	return catalogOf(v, func(sk *store.Skill) []string { return refusedIn(refusals[sk.Lesson]) })
}

// exceptions returns the projects in which a skill is not to be told.
type exceptions func(sk *store.Skill) []string

// exceptions adds, to the projects that refused a lesson, those that object to a machine-wide one that nobody reviewed.
func (a *Adviser) exceptions() exceptions {
	refusals, objectors := a.view.Refusals(), map[string][]string{}
	for _, l := range a.lessons.Global {
		objectors[l.ID] = a.view.Knowledge().Objectors(l, a.policy)
	}
	return func(sk *store.Skill) []string {
		projects := refusedIn(refusals[sk.Lesson])
		if sk.Scope == skillgen.Global && sk.Automatic() {
			projects = append(projects, objectors[sk.Lesson]...)
			slices.Sort(projects)
		}
		return projects
	}
}

func catalogOf(v *store.View, except exceptions) []snapshot.Skill {
	catalog := []snapshot.Skill{}
	for _, sk := range v.LiveSkills() {
		if !sk.Usable() {
			continue
		}
		entry := snapshot.Skill{Name: sk.Name, Description: sk.Description, Scope: v.Resolve(sk.Scope), OS: sk.OS, Manual: sk.Manual, Tree: sk.Tree.Short()}
		entry.Except = except(sk)
		catalog = append(catalog, entry)
	}
	return catalog
}

func refusedIn(refusals []store.Scoped) (projects []string) {
	for _, r := range refusals {
		projects = append(projects, r.Scope)
	}
	slices.Sort(projects)
	return projects
}

// Adviser works out what each project's agents are told.
type Adviser struct {
	view    *store.View
	lessons skillgen.Lessons
	policy  skillgen.Policy
	taught  map[string][]skillgen.Taught // by scope
	listed  map[string][]snapshot.Listed // by project
	speaker map[scopedLine]string        // the skill that a line is from
}

type scopedLine struct{ scope, line string }

// NewAdviser gathers the live skills that speak in a digest.
func NewAdviser(v *store.View, lessons skillgen.Lessons) *Adviser {
	a := &Adviser{view: v, lessons: lessons, policy: v.Policy(), taught: map[string][]skillgen.Taught{}, listed: map[string][]snapshot.Listed{}, speaker: map[scopedLine]string{}}
	for _, sk := range v.LiveSkills() {
		if !speaksInDigest(sk) {
			continue
		}
		scope, line, triggered := v.Resolve(sk.Scope), a.lineOf(sk), sk.Triggers().LeavesDigest()
		isListed := scope != skillgen.Global && len(sk.Triggered) == 0
		a.taught[scope] = append(a.taught[scope], skillgen.Taught{
			Lesson: sk.Lesson, Line: line, Global: scope == skillgen.Global, IsNote: sk.Note, Said: sk.Said, Triggered: triggered, Listed: isListed,
		})
		a.speaker[scopedLine{scope, line}] = sk.Name
		// What the machine wrote for a lesson is in the digest for as long as that lesson matters.
		if description := text.OneLine(sk.Description); isListed && !sk.AsWritten() {
			a.listed[scope] = append(a.listed[scope], snapshot.Listed{Name: sk.Name, Description: description, Entry: line, IsWhole: line == description})
		}
	}
	return a
}

func speaksInDigest(sk *store.Skill) bool {
	switch {
	case !sk.Usable() || sk.Manual:
		return false
	case sk.Automatic(): // its lesson speaks for it
		return false
	case !skill.HoldsOn(sk.OS, runtime.GOOS):
		return false
	}
	return !sk.OnlyInCatalog()
}

func (a *Adviser) lineOf(sk *store.Skill) string {
	whole := text.OneLine(sk.Description)
	line := text.Cut(whole, snapshot.MaxLine)
	isWholeNote := sk.Note && line == whole && !strings.HasSuffix(whole, "…") // a description may be cut already
	if sk.AsWritten() || isWholeNote {
		return line
	}
	return line + words.Say(a.policy.Lang, "publish.see-skill", sk.Name)
}

// scopes lists those that have advice of their own. Any other project gets the machine-wide advice.
func (a *Adviser) scopes() []string {
	scopes := slices.AppendSeq([]string{skillgen.Global}, maps.Keys(a.view.Knowledge().Projects))
	scopes = slices.AppendSeq(scopes, maps.Keys(a.taught))
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// Advice returns a project's digest and hints.
func (a *Adviser) Advice(scope string) skillgen.Advice {
	if a.view.Knowledge().Projects[scope] == nil && a.taught[scope] == nil {
		scope = skillgen.Global
	}
	applies := a.taught[scope]
	if scope != skillgen.Global {
		applies = slices.Concat(applies, a.taught[skillgen.Global])
	}
	advice := a.view.Knowledge().Advise(scope, a.lessons, applies, a.policy)
	advice.Digest.Skills, advice.Digest.EntryOf = a.listed[scope], map[string]int{}
	for at, line := range advice.Digest.Entries {
		if name := a.speaker[scopedLine{scope, line}]; name != "" && scope != skillgen.Global {
			advice.Digest.EntryOf[name] = at
		}
	}
	return advice
}

const maxArrivals = 50

func overview(v *store.View) snapshot.Overview {
	o := snapshot.Overview{Aliases: v.Team().Aliases, ChecklistsWithheld: !v.Skill(checklist.Name).Withheld().IsZero()}
	for _, p := range v.Queue() {
		o.Waiting, o.Opened = o.Waiting+1, p.Opened
	}
	for _, sk := range v.Skills() {
		if cameFromTeam := sk.Live() && sk.Origin == store.Team; sk.Untouched() || cameFromTeam {
			o.Live = append(o.Live, snapshot.Arrival{Name: sk.Name, Time: sk.Promoted})
		}
		if (!sk.Withheld().IsZero() || sk.WaitsToBind()) && v.Waiting(sk.Name) == nil { // it waits for review as a proposal does
			o.Waiting++
			for _, edit := range v.LogOf(sk.Name, 1) {
				o.Opened = max(o.Opened, edit.Time.UnixMilli())
			}
		}
	}
	slices.SortFunc(o.Live, func(a, b snapshot.Arrival) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), strings.Compare(a.Name, b.Name))
	})
	o.Live = o.Live[:min(len(o.Live), maxArrivals)]
	return o
}
