package skillgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/safety"
)

// Taught is a live skill that a person approved or wrote. In the digest its words replace the machine's.
type Taught struct {
	Lesson string // empty for a person's own note or project skill
	Line   string
	Global bool
	IsNote bool  // a lesson in a person's words, and no skill to load
	Said   int64 // when, if it came in a prompt
	// Triggered is true if it arrives by its own triggers. It then gets no line in the digest, and nor does its lesson.
	Triggered bool
	// Listed is true if hosts also get it in a list of the project's skills. Its line then takes no other's place.
	Listed bool
}

// Advice is what retro tells the agents of one project.
type Advice struct {
	Digest snapshot.Digest
	Hints  map[string]string // by signature; an empty hint hides the machine-wide one
	// Covers lists, for each entry of the digest, the signatures that it warns of.
	Covers map[string][]string
	// Unsolved lists the signatures whose cause is worth asking an agent for.
	Unsolved []string
}

// The digest spends its budget in this order.
const (
	tierSaid = iota // the person was promised these, and a fix that does not fit still has its hint
	tierFix
	tierNote
	tierRoutine
	tierWarning
	tierElsewhere // a machine-wide fix that this project has not met
	tierSlip
	tierListed
)

var kindOfTier = [...]string{tierSaid: "note", tierFix: "fix", tierNote: "note", tierRoutine: "routine", tierWarning: "fact", tierElsewhere: "fix", tierSlip: "fact", tierListed: "skill"}

type entry struct {
	tier   int
	kind   string // if it is not that of its tier
	score  float64
	line   func() string // most entries never fit, so they are worded late
	id     string
	covers []string
}

// Advise ranks what applies in a project. With scope Global it serves the projects that retro has not seen.
func (k *Knowledge) Advise(scope string, lessons Lessons, taught []Taught, policy Policy) Advice {
	a := adviser{Advice: Advice{Hints: map[string]string{}, Covers: map[string][]string{}}, policy: policy, project: k.Projects[scope], told: map[string]bool{}, awaited: map[string]bool{}}
	if a.project == nil {
		a.project = &Project{ID: scope}
	}
	var vouchedRoutines []string
	for _, t := range taught {
		a.taught(t)
		vouchedRoutines = append(vouchedRoutines, t.Lesson)
	}
	for _, l := range slices.Concat(lessons.ByProject[scope], lessons.Global) {
		if l.Routine == nil || !slices.ContainsFunc(vouchedRoutines, func(id string) bool { return SameLesson(id, l.ID) }) {
			a.lesson(l)
		}
	}
	a.warnings()
	a.Unsolved = a.unsolved()
	slices.SortFunc(a.entries, func(x, y entry) int {
		return cmp.Or(x.tier-y.tier, cmp.Compare(y.score, x.score), strings.Compare(x.id, y.id))
	})
	a.Digest.Title = words.Say(policy.Lang, "lesson.digest-title")
	length := 0
	for i, e := range a.entries {
		line := e.line()
		if _, listed := a.Covers[line]; !listed {
			a.Digest.Entries, a.Digest.Kinds = append(a.Digest.Entries, line), append(a.Digest.Kinds, cmp.Or(e.kind, kindOfTier[e.tier]))
			length += len([]rune(line))
		}
		if a.Covers[line] = append(a.Covers[line], e.covers...); length > settings.MaxPromptBudget {
			a.Digest.Unworded = len(a.entries) - i - 1
			break
		}
	}
	return a.Advice
}

type adviser struct {
	Advice
	policy  Policy
	project *Project
	entries []entry
	told    map[string]bool // signatures that are settled
	awaited map[string]bool // signatures whose fix waits for review
}

// likelihood estimates how likely the pitfall is to come up again: each session that hit it counts, the recent ones most.
func (a *adviser) likelihood(p *Pitfall) float64 {
	if p == nil {
		return 0
	}
	starts := a.project.Starts
	score := min(float64(p.Used), 10) / 5
	for _, hit := range p.Hits[max(len(p.Hits)-recentSessions, 0):] {
		score += 20 / float64(20+len(starts)-starts.Before(hit))
	}
	return score
}

func (a *adviser) taught(t Taught) {
	p := a.project.Pitfalls[t.Lesson]
	e := entry{tier: tierFix, score: a.likelihood(p), line: func() string { return t.Line }, id: t.Line, covers: []string{t.Lesson}}
	switch {
	case t.Lesson == "" && t.Said > 0:
		e.tier, e.score = tierSaid, float64(t.Said)
	case t.Lesson == "" && t.IsNote:
		e.tier = tierNote
	case t.Lesson == "" && t.Listed:
		e.tier = tierListed
	case t.Lesson == "":
		e.tier, e.kind = tierNote, "skill"
	case a.told[t.Lesson] || a.policy.Refused(t.Lesson, a.project.ID):
		return
	case IsRoutine(t.Lesson):
		e.tier = tierRoutine
	case p != nil && p.Healed():
		return
	default:
		a.told[t.Lesson], a.Hints[t.Lesson] = true, t.Line
		if p != nil && a.project.Stale(p.LastHit) {
			return
		}
		if p == nil && t.Global {
			e.tier = tierElsewhere
		}
	}
	if !t.Triggered {
		a.entries = append(a.entries, e)
	}
}

func (a *adviser) lesson(l *Lesson) {
	describe := func() string { return l.Description(a.policy.Lang) }
	if l.Routine != nil {
		if !l.Stale && !l.Held() {
			a.entries = append(a.entries, entry{tier: tierRoutine, score: float64(l.Count), line: describe, id: l.ID})
		}
		return
	}
	here := a.project.Pitfalls[l.ID]
	if a.told[l.ID] {
		return
	}
	healedHere := here != nil && here.Healed()
	settledHere := healedHere || a.policy.Refused(l.ID, a.project.ID)
	exceptedHere := l.Scope == Global && (settledHere || a.project.objection(l, a.policy) != safety.None)
	if a.otherSystem(l.OS()) || exceptedHere {
		a.told[l.ID], a.Hints[l.ID] = true, ""
		return
	}
	if l.Held() || a.awaited[l.ID] {
		a.awaited[l.ID], a.Hints[l.ID] = true, ""
		return
	}
	a.Hints[l.ID] = cmp.Or(a.Hints[l.ID], describe())
	if a.project.documents(l, a.policy) {
		a.told[l.ID] = true
		return
	}
	// Too rare in this project, it may still be told as a machine-wide lesson.
	if l.Count < a.policy.RepeatThreshold || l.Stale {
		return
	}
	e := entry{tier: tierFix, score: a.likelihood(here), line: describe, id: l.ID, covers: []string{l.ID}}
	if here == nil || a.project.Stale(here.LastHit) {
		e.tier, e.score = tierElsewhere, float64(l.Count)
	}
	a.told[l.ID], a.entries = true, append(a.entries, e)
}

func (a *adviser) otherSystem(os string) bool { return !skill.HoldsOn(os, a.policy.OS) }

// stillBites also asks that nothing else speaks for the pitfall.
func (a *adviser) stillBites(p *Pitfall) bool {
	return !a.told[p.Signature] && a.project.stillBites(p, a.policy)
}

// stillBites reports whether a pitfall recurs here, and nothing speaks against it.
func (p *Project) stillBites(pitfall *Pitfall, policy Policy) bool {
	if pitfall.Count < policy.RepeatThreshold || pitfall.Healed() || p.hasOutlived(pitfall) {
		return false
	}
	return skill.HoldsOn(pitfall.OS, policy.OS) && !policy.Refused(pitfall.Signature, p.ID)
}

// factLife is how long a bare fact outlasts the recent sessions, which in a busy project span only days.
// Nothing shows that a fact is heeded, as the use of a fix does, so one that works is never met again.
const factLife = 90 * 24 * time.Hour

func (p *Project) hasOutlived(pitfall *Pitfall) bool {
	hasFixToUse := pitfall.Fix() != nil && !pitfall.Held()
	return hasFixToUse && p.Stale(pitfall.LastHit) || p.isLongPast(pitfall.LastHit)
}

// isLongPast reports whether a time lies before both the recent sessions and factLife.
func (p *Project) isLongPast(last int64) bool {
	return p.Stale(last) && p.Starts[len(p.Starts)-1]-last > factLife.Milliseconds()
}

// warnings adds the bare facts of recurring pitfalls that have no fix to tell: lint rules in one line, and only the commonest slip.
func (a *adviser) warnings() {
	var facts, lints, slips []*Pitfall
	for _, p := range a.project.Pitfalls {
		if !a.stillBites(p) || !p.CanBeTold() || a.project.disproves(p) || a.project.documentsFact(p, a.policy) {
			continue
		}
		switch class := p.Kind().Class; {
		case class == classify.Slip:
			slips = append(slips, p)
		case class != classify.Lesson || p.awaitsReview():
		case p.Problem == classify.LintRule && p.Subject != "":
			lints = append(lints, p)
		default:
			facts = append(facts, p)
		}
	}
	for _, p := range facts {
		if !slices.ContainsFunc(facts, p.onlyWraps) {
			a.warning(p)
		}
	}
	if len(slips) > 0 {
		commonest := slices.MinFunc(slips, func(x, y *Pitfall) int {
			return cmp.Or(y.Sessions-x.Sessions, strings.Compare(x.Signature, y.Signature))
		})
		a.entries = append(a.entries, entry{tier: tierSlip, line: func() string { return commonest.Warning(a.policy.Lang) }})
	}
	if len(lints) > 0 {
		a.lintRules(lints)
	}
}

// onlyWraps reports whether the pitfall is the other one, met through a wrapper.
func (p *Pitfall) onlyWraps(other *Pitfall) bool {
	return p.Problem == other.Problem && p.Subject == other.Subject && strings.HasSuffix(p.Head, " "+other.Head)
}

func (a *adviser) warning(p *Pitfall) {
	lang := a.policy.Lang
	e := entry{tier: tierWarning, score: a.likelihood(p), line: func() string { return p.Warning(lang) }, id: p.Signature, covers: []string{p.Signature}}
	if p.Problem == classify.Unformatted {
		if formatter := a.project.Formatter(a.policy); formatter != "" {
			e.line = func() string { return words.Say(lang, "lesson.formatter", p.Warning(lang), text.Code(formatter)) }
		}
	}
	a.entries = append(a.entries, e)
}

const maxLintRules = 24

func (a *adviser) lintRules(lints []*Pitfall) {
	slices.SortFunc(lints, func(x, y *Pitfall) int {
		return cmp.Or(cmp.Compare(a.likelihood(y), a.likelihood(x)), strings.Compare(x.Subject, y.Subject))
	})
	e, rules := entry{tier: tierWarning, id: "lint"}, []string(nil)
	for _, p := range lints[:min(len(lints), maxLintRules)] {
		e.score, e.covers, rules = e.score+a.likelihood(p), append(e.covers, p.Signature), append(rules, p.Subject)
	}
	slices.Sort(rules)
	e.line = func() string {
		return words.Say(a.policy.Lang, "lesson.lint-rules", strings.Join(rules, ", "))
	}
	a.entries = append(a.entries, e)
}

// Warns reports the signatures whose cause or remedy the digest names within a budget.
func (a Advice) Warns(budget int) map[string]bool {
	warned := map[string]bool{}
	for i, fits := range a.Digest.Fits(budget) {
		if !fits {
			continue
		}
		for _, signature := range a.Covers[a.Digest.Entries[i]] {
			warned[signature] = true
		}
	}
	return warned
}

// HintLines renders the hints as the snapshot stores them.
func (a Advice) HintLines() []byte {
	var out []byte
	for _, signature := range slices.Sorted(maps.Keys(a.Hints)) {
		out = append(out, signature+"\t"+text.OneLine(a.Hints[signature])+"\n"...)
	}
	return out
}
