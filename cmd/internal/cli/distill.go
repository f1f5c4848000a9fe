package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/words"
)

type distillOptions struct {
	app.Distilling
	print, yes, auto bool
	timeout          time.Duration
}

func (c *cli) distillCommand() *cobra.Command {
	var o distillOptions
	cmd := c.narrowable(c.command("distill [PATH...]", c.words.Say("help.own-model-propose-lessons"),
		"retro distill --print    # see what would be sent\nretro distill\nretro distill --all --with 'ollama run qwen3'", func(paths []string) error {
			if o.timeout <= 0 {
				return usagef("cli.timeout-must-length-time")
			}
			o.Paths, o.Project, o.Progress = paths, c.project, c.progress()
			return c.distill(o)
		}))
	flags := cmd.Flags()
	flags.BoolVar(&o.All, "all", false, c.words.Say("help.every-project-each-request"))
	flags.StringVar(&o.With, "with", "", c.words.Say("help.command-reads-request-prints", hooks.ListHosts(func(h *host.Host) string { return h.Name }, "or")))
	flags.BoolVar(&o.print, "print", false, c.words.Say("help.print-exact-request-send"))
	flags.BoolVarP(&o.yes, "yes", "y", false, c.words.Say("help.send-without-asking"))
	flags.BoolVar(&o.Again, "again", false, c.words.Say("help.include-sessions-distilled-before"))
	flags.DurationVar(&o.timeout, "timeout", app.DistillDeadline, c.words.Say("help.how-long-model-may"))
	flags.BoolVar(&o.auto, "auto", false, c.words.Say("help.do-only-what-autodistill"))
	for _, other := range []string{"all", "project", "with", "print", "again"} {
		cmd.MarkFlagsMutuallyExclusive("auto", other)
	}
	cmd.MarkFlagsMutuallyExclusive("all", "project")
	return cmd
}

func (c *cli) distill(o distillOptions) error {
	if o.auto {
		ctx, stop := c.untilInterrupted()
		defer stop()
		c.AutoDistill(ctx)
		return nil
	}
	plan, err := c.PlanDistill(o.Distilling)
	switch {
	case err != nil:
		return err
	case len(plan.Requests) == 0:
		c.sayWhatIsWithheld(plan.Withheld)
		return c.done(plan.Requests, "cli.found-nothing-new-distill", mark(!o.Again, c.words.Say("cli.again-includes-sessions-distilled")))
	case o.print:
		return c.report(plan.Requests, func() { c.printRequests(plan) })
	}
	if err := plan.CanBeSent(); err != nil {
		return err
	}
	if c.disclose(plan); !o.yes && c.embedded { // the next line that they type is their answer
		return c.done(plan.Requests, "cli.repeat-with-yes", words.Count(len(plan.Requests), "project"), plan.Program)
	} else if !o.yes {
		if err := c.confirmSending(plan); err != nil {
			return err
		}
	}
	ctx, stop := c.untilInterrupted()
	defer stop()
	results, fault := c.Distill(ctx, plan, app.Sending{Deadline: o.timeout, Waiting: func(r app.DistillRequest) func() {
		return c.stopwatch(c.words.Say("cli.waiting-model-read", brief(r.Project)))
	}})
	if fault != nil && len(results) == 0 {
		return fault
	}
	defer c.sayWhatRemains(plan, o.Again)
	return errors.Join(c.report(results, func() { c.distilled(results) }), fault)
}

func (c *cli) sayWhatRemains(plan *app.DistillPlan, again bool) {
	for _, r := range plan.Requests {
		if r.LeftOut > 0 {
			c.notice(c.words.Say("cli.more-remains-did-not",
				brief(r.Project), words.Count(r.LeftOut, "item"), mark(again, c.words.Say("cli.without-again"))))
		}
	}
}

// untilInterrupted lets Ctrl-C reach a model's program, which has no terminal. Inside DSH the signals are the server's.
func (c *cli) untilInterrupted() (context.Context, context.CancelFunc) {
	if c.embedded {
		return context.WithCancel(context.Background())
	}
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func (c *cli) printRequests(plan *app.DistillPlan) {
	for _, r := range plan.Requests {
		if len(plan.Requests) > 1 || c.embedded {
			c.tell("cli.request", r.Project)
		}
		if c.printf("%s", r.Text); r.LeftOut > 0 {
			c.notice(c.words.Say("cli.less-weight-did-not", words.Count(r.LeftOut, "item")))
		}
		c.sayWhatIsWithheld(r.Withheld)
	}
}

func (c *cli) sayWhatIsWithheld(prompts int) {
	if prompts > 0 {
		c.notice(c.words.Say("cli.answers-withheld", words.Count(prompts, "prompt")))
	}
}

func (c *cli) disclose(plan *app.DistillPlan) {
	for _, r := range plan.Requests {
		c.notice(c.words.Say("cli.characters-from-go", r.Project, r.Characters, r.Whose(), plan.Program,
			mark(r.LeftOut > 0, c.words.Say("cli.items-less-weight-wait", r.Items, r.LeftOut))))
		c.sayWhatIsWithheld(r.Withheld)
	}
	c.notice(c.words.Say("cli.what-typed-commands-errors"))
	if plan.Adds == "" {
		c.notice(c.words.Say("cli.retro-cannot-tell-what"))
	} else {
		c.notice(c.words.Say("cli.sends-model-set-up", plan.Program, plan.Adds))
	}
}

func (c *cli) confirmSending(plan *app.DistillPlan) error {
	if !c.Attended {
		return usagef("cli.nothing-sent-since-there")
	}
	fmt.Fprint(c.messages, c.words.Say("cli.retro-send-y-n"))
	key, err := c.readKey(nil)
	fmt.Fprintln(c.messages)
	if err == nil && key != 'y' && key != 'Y' {
		return errors.Join(words.Error("cli.nothing-sent"), c.DeclineDistill(plan))
	}
	return err
}

func (c *cli) distilled(results []app.Distilled) {
	proposed := len(slices.DeleteFunc(slices.Clone(results), func(r app.Distilled) bool { return r.Result != app.Proposed }))
	c.tell("cli.proposed-dropped", words.Count(proposed, "lesson"), len(results)-proposed, mark(proposed > 0, c.words.Say("cli.next-retro-review")))
	var rows [][]string
	for _, r := range results {
		if r.IsEdit {
			r.Result = app.EditProposed
		}
		rows = append(rows, []string{r.Name, c.words.Tell(r.Result.Wording()), r.Reason})
	}
	if len(rows) > 0 {
		c.table([]string{c.words.Say("cli.column.name") + "!", c.words.Say("cli.column.result") + "!", c.words.Say("cli.column.note")}, rows)
	}
	for _, r := range results {
		if r.Text != "" {
			c.tell("cli.dropped-said", r.Name, r.Text)
		}
	}
}

// grounds shows the evidence that a model cited.
