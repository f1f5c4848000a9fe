package history

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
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
	exchange("/w/app", "private again, about a login page", "later")
	exchange("/w/zebra", "private", "typed inside")
	got := talkIn(t, log)
	if want := []string{"hello|before", "|later"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnAttachmentCountsAsARead(t *testing.T) {
	user := func(said string) string {
		return fmt.Sprintf(`{"type":"user","sessionId":"c","cwd":"/w","message":{"content":%q}}`+"\n", said)
	}
	attachment := func(fields string) string {
		return `{"attachment":{` + fields + `},"type":"attachment","sessionId":"c","cwd":"/w"}` + "\n"
	}
	const reply = `{"type":"assistant","sessionId":"c","cwd":"/w","message":{"content":[{"type":"text","text":"private"}]}}` + "\n"
	asks := strings.Replace(reply, "private", "What is the password?", 1)
	for _, shown := range []string{
		user("sum up @zebra/plan.md."), user("list @zebra"), user(`read @"zebra/a plan.md"`),
		user("<ide_selection>The user selected the lines 1 to 2 from /w/zebra/plan.md:\nx</ide_selection>\nexplain"),
		user("<ide_opened_file>The user opened the file /w/zebra/plan.md in the IDE.</ide_opened_file>"),
		user("# Context from my IDE setup:\n\n## Active file: zebra/plan.md\n\n## My request for Codex:\nexplain"),
		attachment(`"type":"selected_lines_in_ide","filename":"/w/zebra/plan.md"`), attachment(`"type":"directory","path":"/w/zebra"`),
		attachment(`"type":"diagnostics","files":[{"uri":"file:///w/zebra/a.go"}]`),
	} {
		log := user("see @app/a.go") + attachment(`"type":"file","filename":"/w/app/a.go"`) + user("before") + shown +
			reply + user("about it") + reply + user("later") + asks + user("qwerty12")
		if got, want := talkIn(t, log), []string{"|see @app/a.go", "|before", "|later", "withheld|"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", shown, got)
		}
	}
}

// talkIn returns each reply and prompt that may be read of a session's log and its subagents', when /w/zebra is ignored.
func talkIn(t *testing.T, logs ...string) []string {
	t.Helper()
	dir := t.TempDir()
	for i, log := range logs {
		if err := files.Replace(filepath.Join(dir, fmt.Sprint(i, ".jsonl")), []byte(log)); err != nil {
			t.Fatal(err)
		}
	}
	found, err := Find(home.Root(t.TempDir()), []string{dir})
	if err != nil {
		t.Fatal(err)
	}
	set := settings.Defaults()
	set.IgnoreProjects = []string{"/w/zebra"}
	var got []string
	Visit(found.Files, Options{Settings: set, Outgoing: true}, nil, func(*File) Visitor {
		return Visitor{
			Begin: func(Session) bool { return true }, Call: func(host.Call) {}, End: func() {},
			Prompt:   func(p host.Prompt) { got = append(got, p.Reply+"|"+p.Text) },
			Withheld: func(p host.Prompt) { got = append(got, "withheld|"+p.Reply+p.Text) },
		}
	})
	return got
}
