//go:build unix

package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/retro/retro/e2e/harness"
)

// terminal is retro in a pseudo-terminal, with an emulator that draws what it prints and answers what it asks.
type terminal struct {
	t   *testing.T
	cmd *exec.Cmd
	pty *os.File

	mu       sync.Mutex
	emulator *vt.Emulator
	printed  []byte
	drained  chan struct{}
}

func inTerminal(t *testing.T, h *harness.Home, width, height int, args ...string) *terminal {
	term := &terminal{t: t, cmd: h.Command("retro", args...), emulator: vt.NewEmulator(width, height), drained: make(chan struct{})}
	term.cmd.Env = append(slices.Clone(h.Env), "TERM=xterm-256color")
	var err error
	if term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	t.Cleanup(func() { _ = term.pty.Close() })
	go func() { _, _ = io.Copy(term.pty, term.emulator) }()
	go func() {
		defer close(term.drained)
		_, _ = io.Copy(term, term.pty)
	}()
	return term
}

func (term *terminal) Write(output []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.printed = append(term.printed, output...)
	return term.emulator.Write(output)
}

func (term *terminal) screen() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.String()
}

func (term *terminal) shows(parts ...string) {
	term.t.Helper()
	isMissing := func(part string) bool { return !strings.Contains(term.screen(), part) }
	for start := time.Now(); slices.ContainsFunc(parts, isMissing); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			term.t.Fatalf("want %q on the screen:\n%s", parts, term.screen())
		}
	}
}

func (term *terminal) types(keys string) { _, _ = term.pty.WriteString(keys) }

// decides presses a key after as long a look as the view asks for.
func (term *terminal) decides(key string) {
	time.Sleep(1200 * time.Millisecond)
	term.types(key)
}

// ends returns all that was printed.
func (term *terminal) ends() string {
	term.t.Helper()
	err := term.cmd.Wait()
	if <-term.drained; err != nil {
		term.t.Fatalf("%v\n%s", err, term.screen())
	}
	return string(term.printed)
}

func TestReviewOnTheFullScreen(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	for _, s := range [][2]string{{"sneaky", "Be care\u200bful.\x1b]0;title\x07"}, {"database", "迁移之前，先备份数据库。"}, {"deploy", "One.\n\n.\n\n.\n\nTwo."}} {
		h.Write(s[0]+"/SKILL.md", harness.Skill(s[0], s[1]))
		h.Retro("add", s[0])
	}
	// The first time that this editor runs, the proposal changes under it.
	h.Write("editor", "[ -e done ] && exit\ntouch done\necho Typed. >> \"$1\"\nsed s/One/Uno/ deploy/SKILL.md > new && mv new deploy/SKILL.md\nretro add deploy\n")
	h.Env = append(h.Env, "EDITOR=sh editor")
	term := inTerminal(t, h, 80, 24, "review")
	term.shows("1 of 3, 3 waiting", "+Be care<U+200B>ful.<U+001B>]0;title<U+0007>", "3 invisible characters")
	term.decides("\x1b[200~a\x1b[201~")
	term.shows("Pasted text does nothing")
	term.decides("aaa")
	term.shows("too fast", "3 waiting")
	term.decides("r")
	term.shows("Why?")
	term.decides("藏了字符\r")
	term.shows("✗ sneaky", "+迁移之前，先备份数据库。")
	term.decides("a")
	term.shows("✓ database", "+name: deploy")
	term.decides("u")
	term.shows("Took back the last decision on database", "2 of 3, 2 waiting", "+name: database")

	term.mu.Lock()
	term.emulator.Resize(160, 48)
	term.mu.Unlock()
	_ = pty.Setsize(term.pty, &pty.Winsize{Cols: 160, Rows: 48})
	term.types("j")
	term.shows("│ deploy", "│ +Two.", "Catalog cost")
	term.decides("e")
	term.shows("it changed while you were editing", "[e]dit again")
	term.decides("e")
	term.shows("Saved.", "+Uno.", "+Typed.")
	term.decides("a")
	term.shows("✓ deploy")
	term.types("q")
	contains(t, "the output", term.ends(), "!\x1b]0;title")
	contains(t, "the terminal afterwards", term.screen(), "1 approved, 1 rejected, 1 still waiting", "!Catalog cost")
	contains(t, "the store", h.Retro("log")+h.Retro("review", "list"), "Rejected sneaky", "藏了字符", "Added database (taken back)", "database  skill")
	contains(t, "the live skill", h.Read(h.Root+"/skills/deploy/SKILL.md"), "Uno.", "Typed.")
}

func TestLongOutputGoesThroughThePager(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	h.Write("long/SKILL.md", harness.Skill("long", strings.Repeat("A line.\n", 100)+"The end."))
	h.Retro("add", "long")
	if _, err := os.Stat("/usr/bin/less"); err == nil {
		term := inTerminal(t, h, 80, 24, "review", "show", "long")
		term.shows("+name: long")
		term.types("G")
		term.shows("+The end.", "long  (END)")
		term.types("q")
		term.ends()
	}
	for setting, want := range map[string]string{"PAGER=sed s/^/paged:/": "paged:", "PAGER=no-such-pager -x": "!paged:", "CLAUDECODE=1": "!paged:"} {
		own := *h
		own.Env = append(slices.Clone(h.Env), "PAGER=sed s/^/paged:/", setting)
		contains(t, setting, inTerminal(t, &own, 80, 24, "review", "show", "long").ends(), want, "The end.")
	}
}

func TestStartingAsksTheTerminalNothing(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t, "ann")
	for _, args := range [][]string{{"version"}, {"review"}, {"hook", "no-such-host"}} {
		contains(t, fmt.Sprint(args), inTerminal(t, h, 80, 24, args...).ends(), "!\x1b")
	}
}
