package e2e

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/retro/retro/e2e/harness"
)

// fixCase is a turn and what must become of a text: live, review or none.
type fixCase struct {
	Name, Want, Text string
	Sessions         int
	Calls            []harness.Call
}

func (c fixCase) run(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	h.Play(cmp.Or(c.Sessions, 2), c.Calls)
	var live, fixes string
	for _, sk := range harness.JSON[[]skill](h, "skills") {
		live += h.Live(sk.Name)
	}
	for _, p := range harness.JSON[[]pitfall](h, "pitfalls") {
		fixes += p.Fix + "\n"
	}
	hints, _ := filepath.Glob(filepath.Join(h.Root, "state", "snapshot", "*.hints"))
	told := live
	for _, path := range hints {
		told += h.Read(path)
	}
	digest, waiting := h.Retro("digest"), h.Retro("diff")
	switch c.Want {
	case "live":
		contains(t, "the digest ("+waiting+")", digest, c.Text)
		contains(t, "the skills", live, c.Text)
	case "review":
		contains(t, "the proposals ("+digest+")", waiting, c.Text)
		contains(t, "what a model sees", told+digest, "!"+c.Text)
	default:
		contains(t, "what was learned", told+waiting+fixes, "!"+c.Text)
		for line := range strings.Lines(digest) {
			if !strings.Contains(line, "has failed here") { // which recommends nothing
				contains(t, "the digest", line, "!"+c.Text)
			}
		}
	}
}

func TestFixKinds(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/fixes.cases")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		want, text, _ := strings.Cut(file.Name, ": ")
		c := fixCase{Want: strings.TrimSuffix(want, " flow"), Text: text, Calls: harness.ParseTurn(string(file.Data))}
		if c.Want != want {
			c.Sessions = 4
		}
		t.Run(file.Name, c.run)
	}
}

func TestQualityOfSharedCases(t *testing.T) {
	data, err := os.ReadFile(harness.Data(t, "cases", "fixes.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c fixCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, c.run)
	}
}
