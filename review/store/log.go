package store

import (
	"bytes"
	"encoding/json"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/repo"
)

// LogEntry is one change to main.
type LogEntry struct {
	Commit     repo.Hash `json:"commit"`
	Time       time.Time `json:"time"`
	Author     string    `json:"author"`
	Action     Action    `json:"action"`
	Subject    string    `json:"subject"`
	Skills     []string  `json:"skills"`
	ApprovedBy string    `json:"approvedBy,omitempty"`

	parent repo.Hash
}

func (v *View) logEntry(h repo.Hash) LogEntry {
	c := v.repo.Commit(h)
	subject, _, _ := strings.Cut(c.Message, "\n")
	e := LogEntry{Commit: h, Time: c.Time, Author: c.Author.Name, Action: ActionGit, Subject: subject, Skills: []string{}, parent: c.Parent()}
	for line := range strings.Lines(c.Message[strings.LastIndex(c.Message, "\n\n")+1:]) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
		case actionTrailer:
			e.Action = Action(value)
		case skillTrailer:
			e.Skills = append(e.Skills, value)
		case approverTrailer:
			e.ApprovedBy = value
		}
	}
	if e.Action == ActionGit { // only its trees can tell
		v.repo.Diff(v.repo.Commit(e.parent).Tree, c.Tree, func(file string, _, _ repo.Entry) bool {
			if file == FolderPath(path.Base(file)) {
				e.Skills = append(e.Skills, path.Base(file))
			}
			return file == skillsDir
		})
	}
	return e
}

// Log returns at most limit of main's changes, newest first.
func (v *View) Log(limit int) []LogEntry {
	entries := []LogEntry{}
	for h := v.main.tip; !h.IsZero() && len(entries) < limit; h = entries[len(entries)-1].parent {
		entries = append(entries, v.logEntry(h))
	}
	return entries
}

// LogOf is Log for one skill.
func (v *View) LogOf(name string, limit int) []LogEntry {
	entries := []LogEntry{}
	quoted, _ := json.Marshal(name)
	for line := range bytes.Lines(v.touches().Lines) {
		if len(entries) >= limit || !bytes.Contains(line, quoted) {
			continue
		}
		if t := (touch{}); json.Unmarshal(line, &t) == nil && slices.Contains(t.Skills, name) {
			entries = append(entries, t.entry())
		}
	}
	return entries
}

// StandingLogOf is one skill's whole log without its undos, and without what they took back.
// An undo names no commit, since a purge rewrites those: it reaches back to where the skill was last as the undo left it.
func (v *View) StandingLogOf(name string) (standing []LogEntry) {
	stateAt := func(commit repo.Hash) [2]repo.Hash {
		tree := v.repo.Commit(commit).Tree
		return [2]repo.Hash{v.repo.Lookup(tree, FolderPath(name)).Hash, v.repo.Lookup(tree, recordPath(name)).Hash}
	}
	for rest := v.LogOf(name, math.MaxInt); len(rest) > 0; rest = rest[1:] {
		if rest[0].Action != ActionUndo {
			standing = append(standing, rest[0])
			continue
		}
		restored := stateAt(rest[0].Commit)
		rest = rest[max(slices.IndexFunc(rest, func(e LogEntry) bool { return stateAt(e.parent) == restored }), 0):]
	}
	return standing
}

// Versions returns a skill's content before and after one change.
func (v *View) Versions(e LogEntry, name string) (before, after repo.Hash) {
	at := func(commit repo.Hash) repo.Hash {
		return v.repo.Lookup(v.repo.Commit(commit).Tree, FolderPath(name)).Hash
	}
	return at(e.parent), at(e.Commit)
}

// Joins reports whether a change made a skill one with a source's.
func (v *View) Joins(e LogEntry, name, source string) bool {
	return !v.recordAt(e.parent, name).Link(source).Joined() && v.recordAt(e.Commit, name).Link(source).Joined()
}

func (v *View) recordAt(commit repo.Hash, name string) (record Record) {
	v.decode(recordPath(name), v.repo.Lookup(v.repo.Commit(commit).Tree, recordPath(name)), &record)
	return record
}

const touchesFile = "history"

// touches lists the changes to skills, newest first, so that one skill's log needs no walk and no pack's index.
type touches struct {
	Newest repo.Hash
	Lines  []byte // of JSON, each a touch, so that only those that name the skill are decoded
}

// touch is a LogEntry with all its fields. JSON would refuse some of the times that git accepts.
type touch struct {
	LogEntry
	Parent repo.Hash `json:"parent"`
	Time   int64     `json:"time"`
	Offset int       `json:"offset"`
}

func (e LogEntry) touchLine() []byte {
	_, offset := e.Time.Zone()
	line, _ := json.Marshal(touch{e, e.parent, e.Time.Unix(), offset}) // plain data
	return append(line, '\n')
}

func (t touch) entry() LogEntry {
	e := t.LogEntry
	e.parent, e.Time = t.Parent, time.Unix(t.Time, 0).In(time.FixedZone("", t.Offset))
	return e
}

func (v *View) touches() touches {
	var cached touches
	if sections := readSections(v.Root.State(touchesFile)); len(sections) == 2 {
		cached = touches{repo.Hash(sections[0]), sections[1]}
	}
	if cached.Newest == v.main.tip {
		return cached
	}
	fresh, h := touches{Newest: v.main.tip}, v.main.tip
	for !h.IsZero() && h != cached.Newest {
		e := v.logEntry(h)
		if len(e.Skills) > 0 {
			fresh.Lines = append(fresh.Lines, e.touchLine()...)
		}
		h = e.parent
	}
	if !h.IsZero() {
		fresh.Lines = append(fresh.Lines, cached.Lines...)
	}
	if worthSaving := fresh.Newest == v.main.stored && v.repo.Err() == nil; worthSaving {
		_ = writeSections(v.Root.State(touchesFile), fresh.Newest[:], fresh.Lines) // only a cache
	}
	return fresh
}
