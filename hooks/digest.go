package hooks

import (
	"os"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/internal/text"
)

// addDigest must come after whatever else joins the context, since the project's skills get the room that is left.
func (s *session) addDigest(reply *host.Reply) error {
	s.wantsLearner = s.wantsLearner || s.snapshotLags()
	overview, err := snapshot.ReadOverview(s.root)
	if err != nil {
		return err
	}
	digest, err := snapshot.ReadDigest(s.root, overview.Resolve(s.Project.ID))
	s.noteExported()
	digest = s.withUnlearned(digest.Without(s.presenceOf), overview)
	if s.host.ServesProjectSkills {
		reply.Digest = digest.Text(s.settings.PromptBudget)
		return err
	}
	var omitted []string
	reply.Digest, omitted = digest.WithSkills(ListingFor(s.root, s.settings, reply.Context...))
	if len(omitted) > 0 {
		s.root.Log("cut", "%s did not fit, session=%s", text.Count(len(omitted), "project skill"), s.ID)
	}
	return err
}

// ListingFor says how much a command hook may say at a session's start, beside the other context.
func ListingFor(root home.Root, set settings.Settings, context ...string) snapshot.Listing {
	room := host.MaxContext
	for _, part := range context {
		room -= len("\n\n") + len(part)
	}
	return snapshot.Listing{Root: root, Lang: set.Lang(), Budget: set.PromptBudget, Room: room}
}

func (s *session) snapshotLags() bool {
	leftByKilledHost := s.isNew && spool.Waiting(s.root)
	wasDeleted := !files.Exists(snapshot.Dir(s.root)) && files.Exists(s.root.Repo())
	return leftByKilledHost || wasDeleted
}

// addFrozenDigest gives the digest as it was when the session first asked. A
// system prompt that changes would cost the provider's cache of the whole conversation.
func (s *session) addFrozenDigest(reply *host.Reply) error {
	path := s.root.State("digests", stateName(s.place.Host, s.place.Session))
	if frozen, err := os.ReadFile(path); err == nil {
		reply.Digest = string(frozen)
		return nil
	}
	if err := s.addDigest(reply); err != nil {
		return err
	}
	return files.Replace(path, []byte(reply.Digest))
}
