package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
)

// skillFolder is a host's folder of skills.
type skillFolder struct {
	*testing.T
	root      home.Root
	dir, main string
	originals Originals
}

func newSkillFolder(t *testing.T) skillFolder {
	dir := filepath.Join(t.TempDir(), "skills")
	return skillFolder{t, home.Root(t.TempDir()), dir, filepath.Join(dir, LearnSkill, skill.MainFile), Originals{}}
}

func (f skillFolder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f skillFolder) carryOut(lang text.Lang, remove bool) *Plan {
	p := &Plan{Root: f.root, Lang: lang, Remove: remove, LearnFiles: map[string]string{"agents/host.yaml": "hidden\n"}, Connection: Connection{Originals: f.originals}}
	f.must(p.AddLearnSkill(f.dir))
	for _, change := range p.Changes {
		f.must(change.Apply())
	}
	f.must(p.RemoveOwn())
	return p
}

func (f skillFolder) content() string {
	data, _ := os.ReadFile(f.main)
	return string(data)
}

func TestTheLearnSkillFollowsTheLanguageAndLeavesNoTrace(t *testing.T) {
	f := newSkillFolder(t)
	for lang, word := range map[text.Lang]string{"en": "How to check", "zh": "如何检查"} {
		f.carryOut(lang, false)
		doc, err := skill.Parse([]byte(f.content()))
		f.must(err)
		if f.must(doc.Validate(LearnSkill)); !strings.Contains(doc.Body, word) {
			t.Errorf("it is not in %s:\n%s", lang, doc.Body)
		}
		if again := f.carryOut(lang, false); len(again.Changes) > 0 {
			t.Errorf("installing again changed %s", again.Changes[0].Path)
		}
	}
	if f.carryOut("", true); files.Exists(f.dir) {
		t.Error("something was left")
	}
}

func TestAUsersOwnLearnSkillIsLeftAlone(t *testing.T) {
	for what, prepare := range map[string]func(skillFolder){
		"written": func(f skillFolder) { f.must(files.Replace(f.main, []byte("Mine.\n"))) },
		"edited": func(f skillFolder) {
			f.carryOut("en", false)
			f.must(files.Replace(f.main, []byte(strings.Replace(f.content(), "short", "long", 1))))
		},
		"in the store": func(f skillFolder) { f.must(os.MkdirAll(filepath.Join(f.root.Skills(), LearnSkill), 0o700)) },
	} {
		f := newSkillFolder(t)
		prepare(f)
		before := f.content()
		p := f.carryOut("zh", false)
		if f.carryOut("", true); len(p.Changes) > 0 || len(p.Advice) != 1 || f.content() != before {
			t.Errorf("%s: %d changes, advice %v, and now it holds %q", what, len(p.Changes), p.Advice, f.content())
		}
	}
}

func TestUninstallingKeepsAFileAddedToTheLearnSkill(t *testing.T) {
	f := newSkillFolder(t)
	f.carryOut("en", false)
	added := filepath.Join(f.dir, LearnSkill, "notes.md")
	f.must(files.Replace(added, []byte("Mine.\n")))
	if f.carryOut("", true); !files.Exists(added) || files.Exists(f.main) {
		t.Error("want only the user's file left")
	}
}
