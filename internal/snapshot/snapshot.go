// Package snapshot is the small derived view of the store that the per-event path reads.
package snapshot

import (
	"bytes"
	"os"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
)

// Global is the scope of what applies in every project.
const Global = "global"

// The files that are not about one project.
const (
	OverviewFile = "overview.json"
	CatalogFile  = "catalog.json"
)

// Dir is the folder that holds the snapshot.
func Dir(root home.Root) string { return root.State("snapshot") }

// DigestFile names the file that holds a scope's Digest.
func DigestFile(scope string) string { return text.Hash(12, scope) + ".digest.json" }

// HintsFile names the file that holds a scope's hints, one "signature<tab>hint" line each.
func HintsFile(scope string) string { return text.Hash(12, scope) + ".hints" }

// UnsolvedFile names the file that lists a project's recurring failures with no known fix, a signature to a line. Most have none.
func UnsolvedFile(project string) string { return text.Hash(12, project) + ".unsolved" }

// IsUnsolved reports whether the signature is in that list.
func IsUnsolved(root home.Root, project, signature string) bool {
	data, _ := os.ReadFile(root.State("snapshot", UnsolvedFile(project)))
	return slices.Contains(strings.Split(string(data), "\n"), signature)
}

// MaxLine is the most characters of a skill's description that a digest gives.
const MaxLine = 400

// Digest is a project's lessons, best first.
type Digest struct {
	Title   string   `json:"title"`
	Entries []string `json:"entries"`
	Kinds   []string `json:"kinds,omitempty"` // of each entry
	// Unworded counts the entries after those, which no budget could hold.
	Unworded int      `json:"unworded,omitempty"`
	Skills   []Listed `json:"skills,omitempty"`
	// EntryOf gives, for each of the project's own skills that has an entry, its place among them.
	EntryOf map[string]int `json:"entryOf,omitempty"`
}

// Without returns the digest less the project's skills that the agent has from elsewhere.
// Where a host gives only a skill's name, an entry that states its lesson stays.
func (d Digest) Without(presence func(name string) exported.Presence) Digest {
	has := func(name string) bool { return presence(name) != exported.Absent }
	dropped := map[int]bool{}
	for name, at := range d.EntryOf {
		onlyPointsToIt := at < len(d.Kinds) && d.Kinds[at] == "skill"
		if presence(name) >= exported.Described || onlyPointsToIt && has(name) {
			dropped[at] = true
		}
	}
	rest := Digest{Title: d.Title, Unworded: d.Unworded, Skills: slices.DeleteFunc(slices.Clone(d.Skills), func(s Listed) bool { return has(s.Name) })}
	rest.Entries, rest.Kinds = except(d.Entries, dropped), except(d.Kinds, dropped)
	return rest
}

func except(all []string, dropped map[int]bool) (rest []string) {
	if len(dropped) == 0 {
		return all
	}
	for at, item := range all {
		if !dropped[at] {
			rest = append(rest, item)
		}
	}
	return rest
}

// Fits reports, for each entry, whether it is among the whole entries that fit in budget characters.
func (d Digest) Fits(budget int) []bool {
	fits, left := make([]bool, len(d.Entries)), budget-utf8.RuneCountInString(d.Title)
	for i, entry := range d.Entries {
		if cost := utf8.RuneCountInString(entry) + len(bullet); cost <= left {
			fits[i], left = true, left-cost
		}
	}
	return fits
}

const bullet = "\n- "

func (d Digest) fitting(budget int) (entries []string) {
	for i, fits := range d.Fits(budget) {
		if fits {
			entries = append(entries, d.Entries[i])
		}
	}
	return entries
}

// Text renders the entries that fit.
func (d Digest) Text(budget int) string {
	entries := d.fitting(budget)
	if len(entries) == 0 {
		return ""
	}
	return d.Title + bullet + strings.Join(entries, bullet)
}

// Overview is what holds for the whole store.
type Overview struct {
	Aliases map[string]string `json:"aliases,omitempty"`
	Live    []Arrival         `json:"live,omitempty"` // the skills that last went live by themselves
	Waiting int               `json:"waiting"`
	Opened  int64             `json:"opened"` // when the newest waiting proposal was opened
	// ChecklistsWithheld is true while a risky edit of the store's checklists waits for review.
	ChecklistsWithheld bool `json:"checklistsWithheld,omitempty"`
}

// Arrival is when a skill went live.
type Arrival struct {
	Name string `json:"name"`
	Time int64  `json:"time"`
}

// Skill is a live skill as a host's catalog lists it.
type Skill struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Scope       string   `json:"scope"`
	OS          string   `json:"os,omitempty"`
	Except      []string `json:"except,omitempty"` // projects that rejected its lesson
	Manual      bool     `json:"manual,omitempty"` // only a person may invoke it
	Tree        string   `json:"tree"`
}

// Serves reports whether the skill applies in project on this machine.
func (s Skill) Serves(project string) bool {
	if !skill.HoldsOn(s.OS, runtime.GOOS) {
		return false
	}
	isMachineWide := s.Scope == Global && !slices.Contains(s.Except, project)
	return s.Scope == project || isMachineWide
}

// ReadOverview returns the overview, empty if nothing was learned yet.
func ReadOverview(root home.Root) (o Overview, err error) {
	err = files.ReadJSON(root.State("snapshot", OverviewFile), &o)
	return o, err
}

// Resolve follows a project's alias.
func (o Overview) Resolve(id string) string { return project.Resolve(o.Aliases, id) }

// ReadCatalog returns every live skill.
func ReadCatalog(root home.Root) (skills []Skill, err error) {
	err = files.ReadJSON(root.State("snapshot", CatalogFile), &skills)
	return skills, err
}

// ReadDigest returns the project's digest, or the machine-wide one if it has none.
func ReadDigest(root home.Root, project string) (d Digest, err error) {
	path := root.State("snapshot", DigestFile(project))
	if !files.Exists(path) {
		path = root.State("snapshot", DigestFile(Global))
	}
	err = files.ReadJSON(path, &d)
	return d, err
}

// Hint returns the line to give when signature recurs in project. An empty
// hint in the project's own file hides the machine-wide one.
func Hint(root home.Root, project, signature string) string {
	for _, scope := range []string{project, Global} {
		data, _ := os.ReadFile(root.State("snapshot", HintsFile(scope)))
		if _, rest, found := bytes.Cut(data, []byte(signature+"\t")); found {
			hint, _, _ := bytes.Cut(rest, []byte("\n"))
			return strings.TrimSpace(string(hint))
		}
	}
	return ""
}
