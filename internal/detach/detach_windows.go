package detach

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// FromTerminal gives cmd a hidden console of its own. DETACHED_PROCESS would
// make each git that it starts open a window.
func FromTerminal(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
