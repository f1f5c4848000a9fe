package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retro/retro/internal/skill"
)

func TestAdvice(t *testing.T) {
	for content, want := range map[string]string{
		"name: a\ndescription: Use for C# and issue#1\n---\n":                             "[]",
		"name: a\ndescription: \"Post in #ops\" # why\n---\n":                             "[]",
		"name: a\ndescription: >\n  Post in #ops\n---\n":                                  "[]",
		"name: a\ndescription: " + strings.Repeat("字", 1024) + "\n---\n":                  "[]",
		"name: a\ndescription: d\n---\n" + strings.Repeat("x\n", 496):                     "[]",
		"name: a\ndescription: Post in #ops when done\n---\n":                             `SKILL.md:3: the description ends at " #", and hosts lose "#ops when done"`,
		"name: a\ndescription: Post\n  in #ops\nlicense: MIT\n---\n":                      `hosts lose "#ops"`,
		"name: compact\ndescription: d\n---\n":                                            "SKILL.md:2: the name takes the place of Claude Code's own /compact",
		"name: a\ndescription: " + strings.Repeat("d", 1025) + "\n---\n":                  "the description has 1025 characters",
		"name: a\ndescription: d\ncompatibility: " + strings.Repeat("c", 501) + "\n---\n": "SKILL.md:4: the compatibility has 501",
		"name: a\ndescription: d\n---\n" + strings.Repeat("x\n", 497):                     "it has 501 lines",
	} {
		for _, saved := range []string{"---\n" + content, "\ufeff---\r\n" + strings.ReplaceAll(content, "\n", "\r\n")} {
			if got := fmt.Sprint(Advice(skill.Folder{skill.MainFile: {Data: []byte(saved)}})); !strings.Contains(got, want) {
				t.Errorf("%.70q: want %s; got %s", saved, want, got)
			}
		}
	}
}
