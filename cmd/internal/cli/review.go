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
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

func (c *cli) reviewCommand() *cobra.Command {
	cmd := c.narrowable(c.command("review", c.words.Say("help.go-through-proposals-unreviewed"),
		"retro review\nretro review show run-make-check-not-make-test\nretro review reject some-skill --reason 'only true on CI'", c.walk))
	var live bool
	var side sideFlags
	var approval app.Approval
	var reason string
	listing := c.narrowable(c.command("list", c.words.Say("help.list-proposals-wait"), "", func([]string) error {
		if live {
			return c.queue(app.WithUnreviewed)
		}
		return c.queue(app.OnlyProposals)
	}))
	listing.Flags().BoolVar(&live, "unreviewed", false, c.words.Say("help.also-list-skills-went"))
	approve := c.narrowable(c.command("approve [NAME...]", c.words.Say("help.merge-proposals-into-main"), "retro review approve --all", func(names []string) error {
		if approval.All == (len(names) > 0) {
			return usagef("cli.give-either-names-all")
		}
		if approval.ShareTo != "" && !approval.Share {
			return usagef("cli.goes-share")
		}
		approval.Names, approval.Project, approval.Side = names, c.project, side.chosen()
		return c.outcomes(c.Approve(approval))
	}))
	approve.Flags().BoolVar(&approval.All, "all", false, c.words.Say("help.approve-every-waiting-proposal"))
	approve.Flags().BoolVar(&approval.Share, "share", false, c.words.Say("help.share-them-team-too"))
	approve.Flags().StringVar(&approval.ShareTo, "to", "", c.words.Say("help.share-remote-share-them"))
	approve.Flags().StringVar(&approval.Token, "token", "", c.words.Say("help.approve-only-if-proposal"))
	side.addTo(approve, c.words.Say("help.settle-conflict-side"), c.words.Say("help.settle-conflict-team-side"))
	reject := c.command("reject NAME [REASON...]", c.words.Say("help.close-proposal-lesson-not"), "", func(args []string) error {
		if err := c.Reject(args[0], "", cmp.Or(reason, strings.Join(args[1:], " "))); err != nil {
			return err
		}
		return c.done(app.Outcome{Name: args[0], Result: app.Rejected}, "cli.rejected", args[0])
	})
	reject.Flags().StringVarP(&reason, "reason", "m", "", c.words.Say("help.why-record"))
	cmd.AddCommand(listing, c.command("show NAME", c.words.Say("help.show-proposal-pull-request"), "", c.showReview), approve, reject, c.acceptCommand(),
		ownProcess(c.command("edit NAME", c.words.Say("help.change-proposal-live-skill"), "", c.editCommand)))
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
			c.tell("cli.there-nothing-do")
		}
		for _, o := range outcomes {
			c.say("%s", withDetail(words.Labelled(o.Name, o.Result), o.Detail))
		}
	})
	if err == nil && slices.ContainsFunc(outcomes, func(o app.Outcome) bool { return !o.Detail.IsZero() && o.Result != app.NotShared }) {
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
		defer c.tell("cli.went-live-unreviewed-retro", words.Count(unreviewed, "skill"))
	}
	return list(c, queue, "proposal", c.words.Say("cli.nothing-waits-review"), []string{c.words.Say("cli.column.name") + "!", c.words.Say("cli.column.kind"), c.words.Say("cli.column.from"), c.words.Say("cli.column.checks"), c.words.Say("cli.column.why-waits")}, func(p app.Proposal) []string {
		var failed []string
		for _, result := range p.Checks {
			if !result.Passed {
				failed = append(failed, c.term("sheet.check", string(result.Name)))
			}
		}
		return []string{p.Name, c.kindOf(p), cmp.Or(p.Source, c.term("sheet.origin", string(p.Origin))),
			cmp.Or(strings.Join(failed, c.words.Say("common.comma")), c.words.Say("sheet.pass")), c.words.Tell(p.Why)}
	})
}

func (c *cli) showReview(args []string) error {
	r, err := c.Show(args[0])
	if err != nil {
		return err
	}
	c.headline = fmt.Sprintf("%s (%s): %s", r.Name, c.kindOf(r.Proposal), text.OneLine(r.Description))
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

// kindOf does not call a skill reviewed while its folder says something else.
func (c *cli) kindOf(p app.Proposal) string {
	if p.Kind == store.Reviewed && p.Withheld {
		return c.term("sheet.kind", "withheld")
	}
	return c.term("sheet.kind", string(p.Kind))
}

func (c *cli) layout() sheet.Layout { return sheet.Layout{Words: c.words} }

// term words a value of an enumeration. In English it stays as --json has it.
func (c *cli) term(group, value string) string { return c.words.Tell(words.Term(group, value)) }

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
		c.tell("cli.nothing-waits-review")
		return nil
	case !c.Attended || !c.hasScreen:
		return usagef("cli.walking-queue-needs-terminal")
	}
	c.flush()
	summary, err := screen.Run(screen.Options{App: c.App, Project: c.project, Queue: queue, Words: c.words, In: c.in, Out: c.raw, Edit: c.editThrough})
	c.say("%s", summary)
	return err
}
