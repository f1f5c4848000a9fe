package hostskills

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/hooks/setup"
)

func TestALinkBringsNoNestedNameTwice(t *testing.T) {
	const suite = "s=.dsh/retro/skills; skill $s/suite; skill $s/suite/tools/browse; "
	for _, c := range []struct{ name, script, linked, explained string }{
		{"nothing else has the name", "", "suite", ""},
		{"the store has the same", "skill $s/browse", "suite", "finds that name within suite"},
		{"the store has another", "skill $s/browse 'license: x'", "browse", "the skill browse within it"},
		{"the person has it", "skill .codex/skills/browse", "", "the skill browse within it"},
		{"within a skill of the person's", "skill .agents/skills/kit; skill .agents/skills/kit/x 'name: browse'", "", "the skill browse within it"},
		{"the person's holds the store's", "skill .codex/skills/kit; skill .codex/skills/kit/suite", "", "is not retro's"},
		{"two of the store's hold it", "skill $s/kit; skill $s/kit/browse", "kit", "the skill browse within it"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, dir := inHome(t, suite+c.script)
			t.Setenv("PATH", "")
			var skills []Skill
			entries, _ := os.ReadDir(m.root.Skills())
			for _, entry := range entries {
				skills = append(skills, Skill{Name: entry.Name()})
			}
			codex, claude := filepath.Join(dir, ".codex", "skills"), filepath.Join(dir, ".claude", "skills")
			m.Connections["codex"], m.Connections["claude"] = &setup.Connection{SkillsDir: codex}, &setup.Connection{SkillsDir: claude}
			for range 2 { // its own links must not change the answer
				linked := m.Link(skills)
				got := strings.Join(slices.Sorted(slices.Values(m.Lay(skills).Wanted[m.At(codex)])), " ")
				said := fmt.Sprint(Explain(codex, linked[m.At(codex)].Omitted))
				if got != c.linked || !strings.Contains(said, c.explained) || c.explained == "" && said != "[]" {
					t.Errorf("Codex gets %q, and is told %s", got, said)
				}
			}
			if got := m.Lay(skills).Wanted[m.At(claude)]; len(got) != len(skills) {
				t.Errorf("Claude Code, which does not look deep, gets only %v", got)
			}
		})
	}
}
