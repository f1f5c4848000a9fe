package bench

import (
	"bufio"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

// copies writes the uncut transcripts n times, with distinct session and call ids.
func copies(b *testing.B, h *harness.Home, n int) string {
	paths, _ := filepath.Glob(harness.Data(b, "data", "full-transcripts", "claude", "*"))
	for _, path := range paths {
		original := h.Read(path)
		for i := range n {
			distinct := strings.NewReplacer(`"toolu_`, fmt.Sprintf(`"toolu_%d`, i), `"sessionId":"`, fmt.Sprintf(`"sessionId":"%d`, i))
			h.Write(fmt.Sprintf("logs/%d/%s", i, filepath.Base(path)), distinct.Replace(original))
		}
	}
	return filepath.Join(h.Project, "logs")
}

func firstImport(h *harness.Home, dir string) timed {
	return func(round int) time.Duration {
		remove(h, h.Root)
		return retro(h, "import", dir)(round)
	}
}

func BenchmarkImport(b *testing.B) {
	h := harness.NewHome(b, "ann")
	logs, history := copies(b, h, 25), harness.Data(b, "data", "history")
	compare(b, "25-copies-vs-md5sum", 9, firstImport(h, logs), script(h, "md5sum logs/*/*"))
	compare(b, "nothing-new-vs-first", 9, retro(h, "import", logs), firstImport(h, logs))
	compare(b, "one-copy-vs-md5sum", 9, firstImport(h, filepath.Join(logs, "0")), script(h, "md5sum logs/0/*"))
	compare(b, "history-vs-md5sum", 5, firstImport(h, history), script(h, "md5sum '"+history+"'/*/*/*"))
}

func BenchmarkDistill(b *testing.B) {
	h := harness.NewHome(b, "ann")
	logs := copies(b, h, 25)
	compare(b, "request-vs-import", 9, retro(h, "distill", "--print", logs), firstImport(h, logs))
	b.Run("2GB", func(b *testing.B) { peakMemory(b, h, "distill", "--print", copies(b, h, 470)) })
}

// peakMemory polls the kernel's high-water mark, because a child's rusage starts at its parent's size.
func peakMemory(b *testing.B, h *harness.Home, args ...string) {
	cmd, start, peak := h.Command("retro", args...), time.Now(), 0
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for highWater := regexp.MustCompile(`VmHWM:\s*(\d+)`); ; {
		select {
		case err := <-done:
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(peak)/1024, "peak-MB")
			b.ReportMetric(millis(time.Since(start)), "ms")
			return
		case <-time.After(2 * time.Millisecond):
			if m := highWater.FindStringSubmatch(h.Read(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))); m != nil {
				peak, _ = strconv.Atoi(m[1])
			}
		}
	}
}

func BenchmarkImportMemory(b *testing.B) {
	b.Run("2GB", func(b *testing.B) {
		h := harness.NewHome(b, "ann")
		peakMemory(b, h, "import", copies(b, h, 470))
	})
	b.Run("50MB-line", func(b *testing.B) {
		h := harness.NewHome(b, "ann")
		h.Write("long.jsonl", harness.Transcript("s", h.Project, time.Now(), []harness.Call{{Command: "make", Exit: 2, Output: strings.Repeat("an \"error\" line\n", 50<<20/19)}}))
		peakMemory(b, h, "import", "long.jsonl")
	})
}

// BenchmarkDisk sends 100,000 calls through DSH's child in turns of 50, and learns after each turn.
func BenchmarkDisk(b *testing.B) {
	h := harness.NewHome(b, "ann")
	child := h.Command("retro", "serve")
	in, _ := child.StdinPipe()
	out, _ := child.StdoutPipe()
	h.Start(child)
	replies := bufio.NewScanner(out)
	for turn := range 2000 {
		session := fmt.Sprintf(`"session":{"id":"s%d","turn":%d,"cwd":%q}`, turn/5, turn, h.Project)
		for call := range 50 {
			command, output := fmt.Sprintf("go test ./pkg%d", call), "ok"
			if call%15 == 0 {
				output = fmt.Sprintf("--- FAIL: TestCase%d (0.01s)\n    want 1, got 2\n[exit code: 1]", (turn*7+call)%3000)
			}
			fmt.Fprintf(in, `{"op":"result",%s,"name":%q,"callId":"c%d","arguments":{"command":%q},"content":[{"text":%q}]}`+"\n", session, []string{"bash", "read", "edit"}[call%3], call, command, output)
		}
		fmt.Fprintf(in, `{"op":"event","type":"turn/end",%s}`+"\n"+`{"id":1,"op":"command","line":"learn"}`+"\n", session)
		for replies.Scan() && !strings.Contains(replies.Text(), `"id"`) {
			continue
		}
	}
	if got := harness.JSON[struct{ Calls int }](h, "show"); got.Calls != 100000 {
		b.Fatalf("%d calls were counted", got.Calls)
	}
	kilobytes, _ := strconv.Atoi(strings.Fields(h.Run("du", "-sk", h.Root))[0])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(kilobytes)/1024, "MB")
}
