// Package bench times each feature through each interface, beside a baseline
// that is interleaved with it in the same run. See docs/performance.md.
package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

// timed returns how long the part of one round that counts took.
type timed func(round int) time.Duration

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func quantile(times []time.Duration, q float64) time.Duration {
	slices.Sort(times)
	return times[int(q*float64(len(times)-1)+0.5)]
}

// compare alternates the two, and reports their medians and the ratio.
func compare(b *testing.B, name string, rounds int, subject, baseline timed) {
	b.Run(name, func(b *testing.B) {
		var own, base []time.Duration
		for round := range rounds {
			own, base = append(own, subject(round)), append(base, baseline(round))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(millis(quantile(own, 0.5)), "ms")
		b.ReportMetric(millis(quantile(base, 0.5)), "baseline-ms")
		b.ReportMetric(float64(quantile(own, 0.5))/float64(quantile(base, 0.5)), "x")
	})
}

func clock(h *harness.Home, cmd *exec.Cmd) time.Duration {
	start := time.Now()
	if err := cmd.Run(); err != nil {
		h.T.Fatalf("%s: %v", cmd, err)
	}
	return time.Since(start)
}

func retro(h *harness.Home, args ...string) timed {
	return func(int) time.Duration { return clock(h, h.Command("retro", args...)) }
}

func script(h *harness.Home, line string) timed {
	return func(int) time.Duration { return clock(h, h.Command("sh", "-c", line)) }
}

func remove(h *harness.Home, paths ...string) {
	for _, path := range paths {
		if err := os.RemoveAll(path); err != nil {
			h.T.Fatal(err)
		}
	}
}

// skillText is about 2 KB, as published skills are.
func skillText(i int) string {
	var body strings.Builder
	for step := range 16 {
		fmt.Fprintf(&body, "%d. Open the service's config, check the key for region %d, then run `make verify-%d` and read what it prints.\n", step+1, (i*31+step)%97, i)
	}
	return harness.Skill(fmt.Sprint("skill-", i), body.String())
}

// teamRemote returns a packed remote that holds n skills.
func teamRemote(b *testing.B, n int) string {
	author := harness.NewHome(b, "author")
	for i := range n {
		author.Write(fmt.Sprintf("skills/skill-%d/SKILL.md", i), skillText(i))
	}
	author.Run("sh", "-c", "git add -A && git commit -qm skills && git gc -q && git clone -q --bare . ../team.git")
	return filepath.Join(filepath.Dir(author.Project), "team.git")
}

func homeWithSkills(b *testing.B, n int) *harness.Home {
	h := harness.NewHome(b, "ann")
	h.Retro("remote", "add", teamRemote(b, n))
	h.Retro("sync")
	return h
}
