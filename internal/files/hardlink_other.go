//go:build !windows

package files

import "syscall"

// HasOtherNames reports whether a file has hard links, which Save would part it from.
func HasOtherNames(path string) bool {
	var info syscall.Stat_t
	return syscall.Stat(path, &info) == nil && info.Nlink > 1
}
