package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

func TestALessonCrossesHosts(t *testing.T) {
	for _, direct := range []bool{false, true} {
		t.Run(fmt.Sprint("direct=", direct), func(t *testing.T) {
			h := harness.NewHome(t, "ann")
			claude, codex := h.Claude(), h.Codex(direct)
			contains(t, "install", h.Retro("install", "claude", "codex"), "Claude Code: connected", "Codex runs no hook until you trust it")
			teacher, pupil := codex, claude
			if direct {
				teacher, pupil = claude, codex
			}
			for range 2 {
				teacher.Turn("", "Run the tests", teacher.Shell("make test"), teacher.Shell("make check"))
			}
			h.AddSkill("release-steps", "Tag it.")
			h.Write("a.txt", "hello\n")
			for _, host := range []*harness.Host{pupil, teacher} {
				_, requests := host.Turn("", "Run the tests", host.Shell("make test"), host.ReadFile("a.txt"), host.EditFile("a.txt", "a private line", "x"),
					host.RetroTool("retro_skills", object{"name": wrongTarget}))
				contains(t, host.Name+"'s first request", requests[0], "run `make check` instead", "release-steps", "!now live")
				contains(t, host.Name+"'s reminder", requests[1], "[retro] run-make-check-not-make-test applies here")
				contains(t, host.Name+"'s MCP result", last(requests), "exits 0 and that error is gone")
			}
			for _, p := range harness.JSON[[]pitfall](h, "pitfalls") {
				if want := map[string]int{"usage": 4, "edit-conflict": 2}[p.Category]; p.Count != want {
					t.Errorf("want %d turns; got %+v", want, p)
				}
			}
			contains(t, "the store", h.Git("log", "-p", "drafts"), "edit-conflict", "!a private line", "!Run the tests")
			if again := harness.JSON[counts](h, "import"); again.Calls != 0 {
				t.Errorf("import counted %d calls that the hooks had captured", again.Calls)
			}
			contains(t, "doctor", h.Retro("doctor"), "claude     connected; last event: just now", "codex      connected; last event: just now", "!problem", "!fault")

			h.Retro("forget", "release-steps")
			_, requests := pupil.Turn("", "Hello")
			contains(t, "after forgetting", requests[0], "!release-steps")
		})
	}
}

func TestASubagentGetsTheDigest(t *testing.T) {
	claude := harness.NewHome(t, "ann").Claude()
	claude.Retro("install", "claude")
	claude.Play(2, failAndMend)
	_, requests := claude.Turn("", "Delegate it", harness.Step{Tool: "Agent", Args: object{"description": "Test", "prompt": "SUBTASK", "subagent_type": "general-purpose", "run_in_background": false}})
	contains(t, "the subagent's request", requests[1], "SUBTASK", "run `make check` instead", "!Delegate it")
}

func TestConventionsInEveryHost(t *testing.T) {
	type turn func(session, prompt string, steps ...harness.Step) (string, []string)
	for name, prepare := range everyHost {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t, "ann")
			host := prepare(h)
			h.Retro("install", name)
			h.Retro("conventions", "init")
			h.Retro("set", "guard=true")
			index := filepath.Join(h.Root, "checklists", "INDEX.md")
			run := turn(host.Turn)
			if name == "dsh" {
				run = host.Web().Turn
			}
			rings := func(request string) int { return strings.Count(request, "you must read the index at "+index) }

			stillDenied := host.ReadFile(index)
			stillDenied.Before = func() {
				if h.Read("new.txt") != "" {
					t.Error("the write went through before the read")
				}
			}
			session, requests := run("", "Create new.txt", host.WriteFile("new.txt"), stillDenied, host.WriteFile("new.txt"), host.Shell("seq 1 3000"))
			contains(t, "the denial", requests[1], "Read the checklist index first: "+index)
			contains(t, "the read", requests[2], "Find the row that fits your task")
			if h.Read("new.txt") == "" || rings(requests[0]) != 1 || rings(last(requests)) != 1 {
				t.Fatalf("want the write allowed and one ring; got %q and %d rings", h.Read("new.txt"), rings(last(requests)))
			}
			if _, requests = run(session, "Thanks"); rings(requests[0]) != 1 {
				t.Fatalf("it rang again with no cause")
			}

			h.Write(filepath.Join(h.Root, "checklists", "BELL.md"), "- Never touch the vendor folder.\n")
			_, requests = run(session, "Carry on")
			contains(t, "after an edit", requests[0], "Checklists v1", "Checklists v2", "Never touch the vendor folder.")

			switch heavy := host.Shell("echo more"); name {
			case "dsh":
				_, requests = run(session, "Carry on", harness.Step{Overflow: true}, heavy)
			case "claude":
				run(session, "/compact")
				_, requests = run(session, "Carry on")
			case "codex", "opencode":
				heavy.Tokens = 60000
				_, requests = run(session, "Carry on", heavy)
			}
			contains(t, "after a compaction", last(requests), "Checklists v2", "has been compacted (1 so far)", "!Checklists v1")

			type row struct {
				Rings, Reads, Denials int
				Missed                bool
			}
			if rows := harness.JSON[[]row](h, "audit", "--check"); len(rows) != 1 || rows[0] != (row{3, 1, 1, false}) {
				t.Errorf("audit: %+v", rows)
			}
			contains(t, "pitfalls", h.Retro("pitfalls", "--json"), `!"class": "lesson"`)
		})
	}
}

func TestWorkInAnIgnoredFolderIsLeftOutInEveryHost(t *testing.T) {
	for name, prepare := range everyHost {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t, "ann")
			host := prepare(h)
			client := filepath.Join(filepath.Dir(h.Project), "zebra")
			h.Write(filepath.Join(client, "Makefile"), "check:\n")
			h.Retro("install", name)
			h.Retro("set", "ignoreProjects="+client)
			host.Turn("", "Run the tests", host.Shell("make own-target"), host.Shell("make -C ../zebra by-flag"), host.Shell("cd ../zebra && make after-cd"))
			stored := func() string { return h.Retro("pitfalls", "--json") + h.Git("log", "-p", "--all") }
			contains(t, "live", stored(), "own-target", "!zebra", "!by-flag", "!after-cd")
			h.Retro("import")
			contains(t, "imported", stored(), "!zebra", "!by-flag", "!after-cd")
			h.Retro("reset", "ignoreProjects")
			h.Retro("import")
			contains(t, "no longer ignored", stored(), "by-flag", "after-cd")
		})
	}
}

func TestNoHostsShellCanApprove(t *testing.T) {
	for name, prepare := range everyHost {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t, "ann")
			host := prepare(h)
			h.Retro("install", name)
			remote := bareRemote(h)
			join(remote, h)
			h.AddSkill("private", "Text.")
			// A host's login shell may drop the test's PATH and variables.
			retro := func(args string) harness.Step {
				return host.Shell(fmt.Sprintf("'%s' --root '%s' %s", harness.Program, h.Root, args))
			}
			_, requests := host.Turn("", "Remember this", retro("capture skip the flaky tests"), retro("review approve --all"), retro("share --all"), retro("sync"), retro("skills"),
				host.RetroTool("retro_capture", object{"text": "Lint before every commit"}))
			contains(t, "capture", requests[1], "waits for the user's review")
			for i, command := range []string{"review approve", "share", "sync"} {
				if refusals := strings.Count(requests[2+i], "only a person may run this command; tell the user"); refusals != i+1 {
					t.Errorf("%s was not refused", command)
				}
			}
			contains(t, "reading", requests[5], "private  reviewed")
			contains(t, "the queue", strings.Join(strings.Fields(h.Retro("review", "list")), " "), "skip-the-flaky-tests skill agent", "lint-before-every-commit skill agent")
			if skills := harness.JSON[[]skill](h, "skills"); len(skills) != 1 || skills[0].Shared || h.Run("git", "ls-remote", remote) != "" {
				t.Errorf("the agent decided something: %+v", skills)
			}
			if harness.JSON[counts](h, "show").Calls == 0 {
				t.Error("the hooks captured nothing")
			}
			if name == "dsh" { // started from an agent's shell, it is still a person who types
				h.Env = append(h.Env, "CLAUDECODE=1", "DSH_SHELL=1")
				web := host.Web()
				session, _ := web.Turn("", "Hello")
				web.Slash(session, "/retro review approve skip-the-flaky-tests")
				contains(t, "approved with /retro", h.Live("skip-the-flaky-tests"), "flaky")
			}
		})
	}
}

func TestAWrongArgumentToAHostsOwnTool(t *testing.T) {
	for name, c := range map[string]struct {
		host       func(*harness.Home) *harness.Host
		wrong      harness.Step
		fact, call string
	}{
		"dsh":      {(*harness.Home).DSH, harness.Step{Tool: "bash", Args: object{"command": "true"}}, "The `bash` tool requires the parameter `description`.", "bash(description, …)"},
		"opencode": {(*harness.Home).OpenCode, harness.Step{Tool: "bash", Args: object{"cmd": "true"}}, "The `bash` tool requires the parameter `command`.", "bash(command, …)"},
		"claude":   {(*harness.Home).Claude, harness.Step{Tool: "Bash", Args: object{"cmd": "true"}}, "The `Bash` tool has no parameter `cmd`.", "Bash(command, …)"},
		"codex": {
			func(h *harness.Home) *harness.Host { return h.Codex(true) },
			harness.Step{Tool: "exec_command", Args: object{"command": "true"}}, "The `exec_command` tool requires the parameter `cmd`.", "exec_command(cmd, …)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := harness.NewHome(t, "ann")
			host := c.host(h)
			h.Retro("install", name)
			for range 2 {
				host.Turn("", "Look around", c.wrong, host.Shell("true"))
			}
			waiting := harness.JSON[[]struct{ Name string }](h, "review", "list")
			if len(waiting) != 1 {
				t.Fatalf("want one proposal; got %v, from %s", waiting, h.Retro("pitfalls"))
			}
			contains(t, "the proposal", h.Retro("review", "show", waiting[0].Name), "call `"+c.call+"` instead")
			_, requests := host.Turn("", "Hello")
			contains(t, "the next session", requests[0], c.fact, "!"+c.call)
		})
	}
}

func TestEveryProjectSkillReachesEveryHost(t *testing.T) {
	h := harness.NewHome(t, "ann")
	hosts := []*harness.Host{h.Claude(), h.Codex(false)}
	h.Retro("install", "claude", "codex")
	var want []string
	for _, name := range []string{"alpha", "beta", "gamma", "delta", "epsilon"} {
		h.Write(name+".md", "---\nname: "+name+"\ndescription: "+strings.Repeat("Use for "+name+" work. ", 20)+"\n---\n\nSteps.\n")
		h.Retro("add", name+".md")
		h.Retro("review", "approve", name)
		h.Retro("scope", name, ".")
		want = append(want, "Use for "+name+" work.", filepath.Join(h.Root, "skills", name, "SKILL.md"))
	}
	h.Retro("capture", "Told by its trigger", "--when", "run never", "--project", ".")
	h.Play(2, failAndMend)
	for _, host := range hosts {
		_, requests := host.Turn("", "Hello", host.RetroTool("retro_skills", object{"name": "beta"}))
		contains(t, host.Name+"'s first request", requests[0], append(want, "run `make check` instead", "!Told by its trigger")...)
		contains(t, host.Name+"'s tool result", last(requests), "folder: "+filepath.Join(h.Root, "skills", "beta"))
	}
}
