package hooks

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
)

// CallOf reads a tool's arguments, which the hosts name much alike. It copies what it keeps.
func CallOf(tool string, arguments gjson.Result, cwd string) event.Call {
	c := event.Call{Tool: strings.Clone(tool), Cwd: cwd}
	if arguments.Type == gjson.String {
		arguments = gjson.Parse(arguments.Str)
	}
	neutral := event.Neutral(tool)
	if neutral == event.Write || neutral == event.Edit && !strings.HasPrefix(tool, "str_replace") {
		return c // the rest is file contents
	}
	arguments.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "command", "cmd":
			c.Command = CommandOf(value)
		case "file_path", "path", "url", "skill", "name":
			c.Target = cmp.Or(c.Target, strings.Clone(value.Str))
		case "workdir":
			if c.Cwd = strings.Clone(value.Str); !filepath.IsAbs(c.Cwd) && !strings.HasPrefix(c.Cwd, "/") && !strings.Contains(c.Cwd, ":") {
				c.Cwd = filepath.Join(cwd, c.Cwd)
			}
		case "dangerouslyDisableSandbox", "with_escalated_permissions", "sandbox_permissions":
			c.Escalated = value.Bool() || value.Str != "" && value.Str != "use_default"
		case "run_in_background":
			if value.Bool() {
				c.Outcome = event.Unfinished
			}
		}
		return true
	})
	if neutral == event.Edit && c.Command == "view" {
		c.Tool = event.Read
	}
	if neutral != event.Shell {
		c.Command = ""
	}
	return c
}

// CommandOf reads a command line, given as a string or as an argument vector.
func CommandOf(value gjson.Result) string {
	if !value.IsArray() {
		return strings.Clone(value.Str)
	}
	var argv []string
	for _, arg := range value.Array() {
		argv = append(argv, arg.Str)
	}
	return strings.Clone(shell.Join(argv))
}

// Transcript is one host's format of session log.
type Transcript struct {
	Host string
	// Dirs returns the folders where the host keeps its logs.
	Dirs func() []string
	// Recognises reports whether a line, one of a file's first, is of this format.
	Recognises func(line gjson.Result) bool
	// Reader starts on a file, at the recognised line.
	Reader func(emit func(event.Call), warn func(string)) Reader
}

// Reader turns the lines of one transcript into calls.
type Reader interface {
	// Line returns false for a line that it cannot make sense of.
	Line(line string) bool
	// End is called after the last line.
	End()
}
