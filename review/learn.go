package review

import (
	"maps"
	"time"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen"
)

// Intake feeds turns to the learner, from the spool or from transcripts.
type Intake struct {
	*skillgen.Learner
	store *Store
	saved skillgen.Tally
}

// Intake returns a learner that works on the store. Call Save when done.
func (s *Store) Intake() *Intake {
	return &Intake{store: s, Learner: skillgen.NewLearner(&s.Knowledge, func(key string) (*skillgen.Session, error) {
		if session := new(skillgen.Session); s.decode(s.git.Lookup(s.drafts.tree, fanned("sessions", key)), session) {
			return session, nil
		}
		return nil, s.git.Err()
	})}
}

// Learn takes in one turn, under its project's alias.
func (in *Intake) Learn(turn skillgen.Turn) error {
	for i := range turn.Events {
		turn.Events[i].Project = in.store.Resolve(turn.Events[i].Project)
	}
	return in.Learner.Learn(turn)
}

// Save stages what has been learned, together with the ids of what was consumed.
func (in *Intake) Save() {
	s, changed := in.store, in.Flush()
	if len(changed.Sessions) == 0 {
		return
	}
	if calls := in.Calls - in.saved.Calls; calls == 0 {
		s.note("Count the flow of a finished turn")
	} else {
		s.note("Learn from %s in %s (%d failed)", text.Count(calls, "call"), text.Count(len(changed.Sessions), "session"), in.Failures-in.saved.Failures)
	}
	in.saved = in.Tally
	s.stage(changed)
}

// Checkpoint commits what has been learned so far, to bound the memory of a long import.
func (in *Intake) Checkpoint() error {
	in.Save()
	return in.store.write()
}

// stage writes knowledge that is already in the index to drafts.
func (s *Store) stage(changed skillgen.Changes) {
	s.refresh()
	for key, session := range changed.Sessions {
		s.putJSON(&s.drafts, fanned("sessions", key), session)
	}
	for p := range changed.Projects {
		s.putJSON(&s.drafts, projectPath(p.ID), p)
	}
	for p := range changed.Pitfalls {
		p.Samples = skillgen.MergeSamples(s.Samples(p), p.Samples)
		s.putJSON(&s.drafts, pitfallPath(p.Project, p.Signature), p)
		p.Samples = nil
	}
	for use := range changed.Uses {
		s.putJSON(&s.drafts, fanned("uses", use.Skill), use)
	}
	for f := range changed.Flows {
		flows := s.Knowledge.Project(f.Project).Flows
		if f = flows[f.Key]; f != nil && f.Count > 0 {
			s.putJSON(&s.drafts, flowPath(f.Project, f.Key), f)
		} else if f != nil {
			s.drafts.edits.Remove(flowPath(f.Project, f.Key))
			delete(flows, f.Key)
		}
	}
	s.apply(&s.drafts)
	s.DraftsTree, s.dirty = s.drafts.tree, true
}

// absorb takes in the spool. The events of open turns are counted at once,
// and stay in the spool so that their turn can be judged whole.
func (s *Store) absorb() error {
	if !s.Settings.Enabled {
		return nil
	}
	batch, err := spool.Take(s.Root)
	if err != nil {
		return err
	}
	var turns skillgen.Turns
	var all []skillgen.Turn
	for _, e := range batch.Events {
		all = append(all, turns.Add(e)...)
	}
	in := s.Intake()
	var open []event.Event
	for _, turn := range append(all, turns.Rest(time.Now())...) {
		if err := in.Learn(turn); err != nil {
			return err
		}
		if !turn.Closed {
			open = append(open, turn.Events...)
		}
	}
	in.Save()
	s.Absorbed, s.trim = in.Tally, func() error { return batch.Trim(open) }
	return nil
}

// MarkImported remembers the transcripts that were read whole, by path and stamp.
func (s *Store) MarkImported(stamps map[string]string) {
	maps.Copy(s.Imported, stamps)
	s.dirty = s.dirty || len(stamps) > 0
}
