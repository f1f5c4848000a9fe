package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/review/checkout"
)

func (c *cli) exportCommand() *cobra.Command {
	onlyCheck := false
	example := "retro export           # then commit the files\nretro export --check   # exits 1 when they are stale"
	cmd := c.command("export [DIR]", "Write a project's reviewed skills into its own repository", example, func(args []string) error {
		export := c.Export
		if onlyCheck {
			export = c.CheckExport
		}
		report, err := export(strings.Join(args, ""))
		if err == nil {
			err = c.report(report.Rows, func() { c.printExport(report) })
		}
		isStale := report.Has(checkout.Stale) || onlyCheck && report.Has(checkout.Edited)
		if err == nil && (isStale || report.Has(checkout.Refused)) {
			return exitCode(1)
		}
		return err
	})
	cmd.Flags().BoolVar(&onlyCheck, "check", false, "change nothing, and exit 1 if the exported files are stale")
	return cmd
}

func (c *cli) printExport(report checkout.Report) {
	var rows [][]string
	for _, row := range report.Rows {
		rows = append(rows, []string{row.Name, row.Path, string(row.Result)})
	}
	switch {
	case len(rows) == 0:
		c.say("this project has no reviewed skills of its own; \"retro scope NAME .\" gives it one")
	case report.Has(checkout.Stale):
		c.say("the exported files are stale; \"retro export\" updates them")
	case report.Has(checkout.Written) || report.Has(checkout.Updated) || report.Has(checkout.Removed):
		c.say("nothing is committed; look at the files with \"git status\"")
	}
	if len(rows) > 0 {
		c.table([]string{"NAME!", "PATH!", "RESULT!"}, rows)
	}
	for _, row := range report.Rows {
		if row.Detail != "" && row.Result != checkout.Stale {
			c.say("%s at %s: %s: %s", row.Name, row.Path, row.Result, row.Detail)
		}
	}
	if len(report.Unreviewed) > 0 {
		c.say("what nobody has reviewed stays here: %s", strings.Join(report.Unreviewed, ", "))
	}
}
