// Package codex owns Codex's hook payloads, transcripts and installation.
package codex

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// Name is how commands and records refer to this host.
const Name = "codex"

// Dir is the host's own folder.
func Dir() string { return home.Host("CODEX_HOME", ".codex") }

// Hook handles the host's events. No payload has an exit code and some
// failures have no event at all, so it also reads the end of the transcript.
var Hook = hooks.CommandHost{Name: Name, TurnField: "turn_id", Start: func() string { return "" }, Calls: calls}

func calls(s *hooks.Session, p hooks.Payload) []event.Call {
	path := cmp.Or(p["agent_transcript_path"].Str, p["transcript_path"].Str)
	switch p["hook_event_name"].Str {
	case "PostToolUse":
		return []event.Call{finished(p, path)}
	case "SessionStart", "SubagentStart", "UserPromptSubmit":
		// Whatever is in the file already is history, and belongs to "retro import".
		if _, known := s.Swept[s.Place.Agent]; !known {
			sweep(s, path)
			return nil
		}
		return sweep(s, path)
	case "Stop", "Interrupt", "SubagentStop", "SessionEnd":
		return sweep(s, path)
	}
	return nil
}

// tail opens the last limit bytes of a file, or what lies past from if that is less.
func tail(path string, from, limit int64) (data string, end int64) {
	f, err := os.Open(path)
	if err != nil {
		return "", from
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return "", from
	}
	start := min(max(from, info.Size()-limit), info.Size())
	buf := make([]byte, info.Size()-start)
	n, _ := io.ReadFull(io.NewSectionReader(f, start, int64(len(buf))), buf)
	data = string(buf[:n])
	data = data[:strings.LastIndexByte(data, '\n')+1] // a line may be half written
	return data, start + int64(len(data))
}

// finished completes a PostToolUse from the transcript's item for it, if it is there yet.
func finished(p hooks.Payload, path string) event.Call {
	c := hooks.CallOf(p["tool_name"].Str, p["tool_input"], p["cwd"].Str)
	c.ID, c.Output = p["tool_use_id"].Str, p["tool_response"].Str
	if c.Command == "" {
		return c
	}
	var recent string
	for _, limit := range []int64{8 << 10, 256 << 10, 4 << 20} {
		recent, _ = tail(path, 0, limit)
		for line := range strings.Lines(recent) {
			if !strings.Contains(line, c.ID) {
				continue
			}
			if item, ok := itemCall(gjson.Get(line, "payload.item")); ok && item.ID == c.ID {
				c.Outcome, c.Output, c.Cwd = item.Outcome, cmp.Or(item.Output, c.Output), cmp.Or(item.Cwd, c.Cwd)
				return c
			}
		}
	}
	c.Outcome = event.Untold
	// A quick refusal by the sandbox never gets an item, so the transcript knows it by its script's id.
	if at := strings.LastIndex(recent, `"custom_tool_call"`); at >= 0 && strings.HasPrefix(c.ID, "exec-") && pattern.ContainsAny(c.Output, "Read-only file system|Permission denied|Operation not permitted") {
		line, _, _ := strings.Cut(recent[strings.LastIndexByte(recent[:at], '\n')+1:], "\n")
		c.ID, c.Outcome = cmp.Or(gjson.Get(line, "payload.call_id").Str, c.ID), event.Failed
	}
	return c
}

const maxSweep = 8 << 20

// sweep returns the failures written since the last sweep. The learner drops those that it has already seen.
func sweep(s *hooks.Session, path string) (failed []event.Call) {
	if path == "" {
		return nil
	}
	data, end := tail(path, s.Swept[s.Place.Agent], maxSweep)
	if s.Swept == nil {
		s.Swept = map[string]int64{}
	}
	s.Swept[s.Place.Agent] = end
	r := newReader(func(c event.Call) {
		if c.Outcome == event.Failed || c.Outcome == event.NotRun {
			failed = append(failed, c)
		}
	})
	if !strings.Contains(data[:strings.IndexByte(data, '\n')+1], `"session_meta"`) {
		r.place.Session = s.Place.Session
	}
	r.namedTurns = true
	_, _ = jsonl.Scan(strings.NewReader(data), r.Line) // from memory
	return failed
}
