// Package reviewtest gives tests a real store in a scratch folder, driven in the test's own process.
package reviewtest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
	"github.com/retro/retro/skillgen"
)

// Main runs a package's tests with a scratch home and a clean environment.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	kept := map[string]string{"HOME": dir, "USERPROFILE": dir, "GIT_CONFIG_NOSYSTEM": "1"}
	for _, name := range []string{"PATH", "PATHEXT", "SYSTEMROOT", "TMPDIR", "TEMP", "TMP"} {
		kept[name] = os.Getenv(name)
	}
	os.Clearenv()
	for name, value := range kept {
		_ = os.Setenv(name, value)
	}
	if err := os.WriteFile(filepath.Join(dir, ".gitconfig"), []byte("[user]\n\tname = ann\n\temail = ann@example.com\n"), 0o600); err != nil {
		panic(err)
	}
	m.Run()
}

// Store is one person's root.
type Store struct {
	T    testing.TB
	Root home.Root
	By   store.Origin
	// Told holds every notice so far.
	Told string
}

// New returns an empty store.
func New(t testing.TB) *Store { return &Store{T: t, Root: home.Root(t.TempDir())} }

// Check fails the test on an error.
func (s *Store) Check(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

// Options returns the options that a command would use.
func (s *Store) Options() review.Options {
	set, err := settings.Load(s.Root)
	s.Check(err)
	return review.Options{Root: s.Root, Settings: set, By: s.By, Notify: func(notice words.Text) { s.Told += notice.En + "\n" }}
}

// Set changes settings, given as KEY=VALUE.
func (s *Store) Set(assignments ...string) {
	layer, err := settings.Parse(assignments)
	s.Check(errors.Join(err, s.Root.Create()))
	s.Check(settings.Set(s.Root, layer))
}

// Try runs a change.
func (s *Store) Try(change func(*review.Tx) error) error { return review.Update(s.Options(), change) }

// Do runs a change that must work.
func (s *Store) Do(change func(*review.Tx) error) {
	s.T.Helper()
	s.Check(s.Try(change))
}

// Get returns what query reads from the up-to-date store.
func Get[T any](s *Store, query func(*review.View) T) (result T) {
	s.T.Helper()
	s.Check(review.Read(s.Options(), func(v *review.View) error {
		result = query(v)
		return nil
	}))
	return result
}

// Skill returns what main has under a name.
func (s *Store) Skill(name string) *store.Skill {
	s.T.Helper()
	return Get(s, func(v *review.View) *store.Skill { return v.Skill(name) })
}

// Waiting returns the proposal under a name, or nil.
func (s *Store) Waiting(name string) *store.Proposal {
	s.T.Helper()
	return Get(s, func(v *review.View) *store.Proposal { return v.Waiting(name) })
}

// Proposed returns the SKILL.md that waits under a name, or "".
func (s *Store) Proposed(name string) string {
	s.T.Helper()
	return Get(s, func(v *review.View) string {
		if p := v.Waiting(name); p != nil {
			return string(v.MainText(p.Tree))
		}
		return ""
	})
}

// Digest returns what a project's agents are told.
func (s *Store) Digest(project string) string {
	s.T.Helper()
	return Get(s, func(v *review.View) string {
		digest, err := v.Digest(project)
		s.Check(err)
		return digest.Text(settings.MaxPromptBudget)
	})
}

// ThreeParts is a body whose three words can be edited without a conflict.
const ThreeParts = "one\n\n.\n\n.\n\ntwo\n\n.\n\n.\n\nthree"

// Text returns a small valid SKILL.md.
func Text(name, body string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: Use when the task is about %[1]s.\n---\n\n%s\n", name, body)
}

// Submission is a skill with a body, and other files given as path and content.
func Submission(name, body string, files ...string) review.Submission {
	folder := skill.Folder{skill.MainFile: {Data: []byte(Text(name, body))}}
	for i := 0; i < len(files); i += 2 {
		folder[files[i]] = skill.File{Data: []byte(files[i+1])}
	}
	return review.Submission{Target: review.Target{Name: name}, Folder: folder}
}

// Add makes a skill live and reviewed.
func (s *Store) Add(name, body string, files ...string) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) error { return tx.SubmitAndApprove(Submission(name, body, files...)) })
}

// Propose makes a skill or an edit wait.
func (s *Store) Propose(name, body string) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) error {
		_, err := tx.Submit(Submission(name, body))
		return err
	})
}

// TryApprove approves whatever waits under a name.
func (s *Store) TryApprove(name string) error {
	return s.Try(func(tx *review.Tx) error { return tx.Approve(name, "", repo.Markers) })
}

// ApproveAsShown approves as a person does who has just read the proposal.
func (s *Store) ApproveAsShown(name string) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) error { return tx.Approve(name, tx.Token(tx.Waiting(name)), repo.Markers) })
}

// Edit replaces a word in a skill's SKILL.md by hand, and approves that.
func (s *Store) Edit(name, old, now string) {
	s.T.Helper()
	s.Replace("skills/"+name+"/SKILL.md", old, now)
	s.Check(s.TryApprove(name))
}

// Forget forgets a skill.
func (s *Store) Forget(name string) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) error { return tx.Forget(review.Target{Name: name}, "") })
}

// Restore restores by name or signature.
func (s *Store) Restore(name string) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) error { return tx.Restore(name, "") })
}

// Path names a file under the root.
func (s *Store) Path(file string) string { return s.Root.Path(filepath.FromSlash(file)) }

// Write creates a file under the root.
func (s *Store) Write(file, content string) {
	s.T.Helper()
	s.Check(errors.Join(os.MkdirAll(filepath.Dir(s.Path(file)), 0o755), os.WriteFile(s.Path(file), []byte(content), 0o644)))
}

// Read returns a file under the root, or "".
func (s *Store) Read(file string) string {
	data, _ := os.ReadFile(s.Path(file))
	return string(data)
}

// Live returns a skill's SKILL.md as hosts would read it, or "".
func (s *Store) Live(name string) string { return s.Read("skills/" + name + "/SKILL.md") }

// Replace changes a word in a file under the root.
func (s *Store) Replace(file, old, now string) {
	s.T.Helper()
	Contains(s.T, file, s.Read(file), old)
	s.Write(file, strings.Replace(s.Read(file), old, now, 1))
}

// Link makes a symbolic link under the root, or skips the test where that is not allowed.
func (s *Store) Link(file, target string) {
	if err := os.Symlink(target, s.Path(file)); err != nil {
		s.T.Skip(err)
	}
}

// Git runs git in a folder, and returns what it printed.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// Git runs git on the store, once that is up to date.
func (s *Store) Git(args ...string) string {
	s.T.Helper()
	s.Skill("")
	return Git(s.T, s.Root.Repo(), args...)
}

// Objects returns the content of every object in the store.
func (s *Store) Objects() string { return s.Git("cat-file", "--batch-all-objects", "--batch") }

// Everything returns every object, and the name and content of every file under the root.
func (s *Store) Everything() string {
	all := s.Objects()
	s.Check(filepath.WalkDir(string(s.Root), func(path string, entry fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		all += "\n" + entry.Name() + "\n" + string(data)
		return err
	}))
	return all
}

// CommitWithGit changes a branch as a person with a clone would. files are paths and contents; "" removes one, and "-> TARGET" is a link.
func CommitWithGit(t testing.TB, gitDir, branch string, files ...string) {
	t.Helper()
	stream := fmt.Sprintf("commit refs/heads/%s\ncommitter bea <bea@example.com> %d +0000\ndata 6\nChange\n", branch, time.Now().Unix())
	if Git(t, gitDir, "for-each-ref", "refs/heads/"+branch) != "" {
		stream += "from refs/heads/" + branch + "^0\n"
	}
	for i := 0; i < len(files); i += 2 {
		if files[i+1] == "" {
			stream += "D " + files[i] + "\n"
		} else if target, isLink := strings.CutPrefix(files[i+1], "-> "); isLink {
			stream += fmt.Sprintf("M 120000 inline %s\ndata %d\n%s\n", files[i], len(target), target)
		} else {
			stream += fmt.Sprintf("M 100644 inline %s\ndata %d\n%s\n", files[i], len(files[i+1]), files[i+1])
		}
	}
	cmd := exec.Command("git", "-c", "core.protectNTFS=false", "fast-import", "--quiet")
	cmd.Dir, cmd.Stdin = gitDir, strings.NewReader(stream)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// Team returns an empty remote and two stores that have joined it.
func Team(t testing.TB) (remote string, ann, bea *Store) {
	remote, ann, bea = t.TempDir(), New(t), New(t)
	Git(t, remote, "init", "-q", "--bare", "-b", "main")
	for _, s := range []*Store{ann, bea} {
		s.Join("", remote)
	}
	return remote, ann, bea
}

// Join adds a team's remote.
func (s *Store) Join(name, url string) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) error {
		_, err := tx.Join(name, url)
		return err
	})
}

// Share marks skills for the team.
func (s *Store) Share(names ...string) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) error { return tx.Share(names, "") })
}

// TrySync returns a line for each change, such as "pull deploy update".
func (s *Store) TrySync(mode team.Mode) (changes string, err error) {
	report, err := review.Sync(s.Options(), mode)
	if report != nil {
		for _, m := range report.Changes {
			changes += strings.Join(strings.Fields(fmt.Sprint(m.Direction, " ", m.Name, " ", m.Change, " ", m.Reason, " ", words.Clauses(m.LeftOut...))), " ") + "\n"
		}
	}
	return changes, err
}

// Sync is a plain sync that must work.
func (s *Store) Sync() string {
	s.T.Helper()
	changes, err := s.TrySync(team.Mode{})
	s.Check(err)
	return changes
}

// Turn is shell commands, each followed by its error or by "".
type Turn []string

// Turns that teach a lesson.
var (
	WrongTarget = Turn{"make test", "make: *** No rule to make target 'test'.  Stop.", "make check", ""}
	WrongPython = Turn{"python a.py", "bash: python: command not found", "python3 a.py", ""}
	NewPackage  = Turn{"node build.js", "Error: Cannot find module 'left-padder'", "npm install left-padder", "", "node build.js", ""} // held for review
)

// The names of their skills.
const (
	WrongTargetSkill = "run-make-check-not-make-test"
	WrongPythonSkill = "run-python3-not-python"
	NewPackageSkill  = "run-npm-install-left-padder-before-node-build-js"
)

var clock atomic.Int64

// Play puts a turn into the spool as that many new sessions of a project, as hooks would.
func (s *Store) Play(sessions int, projectID string, turn Turn) {
	s.T.Helper()
	s.PlayIn(sessions, project.Project{ID: projectID}, turn)
}

// PlayIn is Play in a checkout.
func (s *Store) PlayIn(sessions int, p project.Project, turn Turn) {
	s.T.Helper()
	observer := skillgen.Observer{Project: p, MaxErrorChars: settings.Defaults().MaxErrorChars}
	for range sessions {
		n := clock.Add(1)
		place := event.Place{Host: "claude", Session: fmt.Sprint("s", n), Turn: "1", Time: time.Now().UnixMilli() + n}
		var events []event.Event
		for i := 0; i < len(turn); i += 2 {
			call := event.Call{Place: place, ID: fmt.Sprint(n, "-", i), Tool: "Bash", Command: turn[i], Output: turn[i+1]}
			if call.Output != "" {
				call.Outcome = event.Failed
			}
			events = append(events, observer.Observe(call))
		}
		_, err := spool.Append(s.Root, append(events, event.Event{Place: place, End: true})...)
		s.Check(err)
	}
}

// Contains fails the test unless got holds each part. A part that starts with "!" must be absent.
func Contains(t testing.TB, what string, got any, parts ...string) {
	t.Helper()
	text := fmt.Sprint(got)
	for _, part := range parts {
		if bare, absent := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == absent {
			at := max(strings.Index(text, bare), 0)
			t.Fatalf("%s: want %q; got:\n%.2000s", what, part, text[max(at-300, 0):])
		}
	}
}

// Token is a made-up secret, split so that scanners of this repository pass it.
const Token = "ghp_" + "0123456789abcdefghijABCDEFGHIJ012345"
