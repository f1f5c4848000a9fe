// Package nogit runs the built program with no other on PATH, so that it can also run under Wine.
package nogit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/retro/retro/e2e/harness"
	"github.com/retro/retro/internal/files"
)

func TestMain(m *testing.M) {
	if harness.Program = os.Getenv("RETRO_PROGRAM"); harness.Program == "" { // Wine has no Go to build it with
		os.Exit(harness.Main(m))
	}
	m.Run()
}

func TestTheLoopFromInstallToUninstall(t *testing.T) {
	harness.TouchSources()
	dir := filepath.Join(files.Real(t.TempDir()), "Ann Lee")
	h := &harness.Home{T: t, Dir: dir, Root: filepath.Join(dir, ".dsh", "retro"), Project: filepath.Join(dir, "app")}
	h.Env = []string{"HOME=" + dir, "USERPROFILE=" + dir, "PATH=" + t.TempDir(), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
	h.Write("Makefile", "check:\n")
	t.Cleanup(h.AwaitLearner)
	h.Retro("install", "claude", "codex", "agents")

	for range 2 {
		session := harness.NewID()
		stop := `{"hook_event_name":"Stop","session_id":"` + session + `"}`
		for _, payload := range append(harness.Payloads(session, h.Project, 1, harness.ParseTurn(harness.WrongTarget)), stop) {
			if _, messages, err := h.Try(payload, "retro", "hook", "claude"); err != nil {
				t.Fatal(err, messages)
			}
		}
	}
	harness.Eventually(t, "the detached learner", func() bool { return h.Live("run-make-check-not-make-test") != "" })
	h.AwaitLearner()
	start := `{"hook_event_name":"SessionStart","session_id":"next","cwd":"` + filepath.ToSlash(h.Project) + `"}`
	digest, _, _ := h.Try(start, "retro", "hook", "codex")
	harness.Contains(t, "the next session", digest, "run `make check` instead")

	linked := []string{filepath.Join(dir, ".claude", "skills", "brief", "SKILL.md"), filepath.Join(dir, ".agents", "skills", "brief", "SKILL.md")}
	for _, lesson := range []string{"Keep it short", "Keep it shorter"} {
		h.Retro("capture", "--name", "brief", lesson)
		for _, path := range linked {
			harness.Contains(t, path, h.Read(path), lesson)
		}
	}
	harness.Contains(t, "doctor", h.Retro("doctor"), "claude     connected; last event: just now", "git is not installed", "!fault")

	h.Retro("uninstall")
	for _, path := range append(linked, filepath.Join(dir, ".claude", "settings.json"), filepath.Join(dir, ".codex", "hooks.json")) {
		if files.Exists(path) {
			t.Error(path, "was left")
		}
	}
	harness.Contains(t, "the store", h.Live("brief"), "Keep it shorter")
}
