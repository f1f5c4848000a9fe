package hooks

import (
	"github.com/retro/retro/hooks/edits"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/words"
)

// Conventions is a session's part in the chain from doorbell to audit.
type Conventions struct {
	WorkTurn bool   `json:"work,omitempty"` // this turn asks for work
	Rung     string `json:"rung,omitempty"` // the checklists whose bell the context holds, if any
	Rings    int    `json:"rings,omitempty"`
	Reads    int    `json:"reads,omitempty"`

	Denials       int  `json:"denials,omitempty"`
	DenialsInARow int  `json:"streak,omitempty"`
	StoodDown     bool `json:"stoodDown,omitempty"`

	Compactions        int `json:"compactions,omitempty"`
	NoticedCompactions int `json:"noticed,omitempty"`

	WorkedUnread bool `json:"worked,omitempty"` // a tool ran in a work turn before any read of the index
	WroteUnread  bool `json:"wrote,omitempty"`  // and that tool changed a file
}

// Missed reports whether work was done without the index having been read.
// A late read makes up for looking around, and not for a change.
func (c Conventions) Missed() bool {
	neverRead := c.WorkedUnread && c.Reads == 0
	return c.WroteUnread || neverRead
}

func (c Conventions) owesRead() bool             { return c.WorkTurn && c.Reads == 0 }
func (c Conventions) owesCompactionNotice() bool { return c.NoticedCompactions < c.Compactions }

// checklists returns nil if there are none.
func (s *session) checklists() *checklist.Folder {
	return checklist.ForAgents(s.root, s.settings.ChecklistDir)
}

// bellID differs whenever the bell would: it tells of the content and names the folder.
func bellID(v checklist.Version) string { return v.Hash + v.Dir }

// noteCompaction notes that the host has dropped the session's context, and the doorbell and lessons with it.
func (s *session) noteCompaction() {
	s.Compactions, s.Rung = s.Compactions+1, ""
	if agent := s.Agents[s.place.Agent]; agent != nil {
		agent.Compact()
	}
	if s.isNew { // the first sight of an old session is only a baseline
		s.NoticedCompactions = s.Compactions
	}
}

// inherit credits a new fork with the bell and the read that its context already holds.
func (s *session) inherit(fork host.Fork) error {
	if !s.isNew {
		return nil
	}
	if fork.Parent != "" {
		if parent, known := readState(s.root, stateName(s.place.Host, fork.Parent)); known {
			s.Rung, s.Reads = parent.Rung, min(parent.Reads, 1)
		}
		return nil
	}
	folder := s.checklists()
	if folder == nil {
		return nil
	}
	// An unnamed parent is taken to have heard the present bell.
	version, err := folder.Version(s.root)
	s.Rung = bellID(version)
	return err
}

// ring adds the doorbell and the compaction notice, if either is due.
func (s *session) ring(reply *host.Reply) error {
	noticeDue := s.owesCompactionNotice()
	s.NoticedCompactions = s.Compactions
	folder, lang := s.checklists(), s.settings.Lang()
	if folder == nil {
		return nil
	}
	version, err := folder.Version(s.root)
	if s.Rung != bellID(version) {
		if folder.Dir == s.root.Checklists() && len(edits.Among(s.root, checklist.Name)) > 0 { // the bell would quote a risky edit
			s.wantsLearner = true
			return err
		}
		s.Rung, s.Rings = bellID(version), s.Rings+1
		s.root.Log("ring", "version=%d session=%s", version.Number, s.ID)
		bell := words.Say(lang, "hooks.bell", version.Number, folder.Index())
		for _, rule := range folder.Rules() {
			bell += "\n- " + rule
		}
		reply.Context = append(reply.Context, bell)
	}
	if noticeDue {
		reply.Context = append(reply.Context, words.Say(lang, "hooks.compacted", s.Compactions))
	}
	return err
}
