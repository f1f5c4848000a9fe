package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/skillgen"
)

func TestALongSessionIsNotWrittenWholeAtEachTurn(t *testing.T) {
	t.Parallel()
	const turns, callsInTurn = 40, 30
	s := rt.New(t)
	learn := func(turn int) (tally skillgen.Tally) {
		at := event.Place{Host: "claude", Session: "long", Turn: fmt.Sprint(turn), Time: int64(1 + turn)}
		var events []event.Event
		for call := range callsInTurn {
			events = append(events, event.Event{Place: at, ID: fmt.Sprint(turn, "-", call), Project: "shop", Tool: []string{event.Read, event.Edit}[call%2]})
		}
		s.Do(func(tx *review.Tx) error {
			in := tx.Intake()
			defer in.Save()
			err := in.Learn(skillgen.Turn{Events: events, Closed: true})
			tally = in.Tally
			return err
		})
		return tally
	}
	for turn := range turns {
		learn(turn)
	}
	for size := range strings.FieldsSeq(s.Git("ls-tree", "-r", "--format=%(objectsize)", "drafts", "sessions")) {
		if n, _ := strconv.Atoi(size); n > 3000 {
			t.Errorf("a file of the session has %s bytes", size)
		}
	}

	caches, _ := filepath.Glob(s.Root.State("index.*"))
	for _, cache := range caches {
		s.Check(os.Remove(cache))
	}
	before := s.Git("rev-parse", "drafts")
	for turn := range turns {
		if tally := learn(turn); tally.Known != callsInTurn {
			t.Errorf("turn %d counts again: %+v", turn, tally)
		}
	}
	if s.Git("rev-parse", "drafts") != before {
		t.Error("a replay changed the evidence")
	}
}
