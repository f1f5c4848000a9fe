package bench

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

// proposeTriggers leaves n machine-wide proposals waiting, with triggers of every kind that sessions often meet.
func proposeTriggers(h *harness.Home, n int) {
	common := []string{"run git commit", "run npm test", "edit src/**", "read *.md", "prompt fix, test", "error not found", "finish make check if *.go"}
	for i := range n {
		h.Write(fmt.Sprintf("skills/skill-%d/SKILL.md", i), triggeredSkill(i, common[i%len(common)]+"\n"+rareTrigger(i)))
	}
	h.Retro("add", "skills")
}

// uncached is work after the backtests' cache is lost.
func uncached(h *harness.Home, work timed) timed {
	return func(round int) time.Duration {
		remove(h, filepath.Join(h.Root, "state", "backtests"))
		return work(round)
	}
}

func BenchmarkBacktest(b *testing.B) {
	for _, n := range []int{1, 25} {
		h, importer := harness.NewHome(b, "ann"), harness.NewHome(b, "bea")
		logs := copies(b, h, n)
		h.Retro("import", logs)
		proposeTriggers(h, 25)
		queue, one := retro(h, "review", "list"), retro(h, "backtest", "skill-0")
		compare(b, fmt.Sprint(n, "-copies/25-proposals-vs-import"), 9, uncached(h, queue), firstImport(importer, logs))
		compare(b, fmt.Sprint(n, "-copies/25-proposals-again-vs-first"), 9, queue, uncached(h, queue))
		compare(b, fmt.Sprint(n, "-copies/one-again-vs-first"), 9, one, uncached(h, one))

		address := strings.Replace(h.UI(), "/?", "/api/retro/backtest?name=skill-0&when="+url.QueryEscape("run git commit")+"&", 1)
		panel := func(int) time.Duration {
			start := time.Now()
			_, body := harness.Fetch("GET", address, "")
			harness.Contains(b, "the result", body, `"outcome"`) // of a sample
			return time.Since(start)
		}
		compare(b, fmt.Sprint(n, "-copies/panel-vs-import"), 9, uncached(h, panel), firstImport(importer, logs))
		compare(b, fmt.Sprint(n, "-copies/panel-again-vs-first"), 9, panel, uncached(h, panel))
	}
}

func BenchmarkBacktestMemory(b *testing.B) {
	h := harness.NewHome(b, "ann")
	h.Retro("import", copies(b, h, copiesIn2GB))
	proposeTriggers(h, 25)
	b.Run("2GB", func(b *testing.B) { peakMemory(b, h, "review", "list") })
	b.Run("2GB-again", func(b *testing.B) { peakMemory(b, h, "review", "list") })
}
