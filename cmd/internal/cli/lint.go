package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/words"
)

func (c *cli) lintCommand() *cobra.Command {
	var ignored []string
	cmd := c.command("lint PATH...", c.words.Say("help.check-skills-where-they"), "retro lint skills\nretro lint skills --ignore 3f9a1c7e52b0", func(paths []string) error {
		return c.lint(paths, ignored)
	})
	cmd.Flags().StringSliceVar(&ignored, "ignore", nil, c.words.Say("help.leave-out-findings-these"))
	return cmd
}

func (c *cli) lint(paths, ignored []string) error {
	findings, skills, err := c.Lint(paths)
	if err != nil {
		return err
	}
	for _, id := range ignored {
		if !slices.ContainsFunc(findings, func(f app.Lint) bool { return f.ID == id }) {
			c.tell("cli.no-finding-id", id)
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
			c.printf("%s:%d: %s: %s (%s) [%s]\n", f.File, f.Line, words.Term("term.level", f.Level), f.Detail, words.Term("sheet.check", f.Check), f.ID)
		}
		c.tell("cli.in", words.Count(faults, "error"), mark(warnings > 0, c.words.Say("cli.and", words.Count(warnings, "warning"))), words.Count(skills, "skill"))
		if faults+warnings > 0 {
			c.tell("cli.leave-one-out-pass")
		}
	})
	if faults > 0 {
		return exitCode(1)
	}
	return err
}
