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
}
