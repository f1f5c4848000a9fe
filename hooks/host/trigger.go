package host

import (
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/trigger"
)

// ForTriggers returns the call as triggers see it, in the checkout at top.
func (c Call) ForTriggers(top string) *trigger.Call {
	seen := &trigger.Call{Command: c.Command, Top: top, Cwd: c.Cwd, CwdIsAfter: c.CwdTime == AfterCommand}
	switch event.Neutral(c.Tool) {
	case event.Read:
		seen.Reads = c.Paths
	case event.Edit, event.Write:
		seen.Edits = c.Paths
	case event.Shell:
		tool := pattern.Lower(c.Tool)
		if isWindowsDefault := tool != "bash" && shell.HasDrive(top); isWindowsDefault || pattern.OneOf(tool, "pwsh powershell") {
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
