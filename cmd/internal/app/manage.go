package app

import (
	"errors"
	"slices"
	"strings"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/ignore"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Forgetting says what to forget, and how.
type Forgetting struct {
	From    string // with ForTeam, the one remote that is meant
	What    string // a name or a signature
	Project string
	Reason  string
	ForTeam bool
	Secrets bool // purge whatever an earlier release stored that is masked today
}

// Forget takes a lesson away.
func (a App) Forget(f Forgetting) (Outcome, error) {
	defer a.watchLinks()("app.retro-restore-brings-link")
	return write(a, func(tx *review.Tx) (Outcome, error) {
		t, err := tx.Find(f.What, a.where(tx.View, f.Project))
		if err != nil {
			return Outcome{}, err
		}
		outcome := Outcome{Name: t.String(), Result: Forgotten}
		if f.ForTeam {
			return outcome, tx.ForgetForTeam(t, f.Reason, f.From)
		}
		return outcome, tx.Forget(t, f.Reason)
	})
}

func (a App) planPurge(v *review.View, f Forgetting) (*review.Purge, error) {
	if f.Secrets {
		if plan := v.PlanSecretsPurge(); plan.Unmasked > 0 {
			return plan, nil
		}
		return nil, words.Error("app.evidence-holds-nothing-masked")
	}
	if f.What == "" {
		return v.PlanProjectPurge(a.project(v, f.Project))
	}
	t, err := v.Find(f.What, a.where(v, f.Project))
	if err != nil {
		return nil, err
	}
	return v.PlanPurge(t)
}

// PlanPurge finds what erasing a skill, a pitfall, old secrets or (with no name) a project takes.
func (a App) PlanPurge(f Forgetting) (*review.Purge, error) {
	return read(a, func(v *review.View) (*review.Purge, error) { return a.planPurge(v, f) })
}

// Purge erases it.
func (a App) Purge(f Forgetting) (*review.Purge, error) {
	return write(a, func(tx *review.Tx) (*review.Purge, error) {
		plan, err := a.planPurge(tx.View, f)
		if err != nil {
			return nil, err
		}
		if plan.Project != "" {
			for _, id := range append([]string{plan.Project}, plan.Aliases...) {
				hooks.ForgetProject(a.Root, id)
				if err := a.forgetImported(id); err != nil {
					return nil, err
				}
			}
		}
		return plan, tx.Erase(plan)
	})
}

// Restore brings back what was forgotten, rejected or retired: all of the names or none.
func (a App) Restore(names []string, project string) ([]Outcome, error) {
	return write(a, func(tx *review.Tx) (outcomes []Outcome, err error) {
		for i, name := range names {
			if slices.Contains(names[:i], name) {
				continue
			}
			if err := tx.Restore(name, a.project(tx.View, project)); err != nil {
				return nil, err
			}
			outcomes = append(outcomes, Outcome{Name: name, Result: Restored})
		}
		return outcomes, nil
	})
}

// RestoreAll brings back every forgotten skill, of one project or of all, and proposes again what a sync reverted.
func (a App) RestoreAll(project string) ([]Outcome, error) {
	return write(a, func(tx *review.Tx) (outcomes []Outcome, err error) {
		names, err := tx.RestoreAll(a.filter(tx.View, project))
		for _, name := range names {
			outcomes = append(outcomes, Outcome{Name: name, Result: Restored})
		}
		if err == nil {
			names, err = tx.ReopenSetAside(a.filter(tx.View, project))
		}
		for _, name := range names {
			outcomes = append(outcomes, Outcome{Name: name, Result: EditProposed})
		}
		return outcomes, err
	})
}

// scopeNamed resolves "global", a folder or an origin, and refuses what is none of them.
func (a App) scopeNamed(v *review.View, name string) (string, error) {
	if strings.EqualFold(name, skillgen.Global) {
		return skillgen.Global, nil
	}
	id := a.project(v, name)
	isKnown := v.Knowledge().Projects[id] != nil
	isOrigin := !project.IsPath(id) && strings.Contains(id, "/")
	if !isKnown && !isOrigin && !files.Exists(a.path(name)) {
		return "", words.Error("app.not-global-folder-origin", name)
	}
	return id, nil
}

// Scope says where a skill applies, and returns that scope.
func (a App) Scope(name, scope string) (string, error) {
	defer a.watchLinks()("app.only-connected-hosts-get")
	return write(a, func(tx *review.Tx) (string, error) {
		id, err := a.scopeNamed(tx.View, scope)
		if err != nil {
			return "", err
		}
		return id, tx.Rescope(name, id)
	})
}

// Captured is a lesson in words. It has a result only if it is not live at once.
type Captured struct {
	Skill
	Result Result `json:"result,omitempty"`
}

// Note is a lesson in words, as a front was given it.
type Note struct {
	Words, Name, Project string
	When                 []string // its triggers
	Then                 string
}

// Capture makes a person's lesson live at once, and proposes an agent's. It is machine-wide unless a project is named.
func (a App) Capture(n Note) (Captured, error) {
	triggers, err := a.parseCaptured(n.When, n.Then, n.Project)
	if err != nil {
		return Captured{}, err
	}
	return write(a, func(tx *review.Tx) (_ Captured, err error) {
		about := review.Target{Name: n.Name, Scope: skillgen.Global}
		if !tx.Settings.Enabled {
			return Captured{}, errDisabled
		} else if n.Project != "" {
			if about.Scope, err = a.scopeNamed(tx.View, n.Project); err != nil {
				return Captured{}, err
			}
		}
		note, err := tx.Note(n.Words, about)
		if err == nil {
			triggers = withKeptAction(triggers, n.Then, tx.Skill(note.Name))
			note, err = note.WithTriggers(triggers)
		}
		switch {
		case tx.NoteWouldReplace(n.Name):
			return Captured{}, words.Error("app.exists-already-note-would", n.Name)
		case err != nil:
			return Captured{}, err
		case a.isAgent():
			return a.proposeNote(tx, note, n.Words, triggers)
		}
		err = tx.SubmitAndApprove(note)
		return Captured{Skill: skillOf(tx.View, tx.Skill(note.Name))}, err
	})
}

func (a App) proposeNote(tx *review.Tx, note review.Submission, words string, triggers trigger.Spec) (Captured, error) {
	if err := a.refuseIfIgnored(tx.View); err != nil {
		return Captured{}, err
	}
	if _, err := tx.Submit(note); err != nil {
		return Captured{}, err
	} else if tx.Waiting(note.Name) == nil { // it is live already
		return Captured{Skill: skillOf(tx.View, tx.Skill(note.Name))}, nil
	}
	return Captured{Skill{Name: note.Name, Description: redact.Lesson(words), Scope: note.Scope, Origin: store.Agent, Triggers: triggersOf(triggers)}, Proposed}, nil
}

func (a App) refuseIfIgnored(v *review.View) error {
	if ignore.NewList(v.Settings.IgnoreProjects).HasSession(project.Of(a.Dir, ""), a.Dir) {
		return words.Error("app.user-told-retro-ignore")
	}
	return nil
}

// Alias makes one project count as another, and returns both.
func (a App) Alias(from, to string) (ProjectRow, error) {
	return write(a, func(tx *review.Tx) (ProjectRow, error) {
		target, err := a.scopeNamed(tx.View, to)
		if _, fromErr := a.scopeNamed(tx.View, from); err != nil || fromErr != nil {
			return ProjectRow{}, errors.Join(err, fromErr)
		}
		row := ProjectRow{Project: project.Named(from, a.Dir).ID, AliasOf: target}
		return row, tx.Alias(row.Project, row.AliasOf)
	})
}

// Unalias makes a project its own again.
func (a App) Unalias(from string) error {
	return a.update(func(tx *review.Tx) error { return tx.Unalias(project.Named(from, a.Dir).ID) })
}

// ProjectRow is a project that retro has seen, or an alias of one.
type ProjectRow struct {
	Project  string `json:"project"`
	Sessions int    `json:"sessions"`
	AliasOf  string `json:"aliasOf,omitempty"`
}

// Projects lists the projects by their sessions, and then the aliases.
func (a App) Projects() ([]ProjectRow, error) {
	return read(a, func(v *review.View) ([]ProjectRow, error) {
		sessions, rows := map[string]int{}, []ProjectRow{}
		for id := range v.Team().Aliases {
			sessions[id] = 0
		}
		for id, p := range v.Knowledge().Projects {
			sessions[id] = p.Sessions
		}
		for _, c := range sortedCounts(sessions) {
			rows = append(rows, ProjectRow{c.Name, c.Count, v.Team().Aliases[c.Name]})
		}
		return rows, nil
	})
}
