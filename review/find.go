package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// NotFound is a name that means nothing here.
type NotFound struct{ message words.Text }

func (e *NotFound) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *NotFound) Wording() words.Text { return e.message }

func notFound(what words.Text, name string, known []string) error {
	return &NotFound{words.Of("review.there-no", what, name, words.Suggest(name, known))}
}

// Target is what a name or signature means.
type Target struct {
	Name          string // of the skill or proposal, if there is one
	Lesson, Scope string
}

func (t Target) String() string { return cmp.Or(t.Name, t.Lesson) }

// IsSignature tells a signature from a name.
func IsSignature(s string) bool { return strings.Contains(s, "|") }

// Where is the project in which to look first.
type Where struct {
	Project string
	Only    bool // no other will do
}

// Find resolves a name, or a signature in the given project or else in the only one that has it.
func (v *View) Find(what string, where Where) (Target, error) {
	if !IsSignature(what) {
		return Target{Name: what}, nil
	}
	var projects []string
	for _, p := range v.Pitfalls(what, skillgen.Global) {
		projects = append(projects, p.Project)
	}
	t := Target{Lesson: what, Scope: v.Resolve(where.Project)}
	switch {
	case slices.Contains(projects, t.Scope):
	case len(projects) == 0 || where.Only:
		return t, &NotFound{words.Of("review.no-pitfall-here-signature", what)}
	case len(projects) > 1:
		return t, words.Error("review.projects-pitfall-say-project", len(projects), strings.Join(projects, ", "))
	default:
		t.Scope = projects[0]
	}
	for _, p := range v.Queue() {
		if p.Lesson == what && v.Covers(p.Scope, t.Scope) {
			t.Name = p.Name
		}
	}
	for _, sk := range v.LiveSkills() {
		if sk.Lesson == what && v.Covers(sk.Scope, t.Scope) {
			t.Name = sk.Name
		}
	}
	return t, nil
}

// LiveSkill returns a live skill, or the checklists.
func (v *View) LiveSkill(name string) (*store.Skill, error) {
	if sk := v.Skill(name); sk.Live() {
		return sk, nil
	} else if v.Waiting(name) != nil {
		return nil, words.Error("review.not-live-yet-approve", name)
	}
	return nil, notFound(words.Of("review.live-skill"), name, v.Names())
}

// History returns at most limit changes to one skill, newest first.
func (v *View) History(name string, limit int) ([]store.LogEntry, error) {
	entries := v.LogOf(name, limit)
	if len(entries) == 0 && v.Waiting(name) == nil {
		return nil, notFound(words.Of("review.skill"), name, v.Names())
	}
	return entries, nil
}
