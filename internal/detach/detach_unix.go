//go:build unix

package detach

import (
	"os/exec"
	"syscall"
)

// FromTerminal gives cmd a session of its own, in which nothing can prompt.
// Cancelling it then ends its helpers too.
func FromTerminal(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if cmd.Cancel != nil {
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	}
}
