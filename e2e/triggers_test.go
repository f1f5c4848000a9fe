package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

// inEachHost runs a test in each real host, with retro installed.
func inEachHost(t *testing.T, test func(*testing.T, *harness.Host)) {
	for name, prepare := range map[string]func(*harness.Home) *harness.Host{
		"dsh":          (*harness.Home).DSH,
		"claude":       (*harness.Home).Claude,
		"codex":        func(h *harness.Home) *harness.Host { return h.Codex(false) },
		"codex-direct": func(h *harness.Home) *harness.Host { return h.Codex(true) },
		"opencode":     (*harness.Home).OpenCode,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host := prepare(harness.NewHome(t, "ann"))
			host.Retro("install", host.Name)
			test(t, host)
		})
	}
}

// rule adds a skill whose text, unlike its description, no catalog shows.
func rule(h *harness.Host, name, when, then string) {
	path := filepath.Join(h.Dir, "written", name, "SKILL.md")
	h.Write(path, "---\nname: "+name+"\ndescription: A rule.\nmetadata:\n  retro-when: "+when+"\n  retro-then: "+then+"\n---\n\nTEXT OF "+name+".\n")
	h.Retro("add", filepath.Dir(path))
	h.Retro("review", "approve", name)
}

type activity struct {
	Name                                                string
	Fired, Denied, Changed, Repeated, SentBack, Checked int
}

func wantActivity(t *testing.T, h *harness.Host, want activity) {
	t.Helper()
	if got := harness.JSON[activity](h.Home, "show", want.Name); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEachTriggerTellsAtItsMoment(t *testing.T) {
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		h.Retro("capture", "Greet the user first", "--when", "start")
		h.Retro("capture", "Never used", "--when", "run nothing")
		rule(h, "on-prompt", "prompt release, 发布", "tell")
		rule(h, "on-run", "run touch ran", "tell")
		rule(h, "on-read", "read .env*", "tell")
		rule(h, "on-edit", "edit db/migrations/**", "tell")
		rule(h, "on-error", "error no rule to make", "tell")
		h.Write(".env.local", "A=1\n")
		_, requests := h.Turn("", "Cut a Release", h.Shell("touch ran"), h.ReadFile(".env.local"), h.WriteFile("db/migrations/1.sql"), h.Shell("make test"), h.Shell("touch ran"))
		contains(t, "the digest", requests[0], "\n- Greet the user first", "!\n- Never used")
		for i, name := range []string{"on-prompt", "on-run", "on-read", "on-edit", "on-error"} {
			lesson := "TEXT OF " + name
			if i > 0 {
				contains(t, "before its moment", requests[i-1], "!"+lesson)
			}
			contains(t, "at its moment", requests[i], "[retro] "+name+" applies here", lesson)
			if times := strings.Count(last(requests), lesson); times != 1 {
				t.Errorf("%s was told %d times", name, times)
			}
		}
		contains(t, "the project", h.Run("ls", ".", "db/migrations"), "ran", "1.sql")
		wantActivity(t, h, activity{Name: "on-run", Fired: 2})
	})
}

func TestAModelsRuleWaitsForReview(t *testing.T) {
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		propose := func(when any) harness.Step {
			return h.RetroTool("retro_capture", object{"text": "Touch nothing", "name": "no-touch", "when": when, "then": "block"})
		}
		_, requests := h.Turn("", "Remember it", propose([]string{"touch"}), propose([]string{"run touch"}), h.Shell("touch before"))
		contains(t, "the bad trigger", requests[1], "for example: run npm install")
		h.Retro("review", "approve", "no-touch")
		h.Turn("", "Do it", h.Shell("touch after"))
		contains(t, "the project", h.Run("ls"), "before", "!after")
	})
}

func TestPauseAndBlock(t *testing.T) {
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		rule(h, "no-touch", "run touch blocked", "block")
		rule(h, "no-lock", "edit package-lock.json", "block")
		rule(h, "think", "run mkdir", "pause")
		again := h.Shell("mkdir paused")
		again.Before = func() { contains(t, "after the pause", h.Run("ls"), "!paused") }
		_, requests := h.Turn("", "Do it", h.Shell("touch blocked"), h.Shell("cd . && A=1 sh -c 'touch blocked'"), h.WriteFile("package-lock.json"), h.Shell("mkdir paused"), again)
		contains(t, "the block", requests[1], "rule no-touch blocks it", "TEXT OF no-touch")
		contains(t, "the blocked edit", requests[3], "rule no-lock blocks it")
		contains(t, "the pause", requests[4], "rule think pauses it once", "TEXT OF think")
		contains(t, "the project", h.Run("ls"), "paused", "!blocked", "!package-lock.json")
		wantActivity(t, h, activity{Name: "no-touch", Fired: 2, Denied: 2, Changed: 1, Repeated: 1})
		wantActivity(t, h, activity{Name: "think", Fired: 2, Denied: 1, Repeated: 1})

		for name, denied := range map[string]int{"no-touch": 2, "no-lock": 1} {
			if got := harness.JSON[struct{ Fired, Failed int }](h.Home, "backtest", name); got.Fired != denied || got.Failed != 0 {
				t.Errorf("the backtest of %s: %+v", name, got)
			}
		}

		h.Retro("import")
		if learned := harness.JSON[[]pitfall](h.Home, "pitfalls"); len(learned) > 0 {
			t.Errorf("retro learned from its own denials: %+v", learned)
		}
	})
}

func TestAProjectsRuleFollowsTheCall(t *testing.T) {
	t.Parallel()
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		h.Run("git", "init", "-q", "lib")
		h.Retro("capture", "Touch nothing in lib", "--name", "lib", "--project", "./lib", "--when", "run touch", "--then", "block")
		h.Turn("", "Do it", h.Shell("touch here"), h.Shell("(cd lib && touch one)"), h.ShellIn("lib", "touch two"))
		contains(t, "the folders", h.Run("ls", ".", "lib"), "here", "!one", "!two")
		if got := harness.JSON[struct{ Fired int }](h.Home, "backtest", "lib"); got.Fired != 2 {
			t.Errorf("the backtest: %+v", got)
		}
	})
}

func TestTriggersSeeTheCallsInsideADSHScript(t *testing.T) {
	h := harness.NewHome(t, "ann").DSH()
	h.Env = append(h.Env, "DSH_TOOLS_MODE=code")
	h.Retro("install", "dsh")
	rule(h, "no-touch", "run touch", "block")
	rule(h, "on-run", "run pwd", "tell")
	script := func(command string) harness.Step {
		return harness.Step{Tool: "run_code", Args: object{"description": "Run it", "code": `return await tools.bash({command: "` + command + `", description: "Run it"})`}}
	}
	_, requests := h.Turn("", "Do it", script("pwd"), script("touch blocked"))
	contains(t, "the lesson", requests[1], "TEXT OF on-run")
	contains(t, "the block", requests[2], "rule no-touch blocks it")
	contains(t, "the project", h.Run("ls"), "!blocked")
}

func TestFinishSendsBackOnce(t *testing.T) {
	const sentBack = "`make check` has not passed since your last change"
	finish := harness.Step{}
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		rule(h, "check", "finish make check if *.go", "tell")
		for _, c := range []struct {
			what     string
			steps    []harness.Step
			requests int
			sentBack bool
		}{
			{"an agent that obeys", []harness.Step{h.WriteFile("a.go"), finish, h.Shell("make check")}, 4, true},
			{"an agent that never does", []harness.Step{h.WriteFile("b.go"), finish, h.WriteFile("c.go"), finish, h.WriteFile("never.go")}, 4, true},
			{"an agent that checked already", []harness.Step{h.WriteFile("d.go"), h.Shell("make check")}, 3, false},
			{"a change elsewhere", []harness.Step{h.WriteFile("a.md")}, 2, false},
		} {
			_, requests := h.Turn("", "Do it", c.steps...)
			if told := strings.Contains(last(requests), sentBack); len(requests) != c.requests || told != c.sentBack {
				t.Errorf("%s made %d requests; sent back: %v", c.what, len(requests), told)
			}
		}
		wantActivity(t, h, activity{Name: "check", Fired: 2, SentBack: 2, Checked: 1})
		if got := harness.JSON[activity](h.Home, "backtest", "check"); got.Fired != 2 || got.Checked != 1 {
			t.Errorf("the backtest should agree with the hooks: %+v", got)
		}
	})
}

func TestALessonIsToldAgainAfterACompaction(t *testing.T) {
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		rule(h, "on-run", "run seq", "tell")
		turn := h.Turn
		if h.Name == "dsh" {
			turn = h.Web().Turn
		}
		session, _ := turn("", "Count", h.Shell("seq 1 3000"), h.Shell("seq 3001 6000"))
		var requests []string
		switch heavy := h.Shell("echo more"); h.Name {
		case "dsh":
			_, requests = turn(session, "Carry on", harness.Step{Overflow: true}, h.Shell("seq 3"))
		case "claude":
			turn(session, "/compact")
			_, requests = turn(session, "Carry on", h.Shell("seq 3"))
		case "codex", "opencode":
			heavy.Tokens = 60000
			_, requests = turn(session, "Carry on", heavy, h.Shell("seq 3"))
		}
		contains(t, "after the compaction", requests[len(requests)-2], "!TEXT OF on-run")
		contains(t, "at the next such call", last(requests), "TEXT OF on-run")
	})
}

func TestSubagentsAreCovered(t *testing.T) {
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		if strings.HasSuffix(t.Name(), "direct") {
			t.Skip("that model has other tools for subagents, which the harness does not script")
		}
		rule(h, "no-touch", "run touch", "block")
		rule(h, "on-run", "run pwd", "tell")
		rule(h, "check", "finish make check", "tell")
		delegation := h.Delegate(h.Shell("touch blocked"), h.Shell("pwd"), h.WriteFile("a.go"), harness.Step{}, h.Shell("make check"))
		_, requests := h.Turn("", "Delegate it", append([]harness.Step{h.Shell("pwd")}, delegation...)...)
		contains(t, "the subagent's last request", last(h.Model.SubagentRequests()), "rule no-touch blocks it", "TEXT OF on-run", "`make check` has not passed")
		contains(t, "the parent's", last(requests), "TEXT OF on-run", "!has not passed")
		contains(t, "the project", h.Run("ls"), "a.go", "!blocked")
		wantActivity(t, h, activity{Name: "check", Fired: 1, SentBack: 1, Checked: 1})
	})
}
