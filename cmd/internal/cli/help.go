package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/retro/retro/internal/words"
)

// usageTemplate is laid out as cobra's own, with a place for each heading.
const usageTemplate = `%s{{if .Runnable}}
  {{.UseLine}}{{end}}{{if .HasAvailableSubCommands}}
  {{.CommandPath}} [command]{{end}}{{if .HasExample}}

%s
{{.Example}}{{end}}{{if .HasAvailableSubCommands}}{{$all := .Commands}}{{range $group := .Groups}}

{{.Title}}{{range $all}}{{if eq .GroupID $group.ID}}{{template "row" .}}{{end}}{{end}}{{end}}

{{if .Groups}}%s{{else}}%s{{end}}{{range $all}}{{if not .GroupID}}{{template "row" .}}{{end}}{{end}}{{end}}{{if .HasAvailableLocalFlags}}

%s
{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}{{end}}{{if .HasAvailableInheritedFlags}}

%s
{{.InheritedFlags.FlagUsages | trimTrailingWhitespaces}}{{end}}{{if .HasAvailableSubCommands}}

%s{{end}}
{{define "row"}}{{if or .IsAvailableCommand (eq .Name "help")}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}`

// wordHelp puts what cobra adds to the help, and its refusals of flags, in the reader's language.
func (c *cli) wordHelp(root *cobra.Command) {
	if c.words == "en" {
		return
	}
	say := c.words.Say
	root.SetUsageTemplate(fmt.Sprintf(usageTemplate, say("help.frame.usage"), say("help.frame.examples"), say("help.frame.other-commands"),
		say("help.frame.commands"), say("help.frame.flags"), say("help.frame.global-flags"), say("help.frame.more", "{{.CommandPath}}")))
	root.SetFlagErrorFunc(flagError)
	added := map[string]string{"help": say("help.frame.help"), "completion": say("help.frame.completion")}
	show := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		for _, sub := range root.Commands() {
			sub.Short = cmp.Or(added[sub.Name()], sub.Short)
		}
		for name, key := range map[string]string{"help": "help.frame.help-for", "version": "help.frame.version-of"} {
			if flag := cmd.Flags().Lookup(name); flag != nil {
				flag.Usage = say(key, cmd.Name())
			}
		}
		show(cmd, args)
	})
}

func flagError(_ *cobra.Command, err error) error {
	typed := func(name, shorthands string) string { return cmp.Or(mark(shorthands != "", "-"), "--") + name }
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return words.Error("help.frame.unknown-flag", typed(unknown.GetSpecifiedName(), unknown.GetSpecifiedShortnames()))
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return words.Error("help.frame.needs-value", typed(bare.GetSpecifiedName(), bare.GetSpecifiedShortnames()))
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return words.Error("help.frame.bad-value", bad.GetValue(), "--"+bad.GetFlag().Name, bad.Unwrap())
	}
	return err
}
