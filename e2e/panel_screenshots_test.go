package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

const releaseSteps = `# Release

Release from **main** only, and never on a Friday. See https://docs.example/release.

| Step | Command | Who |
|---|---|---|
| Tag | ` + "`make tag`" + ` | Whoever releases |
| Publish | ` + "`make publish`" + ` | CI |

<important>Wait for CI before you announce it.</important>`

// TestScreenshots saves every view, filled from the demo's data, and the README's picture.
func TestScreenshots(t *testing.T) {
	dir := os.Getenv("RETRO_SCREENSHOTS")
	if dir == "" {
		t.Skip("set RETRO_SCREENSHOTS to a folder")
	}
	h, b := panelHome(t)
	_, said, _ := h.Try("", "retro", "demo", "--keep")
	h.Root = regexp.MustCompile(`--root (.*)"`).FindStringSubmatch(said)[1]
	defer os.RemoveAll(filepath.Dir(h.Root))
	h.Env = append(h.Env, "RETRO_HOME="+h.Root)
	url := h.UI()
	b.Open(url+"&theme=light#review", 1200, 930)
	b.Ready("#approve")
	saveScreenshot(b, dir, "panel")

	fillForScreenshots(h)
	for _, look := range []struct {
		lang, theme string
		width       int64
	}{{"en", "light", 1280}, {"en", "dark", 1280}, {"zh", "dark", 1280}, {"zh", "light", 380}, {"en", "dark", 380}} {
		for _, view := range []struct{ name, address, clicks string }{
			{"overview", "overview", ""}, {"review", "review/release", ""}, {"change", "review/review-checklist", ""}, {"editor", "review/release", "#edit"},
			{"selection", "review", "section+section>.group>label>input #open-selection"}, {"skill", "skills/" + wrongTarget, ""}, {"triggers", "skills/" + wrongTarget, "#edit-triggers"},
			{"sources", "sources", "#sync"}, {"conventions", "conventions", ""}, {"settings", "settings", ""}, {"question", "settings", "#reset"},
		} {
			b.Open(fmt.Sprintf("%s&lang=%s&theme=%s#%s", url, look.lang, look.theme, view.address), look.width, map[bool]int64{true: 1500, false: 900}[view.name == "overview"])
			b.Ready("main .card")
			for selector := range strings.FieldsSeq(view.clicks) {
				b.Click(selector)
			}
			saveScreenshot(b, dir, fmt.Sprintf("%s-%s-%s-%d", view.name, look.lang, look.theme, look.width))
		}
	}
}

func fillForScreenshots(h *harness.Home) {
	mate := harness.NewHome(h.T, "bea")
	join(bareRemote(h), h, mate)
	mate.AddSkill("review-checklist", "Read the diff.\n\nRun the tests.", "--share")
	syncAll(mate, h)
	propose(h, "review-checklist", "Read the whole diff.\n\nRun the tests.\n\nSay what you did not check.")
	mate.AddSkill("database-migrations", "Never edit a migration that has run.", "--share")
	syncAll(mate)
	h.Write("release/SKILL.md", harness.Skill("release", releaseSteps))
	h.Write("release/scripts/notes.sh", "git log --oneline \"$1\"..HEAD\n")
	h.Retro("add", "release")
	h.Retro("conventions", "init")
	h.Retro("set", "ignoreProjects=~/private/*", "promptBudget=1200")
	for i := range 12 { // sessions since the demo's skills went live, for their charts
		turn := "$ make check\nok"
		if i == 0 {
			turn = "$ make test\n! 2 make: *** No rule to make target 'test'.  Stop.\n" + turn
		}
		id := harness.NewID()
		h.Write("later/"+id+".jsonl", harness.Transcript(id, "/demo/shop", time.Now(), harness.ParseTurn(turn)))
	}
	h.Retro("import", "later")
	for _, event := range []string{`"UserPromptSubmit", "prompt": "Fix it"`, `"PostToolUse", "tool_name": "Write"`} {
		_, _, _ = h.Try(`{"session_id": "4c50e85f-f7da", "cwd": "/work/shop", "hook_event_name": `+event+`}`, "retro", "hook", "claude")
	}
}

func saveScreenshot(b *harness.Browser, dir, name string) {
	b.Await(`!panel.querySelector('.working, [aria-disabled], [aria-busy]') && panel.getAnimations().length === 0`)
	if b.Eval("panel.documentElement.scrollWidth > innerWidth") != "false" {
		b.T.Errorf("%s is wider than its window", name)
	}
	b.Screenshot(filepath.Join(dir, name+".png"))
}
