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
	"github.com/retro/retro/templates"
)

func (c *cli) demoCommand() *cobra.Command {
	var options demoOptions
	cmd := ownProcess(c.command("demo", "Watch the whole loop on sample sessions, in a scratch store", "", func([]string) error { return c.demo(options) }))
	cmd.Flags().BoolVar(&options.keep, "keep", false, "stop before the review and keep the scratch store, to try the commands yourself")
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
	c.styled(bold, "\n# The agent tries it again. The hook stops the call, and tells it why.\n")
	c.styled(cyan, "agent$ %s\n", command)
	event := fmt.Sprintf(`{"hook_event_name": "PreToolUse", "session_id": "demo", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": %q}}`, project, command)
	var answer strings.Builder
	_ = os.Unsetenv("CLAUDE_PROJECT_DIR") // it would name the project in which the demo was started
	hooks.RunCommand(root, "claude", strings.NewReader(event), &answer)
	reason := gjson.Get(answer.String(), "hookSpecificOutput.permissionDecisionReason").Str
	if reason == "" {
		return errors.New("the demo's rule did not block its command")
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
			failed = fmt.Errorf("the demo failed at \"retro %s\"", strings.Join(args, " "))
		}
	}
	step("An agent worked in a small shop project. retro reads its sessions.", "import", "sessions")
	step("Safe fixes and routines go live at once, as unreviewed skills.", "skills")
	if options.keep {
		c.say("kept the store; try \"retro ui --root %s\"", scratch.Root)
		return failed
	}
	queue, _, err := scratch.Queue("", app.OnlyProposals)
	skills, _, skillsErr := scratch.Skills("")
	if err = errors.Join(failed, err, skillsErr); err != nil || len(queue) == 0 || len(skills) == 0 {
		return errors.Join(errors.New("the sample sessions taught nothing"), err)
	}
	project := queue[0].Scope
	step("Anything else is a proposal, which reads like a pull request.", "review", "show", queue[0].Name)
	step("Approving merges it into main.", "review", "approve", queue[0].Name)
	step("The next session in this project starts with this.", "digest", "--project", project)
	if err := os.WriteFile(filepath.Join(dir, "never-force-push.md"), []byte(demoRule), 0o600); err != nil {
		return err
	}
	step("A rule can say when it applies. History shows what that would have done.", "backtest", "--when", "run git push --force*", "--project", project)
	step("Here is such a rule, which blocks the command.", "add", "never-force-push.md")
	step("Its review has the backtest among its checks.", "review", "show", "never-force-push")
	step("Only a person's approval makes it binding.", "review", "approve", "never-force-push")
	if failed == nil {
		failed = c.demoDenial(scratch.Root, project)
	}
	step("Forgetting is a revert.", "forget", skills[len(skills)-1].Name)
	step("It is all in git.", "log")
	step("The forgotten lesson has left the digest.", "digest", "--project", project)
	c.printf("\nThat was a scratch store. To start on your own sessions: retro import\n")
	return failed
}
