package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

// killWithin starts retro and kills it at a random moment. It reports whether the kill came first.
func killWithin(h *harness.Home, random *rand.Rand, limit time.Duration, args ...string) bool {
	cmd := h.Command("retro", args...)
	if err := cmd.Start(); err != nil {
		h.T.Fatal(err)
	}
	timer := time.AfterFunc(time.Duration(random.Int64N(int64(limit))), func() { _ = cmd.Process.Kill() })
	defer timer.Stop()
	return cmd.Wait() != nil && !cmd.ProcessState.Exited()
}

func posixOnly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals and a POSIX shell")
	}
}

func TestEveryEventCountsOnceWhileLearnersAreKilled(t *testing.T) {
	posixOnly(t)
	h, kills := harness.NewHome(t, "ann"), 60
	if os.Getenv("RETRO_TOOLS") != "" {
		kills = 1000
	}
	var acknowledged atomic.Int64
	var stop atomic.Bool
	var writers sync.WaitGroup
	for w := range 8 {
		writers.Go(func() {
			for turn := 0; !stop.Load(); turn++ {
				for _, payload := range harness.Payloads(fmt.Sprint("s", w, "-", turn/10), h.Project, turn, failAndMend) {
					if _, stderr, err := h.Try(payload, "retro", "hook", "claude"); err != nil {
						t.Error(err, stderr)
					}
				}
				acknowledged.Add(1)
				time.Sleep(400 * time.Millisecond)
			}
		})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for limit := 40 * time.Millisecond; kills > 0; {
		// The window follows the learner's speed, so that kills land in every phase of its work.
		if killWithin(h, random, limit, "learn") {
			kills, limit = kills-1, min(limit+limit/50, 80*time.Millisecond)
		} else {
			limit -= limit / 8
		}
	}
	stop.Store(true)
	writers.Wait()
	turns, status, pitfalls := int(acknowledged.Load()), harness.JSON[counts](h, "show"), harness.JSON[[]pitfall](h, "pitfalls")
	if status.Calls != 2*turns || status.Failures != turns || len(pitfalls) != 1 || pitfalls[0].Count != turns {
		t.Errorf("%d turns were acknowledged; got %+v and %+v", turns, status, pitfalls)
	}
	h.Fsck()
}

func TestTheNextCommandCarriesOnAfterAKill(t *testing.T) {
	posixOnly(t)
	t.Parallel()
	h, random := harness.NewHome(t, "ann"), rand.New(rand.NewPCG(3, 4))
	remote := bareRemote(h)
	join(remote, h)
	const parts = 12
	neverHalf := func() {
		dirs, _ := filepath.Glob(filepath.Join(h.Root, "skills", "big*"))
		for _, dir := range dirs {
			if entries, _ := os.ReadDir(dir); len(entries) != parts+1 {
				t.Fatalf("%s shows %d files", dir, len(entries))
			}
		}
	}
	// interrupted kills a command again and again, later each time, until it gets through.
	interrupted := func(args ...string) {
		for limit := 6 * time.Millisecond; killWithin(h, random, limit, args...); limit += limit / 6 {
			neverHalf()
		}
		h.Retro("learn")
	}
	for round := range 4 {
		name := fmt.Sprint("big", round)
		h.Write(name+"/SKILL.md", harness.Skill(name, "WORDS-"+name))
		for i := range parts {
			h.Write(fmt.Sprintf("%s/part%d.md", name, i), "Text.")
		}
		h.Write("log.jsonl", harness.Transcript(name, h.Project, time.Now(), failAndMend))
		interrupted("import", "log.jsonl")
		interrupted("add", name)
		interrupted("review", "approve", name, "--share")
		contains(t, "approved", h.Live(name), "WORDS")
		if round%2 == 0 {
			interrupted("sync")
			contains(t, "synced", h.Run("git", "--git-dir", remote, "ls-tree", "-r", "HEAD"), name)
		}
		interrupted("forget", name)
		if round%2 == 1 {
			interrupted("forget", name, "--purge", "--yes")
			contains(t, "purged", h.Git("cat-file", "--batch-all-objects", "--batch"), "!WORDS-"+name)
		}
		if h.Live(name) != "" || harness.JSON[counts](h, "show").Failures != round+1 {
			t.Fatalf("round %d:\n%s%s", round, h.Retro("show"), h.Retro("log"))
		}
		h.Fsck()
	}
	contains(t, "history", h.Retro("log", "--json"), "!hand edit")
}

func TestBesideTheUsersOwnGit(t *testing.T) {
	posixOnly(t)
	t.Parallel()
	h := harness.NewHome(t, "ann")
	h.Retro("learn")
	var theirs sync.WaitGroup
	var stop atomic.Bool
	var commits atomic.Int64
	theirs.Go(func() {
		for !stop.Load() {
			script := `export GIT_DIR="$1"; git gc -q; old=$(git rev-parse main); git update-ref refs/heads/main $(git commit-tree -p $old -m theirs $old^{tree}) $old`
			if _, _, err := h.Try("", "sh", "-c", script, "sh", filepath.Join(h.Root, "repo.git")); err == nil {
				commits.Add(1)
			}
		}
	})
	const lessons = 40
	for i := range lessons {
		h.Retro("capture", fmt.Sprint("This is lesson number ", i))
	}
	stop.Store(true)
	theirs.Wait()
	if got := strings.Count(h.Git("log", "--format=%s", "main"), "theirs"); got != int(commits.Load()) || len(harness.JSON[[]skill](h, "skills")) != lessons {
		t.Errorf("%d of their %d commits are left, and these skills:\n%s", got, commits.Load(), h.Retro("skills"))
	}
	h.Fsck()
}

// The root is a small tmpfs in a mount namespace of the test's own.
func TestOnAFullOrReadOnlyDisk(t *testing.T) {
	posixOnly(t)
	h := harness.NewHome(t, "ann")
	if _, _, err := h.Try("", "sh", "-c", "unshare -rm mount -t tmpfs none ."); err != nil {
		t.Skip("this system gives a test no mount namespace")
	}
	h.Write("prompt.json", `{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Fix it"}`)
	h.Write("write.json", `{"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Write"}`)
	h.Write("failure.json", harness.Payloads("s", h.Project, 0, failAndMend)[0])
	out := h.Run("unshare", "-rm", "sh", "-c", `exec 2>&1; mkdir disk && mount -t tmpfs -o size=2m none disk && export RETRO_HOME=$PWD/disk
		retro conventions init && retro set guard=true && retro hook claude <prompt.json >/dev/null
		cat /dev/zero >disk/filler 2>/dev/null
		said=$(retro hook claude <failure.json); echo "full: hook said [$said] $?"; retro capture one more lesson
		rm disk/filler; mount -o remount,ro disk
		said=$(retro hook claude <write.json); echo "read-only: hook said [$said] $?"; retro capture one more lesson
		mount -o remount,rw disk; retro capture one more lesson && retro git fsck --strict && echo sound`)
	contains(t, "the run", out, "full: hook said [] 0", "no space left on device", "read-only: hook said [] 0", "read-only file system", "one-more-lesson is live", "sound")
}

func TestResultsDoNotDependOnBatches(t *testing.T) {
	t.Parallel()
	turns := [][]harness.Call{
		failAndMend, harness.ParseTurn("@Edit\n$ gofmt -w .\n$ go test ./...\nok"), harness.ParseTurn("@Read\n@Edit\n$ gofmt -w .\n" + harness.WrongTarget + "\n$ go test ./..."),
		harness.ParseTurn("$ npm run lint\n! 127 sh: 1: eslint: not found\n$ npm ci\n$ npm run lint"), harness.ParseTurn("$ cat a\n! 1 cat: a: No such file or directory\n@Read"),
	}
	random := rand.New(rand.NewPCG(5, 6))
	whole, grown, live := harness.NewHome(t, "ann"), harness.NewHome(t, "ann"), harness.NewHome(t, "ann")
	const dir = "/work/app"
	for n := range 6 {
		id := fmt.Sprint("s", n)
		session := [][]harness.Call{turns[random.IntN(len(turns))], turns[2], turns[random.IntN(len(turns))]}
		transcript := harness.Transcript(id, dir, time.Now(), session...)
		for _, h := range []*harness.Home{whole, live} {
			h.Write("logs/"+id, transcript)
		}
		for cut := 0; cut < len(transcript); grown.Retro("import", "logs") {
			cut = min(cut+400+random.IntN(2000), len(transcript))
			grown.Write("logs/"+id, transcript[:cut])
		}
		for turn, calls := range session {
			for _, payload := range harness.Payloads(id, dir, turn, calls) {
				if _, _, err := live.Try(payload, "retro", "hook", "claude"); err != nil || random.IntN(3) == 0 {
					live.Retro("learn")
				}
			}
		}
		if _, _, err := live.Try(`{"hook_event_name": "Stop", "session_id": "`+id+`"}`, "retro", "hook", "claude"); err != nil {
			t.Fatal(err)
		}
	}
	state := func(h *harness.Home) string {
		h.Retro("import", "logs")
		return fmt.Sprint(harness.JSON[[]pitfall](h, "pitfalls"), h.Retro("flows"), h.Retro("digest", "--project", dir), harness.JSON[[]skill](h, "skills"), harness.JSON[counts](h, "show"))
	}
	if states := slices.Compact([]string{state(whole), state(grown), state(live)}); len(states) != 1 || !strings.Contains(states[0], "after-edits") {
		t.Errorf("want one result with a routine; got:\n%s", strings.Join(states, "\n\n"))
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	posixOnly(t)
	h := harness.NewHome(t, "ann")
	// The cap is on the heap; Go reserves far more address space than it uses.
	capped := func(stdin string, args ...string) string {
		stdout, stderr, _ := h.Try(stdin, "sh", append([]string{"-c", `ulimit -d 500000; ulimit -t 20; exec retro "$@"`, "sh"}, args...)...)
		contains(t, args[0], stderr, "!out of memory", "!goroutine")
		return stdout + stderr
	}
	failure := func(size int) string {
		return harness.Payloads("s", h.Project, size, []harness.Call{{Command: "make " + strings.Repeat("$(a ", size>>8), Exit: 1, Output: strings.Repeat("error x\n", size/9)}})[0]
	}
	if out := capped(failure(12<<20), "hook", "claude") + capped(failure(40<<20), "hook", "claude") + capped(strings.Repeat("[", 30<<20), "hook", "claude"); out != "" {
		t.Errorf("a hook printed %q", out)
	}
	if spool := h.Read(filepath.Join(h.Root, "state", "spool", "incoming.jsonl")); spool == "" || len(spool) > 5000 {
		t.Errorf("a huge error made a record of %d bytes", len(spool))
	}
	contains(t, "the log", h.Read(filepath.Join(h.Root, "state", "log")), "limit of 32 MB")

	h.Write("long.jsonl", `{"type":"user","sessionId":"s","message":{"content":"`+strings.Repeat("x", 70<<20)+"\"}}\n"+harness.Transcript("t", h.Project, time.Now(), failAndMend))
	contains(t, "a long line", capped("", "import", "long.jsonl"), "learned from 2 calls", "limit of 64 MB")

	h.Write("deep/SKILL.md", "---\nname: deep\ndescription: d\nx: "+strings.Repeat("[", 5000)+strings.Repeat("]", 5000)+"\n---\n")
	h.Write("large/SKILL.md", harness.Skill("large", strings.Repeat("x", 11<<20)))
	h.Write("many/SKILL.md", harness.Skill("many", ""))
	for i := range 1000 {
		h.Write(fmt.Sprint("many/", i), "")
	}
	contains(t, "skills", capped("", "add", "deep", "large", "many"), "deeper than the limit of 32", "limit of 10 MB", "limit of 1000 files")
}
