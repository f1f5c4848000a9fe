package hooks

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// This file holds the one case in which a prompt's words are kept: when it begins "remember:".

// remember spools the lessons among an event's messages, and says what became of each.
func (s *session) remember(e host.Event, reply *host.Reply) (err error) {
	s.noteScheduled(e.Scheduled)
	for _, reason := range e.Reasons {
		if _, found := host.LessonIn(reason); found {
			s.confirm(words.Say(s.settings.Lang(), "remember.in-refusal"), reply)
		}
	}
	for _, message := range e.Messages {
		lesson, found := host.LessonIn(message)
		if !found || e.Automatic {
			continue
		}
		outcome, failure := s.keep(e, lesson)
		if err = errors.Join(err, failure); failure == nil {
			s.confirm(outcome, reply)
		}
	}
	return err
}

const (
	maxScheduled   = 100
	wordsInItsName = 5
)

// noteScheduled marks a lesson that the agent has arranged to be sent later, when it will look typed.
func (s *session) noteScheduled(prompt string) {
	if lesson, found := host.LessonIn(prompt); found {
		s.Scheduled = append(s.Scheduled[max(len(s.Scheduled)-maxScheduled, 0):], text.Hash(16, lesson))
	}
}

func (s *session) isAgents(e host.Event, lesson string) bool {
	getenv := s.host.StartingEnv
	if getenv == nil {
		getenv = os.Getenv
	}
	isTask := e.Kind != host.Prompted || e.Agent != mainAgent
	return isTask || slices.Contains(s.Scheduled, text.Hash(16, lesson)) || AgentMark(getenv) != ""
}

// keep spools one lesson if it may be stored, and returns the line that tells the user.
func (s *session) keep(e host.Event, lesson string) (outcome string, err error) {
	lang := s.settings.Lang()
	switch {
	case !s.settings.Enabled:
		return words.Say(lang, "remember.off"), nil
	case s.inIgnoredProject || s.ignored.HasPath(e.Cwd):
		return words.Say(lang, "remember.ignored"), nil
	case len(lesson) > skill.MaxNote:
		return words.Say(lang, "remember.too-long", skill.MaxNote>>10), nil
	}
	overview, _ := snapshot.ReadOverview(s.root) // the learner follows aliases too
	n := spool.Note{Text: skill.NoteText(lesson), Project: overview.Resolve(s.Project.ID), Time: s.place.Time, ByAgent: s.isAgents(e, lesson)}
	switch {
	case n.Text == "":
		return words.Say(lang, "remember.empty"), nil
	case len(n.Text) > skill.MaxNote: // masks can be longer than what they hide
		return words.Say(lang, "remember.too-long", skill.MaxNote>>10), nil
	case len(redact.Find(n.Text)) > 0 || len(redact.Find(skill.NoteLine(n.Text))) > 0: // the store would refuse its body or its description
		return words.Say(lang, "remember.secret"), nil
	}
	// A hook cannot ask the store for a free name, so it makes one that only this lesson can have.
	n.Name = skill.WithSuffix(skill.NoteName(n.Text, wordsInItsName), n.Text, n.Project)
	outcome = s.outcomeOf(n)
	if strings.Count(n.Text, redact.Mark) > strings.Count(lesson, redact.Mark) {
		outcome += words.Say(lang, "remember.masked")
	}
	s.wantsLearner = true
	return outcome, spool.AddNote(s.root, n)
}

func (s *session) outcomeOf(n spool.Note) string {
	catalog, _ := snapshot.ReadCatalog(s.root) // it only chooses the wording
	switch lang := s.settings.Lang(); {
	case slices.ContainsFunc(catalog, func(sk snapshot.Skill) bool { return sk.Name == n.Name }):
		return words.Say(lang, "remember.known", n.Name)
	case n.ByAgent:
		return words.Say(lang, "remember.proposed", n.Name)
	case !s.withNote(snapshot.Digest{}, n).Fits(s.settings.PromptBudget)[0]:
		return words.Say(lang, "remember.no-room", n.Name)
	default:
		return words.Say(lang, "remember.kept", n.Name)
	}
}

// confirm tells the model too, which would otherwise store the lesson again, and is the only voice of some hosts.
func (s *session) confirm(outcome string, reply *host.Reply) {
	instruction := words.Say(s.settings.Lang(), "remember.pass-on", outcome)
	if s.host.ShowsNews {
		reply.News = strings.TrimSpace(outcome + "\n" + reply.News)
		instruction = words.Say(s.settings.Lang(), "remember.shown", outcome)
	}
	reply.Context = append(reply.Context, instruction)
}

// withUnlearned puts first the person's notes that still wait for the learner, which may have been killed.
func (s *session) withUnlearned(digest snapshot.Digest, overview snapshot.Overview) snapshot.Digest {
	for _, n := range spool.Notes(s.root) {
		isHere := overview.Resolve(n.Project) == overview.Resolve(s.Project.ID)
		isPublished := slices.ContainsFunc(digest.Skills, func(sk snapshot.Listed) bool { return sk.Name == n.Name })
		if !n.ByAgent && isHere && !isPublished {
			digest = s.withNote(digest, n)
		}
	}
	return digest
}

// withNote gives a note its place as the learner will. One that is cut names the skill that holds the rest.
func (s *session) withNote(digest snapshot.Digest, n spool.Note) snapshot.Digest {
	lang, whole := s.settings.Lang(), skill.NoteLine(n.Text)
	entry := text.Cut(whole, snapshot.MaxLine)
	if entry != whole {
		entry += words.Say(lang, "publish.see-skill", n.Name)
	}
	if !slices.Contains(digest.Entries, entry) {
		digest.Title, digest.Entries = words.Say(lang, "lesson.digest-title"), slices.Insert(digest.Entries, 0, entry)
		digest.Skills = slices.Insert(digest.Skills, 0, snapshot.Listed{Name: n.Name, Description: whole, Entry: entry, IsWhole: entry == whole})
	}
	return digest
}
