package cli

import (
	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/words"
)

func (c *cli) adoptCommand() *cobra.Command {
	dryRun := false
	cmd := c.command("adopt [PATH...]", c.words.Say("help.move-skills-hosts-folders"),
		"retro adopt --dry-run\nretro adopt ~/.claude/skills/deploy", func(paths []string) error { return c.adopt(paths, dryRun) })
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, c.words.Say("help.say-what-would-adopted"))
	return cmd
}

func (c *cli) adopt(paths []string, dryRun bool) error {
	adoptions, err := c.Adopt(paths, dryRun)
	if err != nil {
		return err
	}
	count := map[app.Result]int{}
	for _, a := range adoptions {
		count[a.Result]++
	}
	moved := count[app.Adopted] + count[app.WouldAdopt]
	c.headline = c.words.Say("cli.adopted-left-alone-refused", moved, mark(dryRun, c.words.Say("cli.would")), count[app.LeftAlone], count[app.Refused])
	err = c.report(adoptions, func() {
		for _, a := range adoptions {
			c.printf("%s%s\n", withDetail(words.Labelled(a.Name, words.Of("common.aside", a.Result, a.Path)), a.Reason), mendsOf(a.Mended))
		}
		switch {
		case moved == 0:
			c.tell("cli.nothing-adopt")
		case !dryRun:
			c.tell("cli.edit-them-where-they")
		}
	})
	if count[app.Refused] > 0 && !dryRun {
		return exitCode(1)
	}
	return err
}
