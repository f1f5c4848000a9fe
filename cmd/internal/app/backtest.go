package app

import (
	"cmp"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/retro/retro/cmd/internal/backtest"
	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Backtesting says which triggers to test, and on what.
type Backtesting struct {
	Name     string // of a skill or a proposal; or else the triggers are given
	When     []string
	Then     string
	In       []string // the transcripts; with none, the hosts' and those that were imported
	Project  string
	Progress func(doneBytes, totalBytes int64)
}

// Backtest says what triggers would have done in past sessions.
func (a App) Backtest(b Backtesting) (*backtest.Result, error) {
	spec, err := parseTriggers(b.When, b.Then)
	if err != nil {
		return nil, err
	}
	var past *backtest.History
	test, err := read(a, func(v *review.View) (backtest.Test, error) {
		past = a.pastOf(v)
		return a.testFor(v, b, spec)
	})
	if err != nil {
		return nil, err
	}
	past.Options.Progress = b.Progress
	results, err := a.runTests(past, b.In, test)
	if err != nil {
		return nil, err
	}
	if len(b.In) > 0 && !past.HoldsTranscript() {
		return nil, words.Error("app.found-no-session", history.HostTitles(), strings.Join(b.In, ", "))
	}
	past.Illustrate(&results[0])
	return &results[0], nil
}

func (a App) testFor(v *review.View, b Backtesting, given trigger.Spec) (backtest.Test, error) {
	if b.Name == "" {
		if isEverywhere := len(b.In) > 0 && b.Project == ""; isEverywhere {
			return backtest.Test{Specs: []trigger.Spec{given}, Scope: skillgen.Global}, nil
		}
		return backtest.Test{Specs: []trigger.Spec{given}, Scope: a.project(v, b.Project)}, nil
	}
	p, err := v.Reviewable(b.Name)
	if err != nil {
		return backtest.Test{}, err
	}
	test := testOf(v, p)
	if len(test.Specs) == 0 {
		return test, words.Error("app.no-trigger-try-one", b.Name)
	}
	test.Scope = cmp.Or(a.filter(v, b.Project), test.Scope)
	return test, nil
}

// testOf returns the triggers in a proposal's content, which may have none.
func testOf(v *review.View, p *store.Proposal) (test backtest.Test) {
	triggered := check.Triggered(p.Name, v.FolderIfStored(p.Tree))
	for _, file := range slices.Sorted(maps.Keys(triggered)) {
		test.Specs, test.Scope = append(test.Specs, triggered[file].Spec), v.Resolve(store.ScopeOf(triggered[file].Scope))
	}
	return test
}

// pastOf takes what a test needs of the store, so that none is open while it runs.
func (a App) pastOf(v *review.View) *backtest.History {
	return &backtest.History{Options: optionsToRead(v), CacheFile: a.Root.State("backtests")}
}

// optionsToRead places past sessions in the projects that the store knows.
func optionsToRead(v *review.View) history.Options {
	return history.Options{Settings: v.Settings, Aliases: maps.Clone(v.Team().Aliases), Checkouts: v.Knowledge().Checkouts()}
}

func (a App) runTests(past *backtest.History, paths []string, tests ...backtest.Test) ([]backtest.Result, error) {
	found, err := a.findPast(paths)
	if err != nil {
		return nil, err
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(importMemory))
	past.Files = found.Files
	return past.Run(tests), nil
}

// backtestCheck never blocks approval: a person may well mean to block what has worked.
func backtestCheck(r *backtest.Result) check.Result {
	return check.Result{Name: check.Backtest, Passed: len(r.Warnings) == 0, Detail: words.Both(r.Verdict("en"), r.Verdict("zh"))}
}
