package distill

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// maxArchiveBytes bounds what is held of any history. It is some thousands of sessions.
const maxArchiveBytes = 32 << 20

// Archive keeps the newest transcripts that fit in its bound, in whatever order they come. Several readers may share it.
type Archive struct {
	mutex  sync.Mutex
	kept   []*Transcript // newest first
	bytes  int
	cutOff *Transcript // the newest one that did not fit
	// LeftOut counts the transcripts that did not fit.
	LeftOut int
}

func newerFirst(a, b *Transcript) int {
	return cmp.Or(cmp.Compare(b.End, a.End), cmp.Compare(b.Start, a.Start), cmp.Compare(a.Session, b.Session), cmp.Compare(a.size(), b.size()))
}

// Add takes one transcript.
func (a *Archive) Add(t *Transcript) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if t.Session == "" {
		return
	}
	if a.cutOff != nil && newerFirst(t, a.cutOff) >= 0 {
		a.LeftOut++
		return
	}
	at, _ := slices.BinarySearchFunc(a.kept, t, newerFirst)
	a.kept, a.bytes = slices.Insert(a.kept, at, t), a.bytes+t.size()
	for a.bytes > maxArchiveBytes {
		last := len(a.kept) - 1
		a.cutOff = a.kept[last]
		a.kept, a.bytes, a.LeftOut = slices.Delete(a.kept, last, last+1), a.bytes-a.cutOff.size(), a.LeftOut+1
	}
}

// History is one project's transcripts, oldest first.
type History []*Transcript

// ByProject sorts the transcripts into projects. A subagent's goes with its session.
func (a *Archive) ByProject() map[string]History {
	projectOf, histories := map[string]string{}, map[string]History{}
	var launches []launch
	for _, t := range a.kept {
		launches = append(launches, t.launches...)
		if !t.InSubagent {
			projectOf[t.Session] = t.Project
		}
	}
	for _, t := range slices.Backward(a.kept) {
		project := t.Project
		if t.InSubagent {
			project = cmp.Or(projectOf[t.Session], project)
		}
		histories[project] = append(histories[project], t.withoutAgentsPrompts(launches))
	}
	return histories
}

// Checkout is the folder of the latest session.
func (h History) Checkout() string {
	for _, t := range slices.Backward(h) {
		if !t.InSubagent {
			return t.Checkout
		}
	}
	return ""
}

// Covered maps each session to the time up to which it has been distilled.
type Covered map[string]int64

func (c Covered) isNew(m mark) bool {
	until, known := c[m.session]
	return !known || m.time > until
}

// With returns what is covered once the history has been distilled too.
func (c Covered) With(h History) Covered {
	all := Covered{}
	maps.Copy(all, c)
	cover := func(m mark) { all[m.session] = max(all[m.session], m.time) }
	for _, t := range h {
		cover(mark{time: t.End, session: t.Session})
		for _, e := range t.episodes {
			cover(e.mark)
		}
		for _, p := range t.prompts {
			cover(p.mark)
		}
		for _, u := range t.uses {
			cover(u.mark)
		}
	}
	return all
}

// Sessions counts the sessions of each host.
func (h History) Sessions() map[string]int { return h.count(func(*Transcript) bool { return true }) }

func (h History) count(wanted func(*Transcript) bool) map[string]int {
	counts, counted := map[string]int{}, map[string]bool{}
	for _, t := range h {
		if !counted[t.Session] && wanted(t) {
			counted[t.Session] = true
			counts[t.Host]++
		}
	}
	return counts
}

// tally counts the sessions in which one thing happened. A copy of a call counts once.
type tally struct {
	ids         map[uint64]bool
	sessions    map[string]bool
	first, last int64
	hasNew      bool
}

// add reports whether m had not been counted.
func (t *tally) add(m mark, isNew bool) bool {
	if t.ids == nil {
		t.ids, t.sessions, t.first = map[uint64]bool{}, map[string]bool{}, m.time
	}
	if t.ids[m.id] {
		return false
	}
	t.ids[m.id], t.sessions[m.session] = true, true
	t.first, t.last, t.hasNew = min(t.first, m.time), max(t.last, m.time), t.hasNew || isNew
	return true
}
