package watch

import (
	"os"
	"path/filepath"
)

func stat(dir *os.File, name string) (changed, size int64, mode uint32, err error) {
	info, err := os.Lstat(filepath.Join(dir.Name(), name))
	if err != nil {
		return 0, 0, 0, err
	}
	return info.ModTime().UnixNano(), info.Size(), uint32(info.Mode()), nil
}
