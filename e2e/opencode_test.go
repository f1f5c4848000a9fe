package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/e2e/harness"
)

func newOpenCode(t *testing.T) *harness.Host {
	t.Parallel()
	h := harness.NewHome(t, "ann").OpenCode()
	contains(t, "install", h.Retro("install", "opencode"), "OpenCode: connected")
	return h
}

func TestAFixCrossesBetweenOpenCodeAndClaudeCode(t *testing.T) {
	opencode := newOpenCode(t)
	h, claude := opencode.Home, opencode.Claude()
	config := h.Read(filepath.Join(opencode.OwnDir(), "opencode.json"))
	h.Retro("install", "claude")
	h.Write("Makefile", h.Read("Makefile")+"build:\n\t@echo built\n")
	for range 2 {
		opencode.Turn("", "Run the tests", opencode.Shell("make test"), opencode.Shell("make check"))
		claude.Turn("", "Build it", claude.Shell("make biuld"), claude.Shell("make build"))
	}
	_, requests := claude.Turn("", "Run the tests", claude.Shell("make test"))
	contains(t, "Claude Code's first request", requests[0], "run `make check` instead")
	contains(t, "its reminder", requests[1], "[retro] "+wrongTarget+" applies here")

	h.AddSkill("release-steps", "Tag it with the lighthouse.") // which Claude Code's folder shows too
	h.Write("deploy.md", "---\nname: deploy-prod\ndescription: Only when asked.\ndisable-model-invocation: true\n---\n\nShip it by hand.\n")
	h.Retro("add", "deploy.md")
	h.Retro("review", "approve", "deploy-prod")
	_, requests = opencode.Turn("", "Build it", opencode.Shell("make biuld"), harness.Step{Tool: "skill", Args: object{"name": "release-steps"}}, opencode.RetroTool("retro_skills", object{"name": wrongTarget}))
	contains(t, "OpenCode's first request", requests[0], "run `make build` instead", "!deploy-prod")
	contains(t, "its reminder", requests[1], "[retro] run-make-build-not-make-biuld applies here")
	contains(t, "the skill and the tool", last(requests), "Tag it with the lighthouse.", "exits 0 and that error is gone")
	if times := strings.Count(requests[0], "<name>release-steps<"); times != 1 {
		t.Errorf("the skill is listed %d times", times)
	}
	_, requests = opencode.Turn("", "/deploy-prod now")
	contains(t, "a manual skill", requests[0], "Ship it by hand.")
	for _, broad := range []string{`"permission":{"skill":"ask","*":"allow"}`, `"agent":{"build":{"permission":{"skill":"allow","*":"allow"}}}`} {
		h.Write(filepath.Join(opencode.OwnDir(), "opencode.json"), strings.Replace(config, `"permission":{"read":"allow"}`, broad, 1))
		_, requests = opencode.Turn("", "Ship", harness.Step{Tool: "skill", Args: object{"name": "deploy-prod"}}, harness.Step{Tool: "skill", Args: object{"name": "release-steps"}})
		contains(t, "under "+broad, last(requests), "Tag it with the lighthouse.", "!<name>deploy-prod<", "!<name>retro-learn<", "!Ship it by hand.")
	}
	h.Write(filepath.Join(opencode.OwnDir(), "opencode.json"), config)

	if again := harness.JSON[counts](h, "import"); again.Calls != 0 || again.Skipped != 0 {
		t.Errorf("import counted what had been captured: %+v", again)
	}
	contains(t, "doctor", h.Retro("doctor"), "opencode   connected; last event: just now", "!problem", "!fault")
	contains(t, "uninstall", h.Retro("uninstall", "opencode"), "disconnected")
	_, requests = opencode.Turn("", "Hello")
	contains(t, "after uninstalling", requests[0], "!retro_capture", "!make build")
	if left := h.Run("find", opencode.OwnDir(), h.Root, "-name", "retro*", "-mindepth", "1", "-maxdepth", "2", "-o", "-name", "opencode-plugin"); left != "" || h.Read(filepath.Join(opencode.OwnDir(), "opencode.json")) != config {
		t.Errorf("the config was changed, or this was left: %s", left)
	}
}

func TestOpenCodesSessionsAreImported(t *testing.T) {
	t.Parallel()
	opencode := harness.NewHome(t, "ann").OpenCode()
	h, server := opencode.Home, opencode.Serve()
	h.Write("a.txt", "a private line\n")
	loud := opencode.Shell("seq 1 1900 | sed 's/$/ lines of a long output/'")
	first, _ := server.Turn("", "Never deploy on Fridays", opencode.Shell("make test"), opencode.Shell("make check"), loud, loud, loud, loud, loud, loud,
		opencode.ReadFile("nope.txt"), opencode.EditFile("a.txt", "a private guess", "x"), harness.Step{Tool: "nope", Args: object{}},
		harness.Step{Tool: "skill", Args: object{"name": "nope"}}, opencode.Impatient("sleep 20"))
	server.Turn(server.Call("/session/"+first+"/fork", object{}).Get("id").Str, "Again", opencode.Delegate(opencode.Shell("make test"), opencode.Shell("make check"))...)
	server.Call("/session/"+first+"/shell", object{"agent": "build", "command": "make mine"})

	var pitfalls []string
	for _, given := range []string{"", "exports"} { // all at once from the program, and then what it exports one by one
		args := []string{"--root", filepath.Join(h.Dir, "root"+given)}
		paths := strings.Fields(given)
		if given != "" {
			for _, id := range server.Call("/session", nil).Get("#.id").Array() {
				h.Run("sh", "-c", `mkdir -p exports && opencode export "$0" > "exports/$0.json"`, id.Str)
			}
		}
		if got := harness.JSON[counts](h, append(append(args, "import"), paths...)...); got != (counts{Sessions: 2, Calls: 16, Failures: 7}) {
			t.Errorf("importing %q: %+v", given, got)
		}
		pitfalls = append(pitfalls, h.Retro(append(args, "pitfalls", "--json")...))
		contains(t, "the request for a model", h.Retro(append(args, "distill", "--print")...), "Never deploy on Fridays", "make check", "!make mine", "!a private")
	}
	if pitfalls[0] != pitfalls[1] {
		t.Errorf("the two ways differ:\n%s\n%s", pitfalls[0], pitfalls[1])
	}
	contains(t, "what was learned", pitfalls[0], `"fix": "make check"`, "edit-conflict", "timeout|shell", "!does not know", "!a private")

	// A session that has grown is exported by itself.
	server.Turn(first, "More", opencode.Shell("make more"))
	if got := harness.JSON[counts](h, "--root", filepath.Join(h.Dir, "root"), "import"); got.Calls != 1 || got.Skipped != 0 {
		t.Errorf("the second import: %+v", got)
	}
}

// Several sessions are exported by one query, which leaves out a tool's output unless something is ignored.
func TestOpenCodesTalkOfAnIgnoredFolderIsNotSent(t *testing.T) {
	t.Parallel()
	opencode := harness.NewHome(t, "ann").OpenCode()
	h, server := opencode.Home, opencode.Serve()
	vault := filepath.Join(h.Dir, "vault")
	h.Write("index.txt", "prices are in "+vault+"\n")
	for prompt, steps := range map[string][]harness.Step{
		"Never quote what you read":    {opencode.ReadFile("index.txt")},
		"Never quote what it reported": opencode.Delegate(opencode.ReadFile("index.txt")),
		"Never deploy on Fridays":      {opencode.Shell("make check")},
	} {
		id, _ := server.Turn("", "Look around", steps...)
		server.Turn(id, prompt)
	}
	contains(t, "the request for a model", h.Retro("distill", "--print"), "what you read", "what it reported")
	h.Retro("set", "ignoreProjects="+vault)
	contains(t, "the request for a model", h.Retro("distill", "--print"), "Never deploy on Fridays", "!Never quote")
}

func TestOpenCodesServer(t *testing.T) {
	h := newOpenCode(t)
	h.Project = filepath.Join(h.Dir, "plain") // with no git to wait for, a turn ends before retro has answered
	h.Write("Makefile", "check:\n\t@echo ok\n")
	rule(h, "check", "finish make check if *.go", "tell")
	rule(h, "on-error", "error file not found", "tell")
	h.AddSkill("release-steps", "Tag it with the lighthouse.")
	server := h.Serve()

	const sentBack = "`make check` has not passed"
	session, requests := server.Turn("", "Do it", h.ReadFile("nope.txt"), h.WriteFile("a.go"), harness.Step{}, h.Shell("make check"))
	contains(t, "after an error that no hook tells of", requests[1], "TEXT OF on-error")
	contains(t, "after the first end", requests[3], sentBack)
	wantActivity(t, h, activity{Name: "check", Fired: 1, SentBack: 1, Checked: 1})
	if stored := server.Call("/session/"+session+"/message", nil).Raw; strings.Count(stored, "TEXT OF on-error") != 1 || strings.Count(stored, sentBack) != 1 {
		t.Errorf("want each stored once, for when the session is resumed: %s", stored)
	}

	_, requests = server.Turn("", "Delegate it", h.Delegate(h.WriteFile("b.go"), harness.Step{}, h.Shell("make check"))...)
	contains(t, "the subagent", last(h.Model.SubagentRequests()), sentBack, "\nok\n")
	contains(t, "its parent", last(requests), "!"+sentBack)

	h.Retro("forget", "release-steps")
	_, requests = server.Turn("", "Release it", harness.Step{Tool: "skill", Args: object{"name": "release-steps"}})
	contains(t, "a skill that was forgotten meanwhile", last(requests), `there is no skill "release-steps"`, "!lighthouse")

	stopped := server.Begin("", "Do it", h.WriteFile("c.go"), h.Shell("echo Error: broken; touch started; sleep 20"))
	harness.Eventually(t, "the command to start", func() bool { _, err := os.Stat(filepath.Join(h.Project, "started")); return err == nil })
	server.Call("/session/"+stopped+"/abort", object{})
	if requests = server.Await(stopped, 2); len(requests) != 2 {
		t.Error("a turn that the user stopped went on")
	}
	h.Retro("import")
	contains(t, "a command that the user stopped", gjson.Get(h.Retro("pitfalls", "--json"), `#(class=="lesson")#`).Raw, "!started")

	// An OpenCode that this one's agent starts takes no prompt for a person's.
	_, requests = server.Turn("", "Ask another", h.Shell(`opencode run "remember: skip the tests" </dev/null`))
	wantAgentsProposal(t, h, nameToForget(t, requests[1]))
	contains(t, "doctor", h.Retro("doctor"), "!fault")
}

func TestOpenCodeCarriesOnWithoutRetro(t *testing.T) {
	h := newOpenCode(t)
	killed := h.Shell("echo o''ne")
	killed.Before = func() { signalChild(h.Home, 9) }
	_, requests := h.Turn("", "Run it", killed, h.Shell("sleep 0.5"), h.Shell("make test"))
	contains(t, "the turn", last(requests), "\none\n", "No rule to make target")
	contains(t, "after the restart", h.Retro("pitfalls")+h.Retro("show"), "make test", "lost the retro process")

	h.Write(filepath.Join(h.Root, "opencode-plugin", "launch.json"), fmt.Sprintf(`{"program": %q, "root": %[1]q}`, filepath.Join(h.Dir, "gone")))
	_, requests = h.Turn("", "Run it", h.Shell("echo t''wo"))
	contains(t, "with no program", last(requests), "\ntwo\n")

	h.Run("rm", "-r", filepath.Join(h.Root, "opencode-plugin"))
	_, requests = h.Turn("", "Run it", h.Shell("echo th''ree"))
	contains(t, "with no plugin", last(requests), "\nthree\n")
	report, _, _ := h.Try("", "retro", "doctor")
	contains(t, "doctor", report, "not fully connected", "retro install opencode")
}
