// Package checkout exports a project's reviewed skills into its own repository, and turns edits of those copies into proposals.
//
// Each copy carries a stamp, so the store keeps no list of checkouts and any branch can be judged as it is.
// A copy is replaced or removed only if this store wrote it and still holds all that it says.
package checkout

import (
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// Checkout is one working copy of a project, as a store sees it.
type Checkout struct {
	view     *store.View
	top      string // with links resolved
	spelled  string // the same, as it was reached
	project  string
	excludes func(top string) string
}

// Open returns the checkout that a folder lies in.
func Open(v *store.View, dir string) *Checkout {
	p := project.Of(dir, "")
	c := &Checkout{view: v, spelled: filepath.FromSlash(p.Dir), project: v.Resolve(p.ID), excludes: repo.ExcludesFiles()}
	c.top = resolved(c.spelled)
	return c
}

// Top is the folder that the paths of a report start from.
func (c *Checkout) Top() string { return c.top }

// found is an exported skill or lesson as it lies in the checkout, or someone's own skill in such a place.
type found struct {
	exported.Content
	name  string
	path  string // from the top
	stamp exported.Stamp
	local []skill.Local
	fault error // why it cannot be read whole
}

func (f *found) isAsWritten() bool { return f.fault == nil && f.Sum() == f.stamp.Sum }

func (c *Checkout) wrote(f *found) bool {
	return f.stamp.Exporter != "" && f.stamp.Exporter == c.view.Exporter()
}

// Result is what an export did at one path.
type Result string

// The results.
const (
	Written   Result = "written"
	Updated   Result = "updated"
	Removed   Result = "removed"
	Unchanged Result = "unchanged"
	Stale     Result = "stale"  // a check found that an export would write, update or remove it
	Edited    Result = "edited" // someone changed the copy, and that awaits a review
	LeftAlone Result = "left alone"
	Refused   Result = "refused"
)

// Row is what became of one skill at one path.
type Row struct {
	Name   string     `json:"name"`
	Path   string     `json:"path"`
	Result Result     `json:"result"`
	Detail words.Text `json:"detail,omitzero"`
}

// Report is the outcome of an export or a check.
type Report struct {
	Rows []Row
	// Unreviewed names the project's skills whose live version stays here, since nobody has reviewed it.
	Unreviewed []string
}

// Has reports whether any row has the result.
func (r Report) Has(result Result) bool {
	return slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Result == result })
}
