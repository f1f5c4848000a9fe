package skill

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\nname: deploy\ndescription: Ship it\n---\nBody\n"
	wide := []byte{0xff, 0xfe}
	for _, c := range []byte(clean) {
		wide = append(wide, c, 0)
	}
	for _, saved := range []string{clean, "\xef\xbb\xbf" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "\n\n" + clean, string(wide), strings.Replace(clean, "description", "Description", 1)} {
		if m, err := Mend([]byte(saved), "deploy"); err != nil || string(m.Data) != clean || (saved == clean) != (m.Notes == nil) {
			t.Errorf("%q: got %+v, %v", saved, m, err)
		}
	}
}

func TestWhatCannotBeMendedIsNamed(t *testing.T) {
	for saved, want := range map[string]string{
		"---\nname: a\ndescription: |\n  x\n  ---\n  y\nhooks: z\n---\n": "line 5: an indented ---",
		"---\nname: a\n":         "line 1: no front matter",
		"---\n- a\n---\nText":    "line 2: the front matter is not a list",
		"---\nname: a\n---\n":    "there is no description",
		"---\nname: caf\xe9\n":   "save it as UTF-8",
		"---\na: 1\na: 2\n---\n": "line 3: the key \"a\" appears twice",
	} {
		if _, err := Mend([]byte(saved), "a"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q; got %v", saved, want, err)
		}
	}
}

func TestUnsafePathsAreRefused(t *testing.T) {
	for _, path := range []string{"../a", "a/../b", ".GIT/config", `a\b`, "c:a", "nul.txt", "a.", "/a", "readme.MD"} {
		var b Budget
		if b.Admit("README.md", 1) != nil || b.Admit(path, 1) == nil {
			t.Errorf("%q was admitted", path)
		}
	}
}

func FuzzMend(f *testing.F) {
	f.Add([]byte("---\nname: A b\ndescription: Use when: x\n  more\nmetadata: {a: &x 1, b: *x}\n---\n# T\n"))
	f.Fuzz(func(t *testing.T, saved []byte) {
		m, err := Mend(saved, "folder")
		if err != nil {
			return
		}
		if again, err := MendAs(m.Data, m.Name); err != nil || again.Description != m.Description {
			t.Errorf("%q was mended to %q, which reads back as %+v, %v", saved, m.Data, again, err)
		}
	})
}

func TestNamesInOtherScriptsStayReadable(t *testing.T) {
	for words, want := range map[string]string{
		"CSV导入": "csv-dao-ru", "CSV导出": "csv-dao-chu", "部署，检查": "bu-shu-jian-cha", "Déploiement rapide": "deploiement-rapide", "Сборка": "sborka", "🚀 Go": "go", "nul": "nul-skill",
	} {
		if got := Slug(words); got != want || !ValidName(got) {
			t.Errorf("%s: got %q", words, got)
		}
	}
}

func TestACheckoutsIgnoreFilesApplyToASkillInIt(t *testing.T) {
	top := t.TempDir()
	checkout := Folder{".gitignore": {Data: []byte(".claude/\n*.pem\n")}, ".claude/.gitignore": {Data: []byte("notes-*\n")}}
	for _, file := range []string{"SKILL.md", "key.pem", "notes-1.md", "docs/a.md", ".env"} {
		checkout[".claude/skills/a/"+file] = File{Data: []byte("x")}
	}
	if err := errors.Join(checkout.Write(top+"/app"), os.Mkdir(top+"/app/.git", 0o700)); err != nil {
		t.Fatal(err)
	}
	listing, err := List(filepath.Join(top, "app", ".claude", "skills", "a"), ListOptions{InCheckout: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := slices.Sorted(maps.Keys(listing.Read())); !slices.Equal(got, []string{"SKILL.md", "docs/a.md"}) || len(listing.Local) != 3 {
		t.Errorf("%q, and %v", got, listing.Local)
	}
}

func TestALongDescriptionEndsWithAWholeSentence(t *testing.T) {
	t.Parallel()
	first := strings.Repeat("Check it well. ", 32)
	if got := New("x", first+"Never commit with `--no-verify`.", "").Description; got != first+"…" {
		t.Errorf("got %q", got)
	}
}

func TestEverySpellingOfManual(t *testing.T) {
	for value, want := range map[string]bool{"true": true, "True": true, `"TRUE"`: true, "yes # prod": true, "On": true, "1": true, "*t": true, "false": false, "no": false, "": false} {
		doc, err := Parse([]byte("---\nname: x\nother: &t true\ndisable-model-invocation: " + value + "\n---\nText.\n"))
		if err != nil || doc.IsManual() != want {
			t.Errorf("%q: want %v; got the other, or %v", value, want, err)
		}
	}
}
