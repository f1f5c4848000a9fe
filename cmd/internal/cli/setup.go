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
	"github.com/retro/retro/internal/words"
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
	return words.Error("cli.give-date-such-2026")
}

func (c *cli) importCommand() *cobra.Command {
	var im app.Import
	cmd := c.narrowable(c.command("import [PATH...]", c.words.Say("help.learn-from-past-transcripts"), "retro import\nretro import --since 30d --dry-run ~/old-transcripts", func(paths []string) error {
		im.Paths, im.Project, im.Progress = paths, c.project, c.progress()
		result, err := c.Import(im)
		if err != nil {
			return err
		}
		return c.report(result, func() { c.imported(result, im) })
	}))
	cmd.Flags().Var(since{&im.Since}, "since", c.words.Say("help.only-what-happened-since"))
	cmd.Flags().BoolVar(&im.Again, "again", false, c.words.Say("help.reread-transcripts-fill-evidence"))
	cmd.Flags().BoolVar(&im.DryRun, "dry-run", false, c.words.Say("help.report-what-would-learned"))
	return cmd
}

func (c *cli) imported(r app.Imported, im app.Import) {
	switch {
	case r.Transcripts+r.Unchanged+len(r.Proposed) == 0:
		c.tell("cli.found-no-transcripts", strings.Join(history.HostDirs(c.Root), ", "))
	case r.Calls == 0 && im.Again:
		c.tell("cli.reread-whose-calls-had", words.Count(r.Transcripts, "transcript"))
	case r.Calls == 0:
		c.tell("cli.nothing-new", words.Count(r.Transcripts+r.Unchanged, "transcript"))
	default:
		c.tell("cli.in-failed", cmp.Or(mark(im.DryRun, c.words.Say("cli.would-learn-from")), c.words.Say("cli.learned-from")), words.Count(r.Calls, "call"), words.Count(r.Sessions, "session"), r.Failures)
	}
	if r.Skipped > 0 {
		c.tell("cli.skipped", words.Count(r.BadLines, "bad line"), words.Count(r.UnknownFiles, "unknown file"), words.Count(r.CutOff, "cut-off end"))
	}
	for _, problem := range r.Problems[:min(len(r.Problems), 5)] {
		c.say("%s", problem)
	}
	if len(r.Proposed)+len(r.Settings) > 0 {
		c.tell("cli.from-dsh-retro", words.Count(len(r.Proposed), "proposal"), words.Count(len(r.Settings), "setting"))
	}
	if len(r.Top) > 0 {
		_ = list(c, r.Top, "pitfall", "", []string{c.words.Say("cli.column.sessions"), c.words.Say("cli.column.project"), c.words.Say("cli.column.what-keeps-going-wrong")}, func(p app.Pitfall) []string {
			return []string{strconv.Itoa(p.Sessions), brief(p.Project), c.words.Tell(sheet.PitfallText(p))}
		})
	}
	if r.Distill != "" {
		c.tell("cli.own-model-can-find-more", r.Distill)
	}
	c.tell("cli.next", r.Next)
}

func (c *cli) replayCommand() *cobra.Command {
	return c.command("replay [PATH...]", c.words.Say("help.count-what-retro-would"), "", func(paths []string) error {
		r, err := c.Replay(paths, c.progress())
		if err != nil {
			return err
		}
		return c.report(r, func() {
			c.printf("%s", c.words.Say("cli.repeats-carry-lesson", words.Count(r.Failures, "failure"), words.Count(r.Sessions, "session"), r.Repeats))
			if r.Repeats > 0 {
				c.printf("%s", c.words.Say("cli.would-been-warned-their", r.Warned, 100*r.Warned/r.Repeats, r.WithFix))
				c.styled(dim, "%s", c.words.Say("cli.does-not-show-model"))
			}
		})
	})
}

func (c *cli) installCommand(in app.Install) *cobra.Command {
	use, short, example := "install", c.words.Say("cli.connect-hosts-on-machine"), "retro install\nretro install dsh --profile web\nretro install claude --dry-run"
	if in.Remove {
		use, short, example = "uninstall", c.words.Say("cli.disconnect-hosts-what-learned"), ""
	}
	cmd := c.command(use+" ["+strings.Join(app.HostNames(), "|")+"...]", short, example, func(hosts []string) error {
		in.Hosts = hosts
		results, err := c.Install(in)
		if results == nil {
			return err
		}
		err = errors.Join(err, c.report(results, func() { c.installed(results, in) }))
		if err == nil && slices.ContainsFunc(results, func(r app.Installed) bool { return len(r.ByHand) > 0 }) && !c.json {
			c.tell("cli.finish-steps-above-hand")
		}
		return err
	})
	cmd.ValidArgs = app.HostNames()
	cmd.Flags().StringSliceVar(&in.Profiles, "profile", nil, c.words.Say("help.only-dsh-profile-default"))
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, c.words.Say("help.show-diff-change-nothing"))
	return cmd
}

func (c *cli) installed(results []app.Installed, in app.Install) {
	for _, r := range results {
		state := cmp.Or(mark(len(r.ByHand) > 0, c.words.Say("cli.needs-steps-hand")), mark(r.Blocked && !in.DryRun, c.words.Say("cli.not-working-yet")), mark(len(r.Changed) == 0 && !r.Switches, c.words.Say("cli.nothing-change")), mark(in.DryRun, c.words.Say("cli.would-change")), mark(in.Remove, c.words.Say("cli.disconnected")), c.words.Say("cli.connected"))
		c.styled(bold, "%s\n", words.Labelled(r.Title, state))
		for _, changed := range r.Changed {
			c.printf("  %s\n", changed)
		}
		c.diff(r.Diff)
		for _, note := range slices.Concat(r.ByHand, r.Advice) {
			c.styled(yellow, "  %s\n", strings.ReplaceAll(c.words.Tell(note), "\n", "\n    "))
		}
	}
	if in.Remove && !in.DryRun {
		c.tell("cli.what-learned-stays", c.Root)
	}
}

func (c *cli) doctorCommand() *cobra.Command {
	fix := false
	cmd := c.command("doctor", c.words.Say("help.check-hosts-store"), "retro doctor --fix", func([]string) error {
		examine := c.Doctor
		if fix {
			examine = c.Repair
		}
		report := examine()
		problems := len(slices.DeleteFunc(slices.Clone(report), func(d app.Diagnosis) bool { return d.Status != app.Problem }))
		c.headline = c.words.Count("count.problem", problems)
		err := c.report(report, func() {
			for _, d := range report {
				c.styled(map[app.Health]style{app.Sound: green, app.Notice: yellow, app.Problem: red}[d.Status], "%s", pad(c.term("term.health", string(d.Status)), 8))
				c.printf("%s%s\n", pad(c.term("term.area", d.Area), 11), d.Detail)
				if d.Mend != "" {
					c.styled(bold, "%s", c.words.Say("cli.run", "", d.Mend))
				}
			}
		})
		if problems > 0 {
			return exitCode(1)
		}
		return err
	})
	cmd.Flags().BoolVar(&fix, "fix", false, c.words.Say("help.rebuild-everything-can-derived"))
	return cmd
}

func (c *cli) conventionCommands() []*cobra.Command {
	var lang string
	initialise := c.command("init [DIR]", c.words.Say("help.start-example-checklists-adopt"), "", func(args []string) error {
		conventions, err := c.InitConventions(strings.Join(args, ""), lang)
		if err != nil {
			return err
		}
		if conventions != nil && conventions.Source != "store" && !c.json {
			defer c.tell("cli.takes-precedence-agents-sent", conventions.Source, conventions.Dir)
		}
		return c.done(conventions, "cli.checklists-edit-them-there", c.Root.Checklists())
	})
	initialise.Flags().StringVar(&lang, "lang", "", c.words.Say("help.examples-language-en-zh"))
	conventions := c.command("conventions", c.words.Say("help.set-up-checklists-agents"), "retro conventions init\nretro set guard=true", func([]string) error {
		return usagef("cli.say-what-do-retro")
	})
	conventions.AddCommand(initialise)
	var options auditOptions
	audit := c.command("audit", c.words.Say("help.list-sessions-read-checklists"), "retro audit --check", func([]string) error { return c.audit(options) })
	audit.Flags().Var(since{&options.from}, "since", c.words.Say("help.sessions-since-date-within"))
	audit.Flags().BoolVar(&options.check, "check", false, c.words.Say("help.exit-1-if-session"))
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
		c.headline = c.words.Say("cli.worked-without-reading-index", missed, words.Count(len(rows), "session"))
	}
	err = list(c, rows, "session", cmp.Or(mark(inUse, c.words.Say("cli.no-session-heard-doorbell")), c.words.Say("cli.there-no-checklists-start")),
		[]string{c.words.Say("cli.column.session"), c.words.Say("cli.column.host"), c.words.Say("cli.column.last"), c.words.Say("cli.column.rings"), c.words.Say("cli.column.reads"), c.words.Say("cli.column.denials"), c.words.Say("cli.column.result")}, func(r app.AuditRow) []string {
			result := cmp.Or(mark(r.Missed, c.words.Say("cli.column.missed")), c.term("term.health", "ok")) + mark(r.StoodDown, c.words.Say("cli.guard-stood-down"))
			result += mark(r.Triggers.Fired > 0, c.words.Say("cli.triggers", app.Activity{Tally: r.Triggers}.Summary()))
			return []string{r.Session, r.Host, c.words.Tell(app.Ago(&r.Last)), strconv.Itoa(r.Rings), strconv.Itoa(r.Reads), strconv.Itoa(r.Denials), result}
		})
	if err == nil && !c.json {
		err = c.listFired(rows)
	}
	if options.check && missed > 0 {
		c.say("%s", c.headline)
		return exitCode(1)
	}
	return err
}

func (c *cli) listFired(rows []app.AuditRow) error {
	fired, err := c.FiredIn(rows)
	if err != nil || len(fired) == 0 {
		return err
	}
	c.printf("\n")
	return list(c, fired, "skill", "", []string{c.words.Say("cli.column.skill") + "!", c.words.Say("cli.column.triggers")}, func(f app.Fired) []string { return []string{f.Name, c.words.Tell(f.Summary())} })
}

func (c *cli) settingCommands() []*cobra.Command {
	config := func([]string) error {
		entries, err := c.Config()
		if err != nil {
			return err
		}
		return list(c, entries, "setting", "", []string{c.words.Say("cli.column.key") + "!", c.words.Say("cli.column.value"), c.words.Say("cli.column.layer") + "!", c.words.Say("cli.column.meaning")}, func(e settings.Entry) []string {
			value := fmt.Sprint(e.Value)
			if names, ok := e.Value.([]string); ok {
				value = strings.Join(names, ",")
			}
			return []string{e.Name, cmp.Or(value, "-"), c.term("term.layer", string(e.Layer)), c.words.Tell(e.Meaning)}
		})
	}
	changed := func(err error, key, what string) error {
		if err != nil {
			return err
		} else if c.json {
			return config(nil)
		}
		c.words = c.speakerFor(nil) // the language may be what changed
		c.tell(key, what)
		return nil
	}
	set := c.command("set KEY=VALUE...", c.words.Say("help.change-settings-they-apply"), "retro set autoPromote=false promptBudget=2000\nretro set 'ignoreProjects=~/secret,github.com/client/*'", func(args []string) error {
		layer, err := settings.Parse(args)
		if err != nil {
			return err
		}
		return changed(c.Set(layer), "cli.set", strings.Join(args, " "))
	})
	reset := c.command("reset [KEY...]", c.words.Say("help.return-settings-default-all"), "", func(keys []string) error {
		return changed(c.Reset(keys), "cli.reset", cmp.Or(strings.Join(keys, ", "), c.words.Say("cli.every-setting-but-ignoreprojects")))
	})
	set.ValidArgs, reset.ValidArgs = settings.Names(), settings.Names()
	return []*cobra.Command{c.command("config", c.words.Say("help.list-settings-each-layer"), "", config), set, reset}
}
