package files

import (
	"os"
	"syscall"
)

// HasOtherNames reports whether a file has hard links, which Save would part it from.
func HasOtherNames(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info) == nil && info.NumberOfLinks > 1
}
