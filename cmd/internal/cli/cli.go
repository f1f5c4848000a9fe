// Package cli is the command line: it parses, calls the core and prints.
//
// Data goes to stdout and messages to stderr. A message starts with "retro:",
// is in lower case and has no full stop; the lines after an error's first are hints.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/words"
)

// version is set by the release build.
var version string

// Version is the release, or the module's version for a build from source.
func Version() string {
	if version != "" {
		return version
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "devel"
	}
	return strings.TrimPrefix(info.Main.Version, "v")
}

// cli is one run of a command.
type cli struct {
	app.App
	console
	in io.Reader
	// embedded is true inside DSH, where nothing can prompt and the answer's first line must stand alone.
	embedded bool

	// agentMark is the variable that shows this to be an agent's shell, if one does.
	agentMark string

	rootFlag, project string
}

// usageError is a mistake in how a command was called.
type usageError struct{ error }

func (e usageError) Wording() words.Text { return words.From(e.error) }

func usagef(key string, args ...any) error { return usageError{words.Error(key, args...)} }

// exitCode is a failure that has been reported already.
type exitCode int

func (e exitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Main runs the program and returns its exit code.
func Main(args []string) int {
	// Hooks run on every tool call, so they skip building the command tree.
	isHook := len(args) > 0 && args[0] == "hook"
	wantsHelp := len(args) > 1 && (strings.HasPrefix(args[1], "-h") || args[1] == "--help")
	if isHook && !wantsHelp {
		hook(args[1:], os.Stdin, os.Stdout)
		return 0
	}
	debug.SetGCPercent(400) // most commands end before a collection would have paid for itself
	dir, _ := os.Getwd()
	c := &cli{in: os.Stdin, console: newConsole(os.Stdout, os.Stderr)}
	c.Dir, c.Attended = dir, term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
	c.agentMark = hooks.AgentMark(os.Getenv)
	return c.run(args)
}

func (c *cli) run(args []string) int {
	if c.words == "" {
		c.words = c.speakerFor(args)
	}
	root := c.commands()
	c.wordHelp(root)
	root.SetArgs(args)
	root.SetOut(c.out)
	root.SetErr(c.messages)
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
			return err
		}
		if started = true; c.embedded && cmd.Annotations[needsProcess] != "" {
			return words.Error("cli.cannot-run-inside-dsh", cmd.CommandPath())
		}
		if err := c.identify(cmd, args); err != nil {
			return err
		}
		return c.findRoot()
	}
	c.Notify = func(notice words.Text) { c.notice(c.words.Tell(notice)) }
	cmd, err := root.ExecuteC()
	defer c.flush()
	var code exitCode
	var invalid *settings.Invalid
	switch {
	case err == nil:
		return 0
	case errors.As(err, &code):
		return int(code)
	case errors.As(err, &invalid):
		c.fail(err)
		return 2
	case !started || errors.As(err, &usageError{}):
		c.fail(words.Error("cli.see-help", err, cmd.CommandPath()))
		return 2
	}
	c.fail(err)
	return 1
}

// speakerFor finds the language before the command line is parsed, since help and a usage error need it too.
// A fault is left for the command to report.
func (c *cli) speakerFor(args []string) words.Speaker {
	root, set := c.Root, settings.Defaults()
	if override, _ := cutRoot(args); root == "" || override != "" {
		root, _ = home.Find(override)
	}
	if root != "" {
		set, _ = settings.Load(root)
	}
	return words.Speaker(set.Lang())
}

func (c *cli) findRoot() (err error) {
	if c.Root == "" || c.rootFlag != "" {
		c.Root, err = home.Find(c.rootFlag)
	}
	return err
}

// needsProcess marks the commands that take over their process's streams or keep running.
const needsProcess = "needs-process"

type runner = func(args []string) error

// command builds a command from its usage line, whose words after the name say how many arguments it takes.
func (c *cli) command(use, short, example string, run runner) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, DisableFlagsInUseLine: true, RunE: func(_ *cobra.Command, args []string) error { return run(args) }}
	if example != "" {
		cmd.Example = "  " + strings.ReplaceAll(example, "\n", "\n  ")
	}
	least, most := 0, 0
	for _, word := range strings.Fields(use)[1:] {
		if most++; !strings.HasPrefix(word, "[") {
			least++
		}
		if strings.Contains(word, "...") {
			most = 1 << 30
		}
		if strings.Contains(word, "NAME") {
			cmd.ValidArgsFunction = c.complete((*app.App).Names)
		}
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return words.Error("cli.needs", cmd.CommandPath(), strings.Join(slices.DeleteFunc(strings.Fields(use)[1:], func(word string) bool { return word[0] == '[' })[len(args):], " "))
		case len(args) > most && cmd.HasSubCommands():
			cmd.SuggestionsMinimumDistance = 2
			if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
				return words.Error("cli.unknown-command-did-mean", args[0], near[0])
			}
			return words.Error("cli.unknown-command", args[0])
		case len(args) > most:
			return words.Error("cli.does-not-take-argument", cmd.CommandPath(), args[most])
		}
		return nil
	}
	return cmd
}

func (c *cli) complete(list func(*app.App) ([]string, error)) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (matches []string, _ cobra.ShellCompDirective) {
		if c.findRoot() == nil {
			names, _ := list(&c.App)
			for _, name := range names {
				if strings.HasPrefix(name, typed) {
					matches = append(matches, name)
				}
			}
		}
		return matches, cobra.ShellCompDirectiveNoFileComp
	}
}

// narrowable adds --project.
func (c *cli) narrowable(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&c.project, "project", "", c.words.Say("help.project-dir-origin-url"))
	return cmd
}

func ownProcess(cmd *cobra.Command) *cobra.Command {
	cmd.Annotations = map[string]string{needsProcess: "yes"}
	return cmd
}

func init() { cobra.EnableCommandSorting = false }

// Commands returns the command tree, for the manual pages.
func Commands() *cobra.Command { return new(cli).commands() }

func (c *cli) commands() *cobra.Command {
	root := c.command("retro", c.words.Say("help.git-backed-skill-repository"),
		c.words.Say("cli.retro-demo-watch-whole"),
		func([]string) error { return c.status() })
	root.Long = c.words.Say("cli.retro-learns-from-coding")
	root.Version, root.SilenceErrors, root.SilenceUsage = Version(), true, true
	root.SetVersionTemplate("retro {{.Version}}\n")
	root.PersistentFlags().BoolVar(&c.json, "json", false, c.words.Say("help.print-data-json"))
	root.PersistentFlags().StringVar(&c.rootFlag, "root", "", c.words.Say("help.use-store-dir-default"))
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{c.words.Say("cli.get-started"), []*cobra.Command{c.demoCommand(), c.importCommand(), c.distillCommand(), c.adoptCommand(), c.installCommand(app.Install{}), c.installCommand(app.Install{Remove: true}), c.doctorCommand()}},
		{c.words.Say("cli.see-what-learned"), append(c.reportCommands(), c.replayCommand(), c.uiCommand())},
		{c.words.Say("cli.decide"), append([]*cobra.Command{c.reviewCommand(), c.backtestCommand()}, c.lessonCommands()...)},
		{c.words.Say("cli.history"), c.historyCommands()},
		{c.words.Say("cli.team"), append(c.teamCommands(), c.exportCommand())},
		{c.words.Say("cli.checklists"), c.conventionCommands()},
		{c.words.Say("cli.settings"), c.settingCommands()},
		{c.words.Say("cli.hosts-scripts"), c.hostCommands()},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(c.command("version", c.words.Say("help.print-version"), "", func([]string) error {
		return c.report(map[string]string{"version": Version()}, func() { c.printf("retro %s\n", Version()) })
	}))
	return root
}
