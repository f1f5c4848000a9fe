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
)

var everyHost = map[string]func(*harness.Home) *harness.Host{
	"dsh": (*harness.Home).DSH, "claude": (*harness.Home).Claude, "codex": func(h *harness.Home) *harness.Host { return h.Codex(false) },
	"opencode": (*harness.Home).OpenCode,
}

const exportedLesson = "Seed the shop before its tests."

func exportASkillAndALesson(h *harness.Home) {
	h.AddSkill("release-steps", "Tag it with the lighthouse.")
	h.Retro("scope", "release-steps", ".")
	h.Retro("capture", exportedLesson, "--project", ".", "--name", "seed-first")
	h.Retro("export")
}

func toldOnce(t *testing.T, what, request string, times int) {
	t.Helper()
	listings := regexp.MustCompile("- `?release-steps`?[: ]|  <name>release-steps<").FindAllString(request, -1)
	if lesson, skill := strings.Count(request, exportedLesson), len(listings); lesson != times || skill != 1 {
		t.Errorf("%s: the lesson is told %d times, and the skill is listed %d times", what, lesson, skill)
	}
}

func TestHostsLoadAnExportWithoutRetro(t *testing.T) {
	for name, prepare := range everyHost {
		t.Run(name, func(t *testing.T) {
			ann, bea := harness.NewHome(t, "ann"), harness.NewHome(t, "bea")
			host := prepare(bea)
			exportASkillAndALesson(ann)
			ann.Run("git", "add", "-A")
			ann.Run("git", "commit", "-qm", "Export")
			bea.Project = filepath.Join(bea.Dir, "clone")
			ann.Run("git", "clone", "-q", ".", bea.Project)

			load := map[string]harness.Step{
				"dsh":      {Tool: "skill", Args: object{"name": "release-steps"}},
				"opencode": {Tool: "skill", Args: object{"name": "release-steps"}},
				"claude":   {Tool: "Skill", Args: object{"skill": "release-steps"}},
			}
			var requests []string
			if step, hasTool := load[name]; hasTool {
				_, requests = host.Turn("", "Release it", step)
			} else {
				_, requests = host.Turn("", "Release it with $release-steps")
			}
			toldOnce(t, "the first request", requests[0], 1)
			contains(t, "the loaded skill", last(requests), "Tag it with the lighthouse.")
			if _, err := os.Stat(bea.Root); err == nil {
				t.Error("retro ran on the teammate's machine")
			}
		})
	}
}

func TestHostsAreToldAnExportOnce(t *testing.T) {
	for name, prepare := range everyHost {
		t.Run(name, func(t *testing.T) {
			h := harness.NewHome(t, "ann")
			host := prepare(h)
			h.Retro("install", name)
			run := host.Turn
			if name == "dsh" { // one server for all sessions, which must not keep an old catalog
				run = host.Web().Turn
			}
			first := func() string {
				_, requests := run("", "Hello")
				return requests[0]
			}
			exportASkillAndALesson(h)
			toldOnce(t, "with AGENTS.md", first(), 1)
			h.Write("CLAUDE.local.md", "Be brief.\n")
			h.Write("AGENTS.override.md", "Be brief.\n")
			toldOnce(t, "with pages that some hosts read in its place", first(), 1)
			h.Write("CLAUDE.md", "@AGENTS.md\n")
			toldOnce(t, "with an import", first(), 1)

			h.Run("rm", "AGENTS.md")
			if request := first(); name == "dsh" || name == "opencode" {
				toldOnce(t, "in the digest and the catalog again", request, 2)
			} else {
				toldOnce(t, "in the digest again", request, 1)
			}

			copied := ".agents/skills/release-steps/SKILL.md"
			h.Write(copied, h.Read(copied)+"Then announce it.\n")
			first()
			harness.Eventually(t, "the edit to be proposed", func() bool { return strings.Contains(h.Git("log", "-p", "drafts"), "Then announce it.") })
		})
	}
}

func TestAKilledExportLosesNothingAndIsNoEdit(t *testing.T) {
	posixOnly(t)
	t.Parallel()
	h, random := harness.NewHome(t, "ann"), rand.New(rand.NewPCG(5, 6))
	const own, parts = "Our own rules.\n", 60
	h.Write("AGENTS.md", own)
	// exports kills the command again and again, later each time, until it gets through.
	exports := func() {
		for limit := 6 * time.Millisecond; killWithin(h, random, limit, "export"); limit += limit / 20 {
			if page := h.Read("AGENTS.md"); !strings.HasPrefix(page, own) || strings.Count(page, "retro:begin") != strings.Count(page, "retro:end") {
				t.Fatalf("AGENTS.md holds %q", page)
			}
		}
		h.Retro("export", "--check")
		contains(t, "the drafts", h.Git("log", "-p", "drafts"), "!checkoutEdit")
		contains(t, "the checkout", h.Run("find", ".", "-not", "-path", "./.git/*"), "!.retro-tmp")
	}
	h.AddSkill("big", "Text.")
	h.Retro("scope", "big", ".")
	for round := range 4 {
		for i := range parts {
			h.Write(filepath.Join(h.Root, "skills", "big", fmt.Sprintf("part%d.md", i)), fmt.Sprint("Round ", round))
		}
		h.Retro("review", "approve", "big")
		h.Retro("capture", fmt.Sprint("Lesson of round ", round), "--project", ".", "--name", "lesson")
		exports()
		contains(t, "the export", h.Read(".claude/skills/big/part59.md")+h.Read("AGENTS.md"), fmt.Sprint("Round ", round), fmt.Sprint("of round ", round))
		if round%2 == 1 {
			h.Retro("forget", "big")
			h.Retro("forget", "lesson")
			exports()
			if left := h.Run("find", ".", "-path", "./.git", "-prune", "-o", "-not", "-type", "d", "-print"); strings.Contains(left, "big") || h.Read("AGENTS.md") != own {
				t.Fatalf("this is left:\n%s%s", left, h.Read("AGENTS.md"))
			}
			h.Retro("restore", "big")
		}
	}
	h.Fsck()
}
