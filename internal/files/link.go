package files

import (
	"os"

	"github.com/retro/retro/internal/words"
)

// Link makes link lead to the folder target, which is absolute. On Windows it is a junction, which needs no privilege.
func Link(target, link string) (err error) {
	for _, create := range linkMakers {
		if err = create(target, link); err != nil {
			continue
		}
		if made, _ := os.Readlink(link); made == target {
			return nil
		}
		_ = os.Remove(link)
		err = &os.LinkError{Op: "link", Old: target, New: link, Err: words.Error("files.system-reported-success-made")}
	}
	return err
}

// IsLink reports whether path is a symbolic link or a junction.
func IsLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// LeadToSame is like Same, and also knows two names of a file that is not there yet.
func LeadToSame(a, b string) bool { return Real(a) == Real(b) || Same(a, b) }
