package app

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	rt "github.com/retro/retro/review/reviewtest"
)

// filesAdded names the files that add would take from the one skill in a tree, and those that it would leave out.
func filesAdded(t *testing.T, tree string) (taken, leftOut string) {
	t.Helper()
	sources, err := findSkills(tree)
	if err != nil || len(sources) != 1 {
		t.Fatalf("found %d skills, %v", len(sources), err)
	}
	folder, local, err := sources[0].files()
	if err != nil {
		t.Fatal(err)
	}
	var left []string
	for _, l := range local {
		left = append(left, l.Path)
	}
	slices.Sort(left)
	return strings.Join(slices.Sorted(maps.Keys(folder)), " "), strings.Join(left, " ")
}

func TestAddHonoursTheIgnoreFilesOfATreeThatIsNoCheckout(t *testing.T) {
	s := rt.New(t)
	s.Write(".gitignore", "public.md\n") // above the tree
	s.Write("pack/.gitignore", "priv*\n/a/skills/k/anchored.md\n")
	s.Write("pack/a/.gitignore", "between.md\n")
	for _, file := range []string{"SKILL.md", "public.md", "priv.md", "anchored.md", "between.md"} {
		s.Write("pack/a/skills/k/"+file, "Text.")
	}
	s.Link("linked", "pack")
	for _, tree := range []string{s.Path("pack"), s.Path("pack") + string(filepath.Separator), s.Path("linked")} {
		if taken, leftOut := filesAdded(t, tree); taken != "SKILL.md public.md" || leftOut != "anchored.md between.md priv.md" {
			t.Errorf("%s: took %q and left out %q", tree, taken, leftOut)
		}
	}
}

func TestAddResolvesALinkOrLeavesItOut(t *testing.T) {
	s := rt.New(t)
	for _, file := range []string{"outside.md", "k/SKILL.md", "k/docs/ref.md", "k/.env", "k/.git/config"} {
		s.Write(file, "Text of "+file)
	}
	for link, target := range map[string]string{
		"README.md": "docs/ref.md", "docs/again.md": "../README.md",
		"broken": "nothing", "env": ".env", "folder": "docs", "git": ".git/config", "loop": "loop", "out": "../outside.md",
	} {
		s.Link("k/"+link, filepath.FromSlash(target))
	}
	taken, leftOut := filesAdded(t, s.Path("k"))
	if taken != "README.md SKILL.md docs/again.md docs/ref.md" || leftOut != ".env broken env folder git loop out" {
		t.Errorf("took %q and left out %q", taken, leftOut)
	}
	folder, _, err := source{main: s.Path("k/SKILL.md")}.files()
	s.Check(err)
	rt.Contains(t, "the copy", string(folder["README.md"].Data), "Text of k/docs/ref.md")
}
