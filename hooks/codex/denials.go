package codex

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
)

// This file finds the commands of a script that a hook denied. A denial names no command, and leaves no item.

const denialMark = "Command blocked by PreToolUse hook:"

// deniedCommands returns a call for each command that the script's output may be a denial of.
func deniedCommands(script rawCall, said string, ran []string) (calls []host.Call) {
	denials := strings.Split(said, denialMark)[1:]
	if len(denials) == 0 || script.patches {
		return nil
	}
	for n, denied := range withoutItem(script.commands, ran) {
		c := script.Call
		c.Tool, c.Command, c.Cwd = event.Shell, denied.command, denied.cwd
		c.Outcome, c.Output = event.Failed, denialMark+denials[min(n, len(denials)-1)]
		// Of commands that start together, one denial ends them all, and it may be any one's. Nothing is learned from retro's own.
		mayBeTheOne := n < len(denials) || script.startsTogether && c.DeniedByRetro()
		if !mayBeTheOne || c.Command == "" && !script.startsTogether {
			break
		}
		if len(calls) > 0 {
			c.ID += "#" + strconv.Itoa(n)
		}
		if c.Command != "" {
			calls = append(calls, c)
		}
	}
	return calls
}

// withoutItem returns the commands that did not run. One that the script computes stands for any item that fits no other.
func withoutItem(commands []scripted, ran []string) []scripted {
	left, unexplained := slices.Clone(commands), 0
	drop := func(command string) bool {
		at := slices.IndexFunc(left, func(s scripted) bool { return s.command == command })
		if at >= 0 {
			left = slices.Delete(left, at, at+1)
		}
		return at >= 0
	}
	for _, command := range ran {
		if !drop(command) && !drop("") {
			unexplained++
		}
	}
	return left[min(unexplained, len(left)):]
}

// listedCommands returns what a script gives in turn to a call's variable, if it spells out just one list of strings.
func listedCommands(source, call string) (commands []string) {
	const literal = `"(?:[^"\\]|\\.)*"|'[^'\\]*'`
	if takesVariable := pattern.Get(`^\s*\{(?:[^{}]*,)?\s*"?cmd"?\s*(?::\s*\w+\s*)?[,}]`).MatchString(call); !takesVariable {
		return nil
	}
	lists := pattern.Get(`[=(\s]\[\s*(?:(?:`+literal+`)\s*,?\s*)+\]`).FindAllString(" "+source, 2)
	if len(lists) != 1 {
		return nil
	}
	for _, quoted := range pattern.Get(literal).FindAllString(lists[0], -1) {
		command := quoted[1 : len(quoted)-1]
		if quoted[0] == '"' {
			command = gjson.Parse(quoted).Str
		}
		commands = append(commands, strings.Clone(command))
	}
	return commands
}
