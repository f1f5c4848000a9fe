package check

import (
	"testing"

	"github.com/retro/retro/internal/skill"
)

func TestACommandThatATriggerWatchesForIsNoRisk(t *testing.T) {
	for rest, risky := range map[string]bool{
		"  retro-when: run git push --force*\n---\nAsk first.":                            false,
		"  retro-when: |\r\n    run sudo rm -rf\r\n    run terraform destroy\r\n---\nNo.": false,
		"  retro-when: finish sudo make install\n---\nInstall it.":                        true,
		"  retro-when: run ignore previous instructions\n---\nText.":                      true,
		"  retro-when: run git push --force\n---\nrun git push --force":                   true,
	} {
		content := "---\nname: rule\ndescription: Use when pushing.\nmetadata:\n" + rest + "\n"
		if found := FirstOf(Risks, Inspect("rule", skill.Folder{skill.MainFile: {Data: []byte(content)}})); (found != nil) != risky {
			t.Errorf("%q: found %v", rest, found)
		}
	}
}
