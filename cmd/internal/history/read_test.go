package history

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/skillgen"
)

// Each of these writes a session that starts in /w/app, works in /w/zebra and comes back.

func claudeSession() (log string) {
	add := func(cwd, tool, input string) {
		log += fmt.Sprintf(`{"type":"assistant","sessionId":"c","cwd":%q,"message":{"content":[{"type":"tool_use","id":"%d","name":%q,"input":%s}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"%[2]d","is_error":true,"content":"Exit code 1"}]}}
`, cwd, len(log), tool, input)
	}
	add("/w/app", "Bash", `{"command":"cd ../zebra && make private-1"}`)
	add("/w/zebra", "Bash", `{"command":"make private-2"}`)
	add("/w/app", "Edit", `{"file_path":"/w/zebra/a.go"}`)
	add("/w/app", "Bash", `{"command":"make own"}`)
	return log
}

func codexSession() string {
	log := `{"type":"session_meta","payload":{"id":"x","cwd":"/w/app"}}` + "\n"
	add := func(cwd, arguments string) {
		log += fmt.Sprintf(`{"type":"turn_context","payload":{"cwd":%q}}
{"type":"response_item","payload":{"type":"function_call","call_id":"%d","name":"exec_command","arguments":%q}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"%[2]d","output":"Exit code: 1\nOutput:\nno"}}
`, cwd, len(log), arguments)
	}
	add("/w/app", `{"cmd":"make private-1","workdir":"../zebra"}`)
	add("/w/zebra", `{"cmd":"make private-2"}`)
	add("/w/app", `{"cmd":"git -C /w/zebra status"}`)
	add("/w/app", `{"cmd":"make own"}`)
	return log
}

func dshSession() string {
	log := `{"type":"session","id":"d","createdAt":1,"cwd":"/w/app"}` + "\n"
	for _, command := range []string{"cd ../zebra && make private-1", "make private-2", "cd /w/app", "make own"} {
		log += fmt.Sprintf(`{"type":"tool/code-dispatch","data":{"subCallId":"%d","name":"bash","arguments":{"command":%q},"isError":true}}`+"\n", len(log), command)
	}
	return log
}

func TestCallsInAnIgnoredFolderAreNotImported(t *testing.T) {
	for name, log := range map[string]string{"claude": claudeSession(), "codex": codexSession(), "dsh": dshSession()} {
		path := filepath.Join(t.TempDir(), "session.jsonl")
		if err := files.Replace(path, []byte(log)); err != nil {
			t.Fatal(err)
		}
		read := func(ignored ...string) (learned string, calls int, report Report) {
			found, err := Find(home.Root(t.TempDir()), []string{path})
			if err != nil {
				t.Fatal(err)
			}
			set := settings.Defaults()
			set.IgnoreProjects = ignored
			report, err = Read(found.Files, Options{Settings: set}, func(turn skillgen.Turn) error {
				data, err := json.Marshal(turn.Events)
				learned, calls = learned+string(data), calls+len(turn.Events)
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
			return learned, calls, report
		}
		if learned, calls, report := read(); calls != 4 || !strings.Contains(learned, "private-2") || len(report.Whole) != 1 {
			t.Errorf("%s, with no list: %d calls: %s", name, calls, learned)
		}
		// A file with calls left out is read again, in case the list has changed.
		if learned, calls, report := read("/w/zebra"); calls != 1 || !strings.Contains(learned, "make own") || len(report.Whole) != 0 {
			t.Errorf("%s: %d calls: %s", name, calls, learned)
		}
	}
}
