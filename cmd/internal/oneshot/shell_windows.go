package oneshot

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand writes the command line itself, because cmd does not unquote as Go would quote.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /s /c "` + line + `"`}
	return cmd
}

func quote(path string) string { return `"` + path + `"` }
