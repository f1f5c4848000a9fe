package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/review/store"
)

func (c *cli) historyCommands() []*cobra.Command {
	limit := 0
	log := c.command("log [NAME]", "List the changes to main, or to one skill", "", func(args []string) error {
		entries, err := c.Log(strings.Join(args, ""), cmp.Or(limit, math.MaxInt))
		if err != nil {
			return err
		}
		return list(c, entries, "commit", "it has not been on main yet", []string{"COMMIT!", "WHEN!", "WHO", "WHAT"}, func(e store.LogEntry) []string {
			return []string{e.Commit.Short(), e.Time.Local().Format("2006-01-02 15:04"), e.Author, e.Subject}
		})
	})
	log.Flags().IntVarP(&limit, "max-count", "n", 0, "list at most `N` changes")
	git := c.command("git [ARGS...]", "Run git on the store", "retro git log --graph main\nretro git log -p drafts", c.git)
	git.DisableFlagParsing = true
	return []*cobra.Command{log, c.command("diff [NAME]", "Show what waits, or a skill's latest change", "", func(args []string) error {
		diff, err := c.Diff(strings.Join(args, ""))
		if err != nil {
			return err
		}
		return c.report(map[string]string{"diff": diff}, func() {
			if c.diff(diff); diff == "" {
				c.say("nothing waits for review")
			}
		})
	}), c.command("rollback NAME [COMMIT]", "Bring back a skill's previous version, or the one at a commit",
		"retro rollback deploy\nretro rollback deploy 3f9c2a1b   # from \"retro log deploy\"", c.rollback), git}
}

func (c *cli) rollback(args []string) error {
	r, err := c.Rollback(args[0], strings.Join(args[1:], ""))
	switch {
	case err != nil:
		return err
	case r.Result == app.Unchanged:
		return c.done(r, "%s is as it was at %s already", r.Name, args[len(args)-1])
	}
	return c.done(r, "rolled %s back to %s; \"retro diff %[1]s\" shows the change", r.Name, r.To.Short())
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
