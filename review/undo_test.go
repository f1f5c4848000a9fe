package review_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/gofrs/flock"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

type decision = func(*review.Tx) error

func approving(name string, side repo.Side) decision {
	return func(tx *review.Tx) error { return tx.Approve(name, "", side) }
}

func rejecting(name string) decision {
	return func(tx *review.Tx) error { return tx.Reject(name, "", "not true") }
}

func forgetting(name string) decision {
	return func(tx *review.Tx) error { return tx.Forget(review.Target{Name: name}, "") }
}

func sharing(names ...string) decision {
	return func(tx *review.Tx) error { return tx.Share(names, "") }
}

func decide(s *rt.Store, d decision) store.Step {
	s.T.Helper()
	step, err := review.UpdateUndoably(s.Options(), d)
	if s.Check(err); step == nil || len(step.Names) == 0 {
		s.T.Fatalf("nothing to undo: %+v", step)
	}
	return *step
}

func undo(s *rt.Store, step store.Step) error {
	return s.Try(func(tx *review.Tx) error { return tx.Undo(step) })
}

func wantObstacle(s *rt.Store, step store.Step, why review.UndoObstacle) {
	s.T.Helper()
	before := s.Git("rev-parse", "main", "drafts")
	var refusal *review.CannotUndo
	if err := undo(s, step); !errors.As(err, &refusal) || refusal.Why != why {
		s.T.Fatalf("want %q, got %v", why, err)
	} else if s.Git("rev-parse", "main", "drafts") != before {
		s.T.Fatal("a refused undo changed the store")
	}
}

func TestAnyRunOfDecisionsIsUndoneStepByStep(t *testing.T) {
	t.Parallel()
	_, s, bea := rt.Team(t)
	s.Add("clash", "One.")
	s.Add("shared", "One.")
	s.Share("clash", "shared")
	s.Sync()
	bea.Sync()
	bea.Edit("clash", "One.", "Bea's.")
	bea.Sync()
	s.Edit("clash", "One.", "Ann's.")
	s.Sync()
	s.Add("edited", "One.", "notes.md", "kept")
	s.Edit("edited", "One.", "Two.")
	s.Propose("edited", "Three.")
	s.Add("by-hand", "One.")
	s.Replace("skills/by-hand/SKILL.md", "One.", "Two.")
	s.Propose("fresh", "One.")
	s.Play(3, "example.com/shop", rt.WrongTarget)
	s.Play(3, "example.com/shop", rt.NewPackage)
	names := []string{"clash", "shared", "edited", "by-hand", "fresh", rt.WrongTargetSkill, rt.NewPackageSkill}
	var all []decision
	for _, name := range names {
		all = append(all, approving(name, repo.Markers), approving(name, repo.Ours), approving(name, repo.Theirs), rejecting(name), forgetting(name), sharing(name),
			func(tx *review.Tx) error { return tx.Unshare([]string{name}, "") },
			func(tx *review.Tx) error { return tx.Restore(name, "") },
			func(tx *review.Tx) error { return tx.Rescope(name, "example.com/other") },
			func(tx *review.Tx) error { return tx.ForgetForTeam(review.Target{Name: name}, "", "") },
			func(tx *review.Tx) error { _, err := tx.Rollback(name, ""); return err },
			func(tx *review.Tx) error {
				return tx.Rewrite(name, "", map[string]string{"SKILL.md": rt.Text(name, "Rewritten.")})
			})
	}
	state := func() string {
		all := s.Git("rev-parse", "main^{tree}", "drafts^{tree}") + s.Digest("example.com/shop")
		for _, name := range names {
			all += s.Live(name)
		}
		return all
	}
	start, random := s.Git("rev-parse", "main")[:40], rand.New(rand.NewPCG(1, 2))
	for range 6 {
		var steps []store.Step
		var states []string
		for len(steps) < 8 {
			before := state()
			if step, err := review.UpdateUndoably(s.Options(), all[random.IntN(len(all))]); err == nil && len(step.Names) > 0 {
				steps, states = append(steps, *step), append(states, before)
			}
		}
		for i := len(steps) - 1; i >= 0; i-- {
			if s.Check(undo(s, steps[i])); state() != states[i] {
				t.Fatalf("undoing %v left\n%s\nand not\n%s", steps[i].Names, state(), states[i])
			}
		}
	}
	s.Git("merge-base", "--is-ancestor", start, "main")
	rt.Contains(t, "main's history", s.Git("log", "--format=%s", "main"), "Undo the approval of ", "!Start the drafts")
}

func TestAnUndoneApprovalIsNoReview(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("deploy", "One.")
	s.Edit("deploy", "One.", "Two.")
	s.Propose("deploy", "Three.")
	step := decide(s, approving("deploy", repo.Markers))
	s.Check(undo(s, step))
	wantObstacle(s, step, review.UndoRepeated)
	rt.Contains(t, "what waits", s.Proposed("deploy"), "Three.")
	s.Check(rollBack(s, "deploy", ""))
	rt.Contains(t, "the previous version", s.Live("deploy"), "One.")
	s.Check(rollBack(s, "deploy", step.To.Main.String()))
	rt.Contains(t, "sharing the undone version", s.Try(sharing("deploy")), "nobody has reviewed")

	s.Add("guard", "One.")
	s.Replace("skills/guard/SKILL.md", "---\n\n", "metadata:\n  retro-when: run npm install\n  retro-then: block\n---\n\n")
	step = decide(s, approving("guard", repo.Markers))
	if len(s.Skill("guard").Binding()) == 0 {
		t.Fatal("an approved trigger does not bind")
	}
	if s.Check(undo(s, step)); len(s.Skill("guard").Binding()) > 0 || s.Skill("guard").Reviewed() {
		t.Errorf("it still binds: %+v", s.Skill("guard"))
	}
}

func TestUndoIsRefusedOnceSomethingElseHappened(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Propose("a", "One.")
	s.Propose("b", "One.")
	both := decide(s, func(tx *review.Tx) error {
		return errors.Join(tx.Approve("a", "", repo.Markers), tx.Approve("b", "", repo.Markers))
	})
	s.By = store.Agent
	rt.Contains(t, "an agent", undo(s, both), "only a person")
	s.By = store.Person
	s.Replace("skills/b/SKILL.md", "One.", "Two.")
	wantObstacle(s, both, review.UndoChanged)
	s.Do(rejecting("b"))
	wantObstacle(s, both, review.UndoChanged) // though it reads as it did

	s.Propose("c", "One.")
	rejected := decide(s, rejecting("c"))
	s.Propose("c", "Another.")
	wantObstacle(s, rejected, review.UndoChanged)

	forgotten := decide(s, forgetting("a"))
	s.Join("", t.TempDir())
	wantObstacle(s, forgotten, review.UndoRemotes)
	step, err := review.UpdateUndoably(s.Options(), func(tx *review.Tx) error {
		plan, err := tx.PlanPurge(review.Target{Name: "a"})
		return errors.Join(err, tx.Erase(plan))
	})
	if s.Check(err); step != nil {
		t.Errorf("a purge can be undone: %+v", step)
	}
	wantObstacle(s, forgotten, review.UndoUnknown)
	wantObstacle(s, store.Step{Names: []string{"b"}}, review.UndoUnknown)
}

func TestWhatASyncHasSentCannotBeUndone(t *testing.T) {
	t.Parallel()
	for _, mode := range []team.Mode{{}, {Propose: true}} {
		_, s, _ := rt.Team(t)
		for _, name := range []string{"old", "gone", "new", "mine"} {
			s.Add(name, "One.")
		}
		s.Share("old", "gone")
		s.Sync()
		s.Propose("old", "Two.")
		local := decide(s, forgetting("mine"))
		steps := []store.Step{
			decide(s, sharing("new")), decide(s, approving("old", repo.Markers)),
			decide(s, func(tx *review.Tx) error { return tx.ForgetForTeam(review.Target{Name: "gone"}, "", "") }),
		}
		syncing := flock.New(s.Path("sync.lock"))
		s.Check(syncing.Lock())
		wantObstacle(s, steps[0], review.UndoSyncing)
		s.Check(syncing.Close())
		_, err := s.TrySync(mode)
		s.Check(err)
		for _, step := range steps {
			wantObstacle(s, step, review.UndoSent)
		}
		s.Check(undo(s, local))
	}
}

func TestAnUndoSurvivesAKill(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Propose("fresh", "One.")
	step := decide(s, approving("fresh", repo.Markers))
	cache := os.DirFS(s.Root.State())
	saved := t.TempDir()
	s.Check(os.CopyFS(saved, cache))
	s.Check(undo(s, step))
	s.Check(errors.Join(os.RemoveAll(s.Root.State()), os.CopyFS(s.Root.State(), os.DirFS(saved))))
	if s.Skill("fresh").Forgotten() || s.Waiting("fresh") == nil {
		t.Errorf("with the caches from before the undo: %+v", s.Skill("fresh"))
	}

	s.Add("deploy", "One.")
	s.Propose("deploy", "Two.")
	step = decide(s, forgetting("deploy"))
	s.Check(undo(s, step))
	s.Git("update-ref", "refs/heads/main", step.To.Main.String()) // drafts is written first
	s.Check(undo(s, step))
	rt.Contains(t, "the skill and its edit", s.Live("deploy")+s.Proposed("deploy"), "One.", "Two.")
}
