// Package distill gathers what a model needs to write a project's lessons, words the request, and checks the answer.
// It does no I/O.
//
// A Reader boils each transcript down, redacted, and an Archive keeps the newest. Compose ranks what they hold and
// fits it into one Request. ParseAnswer reads the model's lessons, and Request.Judge holds each against the evidence.
package distill

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen"
	"github.com/retro/retro/skillgen/step"
)

// Transcript is what one file has to teach.
type Transcript struct {
	Project, Host string
	// Session is a hash, which a subagent shares with its session.
	Session    string
	Checkout   string
	InSubagent bool
	Start, End int64

	episodes []*episode
	prompts  []*prompt
	uses     []*use
	launches []launch
	withheld []mark // the prompts that may be secrets
}

// mark says when something happened. Its id is the same in a copy of the session.
type mark struct {
	id      uint64
	time    int64
	session string
}

// The most that is kept of one transcript. Of episodes and prompts, the latest stay.
const (
	maxEpisodes = 1000
	maxPrompts  = 1000
	maxUses     = 2000
)

// Reader makes a Transcript of one file's calls and prompts.
type Reader struct {
	transcript Transcript
	observer   *skillgen.Observer
	top        string // the checkout, as redacted text names it

	open     map[string][]*episode // by agent: those whose end is not known yet
	uses     map[habit]*use
	lastRun  *use
	lastCall call

	given         redact.Secrets // what the person typed when asked for a secret
	question      string         // the reply that asked, if the last prompt gave nothing else
	wasToldLesson bool           // the last prompt began "remember:"
}

// call is a redacted call, as the request shows it.
type call struct {
	event.Event
	mark  mark
	shown string
	file  string
	steps []step.Step
	// refused is true if the call never ran.
	refused, unfinished bool
}

// NewReader starts on a transcript.
func NewReader(project string, observer *skillgen.Observer, inSubagent bool) *Reader {
	return &Reader{
		transcript: Transcript{Project: project, Checkout: observer.Project.Dir, InSubagent: inSubagent},
		observer:   observer, top: redact.Home(observer.Project.Dir), open: map[string][]*episode{}, uses: map[habit]*use{},
	}
}

// Transcript returns what has been read.
func (r *Reader) Transcript() *Transcript {
	t := r.transcript
	return &t
}

func (r *Reader) markOf(place event.Place, id string) mark {
	t := &r.transcript
	if t.Session == "" {
		t.Host, t.Start = place.Host, place.Time
	}
	// A resumed session's file opens with lines of the old one, so the last line says whose it is.
	if place.Session != r.lastCall.Session || t.Session == "" {
		t.Session = text.Hash(12, place.Host, place.Session)
	}
	t.End, r.lastCall.Session = max(t.End, place.Time), place.Session
	if id == "" {
		id = fmt.Sprint(t.Session, place.Time, len(t.episodes), len(t.prompts))
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(id))
	return mark{hash.Sum64(), place.Time, t.Session}
}

// Call takes the next call.
func (r *Reader) Call(raw host.Call) {
	if raw.DeniedByRetro() {
		return
	}
	given := r.given.Unusual()
	raw.Command, raw.Output = given.Mask(raw.Command), given.Mask(raw.Output)
	c := call{Event: r.observer.Observe(raw.Call), mark: r.markOf(raw.Place, raw.ID), refused: raw.Outcome == event.NotRun, unfinished: raw.Outcome == event.Unfinished}
	switch {
	case c.Line != nil:
		c.steps = step.Split(c.Line, r.top, c.Dir, c.Proof)
	case c.File != "":
		c.file = c.File
	case c.Tool == event.Read || c.changesFile():
		c.file = r.fileOf(raw)
	}
	if c.Failure != nil || len(r.open[c.Agent]) > 0 {
		c.shown = r.show(c)
	}
	r.follow(c)
	if c.Failure != nil {
		r.openEpisodes(c)
	}
	r.countUses(c)
	r.noteLaunch(raw.Command, c.mark)
	r.lastCall = c
}

func (c call) changesFile() bool { return c.Tool == event.Edit || c.Tool == event.Write }

func (r *Reader) fileOf(raw host.Call) string {
	target := raw.Target
	if target == "" && len(raw.Paths) > 0 {
		target = raw.Paths[0]
	}
	if target == "" {
		return ""
	}
	dir := step.ChangeDir("", redact.Home(raw.Cwd), r.top)
	return strings.Clone(step.ChangeDir(dir, redact.Home(text.Cut(target, maxCommandBytes)), r.top))
}

const maxCommandBytes = 260

func (r *Reader) show(c call) string {
	if c.Line == nil {
		return strings.TrimSpace(c.Tool + " " + withoutSecrets(c.file))
	}
	shown := "$ " + text.Cut(r.fromTop(text.OneLine(strings.ReplaceAll(c.Command, "\n", " ⏎ "))), maxCommandBytes)
	if c.Dir != "" {
		shown += "  (in " + withoutSecrets(c.Dir) + ")"
	}
	return shown
}

// fromTop shortens the paths within the checkout, which differs between machines and worktrees.
func (r *Reader) fromTop(s string) string {
	if holdsEverything := len(r.top) < len("~/a"); holdsEverything {
		return s
	}
	return strings.ReplaceAll(s, r.top, "<top>")
}

// withoutSecrets masks text that no Observer has seen.
func withoutSecrets(s string) string { return new(redact.Secrets).Redact(redact.Text(s)) }

// appendLatest appends to a list, and makes room by dropping its older half.
func appendLatest[T any](list []T, item T, limit int) []T {
	if len(list) >= limit {
		list = slices.Delete(list, 0, limit/2)
	}
	return append(list, item)
}

// size estimates the memory that the transcript takes.
func (t *Transcript) size() int {
	const perRecord = 160
	bytes := perRecord * (2 + len(t.episodes) + len(t.prompts) + len(t.uses) + len(t.withheld))
	for _, e := range t.episodes {
		bytes += len(e.topic) + len(e.call) + len(e.cause) + len(e.output)
		for _, a := range e.attempts {
			bytes += perRecord/2 + len(a.call) + len(a.cause)
		}
	}
	for _, p := range t.prompts {
		bytes += len(p.text) + len(p.reply) + len(p.stopped) + len(p.opening)
	}
	for _, l := range t.launches {
		bytes += perRecord + len(l.words)
	}
	return bytes
}
