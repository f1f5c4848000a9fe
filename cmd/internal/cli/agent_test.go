package cli

import (
	"strings"
	"testing"
)

func TestWhatAnAgentsShellMayRun(t *testing.T) {
	for want, lines := range map[access]string{
		open: "|show x|review list|review show x|review --json|restore|sync --dry-run|install --dry-run|doctor|config|remote list|completion bash|" +
			"git log -p drafts|git --no-pager show main:README.md|git branch -a|git log --log-size|git|git status|git -C . log|git -P --git-dir=. -C x status -s",
		limited: "capture words|add dir|forget x|doctor --fix",
		hosts:   "hook claude|mcp|serve|learn --background",
		personOnly: "review|review approve --all|review reject x|review edit x|promote x|share --all|sync|sync --dry-run=false|restore x|restore --all|scope x global|" +
			"install|uninstall claude|set a=b|reset|unshare x|remote add x|remote remove|project alias x|project unalias x|conventions init|ui|forget x --team|forget x --purge|" +
			"git update-ref refs/heads/main drafts|git push x|git -C log push|git -C . -c core.pager=x log|git --exec-path=x log|git branch x|git -c alias.log=gc log|git log --output=x|git grep -Ocmd x|git fsck --lost-found|git remote add a b",
	} {
		for line := range strings.SplitSeq(lines, "|") {
			root := Commands()
			root.InitDefaultCompletionCmd()
			cmd, args, err := root.Find(strings.Fields(line))
			if err == nil && !cmd.DisableFlagParsing {
				err = cmd.ParseFlags(args)
				args = cmd.Flags().Args()
			}
			if got := accessTo(cmd, args); err != nil || got != want {
				t.Errorf("retro %s: want %d; got %d, %v", line, want, got, err)
			}
		}
	}
}
