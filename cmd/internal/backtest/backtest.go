// Package backtest runs triggers over past transcripts, with the hooks' own matcher.
// It stores no text of theirs: its cache holds hashes and counts, and examples are read again when asked for.
package backtest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
)

// Test is the triggers of one skill, and where they apply.
type Test struct {
	Specs []trigger.Spec // one for a skill, and one for each checklist
	Scope string         // a project, or snapshot.Global for all
}

// key is equal for two tests that fire alike.
func (t Test) key() string {
	parts := []string{t.Scope}
	for _, spec := range t.Specs {
		parts = append(append(parts, spec.Lines()...), string(spec.Then))
	}
	return text.Hash(12, parts...)
}

func (t Test) has(kind trigger.Kind) bool {
	return slices.ContainsFunc(t.Specs, func(spec trigger.Spec) bool { return spec.Has(kind) })
}

func (t Test) denies() bool {
	return slices.ContainsFunc(t.Specs, func(spec trigger.Spec) bool { return spec.Then.Denies() })
}

// followsCalls reports whether the test can fire in a session that began in another project.
func (t Test) followsCalls() bool {
	return slices.ContainsFunc([]trigger.Kind{trigger.Run, trigger.Read, trigger.Edit, trigger.Error, trigger.Finish}, t.has)
}

// place is where a transcript's session began, as the keys of the scopes that cover it.
type place []string

func placeOf(s history.Session) place {
	p := place{snapshot.ScopeKey(s.Project)}
	// A subagent's folder may be gone, and with it the sign that it lay in a checkout.
	for dir := s.Project; s.InSubagent && project.IsPath(dir) && strings.Contains(dir, "/"); {
		dir = dir[:strings.LastIndex(dir, "/")]
		p = append(p, snapshot.ScopeKey(dir))
	}
	return p
}

func (p place) isIn(scope string) bool {
	return scope == snapshot.Global || slices.Contains(p, snapshot.ScopeKey(scope))
}

// concerns reports whether a test could fire in a session that began here.
func (p place) concerns(t Test) bool { return len(p) > 0 && (t.followsCalls() || p.isIn(t.Scope)) }

// History is the transcripts to test on.
type History struct {
	Files   []*history.File
	Options history.Options
	// CacheFile keeps what was found in each transcript, so that only new ones are read next time.
	CacheFile string

	cache *cache
}

// Run returns each test's result, without examples. It reads a transcript at most once for all of them.
func (h *History) Run(tests []Test) []Result {
	if h.cache == nil {
		h.cache = loadCache(h.CacheFile, h.Options)
	}
	keys := make([]string, len(tests))
	for i, t := range tests {
		keys[i] = t.key()
	}
	isKnown := func(f *history.File) bool {
		return h.cache.current(f) != nil && h.cache.current(f).answers(tests, keys)
	}
	var storing sync.Mutex
	fresh := map[*history.File]*findings{}
	history.Visit(h.Files, h.Options, isKnown, func(f *history.File) history.Visitor {
		s := newScanner(tests, h.Options.Aliases, nil)
		return s.visitor(func() {
			storing.Lock()
			defer storing.Unlock()
			fresh[f] = s.found
		})
	})
	h.cache.update(fresh, keys)
	results, family := make([]Result, len(tests)), h.family()
	for i, t := range tests {
		results[i] = h.sum(t, keys[i], family)
	}
	return results
}

// HoldsTranscript reports whether Run found a session in any project.
func (h *History) HoldsTranscript() bool {
	return slices.ContainsFunc(h.Files, func(f *history.File) bool {
		found := h.cache.current(f)
		return found != nil && len(found.Place) > 0
	})
}

// family has the session that started each subagent's own.
type family map[id]id

func (h *History) family() family {
	parents := family{}
	for _, f := range h.Files {
		if found := h.cache.current(f); found != nil {
			maps.Copy(parents, found.Parents)
		}
	}
	return parents
}

// root returns the user's session that a session is part of.
func (f family) root(session id) id {
	for range len(f) { // spoilt logs may form a circle
		parent, isSubagent := f[session]
		if !isSubagent {
			break
		}
		session = parent
	}
	return session
}

// sum counts each session and each call once, though forks and resumed sessions copy them.
func (h *History) sum(t Test, key string, family family) Result {
	r := Result{Samples: []Sample{}, test: t}
	sessions, firedSessions, seen := map[id]bool{}, map[id]bool{}, map[id]bool{}
	for _, f := range h.Files {
		found := h.cache.current(f)
		if found == nil || found.Trials[key] == nil {
			continue
		}
		trial := found.Trials[key]
		for _, session := range trial.Sessions {
			sessions[family.root(session)] = true
		}
		r.Calls += trial.Calls
		r.HasPrompts = r.HasPrompts || trial.Prompted
		for _, one := range trial.Hits {
			switch one.Session = family.root(one.Session); {
			case seen[one.Moment], one.Outcome == Started && firedSessions[one.Session]:
			case one.Outcome == checked:
				r.Checked++
			default:
				firedSessions[one.Session] = true
				r.count(located{one, f})
			}
			seen[one.Moment] = true
		}
	}
	r.Sessions, r.FiredSessions = len(sessions), len(firedSessions)
	r.conclude()
	return r
}

// located is a hit with the transcript that holds it.
type located struct {
	hit
	file *history.File
}

const maxSamples = 3

// Illustrate adds examples to a result of Run: the latest of each outcome, and then the latest of other sessions.
func (h *History) Illustrate(r *Result) {
	slices.SortFunc(r.hits, func(a, b located) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Moment, b.Moment)) })
	var chosen []located
	for _, isLike := range []func(a, b located) bool{
		func(a, b located) bool { return a.Outcome == b.Outcome },
		func(a, b located) bool { return a.Session == b.Session },
		func(a, b located) bool { return a.Moment == b.Moment },
	} {
		for _, one := range r.hits {
			if len(chosen) < maxSamples && !slices.ContainsFunc(chosen, func(other located) bool { return isLike(one, other) }) {
				chosen = append(chosen, one)
			}
		}
	}
	samples, wanted := map[id]*Sample{}, map[*history.File]bool{}
	for _, one := range chosen {
		samples[one.Moment], wanted[one.file] = &Sample{}, true
	}
	quiet := h.Options
	quiet.Progress = nil
	var filling sync.Mutex
	history.Visit(h.Files, quiet, func(f *history.File) bool { return !wanted[f] }, func(*history.File) history.Visitor {
		return newScanner([]Test{r.test}, h.Options.Aliases, func(moment id, describe func() Sample) {
			if sample := samples[moment]; sample != nil {
				filling.Lock()
				defer filling.Unlock()
				*sample = describe()
			}
		}).visitor(func() {})
	})
	for _, one := range chosen {
		if sample := samples[one.Moment]; sample.Trigger != "" { // or its file has changed meanwhile
			r.Samples = append(r.Samples, *sample)
		}
	}
}
