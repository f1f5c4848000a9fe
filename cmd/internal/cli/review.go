package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/screen"
	"github.com/retro/retro/cmd/internal/sheet"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

func (c *cli) reviewCommand() *cobra.Command {
	cmd := c.narrowable(c.command("review", "Go through the proposals and unreviewed skills, on the full screen",
		"retro review\nretro review show run-make-check-not-make-test\nretro review reject some-skill --reason 'only true on CI'", c.walk))
	var live bool
	var side sideFlags
	var approval app.Approval
	var reason string
	listing := c.narrowable(c.command("list", "List the proposals that wait", "", func([]string) error {
		if live {
			return c.queue(app.WithUnreviewed)
		}
		return c.queue(app.OnlyProposals)
	}))
	listing.Flags().BoolVar(&live, "unreviewed", false, "also list the skills that went live unreviewed")
	approve := c.narrowable(c.command("approve [NAME...]", "Merge proposals into main, or mark live skills as reviewed", "retro review approve --all", func(names []string) error {
		if approval.All == (len(names) > 0) {
			return usagef("give either names or --all")
		}
		if approval.ShareTo != "" && !approval.Share {
			return usagef("--to goes with --share")
		}
		approval.Names, approval.Project, approval.Side = names, c.project, side.chosen()
		return c.outcomes(c.Approve(approval))
	}))
	approve.Flags().BoolVar(&approval.All, "all", false, "approve every waiting proposal")
	approve.Flags().BoolVar(&approval.Share, "share", false, "share them with the team too")
	approve.Flags().StringVar(&approval.ShareTo, "to", "", "with --share, the `REMOTE` to share them with")
	approve.Flags().StringVar(&approval.Token, "token", "", "approve only if the proposal still has this `TOKEN`, from --json")
	side.addTo(approve, "settle a conflict with your side", "settle a conflict with the team's side, or the added copy's")
	reject := c.command("reject NAME [REASON...]", "Close a proposal; its lesson is not proposed again", "", func(args []string) error {
		if err := c.Reject(args[0], "", cmp.Or(reason, strings.Join(args[1:], " "))); err != nil {
			return err
		}
		return c.done(app.Outcome{Name: args[0], Result: app.Rejected}, "rejected %s", args[0])
	})
	reject.Flags().StringVarP(&reason, "reason", "m", "", "why, for the record")
	cmd.AddCommand(listing, c.command("show NAME", "Show a proposal as a pull request", "", c.showReview), approve, reject, c.acceptCommand(),
		ownProcess(c.command("edit NAME", "Change a proposal or a live skill in $EDITOR", "", c.editCommand)))
	return cmd
}

// sideFlags are --ours and --theirs.
type sideFlags struct{ ours, theirs bool }

func (s *sideFlags) addTo(cmd *cobra.Command, oursHelp, theirsHelp string) {
	cmd.Flags().BoolVar(&s.ours, "ours", false, oursHelp)
	cmd.Flags().BoolVar(&s.theirs, "theirs", false, theirsHelp)
	cmd.MarkFlagsMutuallyExclusive("ours", "theirs")
}

func (s *sideFlags) chosen() repo.Side {
	switch {
	case s.ours:
		return repo.Ours
	case s.theirs:
		return repo.Theirs
	}
	return repo.Markers
}

// outcomes reports what became of several names, and fails if any was left behind.
func (c *cli) outcomes(outcomes []app.Outcome, err error) error {
	if err != nil {
		return err
	}
	err = c.report(outcomes, func() {
		if len(outcomes) == 0 {
			c.say("there was nothing to do")
		}
		for _, o := range outcomes {
			c.say("%s: %s%s", o.Name, o.Result, mark(o.Detail != "", ": "+o.Detail))
		}
	})
	if err == nil && slices.ContainsFunc(outcomes, func(o app.Outcome) bool { return o.Detail != "" && o.Result != app.NotShared }) {
		return exitCode(1)
	}
	return err
}

func (c *cli) queue(listing app.Listing) error {
	queue, unreviewed, err := c.Queue(c.project, listing)
	if err != nil {
		return err
	}
	if unreviewed > 0 && listing == app.OnlyProposals && !c.json {
		defer c.say("%s went live unreviewed; \"retro review list --unreviewed\" lists them too", text.Count(unreviewed, "skill"))
	}
	return list(c, queue, "proposal", "nothing waits for review", []string{"NAME!", "KIND", "FROM", "CHECKS", "WHY IT WAITS"}, func(p app.Proposal) []string {
		var failed []string
		for _, result := range p.Checks {
			if !result.Passed {
				failed = append(failed, string(result.Name))
			}
		}
		return []string{p.Name, string(p.Kind), cmp.Or(p.Source, string(p.Origin)), cmp.Or(strings.Join(failed, ", "), "pass"), p.Why}
	})
}

func (c *cli) showReview(args []string) error {
	r, err := c.Show(args[0])
	if err != nil {
		return err
	}
	c.headline = fmt.Sprintf("%s (%s): %s", r.Name, r.Kind, text.OneLine(r.Description))
	return c.report(r.Review, c.paged(r.Name, func() {
		c.styled(bold, "%s\n", r.Name)
		for i, section := range c.layout().Of(r) {
			if i > 0 {
				c.lines(sheet.Line{}, section.Title)
			}
			c.lines(section.Lines...)
		}
	}))
}

// layout words things in the store's language.
func (c *cli) layout() sheet.Layout {
	set, _ := settings.Load(c.Root) // a command reports that fault before it has anything to print
	return sheet.Layout{Words: words.Speaker(set.Lang())}
}

// walk opens the queue on the whole terminal.
func (c *cli) walk([]string) error {
	if c.json {
		return c.queue(app.OnlyProposals)
	} else if c.embedded {
		return c.queue(app.WithUnreviewed)
	}
	if err := c.askAboutHandEdits(); err != nil {
		return err
	}
	queue, _, err := c.Queue(c.project, app.WithUnreviewed)
	switch {
	case err != nil:
		return err
	case len(queue) == 0:
		c.say("nothing waits for review")
		return nil
	case !c.Attended || !c.hasScreen:
		return usagef("walking the queue needs a terminal with a full screen\nuse \"retro review list\", then \"retro review approve NAME\" or \"retro review approve --all\"")
	}
	c.flush()
	summary, err := screen.Run(screen.Options{App: c.App, Project: c.project, Queue: queue, Words: c.layout().Words, In: c.in, Out: c.raw, Edit: c.editThrough})
	c.say("%s", summary)
	return err
}
