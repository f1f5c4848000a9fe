package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/templates"
)

func (c *cli) demoCommand() *cobra.Command {
	var options demoOptions
	cmd := ownProcess(c.command("demo", c.words.Say("help.watch-whole-loop-on"), "", func([]string) error { return c.demo(options) }))
	cmd.Flags().BoolVar(&options.keep, "keep", false, c.words.Say("help.stop-before-review-keep"))
	return cmd
}

type demoOptions struct{ keep bool }

const demoRule = `---
name: never-force-push
description: Never force-push. Run git pull --rebase, then push again.
metadata:
  retro-scope: /demo/shop
  retro-when: run git push --force*
  retro-then: block
---

Never force-push. Run git pull --rebase, then push again.
`

// demoDenial gives the real hook what Claude Code would send it.
func (c *cli) demoDenial(root home.Root, project string) error {
	const command = "git push --force origin main"
	c.styled(bold, "%s", c.words.Say("cli.agent-tries-again-hook"))
	c.styled(cyan, "agent$ %s\n", command)
	event := fmt.Sprintf(`{"hook_event_name": "PreToolUse", "session_id": "demo", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": %q}}`, project, command)
	var answer strings.Builder
	_ = os.Unsetenv("CLAUDE_PROJECT_DIR") // it would name the project in which the demo was started
	hooks.RunCommand(root, "claude", strings.NewReader(event), &answer)
	reason := gjson.Get(answer.String(), "hookSpecificOutput.permissionDecisionReason").Str
	if reason == "" {
		return words.Error("cli.demo-rule-did-not")
	}
	c.styled(red, "%s\n", reason)
	return nil
}

// demo runs real commands, so that it cannot show anything that the product does not do.
func (c *cli) demo(options demoOptions) error {
	dir, err := os.MkdirTemp("", "retro-demo-")
	if err != nil {
		return err
	}
	if !options.keep {
		defer os.RemoveAll(dir)
	}
	sessions, err := fs.Sub(templates.Files, "demo")
	if err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(dir, "sessions"), sessions); err != nil {
		return err
	}
	scratch := app.App{Root: home.Root(filepath.Join(dir, "store")), Dir: dir, IsDemo: true}
	var failed error
	step := func(caption string, args ...string) {
		if failed != nil {
			return
		}
		c.styled(bold, "\n# %s\n", caption)
		c.styled(cyan, "$ retro %s\n", shell.Join(args))
		inner := &cli{App: scratch, console: c.console}
		if inner.messages = c.raw; inner.run(args) != 0 {
			failed = words.Error("cli.demo-failed-retro", strings.Join(args, " "))
		}
	}
	step(c.words.Say("cli.agent-worked-small-shop"), "import", "sessions")
	step(c.words.Say("cli.safe-fixes-routines-go"), "skills")
	if options.keep {
		c.tell("cli.kept-store-try-retro", scratch.Root)
		return failed
	}
	queue, _, err := scratch.Queue("", app.OnlyProposals)
	skills, _, skillsErr := scratch.Skills("")
	if err = errors.Join(failed, err, skillsErr); err != nil || len(queue) == 0 || len(skills) == 0 {
		return errors.Join(words.Error("cli.sample-sessions-taught-nothing"), err)
	}
	project := queue[0].Scope
	step(c.words.Say("cli.anything-else-proposal-reads"), "review", "show", queue[0].Name)
	step(c.words.Say("cli.approving-merges-into-main"), "review", "approve", queue[0].Name)
	step(c.words.Say("cli.next-session-project-starts"), "digest", "--project", project)
	if err := os.WriteFile(filepath.Join(dir, "never-force-push.md"), []byte(demoRule), 0o600); err != nil {
		return err
	}
	step(c.words.Say("cli.rule-can-say-when"), "backtest", "--when", "run git push --force*", "--project", project)
	step(c.words.Say("cli.here-such-rule-blocks"), "add", "never-force-push.md")
	step(c.words.Say("cli.review-backtest-among-checks"), "review", "show", "never-force-push")
	step(c.words.Say("cli.only-person-approval-makes"), "review", "approve", "never-force-push")
	if failed == nil {
		failed = c.demoDenial(scratch.Root, project)
	}
	step(c.words.Say("cli.forgetting-revert"), "forget", skills[len(skills)-1].Name)
	step(c.words.Say("cli.all-git"), "log")
	step(c.words.Say("cli.forgotten-lesson-left-digest"), "digest", "--project", project)
	c.printf("%s", c.words.Say("cli.scratch-store-start-on"))
	return failed
}
