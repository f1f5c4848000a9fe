package cli

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

const (
	defaultEditor   = "notepad"
	commandNotFound = 1 // as "cmd /c" reports it
)

// enableColour asks the console to read ANSI codes, which older ones do not by default.
func enableColour(f *os.File) bool {
	var mode uint32
	console := windows.Handle(f.Fd())
	return windows.GetConsoleMode(console, &mode) == nil && windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

// userCommand writes the command line itself, because cmd does not unquote as Go would quote.
func userCommand(line string, files ...string) *exec.Cmd {
	for _, file := range files {
		line += ` "` + file + `"`
	}
	cmd := exec.Command("cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /s /c "` + line + `"`}
	return cmd
}

func browserCommand(url string) *exec.Cmd {
	return exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
}
