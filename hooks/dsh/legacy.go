package dsh

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/text"
)

// LegacyDir is where the dsh-retro plugin kept its data.
func LegacyDir() string { return filepath.Join(Dir(), "dsh-retro") }

// LegacyFailures reads dsh-retro's fails.jsonl.
var LegacyFailures = hooks.Transcript{
	Host:       Name,
	Dirs:       func() []string { return nil },
	Recognises: func(line gjson.Result) bool { return line.Get("detail").Exists() && line.Get("tool").Exists() },
	Reader:     func(emit func(event.Call), _ func(string)) hooks.Reader { return legacyReader(emit) },
}

type legacyReader func(event.Call)

func (legacyReader) End() {}

func (emit legacyReader) Line(line string) bool {
	row := gjson.Parse(line)
	place := event.Place{Host: Name, Session: cmp.Or(jsonl.String(row, "sessionId"), "dsh-retro"), Turn: strings.Clone(row.Get("turn").String()), Time: jsonl.Millis(row.Get("ts"))}
	arguments := row.Get("argsDigest")
	if arguments.Type == gjson.String && !gjson.Valid(arguments.Str) { // cut off: close it, and mark the gap
		arguments = gjson.Parse(strings.TrimRight(arguments.Str, `\….`) + ` …"}`)
	}
	c := Begin(place, row.Get("tool").Str, arguments, jsonl.String(row, "cwd"))
	c.ID, c.Outcome, c.Output = "dsh-retro/"+text.Hash(16, place.Session, cmp.Or(row.Get("id").String(), line)), event.Failed, jsonl.Text(row.Get("detail"))
	if c.Tool != "" {
		emit(c)
	}
	return c.Tool != ""
}

// LegacyFlow is a row of dsh-retro's flows.jsonl.
type LegacyFlow struct {
	Key   string
	Tools []string
	Count int
	Last  int64
	Cwd   string
}

// ReadLegacyFlow reads a row. Older ones have only a signature, which is a sequence of tools.
func ReadLegacyFlow(line string) LegacyFlow {
	row := gjson.Parse(line)
	name := strings.Clone(cmp.Or(row.Get("skeleton").Str, row.Get("signature").Str))
	return LegacyFlow{
		Key: name + "/" + row.Get("signature").Str, Tools: strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(">→, ", r) }),
		Count: max(int(row.Get("count").Int()), 1), Last: jsonl.Millis(row.Get("lastTs")), Cwd: jsonl.String(row, "cwd"),
	}
}
