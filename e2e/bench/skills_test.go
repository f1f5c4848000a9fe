package bench

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

func BenchmarkSync(b *testing.B) {
	for _, n := range []int{10, 1000} {
		h, remote := harness.NewHome(b, "ann"), teamRemote(b, n)
		// Each round has folders of its own: deleting the last round's files would slow the next one's writes.
		cloneAndCopy := func(int) time.Duration {
			dir := harness.NewID()
			return script(h, fmt.Sprintf("git clone -q %s %s && cp -r %[2]s/skills %[2]s.copy", remote, dir))(0)
		}
		root := ""
		first := func(int) time.Duration {
			root = filepath.Join(h.Dir, harness.NewID())
			h.Retro("remote", "add", remote, "--root", root)
			return retro(h, "sync", "--root", root)(0)
		}
		compare(b, fmt.Sprint(n, "/first"), 9, first, cloneAndCopy)
		compare(b, fmt.Sprint(n, "/no-change"), 9, retro(h, "sync", "--root", root), cloneAndCopy)
	}
}

// BenchmarkListing lists skills through the CLI, MCP and the panel, against cat of their files.
func BenchmarkListing(b *testing.B) {
	for _, n := range []int{10, 1000} {
		h := homeWithSkills(b, n)
		cat := script(h, "cat '"+h.Root+"'/skills/*/SKILL.md")
		compare(b, fmt.Sprint(n, "/cli"), 40, retro(h, "skills"), cat)

		mcp := h.Command("retro", "mcp")
		in, _ := mcp.StdinPipe()
		out, _ := mcp.StdoutPipe()
		h.Start(mcp)
		replies := bufio.NewReader(out)
		ask := func(id int, request string) string {
			fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,%s}`+"\n", id, request)
			reply, _ := replies.ReadString('\n')
			return reply
		}
		ask(0, `"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
		compare(b, fmt.Sprint(n, "/mcp"), 40, func(round int) time.Duration {
			start := time.Now()
			harness.Contains(b, "the list", ask(round+1, `"method":"tools/call","params":{"name":"retro_skills"}`), "skill-9")
			return time.Since(start)
		}, cat)

		url := strings.Replace(h.UI(), "/?", "/api/retro/snapshot?", 1)
		compare(b, fmt.Sprint(n, "/panel"), 40, func(int) time.Duration {
			start := time.Now()
			_, body := harness.Fetch("GET", url, "")
			harness.Contains(b, "the snapshot", body, "skill-9")
			return time.Since(start)
		}, cat)
	}
}

// BenchmarkPanelPage times, in the browser, from the request to the first page being drawn.
func BenchmarkPanelPage(b *testing.B) {
	h := homeWithSkills(b, 1000)
	browser, url := h.Browser(), h.UI()
	var times []time.Duration
	for range 9 {
		browser.Open(url, 1200, 900)
		browser.See(".counts", "1,000")
		drawn, err := time.ParseDuration(browser.Eval(`performance.getEntriesByName('drawn')[0].startTime + 'ms'`))
		if err != nil {
			b.Fatal(err)
		}
		times = append(times, drawn)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(millis(quantile(times, 0.5)), "ms")
}
