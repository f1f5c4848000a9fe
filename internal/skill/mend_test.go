package skill

import (
	"strings"
	"testing"
)

func TestMendOfSpacesAndLineEnds(t *testing.T) {
	const clean = "---\nname: a\ndescription: Wait 5\u00a0s\nmetadata:\n  team: ops\n---\nSee\u00a0here.\n"
	pasted := strings.NewReplacer(": ", ":\u00a0", "  ", "\u00a0\u202f").Replace(clean)
	for saved, want := range map[string]string{
		pasted:                                        clean,
		strings.ReplaceAll(clean, "\n", "\r"):         clean,
		strings.ReplaceAll(pasted, "\n", "\r"):        clean,
		strings.ReplaceAll(pasted, "\n", "\r\n"):      clean,
		"\ufeff\u00a0\n" + pasted:                     clean,
		strings.ReplaceAll(clean, "---", "---\u00a0"): strings.ReplaceAll(clean, "---", "--- "),
		clean + "10%\r20%\n":                          clean + "10%\r20%\n",
	} {
		m, err := Mend([]byte(saved), "other")
		if err != nil || string(m.Data) != want || m.Metadata["team"] != "ops" || (saved == want) != (m.Notes == nil) {
			t.Errorf("%q: got %+v, %v", saved, m, err)
		}
	}
}
