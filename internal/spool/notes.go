package spool

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// Note is a lesson that someone asked retro to remember. Unlike an event, no import can
// bring it back, so it has a file of its own, which is flushed and outside the spool's limit.
type Note struct {
	Name    string `json:"name"`
	Text    string `json:"text"` // redacted
	Project string `json:"project"`
	Time    int64  `json:"time"` // Unix milliseconds
	ByAgent bool   `json:"byAgent,omitempty"`
}

func notesDir(root home.Root) string { return root.State("spool", "notes") }

func (n Note) fileName() string { return fmt.Sprintf("%d-%s.json", n.Time, n.Name) }

// AddNote queues a note.
func AddNote(root home.Root, n Note) error {
	return files.Save(filepath.Join(notesDir(root), n.fileName()), files.JSON(n))
}

// Notes returns the notes that wait, oldest first.
func Notes(root home.Root) (notes []Note) {
	entries, _ := os.ReadDir(notesDir(root))
	for _, entry := range entries {
		var n Note
		err := files.ReadJSON(filepath.Join(notesDir(root), entry.Name()), &n)
		if isWhole := err == nil && n.fileName() == entry.Name(); isWhole {
			notes = append(notes, n)
		}
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return cmp.Compare(a.Time, b.Time) })
	return notes
}

// DropNotes takes notes that Notes returned off the queue.
func DropNotes(root home.Root, notes []Note) error {
	for _, n := range notes {
		if err := os.Remove(filepath.Join(notesDir(root), n.fileName())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
