//go:build unix

package watch

import (
	"os"

	"golang.org/x/sys/unix"
)

// stat looks a name up from an open folder, which spares the kernel the rest of the path.
// The time is that of the inode's last change, which no program can set back.
func stat(dir *os.File, name string) (changed, size int64, mode uint32, err error) {
	var st unix.Stat_t
	for err = unix.EINTR; err == unix.EINTR; { //nolint:errorlint // a bare errno
		err = unix.Fstatat(int(dir.Fd()), name, &st, unix.AT_SYMLINK_NOFOLLOW)
	}
	return st.Ctim.Nano(), st.Size, uint32(st.Mode), err //nolint:unconvert // it has 16 bits on macOS
}
