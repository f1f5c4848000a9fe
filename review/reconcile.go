package review

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
	"github.com/retro/retro/skillgen/safety"
)

// Verb is what the machine does with one of its own skills or proposals.
type Verb string

// The verbs.
const (
	Propose  Verb = "propose"
	Promote  Verb = "promote"
	Withdraw Verb = "withdraw"
	Retire   Verb = "retire"
)

// Action is one thing for the machine to do.
type Action struct {
	Verb     Verb
	Proposal *store.Proposal
	Content  []byte // the proposal's SKILL.md, if it is new

	Skill       string // to retire
	Reason      string
	CappedAfter int64
}

func (a Action) changesMain() bool { return a.Verb == Promote || a.Verb == Retire }

// newEvidence holds every change to what a person stands behind.
const newEvidence safety.Hold = "new evidence for a skill that a person approved or edited"

// Why the machine retires a skill, or proposes to.
const (
	whyHealed = "the command has worked without the fix in two later turns"

	reasonHealed     = "The command now works without it."
	reasonSuperseded = "The evidence now points elsewhere."
	reasonHeld       = "Its fix must now wait for review."
	reasonCapped     = "It has gone longest without a hit, and maxAutoSkills was reached."
)

// Reconcile returns what would make the machine's own skills and proposals match the lessons, machine-wide
// and in the projects that changed. It keeps no state, so the outcome depends on neither batches nor kills.
func Reconcile(v *View, lessons skillgen.Lessons, changed store.Changes) []Action {
	r := newReconciler(v)
	covered := map[store.Scoped]bool{} // the project lessons that a machine-wide skill stands for
	for _, l := range lessons.Global {
		if r.keep(l) || r.create(l) {
			for _, project := range l.Projects {
				covered[store.Scoped{Lesson: l.ID, Scope: project}] = true
			}
		}
	}
	for _, project := range slices.Sorted(maps.Keys(lessons.ByProject)) {
		if !changed.In(project) {
			continue
		}
		for _, l := range lessons.ByProject[project] {
			if !r.keep(l) && !covered[store.Scoped{Lesson: l.ID, Scope: project}] {
				r.create(l)
			}
		}
	}
	looked := func(scope string) bool { return scope == skillgen.Global || changed.In(v.Resolve(scope)) }
	for _, sk := range v.LiveSkills() {
		if looked(sk.Scope) {
			r.retireIfDone(sk)
		}
	}
	for _, p := range v.Queue() {
		if isWanted := p.Asked || r.wanted[p.Name]; p.Automatic() && p.Kind != store.Alias && looked(p.Scope) && !isWanted {
			r.do(Action{Verb: Withdraw, Proposal: p})
		}
	}
	if changed.Everywhere {
		r.applyCap()
	}
	return r.actions
}

type reconciler struct {
	*View
	actions []Action

	holders  map[string][]holder          // by LessonKey, with the skills that the actions promote
	promoted []*store.Skill               // what the duplicate check needs of those
	drafted  map[string][]*store.Proposal // by LessonKey
	declined map[string]bool              // by Proposal.Key
	lastHit  map[string]int64             // of each automatic skill that is still wanted
	wanted   map[string]bool              // proposals
	recalled map[string]bool              // automatic skills that go back to review
	room     int                          // how many more automatic skills the cap allows
}

// holder is a live skill that teaches a lesson.
type holder struct {
	name, lesson     string
	scope, learnedIn string
	basis, says      string
	automatic        bool
	asWritten        bool
}

// isCurrent reports whether the skill says what the lesson does. Older history that arrives late may reword a fix.
func (h holder) isCurrent(l *skillgen.Lesson) bool {
	sameWords := h.says == "" || h.says == (&store.Proposal{Commands: l.Commands()}).Says()
	return h.basis == l.Basis() && sameWords
}

func newReconciler(v *View) *reconciler {
	r := &reconciler{
		View: v, holders: map[string][]holder{}, drafted: map[string][]*store.Proposal{}, declined: v.Declined(),
		lastHit: map[string]int64{}, wanted: map[string]bool{}, recalled: map[string]bool{}, room: cmp.Or(v.Settings.MaxAutoSkills, math.MaxInt) - countAutomatic(v.View),
	}
	for _, sk := range v.LiveSkills() {
		if lesson := sk.Teaches(); lesson != "" {
			h := holder{
				name: sk.Name, lesson: lesson, scope: v.Resolve(sk.Scope), learnedIn: v.Resolve(sk.Learned.Scope),
				basis: sk.Learned.Basis, says: sk.Learned.Says, automatic: sk.Automatic(), asWritten: sk.AsWritten(),
			}
			r.holders[store.LessonKey(lesson)] = append(r.holders[store.LessonKey(lesson)], h)
		}
	}
	for _, p := range v.Queue() {
		r.drafted[store.LessonKey(p.Lesson)] = append(r.drafted[store.LessonKey(p.Lesson)], p)
	}
	return r
}

func (r *reconciler) do(a Action) { r.actions = append(r.actions, a) }

func (r *reconciler) stillWanted(name string) bool {
	_, wanted := r.lastHit[name]
	return wanted
}

// reaches reports whether a skill for the same lesson also stands for it in l's scope.
func (r *reconciler) reaches(h holder, l *skillgen.Lesson) bool {
	switch {
	case h.scope == l.Scope:
		return true
	case !h.automatic: // a person put it where it is
		return h.scope == skillgen.Global || l.Scope == skillgen.Global || h.learnedIn == l.Scope
	}
	teachesThisFix := skillgen.RestsOn(h.basis, l.Fix)
	return h.scope == skillgen.Global && teachesThisFix && r.stillWanted(h.name)
}

// holderOf prefers a skill that a person stands behind, and then a machine-wide one.
func (r *reconciler) holderOf(l *skillgen.Lesson) (best holder, found bool) {
	for _, h := range r.holders[store.LessonKey(l.ID)] {
		if !skillgen.SameLesson(h.lesson, l.ID) || !r.reaches(h, l) {
			continue
		}
		outranks := best.automatic && (!h.automatic || h.scope == skillgen.Global)
		if !found || outranks {
			best, found = h, true
		}
	}
	return best, found
}

// ready reports whether a lesson has recurred enough for a skill. One that is live already goes back to review in any case.
func (r *reconciler) ready(l *skillgen.Lesson) bool {
	_, isLive := r.holderOf(l)
	return l.Recurs(r.Settings.RepeatThreshold) || (isLive && l.Count >= r.Settings.RepeatThreshold)
}

// keep reports whether a live skill stands for the lesson in all of its scope, and marks that skill as wanted.
func (r *reconciler) keep(l *skillgen.Lesson) bool {
	h, found := r.holderOf(l)
	switch {
	case !found:
		return false
	case !h.automatic:
		r.offerEdit(h, l)
		return h.scope == skillgen.Global || l.Scope != skillgen.Global
	case l.Held() && h.scope == l.Scope: // it goes back to review
		return false
	case h.isCurrent(l) || h.scope != l.Scope:
		r.lastHit[h.name] = max(r.lastHit[h.name], l.LastHit)
		return true
	}
	return false
}

// offerEdit proposes new evidence, which never overwrites what a person stands behind.
func (r *reconciler) offerEdit(h holder, l *skillgen.Lesson) {
	isNews := r.ready(l) && h.basis != "" && h.basis != l.Basis() && !r.settledUnderFormerID(h, l)
	widens := l.Scope == skillgen.Global && h.scope != skillgen.Global && h.asWritten
	if concernsIt := widens || h.learnedIn == l.Scope; !isNews || !concernsIt {
		return
	}
	written := *l
	if !widens {
		written.Scope = r.Skill(h.name).Scope
	}
	r.offer(&written, &store.Proposal{Name: h.name, Kind: store.Edit, Scope: l.Scope, Basis: l.Basis()}, newEvidence)
}

// create offers a skill for the lesson, and reports whether one now stands for it.
func (r *reconciler) create(l *skillgen.Lesson) bool {
	h, found := r.holderOf(l)
	if isPersons := found && !h.automatic; isPersons || !r.ready(l) {
		return false
	}
	p := &store.Proposal{Name: r.nameFor(l), Kind: store.NewSkill, Scope: l.Scope, Basis: l.Basis()}
	old := r.Skill(p.Name)
	if old.Live() && l.Held() {
		r.do(Action{Verb: Retire, Skill: p.Name, Reason: reasonHeld})
		r.recalled[p.Name] = true
	} else if old.Live() {
		p.Kind = store.Edit
	} else if cappedAndUnmet := old.CappedAfter >= l.LastHit; cappedAndUnmet && r.room <= 0 {
		return true
	}
	hold := l.Hold()
	if l.Stale {
		hold = cmp.Or(hold, safety.Stale)
	}
	return r.offer(l, p, hold)
}

// offer proposes p unless it waits already, and promotes it if nothing holds it back.
// It reports whether the lesson now has a skill or a proposal.
func (r *reconciler) offer(l *skillgen.Lesson, p *store.Proposal, hold safety.Hold) bool {
	p.Origin, p.Lesson, p.Commands, p.Why = store.Machine, l.ID, l.Commands(), string(hold)
	if l.Fix != nil && l.Fix.Values != "" { // for the reviewer alone: the skill teaches none of them
		p.SetReason(words.Of("review.worked-with-values", l.Fix.Values))
	}
	waiting := r.Waiting(p.Name)
	someoneElsesWaits := waiting != nil && !waiting.Automatic()
	if r.declined[p.Key()] || someoneElsesWaits {
		return waiting != nil
	}
	mayPromote := r.Settings.AutoPromote && hold == safety.None
	offered := p
	var undrafted []byte // the content, where drafts does not get it
	switch {
	case standsFor(waiting, p):
		offered = waiting
	case r.Settings.AutoDraft:
		r.do(Action{Verb: Propose, Proposal: p, Content: r.write(l, p)})
	case mayPromote:
		undrafted = r.write(l, p)
		if waiting != nil {
			r.do(Action{Verb: Withdraw, Proposal: waiting})
		}
	default:
		return false
	}
	r.wanted[p.Name] = true
	if mayPromote && !offered.Blocked {
		r.promote(l, offered, undrafted)
	}
	return true
}

// standsFor reports whether the waiting proposal, if there is one, teaches what p does and waits for the same reason.
func standsFor(waiting, p *store.Proposal) bool {
	if waiting == nil || waiting.Key() != p.Key() {
		return false
	}
	saysTheSame := waiting.Says() == "" || waiting.Says() == p.Says()
	return saysTheSame && (waiting.Why == p.Why || waiting.Blocked)
}

// write returns the lesson's SKILL.md, and marks p as blocked if that fails a check.
func (r *reconciler) write(l *skillgen.Lesson, p *store.Proposal) []byte {
	content := l.Skill(p.Name, r.Settings.Lang())
	results := r.checkFolder(p, skill.Folder{skill.MainFile: {Data: content}}, r.promoted)
	if at := slices.IndexFunc(results, func(c check.Result) bool { return !c.Passed }); at >= 0 {
		if p.Blocked = true; p.Why == "" {
			p.SetReason(words.Labelled(words.Term("sheet.check", results[at].Name), results[at].Detail))
		}
	}
	return content
}

func (r *reconciler) promote(l *skillgen.Lesson, p *store.Proposal, content []byte) {
	if !r.Skill(p.Name).Live() {
		r.room--
	}
	r.do(Action{Verb: Promote, Proposal: p, Content: content})
	r.lastHit[p.Name] = l.LastHit
	key := store.LessonKey(l.ID)
	others := slices.DeleteFunc(r.holders[key], func(h holder) bool { return h.name == p.Name })
	r.holders[key] = append(others, holder{name: p.Name, lesson: l.ID, scope: l.Scope, learnedIn: l.Scope, basis: p.Basis, automatic: true, asWritten: true})
	r.promoted = append(r.promoted, &store.Skill{Name: p.Name, Lesson: l.ID, Scope: l.Scope, Record: store.Record{Learned: store.Learned{Says: p.Says()}}})
}
