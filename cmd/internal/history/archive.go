package history

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

const (
	// exportedTogether is how many sessions are asked of a host at once, and wait in memory.
	exportedTogether = 40
	// messageBytes is a guess that only shapes the progress shown.
	messageBytes = 4 << 10
)

// archive hands out a host's sessions.
type archive struct {
	*host.Archive
	mu       sync.Mutex
	expected []string // in the order of reading
	whole    bool     // every record of them is wanted
	waiting  map[string]host.Exported
}

// keeperOf returns the host whose archive lies at path, or nil.
func keeperOf(path string) *host.Host {
	for _, h := range hooks.Hosts {
		if h.Sessions.Archive != nil && slices.ContainsFunc(h.Sessions.Dirs(), func(own string) bool { return files.Same(own, path) }) {
			return h
		}
	}
	return nil
}

// addArchive lists each session as if it were a file.
func (found *Found) addArchive(h *host.Host) {
	sessions, err := h.Sessions.Archive.List(context.Background())
	if err != nil {
		found.Unreadable = append(found.Unreadable, words.Of("history.cannot-list-sessions", h.Title, err))
		return
	}
	shared := &archive{Archive: h.Sessions.Archive, waiting: map[string]host.Exported{}}
	for _, s := range sessions {
		found.Files = append(found.Files, &File{
			Path: h.Title + " session " + s.ID, Size: s.Messages * messageBytes, Key: text.Hash(16, h.Name, s.ID), Stamp: fmt.Sprint(s.Messages, s.Changed),
			start: s.Began, archive: shared, session: s.ID, parent: s.Parent,
		})
	}
}

// expect tells the archives which of their sessions will be read next.
func expect(next []*File, o Options) {
	ids := map[*archive][]string{}
	for _, f := range next {
		if f.archive != nil {
			ids[f.archive] = append(ids[f.archive], f.session)
		}
	}
	for a := range ids {
		a.mu.Lock()
		a.expected, a.whole = ids[a], o.searchesRecords()
		a.mu.Unlock()
	}
}

func (a *archive) take(ctx context.Context, id string) ([]byte, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, isWaiting := a.waiting[id]; !isWaiting {
		others := slices.DeleteFunc(a.expected, func(other string) bool { return other == id })
		n := min(len(others), exportedTogether-1)
		a.expected = others[n:]
		maps.Copy(a.waiting, a.Export(ctx, append([]string{id}, others[:n]...), a.whole))
	}
	exported := a.waiting[id]
	delete(a.waiting, id)
	return exported.Content, exported.Err
}
