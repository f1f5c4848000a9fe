package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// liveLog is the transcript of an agent that is still at work. It may not exist.
type liveLog struct {
	path  string
	place event.Place
	cwd   string
}

// complete gives a finished command its outcome and folder, from its item if that is there yet.
func (l liveLog) complete(c host.Call) host.Call {
	if c.Command == "" {
		return c
	}
	var recent string
	for _, limit := range []int64{8 << 10, 256 << 10, 4 << 20} {
		recent, _ = jsonl.Tail(l.path, 0, limit)
		if item, found := findItem(recent, c.ID); found {
			c.Outcome, c.Output, c.Cwd = item.Outcome, cmp.Or(item.Output, c.Output), cmp.Or(item.Cwd, c.Cwd)
			c.Exit, c.Shape = item.Exit, l.shapeOf(recent, c)
			return c
		}
	}
	c.Outcome, c.Shape = event.Untold, l.shapeOf(recent, c)
	raw, found := l.findRawCall(recent, c.ID)
	if !found {
		return c
	}
	c.Cwd, c.Paths = raw.Cwd, raw.Paths // the payload leaves out the workdir
	// A quick refusal by the sandbox never gets an item, so the transcript knows it by its script's id.
	wasRefused := pattern.ContainsAny(c.Output, "Read-only file system|Permission denied|Operation not permitted")
	if wasRefused && raw.Tool == scriptTool {
		c.ID, c.Outcome = cmp.Or(raw.ID, c.ID), event.Failed
	}
	return c
}

// folderOf returns where a command is about to run. The payload leaves out its workdir, which the model's call has.
func (l liveLog) folderOf(id, command string) string {
	recent, _ := jsonl.Tail(l.path, 0, 16<<10)
	if !strings.Contains(recent, "workdir") {
		return l.cwd
	}
	raw, _ := l.findRawCall(recent, id)
	if raw.ID == id {
		return cmp.Or(raw.Cwd, l.cwd)
	}
	var dirs []string
	for _, one := range raw.commands {
		if one.command == command {
			dirs = append(dirs, one.cwd)
		}
	}
	if dirs = slices.Compact(dirs); len(dirs) == 1 {
		return dirs[0]
	}
	return l.cwd
}

// shapeOf returns the call as the model made it, since the payload names every shell tool "Bash".
func (l liveLog) shapeOf(lines string, c host.Call) event.Shape {
	if raw, found := l.findRawCall(lines, c.ID); found && raw.ID == c.ID {
		return raw.Shape
	}
	return c.Shape
}

func findItem(lines, id string) (item host.Call, found bool) {
	for line := range strings.Lines(lines) {
		if !strings.Contains(line, id) {
			continue
		}
		if item, isCall := itemCall(gjson.Get(line, "payload.item")); isCall && item.ID == id {
			return item, true
		}
	}
	return item, false
}

// findRawCall returns the model's call with that id or, for a call that a script made, the latest script.
func (l liveLog) findRawCall(lines, id string) (raw rawCall, found bool) {
	fromScript := strings.HasPrefix(id, "exec-")
	for line := range strings.Lines(lines) {
		isScript := fromScript && strings.Contains(line, `"custom_tool_call"`)
		isTheCall := strings.Contains(line, `"`+id+`"`) && strings.Contains(line, `"function_call"`)
		if isScript || isTheCall {
			raw, found = readRawCall(gjson.Get(line, "payload"), l.cwd), true
		}
	}
	return raw, found
}

// sweepIfBookmarked only sets the bookmark at first: what is in the file by then is history, and belongs to "retro import".
func (l liveLog) sweepIfBookmarked(bookmarks host.Bookmarks) []host.Call {
	_, bookmarked := bookmarks[l.place.Agent]
	failed := l.sweep(bookmarks)
	if !bookmarked {
		return nil
	}
	return failed
}

// sweep returns the failures written since the last sweep. The learner drops those that it has already seen.
func (l liveLog) sweep(bookmarks host.Bookmarks) (failed []host.Call) {
	if l.path == "" {
		return nil
	}
	lines, end := jsonl.Tail(l.path, bookmarks[l.place.Agent], jsonl.MaxSweep)
	bookmarks[l.place.Agent] = end
	r := newReader(host.Sink{Call: func(c host.Call) {
		if c.Outcome == event.Failed || c.Outcome == event.NotRun {
			failed = append(failed, c)
		}
	}})
	r.cwd, r.hasTurnIDs = l.cwd, true
	if first, _, _ := strings.Cut(lines, "\n"); !strings.Contains(first, `"session_meta"`) {
		r.place.Session = l.place.Session // so that no later line is taken for the header
	}
	_, _ = jsonl.Scan(strings.NewReader(lines), r.Line) // from memory
	return failed
}
