package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

// copying times cp -r to a new place, since deleting the last round's files would slow this one's writes.
func copying(h *harness.Home, dir string) timed {
	return func(int) time.Duration {
		return clock(h, h.Command("cp", "-r", dir, filepath.Join(h.Dir, harness.NewID())))
	}
}

func BenchmarkExport(b *testing.B) {
	for _, n := range []int{10, 1000} {
		h := harness.NewHome(b, "ann")
		const origin = "example.com/team/app"
		for i := range n {
			h.Write(fmt.Sprintf("skills/skill-%d/SKILL.md", i), strings.Replace(skillText(i), "\n---\n", "\nmetadata: {retro-scope: "+origin+"}\n---\n", 1))
		}
		h.Retro("add", "skills")
		h.Retro("review", "approve", "--all")
		checkout := ""
		first := func(round int) time.Duration {
			checkout = filepath.Join(h.Dir, harness.NewID())
			h.Run("sh", "-c", `git init -q "$1" && git -C "$1" remote add origin "https://$2"`, "sh", checkout, origin)
			took := retro(h, "export", checkout)(round)
			harness.Contains(b, "the copy", h.Read(filepath.Join(checkout, ".agents", "skills", "skill-9", "SKILL.md")), "verify-9")
			return took
		}
		compare(b, fmt.Sprint(n, "/first-vs-cp"), 5, first, copying(h, "skills"))
		check := func(round int) time.Duration { return retro(h, "export", "--check", checkout)(round) }
		compare(b, fmt.Sprint(n, "/check-vs-diff"), 9, check, script(h, "diff -r skills '"+h.Root+"/skills' || true"))
	}
}

func BenchmarkAdopt(b *testing.B) {
	for _, n := range []int{10, 1000} {
		author := harness.NewHome(b, "bea")
		for i := range n {
			author.Write(fmt.Sprintf("skills/skill-%d/SKILL.md", i), skillText(i))
		}
		adopt := func(round int) time.Duration {
			h := harness.NewHome(b, "ann")
			h.Run("sh", "-c", `mkdir ~/.claude && cp -r "$1" ~/.claude`, "sh", filepath.Join(author.Project, "skills"))
			took := retro(h, "adopt")(round)
			harness.Contains(b, "the skill", h.Live("skill-9"), "verify-9")
			return took
		}
		copyAndCommit := func(round int) time.Duration {
			return script(author, fmt.Sprintf("cp -r skills %s && cd %[1]s && git init -q && git add -A && git commit -qm skills", harness.NewID()))(round)
		}
		compare(b, fmt.Sprint(n, "-vs-cp-and-commit"), 5, adopt, copyAndCommit)
	}
}

func BenchmarkFollow(b *testing.B) {
	for _, n := range []int{10, 1000} {
		h, remote, root := harness.NewHome(b, "ann"), "file://"+teamRemote(b, n), ""
		clone := func(int) time.Duration {
			return clock(h, h.Command("git", "clone", "-q", "--depth=1", remote, harness.NewID()))
		}
		follow := func(args ...string) timed {
			return func(round int) time.Duration {
				root = filepath.Join(h.Dir, harness.NewID())
				return retro(h, append([]string{"add", remote, "--root", root}, args...)...)(round)
			}
		}
		compare(b, fmt.Sprint(n, "/one-skill-vs-clone"), 5, follow("--skill", "skill-9"), clone)
		compare(b, fmt.Sprint(n, "/all-vs-clone"), 5, follow(), clone)
		compare(b, fmt.Sprint(n, "/no-change-vs-clone"), 9, func(round int) time.Duration { return retro(h, "sync", "--root", root)(round) }, clone)
	}
}
