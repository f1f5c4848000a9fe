package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/review/store"
)

func (c *cli) addCommand() *cobra.Command {
	var replace string
	cmd := c.command("add PATH...", "Propose skills that you already have", "retro add ~/.claude/skills", func(paths []string) error {
		return c.add(paths, replace)
	})
	cmd.Flags().StringVar(&replace, "replace", "", "propose the skill as it is, in place of the live skill `NAME`")
	return cmd
}

func (c *cli) add(paths []string, replace string) error {
	added, err := c.Add(paths, replace)
	if err != nil {
		return err
	}
	proposed, refused := 0, 0
	for _, a := range added {
		switch a.Result {
		case app.Proposed, app.EditProposed, app.InConflict:
			proposed++
		case app.Refused:
			refused++
		}
	}
	c.headline = fmt.Sprintf("%d proposed, %d refused", proposed, refused)
	err = c.report(added, func() {
		for _, a := range added {
			if a.Error != "" {
				c.say("refused %s: %s", a.Path, a.Error)
			} else {
				c.printf("%s: %s%s\n", a.Name, a.Result, mark(len(a.Mended) > 0, " (mended: "+strings.Join(a.Mended, "; ")+")"))
			}
			if a.Taken != "" && a.Result == app.Proposed {
				c.say("named it %s, because another skill is called %s; to take that one's place, add it with \"--replace %[2]s\"", a.Name, a.Taken)
			}
		}
		if proposed > 0 && c.By == store.Agent {
			c.say("what was proposed waits for the user's review, and is not in effect yet")
		} else if proposed > 0 {
			c.say("next: \"retro review\", or \"retro review approve --all\"")
		}
	})
	if refused > 0 {
		return exitCode(1)
	}
	return err
}
