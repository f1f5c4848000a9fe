// Package spool queues redacted events and notes between the hooks and the learner.
//
// Writers append to one file under a shared lock. The learner renames that
// file under the exclusive lock, and removes it only once its events are committed.
package spool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// MaxBytes bounds the spool when no learner empties it.
const MaxBytes = 32 << 20

const (
	incoming = "incoming.jsonl"
	held     = "0-open-turns.jsonl" // sorts before every batch
)

func withLock(root home.Root, access files.Access, do func() error) error {
	if err := os.MkdirAll(root.State("spool"), 0o700); err != nil {
		return err
	}
	unlock, err := files.LockBriefly(root.State("spool.lock"), access)
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

// encode puts a line end before each record too, so that a write torn by a
// kill spoils only itself.
func encode(events []event.Event) []byte {
	var out bytes.Buffer
	for _, e := range events {
		out.WriteByte('\n')
		_ = json.NewEncoder(&out).Encode(e) // plain data into memory
	}
	return out.Bytes()
}

// Append queues events and returns how many bytes now wait.
func Append(root home.Root, events ...event.Event) (waiting int64, err error) {
	err = withLock(root, files.Shared, func() error {
		f, err := os.OpenFile(root.State("spool", incoming), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil {
			waiting = info.Size()
		}
		if waiting > MaxBytes {
			return errors.New(`the spool is full; run "retro learn"`)
		}
		_, err = f.Write(encode(events))
		return err
	})
	return waiting, err
}

// Waiting reports whether there is work for a learner: a note, or events that have come since the last Take.
func Waiting(root home.Root) bool { return hasIncoming(root) || len(Notes(root)) > 0 }

func hasIncoming(root home.Root) bool { return files.Exists(root.State("spool", incoming)) }

// Batch is everything that has not been committed yet.
type Batch struct {
	Events []event.Event

	root  home.Root
	names []string
}

// Take reads the spool. Only the holder of the store's lock may call it.
func Take(root home.Root) (*Batch, error) {
	if hasIncoming(root) {
		err := withLock(root, files.Exclusive, func() error {
			return files.Rename(root.State("spool", incoming), root.State("spool", fmt.Sprintf("%d.jsonl", time.Now().UnixNano())))
		})
		if err != nil {
			return nil, err
		}
	}
	b := &Batch{root: root, names: takenFiles(root)}
	for _, name := range b.names {
		data, err := os.ReadFile(root.State("spool", name))
		if err != nil {
			return nil, err
		}
		b.Events = decode(b.Events, data)
	}
	return b, nil
}

// Peek reads the spool with no lock and leaves it as it is. It misses only what
// has been committed meanwhile, and may return an event twice.
func Peek(root home.Root) (events []event.Event) {
	// The newest file is read first, because Take renames it to one of the others.
	newest, _ := os.ReadFile(root.State("spool", incoming))
	for _, name := range takenFiles(root) {
		data, _ := os.ReadFile(root.State("spool", name))
		events = decode(events, data)
	}
	return decode(events, newest)
}

// takenFiles lists, oldest first, the files that a learner has taken and not yet removed.
func takenFiles(root home.Root) (names []string) {
	entries, _ := os.ReadDir(root.State("spool"))
	for _, entry := range entries {
		if entry.Name() != incoming && !entry.IsDir() && filepath.Ext(entry.Name()) == ".jsonl" {
			names = append(names, entry.Name())
		}
	}
	return names
}

func decode(events []event.Event, data []byte) []event.Event {
	for line := range bytes.Lines(data) {
		var e event.Event
		if len(line) > 1 && json.Unmarshal(line, &e) == nil && e.Session != "" {
			events = append(events, e)
		}
	}
	return events
}

// Trim drops the batch from the spool, except for the events of open turns.
func (b *Batch) Trim(keep []event.Event) error {
	if len(keep) == len(b.Events) && len(b.names) == 1 && b.names[0] == held {
		return nil
	}
	if len(keep) > 0 {
		if err := files.Replace(b.root.State("spool", held), encode(keep)); err != nil {
			return err
		}
	}
	for _, name := range b.names {
		if name != held || len(keep) == 0 {
			if err := os.Remove(b.root.State("spool", name)); err != nil {
				return err
			}
		}
	}
	return nil
}
