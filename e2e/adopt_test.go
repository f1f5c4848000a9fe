package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
	"github.com/retro/retro/internal/files"
)

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func TestEachHostListsAnAdoptedSkillOnce(t *testing.T) {
	h := harness.NewHome(t, "ann")
	hosts := []*harness.Host{h.DSH(), h.Claude(), h.Codex(false)}
	for folder, name := range map[string]string{
		".claude/skills/zq-claude": "zq-claude", ".codex/skills/ops/zq-codex": "zq-codex", ".dsh/skills/zq-dsh": "zq-dsh", ".agents/skills/zq-shared": "zq-shared",
		".claude/skills/zq-all": "zq-all", ".codex/skills/zq-all": "zq-all", ".agents/skills/zq-all": "zq-all", ".dsh/skills/zq-all": "zq-all",
		".claude/skills/zq-folder": "zq-named",
	} {
		h.Write(filepath.Join(h.Dir, folder, "SKILL.md"), "---\nname: "+name+"\ndescription: Use when it is time.\n---\nDo it.\n")
	}
	// Claude Code calls a skill by its folder.
	own := map[string]string{"claude": "zq-all zq-claude zq-folder", "codex": "zq-all zq-codex zq-shared", "dsh": "zq-all zq-dsh zq-shared"}
	const common = "zq-all zq-claude zq-codex zq-dsh zq-shared "
	every := map[string]string{"claude": common + "zq-folder", "codex": common + "zq-named", "dsh": common + "zq-named"}
	entry := regexp.MustCompile("(?m)^\\s*- `?(zq-[a-z]+)")
	expect := func(when string, wanted map[string]string) {
		t.Helper()
		for _, host := range hosts {
			_, requests := host.Turn("", "Hello")
			times := map[string]int{}
			for _, match := range entry.FindAllStringSubmatch(requests[0], -1) {
				times[match[1]]++
			}
			once := map[string]int{}
			for name := range strings.FieldsSeq(wanted[host.Name]) {
				once[name] = 1
			}
			if fmt.Sprint(times) != fmt.Sprint(once) {
				t.Errorf("%s, %s lists %v, not %v", when, host.Name, times, once)
			}
		}
	}
	contains(t, "adopt", h.Retro("adopt"), "zq-codex: adopted", "!refused", "!left alone")
	expect("with no host connected", own)
	h.Retro("install", "dsh", "claude", "codex")
	expect("once connected", every)
	contains(t, "adopting again", h.Retro("adopt"), "one of Codex's own", "!: adopted")
	h.Retro("uninstall")
	if err := os.RemoveAll(h.Root); err != nil {
		t.Fatal(err)
	}
	expect("after uninstalling", own)
}

func TestAKilledAdoptionLosesNothingAndCarriesOn(t *testing.T) {
	posixOnly(t)
	for _, disk := range []string{"same", "other"} {
		t.Run(disk, func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t, "ann")
			if disk == "other" {
				h.Root = filepath.Join(onAnotherFileSystem(t, h.Dir), "retro")
				h.Env = append(h.Env, "RETRO_HOME="+h.Root)
			}
			random := rand.New(rand.NewPCG(5, 6))
			for round := range 6 {
				adoptUnderKills(h, random, fmt.Sprint("round", round))
			}
			contains(t, "git", h.Git("log", "--all", "-p"), "TRACKED", "!LOCAL")
			h.Fsck()
		})
	}
}

func onAnotherFileSystem(t *testing.T, than string) string {
	dir, err := os.MkdirTemp("/dev/shm", "retro")
	if err != nil {
		t.Skip("needs a second file system")
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	if os.Link(filepath.Join(than, ".gitconfig"), filepath.Join(dir, "probe")) == nil {
		t.Skip("needs a second file system")
	}
	return dir
}

func adoptUnderKills(h *harness.Home, random *rand.Rand, round string) {
	skills, written := filepath.Join(h.Dir, ".claude", "skills"), map[string]string{}
	h.Write(filepath.Join(skills, ".gitignore"), "*.private\n")
	var names []string
	for i := range 4 {
		name := fmt.Sprint(round, "-", i)
		names, written[name+"/SKILL.md"], written[name+"/docs/more.md"] = append(names, name), harness.Skill(name, "TRACKED"), "TRACKED "+name
		for _, local := range []string{".env", "docs/a.private", "node_modules/a/index.js", "node_modules/b/index.js", ".git/HEAD"} {
			written[name+"/"+local] = "LOCAL " + name + local
		}
	}
	for path, content := range written {
		h.Write(filepath.Join(skills, path), content)
	}
	allLieIn := func(when string, prefixes ...string) {
	nextFile:
		for path, content := range written {
			for _, prefix := range prefixes {
				if h.Read(prefix+path) == content {
					continue nextFile
				}
			}
			h.T.Fatalf("%s, %s is lost", when, path)
		}
	}
	interrupted := func(args ...string) {
		for limit := 6 * time.Millisecond; killWithin(h, random, limit, args...); limit += limit / 12 {
			allLieIn("after a kill", skills+"/", skills+"/.retro-moving/original-", h.Root+"/skills/")
			if random.IntN(4) == 0 {
				h.Retro("learn") // any command may come between
			}
		}
	}
	expectLinks := func(wanted bool) {
		for _, name := range names {
			if isLink(filepath.Join(skills, name)) != wanted || files.Exists(filepath.Join(skills, ".retro-moving")) {
				h.T.Fatalf("%s: want a link: %v, and nothing half moved", name, wanted)
			}
		}
	}
	interrupted("adopt")
	allLieIn("once adopted", skills+"/")
	expectLinks(true)
	contains(h.T, "skills", h.Retro("skills"), round, "!unreviewed")
	interrupted("uninstall")
	allLieIn("once put back", skills+"/")
	expectLinks(false)
	if err := os.RemoveAll(skills); err != nil {
		h.T.Fatal(err)
	}
}

func TestCodexListsASkillWithinAnotherOnce(t *testing.T) {
	h := harness.NewHome(t, "ann")
	codex := h.Codex(false)
	for _, folder := range strings.Fields(".claude/skills/suite .claude/skills/suite/zq-browse .claude/skills/zq-browse .claude/skills/kit .claude/skills/kit/zq-lint .codex/skills/zq-lint") {
		h.Write(filepath.Join(h.Dir, folder, "SKILL.md"), harness.Skill(filepath.Base(folder), "Do it."))
	}
	h.Retro("install", "claude", "codex")
	h.Retro("adopt")
	_, requests := codex.Turn("", "Hello")
	for _, name := range []string{"suite", "zq-browse", "zq-lint"} {
		if times := strings.Count(requests[0], "- "+name+": "); times != 1 {
			t.Errorf("%s is listed %d times", name, times)
		}
	}
	said, _, _ := h.Try("", "retro", "doctor")
	contains(t, "doctor", strings.Join(strings.Fields(said), " "), "kit: not linked", "zq-lint within it", "within suite")
}
