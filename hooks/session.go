// Package hooks is the per-event path: capture, digest, hint, doorbell and guard.
// It reads the snapshot and appends to the spool. It never opens git and never waits on the learner.
package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/retro/retro/internal/detach"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen"
)

// Fault is the kind of log line that records a failure of retro's own.
const Fault = "fault"

// Session handles one event of one host session.
type Session struct {
	Root     home.Root
	Settings settings.Settings
	Place    event.Place
	*State
	// Learn is set when the spool holds something that the learner should take in now.
	Learn bool

	isNew   bool
	ignored bool
}

// Handle runs do for the session, unless retro is off. If it fails, the
// caller must discard whatever do meant to say: that is how the guard fails open.
func Handle(root home.Root, place event.Place, start string, do func(*Session) error) (learn bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil {
			root.Log(Fault, "%s: %v", place.Host, err)
		}
	}()
	s := &Session{Root: root, Place: place}
	if s.Settings, err = settings.Load(root); err != nil || !s.Settings.Enabled {
		return false, err
	}
	if place.Session == "" {
		root.Log("pass", "%s: an event with no session", place.Host)
		return false, nil
	}
	s.Place.Time = time.Now().UnixMilli()
	err = withState(root, s.Place, func(state *State, isNew bool) error {
		s.State, s.isNew = state, isNew
		if s.Project.ID == "" {
			s.Project = project.Of(start, "")
		}
		s.ignored = s.Project.Matches(s.Settings.IgnoreProjects)
		s.Project.Dir, s.Place.Turn = redact.Home(s.Project.Dir), cmp.Or(place.Turn, s.Turn)
		defer func() {
			if s.ignored {
				s.Project = project.Project{}
			}
		}()
		return do(s)
	})
	return s.Learn, err
}

func (s *Session) scope() (string, error) {
	overview, err := snapshot.ReadOverview(s.Root)
	return overview.Resolve(s.Project.ID), err
}

// Digest returns the lessons for the session's project.
func (s *Session) Digest() (string, error) {
	// Events that a killed host left behind, or a snapshot that was deleted, call for the learner.
	s.Learn = s.Learn || spool.Waiting(s.Root) && s.isNew || !files.Exists(snapshot.Dir(s.Root)) && files.Exists(s.Root.Repo())
	return Digest(s.Root, s.Settings, s.Project.ID)
}

// Digest returns the exact text that a new session in the project is given.
func Digest(root home.Root, set settings.Settings, projectID string) (string, error) {
	overview, err := snapshot.ReadOverview(root)
	if err != nil || !set.Enabled {
		return "", err
	}
	digest, err := snapshot.ReadDigest(root, overview.Resolve(projectID))
	return digest.Text(set.PromptBudget), err
}

// FrozenDigest returns the digest as it was when the session first asked. A
// prompt that changes would cost the provider's cache of the whole conversation.
func (s *Session) FrozenDigest() (string, error) {
	path := s.Root.State("digests", stateName(s.Place))
	if frozen, err := os.ReadFile(path); err == nil {
		return string(frozen), nil
	}
	digest, err := s.Digest()
	if err != nil {
		return "", err
	}
	return digest, files.Replace(path, []byte(digest))
}

// BeginTurn notes a new prompt. Only its verdict is kept, never its words.
func (s *Session) BeginTurn(prompt string) {
	s.Turns++
	s.Turn = strconv.Itoa(s.Turns)
	if !strings.HasPrefix(prompt, "<task-notification>") {
		s.Work = AsksForWork(prompt)
	}
}

// spoolToLearn is the size at which a turn that goes on and on is taken in without waiting for its end.
const spoolToLearn = 1 << 20

func (s *Session) capture(events ...event.Event) error {
	if !s.Settings.AutoCapture || s.ignored || len(events) == 0 {
		return nil
	}
	waiting, err := spool.Append(s.Root, events...)
	s.Learn = s.Learn || waiting > spoolToLearn
	return err
}

const maxHinted = 200

// Record captures finished calls and returns the hints for those that are known failures.
func (s *Session) Record(calls ...event.Call) (hints []string, err error) {
	observer := skillgen.Observer{Project: s.Project, MaxErrorChars: s.Settings.MaxErrorChars}
	var events []event.Event
	for _, c := range calls {
		c.Host, c.Session, c.Agent = s.Place.Host, s.Place.Session, s.Place.Agent
		c.Turn, c.Time = cmp.Or(c.Turn, s.Place.Turn), cmp.Or(c.Time, s.Place.Time)
		c.ID = cmp.Or(c.ID, text.Hash(16, c.Session, c.Command, time.Now().String()))
		e := observer.Observe(c)
		if events = append(events, e); e.Failure == nil {
			s.audit(c, e)
			continue
		}
		told := s.Place.Agent + e.Failure.Signature
		if slices.Contains(s.Hinted, told) {
			continue
		}
		scope, scopeErr := s.scope()
		if hint := snapshot.Hint(s.Root, scope, e.Failure.Signature); hint != "" && len(s.Hinted) < maxHinted {
			hints, s.Hinted = append(hints, "[retro] "+hint), append(s.Hinted, told)
		}
		err = errors.Join(err, scopeErr)
	}
	return hints, errors.Join(err, s.capture(events...))
}

// UsedSkill counts a skill that the user invoked by name, which is no tool call.
func (s *Session) UsedSkill(name string) error {
	if text.Cut(name, 70) != name || strings.ContainsAny(name, ` /\:`) || name == "" {
		return nil
	}
	return s.capture(event.Event{Place: s.Place, ID: text.Hash(16, s.Place.Session, s.Place.Turn, name), Project: s.Project.ID, Skill: name})
}

// EndTurn closes the agent's turn and asks for the learner.
func (s *Session) EndTurn() error {
	s.Learn = true
	return s.capture(event.Event{Place: s.Place, End: true})
}

// News returns, once in a session, a line for the user about what has changed since anyone was last told.
func (s *Session) News() (string, error) {
	overview, err := snapshot.ReadOverview(s.Root)
	if s.Told || err != nil {
		return "", err
	}
	last, _ := os.ReadFile(s.Root.State("told"))
	since, _ := strconv.ParseInt(string(last), 10, 64)
	var names, parts []string
	newest := overview.Opened
	for _, arrival := range overview.Live {
		if arrival.Time > since {
			names, newest = append(names, arrival.Name), max(newest, arrival.Time)
		}
	}
	if newest <= since {
		return "", nil
	}
	lang := s.Settings.Lang()
	if len(names) > 3 {
		names = append(names[:3], lang.Format("and %d more", "等另外 %d 个", len(names)-3))
	}
	if names != nil {
		parts = append(parts, lang.Format("now live: %s", "新生效：%s", strings.Join(names, ", ")))
	}
	if overview.Waiting > 0 {
		parts = append(parts, lang.Format("%d waiting for review", "%d 项待审", overview.Waiting))
	}
	s.Told = true
	return "retro: " + strings.Join(parts, "; ") + lang.Pick(` (see "retro review")`, "（运行 retro review 查看）"), files.Replace(s.Root.State("told"), strconv.AppendInt(nil, newest, 10))
}

// LearnerLock is held by the one background learner.
func LearnerLock(root home.Root) *flock.Flock { return flock.New(root.State("learner.lock")) }

// StartLearner starts a detached learner, unless one is running and will see the new events anyway.
func StartLearner(root home.Root) error {
	lock := LearnerLock(root)
	if free, err := lock.TryRLock(); err != nil || !free {
		return err
	}
	if err := lock.Close(); err != nil {
		return err
	}
	return detach.Self("learn", "--background", "--root", string(root))
}
