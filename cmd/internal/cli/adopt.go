package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
)

func (c *cli) adoptCommand() *cobra.Command {
	dryRun := false
	cmd := c.command("adopt [PATH...]", "Move the skills in your hosts' folders into the store, and leave links",
		"retro adopt --dry-run\nretro adopt ~/.claude/skills/deploy", func(paths []string) error { return c.adopt(paths, dryRun) })
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be adopted, and move nothing")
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
	c.headline = fmt.Sprintf("%d %sadopted, %d left alone, %d refused", moved, mark(dryRun, "would be "), count[app.LeftAlone], count[app.Refused])
	err = c.report(adoptions, func() {
		for _, a := range adoptions {
			mended := mark(len(a.Mended) > 0, " (mended: "+strings.Join(a.Mended, "; ")+")")
			c.printf("%s: %s (%s)%s%s\n", a.Name, a.Result, a.Path, mark(a.Reason != "", ": "+a.Reason), mended)
		}
		switch {
		case moved == 0:
			c.say("nothing to adopt")
		case !dryRun:
			c.say("edit them where they were, as before; \"retro uninstall\" puts real folders back")
		}
	})
	if count[app.Refused] > 0 && !dryRun {
		return exitCode(1)
	}
	return err
}
