package skillgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// FlowKind says what a flow's steps are.
type FlowKind string

// The kinds of flow. Checking and Procedure are counted by turns, and the others by sessions.
const (
	Checking  FlowKind = ""          // a turn's skeleton, and its commands that are known to be harmless
	Procedure FlowKind = "procedure" // the names of all of a turn's commands that act
	Task      FlowKind = "task"      // one of the project's own commands that worked
	Lookup    FlowKind = "lookup"    // one question to a service that was answered
	Oversize  FlowKind = "oversize"  // one file that was too large to read whole
	Opening   FlowKind = "opening"   // one file that was read
	Detour    FlowKind = "detour"    // a path that was missing, and the one that was then used, if any
	LintRules FlowKind = "lint"      // one lint rule that was broken; it is derived from its pitfall, and never stored
)

// Flow counts how often a project's agents took the same steps.
type Flow struct {
	Kind     FlowKind `json:"kind,omitempty"`
	Key      string   `json:"key"`
	Project  string   `json:"project"`
	Skeleton string   `json:"skeleton"`
	Steps    []Step   `json:"steps,omitempty"`
	LeadIns  []Step   `json:"leadIns,omitempty"`    // the other actions that came before any of the steps, in order
	Checks   bool     `json:"afterEdits,omitempty"` // the steps followed edits
	Count    int      `json:"turns"`
	Last     int64    `json:"last"`
	Stored   int64    `json:"stored"` // when retro first stored it
	Met      []string `json:"pitfallsMet,omitempty"`
}

// Step is one command of a flow, or one path.
type Step struct {
	General string `json:"general"`         // with <file> and <path> for what varies
	Exact   string `json:"exact,omitempty"` // empty once it has been run in two ways
	Head    string `json:"head,omitempty"`
	Dir     string `json:"dir,omitempty"`
	Job     string `json:"job"` // equal for steps that stand in for each other
	Formats bool   `json:"formats,omitempty"`
	// SetUp is what prepared the shell for it, each command with "&&" behind it. Waits is true if that, or its container, is not known to be harmless.
	SetUp string `json:"setUp,omitempty"`
	Waits bool   `json:"waits,omitempty"`
	// After is how many of its flow's lead-ins had run when it first worked.
	After int `json:"after,omitempty"`
}

func (s Step) key() string { return s.Dir + ": " + s.SetUp + s.General }

// inItsFolder is the step as it should be run from Dir.
func (s Step) inItsFolder() string { return s.SetUp + cmp.Or(s.Exact, s.General) }

// Command is the step as it should be run from the project's top.
func (s Step) Command() string {
	if s.Dir != "" {
		return "cd " + shell.Quote(s.Dir) + " && " + s.inItsFolder()
	}
	return s.inItsFolder()
}

// Commands lists steps as commands.
func Commands(steps []Step) []string {
	commands := make([]string, len(steps))
	for i, s := range steps {
		commands[i] = s.Command()
	}
	return commands
}

// FlowsOf lists the project's flows of one kind, the commonest first.
func (p *Project) FlowsOf(kind FlowKind) []*Flow {
	flows := slices.DeleteFunc(slices.Collect(maps.Values(p.Flows)), func(f *Flow) bool { return f.Kind != kind || f.Count <= 0 })
	slices.SortFunc(flows, func(a, b *Flow) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Key, b.Key)) })
	return flows
}

func routineStep(s step.Step) Step {
	routine := Step{General: s.General(), Head: s.Name, Dir: s.Dir, Formats: s.Purpose == action.Format}
	if !s.NamesOutside() && safety.PlainPaths(s) {
		routine.Exact = s.Typed()
	}
	purpose := min(s.Purpose, action.Test) // a check of no stated kind stands in for tests
	routine.Job = text.Hash(3, s.Dir, s.Program(), string(rune('a'+purpose)))
	return routine
}

// Skeleton names a set of tools in any host's words, or returns "" if fewer than two count.
func Skeleton(tools []string) string {
	var names []string
	for _, tool := range tools {
		if name := event.Neutral(strings.TrimSpace(tool)); !pattern.OneOf(name, "write present unknown") && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) < 2 {
		return ""
	}
	slices.Sort(names)
	return strings.Join(names, ">")
}

const (
	maxFlowSteps = 8
	maxMet       = 8
)

// anchor returns the call under which the session recorded this turn's flow.
func (t *turn) anchor() (id ID, recorded bool) {
	for _, c := range t.calls {
		if _, found := t.session.Flows[c.id]; found {
			return c.id, true
		}
	}
	return t.calls[0].id, false
}

// flow counts the turn under its flow, taking back what it counted for when it was shorter.
func (t *turn) flow() {
	seen := t.observedFlow()
	anchor, recorded := t.anchor()
	if t.session.Flows == nil {
		t.session.Flows = map[ID]string{}
	}
	if old := t.project.Flows[t.session.Flows[anchor]]; recorded && old != nil {
		old.Count--
		t.changed.Flows[old] = true
	}
	t.project.mined = nil
	if seen.Skeleton != "" || len(seen.Steps) > 0 {
		t.changed.Flows[t.project.AddFlow(seen)] = true
	}
	t.session.Flows[anchor] = seen.Key
}

func (t *turn) oncePerSession(kind FlowKind, at int64, steps ...Step) {
	t.countOnce("", kind, at, steps)
}

// countOnce counts a flow of any kind but Checking, once within a turn's key or, with none, within the session.
func (t *turn) countOnce(within string, kind FlowKind, at int64, steps []Step) {
	identity := []string{string(kind) + within}
	for _, s := range steps {
		identity = append(identity, s.key())
	}
	if t.once(markFlow, identity...) {
		t.changed.Flows[t.project.AddFlow(&Flow{Kind: kind, Steps: steps, Count: 1, Last: at, Stored: t.now})] = true
	}
}

// AddFlow adds seen's turns to the flow with the same skeleton and steps, and returns that flow.
func (p *Project) AddFlow(seen *Flow) *Flow {
	identity := []string{string(seen.Kind) + seen.Skeleton}
	for _, s := range seen.Steps {
		identity = append(identity, s.key())
	}
	identity = append(identity, seen.leadInIdentity()...)
	if seen.Checks {
		identity = append(identity, "after edits")
	}
	seen.Key, seen.Project, p.mined = text.Hash(12, identity...), p.ID, nil
	f := p.Flows[seen.Key]
	if f == nil || f.Count == 0 {
		p.Flows[seen.Key] = seen
		return seen
	}
	f.Count, f.Last, f.Stored = f.Count+seen.Count, max(f.Last, seen.Last), min(f.Stored, seen.Stored)
	keepShared(f.Steps, seen.Steps)
	keepShared(f.LeadIns, seen.LeadIns)
	f.Met = fewest(append(f.Met, seen.Met...))
	return f
}

// keepShared forgets the exact form of each step that another run of them had otherwise.
func keepShared(steps, again []Step) {
	for i := range steps {
		if steps[i].Exact != again[i].Exact {
			steps[i].Exact = ""
		}
	}
}

// fewest bounds a list of signatures, in a way that does not depend on their order.
func fewest(signatures []string) []string {
	signatures = slices.Compact(slices.Sorted(slices.Values(signatures)))
	return signatures[:min(len(signatures), maxMet)]
}

// maxJudged bounds the memory of a very long import.
const maxJudged = 10000

// isHarmless remembers its verdicts, since a project runs the same few checks in every turn.
func (l *Learner) isHarmless(s step.Step) bool {
	if s.Piped || s.Writes || s.Dynamic { // which its identity does not show
		return safety.JudgeStep(s) == safety.None
	}
	identity := s.Identity()
	harmless, known := l.judged[identity]
	if !known {
		if l.judged == nil || len(l.judged) >= maxJudged {
			l.judged = map[string]bool{}
		}
		harmless = safety.JudgeStep(s) == safety.None
		l.judged[identity] = harmless
	}
	return harmless
}

func (t *turn) observedFlow() *Flow {
	f := &Flow{Count: 1, Last: t.calls[len(t.calls)-1].event.Time, Stored: t.now}
	tools, edited := map[string]bool{}, false
	var met []string
	var prepared step.SetUp
	for _, c := range t.calls {
		tools[c.Tool] = true
		edited = edited || c.Edits()
		if c.Failed() && classify.ProblemByID(c.Filed.Problem).Is(classify.Answerable) {
			met = append(met, c.Filed.Signature)
		}
		for _, s := range slices.Concat(step.Exported(c.Line, c.Dir), c.Steps) {
			edited = edited || s.Purpose == action.Modify
			if s.SetsUpShell() {
				if c.tookEffect(s) {
					prepared = prepared.With(s)
				}
				continue
			}
			inContainer := safety.RunsInContainer(s)
			if isStep := inContainer || s.Purpose.Routine() && t.isHarmless(s); !isStep {
				if c.LeadsIn(s) {
					f.addLeadIn(leadInStep(s))
				}
				continue
			}
			if !s.Worked {
				continue
			}
			routine, canBeTold := withSetUp(prepared.For(s), routineStep(s))
			routine.Waits = routine.Waits || inContainer
			if routine.After = f.leadInsBefore(routine); !canBeTold || routine.After > maxLeadIns {
				continue
			}
			// A step that is run again counts where it was run last.
			f.Steps = append(slices.DeleteFunc(f.Steps, routine.same), routine)
			f.Checks = edited
		}
	}
	f.Skeleton, f.Steps = Skeleton(slices.Collect(maps.Keys(tools))), f.Steps[max(len(f.Steps)-maxFlowSteps, 0):]
	if f.LeadIns = f.leadInsOf(f.Steps); len(f.Steps) > 0 {
		f.Met = fewest(met)
	}
	return f
}
