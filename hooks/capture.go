package hooks

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/skillgen"
)

// finishedCall is a call with what became of it.
type finishedCall struct {
	host.Call
	result   trigger.Result
	unhinted string // the signature of a captured failure that got no hint
}

// observe captures the finished calls that an event reveals, and returns them with the hints for those that are known failures.
func (s *session) observe(e host.Event) (calls []finishedCall, hints []string, err error) {
	observer := skillgen.Observer{Project: s.Project, MaxErrorChars: s.settings.MaxErrorChars}
	var kept []event.Event
	for _, c := range s.finishedCalls(e) {
		observed := observer.Observe(c.Call)
		calls = append(calls, finishedCall{Call: s.Trails.Placed(c), result: skillgen.ResultOf(c.Call, observed)})
		isIgnored := s.ignored.HasCall(c, &s.Trails)
		if !isIgnored {
			kept = append(kept, observed)
		}
		if observed.Failure == nil {
			s.audit(c.Call, observed)
			continue
		}
		hint, hintErr := s.hintFor(observed.Failure.Signature)
		if err = errors.Join(err, hintErr); hint != "" {
			hints = append(hints, "[retro] "+hint)
		} else if !isIgnored {
			calls[len(calls)-1].unhinted = observed.Failure.Signature
		}
	}
	return calls, hints, errors.Join(err, s.capture(kept...))
}

// finishedCalls gathers an event's calls, and gives them what only the session knows.
func (s *session) finishedCalls(e host.Event) []host.Call {
	calls := slices.Clone(e.Finished)
	if e.Logged != nil {
		if s.Bookmarks == nil {
			s.Bookmarks = host.Bookmarks{}
		}
		calls = append(calls, e.Logged(s.Bookmarks)...)
	}
	calls = slices.DeleteFunc(calls, host.Call.DeniedByRetro)
	for i := range calls {
		c := &calls[i]
		c.Host, c.Session, c.Agent, c.Start = s.place.Host, s.place.Session, s.place.Agent, e.Start
		c.OS = runtime.GOOS
		c.Turn, c.Time = cmp.Or(c.Turn, s.place.Turn), cmp.Or(c.Time, s.place.Time)
		if c.ID == "" {
			c.ID = text.Hash(16, c.Session, c.Command, time.Now().String())
		}
	}
	return calls
}

const maxHinted = 200

// hintFor returns a known failure's hint, once for each agent of the session.
func (s *session) hintFor(signature string) (string, error) {
	if !s.mayHint(signature) {
		return "", nil
	}
	overview, err := snapshot.ReadOverview(s.root)
	hint := snapshot.Hint(s.root, overview.Resolve(s.Project.ID), signature)
	if hint != "" {
		s.noteHinted(signature)
		s.justHinted = append(s.justHinted, signature)
	}
	return hint, err
}

func (s *session) mayHint(signature string) bool {
	plain := s.place.Agent + signature // as older states hold it
	return len(s.Hinted) < maxHinted && !slices.Contains(s.Hinted, text.Hash(16, plain)) && !slices.Contains(s.Hinted, plain)
}

// noteHinted keeps a hash, because the call may be an ignored one.
func (s *session) noteHinted(signature string) {
	if s.mayHint(signature) {
		s.Hinted = append(s.Hinted, text.Hash(16, s.place.Agent+signature))
	}
}

const maxSkillName = 70

// countSkill captures a skill that the user invoked by name.
func (s *session) countSkill(e host.Event) error {
	isPlainName := e.Skill != "" && text.Cut(e.Skill, maxSkillName) == e.Skill && !strings.ContainsAny(e.Skill, ` /\:`)
	if !isPlainName || s.ignored.HasPath(e.Cwd) {
		return nil
	}
	id := text.Hash(16, s.place.Session, s.place.Turn, e.Skill)
	return s.capture(event.Event{Place: s.place, ID: id, Project: s.Project.ID, Skill: e.Skill})
}

// spoolToLearn is the size at which a turn that goes on and on is taken in without waiting for its end.
const spoolToLearn = 1 << 20

func (s *session) capture(events ...event.Event) error {
	if !s.settings.AutoCapture || s.inIgnoredProject || len(events) == 0 {
		return nil
	}
	waiting, err := spool.Append(s.root, events...)
	if waiting > spoolToLearn {
		s.wantsLearner = true
	}
	return err
}
