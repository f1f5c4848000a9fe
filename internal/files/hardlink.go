package files

import (
	"errors"
	"os"

	"github.com/retro/retro/internal/words"
)

// Overwrite durably writes into a file, so that its hard links have the new content too.
// That is not atomic, so a copy of the old content lies beside it until it is done.
func Overwrite(path string, data []byte) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	backup := path + ".before-retro"
	if err := Save(backup, old); err != nil {
		return err
	}
	if _, err = f.Write(data); err == nil {
		err = errors.Join(f.Truncate(int64(len(data))), flush(f))
	}
	if err != nil {
		return words.Error("files.half-written", path, err, backup)
	}
	return os.Remove(backup)
}
