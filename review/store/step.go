package store

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/repo"
)

// Point is a moment in the store's history: a commit of each branch.
type Point struct{ Main, Drafts repo.Hash }

// Point returns the latest commits.
func (v *View) Point() Point { return Point{v.main.tip, v.drafts.tip} }

// TeamAt returns the remotes and the project aliases as they were at a point.
func (v *View) TeamAt(p Point) (team TeamConfig) {
	v.decode(teamFile, v.repo.Lookup(v.treesAt(p).drafts, teamFile), &team)
	return team
}

// Step is one transaction, and the names that a person decided on in it. A pitfall with no skill goes by its signature.
type Step struct {
	From, To Point
	Names    []string
}

// trees is what the branches hold, which need not be committed yet.
type trees struct{ main, drafts repo.Hash }

func (v *View) treesAt(p Point) trees {
	return trees{v.repo.Commit(p.Main).Tree, v.repo.Commit(p.Drafts).Tree}
}

// slot is a path on one of the branches.
type slot struct {
	onMain bool
	path   string
}

func (v *View) held(in trees, s slot) repo.Entry {
	if s.onMain {
		return v.repo.Lookup(in.main, s.path)
	}
	return v.repo.Lookup(in.drafts, s.path)
}

func slotsOf(name string) []slot {
	return []slot{
		{true, FolderPath(name)}, {true, recordPath(name)},
		{false, FolderPath(name)}, {false, proposalPath(name)}, {false, reviewedPath(name)}, {false, copiedPath(name)}, {false, acceptedPath(name)},
	}
}

// ownerOf returns the name that an entry belongs to, or "" if it is no one name's.
func (v *View) ownerOf(s slot, e repo.Entry) string {
	if name := strings.TrimSuffix(path.Base(s.path), ".json"); slices.Contains(slotsOf(name), s) {
		return name
	} else if !strings.HasPrefix(s.path, decisionsDir+"/") {
		return ""
	}
	return cmp.Or(decoded[Decision](v, s.path, e), &Decision{}).About()
}

// About returns the name or else the lesson that was decided on. A tombstone has neither.
func (d *Decision) About() string {
	if d.Proposal != nil {
		return d.Proposal.Name
	}
	return d.Lesson
}

// differences returns the slots that differ, by their owners.
func (v *View) differences(from, to trees) map[string][]slot {
	byOwner := map[string][]slot{}
	collect := func(branch slot) func(string, repo.Entry, repo.Entry) bool {
		return func(file string, old, now repo.Entry) bool {
			s, e := slot{branch.onMain, file}, cmp.Or(now, old)
			owner := v.ownerOf(s, e)
			if owner == "" && e.IsDir() {
				return true
			}
			byOwner[owner] = append(byOwner[owner], s)
			return false
		}
	}
	v.repo.Diff(from.main, to.main, collect(slot{onMain: true}))
	v.repo.Diff(from.drafts, to.drafts, collect(slot{onMain: false}))
	return byOwner
}

// undoables names what the commits of a person's decisions do.
var undoables = map[Action]string{
	ActionPromote: "approval", ActionApprove: "approval", ActionReject: "rejection", ActionScope: "new scope",
	ActionForget: "removal", ActionRetire: "removal", ActionRestore: "return", ActionRollback: "rollback",
	ActionShare: "sharing", ActionUnshare: "unsharing",
}

// DecidedSince returns the names whose entries have changed since a point. It is not undoable if anything else has.
func (tx *Tx) DecidedSince(p Point) (names []string, isUndoable bool) {
	tx.refresh()
	changes, continues := tx.logBetween(p.Main, tx.main.tip)
	if !continues || slices.ContainsFunc(changes, func(e LogEntry) bool { return undoables[e.Action] == "" }) {
		return nil, false
	} else if wasRewritten := tx.drafts.tip != p.Drafts; wasRewritten {
		return nil, false
	}
	byOwner := tx.differences(tx.treesAt(p), trees{tx.main.tree, tx.drafts.tree})
	return slices.Sorted(maps.Keys(byOwner)), byOwner[""] == nil
}

// logBetween returns main's changes after from and up to to, newest first, if one leads to the other.
func (v *View) logBetween(from, to repo.Hash) (entries []LogEntry, continues bool) {
	for to != from && !to.IsZero() {
		e := v.logEntry(to)
		entries, to = append(entries, e), e.parent
	}
	return entries, !to.IsZero()
}

// HasTaken reports whether a step is part of the store's history. A purge rewrites that.
func (v *View) HasTaken(s Step) bool {
	passes := func(at repo.Hash, stops ...repo.Hash) bool {
		for _, stop := range stops {
			for at != stop && !at.IsZero() {
				at = v.repo.Commit(at).Parent()
			}
		}
		return !at.IsZero()
	}
	return passes(v.main.tip, s.To.Main, s.From.Main) && passes(v.drafts.tip, s.To.Drafts, s.From.Drafts)
}

// Trace is what a step did to one name, and what has become of that.
type Trace struct {
	Name string
	When time.Time // if it changed main
	// Before and After are the skill's records on either side of the step.
	Before, After Record
	// Stands is true while something of what the step did is in place, and Overtaken once anything else has changed the name.
	Stands, Overtaken bool

	former  map[slot]repo.Entry
	undoing string // what the step did on main, in words
}

// Traces follows a step that HasTaken, for each of its names.
func (v *View) Traces(s Step) (traces []Trace) {
	before, after, now := v.treesAt(s.From), v.treesAt(s.To), trees{v.main.tree, v.drafts.tree}
	changed := v.differences(before, after)
	during, _ := v.logBetween(s.From.Main, s.To.Main)
	since, _ := v.logBetween(s.To.Main, v.main.tip)
	for _, name := range s.Names {
		t := Trace{Name: name, When: v.repo.Commit(s.To.Main).Time, Before: v.recordAt(s.From.Main, name), After: v.recordAt(s.To.Main, name), former: map[slot]repo.Entry{}}
		for _, slot := range append(slotsOf(name), changed[name]...) {
			// An entry may be as it was before, if a kill came between the writes of the two branches.
			if was, is := v.held(before, slot), v.held(now, slot); is != was {
				asLeft := is == v.held(after, slot)
				t.former[slot], t.Stands, t.Overtaken = was, t.Stands || asLeft, t.Overtaken || !asLeft
			}
		}
		t.Overtaken, t.undoing = t.Overtaken || v.anyStands(since, name), wordsFor(during, name)
		traces = append(traces, t)
	}
	return traces
}

// anyStands reports whether any of main's latest changes is to that skill, and was not undone.
func (v *View) anyStands(latest []LogEntry, name string) bool {
	if !slices.ContainsFunc(latest, func(e LogEntry) bool { return slices.Contains(e.Skills, name) }) {
		return false
	}
	standing := v.StandingLogOf(name)
	return len(standing) > 0 && slices.ContainsFunc(latest, func(e LogEntry) bool { return e.Commit == standing[0].Commit })
}

func wordsFor(changes []LogEntry, name string) string {
	var words []string
	for _, e := range slices.Backward(changes) {
		if word := undoables[e.Action]; word != "" && slices.Contains(e.Skills, name) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return cmp.Or(strings.Join(words, " and "), "last change")
}

// TakeBack puts a name's entries on both branches back as they were before the step, in new commits.
func (tx *Tx) TakeBack(t Trace) {
	touchesDrafts := false
	for slot, was := range t.former {
		if slot.onMain {
			tx.main.edits[slot.path] = was
		} else {
			tx.drafts.edits[slot.path], touchesDrafts = was, true
		}
	}
	if touchesDrafts {
		tx.note("Undo the last decision on %s", t.Name)
	}
	tx.Commit(Message{Action: ActionUndo, Subject: "Undo the " + t.undoing + " of " + t.Name, Skills: []string{t.Name}})
}
