package cli

import (
	"cmp"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/home"
)

func (c *cli) hookCommand() *cobra.Command {
	var names []string
	for _, h := range hooks.Hosts {
		if h.Channel == host.Command {
			names = append(names, h.Name)
		}
	}
	return ownProcess(c.command("hook "+strings.Join(names, "|"), c.words.Say("help.handle-one-host-event"), "", func(args []string) error {
		hook(append(args, "--root", string(c.Root)), c.in, c.out)
		return nil
	}))
}

// hook handles one event. Whatever happens it returns, because a panic's exit code would block the agent.
func hook(args []string, in io.Reader, out io.Writer) {
	override, rest := cutRoot(args)
	hostName := cmp.Or(rest...)
	root, err := home.Find(override)
	if err != nil {
		return
	}
	defer hooks.LogPanic(root, hostName)
	if learn := hooks.RunCommand(root, hostName, in, out); learn {
		if err := hooks.StartLearner(root); err != nil {
			root.Log(home.Fault, "cannot start the learner: %v", err)
		}
	}
}

// cutRoot takes --root out of a command line.
func cutRoot(args []string) (override string, rest []string) {
	for i := 0; i < len(args); i++ {
		if value, ok := strings.CutPrefix(args[i], "--root="); ok {
			override = value
		} else if args[i] == "--root" && i+1 < len(args) {
			i++
			override = args[i]
		} else {
			rest = append(rest, args[i])
		}
	}
	return override, rest
}
