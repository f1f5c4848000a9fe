package skillgen

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/safety"
)

const app = "/work/app"

var epoch = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

const (
	noTarget    = "$ make test\n! 2 make: *** No rule to make target 'test'.  Stop.\n"
	wrongTarget = noTarget + "$ make check\n"
	withSecret  = noTarget + "$ DATABASE_URL=x make check\n"
)

// calls reads a turn written as a terminal session: "$ command", "! code output", more output, "@Tool", or "& Tool name:type".
func calls(script string) (all []event.Call) {
	for line := range strings.Lines(script) {
		switch line = strings.TrimRight(line, "\n"); {
		case strings.HasPrefix(line, "$ "):
			all = append(all, event.Call{Tool: "Bash", Command: strings.ReplaceAll(line[2:], "⏎", "\n")})
		case strings.HasPrefix(line, "@"):
			tool, target, _ := strings.Cut(line[1:], " ")
			all = append(all, event.Call{Tool: tool, Target: target})
		case strings.HasPrefix(line, "& "):
			shape := event.Shape(line[2:])
			all = append(all, event.Call{Tool: shape.Tool(), Shape: shape})
		case strings.HasPrefix(line, "! "):
			_, output, _ := strings.Cut(line[2:], " ")
			all[len(all)-1].Outcome = event.Failed
			all[len(all)-1].Output += output + "\n"
		case line != "":
			all[len(all)-1].Output += line + "\n"
		}
	}
	return all
}

// observed returns calls as the only turn of session n, which starts n minutes after the epoch.
func observed(dir string, n int, all []event.Call) Turn {
	observer, turn := Observer{Project: project.Project{ID: dir, Dir: dir}, MaxErrorChars: 400}, Turn{Closed: true}
	for i, c := range all {
		at := epoch.Add(time.Duration(n)*time.Minute + time.Duration(i)*time.Second)
		c.Place = event.Place{Host: "claude", Session: strconv.Itoa(n), Turn: "1", Time: at.UnixMilli()}
		c.ID = fmt.Sprint(n, "-", i)
		turn.Events = append(turn.Events, observer.Observe(c))
	}
	return turn
}

func session(n int, script string) Turn { return observed(app, n, calls(script)) }

// world is a store in memory. What it is given passes through JSON, as it does on disk.
type world struct {
	Knowledge
	t          *testing.T
	now        time.Time
	again      bool
	sessions   map[string][]byte
	records    map[[2]string][]byte
	tombstones map[string]int64
}

func newWorld(t *testing.T) *world {
	return &world{t: t, now: epoch, sessions: map[string][]byte{}, records: map[[2]string][]byte{}, tombstones: map[string]int64{}}
}

func decode[T any](t *testing.T, data []byte) (v *T) {
	if data != nil {
		if err := json.Unmarshal(data, &v); err != nil {
			t.Fatal(err)
		}
	}
	return v
}

func encode(v any) []byte {
	data, _ := json.MarshalIndent(v, "", " ")
	return data
}

func (w *world) Session(key string) *Session { return decode[Session](w.t, w.sessions[key]) }

func (w *world) Record(project, signature string) *evidence.Record {
	return decode[evidence.Record](w.t, w.records[[2]string{project, signature}])
}

func (w *world) PurgedAt(_, what string) (int64, bool) {
	at, found := w.tombstones[what]
	return at, found
}

// learn takes in turns as one batch.
func (w *world) learn(turns ...Turn) Tally {
	w.t.Helper()
	l := NewLearner(&w.Knowledge, w, w.now)
	l.Again = w.again
	for _, turn := range turns {
		l.Learn(turn)
	}
	w.store(l.Flush())
	return l.Tally
}

// play learns each script as a session of its own, numbered from the first that is free.
func (w *world) play(scripts ...string) *world {
	w.t.Helper()
	for _, script := range scripts {
		w.learn(session(len(w.sessions), script))
	}
	return w
}

// store also checks that what the learner holds is what a fresh reading of the files would give.
func (w *world) store(changed Changes) {
	w.t.Helper()
	for key, s := range changed.Sessions {
		w.sessions[key] = encode(s)
	}
	for _, p := range changed.Gone {
		delete(w.records, [2]string{p.Project, p.Signature})
	}
	for _, p := range changed.Buried {
		w.tombstones[p.Signature] = w.now.UnixMilli()
	}
	for f := range changed.Flows {
		if flows := w.Projects[f.Project].Flows; flows[f.Key] != nil && flows[f.Key].Count == 0 {
			delete(flows, f.Key)
		}
	}
	for _, r := range changed.Records {
		w.records[[2]string{r.Project, r.Signature}] = encode(r)
		held, read := w.Projects[r.Project].Pitfalls[r.Signature], PitfallOf(w.Record(r.Project, r.Signature))
		if string(encode(held)) != string(encode(read)) {
			w.t.Fatalf("the learner holds\n%s\nand the file gives\n%s", encode(held), encode(read))
		}
	}
}

var defaults = Policy{
	RepeatThreshold: 2, FlowThreshold: 3, Lang: "en", OS: runtime.GOOS,
	Refused: func(string, string) bool { return false }, Pinned: func(string) bool { return false },
	Approved: func(string, string) bool { return false }, Documented: func(*Project, []string) bool { return false },
	Mentioned: func(*Project, string) bool { return false }, Disowned: func(*Project, string) bool { return false },
	Forbidden: func(*Project, string) bool { return false },
	Checkout:  checkout{}.of,
}

// checkout is a project's files, and each package that one declares as "package.json:NAME".
type checkout []string

func (c checkout) Has(file string) bool                { return slices.Contains(c, file) }
func (c checkout) Declares(manifest, name string) bool { return c.Has(manifest + ":" + name) }
func (c checkout) of(*Project) safety.Checkout         { return c }

func (c checkout) Folders(dir string) (folders []string) {
	for _, file := range c {
		if folder := path.Dir(file); folder != "." && path.Dir(folder) == dir {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (w *world) advice() Advice { return w.Advise(app, w.Lessons(defaults), nil, defaults) }

func (w *world) digest() string { return strings.Join(w.advice().Digest.Entries, "\n") }

// only returns the project's one pitfall.
func (w *world) only() *Pitfall {
	w.t.Helper()
	all := slices.Collect(maps.Values(w.Projects[app].Pitfalls))
	if len(all) != 1 {
		w.t.Fatalf("want one pitfall, got %s", encode(all))
	}
	return all[0]
}

// files is all the evidence as it would be stored.
func (w *world) files() string {
	var all []string
	for _, data := range w.records {
		all = append(all, string(data))
	}
	for _, p := range w.Projects {
		all = append(all, string(encode(p)), string(encode(p.Flows)))
	}
	slices.Sort(all)
	return strings.Join(all, "\n")
}

// has fails unless text holds each of the parts, and none of those that start with "!".
func has(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		unwanted, negated := strings.CutPrefix(part, "!")
		if strings.Contains(text, unwanted) == negated {
			t.Errorf("%s: want %q in:\n%s", what, part, text)
		}
	}
}

// same fails at the first line in which two texts differ.
func same(t *testing.T, what, got, want string) {
	t.Helper()
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range max(len(a), len(b)) {
		if i >= min(len(a), len(b)) || a[i] != b[i] {
			around := func(lines []string) string { return strings.Join(lines[max(i-12, 0):min(i+4, len(lines))], "\n") }
			t.Fatalf("%s: got\n%s\n\nwant\n%s", what, around(a), around(b))
		}
	}
}
