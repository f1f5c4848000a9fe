package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/skillgen"
)

// reconciler makes the machine's own skills and proposals match the lessons.
// It keeps no state between runs, so the outcome does not depend on batches or on kills.
type reconciler struct {
	*Store
	holders  map[string][]*Skill // live skills by lessonKey
	drafted  map[string][]*Proposal
	declined map[string]bool  // by Proposal.key
	lastHit  map[string]int64 // of each automatic skill that is still wanted
	wanted   map[string]bool  // proposals
	room     int              // how many more automatic skills the cap allows
}

func (s *Store) reconcile(lessons skillgen.Lessons) {
	defer s.ActAs(s.by)
	s.ActAs(Machine)
	r := reconciler{Store: s, holders: map[string][]*Skill{}, drafted: map[string][]*Proposal{}, declined: s.declined(), lastHit: map[string]int64{}, wanted: map[string]bool{}}
	r.room = cmp.Or(s.Settings.MaxAutoSkills, len(s.Skills)+1<<20)
	live := s.Live()
	for _, sk := range live {
		if lesson := cmp.Or(sk.Lesson, sk.Learned); lesson != "" {
			r.holders[lessonKey(lesson)] = append(r.holders[lessonKey(lesson)], sk)
		}
		if sk.Automatic() {
			r.room--
		}
	}
	for _, p := range s.Waiting() {
		r.drafted[lessonKey(p.Lesson)] = append(r.drafted[lessonKey(p.Lesson)], p)
	}
	widened := map[[2]string]bool{}
	for _, l := range lessons.Global {
		if r.teach(l, true) {
			for _, id := range l.Projects {
				widened[[2]string{l.ID, id}] = true
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(lessons.ByProject)) {
		for _, l := range lessons.ByProject[id] {
			r.teach(l, !widened[[2]string{l.ID, id}])
		}
	}
	for _, sk := range live {
		r.retireIfDone(sk)
	}
	for _, p := range s.Waiting() {
		if p.Origin == Machine && !p.Edited && !r.wanted[p.Name] {
			s.withdraw(p, "Withdraw")
		}
	}
	r.applyCap()
}

func (s *Store) declined() map[string]bool {
	declined := map[string]bool{}
	for _, d := range s.Decisions {
		if d.Proposal != nil {
			declined[d.Proposal.key()] = true
		}
	}
	return declined
}

// holder returns the live skill that already teaches l, preferring one that a person stands behind.
func (r *reconciler) holder(l *skillgen.Lesson) (found *Skill) {
	for _, sk := range r.holders[lessonKey(l.ID)] {
		scope := r.Resolve(sk.Scope)
		applies := scope == l.Scope || !sk.Automatic() && (scope == skillgen.Global || l.Scope == skillgen.Global || r.Resolve(sk.LearnedIn) == l.Scope) ||
			scope == skillgen.Global && l.Fix != nil && strings.HasPrefix(sk.Basis, l.Fix.Key) && r.lastHit[sk.Name] != 0
		if applies && sk.Live() && skillgen.SameLesson(cmp.Or(sk.Lesson, sk.Learned), l.ID) && (found == nil || found.Automatic() && (!sk.Automatic() || scope == skillgen.Global)) {
			found = sk
		}
	}
	return found
}

// teach keeps, proposes or promotes the skill for l, and reports whether one skill now stands for it.
func (r *reconciler) teach(l *skillgen.Lesson, mayCreate bool) bool {
	holder, basis := r.holder(l), l.Basis()
	ready := l.Routine != nil || l.Count >= r.Settings.RepeatThreshold
	switch {
	case holder == nil:
	case holder.Automatic() && (holder.Basis == basis || holder.Scope == skillgen.Global && l.Scope != skillgen.Global):
		r.lastHit[holder.Name] = max(r.lastHit[holder.Name], l.LastHit, 1)
		return true
	case !holder.Automatic():
		// New evidence never overwrites what a person stands behind.
		widens := l.Scope == skillgen.Global && holder.Scope != l.Scope && holder.Tree == holder.Written
		if ready && holder.Basis != "" && holder.Basis != basis && (widens || r.Resolve(holder.LearnedIn) == l.Scope) {
			rescoped := *l
			if !widens {
				rescoped.Scope = holder.Scope
			}
			r.offer(&rescoped, &Proposal{Name: holder.Name, Kind: Edit, Scope: l.Scope, Basis: basis, Why: "new evidence for a skill that a person approved or edited"})
		}
		return holder.Scope == skillgen.Global
	}
	if !ready || !mayCreate {
		return false
	}
	p := &Proposal{Name: r.nameFor(l), Kind: NewSkill, Scope: l.Scope, Basis: basis, Why: l.Hold()}
	old := r.skillNamed(p.Name)
	if old.Live() {
		p.Kind = Edit
	} else if old.CappedAfter >= l.LastHit && r.room <= 0 {
		return true
	}
	if l.Stale {
		p.Why = cmp.Or(p.Why, "the project has not met it in its last 50 sessions")
	}
	return r.offer(l, p)
}

// nameFor returns the lesson's own name if it is free, else that name with a stable suffix.
func (r *reconciler) nameFor(l *skillgen.Lesson) string {
	for _, p := range r.drafted[lessonKey(l.ID)] {
		if (p.Edited || p.Origin == Machine && p.Basis == l.Basis()) && r.Resolve(p.Scope) == l.Scope && skillgen.SameLesson(p.Lesson, l.ID) {
			return p.Name
		}
	}
	return r.freeName(l, func(name string) bool { return r.wanted[name] || r.lastHit[name] != 0 })
}

func (s *Store) freeName(l *skillgen.Lesson, taken func(string) bool) string {
	mine := func(lesson, scope string) bool {
		return skillgen.SameLesson(lesson, l.ID) && (s.Resolve(scope) == l.Scope || l.Scope == skillgen.Global || scope == skillgen.Global)
	}
	name := l.Name()
	for n := 0; ; n++ {
		sk, p := s.Skills[name], s.waiting(name)
		_, stray := s.Strays[name]
		if !taken(name) && !stray && (p == nil || p.Origin == Machine && !p.Edited && mine(p.Lesson, p.Scope)) &&
			(sk == nil || (sk.Automatic() || !sk.Live() && !sk.Hidden && sk.Synced.IsZero()) && mine(sk.Learned, sk.LearnedIn)) {
			return name
		}
		name = skill.WithSuffix(l.Name(), l.ID, l.Scope, fmt.Sprint(n))
	}
}

// offer opens p for l unless it waits already, and merges it if nothing holds it back.
func (r *reconciler) offer(l *skillgen.Lesson, p *Proposal) bool {
	p.Origin, p.Lesson = Machine, l.ID
	old := r.waiting(p.Name)
	if r.declined[p.key()] || old != nil && (old.Origin != Machine || old.Edited) {
		return old != nil
	}
	mayMerge := r.Settings.AutoPromote && p.Why == ""
	switch {
	case old != nil && old.Basis == p.Basis && old.Kind == p.Kind && (old.Why == p.Why || old.Blocked):
		p = old
	case r.Settings.AutoDraft || mayMerge:
		p.Tree = r.git.PutFolder(skill.Folder{skill.MainFile: {Data: l.Skill(p.Name, r.Settings.Lang())}})
		if failed := firstFailure(r.Checks(p)); failed != nil {
			p.Blocked, p.Why = true, cmp.Or(p.Why, failed.Name+": "+failed.Detail)
		}
		if r.Settings.AutoDraft {
			r.propose(p)
		}
	default:
		return false
	}
	r.wanted[p.Name] = true
	if mayMerge && !p.Blocked {
		if !r.Skills[p.Name].Live() {
			r.room--
		}
		r.merge(p, false)
		r.lastHit[p.Name] = max(l.LastHit, 1)
		if sk := r.Skills[p.Name]; !slices.Contains(r.holders[lessonKey(l.ID)], sk) {
			r.holders[lessonKey(l.ID)] = append(r.holders[lessonKey(l.ID)], sk)
		}
	}
	return true
}

// healedAt returns when the skill's pitfall was last seen to work by itself, or 0 if it still bites anywhere.
func (r *reconciler) healedAt(sk *Skill) (at int64) {
	for _, p := range r.Pitfalls(sk.Lesson, sk.Scope) {
		if !p.Healed() {
			return 0
		}
		at = max(at, p.Worked[len(p.Worked)-1])
	}
	return at
}

const healed = "The command now works without it."

func (r *reconciler) retireIfDone(sk *Skill) {
	switch {
	case sk.Automatic() && r.lastHit[sk.Name] == 0 && r.healedAt(sk) != 0:
		r.remove(sk, retiring, healed, sk.Record)
	case sk.Automatic() && r.lastHit[sk.Name] == 0:
		r.remove(sk, retiring, "The evidence now points elsewhere.", sk.Record)
	case sk.Lesson != "" && !sk.Automatic() && (sk.Reviewed() || sk.Untouched()) && r.Settings.AutoDraft && r.healedAt(sk) != 0:
		p := &Proposal{Name: sk.Name, Kind: Retirement, Origin: Machine, Lesson: sk.Lesson, Scope: sk.Scope, Basis: fmt.Sprint(r.healedAt(sk)), Why: "the command has worked without the fix in two later turns"}
		old := r.waiting(sk.Name)
		if r.wanted[sk.Name] = !r.declined[p.key()]; r.wanted[sk.Name] && (old == nil || old.Origin == Machine && !old.Edited && old.Kind != Retirement) {
			r.propose(p)
		}
	}
}

// applyCap retires the automatic skills that have gone longest without a hit.
func (r *reconciler) applyCap() {
	limit := r.Settings.MaxAutoSkills
	if limit == 0 || len(r.lastHit) <= limit {
		return
	}
	for name := range r.lastHit {
		if use := r.Knowledge.Uses[name]; use != nil {
			r.lastHit[name] = max(r.lastHit[name], use.Last)
		}
	}
	names := slices.SortedFunc(maps.Keys(r.lastHit), func(a, b string) int { return cmp.Or(cmp.Compare(r.lastHit[a], r.lastHit[b]), strings.Compare(a, b)) })
	for _, name := range names[:len(names)-limit] {
		record := r.Skills[name].Record
		record.CappedAfter = r.lastHit[name]
		r.remove(r.Skills[name], retiring, "It has gone longest without a hit, and maxAutoSkills was reached.", record)
	}
}

// Pitfalls returns a signature's pitfalls within a scope, most frequent first.
func (s *Store) Pitfalls(signature, scope string) (found []*skillgen.Pitfall) {
	for _, project := range s.Knowledge.Within(s.Resolve(scope)) {
		if p := project.Pitfalls[signature]; p != nil {
			found = append(found, p)
		}
	}
	slices.SortFunc(found, func(a, b *skillgen.Pitfall) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Project, b.Project))
	})
	return found
}
