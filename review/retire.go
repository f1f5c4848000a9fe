package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/review/store"
)

// healedAt returns when the skill's pitfall was last seen to work by itself, if it no longer bites anywhere.
func (r *reconciler) healedAt(sk *store.Skill) (at int64, healed bool) {
	pitfalls := r.Pitfalls(sk.Lesson, sk.Scope)
	for _, p := range pitfalls {
		if !p.Healed() {
			return 0, false
		}
		at = max(at, p.Worked[len(p.Worked)-1])
	}
	return at, len(pitfalls) > 0
}

func (r *reconciler) retireIfDone(sk *store.Skill) {
	if sk.Lesson == "" || r.stillWanted(sk.Name) || r.recalled[sk.Name] {
		return
	}
	at, healed := r.healedAt(sk)
	switch {
	case sk.Automatic() && healed:
		r.do(Action{Verb: Retire, Skill: sk.Name, Reason: reasonHealed})
	case sk.Automatic():
		r.do(Action{Verb: Retire, Skill: sk.Name, Reason: reasonSuperseded})
	case healed && r.Settings.AutoDraft && (sk.Reviewed() || sk.Untouched()):
		r.offerRetirement(sk, at)
	}
}

func (r *reconciler) offerRetirement(sk *store.Skill, healedAt int64) {
	p := &store.Proposal{Name: sk.Name, Kind: store.Retirement, Origin: store.Machine, Lesson: sk.Lesson, Scope: sk.Scope, Basis: fmt.Sprint(healedAt), Why: whyHealed}
	if r.declined[p.Key()] {
		return
	}
	r.wanted[sk.Name] = true
	old := r.Waiting(sk.Name)
	if givesWay := old != nil && old.Automatic() && old.Kind != store.Retirement; old == nil || givesWay {
		r.do(Action{Verb: Propose, Proposal: p})
	}
}

// applyCap retires the automatic skills that have gone longest without a hit.
func (r *reconciler) applyCap() {
	limit := r.Settings.MaxAutoSkills
	if limit == 0 || len(r.lastHit) <= limit {
		return
	}
	for name := range r.lastHit {
		if use := r.Knowledge().Uses[name]; use != nil {
			r.lastHit[name] = max(r.lastHit[name], use.Last)
		}
	}
	names := slices.SortedFunc(maps.Keys(r.lastHit), func(a, b string) int {
		return cmp.Or(cmp.Compare(r.lastHit[a], r.lastHit[b]), strings.Compare(a, b))
	})
	for _, name := range names[:len(names)-limit] {
		r.do(Action{Verb: Retire, Skill: name, Reason: reasonCapped, CappedAfter: r.lastHit[name]})
	}
}
