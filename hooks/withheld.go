package hooks

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/hooks/edits"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
)

// hideRiskyEdits runs as a session starts. By then the host has listed its skills, so it is asked to do so again.
func (s *session) hideRiskyEdits(reply *host.Reply) {
	for _, held := range edits.Sweep(s.root) {
		reply.ListSkillsAgain = true // also if another process took the link away a moment ago
		if !held.NewDanger.IsZero() && s.host.ShowsNews {
			news := words.Of("export.until-edit-reviewed", adopted.WhoGoesWithout(s.root, held.Name, held.Name), held.NewDanger)
			reply.News = strings.TrimSpace(reply.News + "\nretro: " + words.Speaker(s.settings.Lang()).Tell(news))
		}
	}
}

// noteWithheld is for a plugin, which has no event for a session's start and asks before a call only when told to.
func (s *session) noteWithheld() {
	s.SkillsWithheld = s.host.Channel == host.Plugin && len(edits.Sweep(s.root)) > 0
}

// refuseWithheld says why the skill that an event would load must not be, or returns "".
func (s *session) refuseWithheld(e host.Event) (denial string) {
	byName, byFile := slices.DeleteFunc(skillsNamedIn(e), func(name string) bool { return !skill.ValidName(name) }), s.skillsReadBy(e.Starting.Call)
	held := edits.Among(s.root, slices.Concat(byName, byFile)...)
	for _, h := range held {
		s.wantsLearner = true // it sees the edit, or that it was mended
		isMeant := slices.Contains(byFile, h.Name) || h.Name != checklist.Name && !s.hasOwnSkill(h.Name)
		if why := edits.Refusal(held, h.Name); isMeant && !why.IsZero() {
			s.root.Log("withhold", "skill=%s session=%s", h.Name, s.ID)
			return words.Speaker(s.settings.Lang()).Tell(why)
		}
	}
	return ""
}

func skillsNamedIn(e host.Event) []string {
	switch {
	case e.Kind == host.SkillInvoked:
		return []string{e.Skill}
	case e.Kind == host.CallStarting && event.Neutral(e.Starting.Tool) == event.Skill:
		return []string{strings.TrimPrefix(e.Starting.Target, "/")}
	case e.Kind == host.Prompted && !e.Automatic:
		return slices.Clone(e.Invoked)
	}
	return nil
}

// skillsReadBy names the store's skills of which a call would show a file, also through a host's link.
func (s *session) skillsReadBy(c event.Call) (names []string) {
	if !strings.Contains(c.Command+c.Target+c.Cwd, "skills") {
		return nil
	}
	for _, path := range filesShownBy(c) {
		for _, dir := range []string{s.root.Skills(), files.Real(s.root.Skills())} {
			for _, spelling := range []string{path, files.Real(path)} {
				if below, isInside := strings.CutPrefix(spelling, dir+string(filepath.Separator)); isInside {
					name, _, _ := strings.Cut(below, string(filepath.Separator))
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// hasOwnSkill reports whether the name is also that of a skill which the host has without retro.
func (s *session) hasOwnSkill(name string) bool {
	dirs := s.host.Skills.Dirs()
	for dir, top := s.start, files.CheckoutAround(s.start); ; dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Join(dir, s.host.Loader.SkillsDir))
		if top == "" || dir == top || dir == filepath.Dir(dir) {
			break
		}
	}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return files.Exists(filepath.Join(dir, name, skill.MainFile)) && !setup.IsRetros(s.root, filepath.Join(dir, name))
	})
}
