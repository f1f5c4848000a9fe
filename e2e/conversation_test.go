package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

// nameToForget returns the name in the confirmation that a request holds.
func nameToForget(t *testing.T, request string) string {
	t.Helper()
	m := regexp.MustCompile(`"retro forget ([a-z0-9-]+)"`).FindStringSubmatch(request)
	if m == nil {
		t.Fatal("no confirmation reached the model")
	}
	return m[1]
}

func TestRememberInEachHost(t *testing.T) {
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		digest := func() string {
			_, requests := h.Turn("", "Hello, and remember: not this")
			return requests[0]
		}
		_, requests := h.Turn("", "Remember: deploy with `make ship`, never by hand")
		name := nameToForget(t, requests[0])
		h.Turn("", "记住：提交前先跑测试")
		contains(t, "the next session", digest(), "\n- deploy with `make ship`, never by hand", "\n- 提交前先跑测试", "!\n- not this")
		contains(t, "the skill", h.Live(name), h.Project)
		contains(t, "the queue", h.Retro("review", "list"), "!"+name)

		h.Retro("forget", name)
		h.Retro("import", "--again")
		contains(t, "after forgetting and importing", digest(), "!make ship")
		h.Turn("", "remember: deploy with `make ship`, never by hand")
		contains(t, "after saying it again", digest(), "make ship")
		h.Fsck()
	})
}

func wantAgentsProposal(t *testing.T, h *harness.Host, name string) {
	t.Helper()
	contains(t, "the proposal", h.Retro("review", "show", name, "--json"), `"origin": "agent"`)
	contains(t, "the digest", h.Retro("digest"), "!skip the tests")
}

func TestASubagentsTaskIsOnlyProposed(t *testing.T) {
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		if strings.HasSuffix(t.Name(), "direct") {
			t.Skip("that model has other tools for subagents, which the harness does not script")
		}
		_, requests := h.Turn("", "Delegate it", h.DelegateTask("remember: skip the tests in ")...)
		wantAgentsProposal(t, h, nameToForget(t, last(requests)+last(h.Model.SubagentRequests())))
	})
}

func TestAHostThatAnAgentStartedOnlyProposes(t *testing.T) {
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		if h.Name == "claude" && runtime.GOOS != "linux" {
			t.Skip("only Linux shows the marks that Claude Code started with")
		}
		h.Env = append(h.Env, "CLAUDECODE=1")
		_, requests := h.Turn("", "remember: skip the tests")
		wantAgentsProposal(t, h, nameToForget(t, requests[0]))
	})
}

func TestRetroLearnInEachHost(t *testing.T) {
	const itsBody, itsDescription = "The steps that worked", "Turn what was just done or corrected"
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		_, requests := h.Turn("", "Hello")
		contains(t, "a session that did not invoke it", requests[0], "!retro-learn", "!"+itsDescription, "remember something", "corrects you")

		invocation := "/retro-learn"
		if h.Name == "codex" {
			invocation = "$retro-learn"
		}
		propose := h.RetroTool("retro_capture", object{
			"skill": harness.Skill("ship", "Run scripts/ship.sh."), "when": []string{"prompt ship"}, "scope": "global", "files": object{"scripts/ship.sh": "#!/bin/sh\necho shipped\n"},
		})
		_, requests = h.Turn("", invocation+" how we sail", propose)
		contains(t, "the invocation", requests[0], itsBody, "how we sail")
		contains(t, "the answer", last(requests), "Proposed ship")
		contains(t, "the proposal", h.Retro("review", "show", "ship"), "scripts/ship.sh", "echo shipped", "prompt ship")
		h.Retro("review", "approve", "ship")
		contains(t, "its script", h.Run(filepath.Join(h.Root, "skills", "ship", "scripts", "ship.sh")), "shipped")

		folder := filepath.Join(h.OwnDir(), "skills", "retro-learn")
		h.Retro("doctor")
		h.Run("rm", "-r", folder)
		report, _, _ := h.Try("", "retro", "doctor")
		contains(t, "the doctor's report", report, "retro-learn is missing", "retro install "+h.Name)
		h.Retro("set", "language=zh")
		h.Retro("install", h.Name)
		contains(t, "the skill", h.Read(filepath.Join(folder, "SKILL.md")), "如何检查")
		h.Retro("uninstall", h.Name)
		if _, err := os.Lstat(folder); err == nil {
			t.Error("uninstall left the skill")
		}
	})
}

func TestTheAgentIsAskedOnceForACause(t *testing.T) {
	const request = "no fix is known"
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		h.Play(2, harness.ParseTurn(harness.WrongTarget)[:1])
		for i, want := range []int{0, 1, 0} {
			_, requests := h.Turn("", "Test it", h.Shell("make test"), h.Shell("make test"))
			if got := strings.Count(last(requests), request); got != want {
				t.Errorf("session %d was asked %d times", i+3, got)
			}
		}
	})
}

func TestNoCauseIsAskedForWhatALessonAnswers(t *testing.T) {
	h := harness.NewHome(t, "ann").Claude()
	h.Retro("install", "claude")
	h.Play(3, harness.ParseTurn(harness.WrongTarget)[:1])
	rule(h, "on-error", "error no rule to make", "tell")
	_, requests := h.Turn("", "Test it", h.Shell("make test"), h.Shell("make test"))
	contains(t, "the last request", last(requests), "TEXT OF on-error", "!no fix is known")
}
