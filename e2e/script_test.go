package e2e

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/retro/retro/e2e/harness"
)

func TestScripts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts spell paths and editors the POSIX way")
	}
	harness.TouchSources()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("ROOT", filepath.Join(env.WorkDir, "home", ".dsh", "retro"))
			env.Setenv("BIN", filepath.Dir(harness.Program))
			env.Setenv("PATH", env.Getenv("BIN")+":/usr/bin:/bin")
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("USER", "ann")
			return os.WriteFile(filepath.Join(env.WorkDir, "wrong-target"), []byte(harness.WrongTarget), 0o644)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"play": play, "event": sendEvent, "nowhere": nowhere, "age": age},
	})
}

// play N FILE [DIR] imports the turn in FILE as N new sessions, by default of the current folder's project.
func play(ts *testscript.TestScript, _ bool, args []string) {
	sessions, err := strconv.Atoi(args[0])
	ts.Check(err)
	calls := harness.ParseTurn(ts.ReadFile(filepath.Join(ts.Getenv("WORK"), args[1])))
	dir := filepath.Join(ts.Getenv("WORK"), "played", harness.NewID())
	ts.Check(os.MkdirAll(dir, 0o755))
	for range sessions {
		time.Sleep(2 * time.Millisecond)
		id := harness.NewID()
		ts.Check(os.WriteFile(filepath.Join(dir, id), []byte(harness.Transcript(id, ts.MkAbs(cmp.Or(strings.Join(args[2:], ""), ".")), time.Now(), calls)), 0o644))
	}
	ts.Check(ts.Exec("retro", "import", dir))
}

// event SESSION NAME [JSON-FIELDS] sends one event to Claude Code's hook, which must exit 0.
func sendEvent(ts *testscript.TestScript, _ bool, args []string) {
	payload := `{"session_id":"` + strings.Trim(args[0], "-") + `","cwd":"` + ts.MkAbs(".") + `","hook_event_name":"` + args[1] + `"` + strings.Join(append([]string{""}, args[2:]...), ",") + "}"
	ts.Check(ts.Exec("sh", "-c", `printf %s "$1" | retro hook claude`, "sh", payload))
}

// nowhere TEXT... fails if any file under the root, or any git object, holds one of the texts.
func nowhere(ts *testscript.TestScript, _ bool, texts []string) {
	ts.Check(ts.Exec("git", "--git-dir", filepath.Join(ts.Getenv("ROOT"), "repo.git"), "cat-file", "--batch-all-objects", "--batch"))
	contents := map[string]string{"a git object": ts.ReadFile("stdout")}
	ts.Check(filepath.WalkDir(ts.Getenv("ROOT"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(path)
			contents[path] = entry.Name() + string(data)
		}
		return nil
	}))
	for where, content := range contents {
		for _, text := range texts {
			if strings.Contains(content, text) {
				ts.Fatalf("%s holds %q", where, text)
			}
		}
	}
}

// age DAYS FILE makes a file that much older.
func age(ts *testscript.TestScript, _ bool, args []string) {
	days, err := strconv.Atoi(args[0])
	ts.Check(err)
	ts.Check(os.Chtimes(ts.MkAbs(args[1]), time.Time{}, time.Now().AddDate(0, 0, -days)))
}
