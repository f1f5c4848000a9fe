// Package harness runs retro and the real hosts in scratch homes, with a clean
// environment and a scripted model on loopback. Tests and benchmarks share it.
package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/home"
)

// Program is the retro binary under test, once Main has built it.
var Program string

// Main builds retro as it is released, runs the tests and returns their exit code.
func Main(m *testing.M) int {
	dir, err := os.MkdirTemp("", "retro test ") // hosts must cope with a space in the path
	if err == nil {
		defer os.RemoveAll(dir)
		Program = filepath.Join(dir, "retro"+map[bool]string{true: ".exe"}[runtime.GOOS == "windows"])
		err = Build("github.com/retro/retro/cmd/retro", Program)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}

// Build compiles a package with the release's flags.
func Build(pkg, to string) error {
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", to, pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}

// Tool returns a path under the folder that .ci/tools fills, and skips the test if there is none.
func Tool(t testing.TB, parts ...string) string {
	t.Helper()
	if os.Getenv("RETRO_TOOLS") == "" {
		t.Skip("needs the real hosts: run .ci/tools and set RETRO_TOOLS")
	}
	matches, _ := filepath.Glob(filepath.Join(append([]string{os.Getenv("RETRO_TOOLS")}, parts...)...))
	if len(matches) == 0 {
		t.Fatalf("RETRO_TOOLS lacks %s; run .ci/tools", filepath.Join(parts...))
	}
	return matches[0]
}

// Data returns a path under the evaluation data, and skips the test if there is none.
func Data(t testing.TB, parts ...string) string {
	t.Helper()
	if os.Getenv("RETRO_DATA") == "" {
		t.Skip("needs the evaluation data: set RETRO_DATA")
	}
	return filepath.Join(append([]string{os.Getenv("RETRO_DATA")}, parts...)...)
}

// TouchSources makes "go test" count the program's sources among the tests'
// inputs. It cannot see them through the build, and would reuse a stale pass.
var TouchSources = sync.OnceFunc(func() {
	top := ".."
	if _, err := os.Stat(filepath.Join(top, "go.mod")); err != nil { // a package below e2e
		top = filepath.Join(top, "..")
	}
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != top && entry.Name()[0] == '.' {
			return fs.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
})

// Home is one person's scratch machine.
type Home struct {
	T       testing.TB
	Dir     string
	Root    string
	Project string // a git checkout, where commands run
	Env     []string
}

// NewHome returns an empty home with a project whose Makefile has "check" and no "test".
func NewHome(t testing.TB, name string) *Home {
	t.Helper()
	TouchSources()
	// Not t.TempDir, whose name would put the test's own words into what retro stores.
	top, err := os.MkdirTemp("", "home")
	if err == nil {
		t.Cleanup(func() { _ = os.RemoveAll(top) })
		top, err = filepath.EvalSymlinks(top)
	}
	if err != nil {
		t.Fatal(err)
	}
	h := &Home{T: t, Dir: filepath.Join(top, "home"), Project: filepath.Join(top, "app")}
	h.Root = filepath.Join(h.Dir, ".dsh", "retro")
	git, _ := exec.LookPath("git")
	path := []string{filepath.Dir(Program), filepath.Dir(git), "/usr/bin", "/bin"}
	h.Env = []string{
		"HOME=" + h.Dir, "USERPROFILE=" + h.Dir, "DSH_HOME=" + filepath.Dir(h.Root), "PATH=" + strings.Join(path, string(os.PathListSeparator)),
		"SHELL=/bin/bash", "GIT_CONFIG_NOSYSTEM=1", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "PATHEXT=" + os.Getenv("PATHEXT"),
	}
	h.Write(filepath.Join(h.Dir, ".gitconfig"), fmt.Sprintf("[user]\n\tname = %s\n\temail = %[1]s@example.com\n", name))
	h.Write("Makefile", "check:\n\t@echo ok: 3 tests passed\n")
	h.Run("git", "init", "-q", ".")
	t.Cleanup(h.AwaitLearner)
	return h
}

// AddPath puts folders in front of the home's PATH.
func (h *Home) AddPath(dirs ...string) {
	for i, entry := range h.Env {
		if rest, ok := strings.CutPrefix(entry, "PATH="); ok {
			h.Env[i] = "PATH=" + strings.Join(append(dirs, rest), string(os.PathListSeparator))
		}
	}
}

func (h *Home) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(h.Project, name)
}

// Write creates a file, by default in the project.
func (h *Home) Write(name, content string) {
	h.T.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(h.path(name)), 0o755), os.WriteFile(h.path(name), []byte(content), 0o644)); err != nil {
		h.T.Fatal(err)
	}
}

// Read returns a file's content, or "" if it is missing.
func (h *Home) Read(name string) string {
	data, _ := os.ReadFile(h.path(name))
	return string(data)
}

// Command prepares a program to run in the project. Programs are found on the home's PATH.
func (h *Home) Command(program string, args ...string) *exec.Cmd {
	if program == "retro" {
		program = Program
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	h.T.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = h.Project, h.Env, time.Second
	return cmd
}

// Try runs a program and returns what it printed on each stream.
func (h *Home) Try(stdin, program string, args ...string) (stdout, stderr string, err error) {
	var out, errOut bytes.Buffer
	cmd := h.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errOut
	err = cmd.Run()
	return out.String(), errOut.String(), err
}

// Run runs a program that must succeed, and returns its standard output.
func (h *Home) Run(program string, args ...string) string {
	h.T.Helper()
	stdout, stderr, err := h.Try("", program, args...)
	if err != nil {
		h.T.Fatalf("%s %s: %v\n%s%s", filepath.Base(program), strings.Join(args, " "), err, stdout, stderr)
	}
	return stdout
}

// Retro runs a retro command that must succeed.
func (h *Home) Retro(args ...string) string {
	h.T.Helper()
	return h.Run("retro", args...)
}

// Fails runs a retro command that must fail, and returns its messages.
func (h *Home) Fails(args ...string) string {
	h.T.Helper()
	stdout, stderr, err := h.Try("", "retro", args...)
	if err == nil {
		h.T.Fatalf("retro %s succeeded:\n%s%s", strings.Join(args, " "), stdout, stderr)
	}
	return stderr
}

// JSON runs a retro command with --json.
func JSON[T any](h *Home, args ...string) (v T) {
	h.T.Helper()
	if err := json.Unmarshal([]byte(h.Retro(append(args, "--json")...)), &v); err != nil {
		h.T.Fatalf("retro %s: %v", strings.Join(args, " "), err)
	}
	return v
}

// Git runs git on the store, without retro.
func (h *Home) Git(args ...string) string {
	h.T.Helper()
	return h.Run("git", append([]string{"--git-dir", filepath.Join(h.Root, "repo.git")}, args...)...)
}

// Fsck has git judge the store.
func (h *Home) Fsck() {
	h.T.Helper()
	h.Git("fsck", "--strict", "--no-dangling")
}

// AwaitLearner returns once no detached learner has been at work for a moment.
func (h *Home) AwaitLearner() {
	for idle := 0; idle < 5; idle++ {
		lock := hooks.LearnerLock(home.Root(h.Root))
		if free, err := lock.TryRLock(); err != nil {
			return
		} else if !free {
			idle = 0
		}
		_ = lock.Close()
		time.Sleep(10 * time.Millisecond)
	}
}

// Eventually waits for a condition.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(60 * time.Second); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Contains fails the test unless text holds each part. A part that starts with "!" must be absent.
func Contains(t testing.TB, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, absent := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == absent {
			at := max(strings.Index(text, bare), 0)
			t.Fatalf("%s: want %q; got:\n%.2000s", what, part, text[max(at-300, 0):])
		}
	}
}
