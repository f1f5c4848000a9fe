package history

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/skillgen"
)

// Options narrows and follows a reading.
type Options struct {
	Settings settings.Settings
	Since    time.Time
	// Aliases maps a project to the one that it counts as.
	Aliases map[string]string
	// Checkouts gives the origin of a folder that is gone, where a transcript does not.
	Checkouts skillgen.Checkouts
	// Outgoing says that the talk will leave the machine. Visit then searches every record, and the subagents' logs, for ignored projects.
	Outgoing bool
	// Wants, if set, chooses the projects to read.
	Wants    func(projectID string) bool
	Progress func(doneBytes, totalBytes int64)
}

func (o Options) searchesRecords() bool { return o.Outgoing && len(o.Settings.IgnoreProjects) > 0 }

// Report says what could not be read.
type Report struct {
	Transcripts  int          `json:"transcripts"`
	BadLines     int          `json:"badLines"`
	UnknownFiles int          `json:"unknownFiles"`
	CutOff       int          `json:"cutOffFiles"`
	Problems     []words.Text `json:"problems"`
	// Whole holds the stamps of the files that were read with nothing left out.
	Whole map[string]string `json:"-"`
}

// Skipped counts the lines and files that were passed over.
func (r Report) Skipped() int { return r.BadLines + r.UnknownFiles + r.CutOff }

const maxProblems = 20

// Problem adds to the list, which is kept short.
func (r *Report) Problem(key string, args ...any) {
	if len(r.Problems) < maxProblems {
		r.Problems = append(r.Problems, words.Of(key, args...))
	}
}

// reading is one file on its way from a worker to the learner.
type reading struct {
	*File
	turns    chan []skillgen.Turn
	known    bool // it is of a known format
	filtered bool // some of its calls were left out
	bad      int
	err      error
	warnings []string
}

const maxWorkers = 4

// Read parses the files on every core and gives learn their turns, oldest session first.
func Read(files []*File, o Options, learn func(skillgen.Turn) error) (Report, error) {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	sortByStart(files, workers)
	expect(files, o)
	o.Settings.IgnoreProjects = withGoneFolders(o.Settings.IgnoreProjects, files)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	ordered := make(chan *reading, 8*workers)
	unread := make(chan *reading, cap(ordered))
	var projects sync.Map
	for range workers {
		go func() {
			for r := range unread {
				r.read(ctx, o, &projects)
			}
		}()
	}
	go func() {
		defer close(ordered)
		defer close(unread)
		for _, f := range files {
			r := &reading{File: f, turns: make(chan []skillgen.Turn, 2)}
			select {
			case ordered <- r:
				unread <- r
			case <-ctx.Done():
				return
			}
		}
	}()
	report := Report{Problems: []words.Text{}, Whole: map[string]string{}}
	done, total := int64(0), sizeOf(files)
	projectOf := map[string]string{}
	for r := range ordered {
		for batch := range r.turns {
			for _, turn := range batch {
				joinParent(turn, projectOf)
				if err := learn(turn); err != nil {
					return report, err
				}
			}
		}
		report.add(r)
		if done += r.Size; o.Progress != nil {
			o.Progress(done, total)
		}
	}
	return report, nil
}

func sortByStart(files []*File, workers int) {
	var wait sync.WaitGroup
	for w := range workers {
		wait.Go(func() {
			buf := make([]byte, peekBytes)
			for i := w; i < len(files); i += workers {
				files[i].peek(buf)
			}
		})
	}
	wait.Wait()
	slices.SortFunc(files, func(a, b *File) int { return cmp.Or(cmp.Compare(a.start, b.start), strings.Compare(a.Path, b.Path)) })
}

// joinParent keeps a subagent, which may start in a subfolder that is gone, in its session's project.
func joinParent(turn skillgen.Turn, projectOf map[string]string) {
	first := turn.Events[0]
	if parent := projectOf[first.Session]; first.Agent == "" {
		projectOf[first.Session] = first.Project
	} else if parent != "" {
		for i := range turn.Events {
			turn.Events[i].Project = parent
		}
	}
}

func (report *Report) add(r *reading) {
	for _, warning := range r.warnings {
		report.Problem("common.labelled", r.Path, warning)
	}
	switch {
	case !r.known && r.err != nil:
		report.UnknownFiles++
		report.Problem("history.cannot-read", r.Path, r.err)
		return
	case !r.known:
		report.UnknownFiles++
		report.Problem("history.not-transcript", r.Path, HostTitles())
		return
	case r.err != nil:
		report.CutOff++
		report.Problem("history.cut-off-damaged-what", r.Path, r.err)
	case r.bad > 0:
		report.Problem("history.lines-not-json-records", r.Path, r.bad, jsonl.MaxLine>>20)
	}
	report.Transcripts, report.BadLines = report.Transcripts+1, report.BadLines+r.bad
	if !r.filtered && r.err == nil {
		report.Whole[r.Key] = r.Stamp
	}
}

const (
	// maxUnknownLines is how far into a file a format must show itself.
	maxUnknownLines = 200
	batchCalls      = 1000
)

func (r *reading) read(ctx context.Context, o Options, projects *sync.Map) {
	defer close(r.turns)
	defer r.survivePanic()
	if r.notLines || ctx.Err() != nil {
		return
	}
	var turns skillgen.Turns
	var batch []skillgen.Turn
	calls := 0
	flush := func() {
		select {
		case r.turns <- batch:
		case <-ctx.Done():
		}
		batch, calls = nil, 0
	}
	admission := newAdmission(o, projects)
	r.err = r.scan(ctx, host.Sink{Call: func(c host.Call) {
		if c.DeniedByRetro() {
			return
		}
		c.Time = cmp.Or(c.Time, r.start)
		observer, admitted := admission.admit(c)
		if !admitted {
			r.filtered = true
			return
		}
		c.Session = cmp.Or(c.Session, r.Key)
		batch = append(batch, turns.Add(observer.Observe(c.Call))...)
		if calls++; calls >= batchCalls {
			flush()
		}
	}})
	// The end of the file ends its turns; if one grows later, the learner counts it again.
	for _, turn := range turns.Rest(time.Now()) {
		batch = append(batch, skillgen.Turn{Events: turn.Events, Closed: true})
	}
	flush()
}

// survivePanic is for a reading's own goroutine, where a panic would end the process, which may be a host's.
func (r *reading) survivePanic() {
	if cause := recover(); cause != nil {
		r.err = fmt.Errorf("panic: %v", cause)
	}
}

func (r *reading) scan(ctx context.Context, sink host.Sink) error {
	plain, done, err := r.open(ctx)
	if err != nil {
		return err
	}
	defer done()
	var reader host.Reader
	sink.Warn = func(warning string) { r.warnings = append(r.warnings, warning) }
	candidates := formats()
	unknown := 0
	bad, err := jsonl.Scan(plain, func(line string) bool {
		if reader == nil {
			at := slices.IndexFunc(candidates, func(f host.Format) bool { return f.Recognises(gjson.Parse(line)) })
			if unknown++; at < 0 {
				return unknown < maxUnknownLines
			}
			r.known, reader = true, candidates[at].Reader(sink)
		}
		if !reader.Line(line) {
			r.bad++
		}
		return ctx.Err() == nil
	})
	if r.bad += bad; reader != nil {
		reader.End()
	}
	return err
}
