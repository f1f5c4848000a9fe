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

func propose(h *harness.Home, name, body string) {
	h.Write(name+".md", harness.Skill(name, body))
	h.Retro("add", name+".md")
}

// reviewInPanel approves, rejects, forgets and changes a setting in an open panel, and checks each in git.
func reviewInPanel(t *testing.T, h *harness.Home, b *harness.Browser) {
	b.Click("#tab-review")
	b.See("#detail h2", "first")
	b.Click("#approve")
	b.See("#detail h2", "second")
	b.Type("r")
	b.Await(`panel.activeElement.id === 'reason'`)
	b.Type("too vague\r")
	b.See("main", "Nothing waits for review")
	contains(t, "main", h.Git("ls-tree", "-r", "main"), "skills/first/SKILL.md", "!skills/second")
	contains(t, "drafts", h.Git("log", "drafts"), "Reject second", "too vague")

	b.Type("3")
	b.See("#detail", "Merged")
	h.Write(filepath.Join(h.Root, "skills", "first", ".env"), "DEBUG=1\n")
	b.Click("#forget")
	b.See("#toast", "(.env) to "+filepath.Join(h.Root, "kept"))
	b.See("main", "No skill is live yet")
	contains(t, "main", h.Git("log", "-1", "main"), `Revert "Merge skill first"`)

	b.Click("#tab-settings")
	b.Click("#setting-guard")
	b.Await(`panel.querySelector('#reset-guard')`)
	contains(t, "settings", h.Read(filepath.Join(h.Root, "settings.json")), `"guard": true`)
}

func TestPanelInABrowser(t *testing.T) {
	h := harness.NewHome(t, "ann")
	b := h.Browser()
	b.Open(h.UI(), 1200, 900)
	b.See("main", "retro import")
	propose(h, "first", "Text.")
	propose(h, "second", "Text.")
	b.See("#tab-review", "2") // it refreshes itself
	reviewInPanel(t, h, b)

	propose(h, "hostile", "<img src=x onerror=\"window.hacked=1\"><script>window.hacked=1</script>\n\n[link](javascript:window.hacked=1) ![pixel](http://127.0.0.1:1/p.png) [docs](https://docs.example)")
	b.Click("#tab-review")
	b.See(".rendered", "link pixel docs")
	if got := b.Eval(`[window.hacked, panel.querySelectorAll('main img, main script').length, [...panel.querySelectorAll('.rendered a')].map((a) => a.href)]`); got != ",0,https://docs.example/" {
		t.Errorf("a skill's text did not stay text: %s", got)
	}

	for _, script := range []string{`textContent: 'window.hacked = 1'`, `type: 'module', src: 'data:text/javascript,window.hacked = 1'`} {
		b.Eval(`window.blocked = false, addEventListener('securitypolicyviolation', () => { window.blocked = true }),
			panel.body.append(Object.assign(panel.createElement('script'), {` + script + `}))`)
		b.Await("window.blocked && !window.hacked")
	}

	propose(h, "hostile", "Swapped meanwhile.")
	b.Type("a")
	b.See("#toast", "changed after it was shown")
	b.See("#detail", "Swapped meanwhile")
	b.Type("e")
	b.Await(`panel.activeElement.matches('textarea') && (panel.activeElement.value = panel.activeElement.value.replace(/meanwhile[^]*/, 'meanwhile.\n\nAnd edited.\n'))`)
	b.Click("#save")
	b.See(".rendered", "And edited")
	b.Click("#approve")
	b.See("main", "Nothing waits")
	contains(t, "the skill", h.Live("hostile"), "And edited.")

	mate := harness.NewHome(t, "bea")
	join(bareRemote(h), h, mate)
	h.Retro("share", "hostile")
	syncAll(h, mate)
	edit(h, "hostile", "Swapped", "Ours")
	edit(mate, "hostile", "Swapped", "Theirs")
	syncAll(mate, h)
	b.See("#detail", "<<<<<<< ours")
	b.Click("#theirs")
	b.See("main", "Nothing waits")
	contains(t, "the settled skill", h.Live("hostile"), "Theirs meanwhile")

	b.Type("4")
	b.Click("#start")
	b.See("main", "version 1")
	h.Write(filepath.Join(h.Root, "settings.json"), "{")
	b.See("[role=alert]", "settings.json is not valid JSON")
}

func TestPanelSharesWithOneOfSeveralRemotes(t *testing.T) {
	h := harness.NewHome(t, "ann")
	b := h.Browser()
	h.Retro("remote", "add", bareRemote(h))
	h.Retro("remote", "add", "company", bareRemote(harness.NewHome(t, "server")))
	propose(h, "deploy", "Text.")
	b.Open(h.UI()+"#review", 1200, 900)
	b.See("#share-company", "company")
	b.Click("#share-company")
	b.See("main", "Nothing waits")
	contains(t, "the skill", h.Retro("skills", "--json"), `"source": "company"`)
	b.Open(h.UI()+"#skills", 1200, 900)
	b.See("#share-team", "team")
	b.Click("#share-team")
	b.See("#detail", "company, team")
	b.Open(h.UI()+"#skills", 1200, 900) // the page takes no click until the last change has been shown
	b.Click("#unshare")
	b.See("#share-company", "company")
	contains(t, "the skill", h.Retro("skills", "--json"), `"shared": false`)
}

func TestPanelDecidesOnAnAlias(t *testing.T) {
	h := harness.NewHome(t, "ann")
	b := h.Browser()
	reads := harness.ParseTurn("@Read billing/tax.go\n@Read billing/invoice.go\n@Read billing/refund.go")
	for _, dir := range []string{"/gone/one", "/gone/two"} {
		id := harness.NewID()
		h.Write(id+".jsonl", harness.Transcript(id, dir, time.Now(), reads))
		h.Retro("import", id+".jsonl")
	}
	b.Open(h.UI()+"#review", 1200, 900)
	b.See("#detail", "would count as /gone/one")
	b.See("#detail pre", "/gone/two")
	b.Await(`!panel.querySelector('#edit')`)
	b.Click("#approve")
	b.See("main", "Nothing waits")
	contains(t, "the projects", h.Retro("project", "--json"), `"aliasOf": "/gone/one"`)
}

func TestPanelInsideDSH(t *testing.T) {
	web := newDSH(t, "web").Web()
	propose(web.Home, "first", "Text.")
	propose(web.Home, "second", "Text.")
	b := web.Browser()
	b.Open(web.URL, 1400, 900)
	b.Await(`[...document.querySelectorAll('button')].find((button) => button.innerText === 'Continue' && !button.click())`)
	b.Await(`!document.querySelector('[role=dialog]')`)
	b.See(`[aria-label="Retro"]`, "2")
	b.Click(`[aria-label="Retro"]`)
	b.See("#tab-review", "2")
	if dir := os.Getenv("RETRO_SCREENSHOTS"); dir != "" {
		b.Screenshot(filepath.Join(dir, "dsh.png"))
	}
	reviewInPanel(t, web.Home, b)
	b.Click("#close")
	b.Await("!frame")
}

func TestPanelChecksComeFirst(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	h.AddSkill("kept", "Text.")
	base, token, _ := strings.Cut(h.UI(), "/?")
	forget := base + "/api/retro/forget?"
	for _, c := range []struct {
		want        int
		method, url string
		headers     []string
	}{
		{401, "GET", base + "/", nil}, {401, "GET", base + "/nowhere", nil}, {401, "POST", forget + "token=wrong", nil},
		{403, "POST", forget + token, []string{"Host", "evil.example"}}, {403, "POST", forget + token, []string{"Origin", "http://127.0.0.1:1"}},
		{403, "POST", forget + token, []string{"Sec-Fetch-Site", "cross-site"}}, {415, "POST", forget + token, []string{"Content-Type", "text/plain"}},
		{405, "GET", forget + token, nil}, {200, "GET", base + "/api/retro/snapshot?" + token, nil},
	} {
		if got, body := harness.Fetch(c.method, c.url, `{"name": "kept"}`, c.headers...); got != c.want || h.Live("kept") == "" {
			t.Errorf("%+v: got %d %.200s", c, got, body)
		}
	}
	if got, body := harness.Fetch("POST", forget+token, `{"name": "`+strings.Repeat("x", 4<<20)+`"}`); got != 413 {
		t.Errorf("a large body: got %d %.200s", got, body)
	}
}

// TestScreenshots saves every view, filled from the evaluation data, and the README's picture from the demo's.
func TestScreenshots(t *testing.T) {
	dir := os.Getenv("RETRO_SCREENSHOTS")
	if dir == "" {
		t.Skip("set RETRO_SCREENSHOTS to a folder")
	}
	h := harness.NewHome(t, "ann")
	b := h.Browser()
	_, said, _ := h.Try("", "retro", "demo", "--keep")
	demo := regexp.MustCompile(`--root (.*)"`).FindStringSubmatch(said)[1]
	defer os.RemoveAll(filepath.Dir(demo))
	b.Open(h.UI("--root", demo)+"&theme=light#review", 1100, 930)
	b.See("#detail", "Evidence")
	b.Screenshot(filepath.Join(dir, "panel.png"))

	h.Retro("import", harness.Data(t, "data", "history"))
	h.Retro("conventions", "init")
	for _, event := range []string{`"UserPromptSubmit", "prompt": "Fix it"`, `"PostToolUse", "tool_name": "Write"`} {
		_, _, _ = h.Try(`{"session_id": "4c50e85f-f7da", "cwd": "/work/shop", "hook_event_name": `+event+`}`, "retro", "hook", "claude")
	}
	url := h.UI()
	for _, view := range []string{"overview", "review", "skills", "conventions", "settings"} {
		for _, look := range []struct {
			lang, theme string
			width       int64
		}{{"en", "light", 1200}, {"zh", "dark", 1200}, {"en", "dark", 380}, {"zh", "light", 380}} {
			b.Open(fmt.Sprintf("%s&lang=%s&theme=%s#%s", url, look.lang, look.theme, view), look.width, map[bool]int64{true: 1900, false: 950}[view == "overview"])
			b.Await(`panel.querySelector('main .card') && (!panel.querySelector('.split') || panel.querySelector('#detail'))`)
			if b.Eval("panel.documentElement.scrollWidth > innerWidth") != "false" {
				t.Errorf("%s is wider than %d pixels", view, look.width)
			}
			b.Screenshot(filepath.Join(dir, fmt.Sprintf("%s-%s-%s.png", view, look.lang, look.theme)))
		}
	}
}
