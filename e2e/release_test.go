package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

// build runs a build tool, which unlike retro needs the developer's own caches.
func build(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// TestRelease builds the committed tree as a release, and uses the results outside the checkout.
func TestRelease(t *testing.T) {
	goreleaser := harness.Tool(t, "env", "bin", "goreleaser")
	const module = "github.com/retro/retro"
	clone := t.TempDir()
	build(t, "..", nil, "git", "clone", "-q", ".", clone)
	build(t, clone, nil, "git", "remote", "set-url", "origin", "https://"+module)

	t.Run("go install", func(t *testing.T) {
		h, commit := harness.NewHome(t, "ann"), strings.TrimSpace(build(t, clone, nil, "git", "rev-parse", "HEAD"))
		build(t, h.Dir, []string{"GOBIN=" + h.Dir, "CGO_ENABLED=0", "GOPRIVATE=" + module, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + clone + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module},
			"go", "install", module+"/cmd/retro@"+commit)
		program := filepath.Join(h.Dir, "retro")
		recorded := regexp.MustCompile(`\tmod\t\S+\tv(\S+)`).FindStringSubmatch(build(t, h.Dir, nil, "go", "version", "-m", program))[1]
		contains(t, "version", h.Run(program, "version"), "retro "+recorded+"\n")
		contains(t, "demo", h.Run(program, "demo"), "would have fired", "never-force-push blocks it", "Forgot ")
	})

	build(t, clone, nil, "git", "tag", "v9.8.7")
	build(t, clone, []string{"GORELEASER_CURRENT_TAG=v9.8.7"}, goreleaser, "release", "--skip=publish,announce", "--timeout=50m")
	dist := func(pattern string) []string {
		paths, _ := filepath.Glob(filepath.Join(clone, "dist", pattern))
		return paths
	}
	for pattern, want := range map[string]int{"retro_*.tar.gz": 4, "retro_*windows*.zip": 2, "*.deb": 2, "retro-dsh_*.tgz": 6} {
		if got := dist(pattern); len(got) != want {
			t.Fatalf("want %d of %s; got %v", want, pattern, got)
		}
	}
	platform := "_9.8.7_" + runtime.GOOS + "_" + runtime.GOARCH

	t.Run("archive", func(t *testing.T) {
		h := harness.NewHome(t, "ann")
		contains(t, "the archive", h.Run("tar", "xvzf", dist("retro" + platform + ".tar.gz")[0]), "man/retro-review-approve.1", "completions/retro.zsh", "LICENSE")
		contains(t, "version", h.Run(filepath.Join(h.Project, "retro"), "version"), "retro 9.8.7\n")
		contains(t, "demo", h.Run(filepath.Join(h.Project, "retro"), "demo"), "would have fired", "never-force-push blocks it", "Forgot ")
		contains(t, "the .deb", h.Run("dpkg-deb", "-c", dist("retro" + platform + ".deb")[0]), "usr/bin/retro", "man1/retro.1", "bash-completion")
	})

	t.Run("plugin", func(t *testing.T) {
		dsh, packed := harness.NewHome(t, "ann").DSH(), dist("retro-dsh" + platform + ".tgz")[0]
		for _, name := range strings.Fields(dsh.Run("tar", "xvzf", packed)) {
			if strings.HasPrefix(dsh.Read(name), "\xef\xbb\xbf") {
				t.Errorf("%s has a BOM, and DSH would not start", name)
			}
		}
		dsh.Run(harness.Tool(t, "dsh", "node_modules", ".bin", "dsh"), "plugin", "--profile", "headless", "add", packed)
		for range 2 {
			dsh.Turn("", "Run the tests", dsh.Shell("make test"), dsh.Shell("make check"))
		}
		_, requests := dsh.Turn("", "Run the tests")
		contains(t, "the third session", requests[0], "run `make check` instead", wrongTarget)
		contains(t, "doctor", dsh.Retro("doctor"), "connected by the packaged plugin")
		distillAndEnforce(t, dsh, filepath.Join(dsh.Project, "package", "bin", "retro"))
	})
}

// distillAndEnforce has a model propose a rule from the host's sessions, approves it with its backtest, and sees it stop a call.
func distillAndEnforce(t *testing.T, host *harness.Host, program string) {
	t.Helper()
	host.Write("answer.json", `{"lessons": [{"name": "no-make-test", "text": "There is no make test. Run make check.", "when": ["run make test"], "then": "block", "evidence": ["e1"]}]}`)
	contains(t, "distill", host.Run(program, "distill", "--yes", "--with", "cat "+filepath.Join(host.Project, "answer.json")), "no-make-test", "proposed")
	contains(t, "the proposal", host.Run(program, "review", "show", "no-make-test"), "would have fired 2 times")
	host.Run(program, "review", "approve", "no-make-test")
	_, requests := host.Turn("", "Run the tests", host.Shell("touch ran; make test"))
	contains(t, "the call's result", requests[len(requests)-1], "no-make-test blocks it")
	if _, err := os.Stat(filepath.Join(host.Project, "ran")); err == nil {
		t.Error("the blocked command ran")
	}
}
