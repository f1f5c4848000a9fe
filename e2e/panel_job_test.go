package e2e

// The panel does the whole job.

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

func TestPanelChangesALiveSkill(t *testing.T) {
	h, b := panelHome(t)
	h.AddSkill("alpha", "Text.")
	h.Write("deploy/SKILL.md", harness.Skill("deploy", "First words."))
	h.Write("deploy/steps.txt", "Ask the wombat.\r\nThen go.\r\n")
	h.Retro("add", "deploy")
	h.Retro("review", "approve", "deploy")
	h.Retro("remote", "add", bareRemote(h))
	h.Retro("remote", "add", "company", bareRemote(harness.NewHome(t, "server")))
	steps := filepath.Join(h.Root, "skills", "deploy", "steps.txt")
	b.Open(h.UI()+"#skills", 1200, 900)
	b.Press("/")
	b.Type("WOMBAT first")
	b.See("#detail h2", "deploy")
	expect(b, "panel.querySelectorAll('.item').length", "1")

	b.Click(".files details:not([open]) summary")
	b.Click(`[id="edit-deploy/steps.txt"]`)
	b.Replace("textarea", "wombat", "team")
	b.Click("#save")
	b.See(".diff", "+Ask the team.")
	b.Click("#share-company")
	b.See("main", "Nothing waits")
	contains(t, "the file", h.Read(steps), "Ask the team.\r\nThen go.\r\n")

	b.Click("#tab-skills")
	b.Click("#item-deploy button")
	b.Click("#share-team")
	b.See("#detail", "company, team")
	b.Click("#unshare")
	b.Ready("#share-company")
	contains(t, "the skills", h.Retro("skills", "--json"), `!"shared": true`)

	b.Click(`[id^="rollback-"]`)
	b.See("#detail .files", "Ask the wombat.")
	contains(t, "the file", h.Read(steps), "wombat")
	b.Click("#scope")
	b.Type("github.com/acme/shop\r")
	b.See("#detail .head", "acme/shop")
	contains(t, "the skill", h.Live("deploy"), "github.com/acme/shop")
}

func TestPanelEditsTriggersBesideTheirBacktest(t *testing.T) {
	h, b := panelHome(t)
	h.Play(2, harness.ParseTurn("$ npm install '<b>x</b>'\n! 1 npm error code EUNSUPPORTEDPROTOCOL\n$ ls"))
	h.Play(1, harness.ParseTurn("$ npm install"))
	h.AddSkill("pnpm", "Use pnpm.")
	b.Open(h.UI()+"#skills", 1200, 1000)
	b.Click("#edit-triggers")
	b.Type("npm install")
	b.See("#backtest", "for example: run npm install")
	b.Click("#save")
	b.See("#toast", "for example: run npm install")
	b.Replace("#field-when", "npm", "run npm")
	b.See("#backtest", "Would have fired 3 times")
	b.Type("\tb") // chooses "blocks every call"
	b.See("#backtest", "It would block calls that worked: 1.")
	b.Click("#save")

	b.See("#triggers", "blocks every call")
	b.See("#backtest", "Would have fired 3 times in 3 of 3 sessions; 2 of those calls failed.")
	b.See("#backtest", "It would block calls that worked: 1.")
	b.See("#backtest", "npm install '<b>x</b>'")
	b.Click("#approve")
	b.See("main", "Nothing waits for review")
	contains(t, "the skill", h.Live("pnpm"), "run npm install", `retro-then: "block"`)

	denied := fmt.Sprintf(`{"hook_event_name": "PreToolUse", "session_id": "s", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": "npm install"}}`, h.Project)
	for range 2 {
		if answer, _, err := h.Try(denied, "retro", "hook", "claude"); err != nil || !strings.Contains(answer, "deny") {
			t.Fatalf("the hook said %q, %v", answer, err)
		}
	}
	b.Click("#tab-skills")
	b.See("#triggers", "Denied: 2; the agent then changed its call 0 times, and repeated it once.")
	b.Click("#edit-triggers")
	b.Replace("#field-when", "run npm install", "")
	b.Type("\tt")
	b.Click("#save")
	b.See(".diff", "retro-when")
	b.Click("#tab-skills")
	b.See("#detail", "A change to it is waiting")
	h.Retro("review", "approve", "pnpm")
	contains(t, "the skill", h.Read(filepath.Join(h.Root, "skills", "pnpm", "SKILL.md")), "Use pnpm.", "!retro-when", "!retro-then")
}

func TestPanelAddsSkillsAndAsksAboutDoubtfulSecrets(t *testing.T) {
	h, b := panelHome(t)
	author := harness.NewHome(t, "bea")
	published := bareRemote(author)
	join(published, author)
	author.AddSkill("published", "Text.", "--share")
	syncAll(author)
	b.Open(h.UI()+"#sources", 1200, 900)
	b.Click("#add-url")
	b.Type(published + "\r")
	b.See("#added", "published")
	b.See("main", "followed")

	h.Write("signing/SKILL.md", harness.Skill("signing", doubtfulLine("a")))
	b.Click("#add-url")
	b.Type(filepath.Join(h.Project, "signing") + "\r")
	b.Click("#doubts-signing")
	b.See("#question", "SKILL.md:6")
	b.Click("#yes")
	b.Click("#added a")
	b.See("#detail h2", "signing")

	b.Press("e")
	b.Type(doubtfulLine("b"))
	b.Click("#save")
	b.Click("#no")
	contains(t, "git", h.Git("log", "-p", "drafts"), "!"+doubtfulLine("b"))
	b.Click("#save")
	b.Click("#yes")
	b.Click("#approve")
	b.See("#detail h2", "published")
	contains(t, "the skill", h.Live("signing"), doubtfulLine("a"), doubtfulLine("b"))

	h.Write(skillFile(h, "signing"), h.Live("signing")+"\n"+doubtfulLine("c")+"\n")
	b.Click("#doubts-signing")
	b.Click("#yes")
	b.See(".list", "signing")
	contains(t, "main", h.Git("show", "main:skills/signing/SKILL.md"), doubtfulLine("c"))
}

// doubtfulLine looks like a secret, and may as well be an example.
func doubtfulLine(suffix string) string { return "DB_PASSWORD=Xk29fLq8" + "Zr41vTn" + suffix }
