package cli

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/sheet"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
)

func (c *cli) historyCommands() []*cobra.Command {
	limit := 0
	log := c.command("log [NAME]", c.words.Say("help.tell-what-learned-decided"), "", func(args []string) error {
		events, err := c.Log(strings.Join(args, ""), cmp.Or(limit, store.Unlimited))
		if err != nil {
			return err
		}
		return c.report(events, c.paged("", func() { c.story(events) }))
	})
	log.Flags().IntVarP(&limit, "max-count", "n", 0, c.words.Say("help.list-most-n-events"))
	git := c.command("git [ARGS...]", c.words.Say("help.run-git-on-store"), "retro git log --graph main\nretro git log -p drafts", c.git)
	git.DisableFlagParsing = true
	return []*cobra.Command{log, c.command("diff [NAME]", c.words.Say("help.show-what-waits-skill"), "", func(args []string) error {
		diff, err := c.Diff(strings.Join(args, ""))
		if err != nil {
			return err
		}
		return c.report(map[string]string{"diff": diff}, c.paged("", func() {
			if c.diff(diff); diff == "" {
				c.tell("cli.nothing-waits-review")
			}
		}))
	}), c.command("rollback NAME [COMMIT]", c.words.Say("help.bring-back-skill-previous"),
		"retro rollback deploy\nretro rollback deploy 3f9c2a1b   # from \"retro log deploy\"", c.rollback), git}
}

// story prints events under their days. Nothing is cut short, since a reason is there to be read.
func (c *cli) story(events []review.Event) {
	if len(events) == 0 {
		c.tell("cli.not-been-on-main")
		return
	}
	c.headline = c.words.Say("cli.latest", words.Count(len(events), "event"), text.OneLine(events[0].Story))
	lastDay, authorWidth := "", 0
	for _, e := range events {
		authorWidth = max(authorWidth, min(widthOf(e.Author), widestAuthor))
	}
	for _, e := range events {
		when, style := e.Time.Local(), plain
		if day := when.Format(time.DateOnly); day != lastDay {
			c.styled(bold, "%s%s\n", mark(lastDay != "", "\n"), day)
			lastDay = day
		}
		if e.Undone {
			e.Story, style = c.words.Say("story.was-undone", e.Story), dim
		}
		lead := sheet.Text(yellow, e.Commit.Short()).Then(sheet.Text(dim, when.Format("  15:04  "))).
			Then(sheet.Text(cyan, e.Author).Fit(authorWidth, plain)).Then(sheet.Text(plain, "  "))
		if c.lines(sheet.Text(style, e.Story).Hanging(lead)); e.Detail != "" {
			c.lines(sheet.Text(dim, strings.Repeat(" ", lead.Width()+2)+text.OneLine(e.Detail)))
		}
	}
}

const widestAuthor = 16

func (c *cli) rollback(args []string) error {
	r, err := c.Rollback(args[0], strings.Join(args[1:], ""))
	switch {
	case err != nil:
		return err
	case r.Result == app.Unchanged:
		return c.done(r, "cli.already", r.Name, args[len(args)-1])
	}
	return c.done(r, "cli.rolled-back-retro-diff", r.Name, r.To.Short())
}

func (c *cli) git(args []string) error {
	if len(args) > 1 && args[0] == "--root" {
		c.rootFlag, args = args[1], args[2:]
	}
	// git must work on a store that retro itself cannot open, since that is when it is needed.
	if err := errors.Join(c.findRoot(), c.Refresh()); err != nil {
		c.fail(err)
	}
	cmd, err := c.Git().Command(context.Background(), args...)
	if err != nil {
		return err
	}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.in, c.raw, c.messages
	err = cmd.Run()
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		return exitCode(max(exit.ExitCode(), 1))
	} else if err != nil {
		return err
	}
	_ = c.Refresh() // git may have moved a ref; a fault was reported above
	return nil
}
