package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/backtest"
)

func (c *cli) backtestCommand() *cobra.Command {
	var b app.Backtesting
	cmd := c.narrowable(c.command("backtest [NAME]", "Count how often a skill's triggers would have fired in past sessions",
		"retro backtest use-pnpm-never-npm\nretro backtest --when 'run npm install' --then block\nretro backtest --when 'edit db/migrations/**' --in ~/old-transcripts",
		func(names []string) error {
			if b.Name = strings.Join(names, ""); (b.Name == "") == (len(b.When) == 0) {
				return usagef("give either a skill's name or --when")
			} else if b.Name != "" && b.Then != "" {
				return usagef("--then goes with --when; a skill has its own")
			}
			b.Project, b.Progress = c.project, c.progress()
			r, err := c.Backtest(b)
			if err != nil {
				return err
			}
			c.headline = r.String()
			return c.report(r, func() { c.backtested(r) })
		}))
	cmd.Flags().StringArrayVar(&b.When, "when", nil, "test this `TRIGGER`; it may be given several times")
	cmd.Flags().StringVar(&b.Then, "then", "", "its `ACTION`: tell, pause or block")
	cmd.Flags().StringArrayVar(&b.In, "in", nil, "read the transcripts at `PATH`, in every project, and not the usual ones")
	return cmd
}

func (c *cli) backtested(r *backtest.Result) {
	layout := c.layout()
	c.printf("%s\n", r.Summary(layout.Words))
	if r.Sessions == 0 {
		c.say("no transcript of this project was found; name some with --in PATH")
	}
	for _, w := range r.Warnings {
		c.styled(yellow, "warning: %s\n", r.Explain(w, layout.Words))
	}
	c.lines(layout.Samples(r)...)
}
