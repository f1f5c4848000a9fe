package team

import (
	"slices"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
)

// Report is what a sync did, or would do.
type Report struct {
	Remote  string    `json:"remote"` // the URL and branch of the first of Remotes
	Branch  string    `json:"branch"`
	Remotes []Outcome `json:"remotes"`
	DryRun  bool      `json:"dryRun"`
	Changes []*Move   `json:"changes"`
	Links   []string  `json:"links"`
}

// Outcome is how a sync with one remote went.
type Outcome struct {
	Name     string     `json:"name"`
	URL      string     `json:"url"`
	Followed bool       `json:"followed,omitempty"`
	Branch   string     `json:"branch,omitempty"` // that the pushes go to
	Error    words.Text `json:"error,omitzero"`

	PassedOver []PassedOver `json:"passedOver,omitempty"`

	changes []*Move
	links   []string
}

func (o *Outcome) passedOverAny(names map[string]bool) bool {
	return slices.ContainsFunc(o.PassedOver, func(p PassedOver) bool {
		return slices.ContainsFunc(p.Skills, func(name string) bool { return names[name] })
	})
}

// add takes in one remote's outcome, which is nil if it failed before there was a plan.
func (r *Report) add(from store.Remote, o *Outcome, err error) {
	if o == nil {
		o = &Outcome{}
	}
	if o.Name, o.URL, o.Followed = from.Name, from.URL, from.Followed; err != nil {
		o.Error = words.From(err)
	}
	for _, m := range o.changes {
		m.Source = from.Name
	}
	r.Remotes, r.Changes, r.Links = append(r.Remotes, *o), append(r.Changes, o.changes...), append(r.Links, o.links...)
	r.Remote, r.Branch = r.Remotes[0].URL, r.Remotes[0].Branch
}
