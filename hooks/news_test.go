package hooks

import "testing"

func TestAnInstallationWithoutTheLearnSkillIsToldToInstallAgain(t *testing.T) {
	m := newMachine(t)
	m.write(m.root.Path("hosts.json"), oneLine(object{"claude": object{"program": "retro"}, "codex": object{"offeredLearnSkill": true}}))
	m.expect("an old one", m.hook("claude", "SessionStart", nil), "systemMessage", "retro-learn", "retro install claude")
	m.expectSilence("a current one", m.hook("codex", "SessionStart", nil))
}
