//go:build !windows

package cli

import (
	"os"
	"os/exec"
	"runtime"
)

const defaultEditor = "vi"

func enableColour(*os.File) bool { return true }

// editorCommand goes through the shell, as git does, because EDITOR may carry arguments.
func editorCommand(editor, file string) *exec.Cmd {
	return exec.Command("/bin/sh", "-c", editor+` "$@"`, editor, file)
}

func browserCommand(url string) *exec.Cmd {
	if runtime.GOOS == "darwin" {
		return exec.Command("open", url)
	}
	return exec.Command("xdg-open", url)
}
