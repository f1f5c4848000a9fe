package settings

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/words"
)

func spoil(t *testing.T, root home.Root, source Source, content string) {
	t.Helper()
	write(t, source.file(root), content)
	if _, err := Load(root); err == nil {
		t.Fatalf("%q loads", content)
	}
}

func TestRepairKeepsWhatCanBeRead(t *testing.T) {
	for name, content := range map[string]string{
		"trailing commas": `{"guard": true, "ignoreProjects": ["a", "https://b",],}`,
		"comments":        "{\n// \"autoSync\": true,\n\"guard\": true, /* ignored: */ \"ignoreProjects\": [\"a\", // work\n\"https://b\"]}",
		"a bad value":     `{"guard": true, "autoSync": "yes", "ignoreProjects": ["a", "https://b"]}`,
		"an unknown key":  `{"guard": true, "colour": 1, "ignoreProjects": ["a", "https://b"]}`,
		"a missing comma": "{\"guard\": true\n// \"autoSync\": true\n\"ignoreProjects\": [\"a\", \"https://b\"]}",
		"a stray line":    "{\"guard\": true,\noops\n\"autoSync\": yes,\n\"ignoreProjects\": [\"a\", \"https://b\"]}",
		"a cut number":    `{"guard": true, "ignoreProjects": ["a", "https://b"], "promptBudget": 12`,
		"two lists":       `{"ignoreProjects": ["a"], "guard": true, "ignoreProjects": ["https://b"]}`,
	} {
		for _, source := range stored {
			t.Run(name+" in "+string(source), func(t *testing.T) {
				root := newRoot(t)
				spoil(t, root, source, content)
				notes, err := Repair(root)
				must(t, err)
				wantIgnored(t, root, "a", "https://b")
				if s := loaded(t, root); !s.Guard || s.AutoSync || s.PromptBudget != Defaults().PromptBudget {
					t.Errorf("the file became %s", read(t, source.file(root)))
				}
				if len(notes) == 0 || read(t, source.file(root)+".broken") != content {
					t.Errorf("no copy, or no note: %q", notes)
				}
				if again, err := Repair(root); again != nil || err != nil {
					t.Errorf("a second repair: %q, %v", again, err)
				}
			})
		}
	}
}

func TestRepairRefusesAListThatItCannotRead(t *testing.T) {
	for _, line := range []string{
		`"ignoreProjects": "secret"`, `"ignoreProject": ["secret"]`, `"ingoreProjects": ["secret"]`, `"ignore_projects": ["secret"]`,
		`ignoreProjects: ["secret"]`, `"ignoreProjects": ['secret']`, `"ignoreProjects": ["a"，"secret"]`, `"ignoreProjects": ["C:\work"]`,
		`"privacy": {"ignoreProjects": ["secret"]}`, `"ignoreProjects": ["a"], "secret"`, `"ignoreProjects": ["a", 1]`, `“ignoreProjects”: [“secret”]`,
	} {
		root, content := newRoot(t), "{\n\"guard\": true,\n"+line+"\n}"
		set(t, root, "ignoreProjects=older")
		spoil(t, root, Personal, content)
		if _, err := Repair(root); err == nil || !strings.Contains(err.Error(), "settings.json, line 3") {
			t.Errorf("%s: got %v", line, err)
		}
		if read(t, Personal.file(root)) != content || files.Exists(Personal.file(root)+".broken") {
			t.Errorf("%s: the file was touched", line)
		}
	}
}

func TestRepairRestoresTheListOfAFileCutAnywhere(t *testing.T) {
	const whole = "{\n  \"guard\": true,\n  \"ignoreProjects\": [\n    \"a\",\n    \"b\"\n  ],\n  \"promptBudget\": 1500\n}"
	spoilt := []string{"\x00\x00\x00", "garbage", "[]", whole[:45] + "\x00\x00"}
	for length := 1; length < len(whole); length++ {
		spoilt = append(spoilt, whole[:length])
	}
	for _, source := range stored {
		root := newRoot(t)
		write(t, source.file(root), whole)
		must(t, Remember(root))
		for _, content := range spoilt {
			spoil(t, root, source, content)
			if _, err := Repair(root); err != nil {
				t.Fatalf("%q: %v", content, err)
			}
			wantIgnored(t, root, "a", "b")
		}
		if first := read(t, fmt.Sprint(source.file(root), ".broken.1")); first != spoilt[0] {
			t.Errorf("the first spoilt file became %q", first)
		}
	}
}

func TestRepairOfAListCutShort(t *testing.T) {
	root := newRoot(t)
	const content = `{"ignoreProjects": ["new", "ol`
	spoil(t, root, Personal, content)
	if _, err := Repair(root); err == nil {
		t.Fatal("with no copy, the rest of the list was given up")
	}
	write(t, travellingFile(root), "old\n")
	notes, err := Repair(root)
	must(t, err)
	wantIgnored(t, root, "old", "new")
	if !strings.Contains(words.Clauses(notes...).En, "restored ignoreProjects from the store's copy: old, new") {
		t.Errorf("the notes are %q", notes)
	}
}

func FuzzSalvage(f *testing.F) {
	f.Add(`{"guard": true, /* c */ "ignoreProjects": ["a",], "x": {"y": 1`)
	f.Fuzz(func(t *testing.T, content string) {
		if found := salvage([]byte(content), Personal); Personal.refusal(found.layer) != nil {
			t.Errorf("salvaged a bad layer: %s", found.layer)
		}
	})
}

func TestRepairDoesNotSwitchCaptureOn(t *testing.T) {
	for _, content := range []string{`{"enabled": False}`, `{"enabled": "no"}`} {
		root := newRoot(t)
		spoil(t, root, Personal, content)
		notes, err := Repair(root)
		must(t, err)
		if loaded(t, root).Enabled || !strings.Contains(words.Clauses(notes...).En, "stays off") {
			t.Errorf("%s became %s, with the notes %q", content, read(t, Personal.file(root)), notes)
		}
	}
}
