package trigger

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// This file finds the checkouts that a line makes. The disk does not show them before it runs, and may not later.

// NewCheckout is a checkout that a line makes.
type NewCheckout struct {
	Top    string
	Origin string   // of a clone
	Scopes []string // of the project that it is a worktree of
}

const (
	maxNewCheckouts = 20
	gitValueFlags   = "-C -c --git-dir --work-tree -b -B --branch --reason -o --origin -u --upload-pack --depth --reference --reference-if-able --name " +
		"--separate-git-dir --template --config -j --jobs --filter --shallow-since --shallow-exclude --revision --initial-branch --object-format --ref-format"
)

// noteCheckout adds the checkout that the command makes, if it makes one in a folder that the line shows.
func (c *Call) noteCheckout(cmd *command) {
	if cmd.program != "git" && cmd.program != "gh" || len(c.made) == maxNewCheckouts {
		return
	}
	words := operands(cmd.Run, gitValueFlags)
	is := func(subcommands ...string) bool {
		found := len(words) >= len(subcommands) && slices.Equal(words[:len(subcommands)], subcommands)
		if found {
			words = words[len(subcommands):]
		}
		return found
	}
	var made NewCheckout
	switch {
	case is("init"):
		made.Top = valuesOr(words, ".")[0]
	case is("worktree", "add") && len(words) > 0:
		if from, found := c.projectFor(Rule{}, cmd); found {
			made.Top, made.Scopes = words[0], from.Scopes
		}
	case (is("clone") || is("submodule", "add") || is("repo", "clone")) && len(words) > 0:
		name := path.Base(strings.NewReplacer(":", "/", `\`, "/").Replace(strings.TrimSuffix(words[0], "/.git")))
		made.Top, made.Origin = valuesOr(words[1:], strings.TrimSuffix(name, ".git"))[0], cmd.originOf(words[0])
	}
	if made.Top == "" {
		return
	}
	if made.Top = c.absolute(resolve(cmd.worksIn, made.Top)); !pattern.ContainsAny(made.Top+made.Origin, "$|`") {
		c.made = append(c.made, made)
	}
}

// originOf returns the remote that a clone of source records.
func (c *command) originOf(source string) string {
	switch isURL := strings.Contains(source, ":") && !shell.HasDrive(source); {
	case isURL:
		return source
	case c.program != "gh":
		return resolve(c.worksIn, source)
	case strings.Count(source, "/") > 1:
		return "https://" + source
	}
	return "https://github.com/" + source
}
