package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/text"
)

func (c *cli) lessonCommands() []*cobra.Command {
	var name string
	capture := c.narrowable(c.command("capture TEXT...", "Write a lesson in your own words; it is live at once", `retro capture "Run migrations with make db-up, never by hand"`, func(words []string) error {
		sk, err := c.Capture(strings.Join(words, " "), name, c.project)
		if err != nil {
			return err
		}
		if sk.Result == app.Proposed {
			return c.done(sk, "proposed %s; it waits for the user's review, and is not in effect yet", sk.Name)
		}
		return c.done(sk, "%s is live (scope: %s)", sk.Name, sk.Scope)
	}))
	capture.Flags().StringVar(&name, "name", "", "the skill's `NAME`, in place of one made from the words")
	return []*cobra.Command{
		c.narrowable(c.command("promote NAME|SIGNATURE|SKELETON", "Approve a lesson, drafting its skill first if need be", "retro promote 'read>edit>shell'", func(args []string) error {
			outcome, err := c.Promote(args[0], app.Approval{Project: c.project})
			if err != nil {
				return err
			}
			return c.done(outcome, "%s: %s", outcome.Name, outcome.Result)
		})),
		capture,
		c.addCommand(),
		c.command("lint PATH...", "Check skills where they lie; for a team's CI", "retro lint skills", c.lint),
		c.command("scope NAME global|PROJECT", "Say where a skill applies", "retro scope use-pnpm global\nretro scope use-pnpm .", func(args []string) error {
			scope, err := c.Scope(args[0], args[1])
			if err != nil {
				return err
			}
			return c.done(map[string]string{"name": args[0], "scope": scope}, "%s now has the scope %s", args[0], scope)
		}),
		c.forgetCommand(),
		c.restoreCommand(),
	}
}

func (c *cli) lint(paths []string) error {
	findings, skills, err := c.Lint(paths)
	if err != nil {
		return err
	}
	faults := len(slices.DeleteFunc(slices.Clone(findings), func(f app.Lint) bool { return f.Level != app.LevelError }))
	err = c.report(findings, func() {
		for _, f := range findings {
			c.printf("%s:%d: %s: %s (%s)\n", f.File, f.Line, f.Level, f.Detail, f.Check)
		}
		c.say("%s in %s", text.Count(faults, "error"), text.Count(skills, "skill"))
	})
	if faults > 0 {
		return exitCode(1)
	}
	return err
}
