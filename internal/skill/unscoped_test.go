package skill

import (
	"strings"
	"testing"
)

func TestAScopeLeavesAndReturns(t *testing.T) {
	const start, end = "---\nname: a # kept\n", "---\nBody retro-scope: \"x\"\n"
	for metadata, want := range map[string]string{
		"metadata:\n  retro-scope: \"~/app\"\n  retro-lesson: \"x\"\nlicense: MIT\n": "license: MIT\n",
		"metadata:\n  retro-scope: \"~/app\"\n  retro-when: run x\n":                 "metadata:\n  retro-when: run x\n",
		"metadata: {retro-scope: ~/app, by: ann}\n":                                  "metadata: {by: ann}\n",
		"metadata:\n  by: ann\n  retro-scope:\n    ~/app\n":                          "metadata:\n  by: ann\n",
	} {
		original := []byte(start + metadata + end)
		copied := string(Unscoped(original))
		if copied != start+want+end {
			t.Errorf("%q became %q", original, copied)
		}
		if back, err := Rescoped([]byte(copied+"More."), original); err != nil || string(back) != string(original)+"More." {
			t.Errorf("%q came back as %q: %v", original, back, err)
		}
		back, err := Rescoped([]byte(strings.Replace(copied, "name: a", "name: b", 1)), original)
		if doc, _ := Parse(back); err != nil || doc.Name != "b" || doc.Metadata[ScopeKey] != "~/app" {
			t.Errorf("with a new name, %q came back as %q: %v", original, back, err)
		}
	}
}
