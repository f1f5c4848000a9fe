package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

// The tests in this file reproduce the figures in docs/learning.md.

func decodeLines[T any](t *testing.T, text string) (rows []T) {
	for line := range strings.Lines(text) {
		var row T
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestQualityOfSignatures(t *testing.T) {
	if got := scoreGrouping(t, harness.Data(t, "data", "failures.jsonl")); got.precision < 0.92 || got.f1 < 0.80 || got.lessonF1 < 0.90 || got.accuracy < 0.85 {
		t.Error("a figure is below its target")
	}
}

// errors.jsonl holds real programs' errors, model-labelled before they were run. Write no rule for its rows: it is held out.
func TestQualityOfSignaturesOnUnseenErrors(t *testing.T) {
	if got := scoreGrouping(t, "testdata/errors.jsonl"); got.precision < 0.90 || got.accuracy < 0.75 {
		t.Error("a figure is below its target")
	}
}

type groupingScore struct{ precision, f1, lessonF1, accuracy float64 }

// scoreGrouping compares how retro files each failure of a file with its labels.
func scoreGrouping(t *testing.T, path string) groupingScore {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	out, _, err := harness.NewHome(t, "ann").Try(string(data), "retro", "explain")
	labels, found := decodeLines[struct{ Category, Group string }](t, string(data)), decodeLines[pitfall](t, out)
	if err != nil || len(found) != len(labels) {
		t.Fatalf("explain gave %d lines for %d: %v", len(found), len(labels), err)
	}
	score := func(counts func(group string) bool) (precision, recall, f1 float64) {
		var both, grouped, labelled float64
		for i := range labels {
			for j := range i {
				if !counts(labels[i].Group) || !counts(labels[j].Group) {
					continue
				}
				same, should := found[i].Signature == found[j].Signature, labels[i].Group == labels[j].Group
				one := map[bool]float64{true: 1}
				both, grouped, labelled = both+one[same && should], grouped+one[same], labelled+one[should]
			}
		}
		return both / grouped, both / labelled, 2 * both / (grouped + labelled)
	}
	right := 0.0
	for i := range labels {
		if labels[i].Category == found[i].Category {
			right++
		}
	}
	precision, recall, f1 := score(func(string) bool { return true })
	_, _, lessonF1 := score(func(group string) bool {
		return strings.HasPrefix(group, "lesson/") || strings.HasPrefix(group, "own/")
	})
	accuracy := right / float64(len(labels))
	t.Logf("precision %.2f, recall %.2f, F1 %.2f, F1 over lessons and own failures %.2f, category accuracy %.2f", precision, recall, f1, lessonF1, accuracy)
	return groupingScore{precision, f1, lessonF1, accuracy}
}

func TestQualityOfImport(t *testing.T) {
	for name, want := range map[string]counts{
		"claude/entire-cli": {269, 18499, 818, 0}, "claude/context-evaluator": {98, 3193, 228, 0}, "claude/claude-code-log": {26, 905, 80, 0},
		"codex/ocodex": {54, 1166, 152, 0}, "codex/openprintkit": {2, 729, 58, 0},
	} {
		h, dir := harness.NewHome(t, "ann"), harness.Data(t, "data", "history", name)
		got := harness.JSON[counts](h, "import", dir)
		lessons := len(harness.JSON[[]skill](h, "skills")) + len(harness.JSON[[]proposal](h, "review", "list"))
		t.Logf("%s: %+v, %d skills and proposals", name, got, lessons)
		if got.Sessions != want.Sessions || got.Calls != want.Calls || got.Failures < want.Failures || lessons > 30 {
			t.Errorf("%s: want %+v and at most 30 lessons", name, want)
		}
		before := h.Git("rev-parse", "main", "drafts")
		if err := os.RemoveAll(h.Root + "/state"); err != nil {
			t.Fatal(err)
		}
		if again := harness.JSON[counts](h, "import", dir); again != (counts{}) || h.Git("rev-parse", "main", "drafts") != before {
			t.Errorf("%s: a second import changed the store: %+v", name, again)
		}
		h.Fsck()
	}
}

func TestQualityOfReplay(t *testing.T) {
	h := harness.NewHome(t, "ann")
	got := harness.JSON[struct{ Failures, Repeats, Warned, WithFix int }](h, "replay", harness.Data(t, "data", "history"))
	t.Logf("%+v: %d%% would have been warned of", got, 100*got.Warned/got.Repeats)
	if _, err := os.Stat(h.Root); err == nil || got.Warned == 0 || got.Warned >= got.Repeats {
		t.Error("want some repeats warned of, though not the first of each, and nothing stored")
	}
}

func TestImportOfRealDSHLogs(t *testing.T) {
	h := harness.NewHome(t, "ann")
	if got := harness.JSON[counts](h, "import", harness.Data(t, "hosts", "samples", "dsh", "sessions")); got != (counts{3, 26, 14, 0}) {
		t.Errorf("got %+v", got)
	}
	contains(t, "the queue", h.Retro("review", "list"), "run-npm-run-check-not-npm-test", "may not do the same job")
}
