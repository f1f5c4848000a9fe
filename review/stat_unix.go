//go:build unix

package review

import (
	"os"

	"golang.org/x/sys/unix"
)

// stat looks a name up from an open folder, which spares the kernel the rest of the path.
func stat(dir *os.File, name string) (modified, size int64, mode uint32, err error) {
	var st unix.Stat_t
	for err = unix.EINTR; err == unix.EINTR; { //nolint:errorlint // a bare errno
		err = unix.Fstatat(int(dir.Fd()), name, &st, unix.AT_SYMLINK_NOFOLLOW)
	}
	return st.Mtim.Nano(), st.Size, uint32(st.Mode), err //nolint:unconvert // it has 16 bits on macOS
}
