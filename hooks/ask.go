package hooks

import (
	"errors"
	"io/fs"
	"os"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
)

// askForCause asks the agent to propose why a failure recurs that retro has no fix for. So that it
// cannot nag, it asks about each of a project's failures once on this machine, and once in a session.
func (s *session) askForCause(calls []finishedCall, reply *host.Reply) error {
	// A subagent may lack retro's tools, and would use up the one asking.
	if s.AskedForCause || s.inIgnoredProject || s.place.Agent != mainAgent {
		return nil
	}
	for _, c := range calls {
		if c.unhinted == "" {
			continue
		}
		overview, err := snapshot.ReadOverview(s.root)
		id := overview.Resolve(s.Project.ID)
		if err != nil || !snapshot.IsUnsolved(s.root, id, c.unhinted) || s.hasLessonFor(c) {
			continue // hintFor reports the fault
		}
		if s.AskedForCause, err = s.claimAsking(id, c.unhinted); s.AskedForCause {
			reply.Context = append(reply.Context, words.Say(s.settings.Lang(), "hooks.ask-for-cause"))
		}
		if s.AskedForCause || err != nil {
			return err
		}
	}
	return nil
}

// hasLessonFor reports whether a skill's error trigger answers the failure.
func (s *session) hasLessonFor(c finishedCall) bool {
	rules, _ := s.rules(trigger.Error) // triggerAfterCalls reports the fault
	return len(new(trigger.State).AfterCall(rules, c.ForTriggers(s.projects()), c.result)) > 0
}

// claimAsking is true for only one of all the sessions that ever try.
func (s *session) claimAsking(project, signature string) (isFirst bool, err error) {
	if err := os.MkdirAll(s.root.State("asked"), 0o700); err != nil {
		return false, err
	}
	err = files.WriteNew(s.root.State("asked", text.Hash(16, project, signature)), nil)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	return err == nil, err
}
