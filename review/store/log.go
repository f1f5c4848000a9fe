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

	parent  repo.Hash
	foundIn string // which LogOf does not keep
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
		case foundInTrailer:
			e.foundIn = value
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

// Unlimited is the limit that asks for every entry.
const Unlimited = math.MaxInt

// Log returns at most limit of main's changes, newest first.
func (v *View) Log(limit int) []LogEntry {
	entries := []LogEntry{}
	for h := v.main.tip; !h.IsZero() && len(entries) < limit; h = entries[len(entries)-1].parent {
		entries = append(entries, v.logEntry(h))
	}
	return entries
}

// StoredMain returns the commit that main's ref names, without what a transaction has yet to write.
func (v *View) StoredMain() repo.Hash { return v.main.stored }

// EditsFoundIn lists, oldest first, the hand edits that were read from the folders with that id
// after the commit since. It finds none if main's history no longer has that commit.
func (v *View) EditsFoundIn(id string, since repo.Hash) (edits []LogEntry) {
	if since.IsZero() {
		return nil
	}
	for h := v.main.stored; h != since; {
		if h.IsZero() {
			return nil
		}
		e := v.logEntry(h)
		if h = e.parent; e.foundIn == id {
			edits = append(edits, e)
		}
	}
	slices.Reverse(edits)
	return edits
}

// LogOf is Log for one skill.
func (v *View) LogOf(name string, limit int) []LogEntry {
	entries := []LogEntry{}
	quoted, _ := json.Marshal(name)
	for line := range bytes.Lines(v.touches()) {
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
	for rest := v.LogOf(name, Unlimited); len(rest) > 0; rest = rest[1:] {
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

// BodyOf returns what stands between a change's subject and its trailers.
func (v *View) BodyOf(e LogEntry) string {
	if paragraphs := strings.Split(v.repo.Commit(e.Commit).Message, "\n\n"); len(paragraphs) > 2 {
		return paragraphs[1]
	}
	return ""
}

// ReasonIn returns the reason in the body of a removal.
func ReasonIn(e LogEntry, body string) string {
	return strings.TrimSpace(strings.TrimPrefix(body, removalLead(e.Action)))
}

// Merged returns the kind of proposal that a promotion merged, and who made it. A remote's counts as a person's.
func (v *View) Merged(e LogEntry) (kind Kind, by Origin) {
	if words := strings.Fields(e.Subject); len(words) > 1 {
		kind = Kind(words[1])
	}
	if parents := v.repo.Commit(e.Commit).Parents; len(parents) > 1 {
		for origin, author := range nonPersons {
			if v.repo.Commit(parents[1]).Author.Name == author {
				return kind, origin
			}
		}
	}
	return kind, Person
}

// Joins reports whether a change made a skill one with a source's.
func (v *View) Joins(e LogEntry, name, source string) bool {
	return !v.recordAt(e.parent, name).Link(source).Joined() && v.recordAt(e.Commit, name).Link(source).Joined()
}

func (v *View) recordAt(commit repo.Hash, name string) (record Record) {
	v.decode(recordPath(name), v.repo.Lookup(v.repo.Commit(commit).Tree, recordPath(name)), &record)
	return record
}

// touchesFile lists the changes to skills, so that one skill's log needs no walk and no pack's index.
// Each is a line of JSON, so that only those that name the skill are decoded.
const touchesFile = "history"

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

func (v *View) touches() []byte {
	return v.linesOf(v.main, touchesFile, func(h repo.Hash) (line []byte, parent repo.Hash) {
		e := v.logEntry(h)
		if len(e.Skills) > 0 {
			line = e.touchLine()
		}
		return line, e.parent
	})
}

// linesOf joins what describe makes of each of a branch's commits, newest first. A file caches that, so only new commits are read.
func (v *View) linesOf(b branch, cacheFile string, describe func(commit repo.Hash) (lines []byte, parent repo.Hash)) (all []byte) {
	var newest repo.Hash
	var cached []byte
	if sections := readSections(v.Root.State(cacheFile)); len(sections) == 2 {
		newest, cached = repo.Hash(sections[0]), sections[1]
	}
	if newest == b.tip {
		return cached
	}
	h := b.tip
	for !h.IsZero() && h != newest {
		lines, parent := describe(h)
		all, h = append(all, lines...), parent
	}
	if !h.IsZero() {
		all = append(all, cached...)
	}
	if worthSaving := b.tip == b.stored && v.repo.Err() == nil; worthSaving {
		_ = writeSections(v.Root.State(cacheFile), b.tip[:], all) // only a cache
	}
	return all
}
