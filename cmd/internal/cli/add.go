package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
)

func (c *cli) addCommand() *cobra.Command {
	var replace, ref string
	var skills, accepted []string
	example := "retro add ~/.claude/skills\nretro add owner/repo --skill deploy --ref v1.2.0"
	cmd := c.command("add PATH...|URL", c.words.Say("help.propose-skills-from-folders"), example, func(args []string) error {
		choosing := ref != "" || len(skills) > 0
		switch follows := slices.ContainsFunc(args, func(arg string) bool { return c.IsRepository(arg, choosing) }); {
		case follows && (len(args) > 1 || replace != "" || accepted != nil):
			return usagef("cli.repository-added-itself-without")
		case follows:
			return c.follow(args[0], ref, skills)
		case choosing:
			return usagef("cli.skill-ref-go-git", args[0])
		}
		return c.added(c.addAsking(args, replace, accepted))
	})
	cmd.Flags().StringVar(&replace, "replace", "", c.words.Say("help.propose-skill-place-live"))
	cmd.Flags().StringArrayVar(&skills, "skill", nil, c.words.Say("help.follow-only-repository-skill"))
	cmd.Flags().StringVar(&ref, "ref", "", c.words.Say("help.pin-repository-tag-commit"))
	cmd.Flags().StringSliceVar(&accepted, "accept", nil, c.words.Say("help.say-findings-these-ids"))
	return cmd
}

func (c *cli) follow(given, ref string, skills []string) error {
	from, added, err := c.Follow(given, ref, skills)
	if err == nil && !c.json {
		c.tell("cli.following-retro-sync-proposes", from.URL, from.Name)
	}
	for i, a := range added {
		if a.Taken != "" && !c.json { // --replace, which the usual hint names, is for copies
			added[i].Taken, added[i].Notes = "", append(added[i].Notes, words.Of("cli.another-skill-called", a.Taken))
		}
	}
	return c.added(added, err)
}

func mendsOf(notes []words.Text) words.Text {
	return words.Of("cli.mended", words.Clauses(notes...)).If(len(notes) > 0)
}

// withDetail adds what there is to add after a colon.
func withDetail(t, detail words.Text) words.Text {
	return cmp.Or(words.Labelled(t, detail).If(!detail.IsZero()), t)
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
	c.headline = c.words.Say("cli.proposed-refused", proposed, refused)
	err = c.report(added, func() {
		for _, a := range added {
			if a.Result == app.InDoubt {
				continue
			}
			if !a.Error.IsZero() {
				c.say("%s %s", a.Result, words.Labelled(a.Path, a.Error))
			} else {
				line := words.Labelled(a.Name, a.Result).Then(mendsOf(a.Mended))
				if len(a.Notes) > 0 {
					line = words.Of("common.aside", line, words.Clauses(a.Notes...))
				}
				c.printf("%s\n", line)
			}
			if a.Scope != "" && a.Result == app.Proposed {
				c.tell("cli.scoped-since-lies-project", a.Name, a.Scope)
			}
			if a.Taken != "" && a.Result == app.Proposed {
				c.tell("cli.named-because-another-skill", a.Name, a.Taken)
			}
		}
		c.sayDoubts(added)
		if proposed > 0 && c.By == store.Agent {
			c.tell("cli.what-proposed-waits-user")
		} else if proposed > 0 {
			c.tell("cli.next-retro-review-retro")
		}
	})
	if refused > 0 {
		return exitCode(1)
	}
	return err
}
