package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/text"
)

func (c *cli) lintCommand() *cobra.Command {
	var ignored []string
	cmd := c.command("lint PATH...", "Check skills where they lie; for a team's CI", "retro lint skills\nretro lint skills --ignore 3f9a1c7e52b0", func(paths []string) error {
		return c.lint(paths, ignored)
	})
	cmd.Flags().StringSliceVar(&ignored, "ignore", nil, "leave out the findings with these `IDS`")
	return cmd
}

func (c *cli) lint(paths, ignored []string) error {
	findings, skills, err := c.Lint(paths)
	if err != nil {
		return err
	}
	for _, id := range ignored {
		if !slices.ContainsFunc(findings, func(f app.Lint) bool { return f.ID == id }) {
			c.say("no finding has the id %s", id)
		}
	}
	findings = slices.DeleteFunc(findings, func(f app.Lint) bool { return slices.Contains(ignored, f.ID) })
	count := map[app.Level]int{}
	for _, f := range findings {
		count[f.Level]++
	}
	faults, warnings := count[app.LevelError], count[app.LevelWarning]
	err = c.report(findings, func() {
		for _, f := range findings {
			c.printf("%s:%d: %s: %s (%s) [%s]\n", f.File, f.Line, f.Level, f.Detail, f.Check, f.ID)
		}
		c.say("%s%s in %s", text.Count(faults, "error"), mark(warnings > 0, " and "+text.Count(warnings, "warning")), text.Count(skills, "skill"))
		if faults+warnings > 0 {
			c.say("to leave one out, pass the id in its brackets to --ignore")
		}
	})
	if faults > 0 {
		return exitCode(1)
	}
	return err
}
