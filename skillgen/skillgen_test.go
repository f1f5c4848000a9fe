package skillgen

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/fix"
)

func parsesBack(t *testing.T, l *Lesson, lang text.Lang) {
	t.Helper()
	name := l.Name()
	written := l.Skill(name, lang)
	doc, err := skill.Parse(written)
	if err == nil {
		err = doc.Validate(name)
	}
	if err != nil || string(doc.Bytes()) != string(written) || doc.Metadata[skill.ScopeKey] != l.Scope || doc.Description != skill.New(name, l.Description(lang), "").Description ||
		len(doc.Description) >= 500 || strings.Contains(strings.Split(string(written), "\n")[doc.Line("description")-1], "---") || strings.Contains(doc.Description, "\n") {
		t.Fatalf("%v:\n%s", err, written)
	}
}

func TestEveryGeneratedSkillParsesBackUnchanged(t *testing.T) {
	pieces := []string{"make", " ", "--- FAIL", "#12", ": ", `"`, "'", `\`, "`", "\n", "---", "{{ .Name }}", "构建", "yes", "1.10", "\x1b[0m", "%s", "*x", "&a", "\u2028", strings.Repeat("long ", 30), "con"}
	random := rand.New(rand.NewPCG(7, 7))
	some := func() (s string) {
		for range 1 + random.IntN(6) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for i := range 2000 {
		l := &Lesson{ID: "usage|shell|0", Scope: "/" + text.OneLine(some()), Pitfall: &Pitfall{Problem: "missing-task", Subject: some(), Head: some()},
			Fix: &Fix{Kind: []fix.Kind{fix.Instead, fix.First, fix.Folder}[i%3], Wrong: some(), Right: some()}}
		if i%4 == 0 {
			l.Fix, l.Routine = nil, &Routine{Steps: []Step{{General: some(), Head: some()}, {General: some(), Dir: some()}}}
		}
		parsesBack(t, l, []text.Lang{"en", "zh"}[i%2])
	}
}

// Whatever follows a failure, what may go live unreviewed holds no risky command and is a valid skill.
func FuzzLearning(f *testing.F) {
	f.Add("make test", "make: *** No rule to make target 'test'.  Stop.", "ls", "cd a && X=1 make check | tail")
	f.Add("tool -a x", "unknown flag: -a", "npm ci", "tool --all x")
	f.Add("python 'a b'", "python: command not found", "cd a", "uv run python \"a b\"")
	f.Fuzz(func(t *testing.T, failing, output, between, working string) {
		observer := Observer{Project: project.Project{ID: "/app", Dir: "/app"}, MaxErrorChars: 200}
		turn := Turn{Closed: true}
		for i, c := range []event.Call{{Command: failing, Output: output, Outcome: event.Failed}, {Command: between}, {Command: working, Output: "ok"}} {
			c.ID, c.Tool = strconv.Itoa(i), "bash"
			turn.Events = append(turn.Events, observer.Observe(c))
		}
		var k Knowledge
		NewLearner(&k, NoArchive{}, epoch).Learn(turn)
		for _, p := range k.Projects["/app"].Pitfalls {
			if l := k.Projects["/app"].LessonOf(p); l != nil {
				if parsesBack(t, l, "en"); l.Hold() == "" && len(action.Bypasses(l.Fix.Right)) > 0 {
					t.Errorf("%+v would go live", l.Fix)
				}
			}
		}
	})
}
