package bench

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

const copiesIn2GB = 470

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
	b.Run("2GB", func(b *testing.B) { peakMemory(b, h, "distill", "--print", copies(b, h, copiesIn2GB)) })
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
		peakMemory(b, h, "import", copies(b, h, copiesIn2GB))
	})
	b.Run("50MB-line", func(b *testing.B) {
		h := harness.NewHome(b, "ann")
		h.Write("long.jsonl", harness.Transcript("s", h.Project, time.Now(), []harness.Call{{Command: "make", Exit: 2, Output: strings.Repeat("an \"error\" line\n", 50<<20/19)}}))
		peakMemory(b, h, "import", "long.jsonl")
	})
}

func BenchmarkDisk(b *testing.B) {
	b.Run("100000-calls", func(b *testing.B) { diskAfter(b, workload{turns: 2000, turnsInSession: 5, callsInTurn: 50}) })
	for _, turns := range []int{1000, 5000} {
		b.Run(fmt.Sprintf("one-session-of-%d-turns", turns), func(b *testing.B) { diskAfter(b, workload{turns: turns, turnsInSession: turns, callsInTurn: 10}) })
	}
}

type workload struct{ turns, turnsInSession, callsInTurn int }

// diskAfter sends calls through DSH's child, and learns after each turn.
func diskAfter(b *testing.B, w workload) {
	h := harness.NewHome(b, "ann")
	const turnsInChild = 500 // the harness ends any program that runs for minutes
	var in io.WriteCloser
	var replies *bufio.Scanner
	for turn := range w.turns {
		if turn%turnsInChild == 0 {
			child := h.Command("retro", "serve")
			in, _ = child.StdinPipe()
			out, _ := child.StdoutPipe()
			h.Start(child)
			replies = bufio.NewScanner(out)
		}
		session := fmt.Sprintf(`"session":{"id":"s%d","turn":%d,"cwd":%q}`, turn/w.turnsInSession, turn, h.Project)
		for call := range w.callsInTurn {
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
		if (turn+1)%turnsInChild == 0 {
			_ = in.Close()
		}
	}
	if got := harness.JSON[struct{ Calls int }](h, "show"); got.Calls != w.turns*w.callsInTurn {
		b.Fatalf("%d calls were counted", got.Calls)
	}
	kilobytes, _ := strconv.Atoi(strings.Fields(h.Run("du", "-sk", h.Root))[0])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(kilobytes)/1024, "MB")
}
