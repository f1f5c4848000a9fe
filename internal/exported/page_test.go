package exported

import (
	"strings"
	"testing"
)

var entry = Entry{"pnpm", "Use pnpm.", Stamp{"me", "sum"}}

const (
	line  = "- Use pnpm. <!-- retro:lesson pnpm me sum -->\n"
	block = beginMarker + "\n## Lessons\n\n" + line + endMarker + "\n"
)

func parse(t *testing.T, source string) *Page {
	t.Helper()
	page, err := ParsePage(source)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestABlockComesAndGoesWithoutATrace(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	example := "```md\n" + block + "```\n"
	for source, want := range map[string]string{
		"":                       "\n" + block,
		"Rules.\n":               "Rules.\n\n" + block,
		byteOrder + crlf("A.\n"): byteOrder + crlf("A.\n\n"+block),
		example:                  example + "\n" + block,
	} {
		page := parse(t, source)
		if page.Put(entry, "Lessons"); page.String() != want {
			t.Errorf("%q became %q", source, page)
		}
		page = parse(t, want)
		if page.Remove("pnpm"); page.Tidy() || page.String() != source {
			t.Errorf("%q came back as %q", source, page)
		}
	}
}

func TestPeoplesLinesInTheBlockStay(t *testing.T) {
	source := byteOrder + beginMarker + "\n* Use\npnpm. <!-- retro:lesson pnpm me sum --> Always.\nOur line.\n- Our item\n" + endMarker + "\nAfter."
	page := parse(t, source)
	if got := page.Entries(); len(got) != 1 || got[0].Text != "Use pnpm. Always." || page.String() != source {
		t.Fatalf("got %v and %q", got, page)
	}
	page.Remove("pnpm")
	if page.Tidy(); page.String() != byteOrder+beginMarker+"\nOur line.\n- Our item\n"+endMarker+"\nAfter." {
		t.Errorf("got %q", page)
	}
}

func TestADoubtfulPageIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		block + block:                         "line 6 has a marker",
		beginMarker + "\nText\n":              "lacks the marker",
		endMarker + "\n":                      "line 1 has a marker",
		"<!-- retro:begn -->\n":               "line 1 has a marker",
		"<!- retro:begin\n" + line:            "line 2 is an entry outside",
		"```\nText\n":                         "inside a code block",
		"\xff\xfeA\x00":                       "not UTF-8",
		beginMarker + "\n<<<<<<< a":           "merge conflict",
		strings.Replace(block, " sum", "", 1): "is damaged",
	} {
		if _, err := ParsePage(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", source, want, err)
		}
	}
}

func FuzzAnEntryCannotLeaveItsLine(f *testing.F) {
	for _, seed := range []string{"a --> b", "x\n" + endMarker, "<!-\n- y", "```", "<<<<<<< x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if !FitsEntry(body) {
			return
		}
		e, page := Entry{"a", lessonIn([]byte("---\n---\n" + body)), entry.Stamp}, parse(t, block)
		page.Put(e, "")
		if got := parse(t, page.String()).Entries(); len(got) != 2 || got[0] != e || got[1] != entry {
			t.Errorf("got %q", got)
		}
	})
}
