package review_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/skillgen"
)

// playUnmasked spools a turn twice as a release that masked nothing would have, with text in place of "standin".
func playUnmasked(s *rt.Store, text string, turn rt.Turn) {
	observer := skillgen.Observer{Project: project.Project{ID: "/srv/old"}, MaxErrorChars: 400}
	for n := range 2 {
		place := event.Place{Host: "claude", Session: fmt.Sprint(turn[0], n), Turn: "1", Time: time.Now().UnixMilli() + int64(n)}
		var events []event.Event
		for i := 0; i < len(turn); i += 2 {
			call := event.Call{Place: place, ID: fmt.Sprint(place.Session, i), Tool: "Bash", Command: turn[i], Output: turn[i+1]}
			if call.Output != "" {
				call.Outcome = event.Failed
			}
			data, err := json.Marshal(observer.Observe(call))
			s.Check(err)
			var e event.Event
			s.Check(json.Unmarshal([]byte(strings.ReplaceAll(string(data), "standin", text)), &e))
			events = append(events, e)
		}
		_, err := spool.Append(s.Root, append(events, event.Event{Place: place, End: true})...)
		s.Check(err)
	}
	s.Do(func(*review.Tx) error { return nil })
}

func TestWhatWasStoredUnmaskedIsFoundAndPurged(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	extent := func() string { return rt.Get(s, (*review.View).PlanSecretsPurge).Extent().En }
	s.Play(2, "/srv/old", rt.WrongTarget)
	s.Play(2, "/srv/old", rt.Turn{"tool -p Meadow1987q", "tool: error: Meadow1987q was refused"})
	s.Add("mine", "Our mascot is the meadowlark.")
	contains(t, "today's store", extent(), "!evidence")

	playUnmasked(s, "Orchard2044z", rt.Turn{"./sync --all", "Error: unknown flag: --all", "./sync --door standin", ""})
	playUnmasked(s, "-p meadowlark", rt.Turn{"./dump standin", "dump: error: no access"})
	playUnmasked(s, "-tAc 'select salary'", rt.Turn{"psql standin", "psql: error: no access"})
	contains(t, "the root", s.Everything(), "Orchard2044z", "-p meadowlark", "select salary")
	contains(t, "the old store", extent(), "3 evidence files and 1 learned skill")

	done := purge(s, func(tx *review.Tx) (*review.Purge, error) { return tx.PlanSecretsPurge(), nil })
	contains(t, "the summary", strings.ToLower(fmt.Sprint(done.Summary())), "!orchard")
	contains(t, "the root", strings.ToLower(s.Everything()), "!orchard2044z", "!-p meadowlark", "!select salary", "./dump -p [redacted]", "psql -tac …")
	contains(t, "the purged store", extent(), "!evidence")
	contains(t, "the other skills", s.Live(rt.WrongTargetSkill)+s.Live("mine"), "make check", "meadowlark")
}

func TestALessonThatWasStoredUnmaskedIsFoundAndPurged(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	store := func(name, words string) {
		folder := skill.Folder{skill.MainFile: {Data: skillgen.Write(name, words, "\n"+words+"\n", "", "", "")}}
		s.Do(func(tx *review.Tx) error {
			return tx.SubmitAndApprove(review.Submission{Target: review.Target{Name: name}, Note: true, Folder: folder})
		})
	}
	store("staging", "The password for staging is Orchard2044z.")
	store("mended", "The password for admin is Meadow1987q.")
	store("mended", "Ask Ann for the admin password.")
	store("plain", "The password is in the vault.")
	s.Add("manual", "The password for the demo is Harbor2031x.")
	extent := func() string { return rt.Get(s, (*review.View).PlanSecretsPurge).Extent().En }
	contains(t, "the old store", extent(), "2 remembered or captured lessons", "!evidence")

	done := purge(s, func(tx *review.Tx) (*review.Purge, error) { return tx.PlanSecretsPurge(), nil })
	contains(t, "what is gone", strings.Join(done.Masked, "\n"), "The password for staging is [redacted].")
	contains(t, "the root", s.Everything(), "!Orchard", "!Meadow")
	contains(t, "what stays", s.Live("mended")+s.Live("plain")+s.Live("manual"), "Ask Ann", "in the vault", "Harbor2031x")
	contains(t, "the purged store", extent(), "!lesson")
}
