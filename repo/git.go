package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/detach"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// ErrNoGit means that the git program is needed and missing.
var ErrNoGit = words.Error("repo.needs-git-program-not")

// Git runs the user's own git on a repository.
type Git struct {
	Dir string
	// Attended lets git and ssh ask for credentials on the terminal.
	Attended bool
	// RemoteURL makes the user's settings for that remote apply, as in a clone of it (includeIf hasconfig).
	RemoteURL string
	// stopIf, if set, is asked again and again while git runs, and ends it.
	stopIf func() bool
}

// GitError is a git command that failed.
type GitError struct {
	Verb   string
	Code   int
	Stderr string
}

func (e *GitError) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *GitError) Wording() words.Text {
	return words.Of("repo.git-failed", e.Verb, text.Printable(redact.Text(text.HeadTail(strings.TrimSpace(e.Stderr), 1000))))
}

// inherited are the variables with which a calling git would point this one at its own repository.
const inherited = "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_COMMON_DIR GIT_NAMESPACE " +
	"GIT_PREFIX GIT_QUARANTINE_PATH GIT_SHALLOW_FILE GIT_GRAFT_FILE"

// Command returns git with args, aimed at the repository and at nothing else.
func (g Git) Command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return nil, ErrNoGit
	}
	cmd := exec.CommandContext(ctx, program, append([]string{"--git-dir=" + g.Dir}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return pattern.OneOf(name, inherited)
	})
	if !g.Attended {
		cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
		detach.FromTerminal(cmd)
	}
	cmd.WaitDelay = time.Second
	return cmd, nil
}

// How long git may take: to answer at all, and to move data.
const (
	briefly   = 30 * time.Second
	patiently = 10 * time.Minute
)

// overrides keep out what the user has set up for their projects: a global hook expects a checkout, and maintenance needs the store's lock.
var overrides = []string{"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "core.hooksPath=" + os.DevNull}

func (g Git) run(limit time.Duration, args ...string) (stdout, stderr string, err error) {
	if g.Attended {
		limit = patiently
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	if g.RemoteURL != "" {
		args = append([]string{"-c", "remote.retro.url=" + g.RemoteURL}, args...)
	}
	cmd, err := g.Command(ctx, slices.Concat(overrides, args)...)
	if err != nil {
		return "", "", err
	}
	if g.stopIf != nil {
		go watch(ctx, g.stopIf, cancel)
	}
	var out, errOut bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.Dir, cmd.Env = &out, &errOut, g.Dir, append(cmd.Env, "LC_ALL=C")
	// An ssh master that stays behind keeps the pipes open, and that is no failure.
	if err = cmd.Run(); errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	if ctx.Err() != nil {
		fmt.Fprintf(&errOut, "no answer within %s", limit)
	}
	if err != nil {
		err = &GitError{verbIn(args), cmd.ProcessState.ExitCode(), cmp.Or(errOut.String(), err.Error())}
	}
	return out.String(), errOut.String(), err
}

func watch(ctx context.Context, stopIf func() bool, stop func()) {
	for tick := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			if stopIf() {
				stop()
			}
		}
	}
}

// verbIn finds git's command behind any "-c key=value".
func verbIn(args []string) string {
	for args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// Identity returns the author that the user's own commits would have.
func (g Git) Identity() Person {
	out, _, err := g.run(briefly, "var", "GIT_AUTHOR_IDENT")
	name, rest, found := strings.Cut(out, " <")
	if err != nil || !found {
		return Person{UserName(), "retro@localhost"}
	}
	email, _, _ := strings.Cut(rest, ">")
	return Person{name, email}
}

// Side says who wins where a merge conflicts.
type Side string

// The ways to settle a conflict.
const (
	Markers Side = "" // nobody: both sides are left between markers
	Ours    Side = "ours"
	Theirs  Side = "theirs"
)

// MergeText merges two versions of a text file line by line.
func (g Git) MergeText(base, ours, theirs []byte, winner Side) (merged []byte, clean bool, err error) {
	dir, err := os.MkdirTemp(g.Dir, "retro-merge-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	args := []string{"-c", "merge.conflictStyle=merge", "merge-file", "-p", "-L", "ours", "-L", "base", "-L", "theirs"}
	if winner != Markers {
		args = append(args, "--"+string(winner))
	}
	for i, data := range [][]byte{ours, base, theirs} {
		args = append(args, filepath.Join(dir, fmt.Sprint(i)))
		if err := os.WriteFile(args[len(args)-1], data, 0o600); err != nil {
			return nil, false, err
		}
	}
	out, _, err := g.run(briefly, args...)
	var failed *GitError
	if countedConflicts := errors.As(err, &failed) && failed.Code > 0 && failed.Code < 128; countedConflicts {
		return []byte(out), false, nil
	}
	return []byte(out), true, err
}

// Check returns what is broken in the repository.
func (g Git) Check() error {
	_, _, err := g.run(patiently, "fsck", "--no-dangling", "--connectivity-only")
	return err
}

// Untidy reports whether enough loose objects or packs have gathered to be worth packing.
func (g Git) Untidy() bool {
	const maxObjects, sampled, maxPackFiles = 1000, 8, 60 // each loose object takes a whole block of the disk
	loose := 0
	for i := range sampled {
		names, _ := os.ReadDir(filepath.Join(g.Dir, "objects", fmt.Sprintf("%02x", 0x17+i)))
		loose += len(names)
	}
	packs, _ := os.ReadDir(filepath.Join(g.Dir, "objects", "pack"))
	return loose*256/sampled > maxObjects || len(packs) > maxPackFiles
}

// Pack packs the repository. The caller must hold the store's lock.
func (g Git) Pack() error {
	err := g.collect(time.Now().Add(-24*time.Hour), "--prune=1.day.ago")
	// The gc of a retro that was killed runs on, and does the job.
	if err != nil && strings.Contains(err.Error(), "gc is already running") {
		return nil
	}
	return err
}

// Expunge drops the tracking refs, but for those of one branch, and every object that no ref leads to.
func (g Git) Expunge(sparedBranch string) error {
	if err := g.dropRefs(sparedBranch, firstTracking, otherTracking); err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(g.Dir, "FETCH_HEAD"))
	if _, _, err := g.run(patiently, "reflog", "expire", "--expire=now", "--all"); err != nil {
		return err
	}
	return g.collect(time.Now(), "--force", "--prune=now")
}

// OtherRefs lists the branches and tags that a person added to the store.
func (g Git) OtherRefs(own ...string) ([]string, error) {
	out, _, err := g.run(briefly, "for-each-ref", "--format=%(refname)")
	return slices.DeleteFunc(strings.Fields(out), func(ref string) bool {
		return slices.Contains(own, ref) || strings.HasPrefix(ref, firstTracking) || strings.HasPrefix(ref, otherTracking)
	}), err
}
