package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
)

const captureExamples = `retro capture "Run migrations with make db-up, never by hand"
retro capture "Use pnpm, never npm" --when "run npm install" --then block
retro capture "Lint before you finish" --when "finish make lint if *.go"`

func (c *cli) lessonCommands() []*cobra.Command {
	var note app.Note
	capture := c.narrowable(c.command("capture TEXT...", "Write a lesson in your own words; it is live at once", captureExamples, func(words []string) error {
		note.Words, note.Project = strings.Join(words, " "), c.project
		sk, err := c.Capture(note)
		if err != nil {
			return err
		}
		if sk.Result == app.Proposed {
			return c.done(sk, "proposed %s; it waits for the user's review, and is not in effect yet", sk.Name)
		}
		return c.done(sk, "%s is live (scope: %s)%s", sk.Name, sk.Scope, mark(len(sk.When) > 0, "; "+sk.Triggers.Summary()))
	}))
	capture.Flags().StringVar(&note.Name, "name", "", "the skill's `NAME`, in place of one made from the words")
	capture.Flags().StringArrayVar(&note.When, "when", nil, "a `TRIGGER`: start, prompt WORDS, run PATTERN, read GLOB, edit GLOB, error TEXT or finish COMMAND [if GLOB]; may be repeated")
	capture.Flags().StringVar(&note.Then, "then", "", "the `ACTION` on run and edit: tell (the default), pause or block")
	return []*cobra.Command{
		c.narrowable(c.command("promote NAME|SIGNATURE|SKELETON", "Approve a lesson, drafting its skill first if need be", "retro promote 'read>edit>shell'", func(args []string) error {
			outcome, err := c.Promote(args[0], app.Approval{Project: c.project})
			if err != nil {
				return err
			}
			return c.done(outcome, "%s: %s", outcome.Name, outcome.Result)
		})),
		capture,
		c.addCommand(),
		c.lintCommand(),
		c.command("scope NAME global|PROJECT", "Say where a skill applies", "retro scope use-pnpm global\nretro scope use-pnpm .", func(args []string) error {
			scope, err := c.Scope(args[0], args[1])
			if err != nil {
				return err
			}
			return c.done(map[string]string{"name": args[0], "scope": scope}, "%s now has the scope %s", args[0], scope)
		}),
		c.forgetCommand(),
		c.restoreCommand(),
	}
}
