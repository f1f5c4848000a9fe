package history

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/skillgen"
)

func exportOf(id string) string {
	return `{
  "info": {"id": "ses_` + id + `", "directory": "/app", "time": {"created": 1}},
  "messages": [{"info": {"id": "m` + id + `", "role": "assistant", "time": {"created": 2}},
    "parts": [{"type": "tool", "tool": "read", "callID": "c", "state": {"status": "completed"}}]}]
}
`
}

func readAll(t *testing.T, all []*File) (turns int, report Report) {
	t.Helper()
	report, err := Read(all, Options{}, func(skillgen.Turn) error { turns++; return nil })
	if err != nil {
		t.Fatal(err)
	}
	return turns, report
}

func TestOnlyTheSessionsToBeReadAreExportedAndManyAtOnce(t *testing.T) {
	var asked []int
	var found Found
	found.addArchive(&host.Host{Name: "a", Title: "A", Sessions: host.Sessions{Archive: &host.Archive{
		List: func(context.Context) (all []host.Archived, _ error) {
			for i := range 100 {
				all = append(all, host.Archived{ID: fmt.Sprint(i), Began: int64(i)})
			}
			return all, nil
		},
		Export: func(_ context.Context, ids []string, _ bool) map[string]host.Exported {
			exports := map[string]host.Exported{}
			for _, id := range ids {
				exports[id] = host.Exported{Content: []byte(exportOf(id))}
			}
			if asked = append(asked, len(ids)); slices.Contains(ids, "50") {
				exports["50"] = host.Exported{Err: errors.New("it is gone")}
			}
			return exports
		},
	}}})
	turns, report := readAll(t, found.Files[10:])
	if turns != 89 || len(report.Whole) != 89 || !slices.Equal(asked, []int{40, 40, 10}) || words.Clauses(report.Problems...).En != "A session 50: cannot be read: it is gone" {
		t.Errorf("got %d turns from batches of %v, with %q", turns, asked, report.Problems)
	}
}

func TestAnExportIsReadAsPeopleSaveIt(t *testing.T) {
	var wide []byte
	for _, b := range []byte(exportOf("wide")) {
		wide = append(wide, b, 0)
	}
	dir, whole := t.TempDir(), exportOf("cut")
	for name, content := range map[string]string{
		"plain": exportOf("plain"), "compact": text.OneLine(exportOf("compact")), "wide": "\xff\xfe" + string(wide),
		"crlf": "\xef\xbb\xbf" + strings.ReplaceAll(exportOf("crlf"), "\n", "\r\n"), "cut": whole[:len(whole)/2],
	} {
		if err := files.Replace(filepath.Join(dir, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	found, err := Find(home.Root(t.TempDir()), []string{dir})
	if err != nil {
		t.Fatal(err)
	}
	if turns, report := readAll(t, found.Files); turns != 4 || report.Skipped() != 1 || !strings.Contains(report.Problems[0].En, "cut: ") {
		t.Errorf("got %d turns, with %q", turns, report.Problems)
	}
}

func TestAnArchiveWithoutItsProgramIsReported(t *testing.T) {
	database := filepath.Join(t.TempDir(), "opencode.db")
	t.Setenv("OPENCODE_DB", database)
	t.Setenv("PATH", "")
	if err := files.Replace(database, nil); err != nil {
		t.Fatal(err)
	}
	if found, err := Find(home.Root(t.TempDir()), []string{database}); err != nil || len(found.Files) > 0 || !strings.Contains(fmt.Sprint(found.Unreadable), "cannot list the sessions of OpenCode") {
		t.Errorf("got %+v, %v", found, err)
	}
}
