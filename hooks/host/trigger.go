package host

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/trigger"
)

// Checkout is where a session works. An agent may also reach into its project's other worktrees, or into this one through a link.
type Checkout struct {
	project.Project
	tops map[string]string // by folder
}

func (k *Checkout) topOf(dir string) string {
	top, known := k.tops[dir]
	switch {
	case known:
		return top
	case dir == k.Dir:
		top = dir
	case files.Exists(dir+"/.git") && project.Of(filepath.FromSlash(dir), "").ID == k.ID:
		top = dir
	case dir != path.Dir(dir):
		top = k.topOf(path.Dir(dir))
	}
	if k.tops == nil {
		k.tops = map[string]string{}
	}
	k.tops[dir] = top
	return top
}

// LastingShell follows an agent's shell from call to call, where its host does not.
type LastingShell struct {
	Dir string `json:"shellDir,omitempty"` // empty until a command has moved it
}

// Placed returns the call with the folder in which it really starts.
func (s *LastingShell) Placed(c Call) Call {
	if c.CwdTime == AtShellStart && s.Dir != "" {
		c.Cwd = s.Dir
	}
	return c
}

// Follow notes where a finished call, once Placed, left the shell.
func (s *LastingShell) Follow(c Call) {
	mayMove := c.CwdTime == AtShellStart && c.Outcome != event.NotRun && pattern.ContainsAny(c.Command, "cd|pushd")
	if cdFailed := strings.Contains(c.Output, " cd: "); mayMove && !cdFailed {
		s.Dir = shell.EndsIn(c.Command, c.Cwd)
	}
}

// ForTriggers returns the call as triggers see it.
func (c Call) ForTriggers(in *Checkout) *trigger.Call {
	top := in.Dir
	seen := &trigger.Call{Command: c.Command, Top: top, TopOf: in.topOf, Cwd: c.Cwd, CwdIsAfter: c.CwdTime == AfterCommand}
	switch event.Neutral(c.Tool) {
	case event.Read:
		seen.Reads = c.Paths
	case event.Edit, event.Write:
		seen.Edits = c.Paths
	case event.Shell:
		tool := pattern.Lower(c.Tool)
		if isWindowsDefault := !pattern.OneOf(tool, "bash monitor") && shell.HasDrive(top); isWindowsDefault || pattern.OneOf(tool, "pwsh powershell") {
			seen.Dialect = shell.PowerShell
		}
		if strings.HasPrefix(c.Command, "apply_patch") {
			seen.Edits = PatchedFiles(c.Command)
		}
	}
	return seen
}

// DeniedByRetro reports whether the call's result is retro's own denial, which says nothing about the project.
func (c Call) DeniedByRetro() bool {
	const mark, longestPreface = "[retro] ", 100
	if c.Outcome == event.Succeeded {
		return false
	}
	preface, _, found := strings.Cut(c.Output[:min(len(c.Output), longestPreface+len(mark))], mark)
	preface = strings.TrimSpace(preface)
	return found && (preface == "" || preface == "Error:" || strings.HasSuffix(preface, " hook error:") || strings.HasSuffix(preface, " PreToolUse hook:"))
}
