package app

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/cmd/internal/distill"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// knownLessons lists what is live, waiting or rejected in a project, and nothing of any other.
func knownLessons(v *review.View, projectID string) (known []distill.Known) {
	add := func(name, scope string, tree repo.Hash, standing distill.Standing, reason string) {
		if scope = cmp.Or(scope, skillgen.Global); tree.IsZero() || !v.Covers(scope, projectID) {
			return
		}
		doc, err := skill.Parse(text.Decode(v.MainText(tree)))
		if err != nil {
			return
		}
		triggers, _ := doc.Triggers() // a faulty one fires on nothing
		known = append(known, distill.Known{
			Name: name, Text: gistOf(doc), When: triggers.Lines(), Then: triggers.Then, Standing: standing, Reason: reason, Everywhere: scope == skillgen.Global,
		})
	}
	for _, sk := range v.Skills() {
		if sk.Live() {
			add(sk.Name, sk.Scope, sk.Tree, distill.Live, "")
		} else if sk.Forgotten() {
			add(sk.Name, sk.LastScope, sk.Last, distill.Rejected, "")
		}
	}
	for _, p := range v.Queue() {
		add(p.Name, p.Scope, p.Tree, distill.Waiting, "")
	}
	for _, d := range v.Decisions() {
		if p := d.Proposal; p != nil && p.Kind != store.Retirement {
			add(p.Name, p.Scope, p.Tree, distill.Rejected, d.Reason)
		}
	}
	slices.SortStableFunc(known, func(a, b distill.Known) int {
		return cmp.Or(cmp.Compare(a.Standing, b.Standing), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Text, b.Text))
	})
	return known
}

// gistOf is a short skill's body, and the description of a long one or of one in retro's own wording.
func gistOf(doc *skill.Doc) string {
	body := strings.TrimSpace(doc.Body)
	if len(body) > distill.MaxShownLesson || body == "" || doc.Metadata[skill.LessonKey] != "" && strings.HasPrefix(body, "#") {
		return doc.Description
	}
	return body
}
