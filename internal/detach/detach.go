// Package detach starts processes that outlive their parent and have no terminal.
package detach

import (
	"os"
	"os/exec"
)

// Self starts this program with args and does not wait for it.
func Self(args ...string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = os.TempDir() // so that it does not hold the project's folder open
	FromTerminal(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // a long-lived parent must reap it
	return nil
}
