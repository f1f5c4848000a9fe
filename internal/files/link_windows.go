package files

import (
	"os"
	"strings"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// A symbolic link needs developer mode, but it can lead to another machine.
var linkMakers = []func(target, link string) error{junction, os.Symlink}

func junction(target, link string) error {
	if isRemote := strings.HasPrefix(target, `\\`); isRemote {
		return &os.LinkError{Op: "junction", Old: target, New: link, Err: windows.ERROR_NOT_SUPPORTED}
	}
	if err := os.Mkdir(link, 0o755); err != nil {
		return err
	}
	if err := mount(target, link); err != nil {
		_ = os.Remove(link)
		return &os.LinkError{Op: "junction", Old: target, New: link, Err: err}
	}
	return nil
}

// mount turns an empty folder into a junction.
func mount(target, folder string) error {
	f, err := winio.OpenForBackup(folder, windows.GENERIC_WRITE, 0, windows.OPEN_EXISTING) // which does not follow it
	if err != nil {
		return err
	}
	defer f.Close()
	point := winio.EncodeReparsePoint(&winio.ReparsePoint{Target: target, IsMountPoint: true})
	var returned uint32
	return windows.DeviceIoControl(windows.Handle(f.Fd()), windows.FSCTL_SET_REPARSE_POINT, &point[0], uint32(len(point)), nil, 0, &returned, nil)
}
