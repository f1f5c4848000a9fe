package history

import (
	"context"
	"slices"
	"sync"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/parallel"
)

// An errand is the time from a subagent's first touch of an ignored project to its last record, when it reports back.
// Its log is a file of its own, and its report need not say where it has been.
type errand struct{ from, until int64 }

// errands lists them by the session whose talk they may reach.
type errands map[string][]errand

// subagent is what one subagent's log shows.
type subagent struct {
	id, parent string
	touched    bool
	errand
}

// errandsIn reads the subagents' logs ahead of their sessions'.
func errandsIn(transcripts []*File, o Options, projects *sync.Map) errands {
	if !o.searchesRecords() {
		return nil
	}
	o.Wants = nil // a subagent may start in another project than its session
	isKnownAsSession := func(f *File) bool { return f.archive != nil && f.parent == "" }
	transcripts = slices.DeleteFunc(slices.Clone(transcripts), isKnownAsSession)
	expect(transcripts, o)
	subagents := make([]subagent, len(transcripts))
	parallel.Each(len(transcripts), func(i int) { subagents[i] = subagentIn(transcripts[i], newAdmission(o, projects)) })
	byID, found := map[string]subagent{}, errands{}
	for _, s := range subagents {
		if s.id != "" {
			byID[s.id] = s
		}
	}
	for _, s := range subagents {
		if !s.touched {
			continue
		}
		// What a subagent's own subagent saw travels up with each report.
		for e, passed := s.errand, map[string]bool{}; s.id != "" && !passed[s.id]; s = byID[s.parent] {
			passed[s.id], e.until = true, max(e.until, s.until)
			found[s.parent] = append(found[s.parent], e)
		}
	}
	return found
}

// subagentIn stops as soon as a file proves to be no subagent's. It leaves whatever is wrong with it for its reading to report.
func subagentIn(f *File, a *admission) (s subagent) {
	r := &reading{File: f}
	defer r.survivePanic()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	judge := func(look func()) {
		if !s.touched && ctx.Err() == nil {
			look()
			s.touched, s.from = a.sawIgnored, s.until
		}
	}
	_ = r.scan(ctx, host.Sink{
		Call: func(c host.Call) { judge(func() { a.admit(c) }) },
		Record: func(record host.Record) {
			if record.Agent != "" {
				s.id, s.parent = record.Agent, record.Session
			} else if s.id == "" && record.Cwd != "" {
				stop()
			}
			s.until = max(s.until, record.Time)
			judge(func() { a.search(record) })
		},
	})
	return s
}
