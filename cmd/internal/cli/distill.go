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
	"github.com/retro/retro/internal/text"
)

type distillOptions struct {
	app.Distilling
	print, yes, auto bool
	timeout          time.Duration
}

func (c *cli) distillCommand() *cobra.Command {
	var o distillOptions
	cmd := c.narrowable(c.command("distill [PATH...]", "Have your own model propose lessons from past sessions",
		"retro distill --print    # see what would be sent\nretro distill\nretro distill --all --with 'ollama run qwen3'", func(paths []string) error {
			if o.timeout <= 0 {
				return usagef("--timeout must be a length of time such as 20m")
			}
			o.Paths, o.Project, o.Progress = paths, c.project, c.progress()
			return c.distill(o)
		}))
	flags := cmd.Flags()
	flags.BoolVar(&o.All, "all", false, "every project, each in a request of its own")
	flags.StringVar(&o.With, "with", "", hooks.ListHosts(func(h *host.Host) string { return h.Name }, "or")+", or a `COMMAND` that reads the request and prints the answer (default: the host used most)")
	flags.BoolVar(&o.print, "print", false, "print the exact request, and send nothing")
	flags.BoolVarP(&o.yes, "yes", "y", false, "send without asking")
	flags.BoolVar(&o.Again, "again", false, "include the sessions that were distilled before")
	flags.DurationVar(&o.timeout, "timeout", app.DistillDeadline, "how long the model may take over one project")
	flags.BoolVar(&o.auto, "auto", false, "do only what autoDistill allows now, and log faults")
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
		return c.done(plan.Requests, "found nothing new to distill%s", mark(!o.Again, "; --again includes the sessions that were distilled before"))
	case o.print:
		return c.report(plan.Requests, func() { c.printRequests(plan) })
	}
	if err := plan.CanBeSent(); err != nil {
		return err
	}
	if c.disclose(plan); !o.yes {
		if err := c.confirmSending(plan); err != nil {
			return err
		}
	}
	ctx, stop := c.untilInterrupted()
	defer stop()
	results, fault := c.Distill(ctx, plan, app.Sending{Deadline: o.timeout, Waiting: func(r app.DistillRequest) func() {
		return c.stopwatch(fmt.Sprintf("waiting for the model to read %s", brief(r.Project)))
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
			c.notice(fmt.Sprintf("more remains of %s: %s did not fit; run this once more%s to send the next part",
				brief(r.Project), text.Count(r.LeftOut, "item"), mark(again, ", without --again,")))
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
			c.say("the request for %s:", r.Project)
		}
		if c.printf("%s", r.Text); r.LeftOut > 0 {
			c.notice(fmt.Sprintf("%s of less weight did not fit, and a later run sends them", text.Count(r.LeftOut, "item")))
		}
	}
}

func (c *cli) disclose(plan *app.DistillPlan) {
	for _, r := range plan.Requests {
		c.notice(fmt.Sprintf("%s: %d characters from %s go to %s%s", r.Project, r.Characters, r.Whose(), plan.Program,
			mark(r.LeftOut > 0, fmt.Sprintf(" (%d items; %d of less weight wait for a later run)", r.Items, r.LeftOut))))
	}
	c.notice("that is what you typed, commands, errors, lessons and the project's rules, all redacted; --print shows it")
	if plan.Adds == "" {
		c.notice("retro cannot tell what that command adds, or where it sends it")
	} else {
		c.notice(fmt.Sprintf("%s sends it to the model that it is set up to use, and adds %s", plan.Program, plan.Adds))
	}
}

func (c *cli) confirmSending(plan *app.DistillPlan) error {
	if !c.Attended {
		return usagef("nothing was sent, since there is no terminal to ask on\nadd --yes to send it")
	}
	fmt.Fprint(c.messages, "retro: send it? [y/N] ")
	key, err := c.readKey(nil)
	fmt.Fprintln(c.messages)
	if err == nil && key != 'y' && key != 'Y' {
		return errors.Join(errors.New("nothing was sent"), c.DeclineDistill(plan))
	}
	return err
}

func (c *cli) distilled(results []app.Distilled) {
	proposed := len(slices.DeleteFunc(slices.Clone(results), func(r app.Distilled) bool { return r.Result != app.Proposed }))
	c.say("%s proposed, %d dropped%s", text.Count(proposed, "lesson"), len(results)-proposed, mark(proposed > 0, "; next: retro review"))
	var rows [][]string
	for _, r := range results {
		rows = append(rows, []string{r.Name, string(r.Result), r.Reason})
	}
	if len(rows) > 0 {
		c.table([]string{"NAME!", "RESULT!", "NOTE"}, rows)
	}
	for _, r := range results {
		if r.Text != "" {
			c.say("%s was dropped, and said: %s", r.Name, r.Text)
		}
	}
}

// grounds shows the evidence that a model cited.
