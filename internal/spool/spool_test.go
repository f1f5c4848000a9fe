package spool

import (
	"os"
	"testing"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/home"
)

func TestATornRecordSpoilsOnlyItself(t *testing.T) {
	root := home.Root(t.TempDir())
	add := func(id string) {
		if _, err := Append(root, event.Event{Place: event.Place{Session: "s"}, ID: id}); err != nil {
			t.Fatal(err)
		}
	}
	add("torn")
	if err := os.Truncate(root.State("spool", incoming), 20); err != nil {
		t.Fatal(err)
	}
	add("whole")
	if _, err := Take(root); err != nil { // by a learner that is killed before it trims
		t.Fatal(err)
	}
	add("later")
	batch, err := Take(root)
	if err != nil || len(batch.Events) != 2 || batch.Events[0].ID != "whole" {
		t.Fatalf("got %+v, %v", batch, err)
	}
	if err := batch.Trim(batch.Events[1:]); err != nil {
		t.Fatal(err)
	}
	if batch, _ = Take(root); len(batch.Events) != 1 || batch.Events[0].ID != "later" {
		t.Errorf("after the trim: %+v", batch.Events)
	}
}
