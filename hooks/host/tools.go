package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
)

// Tools is how a host names its tools and their arguments.
type Tools struct {
	// Rename, if set, returns the neutral name of a call that event.Neutral would misjudge, or else the tool's own.
	Rename func(tool string, arguments gjson.Result) string

	// Each list holds the names of the arguments that give that thing.
	Command    []string // a command line
	Workdir    []string // the folder where it runs
	File       []string // a file or folder
	Patch      []string // a patch, which names its files itself
	Escalation []string // leave to run outside the sandbox
	Background []string // leave to run on after the call

	Watchers []string // the tools whose command always runs on after the call
}

// Unwrapped returns a tool's arguments, which come as an object or as JSON in a string.
func Unwrapped(arguments gjson.Result) gjson.Result {
	if arguments.Type == gjson.String {
		return gjson.Parse(arguments.Str)
	}
	return arguments
}

// Call reads a tool's arguments. It copies what it keeps.
func (t *Tools) Call(tool string, arguments gjson.Result, cwd string) Call {
	arguments = Unwrapped(arguments)
	shape := shapeOf(tool, arguments.Raw)
	if t.Rename != nil {
		tool = t.Rename(tool, arguments)
	}
	c := Call{Call: event.Call{Tool: strings.Clone(tool), Shape: shape, Cwd: cwd}}
	neutral := event.Neutral(tool)
	if neutral == event.Write || neutral == event.Edit {
		c.Paths = t.changedFiles(arguments)
		return c
	}
	if slices.Contains(t.Watchers, tool) {
		c.Outcome = event.Unfinished
	}
	arguments.ForEach(func(key, value gjson.Result) bool {
		switch name := key.Str; {
		case neutral == event.Shell && slices.Contains(t.Command, name):
			c.Command = CommandOf(value)
		case slices.Contains(t.Workdir, name):
			c.Cwd = Within(cwd, strings.Clone(value.Str))
		case slices.Contains(t.File, name) || name == "path":
			path := strings.Clone(value.Str)
			c.Target, c.Paths = cmp.Or(c.Target, path), append(c.Paths, path)
		case name == "url" || name == "skill" || name == "name":
			c.Target = cmp.Or(c.Target, strings.Clone(value.Str))
		case slices.Contains(t.Escalation, name):
			namesWiderMode := value.Str != "" && value.Str != "use_default"
			c.Escalated = value.Bool() || namesWiderMode
		case slices.Contains(t.Background, name) && value.Bool():
			c.Outcome = event.Unfinished
		default:
			c.Paths = append(c.Paths, plainPaths(value)...)
		}
		return true
	})
	return c
}

// changedFiles reads no more than it must, since the other arguments are file contents.
func (t *Tools) changedFiles(arguments gjson.Result) []string {
	for _, name := range t.File {
		if file := arguments.Get(name).Str; file != "" {
			return []string{strings.Clone(file)}
		}
	}
	for _, name := range t.Patch {
		if patch := arguments.Get(name).Str; patch != "" {
			return PatchedFiles(patch)
		}
	}
	return nil
}

// plainPaths finds the paths in an argument that has no known name, as those of an MCP tool have none.
func plainPaths(value gjson.Result) (paths []string) {
	value.ForEach(func(_, item gjson.Result) bool { // a string is its own one item
		startsAsPath := IsAbsolute(item.Str) || strings.HasPrefix(item.Str, "~/") || strings.HasPrefix(item.Str, "../")
		if startsAsPath && !strings.Contains(item.Str, "\n") {
			paths = append(paths, strings.Clone(item.Str))
		}
		return true
	})
	return paths
}

// PatchedFiles lists the files that a patch in the format of apply_patch names.
func PatchedFiles(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		if header, isHeader := strings.CutPrefix(line, "*** "); isHeader {
			if _, path, namesFile := strings.Cut(header, ": "); namesFile {
				paths = append(paths, strings.Clone(strings.TrimSpace(path)))
			}
		}
	}
	return paths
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

// IsAbsolute reports whether path is absolute on any system, since a transcript may come from another.
func IsAbsolute(path string) bool {
	hasDrive := len(path) > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\')
	return hasDrive || strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\\`)
}

// Within returns the folder that dir names, seen from cwd.
func Within(cwd, dir string) string {
	if IsAbsolute(dir) {
		return dir
	}
	return filepath.Join(cwd, dir)
}
