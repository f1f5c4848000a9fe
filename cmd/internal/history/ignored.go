package history

import (
	"context"
	"path"
	"slices"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/ignore"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/parallel"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
)

// withGoneFolders adds to the ignored patterns each folder that is gone and that some transcript shows to have had an ignored origin.
// Other transcripts of that folder may record none.
func withGoneFolders(patterns []string, transcripts []*File) []string {
	if mayNameOrigin := func(pattern string) bool { return !project.IsPath(pattern) }; !slices.ContainsFunc(patterns, mayNameOrigin) {
		return patterns
	}
	firsts := make([]host.Call, len(transcripts))
	parallel.Each(len(transcripts), func(i int) { firsts[i] = firstCall(transcripts[i]) })
	all, ignored := slices.Clone(patterns), ignore.NewList(patterns)
	for _, c := range firsts {
		if c.Origin == "" || files.Exists(c.Start) || !ignored.HasSession(project.At(c.Origin), "") {
			continue
		}
		dir := project.MainCheckout(project.Of(c.Start, c.Origin).Dir)
		if holdsEverything := dir == "" || dir == path.Dir(dir) || redact.Home(dir) == "~"; !holdsEverything {
			all = append(all, dir)
		}
	}
	return all
}

// firstCall leaves whatever is wrong with the file for its reading to report.
func firstCall(f *File) (first host.Call) {
	defer func() { _ = recover() }()
	if f.notLines || f.archive != nil { // which records no origin
		return first
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	_ = (&reading{File: f}).scan(ctx, host.Sink{Call: func(c host.Call) {
		if ctx.Err() == nil {
			first = c
		}
		stop()
	}})
	return first
}
