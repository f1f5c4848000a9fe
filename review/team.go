package review

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
)

// ErrNoRemote means that no team has been joined.
var ErrNoRemote = errors.New("there is no team remote\nadd one with \"retro remote add URL\"")

func (s *Store) saveTeam(team TeamConfig) {
	s.putJSON(&s.drafts, teamFile, team)
	s.refresh()
}

// SetRemote joins a team.
func (s *Store) SetRemote(url string) error {
	switch {
	case url == s.Team.Remote:
		return nil
	case s.Team.Remote != "":
		return fmt.Errorf("the team remote is already %s\na store has one; drop it first with \"retro remote remove\"", s.Team.Remote)
	case url == "" || url[0] == '-' || url != text.OneLine(url) && !project.IsPath(url) || strings.Contains(url, "::") && !strings.Contains(url, "["):
		return fmt.Errorf("%q is not a git URL", redact.Text(url))
	case pattern.Get(`^\w+://[^/@]*:[^/@]*@|^https?://[\w-]{20,}@`).MatchString(url) || redact.Find(url) != nil:
		return errors.New("the URL holds a password or token, which would be stored\nleave it out, and let a git credential helper or an SSH key sign in")
	}
	team := s.Team
	team.Remote, team.Branch = url, "retro/"+cmp.Or(skill.Slug(s.user()), "skills")+"-"+strings.ToLower(rand.Text()[:4])
	s.note("Add the team remote")
	s.saveTeam(team)
	return nil
}

// RemoveRemote leaves the team. Skills stay, and are no longer shared.
func (s *Store) RemoveRemote() error {
	if s.Team.Remote == "" {
		return ErrNoRemote
	}
	for _, p := range s.Waiting() {
		if p.Origin == Team {
			s.withdraw(p, "Withdraw")
		}
	}
	// Against another remote, the old merge bases would read as deletions.
	for name, sk := range s.Skills {
		if record := sk.Record; record.Shared || !record.Synced.IsZero() {
			record.Shared, record.Withdrawn, record.Synced = false, false, repo.Hash{}
			s.put(name, sk.Tree, record)
		}
	}
	s.commitMain(change{action: "unshare", subject: "Leave the team"})
	if err := s.write(); err != nil {
		return err
	}
	s.note("Remove the team remote")
	s.saveTeam(TeamConfig{Aliases: s.Team.Aliases})
	if err := s.Git().DropTracking(); !errors.Is(err, repo.ErrNoGit) {
		return err
	}
	return nil
}

// shareable says why content may not leave this machine, if it may not.
func (s *Store) shareable(name string, tree repo.Hash) error {
	folder, err := s.git.Folder(tree)
	if err != nil {
		return err
	}
	if doc, err := skill.Parse(folder[skill.MainFile].Data); err == nil && (project.IsPath(scopeIn(doc)) || scopeIn(doc) == project.Unknown) {
		return fmt.Errorf("cannot share %s: it is scoped to the local folder %s\nrescope it with \"retro scope %[1]s global\", or to an origin URL", name, scopeIn(doc))
	}
	return refuseSecrets("share", name, folder)
}

// Share marks skills for the next sync, all of them or none.
func (s *Store) Share(names []string) error {
	for _, name := range names {
		sk, err := s.LiveSkill(name)
		if err != nil {
			return err
		}
		if err := s.CanShare(sk); err != nil {
			return err
		}
		record := sk.Record
		record.Shared = true
		s.put(name, sk.Tree, record)
	}
	subject := "Share " + text.Count(len(names), "skill")
	if len(names) == 1 {
		subject = "Share " + names[0]
	}
	s.commitMain(change{action: "share", subject: subject, names: names})
	return nil
}

// CanShare says why a live skill cannot be shared, if it cannot.
func (s *Store) CanShare(sk *Skill) error {
	if !sk.Reviewed() {
		return fmt.Errorf("cannot share %s: nobody has reviewed it as it is now\nread it with \"retro review show %[1]s\", then approve it", sk.Name)
	}
	return s.shareable(sk.Name, sk.Tree)
}

// Alias makes one project count as another, and moves what was learned there.
func (s *Store) Alias(from, to string) error {
	if to = s.Resolve(to); from == to || from == skillgen.Global || to == skillgen.Global {
		return fmt.Errorf("%s cannot be an alias of %s", from, to)
	}
	team := s.Team
	team.Aliases = map[string]string{from: to}
	for name, target := range s.Team.Aliases {
		if name != from {
			team.Aliases[name] = cmp.Or(team.Aliases[target], target)
		}
	}
	s.note("Join two projects")
	s.saveTeam(team)
	old := s.Knowledge.Projects[from]
	if old == nil {
		return nil
	}
	for _, p := range old.Pitfalls {
		p.Samples = s.Samples(p)
	}
	s.stage(s.Knowledge.Join(old, to))
	for _, path := range projectPaths(from) {
		s.drafts.edits.Remove(path)
	}
	s.refresh()
	return nil
}

func projectPaths(id string) []string {
	return []string{projectPath(id), "failures/" + projectFolder(id), "flows/" + projectFolder(id)}
}

// Unalias makes a project its own again. What was already moved stays where it is.
func (s *Store) Unalias(from string) error {
	if s.Team.Aliases[from] == "" {
		return notFound("alias", from, slices.Collect(maps.Keys(s.Team.Aliases)))
	}
	team := s.Team
	team.Aliases = maps.Clone(team.Aliases)
	delete(team.Aliases, from)
	s.note("Remove a project alias")
	s.saveTeam(team)
	return nil
}
