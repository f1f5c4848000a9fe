package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
)

func (c *cli) forgetCommand() *cobra.Command {
	var forgetting app.Forgetting
	var purge, yes bool
	cmd := c.narrowable(c.command("forget [NAME|SIGNATURE]", c.words.Say("help.revert-lesson-skill-digest"),
		"retro forget run-make-check-not-make-test\nretro forget leaked-token --purge --yes\nretro forget --purge --project ~/work/client\nretro forget --purge --secrets", func(args []string) error {
			forgetting.What, forgetting.Project = strings.Join(args, ""), c.project
			isNarrowed := forgetting.What != "" || c.project != ""
			hasBulkTarget := forgetting.Secrets || c.project != ""
			purgesInBulk := purge && hasBulkTarget
			switch {
			case forgetting.Secrets && !purge, forgetting.Secrets && isNarrowed:
				return usagef("cli.secrets-goes-purge-no")
			case forgetting.What == "" && !purgesInBulk:
				return usagef("cli.give-skill-name-pitfall")
			case forgetting.From != "" && !forgetting.ForTeam:
				return usagef("cli.from-goes-team")
			case purge && yes:
				return c.purge(forgetting)
			case purge:
				return c.askToPurge(forgetting)
			}
			outcome, err := c.Forget(forgetting)
			if err != nil {
				return err
			}
			return c.done(outcome, "cli.forgot", outcome.Name, mark(forgetting.ForTeam, c.words.Say("cli.next-retro-sync-removes")))
		}))
	cmd.Flags().BoolVar(&forgetting.ForTeam, "team", false, c.words.Say("help.remove-everyone-next-sync"))
	cmd.Flags().StringVar(&forgetting.From, "from", "", c.words.Say("help.team-remove-from-remote"))
	cmd.Flags().BoolVar(&purge, "purge", false, c.words.Say("help.erase-from-all-history"))
	cmd.Flags().BoolVar(&forgetting.Secrets, "secrets", false, c.words.Say("help.purge-whatever-earlier-release"))
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, c.words.Say("help.purge-without-asking"))
	cmd.Flags().StringVarP(&forgetting.Reason, "reason", "m", "", c.words.Say("help.why-record"))
	cmd.MarkFlagsMutuallyExclusive("team", "purge")
	return cmd
}

func (c *cli) erased(plan *review.Purge) string {
	if plan.Remask {
		return c.words.Say("cli.what-masked-today", plan.Extent())
	}
	parts := slices.Concat(plan.Names, plan.Signatures)
	if plan.Project != "" {
		parts = slices.Insert(parts, 0, plan.Project)
	}
	for _, name := range plan.Trimmed {
		parts = append(parts, c.words.Say("cli.earlier-versions", name))
	}
	return strings.Join(parts, ", ")
}

func (c *cli) askToPurge(f app.Forgetting) error {
	plan, err := c.PlanPurge(f)
	switch {
	case err != nil:
		return err
	case !c.Attended:
		return usagef("cli.purge-erases-from-all", c.erased(plan))
	case !strings.HasPrefix(strings.ToLower(c.ask(c.words.Say("cli.erase-from-all-history", c.erased(plan)))), "y"):
		return words.Error("cli.nothing-purged")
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
		return c.done(plan.Summary(), "cli.purged-here-but-shared", c.erased(plan))
	}
	if plan.Exported {
		return c.done(plan.Summary(), "cli.purged-here", c.erased(plan))
	}
	return c.done(plan.Summary(), "cli.purged-never-left-machine", c.erased(plan))
}

func (c *cli) sayWhatStays(plan *review.Purge) {
	if plan.Exported {
		c.tell("cli.exported-retro-export-takes")
	}
	if len(plan.Alike) > 0 {
		c.tell("cli.much-same-text-retro", strings.Join(plan.Alike, ", "))
	}
	if len(plan.Trimmed) > 0 && plan.Project != "" {
		c.tell("cli.present-text-stays-read", strings.Join(plan.Trimmed, ", "))
	}
	for _, said := range plan.Masked {
		c.tell("cli.lesson-gone-retro-capture", text.OneLine(said))
	}
	if len(plan.Kept) > 0 {
		c.tell("cli.files-git-never-held", strings.Join(plan.Kept, ", "))
	}
}

func (c *cli) restoreCommand() *cobra.Command {
	all := false
	cmd := c.narrowable(c.command("restore [NAME|SIGNATURE...]", c.words.Say("help.bring-back-what-forgotten"),
		c.words.Say("cli.retro-restore-list-what"), func(names []string) error {
			switch {
			case all && len(names) > 0:
				return usagef("cli.give-either-names-all")
			case all:
				return c.outcomes(c.RestoreAll(c.project))
			case len(names) == 0:
				return c.restorable()
			}
			outcomes, err := c.Restore(names, c.project)
			if err != nil || len(names) > 1 {
				return c.outcomes(outcomes, err)
			}
			return c.done(outcomes[0], "cli.restored", names[0])
		}))
	cmd.ValidArgsFunction = c.complete((*app.App).Restorable)
	cmd.Flags().BoolVar(&all, "all", false, c.words.Say("help.bring-back-every-skill"))
	return cmd
}

func (c *cli) restorable() error {
	names, err := c.Restorable()
	if err != nil {
		return err
	}
	return list(c, names, "lesson", c.words.Say("cli.nothing-been-forgotten-rejected"), []string{c.words.Say("cli.column.can-restored") + "!", ""}, func(name string) []string { return []string{name, ""} })
}
