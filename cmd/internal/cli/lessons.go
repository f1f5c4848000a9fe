package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/words"
)

const captureExamples = `retro capture "Run migrations with make db-up, never by hand"
retro capture "Use pnpm, never npm" --when "run npm install" --then block --project .
retro capture "Lint before you finish" --when "finish make lint if *.go"`

func (c *cli) lessonCommands() []*cobra.Command {
	var note app.Note
	capture := c.narrowable(c.command("capture TEXT...", c.words.Say("help.write-lesson-own-words"), captureExamples, func(args []string) error {
		note.Words, note.Project = strings.Join(args, " "), c.project
		sk, err := c.Capture(note)
		if err != nil {
			return err
		}
		if sk.Result == app.Proposed {
			return c.done(sk, "cli.proposed-waits-user-review", sk.Name)
		}
		return c.done(sk, "cli.live-scope", sk.Name, sk.Scope, words.Of("common.semicolon").Then(sk.Triggers.Summary()).If(len(sk.When) > 0))
	}))
	capture.Flags().StringVar(&note.Name, "name", "", c.words.Say("help.skill-name-place-one"))
	capture.Flags().StringArrayVar(&note.When, "when", nil, c.words.Say("help.trigger-start-prompt-words"))
	capture.Flags().StringVar(&note.Then, "then", "", c.words.Say("help.action-on-run-edit"))
	return []*cobra.Command{
		c.narrowable(c.command("promote NAME|SIGNATURE|SKELETON", c.words.Say("help.approve-lesson-drafting-skill"), "retro promote 'read>edit>shell'", func(args []string) error {
			outcome, err := c.Promote(args[0], app.Approval{Project: c.project})
			if err != nil {
				return err
			}
			return c.done(outcome, "common.labelled", outcome.Name, outcome.Result)
		})),
		capture,
		c.addCommand(),
		c.lintCommand(),
		c.command("scope NAME global|PROJECT", c.words.Say("help.say-where-skill-applies"), "retro scope use-pnpm global\nretro scope use-pnpm .", func(args []string) error {
			scope, err := c.Scope(args[0], args[1])
			if err != nil {
				return err
			}
			return c.done(map[string]string{"name": args[0], "scope": scope}, "cli.now-scope", args[0], scope)
		}),
		c.forgetCommand(),
		c.restoreCommand(),
	}
}
