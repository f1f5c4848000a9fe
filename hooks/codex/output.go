package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// outputText unwraps what the model was given as a call's result.
func outputText(output gjson.Result) string {
	if output.IsObject() {
		output = output.Get("content")
	}
	if output.IsArray() {
		return jsonl.Text(output)
	}
	return output.Str
}

// verdict is what a result's text says of its call.
type verdict struct {
	outcome event.Outcome
	output  string
	exit    int64
	process string // the one that still runs, if the call is unfinished
}

func ended(outcome event.Outcome, output string) verdict {
	return verdict{outcome: outcome, output: strings.Clone(jsonl.Ends(output))}
}

func exited(code, output string) verdict {
	if code == "0" {
		return ended(outcomeOfZero(output), output)
	}
	v := ended(event.Failed, output)
	v.exit = gjson.Parse(code).Int()
	return v
}

// outcomeOfZero knows a command that the agent stopped by its terminal's echo of Ctrl-C. Many then exit with 0.
func outcomeOfZero(output string) event.Outcome {
	if strings.Contains(output, "^C") && pattern.Get(`(?m)^\^C|\^C\r?$`).MatchString(output) {
		return event.Unfinished
	}
	return event.Succeeded
}

// hostErrors start the outputs with which Codex itself reports a failure.
var hostErrors = []string{
	"error: ", "failed in sandbox", "failed to parse function arguments", "execution error", "unsupported call", "apply_patch verification failed",
	"exec command rejected", "patch rejected", "Command blocked by", "Tool call blocked by", "aborted by user", "exec_command failed", "tool call error", "err: ",
}

// judge finds the exit code in whichever wrapping the version used.
func judge(said string) verdict {
	if strings.HasPrefix(said, `{"output":`) {
		if code := gjson.Get(said, "metadata.exit_code"); code.Exists() {
			return exited(code.Raw, gjson.Get(said, "output").Str)
		}
	}
	if v, found := judgeHeader(said); found {
		return v
	}
	if slices.ContainsFunc(hostErrors, func(prefix string) bool { return strings.HasPrefix(said, prefix) }) {
		return ended(event.Failed, said)
	}
	return ended(event.Succeeded, said)
}

const maxHeader = 400

func judgeHeader(said string) (v verdict, found bool) {
	header, body, hasHeader := strings.Cut(said, "\nOutput:")
	if !hasHeader || len(header) >= maxHeader {
		return v, false
	}
	for line := range strings.Lines(header) {
		line = strings.TrimSpace(line)
		lastWord := line[strings.LastIndexByte(line, ' ')+1:]
		switch {
		case strings.HasPrefix(line, "Exit code: "), strings.HasPrefix(line, "Process exited with code "):
			return exited(lastWord, body), true
		case strings.HasPrefix(line, "Process running with session ID "):
			return verdict{outcome: event.Unfinished, process: strings.Clone(lastWord)}, true
		}
	}
	return v, false
}

// readScript finds, in the JavaScript of code mode, the first command and the folders and files that its calls name.
func readScript(source string) (command string, paths []string) {
	paths = stringsAt("workdir", source)
	for _, line := range stringsAt("cmd", source) {
		command = cmp.Or(command, line)
		for word := range strings.FieldsSeq(line) {
			if strings.ContainsAny(word, `/\`) {
				paths = append(paths, strings.Trim(word, `"';`))
			}
		}
	}
	if strings.Contains(source, "*** Begin Patch") {
		unescaped := strings.NewReplacer(`\\`, `\`, `\n`, "\n").Replace(source)
		paths = append(paths, host.PatchedFiles(unescaped)...)
	}
	return command, paths
}

// stringsAt returns the string literals that a script gives to a key.
func stringsAt(key, source string) (values []string) {
	if !strings.Contains(source, key) {
		return nil
	}
	for _, m := range pattern.Get(`\b`+key+`"?: ?(?:("(?:[^"\\]|\\.)*")|'([^'\\]*)')`).FindAllStringSubmatch(source, -1) {
		doubleQuoted, singleQuoted := m[1], m[2]
		values = append(values, strings.Clone(gjson.Parse(doubleQuoted).Str+singleQuoted))
	}
	return values
}

// scriptFailure returns the failure that a script's output shows and none of its items does.
func scriptFailure(script rawCall, said string, items scriptItems) (c host.Call, found bool) {
	c = script.Call
	c.Outcome = event.Failed
	_, body, _ := strings.Cut(said, "Output:\n")
	if _, thrown, threw := strings.Cut(body, "Script error:\n"); threw && items.failed == 0 {
		if wasPatch := c.Command == "" && pattern.ContainsAny(thrown, "apply_patch|PreToolUse"); wasPatch {
			c.Tool = patchTool
		}
		c.Command, c.Output = "", thrown
		if len(script.commands) == 1 && strings.Contains(thrown, "PreToolUse") {
			// Codex takes a patch out of a command, and asks the hooks about it as a patch.
			only := script.commands[0]
			if files := host.PatchedFiles(only.command); len(files) > 0 {
				c.Tool, c.Paths, c.Cwd = patchTool, files, host.Within(only.cwd, shell.EndsIn(only.command, shell.POSIX))
			}
		}
		return c, true
	}
	// A quick refusal by the sandbox has no item.
	result := gjson.Parse(body)
	c.Tool, c.Output, c.Exit = event.Shell, result.Get("output").Str, result.Get("exit_code").Int()
	return c, items.all == 0 && c.Exit != 0
}

// scripted is a command that a script spells out.
type scripted struct{ command, cwd string }

// commandsIn returns those of a script that runs in cwd, in order.
func commandsIn(source, cwd string) (commands []scripted) {
	for _, call := range strings.Split(source, "exec_command(")[1:] {
		one := scripted{cwd: cwd}
		if dirs := stringsAt("workdir", call); len(dirs) > 0 {
			one.cwd = host.Within(cwd, dirs[0])
		}
		lines := append(stringsAt("cmd", call), "")[:1]
		if listed := listedCommands(source, call); len(listed) > 0 {
			lines = listed
		}
		for _, one.command = range lines {
			commands = append(commands, one)
		}
	}
	return commands
}
