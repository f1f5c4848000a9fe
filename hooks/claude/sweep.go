package claude

import (
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
)

// Without PostToolBatch, some failures have no event, and without PostToolUseFailure none has.
// So the transcript is swept for them, unless the session has sent a batch.

// sendsBatches is the bookmark that a batch leaves.
const sendsBatches = "#batches"

// liveLog is the transcript of an agent that is still at work. It may not exist.
type liveLog struct {
	path, agent string
	hasTurnIDs  bool // the events name turns as the transcript does
}

// fromTranscript returns what an event should look up, or nil.
func fromTranscript(m host.Message, e host.Event) func(host.Bookmarks) []host.Call {
	log := liveLog{path: m["transcript_path"].Str, hasTurnIDs: e.Turn != ""}
	switch m.HookName() {
	case "PostToolBatch":
		return func(marks host.Bookmarks) []host.Call {
			marks[sendsBatches] = 1
			return nil
		}
	case "SessionStart":
		if e.Kind != host.ContextRebuilt {
			return log.restart
		}
	case "UserPromptSubmit": // an interrupted turn has no end
		return log.sweepIfBookmarked
	case "Stop", "StopFailure", "SessionEnd":
		return log.sweep
	case "SubagentStop":
		log.path, log.agent = m["agent_transcript_path"].Str, e.Agent
		return log.sweep
	}
	return nil
}

// restart is for a new process, which may be another release.
func (l liveLog) restart(marks host.Bookmarks) []host.Call {
	failed := l.sweepIfBookmarked(marks)
	delete(marks, sendsBatches)
	l.skipToEnd(marks)
	return failed
}

func (l liveLog) skipToEnd(marks host.Bookmarks) {
	if l.path != "" {
		_, marks[l.agent] = jsonl.Tail(l.path, 0, 0)
	}
}

// sweepIfBookmarked only sets the bookmark at first: what is in the file by then is history, and belongs to "retro import".
func (l liveLog) sweepIfBookmarked(marks host.Bookmarks) (failed []host.Call) {
	if _, bookmarked := marks[l.agent]; bookmarked {
		failed = l.sweep(marks)
	}
	l.skipToEnd(marks)
	return failed
}

// sweep returns the failures written since the last sweep. The learner drops those that it has already seen.
func (l liveLog) sweep(marks host.Bookmarks) (failed []host.Call) {
	if l.path == "" || marks[sendsBatches] != 0 {
		return nil
	}
	lines, end := jsonl.Tail(l.path, marks[l.agent], jsonl.MaxSweep)
	r := newReader(host.Sink{Call: func(c host.Call) {
		if c.Outcome != event.Succeeded && c.Outcome != event.Unfinished {
			failed = append(failed, c)
		}
	}})
	// Writes lag, so the bookmark stays in front of a call whose result is not there yet.
	offset, settled := end-int64(len(lines)), marks[l.agent]
	for line := range strings.Lines(lines) {
		r.Line(line)
		if offset += int64(len(line)); len(r.pending) == 0 {
			settled = offset
		}
	}
	marks[l.agent] = settled
	running := slices.Collect(maps.Values(r.turns))
	for i, c := range failed {
		if isNamedBySession := !l.hasTurnIDs && slices.Contains(running, c.Turn); isNamedBySession {
			failed[i].Turn = ""
		}
	}
	return failed
}
