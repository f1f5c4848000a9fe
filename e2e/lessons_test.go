package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

// expertLesson is stated by any advice that holds one of its keys.
type expertLesson struct {
	History, Kind, Lesson string
	Keys                  []string
}

// adviceFrom imports one history, and returns each line that agents are told or a person is asked to approve.
func adviceFrom(t *testing.T, history string) (advice []string, skillsAndProposals int) {
	h := harness.NewHome(t, "ann")
	dir := harness.Data(t, "data", "history", history)
	if _, err := os.Stat(dir); err != nil {
		dir = harness.Data(t, "data", "more-history", history)
	}
	h.Retro("import", dir)
	type row struct{ Name, Kind, Description string }
	for _, waiting := range harness.JSON[[]row](h, "review", "list") {
		if waiting.Kind == "alias" { // as its owner would
			h.Retro("review", "approve", waiting.Name)
		}
	}
	projects := map[string]bool{}
	for _, p := range harness.JSON[[]struct{ Project string }](h, "pitfalls") {
		projects[p.Project] = true
	}
	for project := range projects {
		for _, entry := range harness.JSON[struct{ Entries []struct{ Text string } }](h, "digest", "--project", project).Entries {
			advice = append(advice, entry.Text)
		}
	}
	for _, sk := range harness.JSON[[]row](h, "skills") {
		advice, skillsAndProposals = append(advice, sk.Description), skillsAndProposals+1
	}
	for _, waiting := range harness.JSON[[]row](h, "review", "list") {
		advice, skillsAndProposals = append(advice, "(waits) "+harness.JSON[row](h, "review", "show", waiting.Name).Description), skillsAndProposals+1
	}
	slices.Sort(advice)
	return slices.Compact(advice), skillsAndProposals
}

func TestQualityOfLessons(t *testing.T) {
	const wanted, mostToReview = 59, 40
	byHistory, total, stated := map[string][]expertLesson{}, 0, 0
	data, err := os.ReadFile(harness.Data(t, "data", "lessons.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var l expertLesson
		if err := json.Unmarshal([]byte(line), &l); err != nil {
			t.Fatal(err)
		}
		byHistory[l.History], total = append(byHistory[l.History], l), total+1
	}
	for _, history := range slices.Sorted(maps.Keys(byHistory)) {
		advice, toReview := adviceFrom(t, history)
		all := strings.Join(advice, "\n")
		missed := slices.DeleteFunc(slices.Clone(byHistory[history]), func(l expertLesson) bool {
			return slices.ContainsFunc(l.Keys, func(key string) bool { return strings.Contains(all, key) })
		})
		for _, l := range missed {
			t.Log("not stated:", l.Lesson)
		}
		stated += len(byHistory[history]) - len(missed)
		t.Logf("%s: %d of %d lessons, in %d skills and proposals\n%s", history, len(byHistory[history])-len(missed), len(byHistory[history]), toReview, all)
		if toReview > mostToReview {
			t.Errorf("%s: want at most %d skills and proposals", history, mostToReview)
		}
	}
	if t.Logf("retro states %d of %d lessons", stated, total); stated < wanted {
		t.Errorf("want at least %d", wanted)
	}
}
