package skill

import (
	"reflect"
	"strings"
	"testing"

	"github.com/retro/retro/internal/trigger"
)

func TestTriggersStayText(t *testing.T) {
	for _, when := range []string{"start", "error --- FAIL: x", `error a: "b" # {c} \d`, "edit *.go\nprompt 发布, yes", "error ----- x\nrun a"} {
		spec, err := trigger.Parse(when, "")
		doc := New("a", "b", "Body\n")
		if err != nil || doc.SetTriggers(spec) != nil {
			t.Fatal(when, err)
		}
		written := string(doc.Bytes())
		for _, saved := range []string{written, "\ufeff" + strings.ReplaceAll(written, "\n", "\r\n")} {
			mended, err := Mend([]byte(saved), "a")
			if err != nil {
				t.Fatal(saved, err)
			}
			if again, _ := mended.Triggers(); !reflect.DeepEqual(again, spec) || strings.Count(written, "---") != 2 {
				t.Errorf("%q reads back as %v from:\n%s", when, again, saved)
			}
		}
	}
}

func TestABadTriggerIsToldWithItsLine(t *testing.T) {
	for header, want := range map[string]string{
		"metadata:\n  retro-when: |\n    run a\n\n    rn b":    `line 8: the trigger "rn b"`,
		"metadata:\n  retro-when: rn b":                        `line 5: the trigger "rn b"`,
		"metadata:\n  retro-when: run a\n  retro-then: forbid": `line 6: the action "forbid"`,
		"metadata:\n  retro-when: [run a]":                     "line 5: retro-when is not text",
		"metadata:\n  retro-when: run a\n  retro-than: block":  "line 6: retro-than is spelt retro-then",
		"metadata:\n  retro_when: run a":                       "line 5: retro_when is spelt retro-when",
		"metadata:\n  retro-when: >\n    run a\n    run b":     "line 5: YAML joins",
		"metadata:\n  retro-when:\n    run a\n    run b":       "line 6: YAML joins",
		"retro-when: run a":                                    `line 4: retro-when belongs under "metadata"`,
	} {
		_, err := Mend([]byte("---\nname: a\ndescription: b\n"+header+"\n---\n"), "a")
		if err == nil || !strings.HasPrefix(err.Error(), want) || !strings.Contains(err.Error(), "for example") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAShortSkillIsGivenWhole(t *testing.T) {
	note := strings.Repeat("word ", 150) + "end"
	for _, c := range []struct{ description, body, text, file string }{
		{"When to", "How to", "When to\n\nHow to", ""},
		{note, "\n" + note + "\n", note, ""},
		{"When to", strings.Repeat("x", maxWhole), "When to", MainFile},
	} {
		doc := New("a", c.description, c.body)
		_ = doc.SetMetadata(trigger.WhenKey, "run a")
		if got, err := doc.Triggered("a", MainFile); err != nil || got.Text != c.text || got.File != c.file {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}
