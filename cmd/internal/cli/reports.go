package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/sheet"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/skillgen/classify"
)

func (c *cli) reportCommands() []*cobra.Command {
	var options pitfallOptions
	pitfalls := c.command("pitfalls", c.words.Say("help.list-what-gone-wrong"), "retro pitfalls --project .", func([]string) error { return c.pitfalls(options) })
	pitfalls.Flags().BoolVar(&options.all, "all", false, c.words.Say("help.list-every-pitfall-not"))
	commands := []*cobra.Command{
		c.command("show [NAME|SIGNATURE]", c.words.Say("help.show-status-one-skill"), "", c.show),
		c.command("summary", c.words.Say("help.print-retrospective"), "", c.summary),
		c.command("digest", c.words.Say("help.print-exact-text-project"), "", c.digest),
		pitfalls,
		c.command("flows", c.words.Say("help.list-recurring-sets-tools"), "", c.flows),
		c.command("skills", c.words.Say("help.list-live-skills-their"), "", c.skills),
	}
	for _, cmd := range commands {
		c.narrowable(cmd)
	}
	return commands
}

func (c *cli) show(args []string) error {
	switch {
	case len(args) == 0:
		return c.status()
	case !review.IsSignature(args[0]):
		return c.showReview(args)
	}
	p, err := c.Pitfall(args[0], c.project)
	if err != nil {
		return err
	}
	return c.report(p, func() { c.lines(c.layout().Pitfall(p)...) })
}

func (c *cli) status() error {
	st, err := c.Status(c.project)
	if err != nil {
		return err
	}
	c.headline = c.words.Say("cli.live-waiting-review", words.Count(st.Skills, "skill"), st.Waiting, words.Count(st.Pitfalls, "pitfall"))
	return c.report(st, func() {
		row := c.statusRow
		row(plain, c.words.Say("cli.label.store"), "common.whole", st.Root+mark(!st.Enabled, c.words.Say("cli.off-enabled-false")))
		if st.Calls == 0 {
			row(plain, c.words.Say("cli.label.captured"), "cli.nothing-yet")
		} else {
			row(plain, c.words.Say("cli.label.captured"), "cli.failed", words.Count(st.Calls, "call"), words.Count(st.Sessions, "session"), words.Count(st.Projects, "project"), st.Failures)
			row(plain, c.words.Say("cli.label.pitfalls"), "cli.fix", st.Pitfalls, st.WithFix)
		}
		row(plain, c.words.Say("cli.label.skills"), "cli.live-unreviewed-waiting-review", st.Skills, st.Unreviewed, st.Waiting)
		var hosts []string
		for _, h := range st.Hosts {
			switch {
			case h.LastEvent != nil:
				hosts = append(hosts, c.words.Say("cli.last-event", h.Name, app.Ago(h.LastEvent)))
			case h.Connected:
				hosts = append(hosts, c.words.Say("cli.connected-no-event-yet", h.Name))
			default:
				hosts = append(hosts, c.words.Say("cli.not-connected", h.Name))
			}
		}
		row(plain, c.words.Say("cli.label.hosts"), "common.whole", strings.Join(hosts, c.words.Say("common.semicolon")))
		if v := st.Conventions; v != nil {
			chain := c.words.Say("cli.no-session-7-days")
			if v.Sessions > 0 {
				chain = c.words.Say("cli.7-days-missed", words.Count(v.Rings, "ring"), words.Count(v.Reads, "read"), words.Count(v.Denials, "denial"), v.Misses)
			}
			row(plain, c.words.Say("cli.label.checklists"), "cli.version-guard", v.Version, cmp.Or(mark(v.Guard, c.words.Say("cli.on")), c.words.Say("cli.off")), chain)
			row(yellow.When(v.Lapsed), c.words.Say("cli.label.audit"), "cli.last-run", mark(v.Lapsed, c.words.Say("cli.lapsed")), app.Ago(v.LastAudit))
		}
		if st.Remote != "" {
			row(plain, c.words.Say("cli.label.team"), "cli.last-sync", st.RemotesText(), app.Ago(st.LastSync))
		}
		if st.Faults > 0 {
			row(yellow, c.words.Say("cli.label.faults"), "cli.7-days-none-stopped", st.Faults, text.Cut(st.LastFault, 200))
		}
		c.folderRows(st)
		if st.Adoptable > 0 {
			row(plain, c.words.Say("cli.label.adopt"), "cli.hosts-folders-could-move", words.Count(st.Adoptable, "skill"))
		}
		if st.Distill != "" {
			row(plain, c.words.Say("cli.label.distill"), "cli.own-model-can-find", st.Distill)
		}
		row(bold, c.words.Say("cli.label.next"), "common.whole", st.Next)
	})
}

func (c *cli) statusRow(s style, label, key string, args ...any) {
	c.styled(dim, "%s", pad(label, 12))
	c.styled(s, "%s\n", c.words.Say(key, args...))
}

// folderRows tells what in the skills' folders is not as main has it.
func (c *cli) folderRows(st app.Status) {
	for _, spoilt := range st.Invalid {
		c.statusRow(yellow, c.words.Say("review.label-invalid"), "app.hosts-cannot-use", spoilt.Name, spoilt.Why)
	}
	for _, held := range st.Withheld {
		if len(held.StillAt) > 0 {
			c.statusRow(yellow, c.words.Say("cli.label.flagged"), "cli.stays-linked-needs-review", held.Name, strings.Join(held.StillAt, c.words.Say("common.and")), held.Why)
		} else {
			c.statusRow(yellow, c.words.Say("cli.label.withheld"), "cli.until-reviewed", held.Name, held.Why)
		}
	}
	for _, stray := range st.Strays {
		c.statusRow(yellow, c.words.Say("cli.label.left-alone"), "common.whole", stray)
	}
	const maxPrivate = 10
	var private []string
	for _, local := range st.Local {
		if local.Kind == skill.Unfit {
			c.statusRow(yellow, c.words.Say("cli.label.not-git"), "common.labelled", local.Skill, local.Why)
		} else {
			private = append(private, local.Skill+"/"+local.Path)
		}
	}
	if len(private) > maxPrivate {
		private = append(private[:maxPrivate], c.words.Say("cli.more", len(private)-maxPrivate))
	}
	if private != nil {
		c.statusRow(plain, c.words.Say("cli.label.local-only"), "common.whole", strings.Join(private, ", "))
	}
	for _, dir := range st.Kept {
		c.statusRow(plain, c.words.Say("cli.label.kept"), "cli.holds-files-from-skill", dir)
	}
}

func (c *cli) summary([]string) error {
	sum, err := c.Summary(c.project)
	if err != nil {
		return err
	}
	c.headline = c.words.Say("cli.of-failed-in", sum.Failures, words.Count(sum.Calls, "call"), words.Count(sum.Sessions, "session"))
	return c.report(sum, func() {
		for line := range strings.Lines(sum.Markdown) {
			c.styled(bold.When(line[0] == '#'), "%s", line)
		}
	})
}

func (c *cli) digest([]string) error {
	d, err := c.Digest(c.project)
	if err != nil {
		return err
	}
	return c.report(d, func() {
		if d.Omitted > 0 {
			defer c.tell("cli.did-not-fit-characters", words.Count(d.Omitted, "line"), d.Budget)
		}
		if len(d.OmittedSkills) > 0 {
			defer c.tell("cli.did-not-fit-what", words.Count(len(d.OmittedSkills), "project skill"), text.Cut(strings.Join(d.OmittedSkills, ", "), 300))
		}
		if d.Text == "" && d.WithSkills == "" {
			c.tell("cli.digest-empty", d.Project)
			return
		}
		c.headline = c.words.Say("cli.digest-uses-characters", d.Length, d.Budget)
		c.printf("%s\n", cmp.Or(d.WithSkills, d.Text))
	})
}

// list reports rows as JSON or as a table, and says what to do when there are none.
func list[T any](c *cli, items []T, noun, ifEmpty string, header []string, row func(T) []string) error {
	return c.report(items, func() {
		if len(items) == 0 {
			c.say("%s", ifEmpty)
			return
		}
		rows := make([][]string, len(items))
		for i, item := range items {
			rows[i] = row(item)
		}
		c.headline = cmp.Or(c.headline, c.words.Say("common.labelled", words.Count(len(items), noun), text.Cut(strings.Join(slices.DeleteFunc(slices.Clone(rows[0][:2]), func(s string) bool { return s == "" }), ", "), 80))+mark(len(items) > 1, " …"))
		c.table(header, rows)
	})
}

// brief is the end of a project's name, which is what tells it from the others.
func brief(project string) string {
	parts := strings.Split(project, "/")
	return strings.Join(parts[max(len(parts)-2, 0):], "/")
}

func lessonsFirst(pitfalls []app.Pitfall) []app.Pitfall {
	var lessons, others []app.Pitfall
	for _, p := range pitfalls {
		if p.Class == classify.Lesson {
			lessons = append(lessons, p)
		} else {
			others = append(others, p)
		}
	}
	return append(lessons, others...)
}

const topPitfalls = 30

type pitfallOptions struct{ all bool }

func (c *cli) pitfalls(options pitfallOptions) error {
	pitfalls, err := c.Pitfalls(c.project)
	if err != nil {
		return err
	}
	total := len(pitfalls)
	if !c.json && !options.all && total > topPitfalls {
		pitfalls = lessonsFirst(pitfalls)[:topPitfalls]
		defer c.tell("cli.these-top-lessons-first", topPitfalls, total)
	}
	if total > 0 {
		c.headline = c.words.Say("cli.commonest", words.Count(total, "pitfall"), sheet.PitfallText(pitfalls[0]))
	}
	return list(c, pitfalls, "pitfall", c.words.Say("cli.no-pitfalls-yet-retro"), []string{c.words.Say("cli.column.signature") + "!", c.words.Say("cli.column.sessions"), c.words.Say("cli.column.turns"), c.words.Say("cli.column.project"), c.words.Say("cli.column.what")},
		func(p app.Pitfall) []string {
			return []string{p.Signature, strconv.Itoa(p.Sessions), strconv.Itoa(p.Count), brief(p.Project), c.words.Tell(sheet.PitfallText(p))}
		})
}

func (c *cli) flows([]string) error {
	flows, err := c.Flows(c.project)
	if err != nil {
		return err
	}
	return list(c, flows, "flow", c.words.Say("cli.no-flows-yet-retro"), []string{c.words.Say("cli.column.skeleton"), c.words.Say("cli.column.turns"), c.words.Say("cli.column.project"), c.words.Say("cli.column.commands")}, func(f app.Flow) []string {
		return []string{cmp.Or(f.Skeleton, "-"), strconv.Itoa(f.Count), brief(f.Project), strings.Join(f.Commands, " → ")}
	})
}

func (c *cli) skills([]string) error {
	skills, routines, err := c.Skills(c.project)
	if err != nil {
		return err
	}
	anyHasSource := slices.ContainsFunc(skills, func(sk app.Skill) bool { return sk.Source != "" })
	columns := func(cells ...string) []string {
		if !anyHasSource {
			return slices.Delete(cells, 4, 5)
		}
		return cells
	}
	err = list(c, skills, "skill", c.words.Say("cli.no-skills-live-yet"), columns(c.words.Say("cli.column.name")+"!", c.words.Say("cli.column.state"), c.words.Say("cli.column.scope"), c.words.Say("cli.column.uses"), c.words.Say("cli.column.source"), c.words.Say("cli.column.effect-description")),
		func(sk app.Skill) []string {
			state := cmp.Or(mark(!sk.Fault.IsZero(), "invalid"), mark(!sk.Withheld.IsZero(), "withheld"), mark(!sk.Reviewed, "unreviewed"), mark(sk.Shared, "shared"), "reviewed")
			return columns(sk.Name, c.words.Name("term.state", state), brief(sk.Scope), strconv.Itoa(sk.Uses), cmp.Or(sk.Source, "-"), cmp.Or(strings.Join(sk.UntilApproved(c.words), c.words.Say("common.semicolon")), app.EffectText(sk.Effect, text.Lang(c.words)), c.words.Tell(sk.Activity.Summary()), c.words.Tell(sk.Triggers.Summary()), sk.Description))
		})
	if c.json || len(routines) == 0 {
		return err
	}
	c.printf("\n")
	return list(c, routines, "flow", "", []string{c.words.Say("cli.column.turns"), c.words.Say("cli.column.project"), c.words.Say("cli.column.flow")}, func(f app.Flow) []string {
		return []string{strconv.Itoa(f.Count), brief(f.Project), strings.Join(f.Commands, " → ")}
	})
}
