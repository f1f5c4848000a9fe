package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/review/store"
)

func (c *cli) addCommand() *cobra.Command {
	var replace, ref string
	var skills, accepted []string
	example := "retro add ~/.claude/skills\nretro add owner/repo --skill deploy --ref v1.2.0"
	cmd := c.command("add PATH...|URL", "Propose skills from folders, or follow a repository's", example, func(args []string) error {
		choosing := ref != "" || len(skills) > 0
		switch follows := slices.ContainsFunc(args, func(arg string) bool { return c.IsRepository(arg, choosing) }); {
		case follows && (len(args) > 1 || replace != "" || accepted != nil):
			return usagef("a repository is added by itself, and without --replace or --accept")
		case follows:
			return c.follow(args[0], ref, skills)
		case choosing:
			return usagef("--skill and --ref go with a git repository, and %s is none", args[0])
		}
		return c.added(c.addAsking(args, replace, accepted))
	})
	cmd.Flags().StringVar(&replace, "replace", "", "propose the skill as it is, in place of the live skill `NAME`")
	cmd.Flags().StringArrayVar(&skills, "skill", nil, "follow only the repository's skill `NAME`; may be repeated")
	cmd.Flags().StringVar(&ref, "ref", "", "pin the repository to a tag or commit, or follow the branch `REF`")
	cmd.Flags().StringSliceVar(&accepted, "accept", nil, "say that the findings with these `IDS` are no secrets")
	return cmd
}

func (c *cli) follow(given, ref string, skills []string) error {
	from, added, err := c.Follow(given, ref, skills)
	if err == nil && !c.json {
		c.say("following %s as %s; \"retro sync\" proposes its changes", from.URL, from.Name)
	}
	for i, a := range added {
		if a.Taken != "" && !c.json { // --replace, which the usual hint names, is for copies
			added[i].Taken, added[i].Mended = "", append(added[i].Mended, "another skill is called "+a.Taken)
		}
	}
	return c.added(added, err)
}

func (c *cli) added(added []app.Added, err error) error {
	if err != nil {
		return err
	}
	proposed, refused := 0, 0
	for _, a := range added {
		switch a.Result {
		case app.Proposed, app.EditProposed, app.InConflict:
			proposed++
		case app.Refused, app.InDoubt:
			refused++
		}
	}
	c.headline = fmt.Sprintf("%d proposed, %d refused", proposed, refused)
	err = c.report(added, func() {
		for _, a := range added {
			if a.Result == app.InDoubt {
				continue
			}
			if a.Error != "" {
				c.say("%s %s: %s", a.Result, a.Path, a.Error)
			} else {
				c.printf("%s: %s%s\n", a.Name, a.Result, mark(len(a.Mended) > 0, " (mended: "+strings.Join(a.Mended, "; ")+")"))
			}
			if a.Scope != "" && a.Result == app.Proposed {
				c.say("scoped %s to %s, since it lies in that project's own skills folder; once it is live, \"retro scope %[1]s global\" widens it", a.Name, a.Scope)
			}
			if a.Taken != "" && a.Result == app.Proposed {
				c.say("named it %s, because another skill is called %s; to take that one's place, add it with \"--replace %[2]s\"", a.Name, a.Taken)
			}
		}
		c.sayDoubts(added)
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
