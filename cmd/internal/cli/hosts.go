package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/text/transform"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/mcp"
	"github.com/retro/retro/cmd/internal/panel"
	"github.com/retro/retro/cmd/internal/serve"
	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

func (c *cli) hostCommands() []*cobra.Command {
	background := false
	learn := c.command("learn", c.words.Say("help.take-what-hooks-captured"), "", func([]string) error {
		if background {
			c.LearnInBackground()
			return nil
		}
		tally, err := c.LearnAndPull()
		if err != nil {
			return err
		} else if tally.Calls == 0 {
			return c.done(tally, "cli.no-new-calls")
		}
		return c.done(tally, "cli.learned-from-failed", words.Count(tally.Calls, "call"), tally.Failures)
	})
	learn.Flags().BoolVar(&background, "background", false, c.words.Say("help.give-way-learner-running"))
	where := ownProcess(c.command(app.WhereCommand, c.words.Say("help.print-program-path"), "", func([]string) error {
		self, err := os.Executable()
		c.printf("%s\n", self)
		return err
	}))
	where.Hidden = true
	return []*cobra.Command{
		learn, where,
		ownProcess(c.command("explain", c.words.Say("help.print-category-signature-each"), "", c.explain)),
		c.hookCommand(),
		ownProcess(c.command("serve", c.words.Say("help.answer-host-plugin-on"), "", func([]string) error { return serve.Run(c.unheard(), c.in, c.raw, slash) })),
		ownProcess(c.command("mcp", c.words.Say("help.serve-model-tools-over"), "", func([]string) error { return mcp.Run(context.Background(), c.unheard(), Version()) })),
	}
}

// unheard is the core for a server whose messages nobody reads. Notices still reach the log.
func (c *cli) unheard() app.App {
	a := c.App
	a.Notify = nil
	return a
}

// explain answers every line, a bad one too, so that the output lines up with the input.
func (c *cli) explain([]string) error {
	lines := bufio.NewScanner(transform.NewReader(c.in, text.Decoder()))
	lines.Buffer(nil, hooks.MaxPayload)
	var failed error
	for n := 1; lines.Scan(); n++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var answer any
		answer, err := app.Explain(line)
		if err != nil {
			answer, failed = map[string]string{"error": err.Error()}, exitCode(1)
			c.tell("cli.line", n, err)
		}
		if err := json.NewEncoder(c.out).Encode(answer); err != nil {
			return err
		}
		c.flush()
	}
	if err := lines.Err(); err != nil {
		return words.Error("cli.cannot-read-input-whose", hooks.MaxPayload>>20, err)
	}
	return failed
}

// slash runs "/retro LINE" for DSH, which shows one row, so the answer leads with one line that stands alone.
func slash(a app.App, line string) (answer string, ok bool) {
	args, err := shell.Split(line)
	// A lesson in words and a signature are not shell syntax.
	if verb, lesson, _ := strings.Cut(strings.TrimSpace(line), " "); verb == "capture" && lesson != "" && !strings.ContainsAny(lesson[:1], `-"'`) {
		args = []string{verb, "--", lesson}
	} else if err != nil {
		args = strings.Fields(line)
	}
	var output bytes.Buffer
	c := &cli{App: a, in: strings.NewReader(""), embedded: true, console: newConsole(&output, &output)}
	c.width = 0
	code := c.run(append([]string{}, args...))
	body := strings.TrimSpace(strings.Replace(output.String(), "retro: "+c.headline+"\n", "", 1))
	return text.Cut(cmp.Or(strings.TrimSpace(c.headline+"\n"+body), c.words.Say("cli.done")), 64<<10), code == 0
}

func (c *cli) uiCommand() *cobra.Command {
	noOpen, port := false, 0
	cmd := ownProcess(c.command("ui", c.words.Say("help.open-review-panel-browser"), "", func([]string) error {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		a := c.App
		a.Attended = false
		a.Notify = func(notice words.Text) { fmt.Fprintln(c.messages, "retro:", text.Printable(c.words.Tell(notice))) } // requests run side by side
		return panel.Serve(ctx, a, port, func(url string) {
			c.printf("%s\n", url)
			c.tell("cli.panel-on-loopback-only")
			if browser := browserCommand(url); !noOpen && browser.Start() == nil {
				go func() { _ = browser.Wait() }()
			}
		})
	}))
	cmd.Flags().BoolVar(&noOpen, "no-open", false, c.words.Say("help.only-print-url"))
	cmd.Flags().IntVar(&port, "port", 0, c.words.Say("help.listen-on-port-default"))
	return cmd
}
