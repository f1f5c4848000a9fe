package hooks

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/hooks/claude"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/snapshot"
)

func TestAFailureIsCapturedRedactedAndHintedOnce(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		m.knowLesson("run make check")
		m.expect("the first failure", m.failIn(hostName, m.project, "make test", noTarget), "[retro] run make check")
		m.expectSilence("the second failure", m.failIn(hostName, m.project, "make test", noTarget))
		m.failIn(hostName, m.project, "login --password=hunter2secret", "refused")
		m.expect("the spool", m.stored("spool"), `"host":"`+hostName+`"`, "No rule to make target", "login --password", "!hunter2secret", "!"+m.home)
	})
}

func TestCallsInAnIgnoredFolderLeaveNothing(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		client, fork := filepath.Join(m.home, "clients", "zebra"), filepath.Join(m.home, "fork")
		m.write(filepath.Join(client, "Makefile"), "")
		m.write(filepath.Join(fork, ".git", "config"), "[remote \"origin\"]\n\turl = git@git.example.com:acme/yak.git\n")
		work := func() {
			m.failIn(hostName, client, "make in-workdir", "Error 1")
			m.failIn(hostName, m.project, "cd ../clients/zebra && make after-cd", "Error 1")
			m.failIn(hostName, m.project, "git -C ~/fork push in-checkout", "Error 1")
			m.failIn(hostName, m.project, "make own-work", "Error 1")
		}
		m.set(object{"ignoreProjects": []string{"~/clients", "git.example.com/acme"}})
		work()
		m.expect("with the list", m.stored(), "own-work", "!zebra", "!fork", "!in-workdir", "!after-cd", "!in-checkout")

		m = newMachine(m.T)
		client = m.project
		work()
		m.expect("without it", m.stored(), "in-workdir", "after-cd", "in-checkout")
	})
}

func TestASessionThatMovesIntoAnIgnoredFolder(t *testing.T) {
	m := newMachine(t)
	client := filepath.Join(m.home, "zebra")
	m.set(object{"ignoreProjects": []string{client}})
	m.knowLesson("run make check")
	m.hook("claude", "UserPromptExpansion", object{"command_name": "own-skill"})
	m.hook("claude", "UserPromptExpansion", object{"command_name": "their-skill", "cwd": client})
	m.expect("a hint there", m.failIn("claude", client, "make test", noTarget), "run make check")
	m.failIn("claude", m.project, "make last-there; cd "+m.project, "Error 1")
	m.failIn("claude", m.project, "make back-home", "Error 1")
	for turn, workdir := range map[string]string{"moved-there": client, "moved-back": m.project} {
		m.plugin("result", object{
			"session": object{"id": "s", "cwd": m.project, "workdir": workdir},
			"name":    "bash", "arguments": object{"command": "make " + turn, "description": "Run it"}, "isError": true,
		})
	}
	m.expect("the spool", m.stored("spool"), "own-skill", "back-home", "moved-back", "!their-skill", "!make test", "!last-there", "!moved-there")
	m.expect("the sessions", m.stored("sessions"), "hinted", "!zebra", "!|shell|")
}

func TestASessionThatStartsInAnIgnoredProject(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		m.failIn(hostName, m.project, "make before", "Error 1")
		m.set(object{"ignoreProjects": []string{"~/app"}})
		m.failIn(hostName, m.home, "make after", "Error 1")
		m.expect("the spool", m.stored("spool"), "make before", "!make after")
		m.expect("the session", m.stored("sessions"), `"session":"s"`, "!app")
	})
}

func TestWhatEachMomentGivesAndWhenTheLearnerRuns(t *testing.T) {
	for _, hostName := range []string{"claude", "codex"} {
		for _, c := range []struct {
			hook, source  string
			digest, learn bool
		}{
			{hook: "SessionStart", source: "startup", digest: true, learn: true},
			{hook: "SessionStart", source: "clear", digest: true, learn: true},
			{hook: "SessionStart", source: "resume", learn: true},
			{hook: "SessionStart", source: "compact", digest: true},
			{hook: "SubagentStart", digest: true},
			{hook: "UserPromptSubmit"},
			{hook: "PreToolUse"},
			{hook: "Stop", learn: true},
		} {
			m := newMachine(t)
			m.knowLesson("run make check")
			printed := m.hook(hostName, c.hook, object{"source": c.source})
			if strings.Contains(printed, "run make check") != c.digest || m.learn != c.learn {
				t.Errorf("%s, %+v: printed %q, and learn is %v", hostName, c, printed, m.learn)
			}
		}
	}
}

func TestASystemPromptKeepsItsFirstDigest(t *testing.T) {
	m := newMachine(t)
	m.knowLesson("first")
	m.plugin("assemble", nil)
	m.knowLesson("second")
	m.expect("the same session", m.plugin("assemble", nil).Digest, "first", "!second")
	m.expect("a new session", m.plugin("assemble", object{"session": object{"id": "new"}}).Digest, "second")
}

func TestNewsIsToldOnceAndOnlyWhereItCanBeShown(t *testing.T) {
	m := newMachine(t)
	var live []snapshot.Arrival
	for _, name := range strings.Fields("a b c d e") {
		live = append(live, snapshot.Arrival{Name: name, Time: 5})
	}
	m.write(m.root.State("snapshot", snapshot.OverviewFile), oneLine(snapshot.Overview{Live: live, Waiting: 4}))
	m.expectSilence("DSH", m.plugin("step", userSays("hello")).News)
	m.expect("Claude Code", m.hook("claude", "SessionStart", nil), `"systemMessage":"retro: now live: a, b, c, and 2 more; 4 waiting for review (see`)
	m.expectSilence("the next session", m.hook("codex", "SessionStart", nil))
}

func TestAFaultIsLoggedAndNothingIsSaid(t *testing.T) {
	m := newMachine(t)
	m.knowLesson("run make check")
	var out bytes.Buffer
	RunCommand(m.root, "claude", strings.NewReader("nonsense"), &out)
	RunCommand(m.root, "dsh", strings.NewReader("{}"), &out)
	m.expectSilence("bad input", out.String())

	panics := host.Event{Place: event.Place{Session: "s"}, Kind: host.SessionStarted, Logged: func(host.Bookmarks) []host.Call { panic("boom") }}
	reply, _ := Handle(m.root, &claude.Host, panics)
	m.expectSilence("a panic", reply.Digest)
	m.expect("the same session afterwards", m.hook("claude", "SessionStart", nil), "run make check")

	m.write(m.root.State("spool"), "not a folder")
	m.expectSilence("a spool that cannot be written", m.failIn("claude", m.project, "make test", noTarget))
	m.expect("the log", strings.Join(m.root.Logged(home.Fault, time.Time{}), "\n"), "not a JSON object", `unknown host "dsh"`, "claude: panic: boom", "spool")
}

func TestTheSwitchesStopCapture(t *testing.T) {
	m := newMachine(t)
	m.knowLesson("run make check")
	m.failIn("claude", m.project, "make while-on", "Error 1")
	m.set(object{"enabled": false})
	m.expectSilence("off", m.failIn("claude", m.project, "make test", noTarget))
	m.set(object{"autoCapture": false})
	m.expect("without capture", m.failIn("claude", m.project, "make test", noTarget), "run make check")
	m.expect("the spool", m.stored("spool"), "while-on", "!make test")
}

func TestAStateFromTheFirstReleaseIsRead(t *testing.T) {
	m := newMachine(t)
	m.knowLesson("run make check")
	signature, _, _ := strings.Cut(m.stored("snapshot", snapshot.HintsFile(snapshot.Global)), "\t")
	m.write(m.root.State("sessions", stateName("codex", "s")), `{"host":"codex","session":"s","project":{"id":"example.com/old","dir":"~/old"},"last":1,`+
		`"turns":3,"turn":"3","hinted":["`+signature+`"],"told":true,"swept":{"":77},"work":true,"rung":"x","rings":2,"denials":1,"streak":1,`+
		`"compactions":2,"noticed":1,"worked":true,"wrote":true}    `)
	m.expectSilence("a hint that was given", m.failIn("codex", m.project, "make test", noTarget))
	m.expect("the spool", m.stored("spool"), "example.com/old", `"turn":"3"`)
	want := Conventions{WorkTurn: true, Rung: "x", Rings: 2, Denials: 1, DenialsInARow: 1, Compactions: 2, NoticedCompactions: 1, WorkedUnread: true, WroteUnread: true}
	if got := States(m.root)[0]; got.Conventions != want || got.Bookmarks[""] != 77 || !got.ToldNews {
		t.Errorf("got %+v", got)
	}
}

func TestOldAndForgottenStatesGo(t *testing.T) {
	m := newMachine(t)
	m.hook("claude", "PreToolUse", object{"session_id": "old"})
	m.hook("claude", "PreToolUse", object{"session_id": "recent"})
	m.hook("codex", "PreToolUse", object{"session_id": "elsewhere", "cwd": m.home})
	longAgo := time.Now().Add(-maxStateAge - time.Hour)
	if err := os.Chtimes(m.root.State("sessions", stateName("claude", "old")), longAgo, longAgo); err != nil {
		t.Fatal(err)
	}
	if last := LastEvents(m.root); len(last) != 2 || time.Since(last["claude"]) > time.Hour {
		t.Errorf("last events: %v", last)
	}
	Prune(m.root)
	m.expect("after pruning", m.stored("sessions"), `"recent"`, `"elsewhere"`, `!"old"`)
	ForgetProject(m.root, "~/app")
	m.expect("after forgetting", m.stored("sessions"), `"elsewhere"`, `!"recent"`)
}

func TestEveryHostIsComplete(t *testing.T) {
	for _, h := range Hosts {
		speaks := h.Decode != nil && h.Encode != nil
		reads := h.Sessions.Dirs != nil && h.Sessions.Format.Recognises != nil && h.Sessions.Format.Reader != nil
		installs := h.Dir != nil && h.Plan != nil
		named := h.Title != "" && h.ShortTitle != "" && !strings.Contains(h.Name, "-") // a state file's name is cut there
		if found, _ := HostOn(h.Channel, h.Name); found != h || !speaks || !reads || !installs || !named {
			t.Errorf("%s is not complete", h.Name)
		}
		if kept, _ := shell.Parse(h.Name + ` "a private prompt"`).Scrub(); strings.Contains(kept, "private") {
			t.Errorf("a prompt for %s would be stored", h.Name)
		}
	}
	if got := ListHosts(func(h *host.Host) string { return h.Name }, "or"); !strings.HasPrefix(got, "dsh, claude") || strings.Count(got, " or ") != 1 {
		t.Errorf("got %q", got)
	}
}
