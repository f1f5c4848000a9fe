//go:build !windows

package cli

import (
	"os"
	"os/exec"
	"runtime"
)

const (
	defaultEditor   = "vi"
	commandNotFound = 127
)

func enableColour(*os.File) bool { return true }

// userCommand goes through the shell, as git does, because EDITOR and PAGER may carry arguments.
func userCommand(line string, files ...string) *exec.Cmd {
	return exec.Command("/bin/sh", append([]string{"-c", line + ` "$@"`, line}, files...)...)
}

func browserCommand(url string) *exec.Cmd {
	if runtime.GOOS == "darwin" {
		return exec.Command("open", url)
	}
	return exec.Command("xdg-open", url)
}
