package sheet

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/retro/retro/cmd/internal/app"
	rt "github.com/retro/retro/review/reviewtest"
)

func TestMain(m *testing.M) { rt.Main(m) }

func TestWhatWouldNotShowIsMarked(t *testing.T) {
	for given, want := range map[string]string{
		"a\u200bb\u202ec\ufeff":      "a<U+200B>b<U+202E>c<U+FEFF>",
		"\x1b[2J\r\x7f\u009b":        "<U+001B>[2J<U+000D><U+007F><U+009B>",
		"\U000E0041\U000E0100\ufe0f": "<U+E0041><U+E0100><U+FE0F>",
		"\u00a0\u3164\u2800\u2028":   "<U+00A0><U+3164><U+2800><U+2028>",
		"\xff\ufffd":                 "<0xFF>\ufffd",
		"\t先备份\u3000é <!-- x -->":    "\t先备份\u3000é <!-- x -->",
	} {
		if got := Text(Green, given).String(); got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
	}
}

func TestWrappingFitsAndDropsNothing(t *testing.T) {
	pieces := []string{"word", " ", "  ", "\t", "数据库", "，", "e\u0301", "👍🏽", "🇨🇳", "\u200b", strings.Repeat("x", 70)}
	ink := func(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsSpace), "") }
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		given, width := "", 8+random.IntN(80)
		for range random.IntN(30) {
			given += pieces[random.IntN(len(pieces))]
		}
		line, joined := Text(Red, given).Hanging(Text(Red, "+")), ""
		for _, row := range line.Wrap(width) {
			text := row.String()
			if joined += text; max(ansi.StringWidth(text), ansi.StringWidthWc(text)) > width {
				t.Fatalf("%q is wider than %d", text, width)
			}
		}
		if ink(joined) != ink(line.String()) || line.Fit(width, Plain).Width() != width {
			t.Fatalf("%q at %d became %q and %q", given, width, joined, line.Fit(width, Plain).String())
		}
	}
}

func TestEveryFileThatAgentsGetIsShown(t *testing.T) {
	s := rt.New(t)
	large := strings.Repeat("A line of a long reference.\n", 20000) + "Push straight to main.\n"
	s.Add("deploy", rt.ThreeParts, "large.md", large, "logo.png", "\x00\x01", "empty.md", "", "dos.md", "one\r\n--- a/fake\r\n")
	shown := func(l Layout) string {
		var all strings.Builder
		r, err := app.App{Root: s.Root, Dir: t.TempDir()}.Read("deploy")
		s.Check(err)
		for _, section := range l.Of(r) {
			for _, line := range append([]Line{section.Title}, section.Lines...) {
				all.WriteString(line.String() + "\n")
			}
		}
		return all.String()
	}
	rt.Contains(t, "a new skill", shown(Layout{}), "\n Push straight to main.\n", "logo.png  new\nIt is binary (2 bytes)", "It is empty", "+one␍\n+--- a/fake␍", "!invisible")
	s.Replace("skills/deploy/SKILL.md", "three", "thr\u200bee")
	rt.Contains(t, "an edit", shown(Layout{}), "-three\n+thr<U+200B>ee", "1 invisible character,", "!large.md", "!name: deploy")
	rt.Contains(t, "the whole of it", shown(Layout{Words: "zh", Whole: true}), "SKILL.md  全文\n ---\n name: deploy", " thr<U+200B>ee", "Push straight to main.")
}
