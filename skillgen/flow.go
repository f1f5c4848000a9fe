package skillgen

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
)

// Flow counts a project's turns that had one skeleton and one list of action commands.
type Flow struct {
	Key      string   `json:"key"`
	Project  string   `json:"project"`
	Skeleton string   `json:"skeleton"`
	Steps    []Step   `json:"steps,omitempty"`
	Checks   bool     `json:"afterEdits,omitempty"` // the steps followed edits
	Count    int      `json:"turns"`
	Last     int64    `json:"last"`
	Met      []string `json:"pitfallsMet,omitempty"`
}

// Step is one command of a flow.
type Step struct {
	General string `json:"general"`         // with <file> and <path> for what varies
	Exact   string `json:"exact,omitempty"` // empty once it has been run in two ways
	Head    string `json:"head"`
	Dir     string `json:"dir,omitempty"`
	Job     string `json:"job"` // equal for steps that stand in for each other
	Formats bool   `json:"formats,omitempty"`
}

func (s Step) key() string { return s.Dir + ": " + s.General }

// Command is the step as it should be run from the project's top.
func (s Step) Command() string {
	if s.Dir != "" {
		return "cd " + shell.Quote(s.Dir) + " && " + cmp.Or(s.Exact, s.General)
	}
	return cmp.Or(s.Exact, s.General)
}

// Commands lists steps as commands.
func Commands(steps []Step) []string {
	commands := make([]string, len(steps))
	for i, s := range steps {
		commands[i] = s.Command()
	}
	return commands
}

const verbosityFlags = "-v -vv -q -s --verbose --quiet --silent -count=1 --no-color --tb=short"

func routineStep(s step) Step {
	words := slices.Clone(s.Env)
	for i, word := range s.Words {
		switch arg := s.Args[i]; {
		case i < len(s.head) || pattern.OneOf(arg, ". ./... .."):
		case pattern.OneOf(arg, verbosityFlags):
			continue
		case isFlag(arg):
		case !action.Local(arg) && strings.ContainsAny(arg, `/\`):
			word = "<path>"
		case path.Ext(arg) != "" && !strings.HasSuffix(arg, "...") && !isFlag(s.Args[i-1]) || pattern.Get(`\.(?:go|py|[jt]sx?|rs|rb)$`).MatchString(arg):
			word = "<file>"
		case strings.Contains(strings.Trim(strings.TrimSuffix(arg, "..."), "./"), "/"):
			word = "<path>"
		}
		words = append(words, word)
	}
	routine := Step{General: strings.Join(slices.Compact(words), " "), Exact: s.typed(), Head: s.name, Dir: s.dir}
	if s.namesOutside() {
		routine.Exact = ""
	}
	routine.Job, routine.Formats = text.Hash(3, s.dir, s.Program(), string(rune('a'+min(s.purpose, action.Test)))), s.purpose == action.Format
	return routine
}

// keeps applies rule 4 to a step of a flow.
func (s step) keeps() bool {
	return s.worked && s.purpose.Routine() && !s.Dynamic && !s.Piped && s.inProject() && action.Local(s.Args[0]) && plain(s.Words...) && !narrowed(s.Args) &&
		harmless(s.Env) && len(action.Bypasses(s.typed())) == 0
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
	noFlow       = "-"
)

// anchor returns the call under which the session recorded this turn's flow.
func (t *turn) anchor() (ID, bool) {
	for _, c := range t.calls {
		if id := callID(c.Event); t.session.Flows[id] != "" {
			return id, true
		}
	}
	return callID(t.calls[0].Event), false
}

func (t *turn) counted() bool {
	_, found := t.anchor()
	return found
}

// flow counts the turn under its flow, taking back what it counted for when it was shorter.
func (t *turn) flow() {
	seen := t.observedFlow()
	anchor, again := t.anchor()
	if t.session.Flows == nil {
		t.session.Flows = map[ID]string{}
	}
	if old := t.project.Flows[t.session.Flows[anchor]]; again && old != nil {
		old.Count--
		t.Changed.Flows[old] = true
	}
	t.session.Flows[anchor], t.project.mined = noFlow, nil
	if seen.Skeleton == "" && len(seen.Steps) == 0 {
		return
	}
	f := t.project.AddFlow(seen)
	t.session.Flows[anchor], t.Changed.Flows[f] = f.Key, true
}

// AddFlow adds seen's turns to the flow with the same skeleton and steps, and returns that flow.
func (p *Project) AddFlow(seen *Flow) *Flow {
	identity := []string{seen.Skeleton}
	for _, s := range seen.Steps {
		identity = append(identity, s.key())
	}
	if seen.Checks {
		identity = append(identity, "after edits")
	}
	seen.Key, seen.Project, p.mined = text.Hash(12, identity...), p.ID, nil
	f := p.Flows[seen.Key]
	if f == nil || f.Count == 0 {
		p.Flows[seen.Key] = seen
		return seen
	}
	f.Count, f.Last = f.Count+seen.Count, max(f.Last, seen.Last)
	for i := range f.Steps {
		if f.Steps[i].Exact != seen.Steps[i].Exact {
			f.Steps[i].Exact = ""
		}
	}
	f.Met = slices.Compact(slices.Sorted(slices.Values(append(f.Met, seen.Met...))))
	f.Met = f.Met[:min(len(f.Met), maxMet)]
	return f
}

func (t *turn) observedFlow() *Flow {
	f := &Flow{Count: 1, Last: t.calls[len(t.calls)-1].Time}
	tools, edited := map[string]bool{}, false
	for _, c := range t.calls {
		tools[c.Tool] = true
		edited = edited || c.Failure == nil && (c.Tool == event.Edit || c.Tool == event.Write)
		for _, s := range c.steps {
			edited = edited || s.purpose == action.Modify
			if !s.keeps() {
				continue
			}
			// A step that is run again counts where it was run last.
			routine := routineStep(s)
			f.Steps = append(slices.DeleteFunc(f.Steps, func(old Step) bool { return old.key() == routine.key() }), routine)
			f.Checks = edited
		}
	}
	f.Skeleton, f.Steps = Skeleton(slices.Collect(maps.Keys(tools))), f.Steps[max(len(f.Steps)-maxFlowSteps, 0):]
	for _, signature := range slices.Sorted(maps.Keys(t.failed)) {
		if p := t.project.Pitfalls[signature]; p != nil && len(p.Fixes) > 0 && len(f.Steps) > 0 && len(f.Met) < maxMet {
			f.Met = append(f.Met, signature)
		}
	}
	return f
}
