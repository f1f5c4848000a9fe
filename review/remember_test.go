package review_test

import (
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/store"
)

const noted, notedIn = "use-pnpm-abcdef", "example.com/team/app"

// said spools a note that is later than anything before it.
func said(s *rt.Store, byAgent bool) spool.Note {
	time.Sleep(2 * time.Millisecond)
	n := spool.Note{Name: noted, Text: "Use pnpm: \"always\"", Project: notedIn, Time: time.Now().UnixMilli(), ByAgent: byAgent}
	s.Check(spool.AddNote(s.Root, n))
	return n
}

func TestARememberedLessonGoesLiveOnce(t *testing.T) {
	s := rt.New(t)
	n := said(s, false)
	if sk := s.Skill(noted); !sk.Reviewed() || sk.Origin != store.Person || spool.Waiting(s.Root) {
		t.Fatalf("got %+v, with %v still spooled", sk, spool.Notes(s.Root))
	}
	rt.Contains(t, "its project", s.Digest(notedIn), n.Text)
	rt.Contains(t, "another", s.Digest("example.com/team/other"), "!pnpm")

	s.Edit(noted, "\nUse pnpm", "\nUse only pnpm")
	s.Skill(noted)
	before := s.Git("rev-parse", "main", "drafts")
	s.Check(spool.AddNote(s.Root, n))
	said(s, false)
	said(s, true)
	if s.Skill(noted); s.Git("rev-parse", "main", "drafts") != before {
		t.Error("a replay, or saying it again, changed the store")
	}
}

func TestTheNewestRememberedLessonLeadsTheDigest(t *testing.T) {
	s := rt.New(t)
	s.Play(2, notedIn, rt.WrongTarget)
	s.Check(spool.AddNote(s.Root, spool.Note{Name: "older", Text: "An older one", Project: notedIn, Time: 1}))
	said(s, false)
	digest := s.Digest(notedIn)
	if newest, older, fix := strings.Index(digest, "pnpm"), strings.Index(digest, "older"), strings.Index(digest, "make check"); newest < 0 || newest > older || older > fix {
		t.Errorf("wrong order:\n%s", digest)
	}
}

func TestAForgottenLessonReturnsOnlyWhenThePersonSaysItAgain(t *testing.T) {
	purge := func(s *rt.Store, name string) {
		s.Do(func(tx *review.Tx) error {
			plan, err := tx.PlanPurge(review.Target{Name: name})
			s.Check(err)
			return tx.Erase(plan)
		})
	}
	for how, remove := range map[string]func(*rt.Store, string){"forgotten": (*rt.Store).Forget, "purged": purge} {
		t.Run(how, func(t *testing.T) {
			s := rt.New(t)
			n := said(s, false)
			remove(s, noted)
			s.Check(spool.AddNote(s.Root, n))
			said(s, true)
			if s.Skill(noted).Live() || s.Waiting(noted) != nil {
				t.Fatal("a replay or an agent brought it back")
			}
			if said(s, false); !s.Skill(noted).Reviewed() {
				t.Error("the person could not bring it back")
			}
		})
	}
}

func TestAnAgentsNoteWaitsUntilThePersonSaysItToo(t *testing.T) {
	s := rt.New(t)
	said(s, true)
	if p := s.Waiting(noted); p == nil || p.Origin != store.Agent || s.Skill(noted).Live() {
		t.Fatalf("got %+v", p)
	}
	if said(s, false); !s.Skill(noted).Reviewed() || s.Waiting(noted) != nil {
		t.Error("the person's own lesson is not live")
	}
	rt.Contains(t, "the authors", s.Git("log", "--format=%an", "main"), "!an agent")
}

func TestANoteOutlivesAFailedLearner(t *testing.T) {
	s := rt.New(t)
	s.Skill(noted)
	said(s, false)
	o := s.Options()
	o.Published = func(*review.View) error { return review.ErrChanged }
	if err := review.Update(o, func(*review.Tx) error { return nil }); err == nil || len(spool.Notes(s.Root)) != 1 {
		t.Fatalf("got %v, with %v spooled", err, spool.Notes(s.Root))
	}
	rt.Contains(t, "the digest", s.Digest(notedIn), "Use pnpm")
	if log := s.Git("log", "--format=%s", "main"); strings.Count(log, "Merge skill") != 1 {
		t.Errorf("want one merge:\n%s", log)
	}
}

func TestAReaderSeesANoteWhileAWriterWorks(t *testing.T) {
	s := rt.New(t)
	s.Do(func(*review.Tx) error {
		said(s, false)
		rt.Contains(t, "the digest", s.Digest(notedIn), "Use pnpm")
		return nil
	})
	if !s.Skill(noted).Live() {
		t.Error("it was lost")
	}
}

func TestAReaderDoesNotWaitForGit(t *testing.T) {
	s := rt.New(t)
	s.Do(func(*review.Tx) error { return nil })
	s.Write("repo.git/refs/heads/main.lock", "")
	said(s, false)
	rt.Contains(t, "the digest", s.Digest(notedIn), "Use pnpm")
	if !spool.Waiting(s.Root) {
		t.Error("the note left the spool, though no branch could take it")
	}
}

func TestABadNoteHoldsUpNoOther(t *testing.T) {
	s := rt.New(t)
	s.Check(spool.AddNote(s.Root, spool.Note{Name: "Bad Name", Text: "Text", Project: notedIn, Time: 1}))
	s.Write("state/spool/notes/2-torn.json", `{"name":`)
	if said(s, false); !s.Skill(noted).Live() || spool.Waiting(s.Root) {
		t.Error("the queue is stuck")
	}
	rt.Contains(t, "the log", s.Everything(), "could not remember Bad Name")
}
