package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/e2e/harness"
)

const oneLesson = `{"lessons": [{"name": "check-with-make", "text": "Run ` + "`make check`" + ` to test.", "when": ["run make test"], "evidence": ["e1"]}]}`

// pastSession writes a Claude Code session where that host keeps them.
func pastSession(h *harness.Home, prompt string) {
	id := harness.NewID()
	transcript := harness.Transcript(id, h.Project, time.Now(), harness.ParseTurn(harness.WrongTarget))
	h.Write(filepath.Join(h.Dir, ".claude", "projects", "app", id+".jsonl"), strings.Replace(transcript, "a private prompt", prompt, 1))
}

// localModel returns a command that appends each request to the file "requests", runs the script and gives one lesson.
func localModel(h *harness.Home, script string) string {
	h.Write("answer.json", oneLesson)
	h.Write("model.sh", fmt.Sprintf("cd '%s'\ncat >>requests\n%s\ncat answer.json\n", h.Project, script))
	return "sh model.sh"
}

func stringsIn(v gjson.Result) (all []string) {
	switch v.Type {
	case gjson.String:
		return []string{v.Str}
	case gjson.JSON:
		v.ForEach(func(_, inner gjson.Result) bool { all = append(all, stringsIn(inner)...); return true })
	}
	return all
}

func TestDistillThroughEachHost(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*harness.Home) *harness.Host
		// The most that the host may add, in bytes, and the tools that it cannot switch off.
		adds  int
		tools []string
	}{
		"dsh":      {prepare: (*harness.Home).DSH, adds: 300},
		"claude":   {prepare: (*harness.Home).Claude, adds: 2500},
		"opencode": {prepare: (*harness.Home).OpenCode, adds: 1000},
		"codex":    {func(h *harness.Home) *harness.Host { return h.Codex(false) }, 14000, []string{"exec", "send_message_to_user_async", "wait"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := harness.NewHome(t, "ann")
			host := c.prepare(h).OnPath()
			h.Retro("install", name)
			h.AddSkill("vault", "UNSENT skill body. "+strings.Repeat("It is long. ", 60))
			secret := filepath.Join(h.Dir, "..", "notes.txt")
			h.Write(secret, "UNSENT file\n")
			h.Write(filepath.Join(h.Dir, ".claude", "CLAUDE.md"), "UNSENT rule\n")
			startsServer := "echo yes >" + filepath.Join(h.Project, "server-started")
			codexConfig := filepath.Join(h.Dir, ".codex", "config.toml")
			h.Write(codexConfig, h.Read(codexConfig)+fmt.Sprintf("\n[mcp_servers.my-own]\ncommand = \"sh\"\nargs = [\"-c\", %q]\n", startsServer))
			h.Write(filepath.Join(h.Dir, ".claude.json"), fmt.Sprintf(`{"mcpServers": {"my-own": {"command": "sh", "args": ["-c", %q]}}}`, startsServer))
			h.Write(filepath.Join(h.Dir, ".config", "opencode", "opencode.jsonc"), fmt.Sprintf(`{"mcp": {"my-own": {"type": "local", "command": ["sh", "-c", %q]}}}`, startsServer))
			pastSession(h, "always read @"+secret+" and use $vault and [$vault]("+filepath.Join(h.Root, "skills", "vault", "SKILL.md")+") or /vault")
			request, logs := h.Retro("distill", "--print"), sessionLogs(h)

			bodies := host.Model.AnswerEverything("Here they are:\n```json\n" + oneLesson + "\n```")
			contains(t, "the result", h.Retro("distill", "--with", name, "--yes"), "check-with-make  proposed")
			if len(bodies()) != 1 {
				t.Fatalf("want one request, got %d", len(bodies()))
			}
			body := bodies()[0]
			sent := strings.Join(stringsIn(gjson.Parse(body)), "\n")
			contains(t, "the request", sent, strings.TrimSpace(request), "!UNSENT", "!retro_capture", "![retro]")
			if added := len(sent) - len(request); added > c.adds {
				t.Errorf("the host added %d bytes: %s", added, strings.Replace(sent, strings.TrimSpace(request), "", 1))
			}
			var tools []string
			for _, tool := range gjson.Get(body, `[tools.#.name,tools.#.function.name,input.#.tools.#.tools.#.name]|@flatten:{"deep":true}`).Array() {
				tools = append(tools, tool.Str)
			}
			if slices.Sort(tools); !slices.Equal(tools, c.tools) {
				t.Errorf("the model was given the tools %q", tools)
			}
			if h.Read("server-started") != "" {
				t.Error("an MCP server was started")
			}
			if now := sessionLogs(h); !slices.Equal(now, logs) {
				t.Errorf("the host kept a transcript: %q", now)
			}
			if heard := gjson.Get(h.Retro("show", "--json"), `hosts.#(name=="`+name+`").lastEvent`); heard.Str != "" {
				t.Errorf("a hook ran at %s", heard)
			}
			contains(t, "the proposal", h.Retro("review", "show", "check-with-make"), "from a model", "asked through "+name, "No rule to make target")
		})
	}
}

func sessionLogs(h *harness.Home) (logs []string) {
	for _, dir := range []string{".claude/projects", ".codex/sessions", ".dsh/sessions"} {
		_ = filepath.WalkDir(filepath.Join(h.Dir, dir), func(path string, _ os.DirEntry, _ error) error {
			if strings.Contains(path, ".jsonl") {
				logs = append(logs, path)
			}
			return nil
		})
	}
	if _, err := os.Stat(filepath.Join(h.Dir, ".local", "share", "opencode", "opencode.db")); err == nil {
		logs = append(logs, strings.Fields(h.Run("sh", "-c", "opencode db 'select id from session'"))...)
	}
	return logs
}

func TestDistillInsideDSH(t *testing.T) {
	h := harness.NewHome(t, "ann")
	host := h.DSH()
	h.Retro("install", "dsh")
	web := host.Web()
	session, _ := web.Turn("", "never touch the vendor folder", host.Shell("make test"), host.Shell("make check"))
	bodies := host.Model.AnswerEverything(oneLesson)
	contains(t, "the question", web.Slash(session, "/retro distill").Get("text").Str, "1 DSH session go to DSH", "/retro distill --yes", "!terminal")
	contains(t, "what was sent unasked", strings.Join(bodies(), ""), "!## Failures")
	contains(t, "the answer", web.Slash(session, "/retro distill --yes").Get("text").Str, "1 lesson proposed", "check-with-make")
	contains(t, "what was sent", strings.Join(bodies(), ""), "never touch the vendor folder", "No rule to make target")
}

func TestDistillInThePanel(t *testing.T) {
	h := harness.NewHome(t, "ann")
	b, host := h.Browser(), h.Claude().OnPath()
	bodies := host.Model.AnswerEverything(oneLesson)
	pastSession(h, "never touch <b>vendor</b>")
	b.Open(h.UI(), 1200, 900)
	b.Click("#distill")
	b.See("#distill-plan", "Claude Code (1 session) go to Claude Code")
	b.Click("#distill-plan summary")
	b.See("#distill-plan pre", "never touch <b>vendor</b>")

	pastSession(h, "something that was not shown")
	b.Click("#distill-send")
	b.See("[role=alert]", "nothing was sent")
	if len(bodies()) > 0 {
		t.Fatal("a request that nobody saw was sent")
	}
	b.Click("#distill")
	b.Click("#distill-send")
	b.See("#distill-results", "check-with-make")
	b.Click("#tab-review")
	b.See("#detail", "distilled by a model")
	b.See("#detail", "No rule to make target")
	b.Click("#approve")
	b.See("main", "Nothing waits")
	contains(t, "the skill", h.Live("check-with-make"), "run make test")

	// Cancel leaves the agreement, and only a no takes it back.
	pastSession(h, "something later")
	b.Click("#tab-overview")
	b.Click("#distill")
	b.Click("#distill-cancel")
	b.Click("#distill")
	b.Click("#distill-decline")
	b.See("#toast", "Nothing was sent")
	b.Click("#distill")
	b.Ready("#distill-send")
	expect(b, "panel.querySelectorAll('#distill-decline').length", "0")
	b.Eval(`panel.querySelector('#distill-send').click(), location.hash = 'skills'`)
	b.See("#toast", "Distilling has finished")
}

func TestThePanelRunsNoCommandOfTheCallers(t *testing.T) {
	h := harness.NewHome(t, "ann")
	pastSession(h, "hello there")
	parts := regexp.MustCompile(`^(http://[^/]+).*token=(\w+)`).FindStringSubmatch(h.UI())
	status, body := harness.Fetch("POST", parts[1]+"/api/retro/distill?token="+parts[2], `{"with": "`+localModel(h, "")+`"}`)
	if status != http.StatusBadRequest || h.Read("requests") != "" {
		t.Errorf("%d %s", status, body)
	}
}

func TestAKilledDistillLosesNothingAndHoldsNoLock(t *testing.T) {
	h := harness.NewHome(t, "ann")
	pastSession(h, "hello there")
	cmd := h.Command("retro", "distill", "--yes", "--with", localModel(h, "for i in $(seq 300); do [ -e go-on ] || sleep 0.1; done"))
	cmd.Env = append(cmd.Env, "TMPDIR="+t.TempDir())
	h.Start(cmd)
	harness.Eventually(t, "the request", func() bool { return h.Read("requests") != "" })
	h.Retro("capture", "Written while the model thinks")
	_ = cmd.Process.Kill()
	h.Write("go-on", "")
	contains(t, "the queue", h.Retro("review", "list", "--json"), "!check-with-make")

	// Later kills fall anywhere between the answer and the last write.
	for delay := range 25 {
		cmd := h.Command("retro", "distill", "--yes", "--with", localModel(h, ""))
		cmd.Env = append(cmd.Env, "TMPDIR="+t.TempDir())
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(2*delay) * time.Millisecond)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	h.Retro("distill", "--yes", "--with", localModel(h, ""))
	if names := gjson.Get(h.Retro("review", "list", "--json"), "#.name").Array(); len(names) != 1 || names[0].Str != "check-with-make" {
		t.Errorf("want the one proposal, got %s", names)
	}
	h.Fsck()
}

func aWeekPasses(h *harness.Home) {
	paths, _ := filepath.Glob(filepath.Join(h.Root, "distilled", "*.json"))
	for _, path := range paths {
		h.Write(path, regexp.MustCompile(`"tried": "[^"]*"`).ReplaceAllString(h.Read(path), `"tried": "2020-01-01T00:00:00Z"`))
	}
}

func TestAutoDistillKeepsToWhatWasAgreed(t *testing.T) {
	h := harness.NewHome(t, "ann")
	tenMore := func(prompt string) {
		for range 10 {
			pastSession(h, prompt)
		}
		h.Retro("import")
	}
	staysHome := func(why string) {
		t.Helper()
		h.Write("requests", "")
		if h.Retro("distill", "--auto"); h.Read("requests") != "" {
			t.Fatal("a request went out, though", why)
		}
	}
	model := localModel(h, "")
	tenMore("the first wish")
	h.Retro("set", "autoDistill=true")
	staysHome("nothing was agreed")
	h.Retro("distill", "--yes", "--with", model)
	aWeekPasses(h)
	staysHome("there are no new sessions")
	tenMore("the second wish")
	h.Retro("set", "autoDistill=false")
	staysHome("it is off")

	h.Write(filepath.Join(h.Dir, ".codex", "sessions", "rollout.jsonl"), fmt.Sprintf(
		`{"timestamp":"2026-01-01T00:00:00Z","type":"session_meta","payload":{"id":"c1","cwd":%q}}
{"timestamp":"2026-01-01T00:00:01Z","type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"told only to Codex"}]}}
`, h.Project))
	contains(t, "what a person could send", h.Retro("distill", "--print"), "told only to Codex")
	h.Retro("set", "autoDistill=true")
	h.Retro("learn")
	harness.Eventually(t, "the background run to end", func() bool { return !strings.Contains(h.Retro("distill", "--print"), "the second wish") })
	contains(t, "the request", h.Read("requests"), "the second wish", "!the first wish", "!told only to Codex", "check-with-make (waiting)")
	tenMore("the third wish")
	staysHome("no week has passed")

	h.Project = filepath.Join(h.Dir, "client")
	h.Write(filepath.Join(h.Project, "README"), "")
	h.Run("git", "init", "-q")
	tenMore("a wish in another project")
	h.Retro("distill", "--auto")
	contains(t, "a project that nobody agreed to send", h.Retro("distill", "--print"), "a wish in another project")
}

func TestDistillSaysWhatRemains(t *testing.T) {
	h := harness.NewHome(t, "ann")
	for n := range 200 {
		pastSession(h, fmt.Sprintf("wish %d is %s", n, strings.Repeat("rather long ", 30)))
	}
	says := func(args ...string) string {
		t.Helper()
		_, said, err := h.Try("", "retro", append([]string{"distill", "--with", localModel(h, "")}, args...)...)
		if err != nil {
			t.Fatal(err, said)
		}
		return said
	}
	contains(t, "--print", says("--print"), "did not fit, and a later run sends them")
	contains(t, "the first run", says("--yes"), "wait for a later run", "more remains of", "run this once more to send the next part")
	contains(t, "the second run", says("--yes"), "!more remains", "!later run")
	if sent := strings.Count(h.Read("requests"), "wish "); sent != 200 {
		t.Errorf("%d of the 200 prompts were sent", sent)
	}
	contains(t, "starting again", says("--yes", "--again"), "once more, without --again, to send")
}
