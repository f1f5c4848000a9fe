package history

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
)

func TestTalkOfAnIgnoredFolderIsLeftOut(t *testing.T) {
	log := ""
	row := func(kind, cwd, content string) {
		log += fmt.Sprintf(`{"type":%q,"sessionId":"c","cwd":%q,"message":{"content":%s}}`+"\n", kind, cwd, content)
	}
	exchange := func(cwd, reply, prompt string) {
		row("assistant", cwd, fmt.Sprintf(`[{"type":"text","text":%q}]`, reply))
		row("user", cwd, fmt.Sprintf("%q", prompt))
	}
	exchange("/w/app", "hello", "before")
	row("assistant", "/w/app", `[{"type":"tool_use","id":"1","name":"Read","input":{"file_path":"/w/zebra/plan.md"}}]`)
	row("user", "/w/app", `[{"type":"tool_result","tool_use_id":"1","content":"the plan"}]`)
	exchange("/w/app", "private", "about what was just read")
	exchange("/w/app", "private again", "later")
	exchange("/w/zebra", "private", "typed inside")
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := files.Replace(path, []byte(log)); err != nil {
		t.Fatal(err)
	}
	found, err := Find(home.Root(t.TempDir()), []string{path})
	if err != nil {
		t.Fatal(err)
	}
	set := settings.Defaults()
	set.IgnoreProjects = []string{"/w/zebra"}
	var got []string
	Visit(found.Files, Options{Settings: set}, nil, func(*File) Visitor {
		return Visitor{
			Begin: func(Session) bool { return true }, Call: func(host.Call) {}, End: func() {},
			Prompt: func(p host.Prompt) { got = append(got, p.Reply+"|"+p.Text) },
		}
	})
	if want := []string{"hello|before", "|later"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
