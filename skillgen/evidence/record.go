package evidence

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Record is the file of one pitfall.
type Record struct {
	Signature string `json:"signature"`
	Project   string `json:"project"`
	Counts
	// Dropped is set once the bound has dropped every episode of some cure.
	Dropped   bool       `json:"curesDropped,omitempty"`
	Inherited *Inherited `json:"inherited,omitempty"`
	Episodes  []Episode  `json:"episodes,omitempty"`
}

// Counts covers every time that a pitfall was met, whether or not an episode was kept.
type Counts struct {
	Count    int   `json:"turns"`
	Sessions int   `json:"sessions"`
	Used     int   `json:"fixUsed,omitempty"` // turns that used the fix
	First    int64 `json:"firstFailure"`
	Last     int64 `json:"lastFailure"`
	LastHit  int64 `json:"lastHit"` // the latest failure or use of the fix
	Stored   int64 `json:"stored"`  // when retro first stored it
	Hits     Times `json:"sessionStarts,omitempty"`
	// Runs holds the starts of the sessions that are known to have run the command or its fix, hit or not.
	Runs Times `json:"sessionsThatRanIt,omitempty"`

	OS      string  `json:"os,omitempty"`               // where it was met, if it is about the machine: sorted names, with spaces between
	Trigger Trigger `json:"trigger,omitzero"`           // the command of the latest failure
	Worked  Times   `json:"workedWithoutFix,omitempty"` // when it worked since
	// Overcome is the time of the latest failure whose command worked later in the same turn, or was later found to exist.
	Overcome int64 `json:"lastOvercome,omitempty"`
	// Formerly lists the signatures under which earlier rules counted it.
	Formerly []string `json:"formerly,omitempty"`
}

// Trigger recognises a command again. With Exact it must be the very same
// command; otherwise it must start with Head and carry Arg, Env and Dir.
type Trigger struct {
	Head  string `json:"head"`
	Arg   string `json:"arg,omitempty"`
	Env   string `json:"env,omitempty"`
	Dir   string `json:"dir,omitempty"`
	Exact string `json:"exact,omitempty"`
}

func (t Trigger) text() string {
	return strings.Join([]string{t.Head, t.Arg, t.Env, t.Dir, t.Exact}, "\x00")
}

// Watch makes t the trigger if its failure, at that time, is the latest. Call it before Saw.
func (c *Counts) Watch(t Trigger, at int64) {
	winsTie := at == c.Last && t.text() > c.Trigger.text()
	if at > c.Last || winsTie {
		c.Trigger = t
	}
}

// Saw notes a failure's time. What worked before it no longer shows that the pitfall is gone.
func (c *Counts) Saw(at int64) {
	c.First, c.Last, c.LastHit = min(cmp.Or(c.First, at), at), max(c.Last, at), max(c.LastHit, at)
	c.Worked = c.Worked[c.Worked.Before(c.Last):]
}

// WorkedSince reports whether the command has worked since its latest failure, in that turn or another.
func (c *Counts) WorkedSince() bool {
	return len(c.Worked) > 0 || (c.Overcome > 0 && c.Overcome >= c.Last)
}

// MetOn adds to the systems on which the pitfall was met.
func (c *Counts) MetOn(systems string) {
	all := strings.Fields(c.OS + " " + systems)
	slices.Sort(all)
	c.OS = strings.Join(slices.Compact(all), " ")
}

// Add joins the counts of two pitfalls that turn out to be one.
func (c *Counts) Add(other Counts) {
	c.Count, c.Sessions, c.Used = c.Count+other.Count, c.Sessions+other.Sessions, c.Used+other.Used
	c.LastHit, c.Stored = max(c.LastHit, other.LastHit), max(c.Stored, other.Stored)
	c.Overcome = max(c.Overcome, other.Overcome)
	c.MetOn(other.OS)
	c.Hits, c.Worked = c.Hits.With(other.Hits...), nil // one command that works says nothing of the other
	c.Runs = c.Runs.With(other.Runs.Except(c.Runs)...)
	c.Formerly = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Formerly, other.Formerly))))
	c.Watch(other.Trigger, other.Last)
	c.Saw(other.First)
	c.Saw(other.Last)
}

// Life is how long evidence that was seen once is kept.
const Life = 90 * 24 * time.Hour

// Expired reports whether evidence of that many turns, stored at that time, has had its day.
func Expired(turns int, stored int64, now time.Time) bool {
	return turns <= 1 && now.Sub(time.UnixMilli(stored)) > Life
}
