package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/sheet"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/review"
	"github.com/retro/retro/skillgen/classify"
)

func (c *cli) reportCommands() []*cobra.Command {
	var options pitfallOptions
	pitfalls := c.command("pitfalls", "List what has gone wrong, with the fixes", "retro pitfalls --project .", func([]string) error { return c.pitfalls(options) })
	pitfalls.Flags().BoolVar(&options.all, "all", false, "list every pitfall, not just the top 30 (--json always does)")
	commands := []*cobra.Command{
		c.command("show [NAME|SIGNATURE]", "Show the status, or one skill or pitfall", "", c.show),
		c.command("summary", "Print the retrospective", "", c.summary),
		c.command("digest", "Print the exact text that this project's agents are given", "", c.digest),
		pitfalls,
		c.command("flows", "List the recurring sets of tools, and their commands", "", c.flows),
		c.command("skills", "List the live skills and their effect", "", c.skills),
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
	c.headline = fmt.Sprintf("%s live, %d waiting for review, %s", text.Count(st.Skills, "skill"), st.Waiting, text.Count(st.Pitfalls, "pitfall"))
	return c.report(st, func() {
		row := c.statusRow
		row(plain, "Store", "%s%s", st.Root, mark(!st.Enabled, " (off: enabled=false)"))
		if st.Calls == 0 {
			row(plain, "Captured", "nothing yet")
		} else {
			row(plain, "Captured", "%s in %s and %s; %d failed", text.Count(st.Calls, "call"), text.Count(st.Sessions, "session"), text.Count(st.Projects, "project"), st.Failures)
			row(plain, "Pitfalls", "%d, of which %d with a fix", st.Pitfalls, st.WithFix)
		}
		row(plain, "Skills", "%d live (%d unreviewed), %d waiting for review", st.Skills, st.Unreviewed, st.Waiting)
		var hosts []string
		for _, h := range st.Hosts {
			switch {
			case h.LastEvent != nil:
				hosts = append(hosts, h.Name+": last event "+app.Ago(h.LastEvent))
			case h.Connected:
				hosts = append(hosts, h.Name+": connected, no event yet")
			default:
				hosts = append(hosts, h.Name+": not connected")
			}
		}
		row(plain, "Hosts", "%s", strings.Join(hosts, "; "))
		if v := st.Conventions; v != nil {
			chain := "no session in 7 days"
			if v.Sessions > 0 {
				chain = fmt.Sprintf("in 7 days %s, %s, %s, %d missed", text.Count(v.Rings, "ring"), text.Count(v.Reads, "read"), text.Count(v.Denials, "denial"), v.Misses)
			}
			row(plain, "Checklists", "version %d, guard %s; %s", v.Version, cmp.Or(mark(v.Guard, "on"), "off"), chain)
			row(yellow.When(v.Lapsed), "Audit", "%slast run: %s", mark(v.Lapsed, "lapsed; "), app.Ago(v.LastAudit))
		}
		if st.Remote != "" {
			row(plain, "Team", "%s; last sync: %s", st.RemotesText(), app.Ago(st.LastSync))
		}
		if st.Faults > 0 {
			row(yellow, "Faults", "%d in 7 days, none of which stopped an agent; the last: %s", st.Faults, text.Cut(st.LastFault, 200))
		}
		c.folderRows(st)
		if st.Adoptable > 0 {
			row(plain, "Adopt", "%s in your hosts' folders could move into the store: retro adopt", text.Count(st.Adoptable, "skill"))
		}
		if st.Distill != "" {
			row(plain, "Distill", "your own model can find more in the latest sessions: %s", st.Distill)
		}
		row(bold, "Next", "%s", st.Next)
	})
}

func (c *cli) statusRow(s style, label, format string, args ...any) {
	c.styled(dim, "%-12s", label)
	c.styled(s, format+"\n", args...)
}

// folderRows tells what in the skills' folders is not as main has it.
func (c *cli) folderRows(st app.Status) {
	for _, held := range st.Withheld {
		if len(held.StillAt) > 0 {
			c.statusRow(yellow, "Flagged", "%s, which stays linked in %s, needs a review: %s", held.Name, strings.Join(held.StillAt, " and "), held.Why)
		} else {
			c.statusRow(yellow, "Withheld", "%s, until it is reviewed: %s", held.Name, held.Why)
		}
	}
	for _, stray := range st.Strays {
		c.statusRow(yellow, "Left alone", "%s", stray)
	}
	const maxPrivate = 10
	var private []string
	for _, local := range st.Local {
		if local.Kind == skill.Unfit {
			c.statusRow(yellow, "Not in git", "%s: %s", local.Skill, local.Why)
		} else {
			private = append(private, local.Skill+"/"+local.Path)
		}
	}
	if len(private) > maxPrivate {
		private = append(private[:maxPrivate], fmt.Sprintf("and %d more", len(private)-maxPrivate))
	}
	if private != nil {
		c.statusRow(plain, "Local only", "%s", strings.Join(private, ", "))
	}
	for _, dir := range st.Kept {
		c.statusRow(plain, "Kept", "%s holds files from a skill that went or was adopted", dir)
	}
}

func (c *cli) summary([]string) error {
	sum, err := c.Summary(c.project)
	if err != nil {
		return err
	}
	c.headline = fmt.Sprintf("%d of %s failed, in %s", sum.Failures, text.Count(sum.Calls, "call"), text.Count(sum.Sessions, "session"))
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
			defer c.say("%s did not fit in %d characters; --json lists them", text.Count(d.Omitted, "line"), d.Budget)
		}
		if len(d.OmittedSkills) > 0 {
			defer c.say("%s did not fit in what Claude Code and Codex take: %s", text.Count(len(d.OmittedSkills), "project skill"), text.Cut(strings.Join(d.OmittedSkills, ", "), 300))
		}
		if d.Text == "" && d.WithSkills == "" {
			c.say("the digest for %s is empty", d.Project)
			return
		}
		c.headline = fmt.Sprintf("the digest uses %d of %d characters", d.Length, d.Budget)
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
		c.headline = cmp.Or(c.headline, text.Count(len(items), noun)+": "+text.Cut(strings.Join(slices.DeleteFunc(slices.Clone(rows[0][:2]), func(s string) bool { return s == "" }), ", "), 80)+mark(len(items) > 1, " …"))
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
		defer c.say("these are the top %d of %d, lessons first; add --all for the rest", topPitfalls, total)
	}
	if total > 0 {
		c.headline = text.Count(total, "pitfall") + "; the commonest: " + sheet.PitfallText(pitfalls[0])
	}
	return list(c, pitfalls, "pitfall", `no pitfalls yet; "retro import" reads your past sessions`, []string{"SIGNATURE!", "SESSIONS", "TURNS", "PROJECT", "WHAT"},
		func(p app.Pitfall) []string {
			return []string{p.Signature, strconv.Itoa(p.Sessions), strconv.Itoa(p.Count), brief(p.Project), sheet.PitfallText(p)}
		})
}

func (c *cli) flows([]string) error {
	flows, err := c.Flows(c.project)
	if err != nil {
		return err
	}
	return list(c, flows, "flow", `no flows yet; "retro import" reads your past sessions`, []string{"SKELETON", "TURNS", "PROJECT", "COMMANDS"}, func(f app.Flow) []string {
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
	err = list(c, skills, "skill", `no skills are live yet; see "retro review list", or write one with "retro capture"`, columns("NAME!", "STATE", "SCOPE", "USES", "SOURCE", "EFFECT OR DESCRIPTION"),
		func(sk app.Skill) []string {
			state := cmp.Or(mark(sk.Fault != "", "invalid"), mark(sk.Withheld != "", "withheld"), mark(!sk.Reviewed, "unreviewed"), mark(sk.Shared, "shared"), "reviewed")
			return columns(sk.Name, state, brief(sk.Scope), strconv.Itoa(sk.Uses), cmp.Or(sk.Source, "-"), cmp.Or(strings.Join(sk.UntilApproved("en"), "; "), app.EffectText(sk.Effect, "en"), sk.Activity.Summary(), sk.Triggers.Summary(), sk.Description))
		})
	if c.json || len(routines) == 0 {
		return err
	}
	c.printf("\n")
	return list(c, routines, "flow", "", []string{"TURNS", "PROJECT", "FLOW"}, func(f app.Flow) []string {
		return []string{strconv.Itoa(f.Count), brief(f.Project), strings.Join(f.Commands, " → ")}
	})
}
