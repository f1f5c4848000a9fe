package hostskills

import (
	"path/filepath"
	"testing"
)

func TestALockFileClaimsCopiesAndNoNamesake(t *testing.T) {
	m, dir := inHome(t, `skill .agents/skills/x; skill .codex/skills/x; skill .claude/skills/x 'license: mine'; echo '{"skills":{"x":{}}}' > .agents/.skill-lock.json`)
	for host, isClaimed := range map[string]bool{".agents": true, ".codex": true, ".claude": false} {
		found, err := m.Find([]string{filepath.Join(dir, host, "skills", "x")})
		if err != nil || found[0].LeftBecause.IsZero() == isClaimed {
			t.Errorf("%s: %v, %v", host, found, err)
		}
	}
}
