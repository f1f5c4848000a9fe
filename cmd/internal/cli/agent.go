package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
)

// An agent may read and propose, and only a person decides. Hosts mark the shell
// that they give an agent, so this stops an eager one. It is no security boundary.

// access is what a command does in an agent's shell.
type access int

const (
	personOnly access = iota // it is refused
	limited                  // it does what an agent may: a proposal in place of a decision
	open                     // it is the same for anyone
	hosts                    // a host runs it, and it inherits the host's variables
)

// accessTo is personOnly for any command that is not named here.
func accessTo(cmd *cobra.Command, args []string) access {
	given := func(flag string) bool {
		value, _ := cmd.Flags().GetBool(flag)
		return value
	}
	openIf := func(onlyReads bool) access {
		if onlyReads {
			return open
		}
		return personOnly
	}
	name := strings.TrimSpace(strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()))
	if strings.HasPrefix(name, "completion") || strings.HasPrefix(name, cobra.ShellCompRequestCmd) {
		return open
	}
	switch name {
	case "hook", "serve", "mcp", "learn":
		return hosts
	case "", "show", "summary", "digest", "pitfalls", "flows", "skills", "replay", "backtest", "review list", "review show", "log", "diff", "lint", "explain",
		"remote", "remote list", "project", "project list", "conventions", "audit", "config", "demo", "import", "version", "help":
		return open
	case "capture", "add":
		if cmd.Flags().Changed("accept") {
			return personOnly
		}
		return limited
	case "forget":
		if given("purge") || given("team") {
			return personOnly
		}
		return limited
	case "doctor":
		if given("fix") {
			return limited
		}
		return open
	case "distill":
		if given("auto") { // the learner starts it, and it does only what a person has agreed to
			return hosts
		}
	case "review":
		return openIf(given("json"))
	case "restore":
		return openIf(len(args) == 0 && !given("all"))
	case "sync", "adopt", "install", "uninstall":
		return openIf(given("dry-run"))
	case "export":
		return openIf(given("check"))
	case "git":
		return openIf(gitOnlyReads(args))
	}
	return personOnly
}

const (
	gitReaders = "status log show diff diff-tree cat-file ls-tree rev-parse rev-list for-each-ref show-ref show-branch blame annotate grep shortlog " +
		"describe name-rev merge-base ls-files range-diff cherry verify-commit whatchanged count-objects fsck version --version"
	// gitListers write when they are given a name.
	gitListers     = "branch tag remote"
	gitListerFlags = "-a -r -l -v -vv --all --list --verbose"
	// These stand before the command. Those that set git's config or helpers, such as -c, could run anything.
	gitPlaceFlags    = "--root -C --git-dir --work-tree --namespace"
	gitHarmlessFlags = "--no-pager -P --bare --no-optional-locks --no-replace-objects --no-advice --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs"
)

func gitOnlyReads(args []string) bool {
	switch {
	case len(args) > 1 && pattern.OneOf(args[0], gitPlaceFlags):
		return gitOnlyReads(args[2:])
	case len(args) > 0 && isHarmlessGitFlag(args[0]):
		return gitOnlyReads(args[1:])
	case len(args) == 0:
		return true
	case pattern.OneOf(args[0], gitListers):
		return !slices.ContainsFunc(args[1:], func(arg string) bool { return !pattern.OneOf(arg, gitListerFlags) })
	}
	return pattern.OneOf(args[0], gitReaders) && !slices.ContainsFunc(args[1:], writesOrRuns)
}

func isHarmlessGitFlag(arg string) bool {
	flag, _, hasValue := strings.Cut(arg, "=")
	return hasValue && pattern.OneOf(flag, gitPlaceFlags) || pattern.OneOf(arg, gitHarmlessFlags)
}

// writesOrRuns matches --output, --lost-found and --open-files-in-pager, which git also takes cut short.
func writesOrRuns(arg string) bool {
	return slices.ContainsFunc([]string{"--out", "--lo", "--op", "-O"}, func(start string) bool {
		return strings.HasPrefix(arg, start) && !strings.HasPrefix(arg, "--log") && !strings.HasPrefix(arg, "--long")
	})
}

// identify settles who is running the command, and refuses an agent what is a person's to do.
func (c *cli) identify(cmd *cobra.Command, args []string) error {
	if c.agentMark == "" {
		return nil
	}
	allowed := accessTo(cmd, args)
	if allowed == hosts {
		return nil
	}
	if mayAsk := allowed != open && c.Attended; mayAsk && c.confirmPerson(cmd) {
		return nil
	}
	if c.By = store.Agent; allowed == personOnly {
		return words.Error("cli.agent-shell-set", c.agentMark, &review.NeedsPerson{What: words.Of("cli.run-command")})
	}
	return nil
}

// confirmPatience keeps an agent that was given a terminal from hanging.
const confirmPatience = 30 * time.Second

func (c *cli) confirmPerson(cmd *cobra.Command) bool {
	fmt.Fprintf(c.messages, "%s", c.words.Say("cli.retro-set-may-agent", c.agentMark, cmd.CommandPath()))
	defer fmt.Fprintln(c.messages)
	key, err := c.readKey(time.After(confirmPatience))
	return err == nil && (key == 'y' || key == 'Y')
}
