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
