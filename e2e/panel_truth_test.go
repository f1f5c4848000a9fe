package e2e

// The panel says what happened.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

func TestPanelMakesASkillOfARareFlow(t *testing.T) {
	h, b := panelHome(t)
	h.Play(1, harness.ParseTurn("@Read a.go\n@Edit a.go\n$ go vet ./...\n$ go test ./..."))
	h.Play(1, harness.ParseTurn("@Edit a.go\n$ go vet ./...\n$ go test ./..."))
	b.Open(h.UI(), 1200, 900)
	b.Ready("#flow-0")
	expect(b, `panel.querySelectorAll('[id^="flow-"]').length`, "1")
	b.Click("#flow-0")
	b.See("#toast", "Proposed after-edits-run-go-vet-test")
	b.See("#detail", "go vet ./...")
	h.Play(1, harness.ParseTurn("$ ls"))
	b.Click("#approve")
	b.See("main", "Nothing waits")
	b.Type("1")
	b.Click("#flow-skill-0")
	b.See("#detail", "reviewed")
}

func TestPanelSaysHowASyncWent(t *testing.T) {
	h, b := panelHome(t)
	h.AddSkill("deploy", "Old words.")
	b.Open(h.UI()+"#skills", 1200, 900)
	b.Click("#add-team")
	remote, mate := bareRemote(h), harness.NewHome(t, "bea")
	b.Click("#join-url")
	b.Type(remote + "\r")
	b.See("#toast", "Added team")
	b.See("#report-team", "No sync is on record")
	h.Retro("share", "deploy")
	b.Eval(`new MutationObserver(() => { window.showedProgress ||= panel.body.innerText.includes('Syncing') }).observe(panel.body, { subtree: true, childList: true })`)
	b.Click("#sync")
	b.See("#toast", "Synced: sent 1")
	expect(b, "window.showedProgress", "true")

	join(remote, mate)
	syncAll(mate)
	mate.Retro("forget", "deploy", "--team")
	syncAll(mate)
	edit(h, "deploy", "Old", "Our")
	b.Click("#sync")
	b.See("#toast", "Not everything was synced: in conflict 1")
	b.Click("#tab-overview")
	b.See("#standing-team.bad", "1 in conflict")
	b.Click("#standing-team")
	b.Click("#report-team a")
	b.Ready("#theirs")
	expect(b, "panel.querySelectorAll('#approve').length", "0")
	b.Click("#theirs")
	b.See("#toast", "Removed deploy")
	b.Click("#tab-sources")
	b.See("#report-team", "Last sync")
	contains(t, "the report", b.Eval("panel.querySelector('#report-team').innerText"), "!conflict")
	b.Click("#tab-overview")
	b.See("#standing-team.good", "synced")

	if err := os.RemoveAll(remote); err != nil {
		t.Fatal(err)
	}
	_ = h.Command("retro", "sync").Run() // it fails, and the panel learns of that
	b.See("#standing-team.bad", "sync failed")
	b.Click("#tab-sources")
	b.Click("#sync")
	b.See("#toast", "The sync with team failed")
	b.Reload()
	b.See("#report-team", remote)
	b.Click("#leave-team")
	b.Click("#yes")
	b.See("main", "There are none yet")
}

func TestPanelNamesWhatIsPassedOverOrInvalid(t *testing.T) {
	h, b := panelHome(t)
	h.AddSkill("deploy", "Words.")
	h.AddSkill("spoilt", "Words.")
	first, mirror := bareRemote(h), filepath.Join(t.TempDir(), "mirror.git")
	h.Retro("remote", "add", first)
	h.Retro("share", "deploy")
	h.Retro("sync")
	if err := h.Command("git", "clone", "-q", "--bare", first, mirror).Run(); err != nil {
		t.Fatal(err)
	}
	h.Retro("remote", "add", "mirror", mirror)
	h.Retro("sync")
	h.Write(skillFile(h, "spoilt"), "---\nname: [\n---\n")
	b.Open(h.UI()+"#sources", 1200, 900)
	b.See("#report-mirror", "passed over · 1\ndeploy\nsynced with team")
	b.Click("#tab-overview")
	b.See("#invalid-spoilt", "spoilt · invalid")
}

// syncProtectedInPanel syncs with a server that has a skill to give, and takes none without a pull request.
func syncProtectedInPanel(h *harness.Home, incoming, site string) {
	h.AddSkill("from-the-panel", "Text.", "--share")
	b := h.Browser()
	b.Open(h.UI()+"#sources", 1200, 900)
	b.Click("#sync-team")
	b.See("#toast", "The sync with team failed")
	b.See("#report-team", "received\n"+incoming)
	b.See("#report-team", "protected branch")
	b.Click("#propose-team")
	b.See("#toast", "pull request: sent 1")
	b.See("#report-team a", site)
}

func TestPanelStaysCurrentOrSaysThatItIsNot(t *testing.T) {
	h, b := panelHome(t)
	var names []string
	for i := range 205 {
		names = append(names, fmt.Sprintf("skill-%03d", i))
		h.Write("many/"+names[i]+"/SKILL.md", harness.Skill(names[i], "Old words."))
	}
	h.Retro("add", "many")
	h.Retro("review", "approve", "--all")
	url := h.UI()
	b.Open(url+"#skills", 1200, 900)
	b.See(".list", "200 of 205 shown")
	b.Click("#more-skills")
	b.See(".list", "skill-204")

	b.Press("/")
	b.Type("skill-00")
	edit(h, "skill-000", "Old", "New")
	b.See(".rendered", "New words.")
	expect(b, "[panel.activeElement.value, panel.querySelectorAll('.item').length]", "skill-00,10")

	// The badge in DSH and the tab count the same: what waits, without what is live.
	h.Write(skillFile(h, "skill-001"), harness.Skill("skill-001", "Unreviewed words."))
	propose(h, "waits", "Text.")
	b.See("#tab-review", "1")
	_, badge := harness.Fetch("GET", strings.Replace(url, "/?", "/api/retro/badge?", 1), "")
	contains(t, "the badge", badge, `"waiting":1`)

	b.Eval(`window.answering = fetch, window.fetch = () => new Promise(() => {})`)
	b.See("[role=alert]", "has not answered")
	b.Eval(`window.fetch = answering`)
	b.Click("#retry")
	b.Await(`!panel.querySelector('[role=alert]')`)
	propose(h, "later", "Text.")
	b.See("#tab-review", "2")

	b.Open(url+"old&lang=zh", 1200, 900)
	b.See("[role=alert]", "此地址已失效")
}
