package e2e

// Nothing typed is lost.

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

func editorHolds(b *harness.Browser, text string) {
	b.T.Helper()
	b.Await(fmt.Sprintf("panel.querySelector('textarea')?.value.includes(%q)", text))
}

func TestPanelKeepsAndMergesAnEdit(t *testing.T) {
	h, b := panelHome(t)
	propose(h, "alpha", "One.\n\nTwo.\n\nThree.")
	propose(h, "beta", "Text.")
	b.Open(h.UI()+"#review", 1200, 900)
	b.Press("e")
	b.Replace("textarea", "One.", "One, typed.")
	b.Type(escapeKey + escapeKey + "j")
	b.See("#detail h2", "beta")
	b.See("#item-alpha", "unsaved")
	b.Click("#tab-settings")
	b.Reload()
	b.Click("#tab-review")
	editorHolds(b, "One, typed.")
	b.Click("#discard")
	b.Click("#undo")

	b.Replace("textarea", "name: alpha", "name: other")
	b.Click("#save")
	b.See("#toast", "cannot rename")
	b.Replace("textarea", "name: other", "name: alpha")

	propose(h, "alpha", "One.\n\nTwo.\n\nThree, meanwhile.")
	b.See("#changed", "+Three, meanwhile.")
	expect(b, "panel.activeElement.tagName", "TEXTAREA")
	b.Click("#merge")
	editorHolds(b, "One, typed.\n\nTwo.\n\nThree, meanwhile.")
	expect(b, "panel.activeElement.tagName", "TEXTAREA") // so that Ctrl+Enter saves
	propose(h, "alpha", "One, theirs.\n\nTwo.\n\nThree, meanwhile.")
	b.Click("#merge")
	b.See("#toast", "You both changed the same part")
	b.Replace("textarea", "<<<<<<< ours\nOne, typed.\n=======\nOne, theirs.\n>>>>>>> theirs", "One, settled.")
	b.Click("#save")
	b.See(".rendered", "One, settled.")
	b.Click("#approve")
	b.See("#detail h2", "beta")
	contains(t, "the skill", h.Live("alpha"), "One, settled.\n\nTwo.\n\nThree, meanwhile.")

	b.Press("e")
	b.Type("Never saved.")
	h.Retro("review", "reject", "beta")
	b.See(".stranded", "beta has gone")
	editorHolds(b, "Never saved.")
}

func TestPanelMergesTriggersAndKeepsEachTabsText(t *testing.T) {
	h, b := panelHome(t)
	withTriggers := func(when, then string) {
		h.Write("alpha/SKILL.md", "---\nname: alpha\ndescription: Use pnpm.\nmetadata:\n  retro-when: \""+when+"\"\n  retro-then: "+then+"\n---\nText.\n")
		h.Retro("add", "alpha")
	}
	withTriggers(`run npm install\nrun npm ci`, "tell")
	b.Open(h.UI()+"#review", 1200, 900)
	b.Click("#edit-triggers")
	b.Replace("#field-when", "run npm install", "run npm install\nrun yarn add")
	b.Eval("String(localStorage.clear())") // as another tab may replace the shared copy
	b.Reload()
	editorHolds(b, "run yarn add")

	const shared = `Object.keys(localStorage).find((key) => key.endsWith("triggers alpha"))`
	b.Replace("#field-when", "yarn add", "yarn  add")
	b.Eval(`String(window.left = [` + shared + `, localStorage.getItem(` + shared + `)])`)
	b.Click("#discard")
	b.Eval(`String(localStorage.setItem(...window.left))`) // as a tab that was closed meanwhile leaves it
	b.Click("#edit-triggers")
	editorHolds(b, "run yarn  add")

	withTriggers(`run npm install\nedit package-lock.json`, "block")
	b.Click("#merge")
	b.Click("#save")
	b.See("#triggers", "edit package-lock.json")
	contains(t, "the proposal", h.Retro("review", "show", "alpha"), "run yarn add", "edit package-lock.json", "blocks every such call", "!npm ci")
}

func TestPanelAppliesOnlyTheSettingsThatWereMeant(t *testing.T) {
	h, b := panelHome(t)
	saved := func() string { return h.Read(filepath.Join(h.Root, "settings.json")) }
	b.Open(h.UI()+"#settings", 1200, 1400)
	b.Click("#setting-promptBudget")
	b.Type("\b\b" + escapeKey)
	b.Click("#setting-ignoreProjects")
	b.Type("/secret/a, b\r/secret/c")
	b.Click("#setting-guard")
	b.Ready("#reset-guard")
	contains(t, "the settings", saved(), `"guard": true`, "!promptBudget", "!secret")
	b.See("main", "not applied")
	b.Click("#apply-ignoreProjects")
	b.Ready("#reset-ignoreProjects")
	contains(t, "the settings", saved(), `"/secret/a, b"`, `"/secret/c"`)

	b.Click("#reset")
	b.See("#question", "/secret/c")
	b.Type(escapeKey)
	b.Await(`!panel.querySelector('#question')`)
	contains(t, "the settings", saved(), "/secret/c")
	b.Click("#reset")
	b.Click("#yes")
	b.See("#toast", "Reset guard, ignoreProjects")
	contains(t, "the settings", saved(), "!secret")
	b.Click("#undo")
	b.Ready("#reset-ignoreProjects")
	contains(t, "the settings", saved(), `"guard": true`, `"/secret/c"`)

	b.Replace("#setting-ignoreProjects", "/secret/c", "/typed")
	h.Write(filepath.Join(h.Root, "settings.json"), `{"ignoreProjects": ["/secret/c", "/meanwhile"]}`)
	b.Reload()
	b.See("#changed-ignoreProjects", "it became: /secret/c, /meanwhile. Apply makes it: /typed, /meanwhile.")
	b.Eval(`Object.defineProperty(panel, 'hidden', { value: true })`) // no poll tells of the next changes
	h.Retro("set", "ignoreProjects=/secret/c,/meanwhile,/unseen")
	b.Click("#apply-ignoreProjects")
	b.See("#toast", "is now /typed, /meanwhile, /unseen")
	h.Retro("set", "ignoreProjects=/typed,/meanwhile,/unseen,/later")
	b.Click("#undo")
	b.See("#toast", "Undone")
	contains(t, "the settings", saved(), "/secret/c", "/meanwhile", "/unseen", "/later", "!/typed")
}

func TestPanelTakesNoFieldAway(t *testing.T) {
	h, b := panelHome(t)
	// typeThrough types before and after something that happens elsewhere, and expects all of it in one field.
	typeThrough := func(happen func(), selector, said string) {
		t.Helper()
		b.Type("Before, ")
		b.Eval("void (window.typedIn = panel.activeElement)")
		happen()
		b.See(selector, said)
		b.Type("after.")
		expect(b, "[typedIn === panel.activeElement, typedIn.value.includes('Before, after.')]", "true,true")
	}
	h.AddSkill("live", "One.\n\nTwo.\n\nThree.")
	b.Open(h.UI()+"#skills", 1200, 900)
	b.Press("e")
	typeThrough(func() { propose(h, "live", "One, theirs.\n\nTwo.\n\nThree.") }, "#detail", "now waits for review")
	b.Click("#carry-on")
	b.Click("#merge")
	editorHolds(b, "One, theirs.")
	b.Replace("textarea", "Before, after.", "Mine.")

	typeThrough(func() { h.Retro("review", "approve", "live") }, "#detail", "decided on elsewhere")
	b.Click("#carry-on")
	b.See("#tab-skills[aria-current]", "Skills")
	b.Click("#save")
	b.See(".diff", "Before, after.")

	h.Retro("review", "approve", "live")
	b.See("main", "Nothing waits")
	propose(h, "other", "Text.")
	b.Press("r")
	typeThrough(func() { propose(h, "other", "Something else.") }, "#changed", "Something else.")
	b.Type("\r")
	b.See("#toast", "Read the change first")
	b.Click("#seen")
	b.Type("\r")
	b.See("#toast", "Rejected other")
	contains(t, "the log", h.Retro("log"), "Before, after.")

	propose(h, "quick", "Text.")
	b.Ready("#reject")
	b.Type("rduplicate of other\r")
	b.Click("#yes")
	b.See("#toast", "Rejected quick")
	contains(t, "the log", h.Retro("log"), "duplicate of other")

	b.Click("#tab-skills")
	b.Press("f")
	typeThrough(func() { h.Retro("forget", "live") }, "#detail", "live has gone")
	b.Click("#discard")
	b.See("main", "No skill is live yet")
}
