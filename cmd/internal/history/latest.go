package history

import (
	"cmp"
	"slices"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// LatestSession returns the place and time of the first call in the host's newest transcript. It is empty if there is none.
func LatestSession(root home.Root, h *host.Host) event.Place {
	dirs := slices.DeleteFunc(h.Sessions.Dirs(), func(dir string) bool { return !files.Exists(dir) })
	if len(dirs) == 0 {
		return event.Place{}
	}
	found, err := Find(root, dirs)
	if err != nil || len(found.Files) == 0 {
		return event.Place{}
	}
	return firstCall(slices.MaxFunc(found.Files, func(a, b *File) int { return cmp.Compare(a.start, b.start) })).Place
}
