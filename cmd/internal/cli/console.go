package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/retro/retro/cmd/internal/sheet"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// console prints. Captured text passes through it, so it never prints a control character raw.
type console struct {
	out      *bufio.Writer
	raw      io.Writer // what out writes to, for programs that need the terminal itself
	messages io.Writer
	words    words.Speaker
	json     bool
	colour   bool
	width    int // 0 when the output is not a terminal
	height   int
	// hasScreen is true if the output is a terminal whose cursor can be moved.
	hasScreen bool
	// headline is the answer in one line, for a front that shows only one.
	headline string
}

func newConsole(out, messages io.Writer) console {
	c := console{out: bufio.NewWriterSize(out, 64<<10), raw: out, messages: messages}
	if f, ok := out.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		c.width, c.height, _ = term.GetSize(int(f.Fd()))
		c.hasScreen = os.Getenv("TERM") != "dumb" && enableColour(f)
		c.colour = c.hasScreen && os.Getenv("NO_COLOR") == ""
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && c.width == 0 {
		c.width = columns
	}
	return c
}

func (c *console) flush() { _ = c.out.Flush() }

type style = sheet.Style

const (
	plain  = sheet.Plain
	bold   = sheet.Bold
	dim    = sheet.Dim
	red    = sheet.Red
	green  = sheet.Green
	yellow = sheet.Yellow
	cyan   = sheet.Cyan
)

// styled prints text, which may be anyone's, in a style.
func (c *console) styled(s style, format string, args ...any) {
	content := text.Printable(fmt.Sprintf(format, c.words.Each(args)...))
	if body := strings.TrimRight(content, "\n"); c.colour {
		content = s.Apply(body) + content[len(body):]
	}
	_, _ = c.out.WriteString(content)
}

func (c *console) printf(format string, args ...any) { c.styled(plain, format, args...) }

// lines prints lines of a sheet, wrapped if there is a width to keep to.
func (c *console) lines(lines ...sheet.Line) {
	for _, line := range lines {
		rows := []sheet.Line{line}
		if c.width > 0 {
			rows = line.Wrap(c.width)
		}
		for _, row := range rows {
			c.printLine(row)
		}
	}
}

// tell prints the message with a key.
func (c *console) tell(key string, args ...any) { c.say("%s", c.words.Say(key, args...)) }

// say prints a message that is worded already.
func (c *console) say(format string, args ...any) {
	c.flush()
	message := text.Printable(fmt.Sprintf(format, c.words.Each(args)...))
	if c.headline == "" {
		c.headline, _, _ = strings.Cut(message, "\n")
	}
	fmt.Fprintf(c.messages, "retro: %s\n", strings.ReplaceAll(message, "\n", "\n       "))
}

// notice prints a message that is beside the answer, and so is never its headline.
func (c *console) notice(message string) {
	headline := c.headline
	c.say("%s", message)
	c.headline = headline
}

func (c *console) fail(err error) {
	c.headline = ""
	for i, line := range strings.Split(c.words.Tell(words.From(err)), "\n") {
		if i == 0 {
			c.say("%s", line)
		} else if strings.TrimSpace(line) != "" {
			c.tell("cli.hint", line)
		}
	}
}

// report prints v as JSON if that was asked for, and otherwise calls human.
func (c *console) report(v any, human func()) error {
	if !c.json {
		human()
		return nil
	}
	if value := reflect.ValueOf(v); value.Kind() == reflect.Slice && value.Len() == 0 {
		v = []struct{}{}
	}
	_, err := c.out.Write(files.JSON(v))
	return err
}

// done reports an action: as JSON, or in the message with a key.
func (c *console) done(v any, key string, args ...any) error {
	return c.report(v, func() { c.tell(key, args...) })
}

// table prints rows under a header. Wide characters line up, and on a terminal the widest columns shrink to fit.
// Columns whose header ends in "!" never shrink, because people copy from them.
func (c *console) table(header []string, rows [][]string) {
	widths, fixed := make([]int, len(header)), make([]bool, len(header))
	header = slices.Clone(header)
	for i := range header {
		header[i], fixed[i] = strings.CutSuffix(header[i], "!")
	}
	rows = append([][]string{header}, rows...)
	for _, row := range rows {
		for i := range row {
			if row[i] = text.OneLine(row[i]); c.width > 0 || i < len(row)-1 {
				widths[i] = max(widths[i], widthOf(row[i]))
			}
		}
	}
	c.fit(widths, fixed)
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if c.width > 0 {
				cell = clip(cell, widths[i])
			}
			if line.WriteString(cell); i < len(row)-1 {
				line.WriteString(strings.Repeat(" ", widths[i]-widthOf(cell)+2))
			}
		}
		c.styled(dim.When(n == 0), "%s\n", strings.TrimRight(line.String(), " "))
	}
}

func (c *console) fit(widths []int, fixed []bool) {
	excess := 2*(len(widths)-1) - c.width
	for _, w := range widths {
		excess += w
	}
	const readable, least = 10, 3
	for _, floor := range []int{readable, least} {
		for c.width > 0 && excess > 0 {
			widest := -1
			for i, w := range widths {
				mayShrink := w > floor && (!fixed[i] || floor == least)
				isWidest := widest < 0 || w > widths[widest]
				if mayShrink && isWidest {
					widest = i
				}
			}
			if widest < 0 {
				break
			}
			widths[widest], excess = widths[widest]-1, excess-1
		}
	}
}

func widthOf(s string) int {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= 0x80 }) {
		return len(s)
	}
	return uniseg.StringWidth(s)
}

// pad fills s to a width, and leaves at least one space after it.
func pad(s string, width int) string { return s + strings.Repeat(" ", max(width-widthOf(s), 1)) }

func clip(s string, width int) string {
	if widthOf(s) <= width {
		return s
	}
	end := 0
	for used, g := 0, uniseg.NewGraphemes(s); g.Next() && used+g.Width() < width; used += g.Width() {
		_, end = g.Positions()
	}
	return s[:end] + "…"
}

func (c *console) diff(diff string) {
	for line := range strings.Lines(diff) {
		s := map[byte]style{'+': green, '-': red, '@': cyan}[line[0]]
		if strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ") {
			s = bold
		}
		c.printLine(sheet.FileLine(s, line))
	}
}

// terminal returns where messages go, if that is a terminal.
func (c *console) terminal() *os.File {
	if f, ok := c.messages.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		return f
	}
	return nil
}

// stopwatch shows on a terminal how long something has taken, until stop is called.
func (c *console) stopwatch(what string) (stop func()) {
	f := c.terminal()
	if f == nil {
		return func() {}
	}
	stopped, start := make(chan struct{}), time.Now()
	var showing sync.WaitGroup
	showing.Go(func() {
		for {
			line := fmt.Sprintf("%s: %s", text.OneLine(what), time.Since(start).Round(time.Second))
			fmt.Fprintf(f, "\r%s ", line)
			select {
			case <-time.After(time.Second):
			case <-stopped:
				fmt.Fprintf(f, "\r%*s\r", widthOf(line)+1, "")
				return
			}
		}
	})
	return func() {
		close(stopped)
		showing.Wait()
	}
}

// progress returns a function that shows how far a reading has come, or nil off a terminal.
func (c *console) progress() func(done, total int64) {
	f := c.terminal()
	if f == nil {
		return nil
	}
	shown := int64(-1)
	return func(done, total int64) {
		if percent := 100 * done / max(total, 1); done >= total {
			fmt.Fprintf(f, "\r%40s\r", "")
		} else if percent != shown {
			shown = percent
			fmt.Fprintf(f, "%s", c.words.Say("cli.reading-mb-transcripts", max(total>>20, 1), percent))
		}
	}
}

func mark(yes bool, word string) string {
	if yes {
		return word
	}
	return ""
}

func (c *console) printLine(line sheet.Line) {
	render := line.String
	if c.colour {
		render = line.Styled
	}
	_, _ = c.out.WriteString(render() + "\n")
}
