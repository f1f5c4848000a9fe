package history

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/skillgen"
)

// Session is whose calls and prompts a transcript holds.
type Session struct {
	// Project is the id that its project counts as.
	Project string
	// Observer redacts and judges its calls, and knows the checkout.
	Observer *skillgen.Observer
	// InSubagent is true if the transcript is a subagent's own, which may have started in a subfolder.
	InSubagent bool
}

// Visitor takes what one transcript holds, in order and unredacted, but for ignored projects and calls.
type Visitor struct {
	// Begin comes before the first call or prompt, and reports whether to read on.
	Begin func(Session) bool
	Call  func(host.Call)
	// Prompt may be nil, which saves reading them.
	Prompt func(host.Prompt)
	// Withheld may be nil. It takes, without its words, a prompt that may answer an unreadable request for a secret.
	Withheld func(host.Prompt)
	// SentBack may be nil. It is as in a host.Sink.
	SentBack func(event.Place)
	// End comes last, even if there was no Begin, or the file is cut off.
	End func()
}

// Visit reads the files on every core, in no order, each with a visitor of its own.
// skip, if set, passes over files, which still show which folders belong to an ignored origin.
func Visit(files []*File, o Options, skip func(*File) bool, visitorOf func(*File) Visitor) Report {
	report, all := Report{Problems: []words.Text{}, Whole: map[string]string{}}, files
	if skip != nil {
		files = slices.DeleteFunc(slices.Clone(files), skip)
	}
	if len(files) == 0 {
		return report
	}
	o.Settings.IgnoreProjects = withGoneFolders(o.Settings.IgnoreProjects, all)
	var projects sync.Map
	errands := errandsIn(all, o, &projects)
	expect(files, o)
	var reporting sync.Mutex
	done, total := int64(0), sizeOf(files)
	unread := make(chan *File, len(files))
	for _, f := range files {
		unread <- f
	}
	close(unread)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			for f := range unread {
				r := &reading{File: f}
				r.visit(newAdmission(o, &projects), errands, visitorOf(f))
				reporting.Lock()
				report.add(r)
				if done += r.Size; o.Progress != nil {
					o.Progress(done, total)
				}
				reporting.Unlock()
			}
		})
	}
	workers.Wait()
	return report
}

func sizeOf(files []*File) (total int64) {
	for _, f := range files {
		total += f.Size
	}
	return total
}

func (r *reading) visit(admission *admission, errands errands, v Visitor) {
	defer r.survivePanic()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	begun := false
	admit := func(c *host.Call) bool {
		c.Time, c.Session = cmp.Or(c.Time, r.start), cmp.Or(c.Session, r.Key)
		observer, admitted := admission.admit(*c)
		if admitted && !begun {
			if begun = true; !v.Begin(Session{project.Resolve(admission.Aliases, observer.Project.ID), observer, c.Agent != ""}) {
				stop()
			}
		}
		return admitted && ctx.Err() == nil
	}
	sink := host.Sink{Call: func(c host.Call) {
		if start := admission.trails.Placed(c).Cwd; admit(&c) {
			c.Cwd = start
			v.Call(c)
		}
	}}
	if v.Prompt != nil {
		sink.Prompt = func(p host.Prompt) {
			asCall := host.Call{Call: event.Call{Place: p.Place, Start: p.Start, Origin: p.Origin, Cwd: p.Cwd, Output: p.Text + "\n" + p.Reply}}
			if !admit(&asCall) {
				return
			}
			p.Place = asCall.Place
			switch p, verdict := admission.screen(p); {
			case verdict == readable:
				v.Prompt(p)
			case verdict == mayBeSecret && v.Withheld != nil:
				v.Withheld(p)
			}
		}
	}
	if admission.searchesRecords() {
		sink.Record = func(record host.Record) {
			admission.await(record.Session, errands)
			admission.search(record)
		}
	}
	if v.SentBack != nil {
		sink.SentBack = func(at event.Place) {
			if at.Time, at.Session = cmp.Or(at.Time, r.start), cmp.Or(at.Session, r.Key); begun && ctx.Err() == nil {
				v.SentBack(at)
			}
		}
	}
	r.err = r.scan(ctx, sink)
	v.End()
}
