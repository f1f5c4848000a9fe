package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/review"
)

func (c *cli) forgetCommand() *cobra.Command {
	var forgetting app.Forgetting
	var purge, yes bool
	cmd := c.narrowable(c.command("forget [NAME|SIGNATURE]", "Revert a lesson: its skill, digest entry and hint",
		"retro forget run-make-check-not-make-test\nretro forget leaked-token --purge --yes\nretro forget --purge --project ~/work/client\nretro forget --purge --secrets", func(args []string) error {
			forgetting.What, forgetting.Project = strings.Join(args, ""), c.project
			isNarrowed := forgetting.What != "" || c.project != ""
			hasBulkTarget := forgetting.Secrets || c.project != ""
			purgesInBulk := purge && hasBulkTarget
			switch {
			case forgetting.Secrets && !purge, forgetting.Secrets && isNarrowed:
				return usagef("--secrets goes with --purge, and with no name or project")
			case forgetting.What == "" && !purgesInBulk:
				return usagef("give a skill's name or a pitfall's signature, or --purge with --project or --secrets")
			case forgetting.From != "" && !forgetting.ForTeam:
				return usagef("--from goes with --team")
			case purge && yes:
				return c.purge(forgetting)
			case purge:
				return c.askToPurge(forgetting)
			}
			outcome, err := c.Forget(forgetting)
			if err != nil {
				return err
			}
			return c.done(outcome, "forgot %s%s", outcome.Name, mark(forgetting.ForTeam, "; the next \"retro sync\" removes it for the team"))
		}))
	cmd.Flags().BoolVar(&forgetting.ForTeam, "team", false, "remove it for everyone at the next sync")
	cmd.Flags().StringVar(&forgetting.From, "from", "", "with --team, remove it from this `REMOTE` alone")
	cmd.Flags().BoolVar(&purge, "purge", false, "erase it from all history, for a secret that slipped through")
	cmd.Flags().BoolVar(&forgetting.Secrets, "secrets", false, "with --purge: whatever an earlier release stored that is masked today")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "purge without asking")
	cmd.Flags().StringVarP(&forgetting.Reason, "reason", "m", "", "why, for the record")
	cmd.MarkFlagsMutuallyExclusive("team", "purge")
	return cmd
}

func erased(plan *review.Purge) string {
	if plan.Remask {
		return "what is masked today, in " + plan.Extent()
	}
	parts := slices.Concat(plan.Names, plan.Signatures)
	if plan.Project != "" {
		parts = slices.Insert(parts, 0, plan.Project)
	}
	for _, name := range plan.Trimmed {
		parts = append(parts, "earlier versions of "+name)
	}
	return strings.Join(parts, ", ")
}

func (c *cli) askToPurge(f app.Forgetting) error {
	plan, err := c.PlanPurge(f)
	switch {
	case err != nil:
		return err
	case !c.Attended:
		return usagef("a purge erases %s from all history, and cannot be undone\nconfirm it with --yes", erased(plan))
	case !strings.HasPrefix(strings.ToLower(c.ask("Erase "+erased(plan)+" from all history? This cannot be undone. [y/N]")), "y"):
		return errors.New("nothing was purged")
	}
	return c.purge(f)
}

func (c *cli) purge(f app.Forgetting) error {
	plan, err := c.Purge(f)
	if err != nil {
		return err
	}
	defer c.sayWhatStays(plan)
	if plan.Shared {
		return c.done(plan.Summary(), "purged %s here, but it was shared: it is still in the team remote's history and on teammates' machines\n"+
			"revoke the secret, withdraw the skill with \"retro forget NAME --team\", and rewrite the remote's history; until then each sync fetches that history again", erased(plan))
	}
	if plan.Exported {
		return c.done(plan.Summary(), "purged %s here", erased(plan))
	}
	return c.done(plan.Summary(), "purged %s; it never left this machine", erased(plan))
}

func (c *cli) sayWhatStays(plan *review.Purge) {
	if plan.Exported {
		c.say("it was exported: \"retro export\" takes it out of a checkout, but not out of that repository's history")
	}
	if len(plan.Alike) > 0 {
		c.say("much the same text is, or was, in %s; \"retro git log --all -S TEXT\" shows whether the secret is too", strings.Join(plan.Alike, ", "))
	}
	if len(plan.Trimmed) > 0 && plan.Project != "" {
		c.say("the present text of %s stays; read it for anything of the project's", strings.Join(plan.Trimmed, ", "))
	}
	for _, words := range plan.Masked {
		c.say("a lesson is gone, and \"retro capture\" stores it again; it said: %s", text.OneLine(words))
	}
	if len(plan.Kept) > 0 {
		c.say("files that git never held stay in %s; delete them if they hold the secret", strings.Join(plan.Kept, ", "))
	}
}

func (c *cli) restoreCommand() *cobra.Command {
	all := false
	cmd := c.narrowable(c.command("restore [NAME|SIGNATURE...]", "Bring back what was forgotten, rejected or retired",
		"retro restore                  # list what can come back\nretro restore deploy release\nretro restore --all", func(names []string) error {
			switch {
			case all && len(names) > 0:
				return usagef("give either names or --all")
			case all:
				return c.outcomes(c.RestoreAll(c.project))
			case len(names) == 0:
				return c.restorable()
			}
			outcomes, err := c.Restore(names, c.project)
			if err != nil || len(names) > 1 {
				return c.outcomes(outcomes, err)
			}
			return c.done(outcomes[0], "restored %s", names[0])
		}))
	cmd.ValidArgsFunction = c.complete((*app.App).Restorable)
	cmd.Flags().BoolVar(&all, "all", false, "bring back every skill that you forgot or a sync removed")
	return cmd
}

func (c *cli) restorable() error {
	names, err := c.Restorable()
	if err != nil {
		return err
	}
	return list(c, names, "lesson", "nothing has been forgotten, rejected or retired", []string{"CAN BE RESTORED!", ""}, func(name string) []string { return []string{name, ""} })
}
