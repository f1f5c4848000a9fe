package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/checkout"
)

func (c *cli) exportCommand() *cobra.Command {
	onlyCheck := false
	example := c.words.Say("cli.retro-export-then-commit")
	cmd := c.command("export [DIR]", c.words.Say("help.write-project-reviewed-skills"), example, func(args []string) error {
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
	cmd.Flags().BoolVar(&onlyCheck, "check", false, c.words.Say("help.change-nothing-exit-1"))
	return cmd
}

func (c *cli) printExport(report checkout.Report) {
	var rows [][]string
	for _, row := range report.Rows {
		rows = append(rows, []string{row.Name, row.Path, c.words.Name("term.result", string(row.Result))})
	}
	switch {
	case len(rows) == 0:
		c.tell("cli.project-no-reviewed-skills")
	case report.Has(checkout.Stale):
		c.tell("cli.exported-files-stale-retro")
	case report.Has(checkout.Written) || report.Has(checkout.Updated) || report.Has(checkout.Removed):
		c.tell("cli.nothing-committed-look-files")
	}
	if len(rows) > 0 {
		c.table([]string{c.words.Say("cli.column.name") + "!", c.words.Say("cli.column.path") + "!", c.words.Say("cli.column.result") + "!"}, rows)
	}
	for _, row := range report.Rows {
		if !row.Detail.IsZero() && row.Result != checkout.Stale {
			c.tell("cli.at", row.Name, row.Path, words.Term("term.result", row.Result), row.Detail)
		}
	}
	if len(report.Unreviewed) > 0 {
		c.tell("cli.what-nobody-reviewed-stays", strings.Join(report.Unreviewed, ", "))
	}
}
