package trigger

import (
	"slices"

	"github.com/retro/retro/internal/pattern"
)

// This file knows the commands whose operands are a list, in which a place means nothing.

var listCommands = []struct {
	programs, subcommands string
	fixed                 int    // how many operands come before the list, with the subcommand
	flags                 string // it is a list only with one of these, if there are any
}{
	{programs: taskPrograms},
	{programs: "rm rmdir mkdir touch cat tee shred kill killall pytest rspec jest eslint prettier black mypy gofmt shellcheck"},
	{programs: "chmod chown chgrp", fixed: 1},
	{programs: "git", subcommands: "add stage rm restore clean commit", fixed: 1},
	{programs: "git", subcommands: "branch tag", fixed: 1, flags: "-d -D --delete"},
	{programs: "git", subcommands: "push", fixed: 2},
	{programs: packageManagers, subcommands: "install i add get require uninstall remove rm purge update upgrade", fixed: 1},
	{programs: "uv", subcommands: "pip", fixed: 2},
	{programs: "go", subcommands: "test vet build", fixed: 1},
	{programs: "ruff", subcommands: "check format", fixed: 1},
	{programs: "docker podman docker-compose", subcommands: "rm rmi start stop restart kill", fixed: 1},
	{programs: "systemctl", subcommands: "start stop restart enable disable mask", fixed: 1},
	{programs: "kubectl oc", subcommands: "delete", fixed: 2},
}

const packageManagers = "npm pnpm yarn bun pip pip3 pipx uv poetry pipenv pdm conda mamba cargo go gem bundle composer brew apt apt-get dnf yum apk"

// hasOperands reports whether the command has a pattern's plain words.
func (c *command) hasOperands(plain []string) bool {
	if c.leadsWith(plain) {
		return true
	}
	fixed, takesList := c.listStart(plain)
	if !takesList || slices.Contains(plain, "*") {
		return false
	}
	return !slices.ContainsFunc(plain[fixed:], func(item string) bool { return !c.lists(plain[:fixed], item) })
}

// listStart returns how many of a pattern's plain words come before the items of a list, if it names any.
func (c *command) listStart(plain []string) (fixed int, found bool) {
	if c.program == "rails" { // it takes several tasks, or one command such as "generate"
		return 0, c.leadsWith([]string{"*:*"})
	}
	for _, row := range listCommands {
		if len(plain) <= row.fixed || !pattern.OneOf(c.program, row.programs) {
			continue
		}
		isSubcommand := row.subcommands == "" || pattern.OneOf(plain[0], row.subcommands)
		if isSubcommand && (row.flags == "" || c.hasOneOf(row.flags)) {
			return row.fixed, true
		}
	}
	return 0, false
}

// lists reports whether an item stands anywhere after the leading words.
// What may be a flag's value counts only at the start: "cargo add chrono --features serde" adds no serde.
func (c *command) lists(leading []string, item string) bool {
	start, leads := c.after(leading)
	if !leads {
		return false
	}
	for i := start; i < len(c.Args); i++ {
		if c.sameOperand(item, c.Args[i]) && c.roleOf(i) == operand {
			return true
		}
	}
	return c.leadsWith(slices.Concat(leading, []string{item}))
}
