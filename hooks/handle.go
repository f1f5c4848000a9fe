// Package hooks is the per-event path: capture, digest, hint, triggers, remembering, doorbell and guard.
// It reads the snapshot and appends to the spool. It never opens git and never waits on the learner.
package hooks

import (
	"cmp"
	"errors"
	"strconv"
	"time"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/ignore"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/snapshot"
)

// LogPanic ends a panic and logs it as a fault in who's work. It must be deferred directly.
func LogPanic(root home.Root, who string) {
	if cause := recover(); cause != nil {
		root.Log(home.Fault, "%s: panic: %v", who, cause)
	}
}

// session is a live session while it handles one event.
type session struct {
	*State
	root     home.Root
	settings settings.Settings
	host     *host.Host
	place    event.Place
	start    string // the folder where it started, or works now
	ignored  *ignore.List

	overview       *snapshot.Overview         // read with the first rule
	outsideLessons map[string]snapshot.Lesson // of checklists outside the store, by rule
	justHinted     []string                   // the signatures whose hints this event gives

	isNew            bool // this is the first event that retro sees of it
	isFirstContext   bool // the event may build the context that the session starts with
	inIgnoredProject bool
	wantsLearner     bool
}

// Handle answers one event of any host, and says whether the caller should start the learner.
// After a fault the reply is empty, which is how the guard fails open.
func Handle(root home.Root, h *host.Host, e host.Event) (reply host.Reply, learn bool) {
	defer LogPanic(root, h.Name)
	s := &session{root: root, host: h, place: e.Place}
	s.place.Host, s.place.Time = h.Name, time.Now().UnixMilli()
	answer, err := s.handle(e)
	if err != nil {
		root.Log(home.Fault, "%s: %v", h.Name, err)
		return host.Reply{}, s.wantsLearner
	}
	return answer, s.wantsLearner
}

func (s *session) handle(e host.Event) (reply host.Reply, err error) {
	if s.settings, err = settings.Load(s.root); err != nil {
		return reply, err
	}
	if !s.settings.Enabled {
		s.State = &State{}
		err = s.remember(e, &reply) // which says that nothing is stored
		return reply, err
	}
	if e.Session == "" {
		s.root.Log("pass", "%s: an event with no session", s.host.Name)
		return reply, nil
	}
	file, err := openState(s.root, s.place)
	if err != nil {
		return reply, err
	}
	defer file.close()
	s.State, s.isNew = file.state, file.isNew
	s.locate(e)
	s.MissedStart = (s.MissedStart || s.isNew) && !s.isFirstContext
	if reply, err = s.respond(e); reply.Denial == "" {
		err = errors.Join(err, s.remember(e, &reply))
	}
	if s.inIgnoredProject {
		s.Project = project.Project{}
	}
	return reply, errors.Join(err, file.save())
}

// locate finds the event's project and turn.
func (s *session) locate(e host.Event) {
	// Some hosts only tell where a session works now, so just the first answer counts as its start.
	var start string
	if s.Project.ID == "" {
		start, s.Project = e.Start, project.Of(e.Start, "")
	}
	s.start, s.isFirstContext = e.Start, e.Kind == host.SessionStarted || e.Kind == host.SystemPrompt
	s.ignored = ignore.NewList(s.settings.IgnoreProjects)
	s.inIgnoredProject = s.ignored.HasSession(s.Project, start)
	s.Project.Dir = redact.Home(s.Project.Dir)
	s.place.Turn = cmp.Or(e.Turn, s.Turn)
}

// respond holds what retro does at each moment of a session.
func (s *session) respond(e host.Event) (reply host.Reply, err error) {
	if e.Fork != nil {
		if err := s.inherit(*e.Fork); err != nil {
			return reply, err
		}
	}
	calls, hints, err := s.observe(e)
	if err != nil {
		return reply, err
	}
	if reply.Denial = s.refuseWithheld(e); reply.Denial != "" {
		return reply, nil
	}
	switch e.Kind {
	case host.SessionStarted:
		s.wantsLearner = true // it commits hand edits
		err = errors.Join(s.addDigest(&reply), s.addNews(&reply))
		s.addUpgradeNews(&reply)
		s.hideRiskyEdits(&reply)
	case host.SessionResumed:
		s.wantsLearner = true
		err = s.addNews(&reply)
		s.hideRiskyEdits(&reply)
	case host.SubagentStarted:
		err = s.addDigest(&reply)
	case host.SystemPrompt:
		err = s.addFrozenDigest(&reply)
	case host.Compacted:
		s.noteCompaction()
	case host.ContextRebuilt:
		s.noteCompaction()
		err = errors.Join(s.ring(&reply), s.addDigest(&reply), s.addNews(&reply))
	case host.Prompted:
		s.beginTurn(e)
		s.noteWithheld()
		err = errors.Join(s.ring(&reply), s.addNews(&reply), s.triggerOnPrompt(e, &reply), s.announce(&reply))
	case host.Continued:
		if s.owesCompactionNotice() {
			err = s.ring(&reply)
		}
		err = errors.Join(err, s.announce(&reply))
	case host.SubagentContinued:
		err = s.announce(&reply)
	case host.SkillInvoked:
		err = s.countSkill(e)
	case host.CallStarting:
		if reply.Denial = s.gate(e.Starting.Call); reply.Denial == "" {
			err = s.triggerBeforeCall(e, &reply)
		}
	case host.CallsFinished:
		reply.Context = hints
		err = errors.Join(s.triggerAfterCalls(calls, &reply), s.askForCause(calls, &reply))
	case host.TurnEnding:
		if err = s.triggerBeforeFinish(&reply); reply.SendBack == "" {
			err = errors.Join(err, s.endTurn())
		}
	case host.TurnEnded:
		s.forgetTurn()
		err = s.endTurn()
	}
	return reply, err
}

func (s *session) endTurn() error {
	s.wantsLearner = true
	s.settleDenials()
	s.retireSubagent()
	return s.capture(event.Event{Place: s.place, End: true})
}

// beginTurn keeps only the verdict on a prompt, never its words.
func (s *session) beginTurn(e host.Event) {
	if joinsRunningTurn := e.Automatic || e.Turn != "" && e.Turn == s.HostTurn; !joinsRunningTurn {
		s.forgetTurn()
	}
	s.HostTurn = e.Turn
	s.Turns++
	s.Turn = strconv.Itoa(s.Turns)
	if !e.Automatic {
		s.WorkTurn = asksForWork(e.Prompt)
	}
}
