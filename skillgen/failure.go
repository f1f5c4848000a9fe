package skillgen

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/fix"
)

// failures takes in the turn's call i, which failed, once for each rule that it broke.
func (t *turn) failures(i int) {
	c := t.calls[i]
	t.failure(c, following(c.Call, t.calls[i+1:]))
	t.noteIfOvercome(c, t.calls[i+1:])
	for _, other := range c.event.Failure.Also {
		c.Call.Call = c.FailingWith(other)
		t.failure(c, nil)
	}
}

// How much of a turn an episode keeps. It reaches past the search for a fix, for the sake of later rules.
const (
	maxFollowing       = 2 * fix.MaxLooks
	maxFollowingActing = fix.MaxAttempts + 1
)

// following returns the calls that belong to a failure's episode: commands,
// edits and uses of the same tool, until what failed is tried again.
func following(failed fix.Call, rest []call) (later []call) {
	problem := classify.ProblemByID(failed.Filed.Problem)
	if problem.Class == classify.Noise {
		return nil
	}
	culprit, blamed := failed.Culprit()
	commands, acting := 0, 0
	for _, c := range rest {
		sameTool := c.Tool == failed.Tool
		followsEdit := len(later) > 0 && later[len(later)-1].Edits()
		startsEdits := c.Edits() && !followsEdit
		if belongs := sameTool || c.Command != "" || startsEdits; !belongs {
			continue
		}
		if later = append(later, c); len(c.Steps) > 0 {
			commands++
		}
		if c.Acts() {
			acting++
		}
		toolTriedAgain := sameTool && (failed.Tool != event.Shell || problem.Is(classify.OfParameters))
		mayHaveGotFurther := problem.Is(classify.Answerable) && c.FailsOnCode()
		commandTriedAgain := blamed && c.Settles(culprit) && !mayHaveGotFurther
		isFull := commands == fix.MaxLooks || acting == maxFollowingActing || len(later) == maxFollowing
		if toolTriedAgain || commandTriedAgain || isFull {
			break
		}
	}
	return later
}

func (t *turn) failure(c call, later []call) {
	signature := c.Filed.Signature
	isRetry := t.failed[signature]
	t.failed[signature] = true
	p := t.project.Pitfalls[signature]
	switch {
	case !c.fresh && p == nil: // it has expired since
		return
	case !c.fresh && t.purged(c):
		return
	case p == nil:
		p = &Pitfall{Signature: signature, Project: t.project.ID, Counts: evidence.Counts{Stored: t.now}}
		t.project.Pitfalls[signature] = p
	}
	d := t.touch(p)
	if c.fresh {
		t.countFailure(p, c)
		t.buryIfPurged(p, c)
	}

	e, found := t.episode(c, later)
	countedBefore := !c.fresh && found.Fix != nil && !later[found.Read-1].fresh
	e.Retry = isRetry
	if found.Fix != nil {
		cure := [2]string{signature, cureOf(found.Fix)}
		if t.cured[cure] { // a turn counts once for each cure
			found = fix.Result{}
		}
		t.cured[cure] = true
	}
	if !c.fresh && t.purgedSince(t.project.ID, AnyEvidence, e.Time) {
		e = without(e, func(evidence.Call) bool { return true })
		found.Read = len(e.Then)
	}
	wasAdded := d.add(e, found)
	if wasAdded && countedBefore && d.record.Inherited != nil {
		d.record.Inherited.Recounted(found.Fix.Key, found.Fix.Kin)
	}
	known := p.Fixes
	d.derive(p)
	if !slices.Equal(known, p.Fixes) {
		t.project.watched = nil
	}
}

// episode returns the facts of a failure, and what the search for its fix finds in them.
func (t *turn) episode(c call, later []call) (evidence.Episode, fix.Result) {
	e := evidence.Episode{
		Time: c.event.Time, Stored: t.now, Host: c.event.Host, OS: c.event.Failure.OS, Top: c.event.ProjectDir, Failed: c.Call.Call,
		ID: c.id, Turn: evidence.IDOf(t.sessionKey, t.key), Session: evidence.IDOf(t.sessionKey), SessionStart: t.session.Start,
	}
	parsed := make([]fix.Call, len(later))
	for i, next := range later {
		e.Then, parsed[i] = append(e.Then, next.Brief()), next.Call
	}
	if !classify.ProblemByID(c.Filed.Problem).Is(classify.OfParameters) {
		e = e.WithoutShapes()
	}
	return e, fix.Find(c.Call, parsed, e.Top)
}

func (t *turn) countFailure(p *Pitfall, c call) {
	problem, at := classify.ProblemByID(c.Filed.Problem), c.event.Time
	if problem.Is(classify.Machine) {
		p.MetOn(cmp.Or(c.event.Failure.OS, runtime.GOOS)) // a session that shows none is most likely this machine's
	}
	if trigger, watched := triggerOf(c.Call); watched && trigger != p.Trigger {
		p.Watch(trigger, at)
		t.project.watched = nil
	}
	p.Saw(at)
	t.met[p] = true
	if t.oncePer(p, markTurn, t.key) {
		p.Count++
		// While the turn was open it may have counted as one that used the fix.
		if p.Used > 0 && t.session.Marks.Has(markUsed.of(t.key, p.Signature)) {
			p.Used--
		}
	}
	if t.oncePer(p, markSession, t.project.ID) {
		if p.Sessions++; problem.Class == classify.Lesson {
			p.Hits = p.Hits.With(t.session.Start)
		}
	}
}
