package review_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/store"
)

func TestMain(m *testing.M) { rt.Main(m) }

var contains = rt.Contains

// outline lists the live skills and what waits.
func outline(s *rt.Store) string {
	return rt.Get(s, func(v *review.View) (out string) {
		for _, sk := range v.LiveSkills() {
			out += fmt.Sprintf("live %s in %s\n", sk.Name, sk.Scope)
		}
		for _, p := range v.Queue() {
			out += fmt.Sprintf("%s %s in %s\n", p.Kind, p.Name, p.Scope)
		}
		return out
	})
}

func signature(s *rt.Store, name string) string {
	if p := s.Waiting(name); p != nil {
		return p.Lesson
	}
	return s.Skill(name).Lesson
}

var otherFix = rt.Turn{rt.WrongTarget[0], rt.WrongTarget[1], "make verify", ""}

func TestSafeLessonsGoLiveAndOthersWait(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Play(1, "shop", rt.WrongTarget)
	contains(t, "after one turn", outline(s), "!live")
	s.Play(1, "shop", rt.WrongTarget)
	s.Play(2, "shop", rt.NewPackage)
	contains(t, "after two", outline(s), "live "+rt.WrongTargetSkill+" in shop", "skill "+rt.NewPackageSkill)
	contains(t, "main", s.Git("log", "--format=%s %(trailers)", "main"), "Merge skill "+rt.WrongTargetSkill, "nobody (it passed every check)", "!left-padder")
	s.Play(2, "blog", rt.WrongTarget)
	if got := outline(s); strings.Count(got, "live") != 1 || !strings.Contains(got, rt.WrongTargetSkill+" in global") {
		t.Errorf("one machine-wide skill must stand for both:\n%s", got)
	}
}

func TestReconcileChangesNothingByItself(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Set("autoDraft=false", "autoPromote=false")
	s.Play(2, "shop", rt.WrongTarget)
	actions := rt.Get(s, func(v *review.View) []review.Action {
		var everywhere store.Changes
		everywhere.TouchEverywhere()
		v.Settings.AutoDraft, v.Settings.AutoPromote = true, true
		actions := review.Reconcile(v, v.Knowledge().Lessons(v.Policy()), everywhere)
		if len(v.Names()) > 0 {
			t.Error("the view changed")
		}
		return actions
	})
	if len(actions) != 2 || actions[0].Verb != review.Propose || actions[1].Verb != review.Promote {
		t.Errorf("%+v", actions)
	}
}

// Whatever has happened, deriving everything again must find nothing left to do.
func TestReconcilingOnlyWhatChangedMissesNothing(t *testing.T) {
	turns := []rt.Turn{rt.WrongTarget, otherFix, rt.WrongPython, rt.NewPackage, {"make test", ""}, {"gofmt -w .", "", "go vet ./...", ""}}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s, random := rt.New(t), rand.New(rand.NewPCG(seed, 7))
			s.Set(fmt.Sprint("maxAutoSkills=", seed))
			projects := []string{"a", "b", "c"}
			state := func() (all string) {
				for _, project := range projects {
					all += s.Digest(project) + "\n"
				}
				return outline(s) + all
			}
			for step := range 30 {
				names := rt.Get(s, func(v *review.View) []string { return append(v.Names(), v.Restorable()...) })
				if random.IntN(3) > 0 || len(names) == 0 {
					s.Play(1+random.IntN(3), projects[random.IntN(3)], turns[random.IntN(len(turns))])
				} else {
					name, op := names[random.IntN(len(names))], random.IntN(3)
					_ = s.Try(func(tx *review.Tx) error { // not each applies to each name
						return []func() error{
							func() error { return tx.Approve(name, "", repo.Markers) },
							func() error { return tx.Forget(review.Target{Name: name}, "") },
							func() error { return tx.Restore(name, "") },
						}[op]()
					})
				}
				before, o := state(), s.Options()
				o.Rebuild = true
				s.Check(review.Update(o, func(*review.Tx) error { return nil }))
				if after := state(); after != before {
					t.Fatalf("step %d:\n%s\nafter a rebuild:\n%s", step, before, after)
				}
			}
		})
	}
}

func TestNewEvidenceNeverOverwritesAPerson(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Play(2, "shop", rt.WrongTarget)
	s.Check(s.TryApprove(rt.WrongTargetSkill))
	s.Play(3, "shop", otherFix)
	contains(t, "live", s.Live(rt.WrongTargetSkill), "make check")
	contains(t, "proposed", s.Proposed(rt.WrongTargetSkill), "make verify")
	s.Play(2, "shop", rt.Turn{"make test", ""})
	contains(t, "once it has healed", outline(s), "retirement "+rt.WrongTargetSkill)
	s.Check(s.TryApprove(rt.WrongTargetSkill))
	if sk := s.Skill(rt.WrongTargetSkill); sk.State != store.Retired {
		t.Errorf("%+v", sk)
	}
}

func TestApprovalBindsToWhatWasShown(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("deploy", "First.")
	s.Propose("deploy", "Second.")
	shown := func() (token, diff string) {
		return rt.Get(s, func(v *review.View) string {
			p, _ := v.Reviewable("deploy")
			diff, _ = v.Diff("deploy", v.Base(p), p.Tree)
			return v.Token(p)
		}), diff
	}
	token, _ := shown()
	s.Write("skills/deploy/SKILL.md", s.Live("deploy")+"HAND\n")
	if err := s.Try(func(tx *review.Tx) error { return tx.Approve("deploy", token, repo.Markers) }); !errors.Is(err, review.ErrChanged) {
		t.Error(err)
	}
	contains(t, "unseen", s.TryApprove("deploy"), "would be undone")
	token, diff := shown()
	contains(t, "the diff", diff, "-HAND", "+Second.")
	s.Do(func(tx *review.Tx) error { return tx.Approve("deploy", token, repo.Markers) })
	contains(t, "live", s.Live("deploy"), "Second.")
}

func TestRejectionsStickUntilRestored(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Play(2, "shop", rt.NewPackage)
	s.Do(func(tx *review.Tx) error { return tx.Reject(rt.NewPackageSkill, "", "we vendor it") })
	s.Play(2, "shop", rt.NewPackage)
	contains(t, "rejected", outline(s)+s.Git("log", "drafts"), "!skill "+rt.NewPackageSkill+" in", "we vendor it")
	s.Restore(rt.NewPackageSkill)
	contains(t, "restored", outline(s), "skill "+rt.NewPackageSkill)

	s.Add("deploy", "First.")
	s.Replace("skills/deploy/SKILL.md", "First", "Hand")
	s.Do(func(tx *review.Tx) error { return tx.Reject("deploy", "", "") })
	contains(t, "a rejected hand edit", s.Live("deploy"), "First.")
}

func TestForgetKeepsAWaitingEdit(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("deploy", "First.")
	s.Propose("deploy", "Rejected.")
	s.Do(func(tx *review.Tx) error { return tx.Reject("deploy", "", "") })
	s.Propose("deploy", "Waiting.")
	s.Forget("deploy")
	contains(t, "forgotten", outline(s)+s.Told, "!edit deploy", "the edit of deploy that waited")
	s.Restore("deploy")
	contains(t, "restored", s.Live("deploy")+s.Proposed("deploy"), "First.", "Waiting.", "!Rejected.")
	s.Check(s.TryApprove("deploy"))
}

func TestAnAgentProposesAndNeverDecides(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("reviewed", "Text.", "more.md", "More.")
	s.Add("gone", "Text.")
	s.Forget("gone")
	s.Play(2, "shop", rt.WrongTarget)
	s.Play(2, "shop", rt.NewPackage)
	held := signature(s, rt.NewPackageSkill)
	s.By = store.Agent
	s.Propose("reviewed", "The agent's.")
	before := outline(s)
	for what, change := range map[string]func(*review.Tx) error{
		"approve": func(tx *review.Tx) error { return tx.Approve("reviewed", "", repo.Markers) },
		"capture": func(tx *review.Tx) error { return tx.SubmitAndApprove(rt.Submission("new", "Text.")) },
		"reject":  func(tx *review.Tx) error { return tx.Reject(rt.NewPackageSkill, "", "") },
		"forget":  func(tx *review.Tx) error { return tx.Forget(review.Target{Name: "reviewed"}, "") },
		"restore": func(tx *review.Tx) error { return tx.Restore("gone", "") },
		"rescope": func(tx *review.Tx) error { return tx.Rescope("reviewed", "shop") },
		"share":   func(tx *review.Tx) error { return tx.Share([]string{"reviewed"}, "") },
		"forget by signature": func(tx *review.Tx) error {
			target, _ := tx.Find(held, review.Where{Project: "shop"})
			return tx.Forget(target, "")
		},
	} {
		if err := s.Try(change); !errors.As(err, new(*review.NeedsPerson)) || outline(s) != before {
			t.Errorf("%s: %v\n%s", what, err, outline(s))
		}
	}
	contains(t, "what a person forgot", s.Try(func(tx *review.Tx) error {
		_, err := tx.Submit(rt.Submission("gone", "Again."))
		return err
	}), "rejected or forgotten")
	s.Forget(rt.WrongTargetSkill)

	s.By = store.Person
	s.Check(s.TryApprove("reviewed"))
	contains(t, "credit", s.Git("log", "--format=%an: %s", "main")+s.Read("skills/reviewed/more.md"), "an agent: Edit reviewed", "ann: Merge edit reviewed", "More.")
}

func TestDraftingByAnyName(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Set("autoDraft=false", "autoPromote=false")
	s.Play(1, "shop", rt.WrongTarget)
	s.Play(2, "shop", rt.WrongPython)
	pitfall := rt.Get(s, func(v *review.View) string {
		for id := range v.Knowledge().Projects["shop"].Pitfalls {
			if strings.HasPrefix(id, "usage") {
				return id
			}
		}
		return ""
	})
	promote := func(what string) error {
		return s.Try(func(tx *review.Tx) error {
			name, err := tx.Draft(what, review.Where{Project: "elsewhere"})
			if err != nil {
				return err
			}
			return tx.Approve(name, "", repo.Markers)
		})
	}
	s.Check(errors.Join(promote(pitfall), promote(rt.WrongPythonSkill)))
	contains(t, "live", outline(s), "live "+rt.WrongTargetSkill, "live "+rt.WrongPythonSkill)
	contains(t, "a skeleton never seen", promote("grep>read"), "no flow with the skeleton")
	contains(t, "a typo", promote("run-python3-not-pythn"), "did you mean")
}

func TestAnAliasMovesWhatWasLearned(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Play(1, "fork", rt.WrongTarget)
	s.Play(1, "shop", rt.WrongTarget)
	s.Do(func(tx *review.Tx) error { return tx.Alias("fork", "shop") })
	contains(t, "joined", s.Digest("fork"), "make check")
	s.Do(func(tx *review.Tx) error { return tx.Unalias("fork") })
	contains(t, "apart", s.Digest("fork"), "!make check")
}

func TestAnEditKeepsTheScope(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Add("deploy", "First.")
	s.Do(func(tx *review.Tx) error { return tx.Rescope("deploy", "shop") })
	s.Add("deploy", "Second.")
	s.Do(func(tx *review.Tx) error {
		whole, err := tx.WholeSkill(rt.Text("deploy", "Third."), review.Target{Scope: "blog"})
		s.Check(err)
		return tx.SubmitAndApprove(whole)
	})
	if sk := s.Skill("deploy"); sk.Scope != "shop" || !sk.Reviewed() || !strings.Contains(s.Live("deploy"), "Third.") {
		t.Errorf("%+v", sk)
	}
}

func TestDifferentSkillsNeverShareAName(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	add := func(places ...string) (names []string) {
		s.Do(func(tx *review.Tx) error {
			var arrivals []review.Arrival
			for _, place := range places {
				from, body, _ := strings.Cut(place, ":")
				a := review.Arrival{Submission: rt.Submission("status", body), Place: from[:1]}
				a.From = from
				arrivals = append(arrivals, a)
			}
			names = tx.NamesFor(arrivals)
			for i, name := range names {
				_, body, _ := strings.Cut(places[i], ":")
				renamed := rt.Submission(name, body)
				renamed.From = arrivals[i].From
				if _, err := tx.Submit(renamed); err != nil {
					return err
				}
			}
			return nil
		})
		return names
	}
	contains(t, "four at once", add("a:A", "b:B", "c:C", "c2:D", "e:A"), "[status status-b status-c status-", " status]")
	contains(t, "one later", add("f:F"), "[status-f]")
	for _, name := range []string{"status", "status-b"} {
		s.Check(s.TryApprove(name))
	}
	contains(t, "again, edited and in another order", add("b:B2", "c:C2", "a:A2"), "[status-b status-c status]")
}

func TestANoteReplacesNoOtherInSilence(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	capture := func(words string, about review.Target) (name string) {
		s.Do(func(tx *review.Tx) error {
			note, err := tx.Note(words, about)
			s.Check(err)
			name = note.Name
			return tx.SubmitAndApprove(note)
		})
		return name
	}
	capture("First words", review.Target{Name: "foo"})
	capture("Second words", review.Target{Name: "foo"})
	contains(t, "the notice", s.Told, `replaces the note foo, which said "First words"`)

	const words = "Ask before you deploy"
	first := capture(words, review.Target{Scope: "git.test/a/shop"})
	if again, elsewhere := capture(words, review.Target{Scope: "git.test/a/shop"}), capture(words, review.Target{Scope: "git.test/a/blog"}); again != first || elsewhere == first {
		t.Errorf("%s, then %s and %s", first, again, elsewhere)
	}
	s.Share("foo")
	if !rt.Get(s, func(v *review.View) bool { return v.NoteWouldReplace("foo") }) {
		t.Error("a note may replace what the team has")
	}
}
