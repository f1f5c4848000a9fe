package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/cmd/internal/sheet"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/text"
)

// since is a flag that takes a date, a time or an age.
type since struct{ *time.Time }

func (since) Type() string   { return "WHEN" }
func (since) String() string { return "" }

func (s since) Set(value string) (err error) {
	for unit, length := range map[string]time.Duration{"h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour} {
		if n, err := strconv.ParseUint(strings.TrimSuffix(value, unit), 10, 14); err == nil && strings.HasSuffix(value, unit) {
			*s.Time = time.Now().Add(-time.Duration(n) * length)
			return nil
		}
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if *s.Time, err = time.ParseInLocation(layout, value, time.Local); err == nil {
			return nil
		}
	}
	return errors.New("give a date such as 2026-11-30, or an age such as 12h, 30d or 4w")
}

func (c *cli) importCommand() *cobra.Command {
	var im app.Import
	cmd := c.narrowable(c.command("import [PATH...]", "Learn from past transcripts, by default every host's own", "retro import\nretro import --since 30d --dry-run ~/old-transcripts", func(paths []string) error {
		im.Paths, im.Project, im.Progress = paths, c.project, c.progress()
		result, err := c.Import(im)
		if err != nil {
			return err
		}
		return c.report(result, func() { c.imported(result, im) })
	}))
	cmd.Flags().Var(since{&im.Since}, "since", "only what happened since a date or within an age, such as 30d")
	cmd.Flags().BoolVar(&im.Again, "again", false, "reread transcripts to fill in the evidence, counting nothing twice")
	cmd.Flags().BoolVar(&im.DryRun, "dry-run", false, "report what would be learned, and store nothing")
	return cmd
}

func (c *cli) imported(r app.Imported, im app.Import) {
	switch {
	case r.Transcripts+r.Unchanged+len(r.Proposed) == 0:
		c.say("found no transcripts in %s", strings.Join(history.HostDirs(c.Root), ", "))
	case r.Calls == 0 && im.Again:
		c.say("reread %s, whose calls had all been counted", text.Count(r.Transcripts, "transcript"))
	case r.Calls == 0:
		c.say("nothing new in %s", text.Count(r.Transcripts+r.Unchanged, "transcript"))
	default:
		c.say("%s %s in %s; %d failed", cmp.Or(mark(im.DryRun, "would learn from"), "learned from"), text.Count(r.Calls, "call"), text.Count(r.Sessions, "session"), r.Failures)
	}
	if r.Skipped > 0 {
		c.say("skipped %s, %s and %s", text.Count(r.BadLines, "bad line"), text.Count(r.UnknownFiles, "unknown file"), text.Count(r.CutOff, "cut-off end"))
	}
	for _, problem := range r.Problems[:min(len(r.Problems), 5)] {
		c.say("%s", problem)
	}
	if len(r.Proposed)+len(r.Settings) > 0 {
		c.say("from dsh-retro: %s, and %s", text.Count(len(r.Proposed), "proposal"), text.Count(len(r.Settings), "setting"))
	}
	if len(r.Top) > 0 {
		_ = list(c, r.Top, "pitfall", "", []string{"SESSIONS", "PROJECT", "WHAT KEEPS GOING WRONG"}, func(p app.Pitfall) []string {
			return []string{strconv.Itoa(p.Sessions), brief(p.Project), sheet.PitfallText(p)}
		})
	}
	if r.Distill != "" {
		c.say("your own model can find more in these sessions: %s", r.Distill)
	}
	c.say("next: %s", r.Next)
}

func (c *cli) replayCommand() *cobra.Command {
	return c.command("replay [PATH...]", "Count what retro would have warned of in a history; stores nothing", "", func(paths []string) error {
		r, err := c.Replay(paths, c.progress())
		if err != nil {
			return err
		}
		return c.report(r, func() {
			c.printf("%s in %s; %d were repeats that carry a lesson\n", text.Count(r.Failures, "failure"), text.Count(r.Sessions, "session"), r.Repeats)
			if r.Repeats > 0 {
				c.printf("%d (%d%%) would have been warned of in their session's digest, and %d had a fix ready\n", r.Warned, 100*r.Warned/r.Repeats, r.WithFix)
				c.styled(dim, "This does not show that a model would have obeyed.\n")
			}
		})
	})
}

func (c *cli) installCommand(in app.Install) *cobra.Command {
	use, short, example := "install", "Connect the hosts on this machine", "retro install\nretro install dsh --profile web\nretro install claude --dry-run"
	if in.Remove {
		use, short, example = "uninstall", "Disconnect hosts; what was learned stays", ""
	}
	cmd := c.command(use+" ["+strings.Join(app.HostNames(), "|")+"...]", short, example, func(hosts []string) error {
		in.Hosts = hosts
		results, err := c.Install(in)
		if results == nil {
			return err
		}
		err = errors.Join(err, c.report(results, func() { c.installed(results, in) }))
		if err == nil && slices.ContainsFunc(results, func(r app.Installed) bool { return len(r.ByHand) > 0 }) && !c.json {
			c.say("finish the steps above by hand, then check with \"retro doctor\"")
		}
		return err
	})
	cmd.ValidArgs = app.HostNames()
	cmd.Flags().StringSliceVar(&in.Profiles, "profile", nil, "only this DSH `PROFILE` (default: each one)")
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, "show the diff, and change nothing")
	return cmd
}

func (c *cli) installed(results []app.Installed, in app.Install) {
	for _, r := range results {
		state := cmp.Or(mark(len(r.ByHand) > 0, "needs steps by hand"), mark(r.Blocked && !in.DryRun, "not working yet"), mark(len(r.Changed) == 0, "nothing to change"), mark(in.DryRun, "would change"), mark(in.Remove, "disconnected"), "connected")
		c.styled(bold, "%s: %s\n", r.Title, state)
		for _, changed := range r.Changed {
			c.printf("  %s\n", changed)
		}
		c.diff(r.Diff)
		for _, note := range slices.Concat(r.ByHand, r.Advice) {
			c.styled(yellow, "  %s\n", strings.ReplaceAll(note, "\n", "\n    "))
		}
	}
	if in.Remove && !in.DryRun {
		c.say("what was learned stays in %s", c.Root)
	}
}

func (c *cli) doctorCommand() *cobra.Command {
	fix := false
	cmd := c.command("doctor", "Check the hosts and the store", "retro doctor --fix", func([]string) error {
		examine := c.Doctor
		if fix {
			examine = c.Repair
		}
		report := examine()
		problems := len(slices.DeleteFunc(slices.Clone(report), func(d app.Diagnosis) bool { return d.Status != app.Problem }))
		c.headline = text.Count(problems, "problem")
		err := c.report(report, func() {
			for _, d := range report {
				c.styled(map[app.Health]style{app.Sound: green, app.Notice: yellow, app.Problem: red}[d.Status], "%-8s", d.Status)
				c.printf("%-11s%s\n", d.Area, d.Detail)
				if d.Mend != "" {
					c.styled(bold, "%19srun: %s\n", "", d.Mend)
				}
			}
		})
		if problems > 0 {
			return exitCode(1)
		}
		return err
	})
	cmd.Flags().BoolVar(&fix, "fix", false, "rebuild everything that can be derived from repo.git")
	return cmd
}

func (c *cli) conventionCommands() []*cobra.Command {
	var lang string
	initialise := c.command("init [DIR]", "Start with example checklists, or adopt your own folder", "", func(args []string) error {
		conventions, err := c.InitConventions(strings.Join(args, ""), lang)
		if err != nil {
			return err
		}
		if conventions != nil && conventions.Source != "store" && !c.json {
			defer c.say("%s takes precedence, so agents are sent to %s", conventions.Source, conventions.Dir)
		}
		return c.done(conventions, "the checklists are in %s; edit them there, and each session is told to read the index", c.Root.Checklists())
	})
	initialise.Flags().StringVar(&lang, "lang", "", "the examples' language: en or zh (default: the language setting)")
	conventions := c.command("conventions", "Set up checklists that agents must read before they work", "retro conventions init\nretro set guard=true", func([]string) error {
		return usagef("say what to do: retro conventions init [DIR]")
	})
	conventions.AddCommand(initialise)
	var options auditOptions
	audit := c.command("audit", "List which sessions read the checklists before they worked", "retro audit --check", func([]string) error { return c.audit(options) })
	audit.Flags().Var(since{&options.from}, "since", "the sessions since a date or within an age (default 7d)")
	audit.Flags().BoolVar(&options.check, "check", false, "exit 1 if a session worked without a read")
	return []*cobra.Command{conventions, audit}
}

type auditOptions struct {
	from  time.Time
	check bool
}

func (c *cli) audit(options auditOptions) error {
	rows, inUse, err := c.Audit(options.from)
	if err != nil {
		return err
	}
	missed := len(slices.DeleteFunc(slices.Clone(rows), func(r app.AuditRow) bool { return !r.Missed }))
	if len(rows) > 0 {
		c.headline = fmt.Sprintf("%d of %s worked without reading the index", missed, text.Count(len(rows), "session"))
	}
	err = list(c, rows, "session", cmp.Or(mark(inUse, "no session has heard the doorbell in that time"), `there are no checklists; start with "retro conventions init"`),
		[]string{"SESSION", "HOST", "LAST", "RINGS", "READS", "DENIALS", "RESULT"}, func(r app.AuditRow) []string {
			result := cmp.Or(mark(r.Missed, "MISSED"), "ok") + mark(r.StoodDown, ", the guard stood down")
			result += mark(r.Triggers.Fired > 0, "; triggers "+app.Activity{Tally: r.Triggers}.Summary())
			return []string{r.Session, r.Host, app.Ago(&r.Last), strconv.Itoa(r.Rings), strconv.Itoa(r.Reads), strconv.Itoa(r.Denials), result}
		})
	if err == nil && !c.json {
		err = c.listFired(app.FiredIn(rows))
	}
	if options.check && missed > 0 {
		c.say("%s", c.headline)
		return exitCode(1)
	}
	return err
}

func (c *cli) listFired(fired []app.Fired) error {
	if len(fired) == 0 {
		return nil
	}
	c.printf("\n")
	return list(c, fired, "skill", "", []string{"SKILL!", "TRIGGERS"}, func(f app.Fired) []string { return []string{f.Name, f.Summary()} })
}

func (c *cli) settingCommands() []*cobra.Command {
	config := func([]string) error {
		entries, err := c.Config()
		if err != nil {
			return err
		}
		return list(c, entries, "setting", "", []string{"KEY!", "VALUE", "LAYER!", "MEANING"}, func(e settings.Entry) []string {
			value := fmt.Sprint(e.Value)
			if names, ok := e.Value.([]string); ok {
				value = strings.Join(names, ",")
			}
			return []string{e.Name, cmp.Or(value, "-"), string(e.Layer), e.Meaning}
		})
	}
	changed := func(err error, message string) error {
		if err != nil {
			return err
		} else if c.json {
			return config(nil)
		}
		c.say("%s", message)
		return nil
	}
	set := c.command("set KEY=VALUE...", "Change settings; they apply at once", "retro set autoPromote=false promptBudget=2000\nretro set 'ignoreProjects=~/secret,github.com/client/*'", func(args []string) error {
		layer, err := settings.Parse(args)
		if err != nil {
			return err
		}
		return changed(c.Set(layer), "set "+strings.Join(args, " "))
	})
	reset := c.command("reset [KEY...]", "Return settings, by default all but ignoreProjects, to their defaults", "", func(keys []string) error {
		return changed(c.Reset(keys), "reset "+cmp.Or(strings.Join(keys, ", "), "every setting but ignoreProjects"))
	})
	set.ValidArgs, reset.ValidArgs = settings.Names(), settings.Names()
	return []*cobra.Command{c.command("config", "List the settings, each with the layer that set it", "", config), set, reset}
}
