package e2e

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

// author is a person who only ever adds text, each piece with a mark of its own.
type author struct {
	*harness.Home
	marks, private []string
}

func (a *author) write(file, mark string) {
	lines := strings.SplitAfter(a.Read(file), "\n")
	at := max(len(lines)-1-len(mark)%3, min(len(lines), 5)) // below the front matter, and not always last
	a.Write(file, strings.Join(lines[:at], "")+mark+"\n"+strings.Join(lines[at:], ""))
	a.marks = append(a.marks, mark)
}

// onDisk is every file and link under the root that is not retro's own.
func (a *author) onDisk() string {
	var all strings.Builder
	_ = filepath.WalkDir(a.Root, func(path string, entry fs.DirEntry, _ error) error {
		if filepath.Dir(path) == a.Root && (entry.Name() == "state" || entry.Name() == "repo.git") {
			return fs.SkipDir
		}
		target, _ := os.Readlink(path)
		all.WriteString(target + "\n" + a.Read(path))
		return nil
	})
	return all.String()
}

func TestEveryByteAPersonWroteIsOnDiskOrInGit(t *testing.T) {
	posixOnly(t)
	const token = "ghp_" + "0123456789abcdefghijABCDEFGHIJ"
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 12))
			team := []*author{{Home: harness.NewHome(t, "ann")}, {Home: harness.NewHome(t, "bea")}}
			remote, names := bareRemote(team[0].Home), []string{"s0", "s1"}
			join(remote, team[0].Home, team[1].Home)
			for _, name := range names {
				team[0].AddSkill(name, threeParts, "--share")
			}
			syncAll(team[0].Home, team[1].Home)
			pick := func(from ...string) string { return from[random.IntN(len(from))] }
			kills := 0
			for step := range 150 {
				a, name, mark := team[random.IntN(2)], pick(names...), fmt.Sprintf("mark-%d-%s;", step, pick("a", "bb", "ccc"))
				dir := filepath.Join(a.Root, "skills", name)
				op := random.IntN(20)
				switch isThere := a.Live(name) != ""; {
				case op < 5 && isThere:
					a.write(filepath.Join(dir, pick("SKILL.md", "SKILL.md", "notes.md", "refs/a.md")), mark)
				case op < 7 && isThere:
					a.write(filepath.Join(dir, pick(".env", ".git/HEAD", "node_modules/x/index.js", "refs/.a.md.swp")), mark)
					a.private = append(a.private, mark)
				case op == 7 && isThere:
					a.write(filepath.Join(dir, pick("notes.md", "key.txt")), fmt.Sprintf("%s%06d", token, step))
				case op == 8 && isThere:
					if os.Symlink(mark, filepath.Join(dir, pick("link", "more"))) == nil {
						a.marks = append(a.marks, mark)
					}
				default:
					args := strings.Fields(strings.ReplaceAll(pick("sync", "sync", "sync", "sync", "review approve N", "review approve N", "review approve N --theirs",
						"review approve N --ours", "review reject N", "forget N", "forget N --team", "restore N", "restore --all", "share N", "scope N global", "doctor --fix"), "N", name))
					limit := time.Minute
					if random.IntN(2) == 0 {
						limit = map[bool]time.Duration{true: 120 * time.Millisecond, false: 25 * time.Millisecond}[args[0] == "sync"]
					}
					if killWithin(a.Home, random, limit, args...) {
						kills++
					}
				}
			}
			for _, a := range team {
				a.Retro("learn")
				inGit := a.Git("log", "-p", "--text", "-m", "main", "drafts")
				contains(t, "the disk and git", a.onDisk()+inGit, a.marks...)
				everSent := inGit + a.Run("git", "--git-dir", remote, "cat-file", "--batch-all-objects", "--batch")
				for _, mark := range append(a.private, token) {
					contains(t, "git", everSent, "!"+mark)
				}
				a.Fsck()
			}
			if kills == 0 || len(team[0].marks) < 10 {
				t.Errorf("the run had %d kills and %d marks", kills, len(team[0].marks))
			}
		})
	}
}

// With one person and no remote there is nothing to merge, so any merge is one against a stale base.
func TestAnEditAfterAKillIsTakenAsItWasMade(t *testing.T) {
	posixOnly(t)
	t.Parallel()
	h, random := harness.NewHome(t, "ann"), rand.New(rand.NewPCG(1, 12))
	h.AddSkill("s", threeParts)
	file, reviewed := filepath.Join(h.Root, "skills", "s", "SKILL.md"), h.Live("s")
	kills, usualTime := 0, 50*time.Millisecond
	for round := range 60 {
		h.Write(file, fmt.Sprintln(reviewed+"first", round))
		// One only reads the folder, and the other writes it too.
		command := [][]string{{"learn"}, {"review", "reject", "s"}}[round%2]
		if killWithin(h, random, 2*usualTime, command...) {
			kills++
		}
		if isLevel := strings.TrimSpace(h.Git("show", "main:skills/s/SKILL.md")) == strings.TrimSpace(h.Live("s")); !isLevel {
			h.Retro("learn")
		}
		edit := fmt.Sprintln(reviewed+"second", round)
		h.Write(file, edit)
		began := time.Now()
		h.Retro("learn")
		if usualTime = time.Since(began); h.Live("s") != edit {
			t.Fatalf("after %q was killed, the edit became:\n%s", command, h.Live("s"))
		}
	}
	if kills == 0 {
		t.Error("nothing was killed")
	}
}

func TestAlikeSkillsStayApart(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	add := func(dir, target string) string {
		h.Write(dir+"/deploy/SKILL.md", harness.Skill("deploy", "Run the tests first.\n\nRun `make "+target+"`.\n\nWatch the dashboard for five minutes."))
		defer h.Retro("review", "approve", "--all")
		return h.Retro("add", dir)
	}
	for _, project := range []string{"shop", "billing"} {
		h.Run("git", "init", "-q", project)
		contains(t, project, add(project+"/.claude/skills", project), "!edit")
		h.Run("rm", "-r", project+"/.claude")
	}
	contains(t, "each project's", h.Live("deploy")+"|"+h.Live("deploy-billing"), "make shop", "make billing")

	h.Retro("forget", "deploy")
	add("a", "one")
	contains(t, "side by side", add("b", "two"), "deploy-b: proposed")
	h.Run("rm", "-r", "a")
	contains(t, "in the first one's stead", add("c", "three"), "deploy: edit proposed")
}
