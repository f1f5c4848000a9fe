package cli

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

func (c *cli) teamCommands() []*cobra.Command {
	return []*cobra.Command{c.remoteCommand(), c.shareCommand(), c.unshareCommand(), c.syncCommand(), c.projectCommand()}
}

func (c *cli) remoteCommand() *cobra.Command {
	cmd := c.command("remote", c.words.Say("help.list-add-remove-git"), "retro remote add git@git.example.com:team/skills.git\nretro remote add company git@git.example.com:all/skills.git", c.remotes)
	cmd.AddCommand(
		c.command("add [REMOTE] URL", c.words.Say("help.join-team-under-name"), "", func(args []string) error {
			args = append([]string{""}, args...)[len(args)-1:]
			added, err := c.AddRemote(args[0], args[1])
			if err != nil {
				return err
			}
			return c.done(added, "cli.added-retro-sync-fetches", added.URL, added.Name)
		}),
		c.command("set-url [REMOTE] URL", c.words.Say("help.change-remote-address"), "", func(args []string) error {
			args = append([]string{""}, args...)[len(args)-1:]
			moved, err := c.SetRemoteURL(args[0], args[1])
			if err != nil {
				return err
			}
			return c.done(moved, "team.now-at", moved.Name, moved.URL)
		}),
		c.command("list", c.words.Say("help.list-remotes"), "", c.remotes),
		c.command("remove [REMOTE]", c.words.Say("help.drop-remote-skills-stay"), "", func(args []string) error {
			removed, err := c.RemoveRemote(cmp.Or(args...))
			if err != nil {
				return err
			}
			return c.done(removed, "cli.removed-remote-skills-stay", removed.Name)
		}),
	)
	return cmd
}

func (c *cli) remotes([]string) error {
	remotes, err := c.Remotes()
	if err != nil {
		return err
	}
	return list(c, remotes, "remote", c.words.Tell(words.From(team.ErrNoRemote)), []string{c.words.Say("cli.column.name") + "!", c.words.Say("cli.column.url") + "!", c.words.Say("cli.column.kind")}, func(r store.Remote) []string {
		return []string{r.Name, r.URL, cmp.Or(mark(r.Followed, c.words.Say("cli.followed")), c.words.Say("cli.team-line")) + mark(r.Ref != "", c.words.Say("cli.at-line", r.Ref))}
	})
}

func (c *cli) shareCommand() *cobra.Command {
	all, to := false, ""
	cmd := c.command("share [NAME...]", c.words.Say("help.mark-reviewed-skills-next"), "retro share deploy-checks\nretro share checklists --to company", func(names []string) error {
		if all == (len(names) > 0) {
			return usagef("cli.give-either-names-all")
		}
		share := c.ShareAll
		if !all {
			share = func(to string) ([]app.Outcome, error) { return c.Share(names, to) }
		}
		outcomes, err := share(to)
		if slices.ContainsFunc(outcomes, func(o app.Outcome) bool { return o.Detail.IsZero() }) && err == nil && !c.json {
			defer c.tellHowItIsSent()
		}
		return c.outcomes(outcomes, err)
	})
	cmd.Flags().BoolVar(&all, "all", false, c.words.Say("help.share-every-reviewed-skill"))
	cmd.Flags().StringVar(&to, "to", "", c.words.Say("help.remote-share-if-there"))
	return cmd
}

func (c *cli) unshareCommand() *cobra.Command {
	from := ""
	cmd := c.command("unshare NAME...", c.words.Say("help.stop-syncing-skills-remote"), "retro unshare deploy-checks", func(names []string) error {
		return c.outcomes(c.Unshare(names, from))
	})
	cmd.Flags().StringVar(&from, "from", "", c.words.Say("help.stop-remote-alone"))
	return cmd
}

func (c *cli) syncCommand() *cobra.Command {
	var mode team.Mode
	var winner sideFlags
	cmd := c.command("sync [REMOTE]", c.words.Say("help.exchange-skills-every-remote"), "retro sync --dry-run\nretro sync --propose company", func(args []string) error {
		mode.Only, mode.Winner = cmp.Or(args...), winner.chosen()
		report, err := c.Sync(mode)
		if report == nil {
			return err
		}
		return errors.Join(err, c.report(report, func() { c.printSync(report) }))
	})
	winner.addTo(cmd, c.words.Say("help.when-sync-asks-after"), c.words.Say("help.when-sync-asks-after-force"))
	cmd.Flags().BoolVar(&mode.DryRun, "dry-run", false, c.words.Say("help.show-what-would-come"))
	cmd.Flags().BoolVar(&mode.Propose, "propose", false, c.words.Say("help.push-branch-own-protected"))
	return cmd
}

func (c *cli) printSync(report *team.Report) {
	several := len(report.Remotes) > 1
	var rows [][]string
	for _, m := range report.Changes {
		rows = append(rows, []string{c.term("term.direction", string(m.Direction)), m.Name, mark(several && m.Source != "", m.Source+": ") + c.words.Tell(m.Why())})
	}
	if len(rows) > 0 {
		c.table([]string{c.words.Say("cli.column.sync") + "!", c.words.Say("cli.column.name") + "!", c.words.Say("cli.column.what")}, rows)
	}
	waiting := 0
	for _, remote := range report.Remotes {
		count := map[team.Direction]int{}
		for _, m := range report.Changes {
			if m.Source == remote.Name {
				count[m.Direction]++
			}
		}
		forReview := count[team.Hold] + count[team.Clash]
		if waiting += forReview; len(count) > 0 {
			moved := c.words.Say("cli.pulled-pushed", count[team.Pull], count[team.Push], remote.Branch)
			c.tell("cli.review-refused", mark(several, remote.Name+": "), mark(report.DryRun, c.words.Say("cli.dry-run-would")),
				mark(!remote.Followed, moved), forReview, count[team.Refuse])
		} else if remote.Error.IsZero() && len(remote.PassedOver) == 0 {
			c.tell("cli.everything-step", remote.URL)
		}
		for _, passed := range remote.PassedOver {
			c.tell("common.labelled", remote.Name, passed.Wording())
		}
	}
	for _, link := range report.Links {
		c.printf("%s\n", link)
	}
	if waiting > 0 && !report.DryRun {
		c.tell("cli.next-retro-review-line")
	}
}

func (c *cli) projectCommand() *cobra.Command {
	projects := func([]string) error {
		rows, err := c.Projects()
		if err != nil {
			return err
		}
		return list(c, rows, "project", c.words.Say("cli.no-projects-yet"), []string{c.words.Say("cli.column.project") + "!", c.words.Say("cli.column.sessions"), c.words.Say("cli.column.alias")}, func(p app.ProjectRow) []string {
			return []string{p.Project, strconv.Itoa(p.Sessions), p.AliasOf}
		})
	}
	cmd := c.command("project", c.words.Say("help.list-projects-join-fork"), "retro project alias github.com/team/app\nretro project alias work:team/app github.com/team/app", projects)
	cmd.AddCommand(
		c.command("list", c.words.Say("help.list-projects-aliases"), "", projects),
		c.command("alias [FROM] TO", c.words.Say("help.count-project-default-one"), "", func(args []string) error {
			args = append([]string{"."}, args...)[len(args)-1:]
			row, err := c.Alias(args[0], args[1])
			if err != nil {
				return err
			}
			return c.done(row, "cli.now-counts", row.Project, row.AliasOf)
		}),
		c.command("unalias FROM", c.words.Say("help.make-project-own-again"), "", func(args []string) error {
			if err := c.Unalias(args[0]); err != nil {
				return err
			}
			return c.done(struct{}{}, "cli.project-own-again", args[0])
		}),
	)
	return cmd
}

func (c *cli) tellHowItIsSent() {
	if remotes, err := c.Remotes(); err == nil && len(remotes) == 0 {
		c.tell("cli.no-remote-to-share-with")
	}
	c.tell("cli.nothing-leaves-machine-until")
}
