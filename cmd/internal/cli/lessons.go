package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/review"
)

func (c *cli) lessonCommands() []*cobra.Command {
	var name string
	capture := c.narrowable(c.command("capture TEXT...", "Write a lesson in your own words; it is live at once", `retro capture "Run migrations with make db-up, never by hand"`, func(words []string) error {
		sk, err := c.Capture(strings.Join(words, " "), name, c.project)
		if err != nil {
			return err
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
		c.command("add PATH...", "Propose skills that you already have", "retro add ~/.claude/skills", c.add),
		c.command("lint PATH...", "Check skills where they lie; for a team's CI", "retro lint skills", c.lint),
		c.command("scope NAME global|PROJECT", "Say where a skill applies", "retro scope use-pnpm global\nretro scope use-pnpm .", func(args []string) error {
			scope, err := c.Scope(args[0], args[1])
			if err != nil {
				return err
			}
			return c.done(map[string]string{"name": args[0], "scope": scope}, "%s now has the scope %s", args[0], scope)
		}),
		c.forgetCommand(),
		c.narrowable(c.command("restore [NAME|SIGNATURE]", "Bring back what was forgotten, rejected or retired", "", c.restore)),
	}
}

func (c *cli) add(paths []string) error {
	added, err := c.Add(paths)
	if err != nil {
		return err
	}
	proposed, refused := 0, 0
	for _, a := range added {
		proposed, refused = proposed+strings.Count(a.Result, "proposed"), refused+strings.Count(a.Result, "refused")
	}
	c.headline = fmt.Sprintf("%d proposed, %d refused", proposed, refused)
	err = c.report(added, func() {
		for _, a := range added {
			if a.Error != "" {
				c.say("refused %s: %s", a.Path, a.Error)
			} else {
				c.printf("%s: %s%s\n", a.Name, a.Result, mark(len(a.Mended) > 0, " (mended: "+strings.Join(a.Mended, "; ")+")"))
			}
		}
		if proposed > 0 {
			c.say("next: \"retro review\", or \"retro review approve --all\"")
		}
	})
	if refused > 0 {
		return exitCode(1)
	}
	return err
}

func (c *cli) lint(paths []string) error {
	findings, skills, err := c.Lint(paths)
	if err != nil {
		return err
	}
	faults := len(slices.DeleteFunc(slices.Clone(findings), func(f app.Lint) bool { return f.Level != "error" }))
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

func (c *cli) forgetCommand() *cobra.Command {
	var team, purge, yes bool
	var reason string
	cmd := c.narrowable(c.command("forget [NAME|SIGNATURE]", "Revert a lesson: its skill, digest entry and hint",
		"retro forget run-make-check-not-make-test\nretro forget leaked-token --purge --yes\nretro forget --purge --project ~/work/client", func(args []string) error {
			what := strings.Join(args, "")
			switch {
			case what == "" && (!purge || c.project == ""):
				return usagef("give a skill's name or a pitfall's signature, or --purge with --project")
			case purge:
				return c.purge(what, yes)
			}
			name, err := c.Forget(what, c.project, reason, team)
			if err != nil {
				return err
			}
			return c.done(app.Outcome{Name: name, Result: "forgotten"}, "forgot %s%s", name, mark(team, "; the next \"retro sync\" removes it for the team"))
		}))
	cmd.Flags().BoolVar(&team, "team", false, "remove it for everyone at the next sync")
	cmd.Flags().BoolVar(&purge, "purge", false, "erase it from all history, for a secret that slipped through")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "purge without asking")
	cmd.Flags().StringVarP(&reason, "reason", "m", "", "why, for the record")
	cmd.MarkFlagsMutuallyExclusive("team", "purge")
	return cmd
}

func (c *cli) purge(what string, yes bool) error {
	plan, err := c.Purge(what, c.project, yes)
	if err != nil {
		return err
	}
	erased := strings.Join(slices.DeleteFunc(slices.Concat([]string{plan.Project}, plan.Names, plan.Signatures), func(s string) bool { return s == "" }), ", ")
	if !yes && !c.Attended {
		return usagef("a purge erases %s from all history, and cannot be undone\nconfirm it with --yes", erased)
	} else if !yes {
		if answer := c.ask("Erase " + erased + " from all history? This cannot be undone. [y/N]"); !strings.HasPrefix(strings.ToLower(answer), "y") {
			return errors.New("nothing was purged")
		}
		return c.purge(what, true)
	}
	plan.Paths, plan.Tombstones = nil, nil
	if plan.Shared {
		return c.done(plan, "purged %s here, but it was shared: it is still in the team remote's history and on teammates' machines\n"+
			"revoke the secret, withdraw the skill with \"retro forget NAME --team\", and rewrite the remote's history; until then each sync fetches that history again", erased)
	}
	return c.done(plan, "purged %s; it never left this machine", erased)
}

func (c *cli) restore(args []string) error {
	if len(args) == 0 {
		names, err := c.Names(true)
		if err != nil {
			return err
		}
		return list(c, names, "lesson", "nothing has been forgotten, rejected or retired", []string{"CAN BE RESTORED!", ""}, func(name string) []string { return []string{name, ""} })
	}
	if err := c.Restore(args[0], c.project); err != nil {
		return err
	}
	return c.done(app.Outcome{Name: args[0], Result: "restored"}, "restored %s", args[0])
}

func (c *cli) historyCommands() []*cobra.Command {
	limit := 0
	log := c.command("log [NAME]", "List the changes to main, or to one skill", "", func(args []string) error {
		entries, err := c.Log(strings.Join(args, ""), limit)
		if err != nil {
			return err
		}
		return list(c, entries, "commit", "it has not been on main yet", []string{"COMMIT!", "WHEN!", "WHO", "WHAT"}, func(e review.LogEntry) []string {
			return []string{e.Commit.Short(), e.Time.Local().Format("2006-01-02 15:04"), e.Author, e.Subject}
		})
	})
	log.Flags().IntVarP(&limit, "max-count", "n", 0, "list at most `N` changes")
	git := c.command("git [ARGS...]", "Run git on the store", "retro git log --graph main\nretro git log -p drafts", c.git)
	git.DisableFlagParsing = true
	return []*cobra.Command{log, c.command("diff [NAME]", "Show what waits, or a skill's latest change", "", func(args []string) error {
		diff, err := c.Diff(strings.Join(args, ""))
		if err != nil {
			return err
		}
		return c.report(map[string]string{"diff": diff}, func() {
			if c.diff(diff); diff == "" {
				c.say("nothing waits for review")
			}
		})
	}), git}
}

func (c *cli) git(args []string) error {
	if len(args) > 1 && args[0] == "--root" {
		c.rootFlag, args = args[1], args[2:]
	}
	// git must work on a store that retro itself cannot open, since that is when it is needed.
	if err := errors.Join(c.findRoot(), c.Refresh()); err != nil {
		c.fail(err)
	}
	cmd, err := c.Git().Command(context.Background(), args...)
	if err != nil {
		return err
	}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.in, c.raw, c.messages
	err = cmd.Run()
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		return exitCode(max(exit.ExitCode(), 1))
	} else if err != nil {
		return err
	}
	_ = c.Refresh() // git may have moved a ref; a fault was reported above
	return nil
}
