package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

const escapeKey = "\x1b"

func panelHome(t *testing.T) (*harness.Home, *harness.Browser) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	return h, h.Browser()
}

// waitingIn lists the proposals that wait, in order.
func waitingIn(h *harness.Home) string {
	var names []string
	for _, p := range harness.JSON[[]struct{ Name string }](h, "review", "list") {
		names = append(names, p.Name)
	}
	return strings.Join(names, " ")
}

// expect compares the value of a JavaScript expression.
func expect(b *harness.Browser, expression, want string) {
	b.T.Helper()
	if got := b.Eval(expression); got != want {
		b.T.Fatalf("%s is %q; want %q", expression, got, want)
	}
}

func giveReason(b *harness.Browser, reason string) {
	b.T.Helper()
	b.Await(`panel.activeElement.id === 'field-line'`)
	time.Sleep(500 * time.Millisecond) // or it is taken for the rest of a word
	b.Type(reason + "\r")
}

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
	b.Press("r")
	giveReason(b, "too vague")
	b.See("main", "Nothing waits for review")
	contains(t, "main", h.Git("ls-tree", "-r", "main"), "skills/first/SKILL.md", "!skills/second")
	contains(t, "drafts", h.Git("log", "drafts"), "Reject second", "too vague")

	b.Type("3")
	b.See("#detail", "Added first")
	h.Write(filepath.Join(h.Root, "skills", "first", ".env"), "DEBUG=1\n")
	b.Click("#forget")
	b.Click("#confirm")
	b.See("#toast", "(.env) to "+filepath.Join(h.Root, "kept"))
	b.See("main", "No skill is live yet")
	contains(t, "main", h.Git("log", "-1", "main"), `Revert "Merge skill first"`)

	b.Click("#tab-settings")
	b.Click("#setting-guard")
	b.Await(`panel.querySelector('#reset-guard')`)
	contains(t, "settings", h.Read(filepath.Join(h.Root, "settings.json")), `"guard": true`)
}

func TestPanelInABrowser(t *testing.T) {
	h, b := panelHome(t)
	b.Open(h.UI(), 1200, 900)
	b.See("main", "retro import")
	propose(h, "first", "Text.")
	propose(h, "second", "Text.")
	b.See("#tab-review", "2") // it refreshes itself
	reviewInPanel(t, h, b)

	b.Type("5")
	b.Click("#start")
	b.See("main", "version 1")
	b.Press("e")
	b.Type("\rRead it twice.\r")
	b.Click("#save")
	b.See(".diff", "+Read it twice.")
	b.Press("a")
	b.See("main", "Nothing waits")
	b.Type("5")
	b.See("#detail .rendered", "Read it twice.")
	b.See("main", "version 2")

	h.Write(filepath.Join(h.Root, "settings.json"), "{")
	b.See("[role=alert]", "settings.json is not valid JSON")
}

func TestPanelDecidesOnAnAlias(t *testing.T) {
	h, b := panelHome(t)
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
	b.See("#question", "for good")
	b.Click("#yes")
	b.See("#toast", "now count as one")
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
	b.See("#tab-review[aria-current]", "2")
	b.See("#detail h2", "first")
	for _, theme := range []string{"dark", "light"} {
		b.Eval(`document.documentElement.style.colorScheme = '` + theme + `'`) // as DSH's own switch does
		b.Await(`getComputedStyle(panel.documentElement).colorScheme === '` + theme + `'`)
	}
	if dir := os.Getenv("RETRO_SCREENSHOTS"); dir != "" {
		b.Screenshot(filepath.Join(dir, "dsh.png"))
	}

	b.Press("e")
	b.Type("Typed in DSH.")
	b.ClickAt(20, 400, 1)
	b.Await("!frame")
	b.Click(`[aria-label="Retro"]`)
	b.Await(`panel.querySelector('textarea')?.value.includes('Typed in DSH.')`)
	b.Click("#discard")
	reviewInPanel(t, web.Home, b)

	b.Click("#tab-skills")
	for range 2 {
		session := web.Call("session.create", object{"cwd": web.Project}).Get("sessionId").Str
		web.Turn(session, "Run the tests", web.Shell("make test"), web.Shell("make check"))
	}
	b.See("#detail", wrongTarget)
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
