package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

func (c *cli) teamCommands() []*cobra.Command {
	return []*cobra.Command{c.remoteCommand(), c.shareCommand(), c.unshareCommand(), c.syncCommand(), c.projectCommand()}
}

func (c *cli) remoteCommand() *cobra.Command {
	cmd := c.command("remote", "List, add or remove git remotes", "retro remote add git@git.example.com:team/skills.git\nretro remote add company git@git.example.com:all/skills.git", c.remotes)
	cmd.AddCommand(
		c.command("add [REMOTE] URL", "Join a team, under a name of your choice", "", func(args []string) error {
			args = append([]string{""}, args...)[len(args)-1:]
			added, err := c.AddRemote(args[0], args[1])
			if err != nil {
				return err
			}
			return c.done(added, "added %s as %s; \"retro sync\" fetches its skills", added.URL, added.Name)
		}),
		c.command("list", "List the remotes", "", c.remotes),
		c.command("remove [REMOTE]", "Drop a remote; its skills stay", "", func(args []string) error {
			removed, err := c.RemoveRemote(cmp.Or(args...))
			if err != nil {
				return err
			}
			return c.done(removed, "removed the remote %s; its skills stay here", removed.Name)
		}),
	)
	return cmd
}

func (c *cli) remotes([]string) error {
	remotes, err := c.Remotes()
	if err != nil {
		return err
	}
	return list(c, remotes, "remote", team.ErrNoRemote.Error(), []string{"NAME!", "URL!", "KIND"}, func(r store.Remote) []string {
		return []string{r.Name, r.URL, cmp.Or(mark(r.Followed, "followed"), "team") + mark(r.Ref != "", " at "+r.Ref)}
	})
}

func (c *cli) shareCommand() *cobra.Command {
	all, to := false, ""
	cmd := c.command("share [NAME...]", "Mark reviewed skills for the next sync", "retro share deploy-checks\nretro share checklists --to company", func(names []string) error {
		if all == (len(names) > 0) {
			return usagef("give either names or --all")
		}
		share := c.ShareAll
		if !all {
			share = func(to string) ([]app.Outcome, error) { return c.Share(names, to) }
		}
		outcomes, err := share(to)
		if slices.ContainsFunc(outcomes, func(o app.Outcome) bool { return o.Detail == "" }) && err == nil && !c.json {
			defer c.say("nothing leaves this machine until you run \"retro sync\"")
		}
		return c.outcomes(outcomes, err)
	})
	cmd.Flags().BoolVar(&all, "all", false, "share every reviewed skill of your own that can be shared")
	cmd.Flags().StringVar(&to, "to", "", "the `REMOTE` to share with, if there are several")
	return cmd
}

func (c *cli) unshareCommand() *cobra.Command {
	from := ""
	cmd := c.command("unshare NAME...", "Stop syncing skills; you and the remote each keep a copy", "retro unshare deploy-checks", func(names []string) error {
		return c.outcomes(c.Unshare(names, from))
	})
	cmd.Flags().StringVar(&from, "from", "", "stop for this `REMOTE` alone")
	return cmd
}

func (c *cli) syncCommand() *cobra.Command {
	var mode team.Mode
	var winner sideFlags
	cmd := c.command("sync [REMOTE]", "Exchange skills with every remote, or with one", "retro sync --dry-run\nretro sync --propose company", func(args []string) error {
		mode.Only, mode.Winner = cmp.Or(args...), winner.chosen()
		report, err := c.Sync(mode)
		if report == nil {
			return err
		}
		return errors.Join(err, c.report(report, func() { c.printSync(report) }))
	})
	winner.addTo(cmd, "when sync asks, as after a force-push, send your versions again", "when sync asks, as after a force-push, take the remote as it is")
	cmd.Flags().BoolVar(&mode.DryRun, "dry-run", false, "show what would come and go")
	cmd.Flags().BoolVar(&mode.Propose, "propose", false, "push to a branch of your own, for a protected default branch")
	return cmd
}

func (c *cli) printSync(report *team.Report) {
	several := len(report.Remotes) > 1
	var rows [][]string
	for _, m := range report.Changes {
		rows = append(rows, []string{string(m.Direction), m.Name, mark(several && m.Source != "", m.Source+": ") + m.Why()})
	}
	if len(rows) > 0 {
		c.table([]string{"SYNC!", "NAME!", "WHAT"}, rows)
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
			moved := fmt.Sprintf("%d pulled, %d pushed to %s, ", count[team.Pull], count[team.Push], remote.Branch)
			c.say("%s%s%s%d for review, %d refused", mark(several, remote.Name+": "), mark(report.DryRun, "dry run: would be "),
				mark(!remote.Followed, moved), forReview, count[team.Refuse])
		} else if remote.Error == "" {
			c.say("everything is in step with %s", remote.URL)
		}
	}
	for _, link := range report.Links {
		c.printf("%s\n", link)
	}
	if waiting > 0 && !report.DryRun {
		c.say("next: retro review")
	}
}

func (c *cli) projectCommand() *cobra.Command {
	projects := func([]string) error {
		rows, err := c.Projects()
		if err != nil {
			return err
		}
		return list(c, rows, "project", "no projects yet", []string{"PROJECT!", "SESSIONS", "ALIAS OF"}, func(p app.ProjectRow) []string {
			return []string{p.Project, strconv.Itoa(p.Sessions), p.AliasOf}
		})
	}
	cmd := c.command("project", "List projects, or join a fork to the team's origin", "retro project alias github.com/team/app\nretro project alias work:team/app github.com/team/app", projects)
	cmd.AddCommand(
		c.command("list", "List the projects and aliases", "", projects),
		c.command("alias [FROM] TO", "Count a project, by default this one, as another", "", func(args []string) error {
			args = append([]string{"."}, args...)[len(args)-1:]
			row, err := c.Alias(args[0], args[1])
			if err != nil {
				return err
			}
			return c.done(row, "%s now counts as %s", row.Project, row.AliasOf)
		}),
		c.command("unalias FROM", "Make a project its own again", "", func(args []string) error {
			if err := c.Unalias(args[0]); err != nil {
				return err
			}
			return c.done(struct{}{}, "%s is a project of its own again", args[0])
		}),
	)
	return cmd
}
