package app

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// parseTriggers reads the triggers that a front was given.
func parseTriggers(when []string, then string) (trigger.Spec, error) {
	if slices.ContainsFunc(when, func(line string) bool { return strings.TrimSpace(line) == "" }) {
		return trigger.Spec{}, words.Error("app.trigger-empty-example-run")
	}
	all := strings.Join(when, "\n")
	if len(redact.Find(all)) > 0 { // masked, it would never fire
		return trigger.Spec{}, words.Error("app.trigger-holds-what-looks")
	}
	return trigger.Parse(all, then)
}

// parseCaptured is parseTriggers for a lesson that is written on this machine, whose disk shows a path that no trigger can reach.
func (a App) parseCaptured(when []string, then, projectName string) (trigger.Spec, error) {
	spec, err := parseTriggers(when, then)
	for _, t := range spec.When {
		if a.isOutsideProjects(t.Glob(), projectName) {
			return trigger.Spec{}, words.Error("app.trigger-outside-projects", t.String())
		}
	}
	return spec, err
}

// isOutsideProjects reports whether a glob plainly is a full path, and lies in no checkout and not in the named project.
// A leading slash may as well mean a project's top, as in /bin/**.
func (a App) isOutsideProjects(glob, projectName string) bool {
	names := strings.Split(glob, "/")
	if isFullPath := len(names) > 2 && names[0] == "" && names[2] != "" && files.Exists(strings.Join(names[:3], "/")); !isFullPath {
		return false
	}
	own := project.Named(projectName, a.Dir).Dir
	isInNamed := projectName != "" && own != "" && strings.HasPrefix(glob, own+"/")
	if mayMeanTop := own != "" && files.Exists(path.Join(own, names[1])); isInNamed || mayMeanTop {
		return false
	}
	for dir := path.Dir(glob); dir != path.Dir(dir); dir = path.Dir(dir) {
		if files.Exists(dir + "/.git") {
			return false
		}
	}
	return true
}

// withKeptAction lets a live skill pause or block on its new triggers too, unless an action was given with them.
func withKeptAction(spec trigger.Spec, given string, sk *store.Skill) trigger.Spec {
	canDeny := spec.Has(trigger.Run) || spec.Has(trigger.Edit)
	if given == "" && canDeny && sk.Live() {
		spec.Then = cmp.Or(sk.Triggers().Then, spec.Then)
	}
	return spec
}

// Retrigger saves other triggers, or none, as a person's edit of a proposal or a live skill.
func (a App) Retrigger(name, token string, when []string, then string) (Review, error) {
	spec, err := parseTriggers(when, then)
	if err != nil {
		return Review{}, err
	}
	content, err := read(a, func(v *review.View) ([]byte, error) {
		p, err := v.Reviewable(name)
		if err != nil {
			return nil, err
		}
		return v.MainText(p.Tree), nil
	})
	if err != nil {
		return Review{}, err
	}
	doc, err := skill.Parse(content)
	if err != nil {
		return Review{}, words.Error("app.no-front-matter-could", name, err)
	}
	doc.DropTriggers()
	if err := doc.SetTriggers(spec); err != nil {
		return Review{}, err
	}
	return a.Rewrite(name, token, map[string]string{skill.MainFile: string(doc.Bytes())})
}

// Triggers is when a skill applies, and what happens then.
type Triggers struct {
	When []string       `json:"when"`
	Then trigger.Action `json:"then"`

	spec trigger.Spec
}

func triggersOf(spec trigger.Spec) Triggers {
	return Triggers{When: spec.Lines(), Then: cmp.Or(spec.Then, trigger.Tell), spec: spec}
}

// Summary is the triggers in one line, and empty if there are none.
func (t Triggers) Summary() words.Text {
	if len(t.When) == 0 {
		return words.Text{}
	}
	when := strings.Join(t.When, " | ")
	if t.spec.Has(trigger.Run) || t.spec.Has(trigger.Edit) { // the action is about no other kind
		return words.Of("app.when-then", when, t.Then)
	}
	return words.Of("app.when", when)
}

// Explained says what each trigger does.
func (t Triggers) Explained(words words.Speaker) (lines []string) {
	if t.spec.Has(trigger.Start) {
		lines = append(lines, words.Say("sheet.does.start"))
	}
	for _, rule := range t.spec.Rules("") {
		lines = append(lines, explain(words, rule))
	}
	return lines
}

func explain(words words.Speaker, rule trigger.Rule) string {
	switch {
	case rule.Kind == trigger.Finish:
		return words.Say("sheet.does.finish", rule.String())
	case rule.Then == trigger.Pause:
		return words.Say("sheet.does.pause", rule.String())
	case rule.Then == trigger.Block:
		return words.Say("sheet.does.block", rule.String())
	}
	return words.Say("sheet.does.tell", rule.String())
}

// ChecklistTriggers is the triggers of one checklist.
type ChecklistTriggers struct {
	File string `json:"file"`
	Triggers
}

func checklistTriggersIn(v *review.View, p *store.Proposal) (all []ChecklistTriggers) {
	if p.Name != checklist.Name {
		return nil
	}
	triggered := check.Triggered(p.Name, v.FolderIfStored(p.Tree))
	for _, file := range slices.Sorted(maps.Keys(triggered)) {
		all = append(all, ChecklistTriggers{file, triggersOf(triggered[file].Spec)})
	}
	return all
}

// Activity is what a skill's triggers did in the sessions that retro remembers.
type Activity struct {
	hooks.Tally
	// Idle is true if it has neither fired nor been used in its project's last idleSessions sessions.
	Idle bool `json:"idle,omitempty"`

	unapproved *unapproved
}

const idleSessions = 50

// Summary is the activity in one line, and empty if there is nothing to tell.
func (a Activity) Summary() words.Text {
	var parts []words.Text
	if a.Idle {
		parts = append(parts, words.Of("app.neither-fired-nor-used", idleSessions))
	}
	if a.Fired > 0 {
		parts = append(parts, words.Of("app.fired", words.Count(a.Fired, "time")))
	}
	if a.Denied > 0 {
		parts = append(parts, words.Of("app.denied-changed-repeated", words.Count(a.Denied, "call"), a.Changed, a.Repeated))
	}
	if a.SentBack > 0 {
		parts = append(parts, words.Of("app.sent-back-then-passed", words.Count(a.SentBack, "time"), a.Checked))
	}
	if a.Cut > 0 {
		parts = append(parts, words.Of("app.did-not-fit", words.Count(a.Cut, "time")))
	}
	return words.Clauses(parts...)
}

// Fired is what one skill's or checklist's triggers did in the sessions of an audit.
type Fired struct {
	Name string
	Activity
}

// FiredIn sums an audit up for each skill, in the order of their names, and then lists the idle ones.
func (a App) FiredIn(rows []AuditRow) (fired []Fired, err error) {
	sums := map[string]hooks.Tally{}
	for _, row := range rows {
		for name, tally := range row.Skills {
			tally.Add(sums[name])
			sums[name] = tally
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		fired = append(fired, Fired{name, Activity{Tally: sums[name]}})
	}
	skills, _, err := a.Skills("")
	for _, sk := range skills {
		if _, hasFired := sums[sk.Name]; sk.Idle && !hasFired {
			fired = append(fired, Fired{sk.Name, Activity{Idle: true}})
		}
	}
	return fired, err
}

// sessions is the live sessions that retro remembers. They are read only if a skill has triggers.
type sessions struct {
	view *review.View
	read func() *firings
}

// firings is what the states of sessions say of triggers.
type firings struct {
	tallies   map[string]hooks.Tally // by rule
	lastFired map[string]int64       // or was obeyed, by rule
	ends      map[string][]int64     // when the sessions in each scope were last seen, latest first
}

func recentSessions(v *review.View) sessions {
	return sessions{v, sync.OnceValue(func() *firings {
		f := &firings{map[string]hooks.Tally{}, map[string]int64{}, map[string][]int64{}}
		for _, s := range hooks.States(v.Root) {
			for _, scope := range []string{snapshot.Global, v.Resolve(s.Project.ID)} {
				f.ends[scope] = append(f.ends[scope], s.Last)
			}
			for _, rule := range s.Obeyed {
				f.lastFired[rule] = max(f.lastFired[rule], s.Last)
			}
			for rule, tally := range s.Tallies {
				tally.Add(f.tallies[rule])
				f.tallies[rule], f.lastFired[rule] = tally, max(f.lastFired[rule], s.Last)
			}
		}
		return f
	})}
}

func (s sessions) activityOf(sk *store.Skill) (a Activity) {
	if a.unapproved = unapprovedOf(sk); len(sk.Triggered) == 0 {
		return a
	}
	f, lastActive := s.read(), sk.Promoted
	for _, t := range sk.Triggered {
		rule := snapshot.RuleName(t.Name)
		a.Add(f.tallies[rule])
		lastActive = max(lastActive, f.lastFired[rule])
	}
	if use := s.view.Knowledge().Uses[sk.Name]; use != nil {
		lastActive = max(lastActive, use.Last)
	}
	ends := f.ends[s.view.Resolve(sk.Scope)]
	isLongAgo := func(moment int64) bool { return len(ends) >= idleSessions && ends[idleSessions-1] > moment }
	a.Idle = sk.Triggers().LeavesDigest() && isLongAgo(lastActive) && isLongAgo(s.triggersSince(sk))
	return a
}

// triggersSince returns when a skill got the triggers that it has.
func (s sessions) triggersSince(sk *store.Skill) int64 {
	for _, change := range s.view.StandingLogOf(sk.Name) {
		before, _ := s.view.Versions(change, sk.Name)
		had := check.Triggered(sk.Name, s.view.FolderIfStored(before))[skill.MainFile]
		if had == nil || !slices.Equal(had.When, sk.Triggers().When) {
			return change.Time.UnixMilli()
		}
	}
	return 0
}

// triggeredChecklists returns the checklists in use that have triggers.
func triggeredChecklists(v *review.View) []*skill.Triggered {
	if outside := checklist.Outside(v.Settings.ChecklistDir); outside != nil {
		triggered, _ := outside.Triggered() // doctor tells of faults
		return triggered
	}
	return v.Skill(checklist.Name).Triggered
}

// checklistsRow stands among the skills for the checklists that have triggers, if there are any.
func checklistsRow(v *review.View) (rows []Skill) {
	sk := *v.Skill(checklist.Name)
	if sk.Name, sk.Scope, sk.Triggered = checklist.Name, snapshot.Global, triggeredChecklists(v); len(sk.Triggered) == 0 {
		return nil
	}
	var names []string
	for _, t := range sk.Triggered {
		names = append(names, path.Base(t.Name))
	}
	row := skillOf(v, &sk)
	row.Description, row.Triggers = words.Say(v.Settings.Lang(), "app.with-triggers", strings.Join(names, ", ")), triggersOf(trigger.Spec{})
	row.Tally = recentSessions(v).activityOf(&sk).Tally
	return []Skill{row}
}

// ruleNames returns the name of each skill and checklist that has triggers, by what its rules are called.
func ruleNames(v *review.View) map[string]string {
	names, triggered := map[string]string{}, slices.Clone(triggeredChecklists(v))
	for _, sk := range v.LiveSkills() {
		triggered = append(triggered, sk.Triggered...)
	}
	for _, t := range triggered {
		names[snapshot.RuleName(t.Name)] = t.Name
	}
	return names
}
