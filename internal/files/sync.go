package files

import (
	"errors"
	"os"

	"github.com/retro/retro/internal/words"
)

// Sync flushes a file or folder to the disk. A file system that cannot do so is no error.
func Sync(path string) error {
	if err := syncPath(path); err != nil {
		return words.Error("files.cannot-flush-disk", err)
	}
	return nil
}

func openAndFlush(path string, flag int) error {
	f, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(flush(f), f.Close())
}

func flush(f *os.File) error {
	if err := f.Sync(); !cannotSync(err) {
		return err
	}
	return nil
}
