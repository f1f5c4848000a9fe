package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/backtest"
)

func (c *cli) backtestCommand() *cobra.Command {
	var b app.Backtesting
	cmd := c.narrowable(c.command("backtest [NAME]", c.words.Say("help.count-how-often-skill"),
		"retro backtest use-pnpm-never-npm\nretro backtest --when 'run npm install' --then block\nretro backtest --when 'edit db/migrations/**' --in ~/old-transcripts",
		func(names []string) error {
			if b.Name = strings.Join(names, ""); (b.Name == "") == (len(b.When) == 0) {
				return usagef("cli.give-either-skill-name")
			} else if b.Name != "" && b.Then != "" {
				return usagef("cli.then-goes-when-skill")
			}
			b.Project, b.Progress = c.project, c.progress()
			r, err := c.Backtest(b)
			if err != nil {
				return err
			}
			c.headline = r.Verdict(c.words)
			return c.report(r, func() { c.backtested(r) })
		}))
	cmd.Flags().StringArrayVar(&b.When, "when", nil, c.words.Say("help.test-trigger-may-given"))
	cmd.Flags().StringVar(&b.Then, "then", "", c.words.Say("help.action-tell-pause-block"))
	cmd.Flags().StringArrayVar(&b.In, "in", nil, c.words.Say("help.read-transcripts-path-every"))
	return cmd
}

func (c *cli) backtested(r *backtest.Result) {
	layout := c.layout()
	c.printf("%s\n", r.Summary(layout.Words))
	if r.Sessions == 0 {
		c.tell("cli.no-transcript-project-found")
	}
	for _, w := range r.Warnings {
		c.styled(yellow, "%s", c.words.Say("cli.warning", r.Explain(w, layout.Words)))
	}
	c.lines(layout.Samples(r)...)
}
