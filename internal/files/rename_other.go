//go:build !windows

package files

import (
	"os"
	"syscall"
)

// Rename moves a file or folder into place.
func Rename(from, to string) error {
	// os.Rename would spend a stat on every call.
	if err := syscall.Rename(from, to); err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}
