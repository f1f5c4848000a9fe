package exported

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/retro/retro/internal/home"
)

func TestOnlyACopyThatSaysTheSameCountsAsLoaded(t *testing.T) {
	root, top := home.Root(t.TempDir()), t.TempDir()
	const live = "---\nname: x\nmetadata:\n  retro-scope: \"shop\"\n---\nUse\npnpm.\n"
	for path, content := range map[string]string{
		root.Path("skills", "pnpm", "SKILL.md"):              live,
		root.Path("skills", "same", "SKILL.md"):              live,
		root.Path("skills", "other", "SKILL.md"):             live,
		filepath.Join(top, SkillsDir, "same", "SKILL.md"):    "---\r\nname: x\r\n---\r\nUse\r\npnpm.\r\n",
		filepath.Join(top, SkillsDir, "other", "SKILL.md"):   "---\nname: x\n---\nUse yarn.\n",
		filepath.Join(top, SkillsDir, "unknown", "SKILL.md"): "",
		filepath.Join(top, AgentsPage):                       block,
	} {
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(content), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	reads := func(page string) func(Place) []string { return func(Place) []string { return []string{page} } }
	for name, c := range map[string]struct {
		Loader
		want map[string]Presence
	}{
		"both":         {Loader{SkillsDir: SkillsDir, Pages: reads(AgentsPage)}, map[string]Presence{"same": Described, "pnpm": Whole}},
		"other places": {Loader{SkillsDir: LinksDir, Pages: reads(ClaudePage)}, nil},
		"cut short":    {Loader{SkillsDir: SkillsDir, Pages: reads(AgentsPage), MaxPageBytes: 50, OmitsDescriptions: true}, map[string]Presence{"same": Named}},
	} {
		if got := c.Loaded(root, Place{top, top}); !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if err := os.WriteFile(root.Path("skills", "same", "SKILL.md"), []byte(live+"More."), 0o644); err != nil {
		t.Fatal(err)
	}
	if got := (Loader{SkillsDir: SkillsDir, Pages: reads("")}).Loaded(root, Place{top, top}); len(got) > 0 {
		t.Errorf("after the live skill changed: got %v", got)
	}
}
