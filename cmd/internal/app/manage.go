package app

import (
	"errors"
	"fmt"
	"strings"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/review"
	"github.com/retro/retro/skillgen"
)

func (a App) target(s *review.Store, what, project string) (review.Target, error) {
	if !review.IsSignature(what) {
		return review.Target{Name: what}, nil
	}
	return s.Find(what, a.project(s, project), project != "")
}

// Forget takes a lesson away, by name or signature, and returns what it was called.
func (a App) Forget(what, project, reason string, forTeam bool) (string, error) {
	return with(a, func(s *review.Store) (string, error) {
		t, err := a.target(s, what, project)
		if err != nil {
			return "", err
		}
		return t.String(), s.Forget(t, reason, forTeam)
	})
}

// Purge finds what erasing a skill, a pitfall or (with no name) a project takes and, if confirmed, erases it.
func (a App) Purge(what, project string, confirmed bool) (*review.Purge, error) {
	return with(a, func(s *review.Store) (*review.Purge, error) {
		t, err := a.target(s, what, project)
		if err != nil {
			return nil, err
		}
		plan, err := s.PlanPurge(t, a.project(s, project))
		if err != nil || !confirmed {
			return plan, err
		}
		if plan.Project != "" {
			hooks.ForgetProject(a.Root, plan.Project)
		}
		return plan, s.Erase(plan)
	})
}

// Restore brings back what was forgotten, rejected or retired.
func (a App) Restore(what, project string) error {
	return a.update(func(s *review.Store) error { return s.Restore(what, a.project(s, project)) })
}

// scopeNamed resolves "global", a folder or an origin, and refuses what is none of them.
func (a App) scopeNamed(s *review.Store, name string) (string, error) {
	if strings.EqualFold(name, skillgen.Global) {
		return skillgen.Global, nil
	}
	id := a.project(s, name)
	if s.Knowledge.Projects[id] == nil && !files.Exists(a.path(name)) && (project.IsPath(id) || !strings.Contains(id, "/")) {
		return "", fmt.Errorf("%q is not \"global\", a folder, an origin URL or a known project", name)
	}
	return id, nil
}

// Scope says where a skill applies, and returns that scope.
func (a App) Scope(name, scope string) (string, error) {
	return with(a, func(s *review.Store) (string, error) {
		id, err := a.scopeNamed(s, scope)
		if err != nil {
			return "", err
		}
		return id, s.Rescope(name, id)
	})
}

// Capture makes a person's lesson live at once, machine-wide unless a project is named.
func (a App) Capture(words, name, project string) (Skill, error) {
	return with(a, func(s *review.Store) (sk Skill, err error) {
		about := review.Target{Scope: skillgen.Global}
		if !s.Settings.Enabled {
			return sk, errDisabled
		} else if project != "" {
			if about.Scope, err = a.scopeNamed(s, project); err != nil {
				return sk, err
			}
		}
		p, folder, err := s.Note(words, name, about)
		if s.NoteWouldReplace(name) {
			return sk, fmt.Errorf("%s exists already, and a note would replace it\nchoose another name, or change it with \"retro review edit %[1]s\"", name)
		} else if err == nil {
			err = s.Publish(p, folder)
		}
		if err != nil {
			return sk, err
		}
		return skillOf(s, s.Skills[p.Name]), nil
	})
}

// Team returns the remote and the project aliases.
func (a App) Team() (review.TeamConfig, error) {
	return with(a, func(s *review.Store) (review.TeamConfig, error) { return s.Team, nil })
}

// AddRemote joins a team. A local path is stored whole, since sync may run anywhere.
func (a App) AddRemote(url string) (string, error) {
	if url != "" && url[0] != '-' && (project.IsPath(url) || !strings.Contains(url, ":")) {
		if url = a.path(url); !files.Exists(url) {
			return "", fmt.Errorf("%s does not exist\ncreate it with \"git init --bare\", or give a URL", url)
		}
	}
	return url, a.update(func(s *review.Store) error { return s.SetRemote(url) })
}

// RemoveRemote leaves the team.
func (a App) RemoveRemote() error { return a.update((*review.Store).RemoveRemote) }

// Share marks skills for the next sync. With all it takes each one that can be shared, and reports the rest.
func (a App) Share(names []string, all bool) ([]Outcome, error) {
	return with(a, func(s *review.Store) ([]Outcome, error) {
		outcomes, chosen := []Outcome{}, names
		if all {
			chosen = nil
			for _, name := range s.Names() {
				if sk := s.Skills[name]; !sk.Live() || sk.Shared {
					continue
				} else if !sk.Reviewed() {
					outcomes = append(outcomes, Outcome{name, "not shared", "nobody has reviewed it"})
				} else if err := s.CanShare(sk); err != nil {
					outcomes = append(outcomes, Outcome{name, "not shared", strings.TrimPrefix(err.Error(), "cannot share "+name+": ")})
				} else {
					chosen = append(chosen, name)
				}
			}
		}
		for _, name := range chosen {
			outcomes = append(outcomes, Outcome{Name: name, Result: "shared"})
		}
		return outcomes, s.Share(chosen)
	})
}

// Sync exchanges skills with the team.
func (a App) Sync(mode review.SyncMode) (*review.SyncReport, error) {
	o, err := a.options()
	if err != nil {
		return nil, err
	} else if !o.Settings.Enabled {
		return nil, errDisabled
	}
	mode.Attended = a.Attended
	return review.Sync(o, mode)
}

// Alias makes one project count as another, and returns both.
func (a App) Alias(from, to string) (ids [2]string, err error) {
	return with(a, func(s *review.Store) ([2]string, error) {
		target, err := a.scopeNamed(s, to)
		ids := [2]string{project.Named(from, a.Dir).ID, target}
		if _, fromErr := a.scopeNamed(s, from); err != nil || fromErr != nil {
			return ids, errors.Join(err, fromErr)
		}
		return ids, s.Alias(ids[0], ids[1])
	})
}

// Unalias makes a project its own again.
func (a App) Unalias(from string) error {
	return a.update(func(s *review.Store) error { return s.Unalias(project.Named(from, a.Dir).ID) })
}

// ProjectRow is a project that retro has seen, or an alias of one.
type ProjectRow struct {
	Project  string `json:"project"`
	Sessions int    `json:"sessions"`
	AliasOf  string `json:"aliasOf,omitempty"`
}

// Projects lists the projects by their sessions, and then the aliases.
func (a App) Projects() ([]ProjectRow, error) {
	return with(a, func(s *review.Store) ([]ProjectRow, error) {
		sessions, rows := map[string]int{}, []ProjectRow{}
		for id := range s.Team.Aliases {
			sessions[id] = 0
		}
		for id, p := range s.Knowledge.Projects {
			sessions[id] = p.Sessions
		}
		for _, c := range sortedCounts(sessions) {
			rows = append(rows, ProjectRow{c.Name, c.Count, s.Team.Aliases[c.Name]})
		}
		return rows, nil
	})
}
